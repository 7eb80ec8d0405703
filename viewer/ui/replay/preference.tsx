import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Mark } from "../../../server/viewer/preferences.js";
import { isOnServer, readPreference, saveMark } from "../../api/http.js";
import { opened, report } from "../../state/app.js";

const CHOICES = [
  ["a", "A is better"],
  ["tie", "A tie"],
  ["b", "B is better"],
] as const;

function PreferenceButtons({ pair }: { pair: Pick<Mark, "a" | "b"> }) {
  /** The saved preference: null if there is none, and undefined while a request is pending. */
  const better = useSignal<Mark["better"]>();
  const settle = (answer: Promise<Mark["better"]>): void => {
    const before = better.value ?? null;
    better.value = undefined;
    answer
      .catch((error) => report(error) ?? before)
      .then((verdict) => {
        better.value = verdict;
      });
  };
  useEffect(() => settle(readPreference(pair.a.key, pair.b.key)), []);
  // A mark is taken back with a button of its own, so that a double click or a held key cannot undo it.
  const choose = (choice: Mark["better"]): void => {
    if (better.value !== undefined && better.value !== choice) settle(saveMark({ ...pair, better: choice }));
  };
  return (
    <div class="preference" aria-busy={better.value === undefined}>
      <div class="choices">
        {CHOICES.map(([choice, words]) => (
          <button
            key={choice}
            type="button"
            aria-pressed={better.value === choice}
            aria-disabled={better.value === undefined}
            onClick={() => choose(choice)}
          >
            {words}
          </button>
        ))}
      </div>
      <span class="faint" role="status">
        {better.value === null ? "Not marked." : better.value && "Saved."}
      </span>
      {better.value && (
        <button type="button" class="tool" onClick={() => choose(null)}>
          Take back
        </button>
      )}
    </div>
  );
}

/** Buttons to mark the better of two replays. Both must be in the server's folder, where the mark is saved. */
export function Preference() {
  const episodes = opened.value;
  if (episodes.length !== 2 || !episodes.every(({ key }) => isOnServer(key))) return null;
  if (episodes.some(({ timeline }) => timeline.replay.interrupted)) {
    return <p class="preference faint">An episode that was interrupted cannot be marked as better or worse.</p>;
  }
  const [a, b] = episodes.map(({ key, timeline }) => ({ key, hash: timeline.replay.result.hash }));
  return <PreferenceButtons pair={{ a: a!, b: b! }} />;
}
