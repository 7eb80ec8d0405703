import type { Observation } from "../sim/observation.js";
import { Random, type RandomState } from "../sim/random.js";
import type { DecisionNotes } from "../sim/replay/format.js";
import { parseCommand } from "../sim/skills/command.js";
import { factsOf } from "./facts.js";
import { optionsUnder } from "./harness/options.js";
import type { Harness } from "./harness/schema.js";
import { emptyMemory, type Memory, remember, rememberSaying } from "./memory.js";
import type { Choice, Decision } from "./policy.js";
import { Situation } from "./situation.js";

/** All that a seat carries from one decision to the next. It survives structuredClone. */
export interface ControllerState {
  memory: Memory;
  random: RandomState;
  policy: unknown;
}

export function freshControllerState(seed: number, seat: number): ControllerState {
  return { memory: emptyMemory(), random: Random.of("policy", seed, seat).state, policy: undefined };
}

export interface Turn {
  readonly decision: Decision;
  /** Takes the policy's answer, and returns what to write in the replay beside it. */
  conclude(choice: Choice): DecisionNotes;
}

/** Runs a harness for one seat: an observation goes in, and a decision for the policy comes out. */
export function beginTurn(state: ControllerState, harness: Harness, observation: Observation): Turn {
  const heard = remember(state.memory, observation, harness);
  const situation = new Situation(observation, state.memory, harness);
  const options = optionsUnder(harness, situation);
  return {
    decision: {
      observation,
      options,
      facts: (command) => factsOf(situation, command),
      random: new Random(state.random),
      state: state.policy,
      harness,
      situation,
    },
    conclude(choice) {
      const { command, state: policyState, ...rest } = choice;
      if (policyState !== undefined) state.policy = policyState;
      const parsed = parseCommand(command);
      if (parsed?.skill === "Talk") rememberSaying(state.memory, observation, parsed.text, harness);
      const notes: DecisionNotes = rest;
      notes.options = options;
      if (heard.length > 0) notes.heard = heard;
      return notes;
    },
  };
}
