// What resuming needs to know about a team: what may have changed unnoticed, and an earlier version's defaults.

import { isDeepStrictEqual } from "node:util";
import type { Harness } from "../../agents/harness/schema.js";
import { DEFAULT_LLM_HARNESS, parseHarness, shippedHarness } from "../../agents/harness/shipped.js";
import { parseWith } from "../../sim/errors.js";
import { inFile } from "../disk/files.js";
import { isCustomAgent, nameSince } from "../formats/agent-names.js";
import type { Manifest } from "../formats/run-folder.js";
import { samplingSchema } from "../models/chat.js";
import type { Seat } from "./seat.js";
import { type EarlierSeat, seatsOf } from "./seats.js";

/** What version 0.1.0 stored for a model when the command did not set its sampling. */
const FORMER_SAMPLING = { temperature: 0.7, maxTokens: 512 };

/** The harness of an `llm:` seat in version 0.1.0, when the command named none. */
const FORMER_LLM_HARNESS = "dialog";

interface StoredSeat {
  readonly policy: string;
  readonly harness: object;
  readonly sampling?: Readonly<Record<string, unknown>>;
}

/**
 * Of these agents and plugins, those that Cohabit cannot fingerprint. Other weights may stand behind a model's name, a
 * module may import a file that was edited, and anyone may fill a remote seat.
 */
export function unverifiable(agents: readonly (string | undefined)[], plugins: readonly string[] = []): string[] {
  const custom = agents.filter((policy): policy is string => policy !== undefined && isCustomAgent({ policy }));
  return [...new Set([...custom, ...plugins.map((file) => `the plugin ${file}`)])];
}

/** A shipped harness as an earlier version stored it, with today's laws. A user's own harness is returned as it is. */
export function harnessAsStored(harness: Harness, stored: object): Harness {
  const isShipped = isDeepStrictEqual({ ...harness, laws: [] }, shippedHarness(harness.name));
  const before = parseHarness(stored);
  return isShipped && before.name === harness.name ? { ...before, laws: harness.laws } : harness;
}

/** A seat of the shipped network, with the weights and the default harness that an earlier version shipped. */
function formerNetwork(seat: Seat, before: StoredSeat, version: string): Seat {
  const [today, former] = seatsOf({ team: [seat.policy, nameSince(version, seat.policy)] });
  const { name, laws } = seat.harness;
  const harness = seat.hasDefaultHarness && name === today!.harness.name ? { ...former!.harness, laws } : seat.harness;
  return {
    ...seat,
    network: former!.network,
    digest: former!.digest,
    harness: harnessAsStored(harness, before.harness),
  };
}

/** The team, with every setting that the command left to a default restored to what an earlier version stored. */
export function teamAsStored(team: readonly Seat[], stored: readonly StoredSeat[], version: string): Seat[] {
  return team.map((seat, index) => {
    const before = stored[index];
    if (before?.policy !== seat.policy) return seat;
    if (nameSince(version, seat.policy) !== seat.policy) return formerNetwork(seat, before, version);
    const defaults = Object.entries(FORMER_SAMPLING).filter(([key, value]) => before.sampling?.[key] === value);
    const given = Object.entries(seat.sampling ?? {}).filter(([, value]) => value !== undefined);
    const sampling = seat.sampling && (Object.fromEntries([...defaults, ...given]) as Seat["sampling"]);
    const { name, laws } = seat.harness;
    // A pool replaces the default harness after the seat is made.
    const isDefault = seat.hasDefaultHarness && name === DEFAULT_LLM_HARNESS;
    const harness = isDefault ? { ...shippedHarness(FORMER_LLM_HARNESS)!, laws } : seat.harness;
    return { ...seat, sampling, harness: harnessAsStored(harness, before.harness) };
  });
}

/** The seats that a run recorded, from which `seatsOf` makes the same team again. */
export function earlierSeats(folder: string, { team, cohabit }: Manifest): EarlierSeat[] {
  // Version 0.1.0 stored its default token cap as if the user had set it. Episodes that failed at the cap would fail again.
  const isFormerDefault = ([key, value]: [string, unknown]): boolean =>
    cohabit === "0.1.0" && FORMER_SAMPLING[key as keyof typeof FORMER_SAMPLING] === value;
  return inFile(folder, () =>
    team.map(({ policy, harness, sampling }) => ({
      policy: nameSince(cohabit, policy),
      harness: parseHarness(harness),
      sampling: parseWith(
        samplingSchema.optional(),
        sampling && Object.fromEntries(Object.entries(sampling).filter((entry) => !isFormerDefault(entry))),
      ),
    })),
  );
}
