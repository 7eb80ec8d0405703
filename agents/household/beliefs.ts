// Where the things that a goal speaks of are, going by the agent's eyes and by what it has been told since.
import type { Selection } from "../../sim/goal/brief.js";
import type { States } from "../../sim/goal/scene.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint, type Point } from "../../sim/math.js";
import type { KnownFurniture, Observation, Sighting } from "../../sim/observation.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { Memory } from "../memory.js";
import { classInName, type Placement } from "../talk/statements.js";
import { selects } from "./agenda.js";

/** Somewhere that things are put, named as in Place. */
export interface Site {
  readonly relation: "on" | "within";
  readonly name: string;
  readonly room: string;
  readonly position: Point;
  /** Undefined for a floor. */
  readonly piece: KnownFurniture | undefined;
}

export interface Belief {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  readonly position: Point;
  /** Undefined for furniture, and for what is carried or lost. */
  readonly site?: Site;
  readonly heldBy?: string;
  readonly states: States;
  /** When it came to be believed. */
  readonly tick: number;
  /** Set while the belief rests on the agent's own eyes. Only then can a command name the object. */
  readonly sighting?: Sighting;
  readonly piece?: KnownFurniture;
}

export const isSameSite = (a: Site | undefined, b: Site | undefined): boolean =>
  a !== undefined && a.name === b?.name && a.relation === b.relation;

export const isLost = ({ site, heldBy, piece }: Belief): boolean => !(site || heldBy || piece);

export function siteAt(piece: KnownFurniture, relation: Site["relation"]): Site {
  return { relation, name: piece.name, room: piece.room, position: floorPoint(piece.position), piece };
}

const indexes = new WeakMap<readonly KnownFurniture[], ReadonlyMap<string, KnownFurniture>>();

export class Beliefs {
  readonly plan: FloorPlan;
  readonly pieces: ReadonlyMap<string, KnownFurniture>;
  readonly things = new Map<string, Belief>();

  constructor(
    { briefing, furniture, objects, self }: Observation,
    private readonly memory: Memory,
    mentioned: Selection,
  ) {
    this.plan = FloorPlan.of(briefing);
    if (!indexes.has(furniture)) indexes.set(furniture, new Map(furniture.map((piece) => [piece.name, piece])));
    this.pieces = indexes.get(furniture)!;
    for (const name of mentioned.names) this.addPiece(name);
    for (const sighting of objects) if (selects(mentioned, sighting)) this.addSighting(sighting);
    for (const [name, { tick, placement, class: kind = classInName(name) }] of memory.whereabouts) {
      if (self.hands.includes(name)) continue;
      if (selects(mentioned, { name, class: kind })) this.addWord(name, kind, placement, tick);
    }
    for (const [name, { by, tick }] of memory.taken) {
      const thing = this.things.get(name);
      if (thing && !thing.piece && !thing.heldBy && tick > thing.tick) {
        this.things.set(name, { ...thing, site: undefined, sighting: undefined, heldBy: by, tick });
      }
    }
    for (const [name, { states, tick }] of memory.changes) {
      const thing = this.things.get(name);
      if (thing && tick > (thing.sighting?.tick ?? -1)) {
        this.things.set(name, { ...thing, states: { ...thing.states, ...states } });
      }
    }
  }

  floorOf(room: string): Site {
    const position = this.plan.centres[this.plan.indexOf(room)!]!;
    return { relation: "on", name: FLOOR_PREFIX + room, room, position, piece: undefined };
  }

  /** Undefined if the house has no such place. */
  siteNamed({ relation, site }: Placement): Site | undefined {
    const piece = this.pieces.get(site);
    if (piece) return siteAt(piece, relation);
    const room = site.slice(FLOOR_PREFIX.length);
    return site.startsWith(FLOOR_PREFIX) && this.plan.indexOf(room) !== undefined ? this.floorOf(room) : undefined;
  }

  private addPiece(name: string): void {
    const piece = this.pieces.get(name);
    if (!piece) return;
    const { room, position, states = {} } = piece;
    this.things.set(name, { name, class: "", room, position: floorPoint(position), states, tick: 0, piece });
  }

  private addSighting(sighting: Sighting): void {
    const { name, room, on, within, heldBy, missing, states = {}, tick } = sighting;
    const seen = { name, class: sighting.class, room, position: floorPoint(sighting.position), states, tick };
    if (missing) this.things.set(name, seen);
    else if (heldBy) this.things.set(name, { ...seen, heldBy, sighting });
    else {
      const piece = this.pieces.get(within ?? on ?? "");
      const site = piece ? siteAt(piece, within ? "within" : "on") : this.floorOf(room);
      this.things.set(name, { ...seen, site, sighting });
    }
  }

  private addWord(name: string, kind: string, placement: Placement, tick: number): void {
    const site = this.siteNamed(placement);
    const own = this.things.get(name);
    if (!site || own?.piece || (own?.sighting && (own.tick >= tick || isSameSite(own.site, site)))) return;
    if (own && !own.sighting && own.tick >= tick && own.room === site.room && this.wasAt(own, site)) return;
    const told = { name, class: kind, room: site.room, position: site.position, states: own?.states ?? {}, tick };
    const hasLooked = (place: string): boolean => (this.memory.visits.get(place) ?? -1) > tick;
    // A sighting keeps its date while nothing changes, so a second look is what shows it to be the newer.
    if (own?.site && (hasLooked(own.site.name) || hasLooked(site.piece ? site.name : site.room))) return;
    const isRefuted = hasLooked(site.room) && (!site.piece || hasLooked(site.name));
    this.things.set(name, isRefuted ? told : { ...told, site });
  }

  /** Whether it is from this site that the thing has gone missing. */
  private wasAt({ position: [x, z] }: Belief, { piece, position }: Site): boolean {
    const reach = piece ? Math.max(piece.size[0], piece.size[2]) / 2 : Infinity;
    return Math.abs(x - position[0]) <= reach && Math.abs(z - position[1]) <= reach;
  }
}
