import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Mark } from "../../server/viewer/preferences.js";
import { isOnServer, readVerdict, saveMark } from "../library.js";
import { opened, report } from "../state.js";

const CHOICES = [
  ["a", "A is better"],
  ["tie", "A tie"],
  ["b", "B is better"],
] as const;

function Marker({ pair }: { pair: Pick<Mark, "a" | "b"> }) {
  /** Undefined until the server has said what stands. */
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
  useEffect(() => settle(readVerdict(pair.a.key, pair.b.key)), []);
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

/** Only for two replays in the server's folder, since the mark is kept beside them. */
export function Preference() {
  const episodes = opened.value;
  if (episodes.length !== 2 || !episodes.every(({ key }) => isOnServer(key))) return null;
  if (episodes.some(({ story }) => story.replay.interrupted)) {
    return <p class="preference faint">An episode that was interrupted cannot be marked as better or worse.</p>;
  }
  const [a, b] = episodes.map(({ key, story }) => ({ key, hash: story.replay.result.hash }));
  return <Marker pair={{ a: a!, b: b! }} />;
}
