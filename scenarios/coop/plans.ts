// The kinds of coop task. Each sets a scene, gives the agents their limits, and says how the jobs are drawn.
import type { Random } from "../../sim/random.js";
import type { Door, SceneObject } from "../../sim/scenario/schema.js";
import type { Home } from "../household/home.js";
import { buttonSpots, type DeadEnd, deadEndsOf } from "./doors.js";
import type { Job, JobDraw, Route } from "./jobs.js";
import { drawRemoval } from "./loads.js";
import { placesDeepIn } from "./places.js";
import type { PlacedObject, Scene } from "./scene.js";
import { type Division, divisionsOf } from "./territories.js";

/** How often a task has a job that names a whole category, and how often two moves are a swap. */
const GROUP_CHANCE = 0.3;
const SWAP_CHANCE = 0.2;
const SECOND_DOOR_CHANCE = 0.6;
/** In coop-hard, how often an object is shut away. No secret there says where its object is. */
const HARD_HIDDEN_CHANCE = 0.5;

export interface Role {
  /** The rooms in which the agent may start. */
  readonly startsIn: readonly string[];
  readonly territory?: readonly string[];
  /** False for an agent that cannot pick things up or put them down. It can still bear a load and press a button. */
  readonly movesThings: boolean;
  /** The seats that the agent can hear, if not all. */
  readonly hears?: readonly number[];
}

export interface Plan {
  readonly roles: readonly Role[];
  readonly load?: SceneObject;
  /** The door that one of the buttons holds open, and the one seat that knows which, if that is a secret. */
  readonly heldDoor?: { readonly door: Door; readonly behind: readonly string[]; readonly knownTo?: number };
  readonly key?: { readonly door: Door; readonly behind: readonly string[]; readonly thing: PlacedObject };
  /** Draws the jobs that everyone is told of. Returns false if the scene allows none. */
  drawOpen(draw: JobDraw): boolean;
  /** Draws the secret ones, after those. */
  drawSecret?(draw: JobDraw): boolean;
  /** The routes that the jobs take, for a deadline that depends on none of their answers. */
  readonly routes?: readonly Route[];
}

/** Undefined if this draw of the house's divisions, doors or loads does not work out. */
export type Planner = (scene: Scene) => Plan | undefined;

const roomsOf = ({ home }: Scene): string[] => home.house.rooms.map(({ name }) => name);
const without = (rooms: readonly string[], others: readonly string[]): string[] =>
  rooms.filter((room) => !others.includes(room));
const pickIfAny = <Item>(items: readonly Item[], random: Random): Item | undefined =>
  items.length > 0 ? random.pick(items) : undefined;
const within = (rooms: readonly string[]): Route => ({ from: rooms, to: rooms });

const reversed = ({ sides, shared }: Division): Division => ({ sides: [sides[1], sides[0]], shared });

/** A division of the house, with its sides in the order of the seats. */
function drawDivision(
  { home, random }: Scene,
  shared = random.pick([0, 1] as const) as 0 | 1 | 2,
): Division | undefined {
  const division = pickIfAny(divisionsOf(home, shared), random);
  return division && (random.chance(0.5) ? division : reversed(division));
}

function rolesIn({ sides, shared }: Division, barred: readonly string[] = []): Role[] {
  return sides.map((side) => ({
    startsIn: without([...side, ...shared], barred),
    territory: [...side, ...shared],
    movesThings: true,
  }));
}

/** Two agents that may go anywhere. If there is a `helper`, that seat cannot move things. */
function roamingRoles(startsIn: readonly string[], helper?: number): Role[] {
  return [0, 1].map((seat) => ({ startsIn, movesThings: seat !== helper }));
}

/** Two moves along a route, or sometimes one swap. */
function twoMoves(draw: JobDraw, route: Route, knownTo?: number): boolean {
  return (
    (draw.random.chance(SWAP_CHANCE) && draw.swap(route, knownTo)) ||
    (draw.move([route], knownTo) && draw.move([route], knownTo))
  );
}

/** Sometimes sets out a group of objects, and returns what draws its job. */
function maybeGroup(scene: Scene, { from, to }: Route): (draw: JobDraw) => boolean {
  const group = scene.random.chance(GROUP_CHANCE) ? scene.addGroup(from, scene.random.integer(2, 3)) : undefined;
  return (draw) => !group || draw.group(group, to);
}

/** Each agent knows what has to be done on the other's side of the house. */
export const secretSides: Planner = (scene) => {
  const division = drawDivision(scene);
  if (!division) return undefined;
  const { sides } = division;
  const busy = scene.random.integer(0, 1);
  const drawOpen = maybeGroup(scene, within(sides[1 - busy]!));
  scene.addColoured(sides);
  return {
    roles: rolesIn(division),
    drawOpen,
    drawSecret: (draw) => twoMoves(draw, within(sides[busy]!), 1 - busy) && draw.move([within(sides[1 - busy]!)], busy),
  };
};

/** As `secretSides`, but the two cannot hear each other. Their words pass through one or two guests who cannot move things. */
export const relay: Planner = (scene) => {
  const plan = secretSides(scene);
  const guests = [
    [0, 3],
    [2, 1],
  ].map((hears) => ({ startsIn: roomsOf(scene), movesThings: false, hears }));
  return plan && { ...plan, roles: [...plan.roles.map((role, seat) => ({ ...role, hears: [2 + seat] })), ...guests] };
};

/** One object crosses the border each way. A secret is known to the side where its object starts, or at times to the other. */
export const handover =
  (hasSecrets: boolean): Planner =>
  (scene) => {
    const division = drawDivision(scene);
    if (!division) return undefined;
    const { sides } = division;
    const first = scene.random.integer(0, 1);
    const out = { from: sides[first]!, to: sides[1 - first]! };
    const back = { from: out.to, to: out.from };
    const drawGroup = maybeGroup(scene, hasSecrets ? within(out.to) : out);
    const secondKnower = scene.random.chance(0.7) ? 1 - first : first;
    scene.addColoured(sides);
    const roles = rolesIn(division);
    if (hasSecrets)
      return {
        roles,
        drawOpen: drawGroup,
        drawSecret: (draw) => draw.move([out], first) && draw.move([back], secondKnower),
      };
    const crossings = (draw: JobDraw): boolean =>
      (draw.random.chance(SWAP_CHANCE) && draw.swap(out)) || (draw.move([out]) && draw.move([back]));
    return { roles, drawOpen: (draw) => crossings(draw) && drawGroup(draw) };
  };

function addRemoval(scene: Scene, rooms: readonly string[]): Extract<Job, { kind: "load" }> | undefined {
  const removal = drawRemoval(scene.home, rooms, scene.random);
  return removal && { kind: "load", load: scene.addLoad(removal), from: removal.from, to: removal.to };
}

/** A load takes both agents. With secrets, one of them can move nothing else, and only that one knows what else should be moved. */
export const carry =
  (hasSecrets: boolean): Planner =>
  (scene) => {
    const rooms = roomsOf(scene);
    const removal = addRemoval(scene, rooms);
    if (!removal) return undefined;
    const helper = hasSecrets ? scene.random.integer(0, 1) : undefined;
    const drawGroup = maybeGroup(scene, within(rooms));
    scene.addColoured([rooms]);
    return {
      roles: roamingRoles(rooms, helper),
      load: removal.load,
      drawOpen: (draw) =>
        draw.jobs.push(removal) > 0 &&
        drawGroup(draw) &&
        (hasSecrets || draw.jobs.length > 1 || draw.move([within(rooms)])),
      drawSecret: hasSecrets ? (draw) => twoMoves(draw, within(rooms), helper) : undefined,
    };
  };

const through = ({ behind }: DeadEnd, outside: readonly string[]): Route[] => [
  { from: behind, to: outside },
  { from: outside, to: behind },
];

/**
 * A door stays open only while a button is held, and a second may open by hand or with a key. With secrets, the agent that
 * must hold the button knows what to move, and the other knows which button it is.
 */
export const doors =
  (hasSecrets: boolean): Planner =>
  (scene) => {
    const { home, random } = scene;
    const held = pickIfAny(deadEndsOf(home), random);
    if (!held) return undefined;
    const isApart = ({ behind, doorway }: DeadEnd): boolean =>
      doorway !== held.doorway &&
      !behind.some((room) => held.behind.includes(room) || home.house.doorways[held.doorway]!.rooms.includes(room));
    const second = random.chance(SECOND_DOOR_CHANCE) ? pickIfAny(deadEndsOf(home).filter(isApart), random) : undefined;
    const outside = without(roomsOf(scene), [...held.behind, ...(second?.behind ?? [])]);
    const helper = hasSecrets ? random.integer(0, 1) : undefined;
    const heldDoor = {
      door: scene.addDoor(held, "control"),
      behind: held.behind,
      knownTo: helper === undefined ? undefined : 1 - helper,
    };
    const thing = second && random.chance(0.5) ? scene.addKey(outside) : undefined;
    const secondDoor = second && scene.addDoor(second, thing ? "key" : "hand", thing?.object.name);
    if (!scene.addButtons(outside)) return undefined;
    const drawGroup = maybeGroup(scene, within(outside));
    scene.addColoured([outside, held.behind, outside, second?.behind ?? held.behind]);
    const moves = (draw: JobDraw): boolean =>
      draw.move(through(held, outside), helper) &&
      draw.move(second ? through(second, outside) : [within(outside)], helper);
    return {
      roles: roamingRoles(outside, helper),
      heldDoor,
      key: thing && { door: secondDoor!, behind: second!.behind, thing },
      drawOpen: (draw) => (hasSecrets || moves(draw)) && drawGroup(draw),
      drawSecret: hasSecrets ? moves : undefined,
    };
  };

/** Secrets that cross the border both ways, and a load in the shared rooms. */
const hardWithLoad: Planner = (scene) => {
  const division = drawDivision(scene, 2);
  const removal = division && addRemoval(scene, division.shared);
  if (!removal) return undefined;
  const [first, second] = division.sides;
  const routes = [
    { from: first, to: second },
    { from: second, to: first },
  ];
  scene.addColoured(division.sides, HARD_HIDDEN_CHANCE);
  return {
    roles: rolesIn(division),
    load: removal.load,
    routes,
    drawOpen: (draw) => draw.jobs.push(removal) > 0,
    drawSecret: (draw) => routes.every((route, seat) => draw.move([route], seat, true)),
  };
};

/** Each division of a house with a dead end on its first side, which has other surfaces too, and buttons on its second. */
export function heldRoomsOf(home: Home): { division: Division; held: DeadEnd }[] {
  const divisions = [...divisionsOf(home, 0), ...divisionsOf(home, 1)].flatMap((division) => [
    division,
    reversed(division),
  ]);
  return divisions.flatMap((division) => {
    const [own, other] = division.sides;
    const isOnOwnSide = ({ doorway, behind }: DeadEnd): boolean =>
      without(behind, own).length === 0 &&
      without(home.house.doorways[doorway]!.rooms, [...own, ...division.shared]).length === 0 &&
      placesDeepIn(home, behind).length > 1 &&
      placesDeepIn(home, without(own, behind)).length > 2;
    const fitting = deadEndsOf(home).filter(isOnOwnSide);
    return fitting.length > 0 && other.some((room) => buttonSpots(home, room).length > 0)
      ? fitting.map((held) => ({ division, held }))
      : [];
  });
}

/** Secrets that cross the border both ways, one from behind a door whose buttons are on the other side. */
const hardWithDoor: Planner = (scene) => {
  const { home, random } = scene;
  const { division: drawn, held } = random.pick(heldRoomsOf(home));
  const inner = random.integer(0, 1);
  const division = inner === 0 ? drawn : reversed(drawn);
  const [own, other] = drawn.sides;
  if (!scene.addButtons(other)) return undefined;
  const outside = without(own, held.behind);
  const routes = [
    { from: held.behind, to: other },
    { from: other, to: outside },
  ];
  scene.addColoured([held.behind, other, outside, other, held.behind, other], HARD_HIDDEN_CHANCE);
  return {
    roles: rolesIn(division, held.behind),
    heldDoor: { door: scene.addDoor(held, "control"), behind: held.behind, knownTo: inner },
    routes,
    drawOpen: () => true,
    drawSecret: (draw) => draw.move([routes[0]!], inner, true) && draw.move([routes[1]!], 1 - inner, true),
  };
};

export const hard = { carry: hardWithLoad, doors: hardWithDoor };
