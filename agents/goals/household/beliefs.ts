// Where the agent believes the goal's objects to be, from its own sightings and from later reports by partners.
import type { States } from "../../../sim/goal/scene.js";
import { FloorPlan } from "../../../sim/house/floor-plan.js";
import { floorPoint, type Point } from "../../../sim/math.js";
import type { KnownFurniture, Observation, Sighting } from "../../../sim/observation.js";
import { FLOOR_PREFIX } from "../../../sim/skills/destination.js";
import { onceForFurniture } from "../../../sim/skills/relevance.js";
import type { Memory } from "../../memory.js";
import { classInName, type Placement } from "../../talk/statements.js";
import { type GoalSteps, selects } from "./steps.js";

/** A place where objects can be put, named as in the arguments of Place. */
export interface Site {
  readonly relation: "on" | "within";
  readonly name: string;
  readonly room: string;
  readonly position: Point;
  /** Undefined for a floor, a receptacle, and furniture that the agent has yet to see. */
  readonly piece: KnownFurniture | undefined;
  /** Set if the site is a movable receptacle, such as a basket. `base` is where that stands, unless it is being carried. */
  readonly receptacle?: { readonly class: string; readonly base: Site | undefined };
}

export interface Belief {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly position: Point;
  /** Where the object lies. Undefined for furniture, and for an object that is carried or missing. */
  readonly site?: Site;
  readonly heldBy?: string;
  readonly states: States;
  /** The tick of the sighting or report that this belief comes from. */
  readonly tick: number;
  /** Set if the belief comes from the agent's own sighting. Only then can a command name the object. */
  readonly sighting?: Sighting;
  readonly piece?: KnownFurniture;
}

export const isSameSite = (a: Site | undefined, b: Site | undefined): boolean =>
  a !== undefined && a.name === b?.name && a.relation === b.relation;

export const isFloor = ({ piece, name }: Site): boolean => !piece && name.startsWith(FLOOR_PREFIX);

/** The furniture or floor that a site is, or that it stands on if it is a receptacle. */
export const baseOf = (site: Site | undefined): Site | undefined => (site?.receptacle ? site.receptacle.base : site);

export function isClosed(site: Site | undefined): boolean {
  const base = baseOf(site);
  return base?.relation === "within" && base.piece?.states?.is_open === false;
}

function siteIn({ name, class: kind, room, position, site, sighting }: Belief, relation: Site["relation"]): Site {
  return {
    relation: sighting?.receptacle ?? relation,
    name,
    room,
    position,
    piece: undefined,
    receptacle: { class: kind, base: site },
  };
}

export const isLost = ({ site, heldBy, piece }: Belief): boolean => !(site || heldBy || piece);

export function siteAt(piece: KnownFurniture, relation: Site["relation"]): Site {
  return { relation, name: piece.name, room: piece.room, position: floorPoint(piece.position), piece };
}

export const indexOfPieces = onceForFurniture(
  ({ furniture }) => new Map(furniture.map(({ name }, index) => [name, index])),
);

/** Builds every belief, so that all have the same fields in the same order, which V8 reads faster. */
function believe(about: Omit<Belief, "site" | "heldBy">, site?: Site, heldBy?: string): Belief {
  const { name, class: kind, room, position, states, tick, sighting, piece } = about;
  return { name, class: kind, room, position, states, tick, sighting, piece, site, heldBy };
}

export class Beliefs {
  readonly plan: FloorPlan;
  readonly things = new Map<string, Belief>();
  private readonly furniture: readonly KnownFurniture[];
  private readonly pieceIndex: ReadonlyMap<string, number>;

  constructor(
    private readonly observation: Observation,
    private readonly memory: Memory,
    { mentioned, housework }: GoalSteps,
  ) {
    const { briefing, furniture, objects, self } = observation;
    const { things } = this;
    this.plan = FloorPlan.of(briefing);
    this.furniture = furniture;
    this.pieceIndex = indexOfPieces(observation);
    for (const name of housework.names) {
      const piece = this.piece(name);
      if (piece) things.set(name, this.fromFurniture(piece));
    }
    for (const sighting of objects)
      if (selects(mentioned, sighting)) things.set(sighting.name, this.fromSighting(sighting));
    memory.absences.forEach((_, name) => {
      const thing = things.get(name);
      if (thing?.site) things.set(name, believe({ ...thing, sighting: undefined }));
    });
    memory.whereabouts.forEach(({ tick, placement, class: said }, name) => {
      if (self.hands.includes(name)) return;
      // In a task with deliveries partners report a point, which does not mean that the object lies on the floor there.
      if (said && briefing.goal!.dropOff && things.get(name)?.sighting) return;
      const kind = said ?? things.get(name)?.class ?? classInName(name);
      if (selects(mentioned, { name, class: kind })) this.addReport(name, kind, placement, tick);
    });
    memory.taken.forEach(({ by, tick }, name) => {
      const thing = things.get(name);
      if (thing && !thing.piece && !thing.heldBy && tick > thing.tick) {
        things.set(name, believe({ ...thing, sighting: undefined, tick }, undefined, by));
      }
    });
    memory.changes.forEach(({ states, tick }, name) => {
      const thing = things.get(name);
      if (thing && tick > (thing.sighting?.tick ?? -1)) {
        things.set(name, { ...thing, states: { ...thing.states, ...states } });
      }
    });
  }

  piece(name: string): KnownFurniture | undefined {
    const index = this.pieceIndex.get(name);
    return index === undefined ? undefined : this.furniture[index];
  }

  floorOf(room: string): Site {
    const position = this.plan.centres[this.plan.indexOf(room)!]!;
    return { relation: "on", name: FLOOR_PREFIX + room, room, position, piece: undefined };
  }

  /** The site that a placement names, or undefined if the agent knows no such place. */
  siteNamed({ relation, site }: Placement): Site | undefined {
    const piece = this.piece(site);
    if (piece) return siteAt(piece, relation);
    const receptacle = this.things.get(site);
    if (receptacle && (receptacle.sighting?.receptacle ?? !receptacle.sighting)) return siteIn(receptacle, relation);
    const room = site.slice(FLOOR_PREFIX.length);
    return site.startsWith(FLOOR_PREFIX) && this.plan.indexOf(room) !== undefined ? this.floorOf(room) : undefined;
  }

  fromFurniture(piece: KnownFurniture): Belief {
    const { name, room, position, states = {} } = piece;
    return believe({ name, class: "", room, position: floorPoint(position), states, tick: 0, piece });
  }

  fromSighting(seen: Sighting): Belief {
    const { name, class: kind, room, on, within, heldBy, missing, states = {}, tick } = seen;
    const sighting = missing ? undefined : seen;
    const about = { name, class: kind, room, position: floorPoint(seen.position), states, tick, sighting };
    if (missing) return believe(about);
    const receptacle = seen.removable && this.observation.objects.find((other) => other.name === seen.inside);
    if (receptacle) return believe(about, siteIn(this.fromSighting(receptacle), "within"));
    if (heldBy) return believe(about, undefined, heldBy);
    const piece = this.piece(within ?? on ?? "");
    return believe(about, piece ? siteAt(piece, within ? "within" : "on") : this.floorOf(room));
  }

  /** Furniture that a partner has named and the agent has yet to see. Its room is a guess, unless the partner said that too. */
  private unseenSite(name: string, { relation, site }: Placement): Site | undefined {
    const { briefing, self } = this.observation;
    if (briefing.senses.knowsFurniture) return undefined;
    const room = (this.memory.reports.get(name) ?? this.things.get(name) ?? self).room;
    // A report of a room that is not on the agent's map takes effect once the agent has found that room.
    if (this.plan.indexOf(room) === undefined || site.startsWith(FLOOR_PREFIX)) return undefined;
    return { ...this.floorOf(room), relation, name: site };
  }

  private addReport(name: string, kind: string, placement: Placement, tick: number): void {
    const site = this.siteNamed(placement) ?? this.unseenSite(name, placement);
    const own = this.things.get(name);
    if (!site || own?.piece || (own?.sighting && (own.tick >= tick || isSameSite(own.site, site)))) return;
    if (own && !own.sighting && own.tick >= tick && own.room === site.room && this.wasAt(own, site)) return;
    const told = { name, class: kind, room: site.room, position: site.position, states: own?.states ?? {}, tick };
    const hasLooked = (place: string): boolean => (this.memory.visits.get(place) ?? -1) > tick;
    // A sighting keeps its tick while nothing changes, so only a later visit shows that it is newer than the report.
    if (own?.site && (hasLooked(own.site.name) || hasLooked(site.piece ? site.name : site.room))) return;
    // Walking up to closed furniture shows nothing of what is in it.
    const isUnopened = !this.memory.playsAsV1 && isClosed(site);
    const isRefuted = !isUnopened && hasLooked(site.room) && (!site.piece || hasLooked(site.name));
    this.things.set(name, believe(told, isRefuted ? undefined : site));
  }

  /** Whether a missing object was last seen at this site. */
  private wasAt({ position: [x, z] }: Belief, { piece, position }: Site): boolean {
    const reach = piece ? Math.max(piece.size[0], piece.size[2]) / 2 : Infinity;
    return Math.abs(x - position[0]) <= reach && Math.abs(z - position[1]) <= reach;
  }
}
