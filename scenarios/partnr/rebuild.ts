// One episode as a scenario: the same goal logic, about stand-ins in a generated house.
import { InputError } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { ITEMS } from "../catalogue/items.js";
import { instructionFor } from "../household/instruction.js";
import { householdScenario } from "../household/task.js";
import { numbered } from "../names.js";
import { readEpisode, type SourceEpisode } from "./episode.js";
import { chooseFurniture, rolesOf } from "./furniture.js";
import { type Logic, renamed } from "./goal.js";
import { isNearness } from "./needs.js";
import { chooseClasses, startingStates } from "./objects.js";
import { HOUSES_OF_A_SIZE, homeAt, SIZES } from "./pool.js";
import { chooseRooms, roomsLacking } from "./rooms.js";
import { type Solution, solve } from "./solution.js";
import { chooseStarts, headStart, type StandIns } from "./starts.js";

export const NOT_COMPARABLE = "The houses are rebuilt, so scores are not comparable with PARTNR's published ones.";

const LONGEST_ID = 40;
const LONGEST_TAG = 200;
const LONGEST_NOTE = 8000;
/** Chance may put two things side by side. So many more starts are drawn to find one that gives less away. */
const REDRAWS = 3;
/** And so many to find one that leaves anything to do. */
const LAST_DRAW = 16;

/** An episode's or scene's id as text, whatever it was written as. */
export function labelOf(data: unknown, key: "episode_id" | "scene_id"): string {
  const value: unknown = Object(data)[key];
  return typeof value === "string" || typeof value === "number" ? String(value).slice(0, LONGEST_TAG) : "";
}

/** The place in the file keeps ids apart and in order. Of PARTNR's own, only what is safe in a file name is kept. */
function idOf(data: unknown, index: number): string {
  const own = labelOf(data, "episode_id").match(/[A-Za-z0-9_]+/g) ?? [];
  return ["partnr", String(index).padStart(6, "0"), ...own].join("-").slice(0, LONGEST_ID);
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

function noteOf({ instruction }: SourceEpisode, standIns: Iterable<readonly [string, string]>): string {
  const note = [
    `PARTNR's instruction: ${instruction || "(none)"}`,
    NOT_COMPARABLE,
    `Stand-ins: ${Array.from(standIns, ([handle, name]) => `${name} for ${handle}`).join("; ")}`,
  ].join("\n");
  return note.length > LONGEST_NOTE ? `${note.slice(0, LONGEST_NOTE - 1)}…` : note;
}

/** Houses in which the solution works, the smallest and most like the original first. */
function* standInsFor(episode: SourceEpisode, random: Random): Generator<[Solution, StandIns]> {
  const lacking = (size: number): number => roomsLacking(episode.rooms, SIZES[size]!);
  const sizes = [...SIZES.keys()]
    .filter((size) => SIZES[size]!.length >= episode.rooms.length)
    .sort((a, b) => lacking(a) - lacking(b));
  // The second round gives up room types, and the third all that the goal does not strictly need.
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

function stage(
  episode: SourceEpisode,
  [solution, standIns]: [Solution, StandIns],
  heading: Pick<Scenario, "id" | "tags">,
  random: Random,
): { scenario: Scenario; headStart: number } | undefined {
  const starts = chooseStarts(episode, solution, standIns, random);
  if (!starts) return undefined;
  const classes = [...chooseClasses(episode, random)].map(([handle, kind]) => ({ handle, kind }));
  const items = numbered(classes, ({ kind }) => kind, random);
  const objects = items.map(({ handle, kind, name }) => {
    const { position, within } = starts.objects.get(handle)!;
    const yaw = 15 * random.integer(-11, 12);
    return { name, class: kind, ...ITEMS[kind].body, position, yaw, ...(within && { within }) };
  });
  const things = new Map([
    ...items.map(({ handle, name }) => [handle, name] as const),
    ...[...standIns.furniture].map(([handle, piece]) => [handle, piece.furniture.name] as const),
  ]);
  const rooms = new Map([...standIns.rooms].map(([id, { name }]) => [id, name]));
  const kinds = new Map(items.map(({ handle, kind }) => [handle, ITEMS[kind]]));
  const states = [...things]
    .map(([handle, name]) => [name, startingStates(episode, solution, handle, kinds.get(handle))] as const)
    .filter(([, values]) => Object.keys(values).length > 0);
  const goal = renamed(
    episode.logic,
    (handle) => things.get(handle)!,
    (id) => rooms.get(id)!,
  );
  const { house } = standIns.home;
  const scenario = householdScenario({
    ...heading,
    instruction: instructionFor({ house, objects, goal }, random, "val"),
    note: noteOf(episode, [...rooms, ...things]),
    house,
    objects,
    states: Object.fromEntries(states),
    starts: starts.agents,
    goal,
  });
  const places = new Map(items.map(({ handle, name }) => [name, starts.objects.get(handle)!]));
  return { scenario, headStart: headStart(scenario, places) };
}

/**
 * `index` is the episode's place in its file. It only names the scenario: all choices follow from the episode itself.
 * Throws an InputError with the reason if it cannot be rebuilt. Call `await init()` first.
 */
export function rebuildEpisode(data: unknown, index: number): Scenario {
  const episode = readEpisode(data);
  const source = { episode: labelOf(data, "episode_id"), scene: labelOf(data, "scene_id") };
  const heading = { id: idOf(data, index), tags: { task: taskOf(episode.logic), ...source } };
  const random = Random.of("partnr", source.scene, source.episode);
  let best: ReturnType<typeof stage>;
  let draws = 0;
  for (const standIns of standInsFor(episode, random)) {
    const staged = stage(episode, standIns, heading, random);
    if (!staged) continue;
    if (!best || staged.headStart < best.headStart) best = staged;
    if (best.headStart === 0 || ++draws > (best.headStart < 1 ? REDRAWS : LAST_DRAW)) break;
  }
  if (!best) {
    const needed = `${episode.rooms.length} rooms, ${episode.furniture.length} pieces of furniture and ${episode.objects.size} objects`;
    throw new InputError(`No house has space for its ${needed}, placed as the goal needs.`);
  }
  if (best.headStart === 1) throw new InputError("As it starts, its goal is already met, or met in the wrong order.");
  return best.scenario;
}
