// Rebuilds one PARTNR episode as a scenario, with the same goal logic applied to stand-ins in a generated house.
import { InputError, quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { instructionFor } from "../household/instruction.js";
import { householdScenario } from "../household/task.js";
import { numbered } from "../names.js";
import { readEpisode, type SourceEpisode } from "./episode.js";
import { chooseFurniture, isOfClass, rolesOf } from "./furniture.js";
import { type Logic, renamed } from "./goal.js";
import type { Warn } from "./initial-state.js";
import { isNearness } from "./needs.js";
import { chooseClasses, startingStates, traitsOfClass } from "./objects.js";
import { HOUSES_OF_A_SIZE, homeAt, SIZES } from "./pool.js";
import { chooseRooms, roomsLacking } from "./rooms.js";
import { type Solution, solve } from "./solution.js";
import { chooseStarts, initialProgress, type StandIns } from "./starts.js";

export const NOT_COMPARABLE = "The houses are rebuilt, so scores are not comparable with PARTNR's published ones.";

const MAX_ID_LENGTH = 40;
const MAX_TAG_LENGTH = 200;
const MAX_NOTE_LENGTH = 8000;
/** How many more houses and starts are tried when a part of the goal is met by chance, or furniture is of another class. */
const MAX_REDRAWS = 3;
/** How many more houses and starts are tried when the whole goal is met at the start. */
const MAX_REDRAWS_IF_MET = 16;

/** An episode's or scene's id as text, whatever it was written as. */
export function labelOf(data: unknown, key: "episode_id" | "scene_id"): string {
  const value: unknown = Object(data)[key];
  return typeof value === "string" || typeof value === "number" ? String(value).slice(0, MAX_TAG_LENGTH) : "";
}

/** A scenario's id: the episode's index, which keeps ids unique and in order, and the filename-safe part of its own id. */
function idOf(data: unknown, index: number): string {
  const own = labelOf(data, "episode_id").match(/[A-Za-z0-9_]+/g) ?? [];
  return ["partnr", String(index).padStart(6, "0"), ...own].join("-").slice(0, MAX_ID_LENGTH);
}

function taskOf({ propositions, dependencies, constraints }: Logic): string {
  const isOrdered =
    constraints.some(({ type }) => type === "order") ||
    dependencies.some(({ relation }) => relation !== "while_satisfied");
  const types = [
    ...(propositions.some(isNearness) || constraints.some((each) => "args" in each) ? ["spatial"] : []),
    ...(isOrdered ? ["temporal"] : []),
    ...(propositions.some(({ predicate }) => PREDICATES.get(predicate)!.state) ? ["heterogeneous"] : []),
  ];
  return types.join("+") || "rearrange";
}

function noteOf(
  { instruction }: SourceEpisode,
  standIns: Iterable<readonly [string, string]>,
  warnings: Iterable<string>,
): string {
  const note = [
    `PARTNR's instruction: ${instruction || "(none)"}`,
    NOT_COMPARABLE,
    ...Array.from(warnings, (warning) => `Warning: ${warning}`),
    `Stand-ins: ${Array.from(standIns, ([handle, name]) => `${name} for ${handle}`).join("; ")}`,
  ].join("\n");
  return note.length > MAX_NOTE_LENGTH ? `${note.slice(0, MAX_NOTE_LENGTH - 1)}…` : note;
}

/** Houses in which the solution works, the smallest and most like the original first. */
function* standInsFor(episode: SourceEpisode, random: Random): Generator<[Solution, StandIns]> {
  const lacking = (size: number): number => roomsLacking(episode.rooms, SIZES[size]!);
  const sizes = [...SIZES.keys()]
    .filter((size) => SIZES[size]!.length >= episode.rooms.length)
    .sort((a, b) => lacking(a) - lacking(b));
  // The second round no longer matches room types, and the third also drops what the goal does not strictly need.
  for (let round = 0; round < 3; round++) {
    const solution = solve(episode, round < 2, random);
    const roles = rolesOf(episode, solution);
    for (const size of sizes) {
      const first = random.integer(0, HOUSES_OF_A_SIZE - 1);
      for (let step = 0; step < HOUSES_OF_A_SIZE; step++) {
        const home = homeAt(size, (first + step) % HOUSES_OF_A_SIZE);
        const rooms = chooseRooms(episode.rooms, home.house, round === 0, random);
        const furniture = chooseFurniture(home, roles, solution, rooms, random);
        if (furniture) yield [solution, { home, rooms, furniture }];
      }
    }
  }
}

interface Candidate {
  readonly scenario: Scenario;
  readonly initialProgress: number;
  /** How many pieces of furniture have a stand-in of another class than the episode gives. */
  readonly wrongClasses: number;
  readonly warnings: ReadonlySet<string>;
}

function candidateFor(
  episode: SourceEpisode,
  [solution, standIns]: [Solution, StandIns],
  heading: Pick<Scenario, "id" | "tags">,
  readingWarnings: readonly string[],
  random: Random,
): Candidate | undefined {
  const starts = chooseStarts(episode, solution, standIns, random);
  if (!starts) return undefined;
  const { house } = standIns.home;
  const warnings = new Set(readingWarnings);
  const warn: Warn = (warning) => warnings.add(warning);
  const mismatched = [...episode.furniture].filter(
    ([handle, classes]) => !isOfClass(standIns.furniture.get(handle)!.furniture, classes),
  );
  for (const [, [kind]] of mismatched) warn(`A piece of class ${quote(kind!)} has a stand-in of another class.`);
  const classes = [...chooseClasses(episode, random, warn)].map(([handle, kind]) => ({
    handle,
    // An object that is a `plant`, say, must not share its name or its noun with the furniture of that class.
    kind: house.furniture.some((piece) => piece.class === kind) ? `small_${kind}` : kind,
  }));
  const items = numbered(classes, ({ kind }) => kind, random);
  const objects = items.map(({ handle, kind, name }) => {
    const { position, within } = starts.objects.get(handle)!;
    const yaw = 15 * random.integer(-11, 12);
    const { holds } = episode.objects.get(handle)!;
    return { name, class: kind, ...traitsOfClass(kind).body, ...holds, position, yaw, ...(within && { within }) };
  });
  const things = new Map([
    ...items.map(({ handle, name }) => [handle, name] as const),
    ...[...standIns.furniture].map(([handle, piece]) => [handle, piece.furniture.name] as const),
  ]);
  const rooms = new Map([...standIns.rooms].map(([id, { name }]) => [id, name]));
  const kinds = new Map(items.map(({ handle, kind }) => [handle, traitsOfClass(kind)]));
  const states = [...things]
    .map(([handle, name]) => [name, startingStates(episode, solution, handle, kinds.get(handle))] as const)
    .filter(([, values]) => Object.keys(values).length > 0);
  const goal = renamed(
    episode.logic,
    (handle) => things.get(handle)!,
    (id) => rooms.get(id)!,
  );
  const scenario = householdScenario({
    ...heading,
    instruction: instructionFor({ house, objects, goal }, random, "val"),
    note: noteOf(episode, [...rooms, ...things], warnings),
    house,
    objects,
    states: Object.fromEntries(states),
    starts: starts.agents,
    goal,
  });
  const places = new Map(items.map(({ handle, name }) => [name, starts.objects.get(handle)!]));
  return { scenario, initialProgress: initialProgress(scenario, places), wrongClasses: mismatched.length, warnings };
}

/**
 * `index` is the episode's place in its file. It only names the scenario: all choices follow from the episode itself.
 * `warn` is told of each way in which the scenario differs from the episode, beyond its house.
 * Throws an InputError with the reason if it cannot be rebuilt. Call `await init()` first.
 */
export function rebuildEpisode(data: unknown, index: number, warn?: Warn): Scenario {
  const warnings: string[] = [];
  const episode = readEpisode(data, (warning) => warnings.push(warning));
  const source = { episode: labelOf(data, "episode_id"), scene: labelOf(data, "scene_id") };
  const heading = { id: idOf(data, index), tags: { task: taskOf(episode.logic), ...source } };
  const random = Random.of("partnr", source.scene, source.episode);
  let best: Candidate | undefined;
  let draws = 0;
  for (const standIns of standInsFor(episode, random)) {
    const next = candidateFor(episode, standIns, heading, warnings, random);
    if (!next) continue;
    if (!best || (next.initialProgress - best.initialProgress || next.wrongClasses - best.wrongClasses) < 0)
      best = next;
    if (best.initialProgress === 0 && best.wrongClasses === 0) break;
    if (++draws > (best.initialProgress < 1 ? MAX_REDRAWS : MAX_REDRAWS_IF_MET)) break;
  }
  if (!best) {
    const needed = `${episode.rooms.length} rooms, ${episode.furniture.size} pieces of furniture and ${episode.objects.size} objects`;
    throw new InputError(`No house has space for its ${needed}, placed as the goal needs.`);
  }
  if (best.initialProgress === 1)
    throw new InputError("As it starts, its goal is already met, or met in the wrong order.");
  for (const warning of best.warnings) warn?.(warning);
  return best.scenario;
}
