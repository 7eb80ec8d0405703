// TDW-MAT's baseline as it plays there: the rules of rhp.ts, with a map made from depth pictures, and steps and turns.
// Nothing here is tuned, and its mistakes are kept. docs/tdw-mat.md lists them.
import type { Picture, PictureThing } from "../../../sim/camera/picture.js";
import { InputError } from "../../../sim/errors.js";
import type { FloorPlan } from "../../../sim/house/floor-plan.js";
import { boundingRect, distanceBetween, growRect, type Point, type Rect } from "../../../sim/math.js";
import type { Observation } from "../../../sim/observation.js";
import type { Random } from "../../../sim/random.js";
import { hasMoves } from "../../../sim/scenario/moves.js";
import { CONTINUE } from "../../../sim/skills/registry.js";
import { heldNames } from "../../../sim/skills/skill.js";
import { type DeliveryPart, deliveryIn } from "../../goals/delivery/kind.js";
import { type Decision, guidedPolicy, type Policy } from "../../policy.js";
import { type Aim, chooseAim, stowingIn } from "../rhp.js";
import { locate } from "./detection.js";
import {
  addPicture,
  centreOf,
  covering,
  emptyGrid,
  forgetMovedObstacles,
  type Grid,
  isOccupied,
  SEEN,
} from "./grid.js";
import { nextMove } from "./route.js";

/** The grid reaches this many metres past the house, about as far as TDW-MAT's fixed grid does. */
const GRID_MARGIN = 2;
/** An errand ends this many metres from its goal, or is given up after this many moves. */
const ERRANDS = {
  wander: { arrival: 2, maxMoves: 80 },
  fetch: { arrival: 1, maxMoves: 150 },
  deliver: { arrival: 1.5, maxMoves: 150 },
};
/** After each of this many moves of an errand, routes stop avoiding obstacles that have gone. */
const REFRESH_MOVES = 30;
const UNSEEN_DRAWS = 100;

/** A thing that has been detected, with the aim that it serves. */
interface Find {
  readonly name: string;
  readonly aim: Aim;
  readonly position: Point;
}

interface Errand {
  readonly kind: keyof typeof ERRANDS;
  readonly aim: Aim;
  /** The goal stays where it was when the errand began, whatever is seen on the way. */
  readonly goal: Point;
  readonly name?: string;
  moves: number;
  hasArrived?: boolean;
}

export interface RhpGridState {
  grid: Grid;
  readonly finds: Map<string, Find>;
  /** The objects that the agent has reached for or seen with a partner, with the aim that each served. */
  readonly dealtWith: Map<string, Aim | undefined>;
  /** How many targets the agent believes to be in its container, although it failed to grasp them. */
  missed: number;
  errand: Errand | undefined;
}

const areaToMap = ({ briefing }: Observation): Rect =>
  growRect(boundingRect(briefing.rooms.flatMap(({ areas }) => areas)), GRID_MARGIN);

function startingState(observation: Observation): RhpGridState {
  const grid = emptyGrid(areaToMap(observation));
  return { grid, finds: new Map(), dealtWith: new Map(), missed: 0, errand: undefined };
}

/** TDW-MAT labels each visible thing as a target, a container or the bed. It does not say what has been delivered. */
function labelOf(part: DeliveryPart, { kind, name }: Pick<PictureThing, "kind" | "name">): Aim | undefined {
  const { objects, furniture } = part.context.observation;
  if (kind === "furniture")
    return furniture.some((piece) => piece.name === name && piece.isDropOff) ? "deliver" : undefined;
  const object = kind === "object" ? objects.find((each) => each.name === name) : undefined;
  if (object && part.wants(object.class, name)) return "target";
  return object?.capacity ? "container" : undefined;
}

const carriedBy = ({ objects }: Observation, agent: string): string[] =>
  objects.flatMap(({ name, heldBy }) => (heldBy === agent ? name : []));

function dealWith(state: RhpGridState, part: DeliveryPart, name: string): void {
  state.dealtWith.set(name, labelOf(part, { kind: "object", name }));
  state.finds.delete(name);
}

/** Takes in a picture's things, and returns those that it detects. TDW-MAT tells what a visible partner carries. */
function detect(state: RhpGridState, part: DeliveryPart, picture: Picture): Find[] {
  const { observation } = part.context;
  const visible = observation.partners.filter(({ name }) =>
    picture.things.some((thing) => thing.kind === "agent" && thing.name === name),
  );
  for (const carrier of [observation.self, ...visible]) {
    for (const name of carriedBy(observation, carrier.name)) dealWith(state, part, name);
  }
  const detected = picture.things.flatMap((thing): Find | [] => {
    const aim = state.dealtWith.has(thing.name) ? undefined : labelOf(part, thing);
    const position = aim && locate(picture, thing);
    return position ? { name: thing.name, aim, position } : [];
  });
  for (const find of detected) state.finds.set(find.name, find);
  return detected;
}

function aimOf({ dealtWith, missed }: RhpGridState, part: DeliveryPart): Aim {
  const tally = [...dealtWith.values()].filter((aim) => aim === "target").length;
  return chooseAim(part, tally, part.load.usableSlots - missed);
}

/** An errand to a random one of the finds that serve an aim. */
function errandTo(finds: Iterable<Find>, aim: Aim, random: Random): Errand | undefined {
  const choices = [...finds].filter((find) => find.aim === aim);
  if (choices.length === 0) return undefined;
  const { name, position } = random.pick(choices);
  return { kind: aim === "deliver" ? "deliver" : "fetch", aim, goal: position, name, moves: 0 };
}

/** A random unseen point indoors or, if many draws find none, any point indoors. TDW-MAT tells whether a point is in a room. */
function placeToExplore(grid: Grid, plan: FloorPlan, random: Random): Point {
  const isOpen = (cell: number): boolean => {
    const [x, z] = centreOf(grid, cell);
    return !isOccupied(grid, cell) && plan.contains(plan.roomAt(x, z), x, z);
  };
  const all = [...grid.cells.keys()];
  const unseen = all.filter((cell) => !(grid.cells[cell]! & SEEN));
  for (let draw = 0; draw < UNSEEN_DRAWS && unseen.length > 0; draw++) {
    const cell = random.pick(unseen);
    if (isOpen(cell)) return centreOf(grid, cell);
  }
  const open = all.filter(isOpen);
  return centreOf(grid, random.pick(open.length > 0 ? open : all));
}

function isAtGoal({ kind, goal }: Errand, position: Point, plan: FloorPlan): boolean {
  if (distanceBetween(position, goal) >= ERRANDS[kind].arrival) return false;
  return kind !== "deliver" || plan.contains(plan.roomAt(...goal), ...position);
}

/** Ends the errand if it is over. If the agent has come to a thing, returns the command that handles it. */
function review(state: RhpGridState, part: DeliveryPart, { observation, situation }: Decision): string | undefined {
  const { errand } = state;
  if (!errand) return undefined;
  const isFirstTime = !errand.hasArrived;
  errand.hasArrived ||= isAtGoal(errand, observation.self.position, situation.plan);
  if (!errand.hasArrived && errand.moves < ERRANDS[errand.kind].maxMoves) return undefined;
  const hasFailed = observation.result?.status !== "done";
  if (errand.hasArrived && errand.kind === "fetch") {
    // Grasp would walk to the object over the true floor plan.
    if (isFirstTime) return `Pick[${errand.name}]`;
    // A grasp counts as done even if it failed.
    dealWith(state, part, errand.name!);
    if (hasFailed && part.load.container) state.missed++;
  } else if (errand.hasArrived && errand.kind === "deliver") {
    const [held] = heldNames(observation);
    if (held && (isFirstTime || !hasFailed)) return `PutDown[${held}]`;
    state.missed = 0;
  }
  state.errand = undefined;
  return undefined;
}

/** The errand to move for. Only wandering is ever called off, when it detects what it is for. */
function errandFor(state: RhpGridState, part: DeliveryPart, detected: readonly Find[], decision: Decision): Errand {
  const { errand, finds, grid } = state;
  const { random, situation } = decision;
  if (errand && errand.kind !== "wander") return errand;
  const aim = aimOf(state, part);
  // A search for a container becomes one for a target once it is too late for containers.
  if (errand)
    return (
      errandTo(detected, errand.aim === "container" && aim !== "container" ? "target" : errand.aim, random) ?? errand
    );
  return (
    errandTo(finds.values(), aim, random) ?? {
      kind: "wander",
      aim,
      goal: placeToExplore(grid, situation.plan, random),
      moves: 0,
    }
  );
}

function act(state: RhpGridState, part: DeliveryPart, picture: Picture, decision: Decision): string {
  const { observation, options } = decision;
  // The briefing grows if the task withholds the floor plan.
  state.grid = covering(state.grid, areaToMap(observation));
  const detected = detect(state, part, picture);
  const handling = review(state, part, decision) ?? (state.errand ? undefined : stowingIn(options));
  if (handling) return handling;
  const errand = errandFor(state, part, detected, decision);
  state.errand = errand;
  if (errand.moves > 0 && errand.moves % REFRESH_MOVES === 0) forgetMovedObstacles(state.grid);
  errand.moves++;
  addPicture(state.grid, picture, carriedBy(observation, observation.self.name));
  return nextMove(state.grid, observation.self, errand.goal);
}

export const rhpGrid: Policy = guidedPolicy((decision) => {
  const { situation, observation, picture } = decision;
  if (!picture || !hasMoves(observation.briefing)) {
    throw new InputError("rhp-grid needs its camera and the low-level moves. Name it in the team from the start.");
  }
  const part = deliveryIn(situation);
  if (!part) return { command: "Done[]" };
  // TDW-MAT's agent looks only between actions, and nothing interrupts one.
  if (observation.doing !== null) return { command: CONTINUE };
  const state = (decision.state as RhpGridState | undefined) ?? startingState(observation);
  return { command: act(state, part, picture, decision), state };
});
