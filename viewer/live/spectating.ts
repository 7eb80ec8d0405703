// Lets a spectator watch a running episode, with the full state in view.

import { hasCode, ServerConnection, sleep } from "../api/connection.js";
import { storedSignal, watchKey } from "../api/credentials.js";
import { readListing } from "../api/http.js";
import { ReplayTimeline } from "../replay/timeline.js";
import * as state from "../state/app.js";

const PREFIX = "live:";
/** The pause between requests, needed because each reply holds the whole replay so far. */
const POLL_MS = 250;
const MAX_WATCHED = 100;

export const liveKeyOf = (episode: string): string => PREFIX + episode;
export const episodeOf = (key: string): string | undefined =>
  key.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

/** The episodes that this tab has watched and so may not play. The server can enforce that only per connection. */
export const watched = storedSignal<string[]>("watched", []);

/** If the error says that the episode has ended, opens its saved replay. Otherwise throws the error again. */
async function savedOr(error: unknown, episode: string): Promise<state.OpenEpisode> {
  const key = `${episode}.json`;
  if (!hasCode(error, "no_episode")) throw error;
  state.listing.value = await readListing();
  if (!state.listing.value.entries.some((entry) => entry.key === key)) throw error;
  return state.readSaved(key);
}

/** Resolves with the episode so far, and keeps extending it for as long as it is open on the page. */
export function watch(episode: string): Promise<state.OpenEpisode> {
  const key = liveKeyOf(episode);
  const isOpen = (): boolean => state.opened.value.some((each) => each.key === key);
  return new Promise((resolve, reject) => {
    let hasBegun = false;
    const show = (opened: state.OpenEpisode): void => {
      if (hasBegun) state.extend(key, opened.timeline);
      else resolve(opened);
      hasBegun = true;
    };
    const follow = async (): Promise<void> => {
      for (let after = -1; ; ) {
        const { replay } = await connection.request("watch", { episode, key: watchKey.value, after });
        if (!hasBegun) watched.value = [...watched.value.slice(-MAX_WATCHED), episode];
        show({ key, timeline: new ReplayTimeline(replay) });
        after = replay.result.ticks;
        if (replay.result.status !== "running") return stop();
        await sleep(POLL_MS);
        if (!isOpen()) return stop();
      }
    };
    const connection = new ServerConnection(follow, (error) => {
      stop();
      savedOr(error, episode).then(show, hasBegun ? state.report : reject);
    });
    const stops = [
      state.opened.subscribe(() => hasBegun && !isOpen() && stop()),
      connection.problem.subscribe((problem) => {
        if (hasBegun) state.problem.value = problem;
        else if (problem) {
          stop();
          reject(new Error(problem));
        }
      }),
    ];
    const stop = (): void => {
      for (const each of stops) each();
      connection.close();
    };
  });
}
