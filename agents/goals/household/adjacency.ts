// Estimates which objects are next to each other. Sightings have no sizes, so it uses centres and past placements.
import { ITEMS, type ItemClass } from "../../../scenarios/catalogue/items.js";
import { distanceBetween } from "../../../sim/math.js";
import type { Memory } from "../../memory.js";
import { type Belief, baseOf, isSameSite } from "./beliefs.js";
import { type Step, selects } from "./steps.js";

const DEFAULT_THRESHOLD = 0.5;
/** In metres: half the width of the smallest object that agents carry, and of the largest. */
const SMALL = 0.02;
const LARGE = 0.22;
const SAME_LEVEL = 0.2;

/** Place leaves a gap of at most this many metres when it puts one object next to another. */
const PLACED_GAP = 0.45;

/** How far an object is taken to extend from its centre. The estimate is generous for one that was put next to the other. */
function radiusOf({ playsAsV1 }: Memory, kind: string, isPlaced: boolean, threshold: number): number {
  const size = !playsAsV1 && Object.hasOwn(ITEMS, kind) ? ITEMS[kind as ItemClass].body.size : undefined;
  if (isPlaced) return size && threshold < PLACED_GAP ? (size[0] + size[2]) / 4 : LARGE;
  return size ? Math.min(size[0], size[2]) / 2 : SMALL;
}

function wasPutBeside({ whereabouts }: Memory, thing: Belief, other: Belief): boolean {
  const move = whereabouts.get(thing.name);
  if (move?.placement.reference !== other.name || move.placement.site !== thing.site?.name) return false;
  return (whereabouts.get(other.name)?.tick ?? -1) <= move.tick;
}

export function areNeighbours(memory: Memory, a: Belief, b: Belief, threshold = DEFAULT_THRESHOLD): boolean {
  if (a === b || a.room !== b.room || !(a.site || a.piece) || !(b.site || b.piece)) return false;
  if (a.site && b.site && !isSameSite(baseOf(a.site), baseOf(b.site))) return false;
  const isPlaced = wasPutBeside(memory, a, b) || wasPutBeside(memory, b, a);
  const [first, second] = [a.sighting ?? a.piece, b.sighting ?? b.piece];
  if (!first || !second) return isPlaced;
  if (a.site && b.site && !isPlaced && Math.abs(first.position[1] - second.position[1]) > SAME_LEVEL) return false;
  const radius = ({ piece, class: kind }: Belief): number => {
    if (!piece) return radiusOf(memory, kind, isPlaced, threshold);
    return isPlaced ? (piece.size[0] + piece.size[2]) / 2 : Math.min(piece.size[0], piece.size[2]) / 2;
  };
  return distanceBetween(a.position, b.position) <= threshold + radius(a) + radius(b);
}

/** How many more objects a cluster needs in order to satisfy a step. */
export function shortfall({ groups = [] }: Step, cluster: readonly Belief[]): number {
  const lacking = groups.map((group) => group.number - cluster.filter((thing) => selects(group, thing)).length);
  return lacking.reduce((sum, count) => sum + Math.max(0, count), 0);
}

/** Splits objects into clusters of neighbours, and returns the cluster that comes closest to satisfying the step. */
export function bestCluster(memory: Memory, step: Step, things: readonly Belief[]): Belief[] {
  const unvisited = new Set(things);
  let best: Belief[] = [];
  for (const seed of unvisited) {
    unvisited.delete(seed);
    const cluster = [seed];
    for (const member of cluster) {
      for (const other of unvisited) {
        if (!areNeighbours(memory, member, other, step.threshold)) continue;
        unvisited.delete(other);
        cluster.push(other);
      }
    }
    if (shortfall(step, cluster) < shortfall(step, best)) best = cluster;
  }
  return best;
}
