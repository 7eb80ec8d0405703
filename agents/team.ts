import { InputError, quote, suggestion } from "../sim/errors.js";
import type { Track } from "../sim/observation.js";
import { BASE_HARNESS, type Harness } from "./harness/schema.js";
import { rhp } from "./policies/rhp.js";
import { scripted } from "./policies/scripted/policy.js";
import { idle, random } from "./policies/trivial.js";
import type { Policy } from "./policy.js";

/** Who sits in one seat. */
export interface Member {
  /** As results and replays name it. */
  readonly name: string;
  readonly policy: Policy;
  readonly harness: Harness;
  /** `full` has the simulator show this seat everything. The replay records it. */
  readonly sight?: "own" | "full";
}

const withoutTalk = (harness: Harness): Harness => ({ ...harness, tools: { ...harness.tools, say: [] } });

const BUILT_IN = new Map<string, (harness: Harness) => Omit<Member, "name">>([
  ["scripted", (harness) => ({ policy: scripted, harness })],
  ["silent", (harness) => ({ policy: scripted, harness: withoutTalk(harness) })],
  ["rhp", (harness) => ({ policy: rhp, harness: withoutTalk(harness) })],
  ["oracle", (harness) => ({ policy: scripted, harness, sight: "full" })],
  ["random", (harness) => ({ policy: random, harness })],
  ["idle", (harness) => ({ policy: idle, harness })],
]);

export const MEMBER_NAMES: readonly string[] = [...BUILT_IN.keys()];

/** A built-in agent, by the name that `--team` takes. */
export function member(name: string, harness: Harness = BASE_HARNESS): Member {
  const make = BUILT_IN.get(name);
  if (make) return { name, ...make(harness) };
  const advice = suggestion(name, MEMBER_NAMES);
  throw new InputError(`There is no agent named ${quote(name)}.${advice} Choose from: ${MEMBER_NAMES.join(", ")}.`);
}

export function checkTrack(team: readonly Member[], track: Track): void {
  const unfit = track === "open" && team.find(({ policy }) => policy.needsGuidance);
  if (unfit) {
    throw new InputError(
      `${unfit.name} needs the options and goal that the open track withholds. Use the guided track.`,
    );
  }
}
