import { FloorPlan } from "../sim/house/floor-plan.js";
import { floorPoint, type Point } from "../sim/math.js";
import { isTakeable, type Observation, type Sighting } from "../sim/observation.js";
import { commandText } from "../sim/skills/command.js";
import type { Attempt } from "./controller.js";
import type { Harness } from "./harness/schema.js";
import { type Step, selects } from "./household/agenda.js";
import { Needs } from "./household/needs.js";
import { type Standing, standingOf } from "./household/standing.js";
import type { Claim, Memory, Report } from "./memory.js";
import { newsOf } from "./talk/news.js";
import { CONTAINER, type Statement } from "./talk/statements.js";
import { type Wants, wantsOf } from "./wants.js";

/** Somewhere that the agent believes something to be, from its own eyes or from a partner's word. */
export interface Lead {
  readonly name: string;
  readonly class: string;
  readonly isContainer: boolean;
  readonly position: Point;
  readonly room: number;
  readonly isHearsay: boolean;
  /** The command that goes for it. */
  readonly command: string;
}

export interface Load {
  readonly container: Sighting | undefined;
  readonly contents: readonly Sighting[];
  /** In a hand, and not the container. */
  readonly loose: readonly Sighting[];
  readonly freeHands: number;
  readonly freeSlots: number;
  /** Those of them that the agent could fill, with its skills and what is in its other hand. */
  readonly usableSlots: number;
  /** How much of it is wanted and not yet delivered. */
  readonly owed: number;
}

function isInUse(container: Sighting, carried: readonly Sighting[]): boolean {
  return carried.some(({ inside }) => inside === container.name);
}

/** An observation read together with the seat's memory. Facts and scripted policies both start from it. */
export class Situation {
  readonly plan: FloorPlan;
  /** The room that the agent is in. */
  readonly room: number;
  readonly wants: Wants;
  /** In a household task on the guided track only. */
  readonly standing: Standing | undefined;
  private knownLoad: Load | undefined = undefined;
  private knownLeads: Lead[] | undefined = undefined;
  private knownNeeds: Needs | undefined = undefined;
  private knownDropOff: Lead | null | undefined = undefined;
  private knownNews: Statement[] | undefined = undefined;

  constructor(
    readonly observation: Observation,
    readonly memory: Memory,
    private readonly harness: Harness,
    /** The agent's latest commands, and how many it has given in all. */
    readonly history: readonly Attempt[],
    readonly commands: number,
  ) {
    this.plan = FloorPlan.of(observation.briefing);
    this.wants = wantsOf(observation.briefing.goal);
    this.standing = standingOf(observation, memory);
    this.room = this.plan.indexOf(observation.self.room)!;
  }

  readonly isRoom = (name: string): boolean => this.plan.indexOf(name) !== undefined;

  get ticksLeft(): number {
    return this.observation.briefing.limits.ticks - this.observation.tick;
  }

  get hasPartners(): boolean {
    return this.observation.briefing.team.length > 1;
  }

  can(skill: string): boolean {
    return this.observation.briefing.skills.includes(skill);
  }

  /** Putting in takes the skill, and a hand besides the container's. */
  get canUseContainers(): boolean {
    return this.observation.self.hands.length > 1 && this.can("PutIn");
  }

  /** A goal may name single things, and not only classes. */
  isWanted(kind: string, name = ""): boolean {
    if (this.standing) return selects(this.standing.mentioned, { name, class: kind });
    return this.wants.propositionsOf(kind, name).length > 0;
  }

  sightingOf(name: string): Sighting | undefined {
    for (const sighting of this.observation.objects) if (sighting.name === name) return sighting;
    return undefined;
  }

  /** The walk from the agent to a point, by the floor plan. */
  distanceTo(position: Point, room: number): number {
    return this.plan.distance(this.observation.self.position, position, this.room, room);
  }

  get load(): Load {
    this.knownLoad ??= this.weighLoad();
    return this.knownLoad;
  }

  /** Wanted objects and containers that, as far as the agent knows, are there for the taking. */
  get leads(): readonly Lead[] {
    this.knownLeads ??= this.gatherLeads();
    return this.knownLeads;
  }

  /** What the agent could tell its partners that they may not know. */
  get news(): readonly Statement[] {
    this.knownNews ??= newsOf(this).filter(({ kind }) => this.harness.tools.say.includes(kind));
    return this.knownNews;
  }

  /** Where the drop-off has been seen or said to be. */
  get dropOff(): Lead | undefined {
    if (this.knownDropOff === undefined) this.knownDropOff = this.findDropOff() ?? null;
    return this.knownDropOff ?? undefined;
  }

  /** Where there is a standing. */
  get needs(): Needs | undefined {
    this.knownNeeds ??= this.standing && new Needs(this.standing, this.observation.briefing.skills);
    return this.knownNeeds;
  }

  private findDropOff(): Lead | undefined {
    for (const piece of this.observation.furniture) {
      if (piece.isDropOff) return this.leadFromSight(piece, false, "Deliver[]");
    }
    const kind = this.observation.briefing.goal?.dropOff?.class;
    for (const report of this.memory.reports.values()) if (report.class === kind) return this.leadFromWord(report);
    return undefined;
  }

  /** For each proposition of the goal, how many objects nobody is known to have taken care of. */
  stillNeeded(): number[] {
    const { standing } = this;
    if (standing) {
      const lacking = (step: Step): number => Math.max(1, step.number - standing.holders[step.index]!.length);
      return standing.steps.map((step) => (standing.isPending(step) ? lacking(step) : 0));
    }
    const needed = this.wants.numbers.slice();
    for (const sighting of this.observation.objects) {
      if (!this.isOpen(sighting)) this.tickOff(needed, sighting.class, sighting.name);
    }
    for (const { 0: name, 1: taken } of this.memory.taken) {
      if (!this.sightingOf(name)) this.tickOff(needed, taken.class, name);
    }
    return needed;
  }

  private tickOff(needed: number[], kind: string, name: string): void {
    for (const proposition of this.wants.propositionsOf(kind, name)) {
      if (needed[proposition]! > 0) needed[proposition]!--;
    }
  }

  /** Partners' claims that are recent enough to go by. */
  partnerClaims(): Claim[] {
    const { tick, self } = this.observation;
    const claims: Claim[] = [];
    for (const claim of this.memory.claims.values()) {
      if (claim.by !== self.name && tick - claim.tick <= this.harness.memory.claimTicks) claims.push(claim);
    }
    return claims;
  }

  /** The share of a room that a partner has said they searched. */
  partnerSearched(room: string): number {
    const said = this.memory.searched.get(room);
    return said && said.by !== this.observation.self.name ? said.share : 0;
  }

  private isOpen(sighting: Sighting): boolean {
    return isTakeable(sighting) && (this.memory.taken.get(sighting.name)?.tick ?? -1) <= sighting.tick;
  }

  private weighLoad(): Load {
    const { objects, self } = this.observation;
    const carried: Sighting[] = [];
    let container: Sighting | undefined;
    let containers = 0;
    let owed = 0;
    for (const sighting of objects) if (sighting.heldBy === self.name) carried.push(sighting);
    for (const sighting of carried) {
      if (!sighting.delivered && this.isWanted(sighting.class, sighting.name)) owed++;
      if (sighting.capacity === 0) continue;
      containers++;
      // A second container is carried only as a target, so the one that is in use comes first.
      if (!container || (!isInUse(container, carried) && isInUse(sighting, carried))) container = sighting;
    }
    const contents: Sighting[] = [];
    const loose: Sighting[] = [];
    for (const sighting of carried) {
      if (sighting.inside === container?.name) contents.push(sighting);
      else if (sighting.inside === null && sighting !== container) loose.push(sighting);
    }
    let freeHands = 0;
    for (const held of self.hands) if (held === null) freeHands++;
    const freeSlots = (container?.capacity ?? 0) - contents.length;
    const usableSlots = containers === 1 && this.canUseContainers ? freeSlots : 0;
    return { container, contents, loose, freeHands, freeSlots, usableSlots, owed };
  }

  private gatherLeads(): Lead[] {
    if (this.standing) return this.householdLeads(this.standing);
    const leads: Lead[] = [];
    for (const sighting of this.observation.objects) {
      const isContainer = sighting.capacity > 0;
      if (!(isContainer || this.isWanted(sighting.class, sighting.name)) || !this.isOpen(sighting)) continue;
      leads.push(this.leadFromSight(sighting, isContainer, commandText("Grasp", sighting.name)));
    }
    for (const report of this.memory.reports.values()) {
      const { name, class: kind } = report;
      if (this.memory.taken.has(name) || !(kind === CONTAINER || this.isWanted(kind, name))) continue;
      if (!this.sightingOf(name)) leads.push(this.leadFromWord(report));
    }
    return leads;
  }

  private householdLeads({ beliefs }: Standing): Lead[] {
    const leads: Lead[] = [];
    for (const { name, class: kind, position, room, site, sighting } of beliefs.things.values()) {
      if (!site) continue;
      const look = site.piece
        ? `Navigate[${site.name}]`
        : (this.memory.reports.get(name)?.command ?? `Explore[${room}]`);
      const command = sighting ? commandText("Navigate", name) : look;
      const index = this.plan.indexOf(room)!;
      leads.push({ name, class: kind, isContainer: false, position, room: index, isHearsay: !sighting, command });
    }
    return leads;
  }

  private leadFromSight(
    { name, class: kind, position, room }: Pick<Sighting, "name" | "class" | "position" | "room">,
    isContainer: boolean,
    command: string,
  ): Lead {
    const index = this.plan.indexOf(room)!;
    return { name, class: kind, isContainer, position: floorPoint(position), room: index, isHearsay: false, command };
  }

  private leadFromWord(report: Report): Lead {
    const room = this.plan.indexOf(report.room)!;
    return {
      name: report.name,
      class: report.class,
      isContainer: report.class === CONTAINER,
      position: report.position ?? this.plan.centres[room]!,
      room,
      isHearsay: true,
      command: report.command,
    };
  }
}
