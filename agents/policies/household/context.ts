// The household planner's state between decisions, and what it works out at the start of each.
import type { Point } from "../../../sim/math.js";
import type { Observation } from "../../../sim/observation.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { picksUp } from "../../../sim/skills/declaration.js";
import { SKILLS } from "../../../sim/skills/registry.js";
import { hasControlFor } from "../../cooperation/controls.js";
import { roomsNeededFor } from "../../cooperation/reach.js";
import { fitsBudget } from "../../cooperation/secrets.js";
import type { Belief } from "../../goals/household/beliefs.js";
import type { GoalProgress } from "../../goals/household/progress.js";
import { canDo, type Step } from "../../goals/household/steps.js";
import { isHidden } from "../../harness/options.js";
import type { Decision } from "../../policy.js";
import type { Situation } from "../../situation.js";
import type { Placement, SpokenStatement } from "../../talk/statements.js";

/** A command is given up once its penalty reaches this. A failure adds 1, or all of it if retrying cannot help. */
export const MAX_PENALTY = 3;
/** An object that a partner was seen carrying is left to that partner for this long. */
const CARRY_TICKS = 600;
/** A partner that has made no claim for this long is no longer expected to report its work. */
const SILENCE_TICKS = 2400;

/** After waiting this many times for a partner at a door or a load, the agent first does its other work. */
const MAX_WAITS_IN_VAIN = 2;

/** One object to be moved, in making room. */
export interface Move {
  readonly name: string;
  readonly to: Placement;
  /** Where to stand when placing the object, the best point first. Place takes the free space nearest to the agent. */
  readonly stands?: readonly Point[];
}

export type MutableState = { -readonly [Key in keyof HouseholdState]: HouseholdState[Key] };

export interface HouseholdState {
  /** How many commands the agent has given, not counting Continue[]. */
  readonly spent: number;
  /** The penalty of each command that has failed. Only the latest entry for a command counts. */
  readonly penalties: readonly { readonly command: string; readonly count: number }[];
  /** The names that the agent has navigated to, once for each visit, and its Press commands, in order. */
  readonly looks: readonly string[];
  /** Messages sent since a partner last said anything. */
  readonly unanswered: number;
  /** The subject of the current subtask. */
  readonly subject: string | undefined;
  /** The command that the agent meant to give after speaking. */
  readonly next: string | undefined;
  /** Where the agent last walked to, if it has not moved since. */
  readonly at: string | undefined;
  /** How many decisions in a row the agent has had nothing to do, and heard nothing. */
  readonly idled: number;
  readonly seesAll: boolean;
  /** Each place that has had no room for an object, since the agent last tried to make room there. */
  readonly fullSites: readonly string[];
  /** The place of each attempt so far to make room. */
  readonly roomAttempts: readonly string[];
  /** What is left of the attempt to make room that is under way. */
  readonly moves: readonly Move[];
  /** Each door or load at which the agent has waited in vain, once for each wait since it last ran out of other work. */
  readonly waits: readonly string[];
  /** How many times it has gone back to one of them for lack of other work. */
  readonly returns: number;
}

export function penaltyIn({ penalties }: HouseholdState, command: string): number {
  for (let i = penalties.length - 1; i >= 0; i--) if (penalties[i]!.command === command) return penalties[i]!.count;
  return 0;
}

/** A piece of work, such as moving one object, with its next command. */
export interface Subtask {
  readonly subject: string;
  readonly command: string;
  /** The cost in metres of walking. The cheapest subtask is chosen. */
  readonly cost: number;
  /** The verb to use in claiming the subtask, and the names to claim if they are more than its subject. */
  readonly skill?: string;
  readonly subjects?: readonly string[];
  readonly isSearch?: boolean;
  /** The room that the subject is bound for, which the command may not name yet. */
  readonly destination?: string;
  /** What a partner must hear for the subtask to go ahead. */
  readonly say?: readonly SpokenStatement[];
}

export class PlannerContext {
  readonly situation: Situation;
  readonly observation: Observation;
  /** Whether the agent learns what its partners do without going to look. */
  readonly isInformed: boolean;
  /** Whether a partner has recently made a claim, and so can be expected to report its work. */
  readonly hasTalkingPartner: boolean;
  readonly mayTalk: boolean;
  /** The unfinished steps that the team has the skills for, and those of them that need wait for no other step. */
  readonly pending: Step[] = [];
  readonly open: Step[] = [];
  private readonly claimed: string[] = [];
  /** What the agent has claimed, if it did so before any partner made its present claim. */
  readonly claimedFirst: readonly string[];

  constructor(
    readonly decision: Decision,
    readonly progress: GoalProgress,
    readonly state: HouseholdState,
  ) {
    const { situation, observation, harness, team } = decision;
    const { self, tick, briefing } = observation;
    this.situation = situation;
    this.observation = observation;
    const { claims } = situation.memory;
    this.hasTalkingPartner = false;
    for (const claim of claims.values())
      this.hasTalkingPartner ||= claim.by !== self.name && tick - claim.tick < SILENCE_TICKS;
    this.isInformed =
      this.hasTalkingPartner || state.seesAll || briefing.senses.sharedSightings || !situation.hasPartners;
    this.mayTalk = !team && situation.hasPartners && harness.tools.say.length > 0 && this.can("Talk");
    const own = claims.get(self.name);
    this.claimedFirst = situation.memory.playsAsV1 ? [] : (own?.subjects ?? []);
    for (const claim of situation.partnerClaims()) {
      // If two agents claim the same thing, the earlier claim wins. On the same tick, the earlier seat's wins.
      const lead = claim.tick - (own?.tick ?? 0) || briefing.team.indexOf(claim.by) - briefing.team.indexOf(self.name);
      if (lead < 0) this.claimedFirst = [];
      for (const name of claim.subjects) if (lead < 0 || !own?.subjects.includes(name)) this.claimed.push(name);
    }
    for (const step of progress.steps) {
      if (!progress.isPending(step) || !this.isFeasible(step)) continue;
      this.pending.push(step);
      if (progress.isOpen(step)) this.open.push(step);
    }
  }

  get decisionsLeft(): number {
    return (this.observation.briefing.limits.decisions ?? Infinity) - this.state.spent;
  }

  can(skill: string): boolean {
    return this.observation.briefing.skills.includes(skill);
  }

  canDo(step: Step): boolean {
    return canDo(this.observation.briefing.skills, step);
  }

  /** Whether anyone in the team has the skill for a step, and for all that must come before it. */
  isFeasible(step: Step): boolean {
    if (!this.isDoable(step)) return false;
    for (const index of step.ancestors) if (!this.canBeMet(index)) return false;
    for (const { on, mode } of step.gates)
      if (mode === "all" && !on.every((index) => this.canBeMet(index))) return false;
    return true;
  }

  private canBeMet(index: number): boolean {
    return this.progress.histories[index]!.isMet || this.isDoable(this.progress.steps[index]!);
  }

  private isDoable(step: Step): boolean {
    if (step.kind === "unknown") return false;
    if (step.kind === "delivery") return true;
    return (
      this.observation.briefing.teamSkills.some((skills) => canDo(skills, step)) || hasControlFor(this.situation, step)
    );
  }

  isAllowed(command: string): boolean {
    if (this.situation.access && !this.isWithinLimits(command)) return false;
    return this.penaltyOf(command) < MAX_PENALTY && !isHidden(this.decision.harness, this.situation, command);
  }

  isPostponed(name: string | undefined): boolean {
    return this.state.waits.filter((each) => each === name).length >= MAX_WAITS_IN_VAIN;
  }

  /** Whether the agent's territory, strength and budget of talk allow a command, and no door has held it up too long. */
  private isWithinLimits(command: string): boolean {
    const { situation } = this;
    const access = situation.access!;
    const { skill, text } = parseCommand(command)!;
    if (skill === "Talk") return fitsBudget(this.observation, command);
    const args = splitArguments(text);
    if (picksUp(SKILLS.get(skill)) && access.isTooHeavy(situation.sightingOf(args[0]!)?.mass)) return false;
    return roomsNeededFor(situation, skill, args).every(
      (room) => access.canEnter(room) && !this.isPostponed(access.doorBefore(room)?.name),
    );
  }

  penaltyOf(command: string): number {
    return penaltyIn(this.state, command);
  }

  isClaimed(name: string): boolean {
    return this.claimed.includes(name);
  }

  /** Whether a partner is making room for a step, which it shows by claiming several of the step's objects at once. */
  isLeftToPartner(step: Step): boolean {
    if (this.situation.memory.playsAsV1 || step.skill || step.kind === "delivery") return false;
    return this.progress.candidates[step.index]!.filter(({ name }) => this.isClaimed(name)).length > 1;
  }

  holds({ name }: Belief): boolean {
    return this.observation.self.hands.includes(name);
  }

  /** Whether a partner holds the object, or has claimed it. */
  isWithPartner(thing: Belief): boolean {
    const { tick, partners } = this.observation;
    if (this.holds(thing)) return false;
    if (this.claimed.includes(thing.name) || partners.some(({ hands }) => hands.includes(thing.name))) return true;
    return thing.heldBy !== undefined && tick - thing.tick < CARRY_TICKS;
  }

  distanceTo({ position, room }: { position: Point; room: string }): number {
    return this.situation.distanceTo(position, this.situation.plan.indexOf(room)!);
  }

  between(from: { position: Point; room: string }, to: { position: Point; room: string }): number {
    const { plan } = this.situation;
    return plan.distance(from.position, to.position, plan.indexOf(from.room), plan.indexOf(to.room));
  }
}
