import { digestHex, mixText, newDigest } from "../../sim/digest.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf } from "../../sim/house/placement.js";
import { formationFor } from "../../sim/loads/formation.js";
import { distanceBetween, floorPoint } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Goal, Room, Scenario } from "../../sim/scenario/schema.js";
import { partOfGoal } from "../../sim/scenario/secrets.js";
import { defineHouse, defineScenario } from "../../sim/validation/define.js";
import { HUMAN_SKILLS, ROBOT_SKILLS } from "../household/task.js";
import { AGENT_NAMES, TRANSPORT_SKILLS } from "../transport/task.js";
import { controlsOf, doorsOf, roomsBehindDoors } from "./doors.js";
import type { Origins } from "./faults.js";
import { furnitureOf, type Piece } from "./furniture.js";
import { goalOf } from "./goal.js";
import { Directory, keyOf, NameRegistry } from "./names.js";
import { type Item, itemsOf } from "./objects.js";
import { emptyHouseOf, roomDirectory } from "./rooms.js";
import type { Authored, AuthoredAgent } from "./schema.js";
import { worded } from "./secrets.js";
import { inRounds, meansFloor, type Places, type Spot, StartPlacer } from "./staging.js";
import { statesOf } from "./states.js";
import { Team } from "./team.js";

// The defaults of a task file. They must not follow changes to the built-in families, or files would change meaning.
const HOUSEHOLD = {
  bodies: ["robot", "human"],
  hands: 1,
  nameOf(seat: number, agents: readonly AuthoredAgent[]): string {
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

/**
 * The scenario that a short file stands for. Call `await init()` first.
 *
 * Whatever is chosen here is chosen from the open part of the goal. A start that avoided a secret's place, or a skill that
 * only a secret needs, would give that secret away.
 */
export function expand(task: Authored, id: string, origins: Origins): Scenario {
  const rules = task.goal.some(({ to }) => to) ? TRANSPORT : HOUSEHOLD;
  const entries = [...task.house.furniture, ...task.objects, ...task.doors, ...task.controls];
  const registry = new NameRegistry(new Set(entries.flatMap(({ name }) => (name ? [keyOf(name)] : []))));
  const emptyHouse = emptyHouseOf(task, registry);
  const pieces = furnitureOf(task.house, emptyHouse, registry, origins);
  const furniture = pieces.map(({ group: _group, entry: _entry, ...piece }) => piece);
  const plan = { rooms: emptyHouse.rooms, doorways: emptyHouse.doorways, furniture };
  const house = origins.tracing(() => defineHouse({ name: nameOf(plan), ...plan }));

  const items = itemsOf(task, rules === TRANSPORT, registry, origins);
  const places = placesOf(house.rooms, pieces, items);
  const things = new Directory<Item | Piece>("object or furniture", [...items, ...pieces]);
  const states = statesOf(task, items, pieces, things);
  const team = new Team(task, rules, items, origins);
  const { goal: asked, entryOf } = goalOf(task.goal, { ...places, things, states }, origins);
  const goal = { ...asked, endsOnSuccess: task.endsOnSuccess ?? rules.endsOnSuccess };
  const isOpen = (entry: number): boolean => team.knowersOf(task.goal, "goal", entry).length === team.size;
  const openGoal = partOfGoal(
    goal,
    entryOf.flatMap((entry, index) => (isOpen(entry) ? index : [])),
  );
  const doors = doorsOf(task, house, items, registry, origins);

  const placer = new StartPlacer(Layout.of(house), places, task.senses?.reach ?? rules.senses.reach);
  const streamOf = ({ name }: Item): Random => Random.of("authored", task.seed, "object", name);
  const keepClear = [...task.objects, ...task.controls, ...(task.agents ?? [])].flatMap(({ at }) => (at ? [at] : []));
  // A load has few places to stand, so it chooses before agents and controls do.
  const loadSpots = items.map((item): Spot | undefined => {
    const entry = task.objects[item.entry]!;
    if (!item.isLoad || entry.at || entry.within || (entry.on && !meansFloor(entry.on, places))) return undefined;
    const formation = formationFor({ size: item.body.size, mass: item.body.mass ?? 0 }, team.members);
    const needs = { formation, keepClear, avoided: placesToAvoid(item.name, openGoal, pieces) };
    return placer.load(item, entry, needs, streamOf(item), ["objects", item.entry]);
  });
  const controls = controlsOf(task, doors, things, placer, registry, origins);
  const shutOff = roomsBehindDoors(house, doors, controls);
  const agents = team.place(placer, places, shutOff);
  const dropOff = pieces.find(({ name }) => name === goal.dropOff?.furniture);
  const objects = inRounds(
    items,
    // Objects whose place is a secret go last, so that no other has to make way for one.
    ({ entry }) => (task.objects[entry]!.at ? 0 : task.objects[entry]!.knownTo ? 2 : 1),
    (item, index) => {
      const { name, entry, body, colour } = item;
      const random = streamOf(item);
      const avoided = placesToAvoid(name, openGoal, pieces);
      if (doors.some(({ key }) => key === name)) for (const room of shutOff) avoided.add(room);
      const stage = (): Spot => placer.object(item, task.objects[entry]!, avoided, random, ["objects", entry]);
      let spot = loadSpots[index] ?? stage();
      if (
        dropOff &&
        !item.isLoad &&
        !task.objects[entry]!.at &&
        mustMove(name, openGoal) &&
        isNear(spot, dropOff, goal.dropOff!.radius)
      ) {
        // Any object that the goal names counts as delivered near the drop-off, and then cannot be picked up.
        avoided.add(dropOff.room);
        spot = stage();
      }
      return { name, class: item.class, ...body, ...(colour && { colour }), ...spot };
    },
  );

  // Furniture without a state is seen only by an object that lies on it, so agents must be told of any other that a goal needs.
  const isHidden = (piece: Piece): boolean =>
    !states.has(piece.name) &&
    piece !== dropOff &&
    !objects.some(({ position: [x, , z] }) => boxOf(piece).distanceTo(x, z) === 0);
  const named = new Set(openGoal.propositions.flatMap(({ objects, targets }) => [...objects, ...targets]));
  const needsPlan = pieces.some((piece) => named.has(piece.name) && isHidden(piece));
  const senses = { ...rules.senses, ...(needsPlan && { knowsFurniture: true }), ...task.senses };

  const { tags, note, talk } = task;
  const input = {
    id: task.id ?? id,
    tags,
    instruction: "To be written.",
    ...(note && { note }),
    house,
    objects,
    states: Object.fromEntries(states),
    agents,
    goal,
    ...(doors.length > 0 && { doors }),
    ...(controls.length > 0 && { controls }),
    ...(task.rules && { rules: task.rules }),
    limits: { ...rules.limits, ...task.limits },
    costs: { ...rules.costs, ...task.costs },
    senses,
    talk,
  };
  // Only a goal that has been checked can be put into words.
  const checked = origins.tracing(() => defineScenario(input));
  const words = worded(checked, { task, team, items, entryOf }, origins);
  return origins.tracing(() => defineScenario({ ...input, ...words }));
}
