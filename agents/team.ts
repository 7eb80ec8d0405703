import { InputError, quote, suggestion } from "../sim/errors.js";
import type { Track } from "../sim/observation.js";
import type { SeatRecord } from "../sim/replay/format.js";
import type { Conditions } from "../sim/scenario/conditions.js";
import { BASE_HARNESS, type Harness } from "./harness/schema.js";
import { greedy } from "./policies/greedy.js";
import { rhp } from "./policies/rhp.js";
import { RHP_CAMERA } from "./policies/rhp-grid/detection.js";
import { rhpGrid } from "./policies/rhp-grid/policy.js";
import { scripted } from "./policies/scripted.js";
import { idle, random } from "./policies/trivial.js";
import type { Policy } from "./policy.js";

/** The agent in one seat: a policy and its harness. */
export interface Member {
  /** The agent's name in results and replays. */
  readonly name: string;
  readonly policy: Policy;
  readonly harness: Harness;
  /** `full` has the simulator show this seat everything. The replay records it. */
  readonly sight?: "own" | "full";
  /** True if this seat is told every secret of the task. The replay records it. */
  readonly knowsSecrets?: boolean;
  /** True if this seat gets the low-level moves, as every seat does under the condition `moves`. The replay records them. */
  readonly moves?: boolean;
}

const withoutTalk = (harness: Harness): Harness => ({ ...harness, tools: { ...harness.tools, say: [] } });

const BUILT_IN = new Map<string, (harness: Harness) => Omit<Member, "name">>([
  ["scripted", (harness) => ({ policy: scripted, harness })],
  ["silent", (harness) => ({ policy: scripted, harness: withoutTalk(harness) })],
  ["rhp", (harness) => ({ policy: rhp, harness: withoutTalk(harness) })],
  [
    "rhp-grid",
    (harness) => ({ policy: rhpGrid, harness: { ...withoutTalk(harness), camera: RHP_CAMERA }, moves: true }),
  ],
  ["greedy", (harness) => ({ policy: greedy, harness: withoutTalk(harness) })],
  ["oracle", (harness) => ({ policy: scripted, harness, sight: "full", knowsSecrets: true })],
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

interface Recordable {
  readonly name: string;
  readonly harness: { readonly name: string; readonly laws?: readonly { readonly text: string }[] };
}

export function recordOf({ name, harness }: Recordable): SeatRecord {
  const seat = { policy: name, harness: harness.name };
  return harness.laws?.length ? { ...seat, laws: harness.laws.map(({ text }) => text) } : seat;
}

/** Checks that a team is a list of members, for callers that are not type-checked. */
export function checkMembers(team: readonly Member[]): void {
  const isMember = (each?: Member): boolean =>
    typeof each?.policy?.decide === "function" && Boolean(each.harness?.limits);
  if (Array.isArray(team) && team.every(isMember)) return;
  throw new InputError('A team is a list of members, such as member("scripted") or { name, policy, harness }.');
}

/** The requested conditions, with centralised control added if a member's harness needs it. */
export function conditionsFor(team: readonly Pick<Member, "harness">[], asked?: Conditions): Conditions | undefined {
  const central = team.find(({ harness }) => harness.control)?.harness;
  if (!central) return asked;
  if (asked?.control !== "decentralised" && asked?.shareSightings !== false)
    return { ...asked, control: "centralised" };
  throw new InputError(`The harness ${quote(central.name)} is for centralised control. Choose another.`);
}

function checkCentralised(team: readonly Member[]): void {
  const first = team[0]!;
  const rule = "Centralised control has one agent hold every seat";
  if (team.some(({ name }) => name !== first.name)) {
    const names = team.map(({ name }) => name);
    throw new InputError(`${rule}, and this team is ${names.join(",")}. Use ${names.fill(first.name).join(",")}.`);
  }
  if (team.some(({ harness }) => JSON.stringify(harness) !== JSON.stringify(first.harness))) {
    throw new InputError(`${rule}, and these seats have different harnesses. Give them the same one.`);
  }
}

/** Refuses a team that cannot play on the track, or under the conditions. */
export function checkTeam(team: readonly Member[], track: Track, { sight, control }: Conditions = {}): void {
  const unfit = track === "open" && team.find(({ policy }) => policy.needsGuidance);
  if (unfit) {
    const { name, harness } = unfit;
    const who = harness.prompt.menu ? `${name} under the harness ${quote(harness.name)}` : name;
    throw new InputError(`${who} needs the options and goal that the open track withholds. Use the guided track.`);
  }
  const seer = sight === "partial" && team.find((member) => member.sight === "full");
  if (seer)
    throw new InputError(`${seer.name} sees everything, so it cannot have partial sight. Choose another agent.`);
  if (control === "centralised") checkCentralised(team);
}
