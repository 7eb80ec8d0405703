// The options that a harness adds in a task that needs its partners, since only the agent's memory can know of them.
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import type { Exchange } from "../access.js";
import { HouseholdPart } from "../goals/household/kind.js";
import { perSituation, type Situation } from "../situation.js";
import { type SpokenStatement, talkCommand } from "../talk/statements.js";
import { carryTarget, handoverFor, takesSeveral } from "./reach.js";
import { openQuestions, untoldSecrets } from "./secrets.js";

interface JointWork {
  /** The objects that a partner must finish with, each with where to hand it over. */
  readonly handovers: ReadonlyMap<string, Exchange>;
  /** The loads that have yet to be carried, each with its destination. */
  readonly loads: ReadonlyMap<string, string>;
}

function findJointWork(situation: Situation): JointWork {
  const handovers = new Map<string, Exchange>();
  const loads = new Map<string, string>();
  const progress = situation.access && situation.goals.find((part) => part instanceof HouseholdPart)?.progress;
  for (const step of progress?.steps ?? []) {
    if (!progress!.isPending(step) || !progress!.isOpen(step)) continue;
    for (const thing of progress!.candidates[step.index]!) {
      if (!thing.sighting || progress!.satisfiers[step.index]!.includes(thing)) continue;
      const target = takesSeveral(situation, thing.sighting.mass) ? carryTarget(situation, step) : undefined;
      const exchange = !target && situation.access!.canEnter(thing.room) && handoverFor(situation, step, thing);
      if (target) loads.set(thing.name, target);
      if (exchange) handovers.set(thing.name, exchange);
    }
  }
  return { handovers, loads };
}

/** The work of the goal that the agent cannot do alone, as far as it knows. */
export const jointWorkOf = perSituation(findJointWork);

export function handoverOptions(situation: Situation): string[] {
  const { hands } = situation.observation.self;
  if (!situation.can("Rearrange")) return [];
  return [...jointWorkOf(situation).handovers].flatMap(([name, { room }]) =>
    hands.includes(null) || hands.includes(name) ? `Rearrange[${name}, on, ${FLOOR_PREFIX}${room}]` : [],
  );
}

/** Asks partners to help carry a load to a room or a piece of furniture. */
export function requestToCarry(situation: Situation, load: string, target: string): SpokenStatement {
  const place = situation.isRoom(target) ? { room: target } : { placement: { relation: "on", site: target } as const };
  return { kind: "request", subjects: [load], skill: "Carry", ...place };
}

/** Telling and asking for secrets, and asking for help with a load or a door. */
export function cooperativeTalk(situation: Situation): string[] {
  const { observation, memory } = situation;
  const access = situation.access!;
  const messages: SpokenStatement[][] = [untoldSecrets(situation), openQuestions(situation)];
  for (const [name, target] of jointWorkOf(situation).loads) messages.push([requestToCarry(situation, name, target)]);
  for (const door of access.cooperation.doors) {
    const [control, other] = door.opensBy === "control" ? access.controlsFor(door.name) : [];
    if (!control || observation.self.pressing) continue;
    const isOpen = access.viewOf(door).isOpen;
    if (isOpen && memory.teamwork.holder === observation.self.name) continue;
    const subjects = [other && !isOpen ? door.name : control.name];
    messages.push([{ kind: "request", subjects, skill: isOpen ? "Release" : other ? "Open" : "Press" }]);
  }
  return messages.filter(({ length }) => length > 0).map((statements) => talkCommand(statements, situation.isRoom));
}
