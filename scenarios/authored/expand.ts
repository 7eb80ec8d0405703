import { digestHex, mixText, newDigest } from "../../sim/digest.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf } from "../../sim/house/placement.js";
import { distanceBetween, floorPoint } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Goal, Room, Scenario, ScenarioInput } from "../../sim/scenario/schema.js";
import { defineHouse, defineScenario } from "../../sim/validation/define.js";
import { instructionFor } from "../household/instruction.js";
import { HUMAN_SKILLS, ROBOT_SKILLS } from "../household/task.js";
import { AGENT_NAMES, TRANSPORT_SKILLS } from "../transport/task.js";
import { type Origins, refuse } from "./faults.js";
import { furnitureOf, type Piece } from "./furniture.js";
import { goalOf } from "./goal.js";
import { Directory, keyOf, NameRegistry } from "./names.js";
import { type Item, itemsOf } from "./objects.js";
import { emptyHouseOf, roomDirectory } from "./rooms.js";
import { type Authored, MAX_INSTRUCTION_LENGTH } from "./schema.js";
import { type Places, type Spot, StartPlacer } from "./staging.js";
import { statesOf } from "./states.js";

type Agent = NonNullable<Authored["agents"]>[number];

// The defaults of a task file. They must not follow changes to the built-in families, or files would change meaning.
const HOUSEHOLD = {
  bodies: ["robot", "human"],
  hands: 1,
  nameOf(seat: number, agents: readonly Agent[]): string {
    const agent = agents[seat]!;
    const alike = agents.filter(({ name, body }) => (name ?? body) === agent.body);
    return alike.length > 1 ? `${agent.body}_${alike.indexOf(agent) + 1}` : agent.body;
  },
  skills: { robot: ROBOT_SKILLS, human: HUMAN_SKILLS },
  endsOnSuccess: false,
  limits: { ticks: 9000, decisions: 50 },
  costs: { wait: 300 },
  senses: { reach: 2, knowsFurniture: true },
} as const;

const TRANSPORT = {
  bodies: ["human", "human"],
  hands: 2,
  nameOf: (seat: number): string => AGENT_NAMES[seat]!,
  skills: { robot: TRANSPORT_SKILLS, human: TRANSPORT_SKILLS },
  endsOnSuccess: true,
  limits: { ticks: 3000 },
  costs: {},
  senses: { reach: 2, knowsFurniture: false },
} as const;

type Rules = typeof HOUSEHOLD | typeof TRANSPORT;

/** Where an object should not start: places that would already meet its goal, and surfaces that the goal needs. */
function placesToAvoid(
  name: string,
  { propositions, dropOff }: Omit<Goal, "endsOnSuccess">,
  pieces: readonly Piece[],
): Set<string> {
  const dropOffRoom = pieces.filter((piece) => piece.name === dropOff?.furniture).map(({ room }) => room);
  const asked = propositions.filter(({ predicate, objects }) => predicate === "is_on_top" || objects.includes(name));
  return new Set(asked.flatMap(({ predicate, targets }) => (predicate === "is_delivered" ? dropOffRoom : targets)));
}

/** Whether the goal asks more of an object than delivering it. */
const mustMove = (name: string, { propositions }: Pick<Goal, "propositions">): boolean =>
  propositions.some(
    ({ predicate, objects, groups = [] }) =>
      predicate !== "is_delivered" &&
      [objects, ...groups.map((group) => group.objects)].some((list) => list.includes(name)),
  );

const isNear = ({ position }: Spot, piece: Piece, radius: number): boolean =>
  distanceBetween(floorPoint(position), floorPoint(piece.position)) <= radius;

/**
 * Maps entries, placing those with a fixed position first so that nothing is put in their way. Results keep their
 * order.
 */
function fixedFirst<Entry, Result>(
  entries: readonly Entry[],
  isFixed: (entry: Entry) => boolean,
  place: (entry: Entry, index: number) => Result,
): Result[] {
  const fixed = entries.map((entry, index) => (isFixed(entry) ? place(entry, index) : undefined));
  return entries.map((entry, index) => fixed[index] ?? place(entry, index));
}

function agentsOf(task: Authored, rules: Rules, placer: StartPlacer, origins: Origins): ScenarioInput["agents"] {
  const agents = task.agents ?? rules.bodies.map((body): Agent => ({ body, extraSkills: [], sight: "own" }));
  return fixedFirst(
    agents,
    ({ at }) => !!at,
    (agent, seat) => {
      const path = ["agents", seat];
      const { name = rules.nameOf(seat, agents), body, hands = rules.hands, sight, extraSkills } = agent;
      const usual = agent.skills ?? rules.skills[body];
      const skills = [...new Set([...usual, ...extraSkills])];
      origins.note([...path, "position"], [...path, "at"]);
      skills.forEach((skill, i) => {
        origins.note([...path, "skills", i], [...path, extraSkills.includes(skill) ? "extraSkills" : "skills"]);
      });
      const start = placer.agent(agent, Random.of("authored", task.seed, "agent", seat), path);
      return { name, body, hands, sight, skills, ...start };
    },
  );
}

function placesOf(allRooms: readonly Room[], pieces: readonly Piece[], items: readonly Item[]): Places {
  const objects = new Directory("object", items);
  const misuseOf = (word: string): string | undefined => {
    if (keyOf(word) === "floor") return 'stands alone, as in "on: floor". It cannot be one of several places.';
    if (rooms.has(word)) return 'is a room, and this key takes furniture. For a room, write "in".';
    if (furniture.has(word)) return 'is furniture, and "in" takes a room. Write "within" or "on".';
    return objects.has(word) ? 'is an object, not a place. In a goal, "nextTo" takes objects.' : undefined;
  };
  const rooms = roomDirectory(allRooms, misuseOf);
  const furniture = new Directory("furniture", pieces, misuseOf);
  return { rooms, furniture };
}

/** Results are grouped by the name of the house, so different houses must have different names. */
function nameOf(plan: object): string {
  const digest = newDigest();
  mixText(digest, JSON.stringify(plan));
  return `house-${digestHex(digest)}`;
}

/** The scenario that a short file stands for. Call `await init()` first. */
export function expand(task: Authored, id: string, origins: Origins): Scenario {
  const rules = task.goal.some(({ to }) => to) ? TRANSPORT : HOUSEHOLD;
  const chosen = [...task.house.furniture, ...task.objects].flatMap(({ name }) => (name ? [keyOf(name)] : []));
  const registry = new NameRegistry(new Set(chosen));
  const emptyHouse = emptyHouseOf(task.house, registry);
  const pieces = furnitureOf(task.house, emptyHouse, registry, origins);
  const furniture = pieces.map(({ group: _group, entry: _entry, ...piece }) => piece);
  const plan = { rooms: emptyHouse.rooms, doorways: emptyHouse.doorways, furniture };
  const house = origins.tracing(() => defineHouse({ name: nameOf(plan), ...plan }));

  const items = itemsOf(task, rules === TRANSPORT, registry, origins);
  const places = placesOf(house.rooms, pieces, items);
  const things = new Directory<Item | Piece>("object or furniture", [...items, ...pieces]);
  const states = statesOf(task, items, pieces, things);
  const goal = goalOf(task.goal, { ...places, things, states }, origins);

  const placer = new StartPlacer(Layout.of(house), places, task.senses?.reach ?? rules.senses.reach);
  const agents = agentsOf(task, rules, placer, origins);
  const dropOff = pieces.find(({ name }) => name === goal.dropOff?.furniture);
  const objects = fixedFirst(
    items,
    ({ entry }) => !!task.objects[entry]!.at,
    (item) => {
      const { name, entry, body } = item;
      const random = Random.of("authored", task.seed, "object", name);
      const avoided = placesToAvoid(name, goal, pieces);
      const stage = (): Spot => placer.object(item, task.objects[entry]!, avoided, random, ["objects", entry]);
      let spot = stage();
      if (dropOff && !task.objects[entry]!.at && mustMove(name, goal) && isNear(spot, dropOff, goal.dropOff!.radius)) {
        // Any object that the goal names counts as delivered near the drop-off, and then cannot be picked up.
        avoided.add(dropOff.room);
        spot = stage();
      }
      return { name, class: item.class, ...body, ...spot };
    },
  );

  // Furniture without a state is seen only by an object that lies on it, so agents must be told of any other that a goal needs.
  const isHidden = (piece: Piece): boolean =>
    !states.has(piece.name) &&
    piece !== dropOff &&
    !objects.some(({ position: [x, , z] }) => boxOf(piece).distanceTo(x, z) === 0);
  const named = new Set(goal.propositions.flatMap(({ objects, targets }) => [...objects, ...targets]));
  const needsPlan = pieces.some((piece) => named.has(piece.name) && isHidden(piece));
  const senses = { ...rules.senses, ...(needsPlan && { knowsFurniture: true }), ...task.senses };

  const { tags, note, talk, endsOnSuccess = rules.endsOnSuccess } = task;
  const input = {
    id: task.id ?? id,
    tags,
    ...(note && { note }),
    house,
    objects,
    states: Object.fromEntries(states),
    agents,
    goal: { ...goal, endsOnSuccess },
    limits: { ...rules.limits, ...task.limits },
    costs: { ...rules.costs, ...task.costs },
    senses,
    talk,
  };
  // Only a goal that has been checked can be put into words.
  const checked = origins.tracing(() =>
    defineScenario({ ...input, instruction: task.instruction ?? "To be written." }),
  );
  if (task.instruction) return checked;
  const instruction = instructionFor(checked, Random.of("authored", task.seed, "words"), "train");
  if (instruction.length > MAX_INSTRUCTION_LENGTH) {
    refuse(
      ["goal"],
      `In words, this goal is over ${MAX_INSTRUCTION_LENGTH} characters. Write a shorter "instruction".`,
    );
  }
  return defineScenario({ ...input, instruction });
}
