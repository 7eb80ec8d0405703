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
  return (
    <div class="preference">
      <div class="choices">
        {CHOICES.map(([choice, words]) => (
          <button
            key={choice}
            type="button"
            aria-pressed={better.value === choice}
            disabled={better.value === undefined}
            onClick={() => settle(saveMark({ ...pair, better: better.value === choice ? null : choice }))}
          >
            {words}
          </button>
        ))}
      </div>
      <span class="faint">
        {better.value ? "Saved. Click it again to take it back." : "Your mark is saved as a preference."}
      </span>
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
