// Deliveries: objects that must be carried to the drop-off.
import { floorPoint } from "../../../sim/math.js";
import { isTakeable, type Sighting } from "../../../sim/observation.js";
import { commandText } from "../../../sim/skills/command.js";
import type { Report } from "../../memory.js";
import { CONTAINER, type PlainStatement } from "../../talk/statements.js";
import { type GoalProgress, progressOf } from "../household/progress.js";
import { isDelivery } from "../household/steps.js";
import type { FactTable, GoalContext, GoalFactName, GoalKind, GoalOption, GoalPart, KnownLocation } from "../kind.js";
import { type Load, loadOf } from "../load.js";
import { dropOffRoomTypes, likelihood } from "./room-priors.js";
import { type DeliveryTargets, targetsOf } from "./targets.js";

export class DeliveryPart implements GoalPart {
  readonly targets: DeliveryTargets;
  /** Defined if the goal has other steps, or an order, which may hold a delivery back. */
  private readonly progress: GoalProgress | undefined;
  private cachedLoad: Load | undefined = undefined;
  private cachedLocations: KnownLocation[] | undefined = undefined;
  private cachedDropOff: KnownLocation | null | undefined = undefined;

  constructor(readonly context: GoalContext) {
    this.targets = targetsOf(context.observation.briefing.goal);
    this.progress = progressOf(context.observation, context.memory);
  }

  wants(objectClass: string, name: string): boolean {
    return this.targets.propositionsOf(objectClass, name).length > 0;
  }

  /** Whether an object is wanted, and the rest of the goal allows delivering it now. */
  isDue(objectClass: string, name: string): boolean {
    return this.wants(objectClass, name) && (this.progress?.mayDeliver(name, objectClass) ?? true);
  }

  get load(): Load {
    this.cachedLoad ??= loadOf(this.context.observation, (held) => this.isDue(held.class, held.name));
    return this.cachedLoad;
  }

  /** Wanted objects and containers that, as far as the agent knows, can be taken. */
  get locations(): readonly KnownLocation[] {
    this.cachedLocations ??= this.findLocations();
    return this.cachedLocations;
  }

  /** The drop-off, once it has been seen or reported. */
  get destination(): KnownLocation | undefined {
    if (this.cachedDropOff === undefined) this.cachedDropOff = this.findDropOff() ?? null;
    return this.cachedDropOff ?? undefined;
  }

  /** For each proposition of the goal, how many objects nobody is known to have picked up or delivered. */
  stillNeeded(): number[] {
    const needed = this.targets.numbers.slice();
    for (const sighting of this.context.observation.objects) {
      if (!this.isAvailable(sighting)) this.subtract(needed, sighting.class, sighting.name);
    }
    for (const { 0: name, 1: taken } of this.context.memory.taken) {
      if (!this.hasSeen(name)) this.subtract(needed, taken.class, name);
    }
    return needed;
  }

  news(): PlainStatement[] {
    const { observation, memory } = this.context;
    const { self, objects, furniture } = observation;
    const news: PlainStatement[] = [];
    for (const { name, class: kind, room, position, isDropOff } of furniture) {
      if (isDropOff && !memory.told.has(name)) {
        news.push({ kind: "found", subject: name, class: kind, room, position: floorPoint(position) });
      }
    }
    const taken: string[] = [];
    for (const sighting of objects) {
      const { name, room, position, capacity } = sighting;
      const isWanted = this.wants(sighting.class, name);
      if (capacity === 0 && !isWanted) continue;
      if (sighting.heldBy === self.name) {
        if (!memory.taken.has(name)) taken.push(name);
      } else if (isTakeable(sighting) && !memory.told.has(name) && !memory.taken.has(name)) {
        const kind = isWanted ? sighting.class : CONTAINER;
        news.push({ kind: "found", subject: name, class: kind, room, position: floorPoint(position) });
      }
    }
    if (taken.length > 0) news.push({ kind: "done", subjects: taken });
    return news;
  }

  fact(name: GoalFactName, option: GoalOption): number | boolean | undefined {
    return FACTS[name]?.(this, option);
  }

  private subtract(needed: number[], objectClass: string, name: string): void {
    if (this.progress?.isExcludedFromDelivery(name, objectClass)) return;
    for (const proposition of this.targets.propositionsOf(objectClass, name)) {
      if (needed[proposition]! > 0) needed[proposition]!--;
    }
  }

  private hasSeen(name: string): boolean {
    for (const sighting of this.context.observation.objects) if (sighting.name === name) return true;
    return false;
  }

  private isAvailable(sighting: Sighting): boolean {
    return isTakeable(sighting) && (this.context.memory.taken.get(sighting.name)?.tick ?? -1) <= sighting.tick;
  }

  private findDropOff(): KnownLocation | undefined {
    const { observation, memory } = this.context;
    for (const piece of observation.furniture) if (piece.isDropOff) return this.fromSight(piece, false, "Deliver[]");
    const kind = observation.briefing.goal?.dropOff?.class;
    for (const report of memory.reports.values()) if (report.class === kind) return this.fromReport(report);
    return undefined;
  }

  private findLocations(): KnownLocation[] {
    const { observation, memory } = this.context;
    const { progress } = this;
    const found: KnownLocation[] = [];
    for (const sighting of observation.objects) {
      const isContainer = sighting.capacity > 0;
      if (!(isContainer || this.wants(sighting.class, sighting.name)) || !this.isAvailable(sighting)) continue;
      if (memory.absences.has(sighting.name)) continue;
      found.push(this.fromSight(sighting, isContainer, commandText("Grasp", sighting.name)));
    }
    for (const report of memory.reports.values()) {
      const { name, class: kind } = report;
      if (memory.taken.has(name) || !(kind === CONTAINER || this.wants(kind, name))) continue;
      if (!this.hasSeen(name) || memory.absences.has(name)) {
        const location = this.fromReport(report);
        if (location) found.push(location);
      }
    }
    return progress ? found.filter((each) => !progress.isExcludedFromDelivery(each.name, each.class)) : found;
  }

  private fromSight(
    { name, class: kind, position, room }: Pick<Sighting, "name" | "class" | "position" | "room">,
    isContainer: boolean,
    command: string,
  ): KnownLocation {
    const index = this.context.plan.indexOf(room)!;
    return { name, class: kind, isContainer, position: floorPoint(position), room: index, isHearsay: false, command };
  }

  /** A report of a room that is not on the agent's map is of use only if it gives a point to walk towards. */
  private fromReport({
    name,
    class: kind,
    room: roomName,
    position: point,
    command,
  }: Report): KnownLocation | undefined {
    const { plan } = this.context;
    const room = plan.indexOf(roomName) ?? (point && plan.roomAt(point[0], point[1]));
    if (room === undefined) return undefined;
    const position = point ?? plan.centres[room]!;
    return { name, class: kind, isContainer: kind === CONTAINER, position, room, isHearsay: true, command };
  }
}

const FACTS: FactTable<DeliveryPart> = {
  promise({ context, targets }, { place }) {
    if (!place) return 0;
    const { type } = context.observation.rooms[place.room]!;
    return targets.classes.filter((classes) => likelihood(classes, type) === 1).length / (targets.classes.length || 1);
  },
  toDropOff: ({ destination }, { location }) => location !== undefined && location === destination,
  dropOffRoom({ destination, context: { observation } }, { place }) {
    if (destination) return destination.room === place?.room;
    const types = dropOffRoomTypes(observation.briefing.goal?.dropOff?.class ?? "");
    return place !== undefined && types.includes(observation.rooms[place.room]!.type);
  },
  onward({ destination, context }, { place }) {
    if (!destination) return 0;
    if (!place) return context.distanceTo(destination.position, destination.room);
    return context.plan.distance(place.position, destination.position, place.room, destination.room);
  },
  knowsDropOff: ({ destination }) => destination !== undefined,
};

export const delivery: GoalKind = {
  // Without a goal nothing is known to be wanted, but the agent can still recognise containers and the drop-off.
  appliesTo: ({ goal }) => !goal || goal.propositions.some(isDelivery),
  partOf: (context) => new DeliveryPart(context),
};

export function deliveryIn({ goals }: { readonly goals: readonly GoalPart[] }): DeliveryPart | undefined {
  for (const part of goals) if (part instanceof DeliveryPart) return part;
  return undefined;
}
