import { FloorPlan } from "../sim/house/floor-plan.js";
import type { Point } from "../sim/math.js";
import { AttachedMap } from "../sim/memoise.js";
import type { Observation, Sighting } from "../sim/observation.js";
import { Access } from "./access.js";
import type { GoalContext, GoalPart, KnownLocation } from "./goals/kind.js";
import { goalKindsOf } from "./goals/kinds.js";
import { type Load, loadOf } from "./goals/load.js";
import { listenerOf } from "./hearsay.js";
import type { Attempt, Claim, Memory } from "./memory.js";
import type { Listener } from "./talk/listener.js";
import type { PlainStatement, StatementKind } from "./talk/statements.js";

/**
 * A partly seen room is worth mentioning once this much more of it has been seen than anyone has said. Where partners have
 * secrets and the like to exchange, such reports would bury those, and are left out.
 */
const WORTHWHILE_SHARE = 0.3;

/** In square metres. */
const TYPICAL_ROOM_SIZE = 15;

/** The settings of a harness that a situation depends on. */
interface Settings {
  readonly tools: {
    readonly say: readonly StatementKind[];
    readonly claimAhead?: boolean;
    readonly walkToEdge?: boolean;
  };
  readonly memory: { readonly claimTicks: number };
}

/** An observation together with the seat's memory. Facts and scripted policies are both worked out from it. */
export class Situation implements GoalContext {
  readonly plan: FloorPlan;
  /** The room that the agent is in. */
  readonly room: number;
  /** One part for each kind of goal that the task has. */
  readonly goals: GoalPart[] = [];
  /** Set in a task with secrets, territories, loads, doors or narrow talk. */
  readonly access: Access | undefined;
  private cachedListener: Listener | undefined = undefined;
  private cachedLoad: Load | undefined = undefined;
  private cachedLocations: readonly KnownLocation[] | undefined = undefined;
  private cachedNews: PlainStatement[] | undefined = undefined;

  constructor(
    readonly observation: Observation,
    readonly memory: Memory,
    readonly harness: Settings,
    /** The agent's latest commands. */
    readonly history: readonly Attempt[],
    /** How many commands the agent has given in all. */
    readonly commands: number,
  ) {
    this.plan = FloorPlan.of(observation.briefing);
    this.room = this.plan.indexOf(observation.self.room)!;
    const { cooperation } = observation.briefing;
    this.access = cooperation && Access.of(observation, cooperation, memory.teamwork);
    for (const kind of goalKindsOf(observation.briefing)) {
      const part = kind.partOf(this);
      if (part) this.goals.push(part);
    }
  }

  readonly isRoom = (name: string): boolean => this.plan.indexOf(name) !== undefined;

  get ticksLeft(): number {
    return this.observation.briefing.limits.ticks - this.observation.tick;
  }

  get hasPartners(): boolean {
    return this.observation.briefing.team.length > 1;
  }

  /** The agent as a listener to its own words. */
  get asListener(): Listener {
    this.cachedListener ??= listenerOf(this.memory, this.observation, this.observation.self.name);
    return this.cachedListener;
  }

  can(skill: string): boolean {
    return this.observation.briefing.skills.includes(skill);
  }

  isWanted(objectClass: string, name: string): boolean {
    for (const part of this.goals) if (part.wants(objectClass, name)) return true;
    return false;
  }

  sightingOf(name: string): Sighting | undefined {
    for (const sighting of this.observation.objects) if (sighting.name === name) return sighting;
    return undefined;
  }

  /** The length of the agent's walk to a point, by the floor plan. */
  distanceTo(position: Point, room: number): number {
    return this.plan.distance(this.observation.self.position, position, this.room, room);
  }

  /** A room's floor area. One that is only partly on the agent's map is taken to be of at least a typical size. */
  expectedSize(room: number): number {
    const size = this.plan.sizes[room]!;
    return this.plan.isPartial && this.observation.rooms[room]!.seen < 1 ? Math.max(size, TYPICAL_ROOM_SIZE) : size;
  }

  get load(): Load {
    this.cachedLoad ??= loadOf(this.observation, (held) => this.isWanted(held.class, held.name));
    return this.cachedLoad;
  }

  /** Where the objects of use to any part of the goal are believed to be. */
  get locations(): readonly KnownLocation[] {
    const { goals } = this;
    this.cachedLocations ??= goals.length === 1 ? goals[0]!.locations : goals.flatMap((part) => part.locations);
    return this.cachedLocations;
  }

  /** What the agent has seen or done that matters to the task, that nobody has yet said, and that the harness lets it say. */
  get news(): readonly PlainStatement[] {
    this.cachedNews ??= this.findNews().filter(({ kind }) => this.harness.tools.say.includes(kind));
    return this.cachedNews;
  }

  stillNeeded(): number[] {
    const { goals } = this;
    return goals.length === 1 ? goals[0]!.stillNeeded() : goals.flatMap((part) => part.stillNeeded());
  }

  /** The command in progress, the latest ones, and all that have failed. */
  triedCommands(): Set<string | null> {
    const tried = new Set<string | null>(this.memory.failures.keys()).add(this.observation.doing);
    for (const { command } of this.history) tried.add(command);
    return tried;
  }

  /** Partners' claims that have not expired. */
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

  private findNews(): PlainStatement[] {
    const news: PlainStatement[] = [];
    for (const part of this.goals) news.push(...part.news());
    for (const { name, seen, searches } of this.observation.rooms) {
      // A room that cannot be reached has nothing left to see, but nobody has searched it.
      if (seen === 1 && searches === 0) continue;
      const said = this.memory.searched.get(name)?.share ?? 0;
      if (seen > said && (seen === 1 || (seen >= said + WORTHWHILE_SHARE && !this.access))) {
        news.push({ kind: "searched", subject: name, share: seen });
      }
    }
    return news;
  }
}

/** Caches what several facts or options of one decision need. */
export function perSituation<Value extends {}>(work: (situation: Situation) => Value): (situation: Situation) => Value {
  const known = new AttachedMap<Situation, Value>();
  return (situation) => known.get(situation) ?? known.set(situation, work(situation));
}
