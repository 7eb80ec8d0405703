// An episode that is still running, seen from above.
import { readListing } from "../library.js";
import * as state from "../state.js";
import { Story } from "../story/story.js";
import { kept, watchKey } from "./access.js";
import { hasCode, Line, sleep } from "./line.js";

const PREFIX = "live:";
/** Each answer is the whole replay so far, so they are not asked for faster than this. */
const BREATH_MS = 250;
const EPISODES_KEPT = 100;

export const liveKeyOf = (episode: string): string => PREFIX + episode;
export const episodeOf = (key: string): string | undefined =>
  key.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

/** The server bars a connection from playing what it has watched. This bars the tab, which makes many. */
export const watched = kept<string[]>("watched", []);

/** One that has ended is opened from its file, if it was saved. */
async function savedOr(error: unknown, episode: string): Promise<state.Opened> {
  const key = `${episode}.json`;
  if (!hasCode(error, "no_episode")) throw error;
  state.listing.value = await readListing();
  if (!state.listing.value.entries.some((entry) => entry.key === key)) throw error;
  return state.readSaved(key);
}

/** Resolves with the episode so far. It then grows on the page, for as long as it is open there. */
export function watch(episode: string): Promise<state.Opened> {
  const key = liveKeyOf(episode);
  const isOpen = (): boolean => state.opened.value.some((each) => each.key === key);
  return new Promise((resolve, reject) => {
    let hasBegun = false;
    const show = (opened: state.Opened): void => {
      if (hasBegun) state.extend(key, opened.story);
      else resolve(opened);
      hasBegun = true;
    };
    const follow = async (): Promise<void> => {
      for (let after = -1; ; ) {
        const { replay } = await line.ask("watch", { episode, key: watchKey.value, after });
        if (!hasBegun) watched.value = [...watched.value.slice(-EPISODES_KEPT), episode];
        show({ key, story: new Story(replay) });
        after = replay.result.ticks;
        if (replay.result.status !== "running") return stop();
        await sleep(BREATH_MS);
        if (!isOpen()) return stop();
      }
    };
    const line = new Line(follow, (error) => {
      stop();
      savedOr(error, episode).then(show, hasBegun ? state.report : reject);
    });
    const stops = [
      state.opened.subscribe(() => hasBegun && !isOpen() && stop()),
      line.trouble.subscribe((trouble) => {
        if (hasBegun) state.problem.value = trouble;
        else if (trouble) {
          stop();
          reject(new Error(trouble));
        }
      }),
    ];
    const stop = (): void => {
      for (const each of stops) each();
      line.close();
    };
  });
}
