// The jobs that a coop task is made of, and the drawing of one from all that its scene allows.
import type { Random } from "../../sim/random.js";
import type { Proposition, SceneObject } from "../../sim/scenario/schema.js";
import type { ItemClass } from "../catalogue/items.js";
import type { FurnitureSite } from "../household/home.js";
import { type NamedPlace, placesDeepIn } from "./places.js";
import { type Group, type PlacedObject, type Scene, suits } from "./scene.js";

/** How often a secret also says where its object is. */
const START_GIVEN_CHANCE = 0.5;

export interface Move {
  readonly thing: PlacedObject;
  readonly to: NamedPlace;
}

/** `knownTo` is the one seat that is told of the job. It is left out if all are. */
export type Job = { readonly knownTo?: number } & (
  | { readonly kind: "move"; readonly move: Move; readonly isStartGiven: boolean }
  | { readonly kind: "swap"; readonly moves: readonly [Move, Move] }
  | { readonly kind: "group"; readonly group: Group; readonly to: NamedPlace }
  | { readonly kind: "load"; readonly load: SceneObject; readonly from: string; readonly to: string }
);

/** An object goes from a set of rooms to a set of rooms. */
export interface Route {
  readonly from: readonly string[];
  readonly to: readonly string[];
}

const asks = (predicate: string, objects: string[], targets: string[]): Proposition => ({
  predicate,
  objects,
  targets,
  number: objects.length,
  same: false,
});

function asksAt(things: readonly PlacedObject[], { relation, sites }: NamedPlace): Proposition {
  return asks(
    relation === "on" ? "is_on_top" : "is_inside",
    things.map(({ object }) => object.name),
    sites.map(({ piece }) => piece.name),
  );
}

export function propositionsOf(job: Job): Proposition[] {
  if (job.kind === "load") return [asks("is_in_room", [job.load.name], [job.to])];
  if (job.kind === "group") return job.group.members.map((member) => asksAt([member], job.to));
  return (job.kind === "move" ? [job.move] : job.moves).map(({ thing, to }) => asksAt([thing], to));
}

/** The objects whose starting place the words of a job give. */
export function placesGivenBy(job: Job): string[] {
  if (job.kind === "load") return [job.load.name];
  const things =
    job.kind === "group"
      ? job.group.members
      : job.kind === "swap"
        ? job.moves.map(({ thing }) => thing)
        : job.isStartGiven
          ? [job.move.thing]
          : [];
  return things.map(({ object }) => object.name);
}

/** Draws jobs that use different objects and places, each evenly from all that are left. Each returns false if none is. */
export class JobDraw {
  readonly jobs: Job[] = [];
  private readonly usedThings = new Set<PlacedObject>();
  private readonly usedPlaces = new Set<NamedPlace>();

  constructor(
    private readonly scene: Scene,
    readonly random: Random,
  ) {}

  /** A copy that draws its further jobs from another stream. */
  continuedWith(random: Random): JobDraw {
    const copy = new JobDraw(this.scene, random);
    copy.jobs.push(...this.jobs);
    for (const thing of this.usedThings) copy.usedThings.add(thing);
    for (const place of this.usedPlaces) copy.usedPlaces.add(place);
    return copy;
  }

  /** Every move that a job along one of these routes could be. */
  movesAlong(routes: readonly Route[]): Move[] {
    return routes.flatMap(({ from, to }) => {
      const places = this.placesIn(to);
      return this.thingsIn(from).flatMap((thing) =>
        places.filter((place) => this.fits(thing, place, 1)).map((place) => ({ thing, to: place })),
      );
    });
  }

  /** With `needsSearch`, the job never says where its object is. Otherwise it may, and does if the object is shut away. */
  move(routes: readonly Route[], knownTo?: number, needsSearch = false): boolean {
    const moves = this.movesAlong(routes);
    if (moves.length === 0) return false;
    const move = this.use(this.random.pick(moves));
    const { site } = move.thing;
    const isWorthSaying = !needsSearch && (this.random.chance(START_GIVEN_CHANCE) || site.relation === "inside");
    this.jobs.push({
      kind: "move",
      move,
      isStartGiven: isWorthSaying && this.scene.placeOf(site) !== undefined,
      knownTo,
    });
    return true;
  }

  swap({ from, to }: Route, knownTo?: number): boolean {
    const placeOf = ({ site }: PlacedObject): NamedPlace | undefined => {
      const place = this.scene.placeOf(site);
      return site.relation === "on" && place?.sites.length === 1 && !this.usedPlaces.has(place) ? place : undefined;
    };
    const swaps = this.thingsIn(from).flatMap((first) =>
      this.thingsIn(to).flatMap((second) => {
        const [here, there] = [placeOf(first), placeOf(second)];
        const isPossible = here && there && this.fits(first, there, 1) && this.fits(second, here, 1);
        return isPossible
          ? [
              [
                { thing: first, to: there },
                { thing: second, to: here },
              ] as const,
            ]
          : [];
      }),
    );
    if (swaps.length === 0) return false;
    const [first, second] = this.random.pick(swaps);
    this.jobs.push({ kind: "swap", moves: [this.use(first), this.use(second)], knownTo });
    return true;
  }

  group(group: Group, to: readonly string[]): boolean {
    const places = this.placesIn(to).filter((place) =>
      group.members.every((member) => this.fits(member, place, group.members.length)),
    );
    if (places.length === 0) return false;
    const place = this.random.pick(places);
    this.usedPlaces.add(place);
    this.jobs.push({ kind: "group", group, to: place });
    return true;
  }

  private thingsIn(rooms: readonly string[]): PlacedObject[] {
    return this.scene.coloured.filter((thing) => rooms.includes(thing.site.piece.room) && !this.usedThings.has(thing));
  }

  private placesIn(rooms: readonly string[]): NamedPlace[] {
    return placesDeepIn(this.scene.home, rooms).filter((place) => !this.usedPlaces.has(place));
  }

  /** Any of a place's sites may be the one that an agent goes to, so each must have room. */
  private fits({ object, site: start }: PlacedObject, { sites }: NamedPlace, count: number): boolean {
    const isGood = (site: FurnitureSite): boolean =>
      site.piece !== start.piece && this.scene.roomAt(site) >= count && suits(object.class as ItemClass, site);
    return sites.every(isGood);
  }

  private use(move: Move): Move {
    this.usedThings.add(move.thing);
    this.usedPlaces.add(move.to);
    return move;
  }
}
