// A control for tasks: it ranks each option by its facts alone, with no plan, no state of its own and no talk.
import { minBy } from "../../sim/math.js";
import { type FactName, type Facts, factReader } from "../facts/facts.js";
import { type Decision, guidedPolicy, type Policy } from "../policy.js";

interface Rule {
  applies(facts: Facts): boolean;
  /** Of the options to which the rule applies, the cheapest is taken. By default, that is the nearest. */
  cost?(facts: Facts): number;
}

const FAUCET_SKILLS = ["Clean", "Fill", "Pour"];
/** From further away than this many metres, an agent walks up to a thing before it handles it. */
const NEAR = 1.4;
/** A walk that has been made this often lately has not helped, so it gives way to other rules. */
const MAX_TRIES = 2;
/** It holds a control for a partner until this many of its remembered commands are waits. */
const HOLDING_WAITS = 8;

const isHarmless = (f: Facts): boolean => !(f.justFailed || f.early || f.breaksOrder || f.undoesGoal);
const isInReach = (f: Facts): boolean => !f.outsideTerritory && !f.behindDoor && (!f.heavy || f.skill === "Carry");
const isUntried = (f: Facts): boolean => f.repeats === 0 && !f.everFailed;
const lacksWater = (f: Facts): boolean => FAUCET_SKILLS.includes(f.skill) && f.needsFaucet && !(f.held && f.byFaucet);
const isFinished = (f: Facts): boolean => !f.uninformed && (f.goalMet || f.ownSteps + f.stillNeeded + f.carrying === 0);
const mustDeliver = (f: Facts): boolean => f.freeHands + f.freeSlots === 0 || f.spareSeconds < 8 || f.stillNeeded === 0;

/** In order of priority: the first rule that applies to some option decides. */
const RULES: readonly Rule[] = [
  { applies: (f) => f.skill === "Done" && isFinished(f) },
  { applies: (f) => f.skill === "PutIn" },
  { applies: (f) => f.skill === "Deliver" && f.carrying > 0 && mustDeliver(f) },
  { applies: (f) => f.skill === "Open" && f.closed && f.destination },
  { applies: (f) => f.fitsGoal && !f.closed && !f.besideUnplaced && !lacksWater(f) && isInReach(f) },
  { applies: (f) => f.handsOver },
  { applies: (f) => f.skill === "Navigate" && f.faucet && f.holdsForFaucet && !f.byFaucet },
  { applies: (f) => f.skill === "Pick" && f.needsFaucet && f.due },
  { applies: (f) => f.skill === "Navigate" && f.distance > NEAR && f.unchanged && f.due && f.repeats < MAX_TRIES },
  { applies: (f) => f.skill === "Navigate" && f.distance > NEAR && f.destination && f.closed && f.sought === 0 },
  { applies: (f) => f.skill === "Grasp" && f.wanted && !f.partnerClaimed },
  { applies: (f) => f.skill === "Open" && (f.opensDoor || (f.closed && f.sought > 0)) },
  { applies: (f) => f.skill === "Explore" && !f.searched && isInReach(f), cost: (f) => f.distance - 15 * f.promise },
  { applies: (f) => f.skill === "Deliver" && f.carrying > 0 },
  {
    applies: (f) => f.skill === "Navigate" && f.closed && f.sought > 0 && f.repeats < MAX_TRIES,
    cost: (f) => f.distance + 25 * f.repeats - 10 * f.promise,
  },
  // With nothing left that it can do alone, it fetches things to hand over, joins a partner's load, and holds doors open.
  { applies: (f) => f.skill === "Pick" && f.unplaced && isInReach(f) && isUntried(f) },
  { applies: (f) => f.skill === "Carry" && f.awaited && isUntried(f) },
  { applies: (f) => f.skill === "Press" && f.opensDoor && !f.pressing },
  { applies: (f) => f.skill === "Wait" && f.pressing && f.repeats < HOLDING_WAITS },
  { applies: (f) => f.skill === "Press" && isUntried(f) },
  { applies: (f) => f.skill === "Explore" && isInReach(f), cost: (f) => f.distance + 25 * f.searches },
  { applies: (f) => f.skill === "Continue" },
  { applies: (f) => f.skill === "Wait" },
];

/** An option's facts, each worked out when it is first read, since most rules stop at the skill. */
function lazyFacts({ situation }: Decision, command: string): Facts {
  const read = factReader(situation, command);
  const known: Partial<Record<FactName, unknown>> = {};
  return new Proxy(known, { get: (_, name: FactName) => (known[name] ??= read(name)) }) as Facts;
}

export const greedy: Policy = guidedPolicy((decision) => {
  const options = decision.options.map((command) => ({ command, facts: lazyFacts(decision, command) }));
  for (const { applies, cost = ({ distance }: Facts) => distance } of RULES) {
    const fitting = options.filter(({ facts }) => applies(facts) && isHarmless(facts));
    const best = minBy(fitting, ({ facts }) => cost(facts));
    if (best) return { command: best.facts.underway ? "Continue[]" : best.command };
  }
  return { command: "Done[]" };
});
