// Housework: objects to be put in places or next to each other, and states to be changed, perhaps in a given order.

import type { Point } from "../../../sim/math.js";
import type { KnownFurniture } from "../../../sim/observation.js";
import { commandText } from "../../../sim/skills/command.js";
import { kindOf } from "../../../sim/skills/registry.js";
import type { PlainStatement } from "../../talk/statements.js";
import type { FactTable, GoalContext, GoalFactName, GoalKind, GoalOption, GoalPart, KnownLocation } from "../kind.js";
import { noteDeliveries, noteSuccess, placementIn } from "./actions.js";
import { type Effects, effectsOf } from "./effects.js";
import { Needs } from "./needs.js";
import { newsOf, requestsOf } from "./news.js";
import { type GoalProgress, progressOf } from "./progress.js";
import { hasSteps, type Step, selects } from "./steps.js";

export class HouseholdPart implements GoalPart {
  private cachedNeeds: Needs | undefined = undefined;
  private cachedLocations: KnownLocation[] | undefined = undefined;
  /** The effects of the option last asked about, which four facts share. */
  private lastEffects: { option: GoalOption; effects: Effects } | undefined = undefined;

  constructor(
    readonly context: GoalContext,
    readonly progress: GoalProgress,
  ) {}

  wants(objectClass: string, name: string): boolean {
    return selects(this.progress.housework, { name, class: objectClass });
  }

  stillNeeded(): number[] {
    const { progress } = this;
    const lacking = (step: Step): number => Math.max(1, step.number - progress.satisfiers[step.index]!.length);
    return progress.steps.map((step) => (step.kind !== "delivery" && progress.isPending(step) ? lacking(step) : 0));
  }

  get needs(): Needs {
    this.cachedNeeds ??= Needs.of(this.progress, this.context.observation.briefing.skills);
    return this.cachedNeeds;
  }

  get locations(): readonly KnownLocation[] {
    this.cachedLocations ??= this.findLocations();
    return this.cachedLocations;
  }

  news(): PlainStatement[] {
    return newsOf(this.context, this.progress);
  }

  requests(): PlainStatement[] {
    return requestsOf(this.context, this.progress);
  }

  furnitureNamed(name: string): KnownFurniture | undefined {
    return this.progress.beliefs.piece(name);
  }

  carriesTo({ skill, args }: GoalOption): { position: Point; room: string } | undefined {
    return kindOf(skill) === "place" ? this.progress.beliefs.siteNamed(placementIn(args)) : undefined;
  }

  fact(name: GoalFactName, option: GoalOption): number | boolean | undefined {
    return FACTS[name]?.(this, option);
  }

  effectsOf(option: GoalOption): Effects {
    if (this.lastEffects?.option !== option) {
      const held = this.context.observation.self.hands[0] ?? "";
      this.lastEffects = { option, effects: effectsOf(this.progress, option.skill, option.args, held) };
    }
    return this.lastEffects.effects;
  }

  private findLocations(): KnownLocation[] {
    const { memory, plan } = this.context;
    const found: KnownLocation[] = [];
    for (const { name, class: kind, position, room, site, sighting } of this.progress.beliefs.things.values()) {
      if (!site || !this.wants(kind, name)) continue;
      const look = site.piece ? `Navigate[${site.name}]` : (memory.reports.get(name)?.command ?? `Explore[${room}]`);
      const command = sighting ? commandText("Navigate", name) : look;
      const index = plan.indexOf(room)!;
      found.push({ name, class: kind, isContainer: false, position, room: index, isHearsay: !sighting, command });
    }
    return found;
  }
}

const FACTS: FactTable<HouseholdPart> = {
  promise({ needs, context }, { piece, place }) {
    const kind = place && (piece?.class ?? context.observation.rooms[place.room]!.type);
    let count = 0;
    for (const each of needs.likelyPlaces) if (each === kind) count++;
    return count;
  },
  fitsGoal: (part, option) => part.effectsOf(option).fitsGoal,
  breaksOrder: (part, option) => part.effectsOf(option).breaksOrder,
  early: (part, option) => part.effectsOf(option).isEarly,
  undoesGoal: (part, option) => part.effectsOf(option).undoesGoal,
  closed(part, { args, piece: named }) {
    const piece = args[1] === "within" ? part.furnitureNamed(args[2] ?? "") : named;
    return piece?.opens === true && !piece.states?.is_open;
  },
  due: ({ needs }, { subject }) => needs.due.has(subject),
  unplaced: ({ needs }, { subject }) => needs.toPlace.has(subject),
  besideUnplaced: ({ needs }, { args }) => needs.toPlace.has(args[4] ?? ""),
  unchanged: ({ needs }, { subject }) => needs.toChange.has(subject),
  needsFaucet: ({ needs }, { subject }) => needs.forFaucet.has(subject),
  destination: ({ needs }, { named }) => needs.destinations.has(named),
  goalMet: ({ progress }) => progress.steps.every((step) => !progress.isPending(step)),
  ownSteps: ({ needs }) => needs.ownSteps,
  sought: ({ needs }) => needs.sought.length,
  holdsForFaucet: ({ needs, context }) =>
    context.observation.self.hands.some((held) => needs.forFaucet.has(held ?? "")),
};

export const household: GoalKind = {
  // Without a goal there is no progress to follow, but the agent still remembers what it has done.
  appliesTo: (briefing) => !briefing.goal || hasSteps(briefing),
  noteSuccess,
  update(memory, observation) {
    if (observation.briefing.goal?.dropOff) noteDeliveries(memory, observation);
    progressOf(observation, memory);
  },
  partOf(context) {
    const progress = progressOf(context.observation, context.memory);
    return progress && new HouseholdPart(context, progress);
  },
};
