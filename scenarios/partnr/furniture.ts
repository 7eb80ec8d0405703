// Finds a piece of furniture in a house for each handle.
import { norm, type Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Furniture, Room } from "../../sim/scenario/schema.js";
import { type FurnitureTraits, traitsOf } from "../catalogue/furniture.js";
import { FURNITURE_SUBCLASSES, PARTNR_FURNITURE } from "../catalogue/partnr.js";
import type { SourceEpisode } from "./episode.js";
import { subjectsOf } from "./goal.js";
import type { Gathering } from "./needs.js";
import type { Home, Piece } from "./pool.js";
import { roomTypeOf } from "./rooms.js";
import type { Solution } from "./solution.js";

/** What the episode asks of one handle. */
interface Role {
  /** How many objects the piece must have room for. */
  onTop: number;
  inside: number;
  /** How many objects the piece would hold if it were chosen wherever the goal lists it as an alternative. */
  wishedOnTop: number;
  /** The predicates that the goal applies to the piece. */
  asked: ReadonlySet<string>;
  /** The handles that the goal lists as alternatives to this one. */
  alternatives: readonly string[];
  /** The rooms to which the goal takes the objects that start on the piece. */
  destinations: readonly string[];
  /** The classes and rooms that the episode allows for the piece. Empty if the episode does not say. */
  classes: readonly string[];
  roomNames: readonly string[];
}

const MAX_STEPS = 400;
/** The difference in height that `is_next_to` allows, less a margin for the way that things settle. */
const MAX_RISE = 0.08;
/** A smaller next-to threshold counts as this: places are the middles of cells, and an object can go nearer an edge. */
const MIN_GAP = 0.3;

/** A bed has room for anything and seats are many, so these would otherwise stand in for most tables. */
const LAST_CHOICES = ["bed", "chair", "couch", "stool", "hamper", "trunk"];

const traitsOfPiece = (piece: Furniture): FurnitureTraits => PARTNR_FURNITURE[piece.class] ?? traitsOf(piece.class);

/** Whether the piece is of one of PARTNR's classes, or any class will do. */
export function isOfClass(piece: Furniture, classes: readonly string[]): boolean {
  const matches = (kind: string): boolean =>
    kind === piece.class || (FURNITURE_SUBCLASSES.get(kind)?.some((each) => each === piece.class) ?? false);
  return classes.length === 0 || classes.some(matches);
}

function roleOf(handle: string, { logic, objects, furniture }: SourceEpisode, { facts, gatherings }: Solution): Role {
  const starters = [...objects].filter(([, { start }]) => start === handle);
  const using = (predicate: string) =>
    logic.propositions.filter((each) => each.predicate === predicate && each.targets.includes(handle));
  const load = (predicate: string): number => {
    if (using(predicate).length === 0) return 0;
    const placed = facts.filter((fact) => fact.predicate === predicate && fact.target === handle);
    const company = gatherings.flatMap(({ supports, objects }) => (supports.includes(handle) ? objects : []));
    return Math.max(1, new Set([...placed.map(({ subject }) => subject), ...company]).size);
  };
  const startsInside = starters.filter(([, { isWithin }]) => isWithin).length;
  const startsOnTop = starters.length - startsInside;
  return {
    onTop: load("is_on_top") + startsOnTop,
    inside: load("is_inside") + startsInside,
    wishedOnTop: using("is_on_top").reduce((sum, { number }) => sum + number, startsOnTop),
    asked: new Set(logic.propositions.flatMap(({ predicate, objects }) => (objects.includes(handle) ? predicate : []))),
    alternatives: [
      ...new Set(
        logic.propositions
          .flatMap((each) => [subjectsOf(each), each.targets])
          .filter((list) => list.includes(handle))
          .flat(),
      ),
    ],
    destinations: logic.propositions.flatMap(({ predicate, objects, targets }) =>
      predicate === "is_in_room" && starters.some(([name]) => objects.includes(name)) ? targets : [],
    ),
    classes: furniture.get(handle)!,
    roomNames: starters.flatMap(([, { roomNames }]) => roomNames),
  };
}

export function rolesOf(episode: SourceEpisode, solution: Solution): Map<string, Role> {
  return new Map([...episode.furniture.keys()].map((handle) => [handle, roleOf(handle, episode, solution)]));
}

const isSwitched = ({ asked }: Role): boolean => asked.has("is_powered_on") || asked.has("is_powered_off");

function canStandIn({ furniture, top, around, shelfCapacity }: Piece, role: Role): boolean {
  const { faucet, switchable } = traitsOfPiece(furniture);
  if (top.length < role.onTop || shelfCapacity < role.inside || (role.asked.has("is_filled") && !faucet)) return false;
  if (!furniture.solid) return switchable === true && isSwitched(role);
  return around.length > 0 || top.length > 0;
}

/** Whether some one place is near enough to all of the pieces chosen so far. */
function canGather({ objects, supports, anchors, threshold }: Gathering, chosen: ReadonlyMap<string, Piece>): boolean {
  const known = (handles: readonly string[]): Piece[] => handles.flatMap((handle) => chosen.get(handle) ?? []);
  const [bases, sides] = [known(supports), known(anchors)];
  const pieces = [...bases, ...sides];
  if (pieces.length === 0 || (supports.length > 0 && bases.length === 0)) return true;
  if (pieces.some(({ furniture }) => furniture.room !== pieces[0]!.furniture.room)) return false;
  if (objects.length === 0)
    return sides.every(({ box }) => box === sides[0]!.box || box.overlaps(sides[0]!.box, threshold / 2));
  const gap = Math.max(threshold, MIN_GAP);
  const placesOf = ({ top, box }: Piece): readonly Vector[] => (top.length > 0 ? top : [[box.x, box.bottom, box.z]]);
  return (bases[0] ? placesOf(bases[0]) : sides[0]!.around).some(
    ([x, y, z]) =>
      sides.every(({ box }) => box.distanceTo(x, z) <= gap && box.bottom <= y + MAX_RISE && box.top >= y - MAX_RISE) &&
      bases.every((base) =>
        placesOf(base).some((at) => norm(at[0] - x, at[2] - z) <= gap && Math.abs(at[1] - y) <= MAX_RISE),
      ),
  );
}

/** A different piece for each handle, such that the solution can be carried out. Undefined if none was found. */
export function chooseFurniture(
  home: Home,
  roles: ReadonlyMap<string, Role>,
  solution: Solution,
  rooms: ReadonlyMap<string, Room>,
  random: Random,
): Map<string, Piece> | undefined {
  const chosen = new Map<string, Piece>();
  const options = new Map(
    [...roles].map(([handle, role]) => {
      const room = solution.rooms.has(handle) ? rooms.get(solution.rooms.get(handle)!)!.name : undefined;
      const isIn = ({ furniture }: Piece): boolean => room === undefined || furniture.room === room;
      return [handle, home.pieces.filter((piece) => isIn(piece) && canStandIn(piece, role))];
    }),
  );
  if ([...options.values()].some((pieces) => pieces.length === 0)) return undefined;

  /** The cost of choosing a usable piece: how much it differs from what the episode describes. */
  const costOf = ({ furniture, roomType, top }: Piece, role: Role, alternative: Furniture | undefined): number => {
    const { cleanable, switchable } = traitsOfPiece(furniture);
    const costs: [cost: number, applies: unknown][] = [
      [16, role.destinations.some((id) => rooms.get(id)!.name === furniture.room)],
      [8, top.length < role.wishedOnTop],
      [8, isSwitched(role) && !switchable],
      [4, role.asked.has("is_clean") && !cleanable],
      [6, !isOfClass(furniture, role.classes)],
      [4, role.roomNames.length > 0 && role.roomNames.every((name) => roomTypeOf(name) !== roomType)],
      [2, role.classes.length > 0 && !role.classes.includes(furniture.class)],
      [2, alternative && alternative.class !== furniture.class],
      [1, alternative && alternative.room !== furniture.room],
      [1, LAST_CHOICES.includes(furniture.class)],
    ];
    return costs.reduce((sum, [cost, applies]) => sum + (applies ? cost : 0), random.next());
  };

  const linked = solution.gatherings.flatMap(({ supports, anchors }) =>
    supports.length + anchors.length > 1 ? [...supports, ...anchors] : [],
  );
  const byScarcity = [...roles.keys()].sort((a, b) => options.get(a)!.length - options.get(b)!.length);
  const order = [...new Set([...linked, ...byScarcity])];
  const taken = new Set<Piece>();
  let steps = 0;
  const extend = (): boolean => {
    const handle = order[chosen.size];
    if (handle === undefined) return true;
    if (++steps > MAX_STEPS) return false;
    const free = options.get(handle)!.filter((piece) => !taken.has(piece));
    const role = roles.get(handle)!;
    const alternative = role.alternatives.flatMap((other) => chosen.get(other) ?? [])[0]?.furniture;
    const ranked = free.map((piece) => ({ piece, cost: costOf(piece, role, alternative) }));
    for (const { piece } of ranked.sort((a, b) => a.cost - b.cost)) {
      chosen.set(handle, piece);
      taken.add(piece);
      if (solution.gatherings.every((gathering) => canGather(gathering, chosen)) && extend()) return true;
      chosen.delete(handle);
      taken.delete(piece);
    }
    return false;
  };
  return extend() ? chosen : undefined;
}
