// `run --failed-from RUN`: plays a run's failed episodes again, with its settings unless flags override them.
import type { Split } from "../../scenarios/family.js";
import { InputError } from "../../sim/errors.js";
import { type Manifest, readRun } from "../formats/run-folder.js";
import type { EarlierSeat } from "../team/seats.js";
import { earlierSeats } from "../team/stored.js";
import type { RunRequest } from "./request.js";

export interface Retry {
  readonly request: RunRequest & { readonly scenario: string };
  readonly earlier: Manifest;
  readonly seats: readonly EarlierSeat[];
  readonly only: NonNullable<Manifest["only"]>;
}

export function retryOf(folder: string, request: RunRequest): Retry {
  const { manifest: earlier, episodes } = readRun(folder);
  const fixed = (["episodes", "index", "repeats", "split"] as const).find((flag) => request[flag] !== undefined);
  if (fixed) throw new InputError(`--failed-from chooses the episodes, so leave out --${fixed}.`);
  const { scenario: source, track, seed, conditions, plugins = [] } = earlier;
  if (plugins.length > 0 && !request.plugin) {
    throw new InputError(`${folder} was played with ${plugins.map(({ name }) => name).join(", ")}. Give --plugin.`);
  }
  const { scenario = "family" in source ? source.family : source.path } = request;
  const split = "family" in source ? (source.split as Split) : undefined;
  return {
    request: {
      track,
      seed,
      split,
      ...conditions,
      ...request,
      scenario,
      episodes: earlier.episodes,
      repeats: earlier.repeats,
    },
    earlier,
    seats: earlierSeats(folder, earlier),
    only: episodes.filter(({ success }) => !success).map(({ index, repeat }) => [index, repeat]),
  };
}
