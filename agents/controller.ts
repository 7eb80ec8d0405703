import type { Observation } from "../sim/observation.js";
import { Random } from "../sim/random.js";
import type { DecisionNotes } from "../sim/replay/format.js";
import { parseCommand } from "../sim/skills/command.js";
import { CONTINUE } from "../sim/skills/registry.js";
import type { ControllerState } from "./controller-state.js";
import { withToldGoals } from "./cooperation/told-goals.js";
import type { Tester } from "./harness/condition.js";
import { isCheckable, judge } from "./harness/laws.js";
import { expand, usableMacros } from "./harness/macros.js";
import { candidatesFor, factsUnder, optionsUnder, testerOf } from "./harness/options.js";
import { followPlanning, notePlanningCommand, startPlanning } from "./harness/planning.js";
import type { Harness } from "./harness/schema.js";
import { onceFound, seek } from "./harness/seeking.js";
import { heardPlacesIn } from "./hearsay.js";
import { emptyMemory } from "./memory.js";
import type { Choice, Decision } from "./policy.js";
import { emptyNotes, showsNotes, updateNotes } from "./prompt/notes.js";
import { remember, rememberSaying } from "./remember.js";
import { Situation } from "./situation.js";

const V1_HOUSEHOLD_TASK = /^household(-[a-z]+)?-v1-(train|val|test)-\d+$/;

/** Whether built-in agents must play this task as they did when its family was released. */
export const isV1Task = (taskId: string): boolean => V1_HOUSEHOLD_TASK.test(taskId);

export function freshControllerState(seed: number, seat: number, playsAsV1 = true): ControllerState {
  return {
    memory: emptyMemory(playsAsV1),
    random: Random.of("policy", seed, seat).state,
    seed: Random.of("samples", seed, seat).integer(0, 0x7fffffff),
    policy: undefined,
    history: [],
    attempts: 0,
    decisions: 0,
    commands: 0,
    refusals: 0,
    steps: [],
    seeking: undefined,
    planning: undefined,
    notes: undefined,
  };
}

export interface Turn {
  readonly decision: Decision;
  /** The next step of a macro, for which the policy is not asked. */
  readonly automatic: string | undefined;
  /** Takes the answer, and returns the simulator's command and what to write in the replay beside it. */
  conclude(choice: Choice): { command: string; notes: DecisionNotes };
}

function noteResult(state: ControllerState, { result }: Observation, { memory }: Harness): void {
  if (!result) return;
  state.attempts++;
  if (state.history.push(result) > memory.commands) state.history.shift();
  state.refusals = result.status === "refused" ? state.refusals + 1 : 0;
  if (result.status !== "done") state.steps.length = 0;
}

/** The next step of the macro in progress, once the step before it has ended. */
export function nextStep({ steps, seeking }: Readonly<ControllerState>, { doing }: Observation): string | undefined {
  return doing === null || seeking?.isFound ? steps[0] : undefined;
}

/** Skips what is left of the walk for a command on hearsay, once its subject has been seen. */
function noteFound(state: ControllerState, situation: Situation): void {
  const { seeking, steps } = state;
  const command = seeking && steps.length > 0 && onceFound(situation, seeking, steps.at(-1)!);
  if (!command) return;
  state.steps = [command];
  seeking.isFound = true;
}

/**
 * The simulator's command for a choice. `Continue[]` and a macro's own next step keep the macro going, and any other
 * choice ends it.
 */
function commandFor(state: ControllerState, { decision, automatic }: Turn, given: string): string {
  const { macros, goToHeard } = decision.harness.tools;
  if (given === CONTINUE) return given;
  if (given === automatic) return state.steps.shift()!;
  const steps =
    macros.length > 0 ? expand(usableMacros(macros, decision.observation.briefing.skills), given) : undefined;
  const search = !steps && goToHeard ? seek(decision.situation, given) : undefined;
  state.seeking = search?.sought;
  if (!steps && !search && state.steps.length === 0) return given;
  state.steps = steps ?? search?.steps ?? [];
  return state.steps.shift() ?? given;
}

export function verdictOn(decision: Decision, command: string): DecisionNotes["laws"] {
  const { harness, observation, situation } = decision;
  // `Continue[]` is judged as if the command in progress had been chosen again.
  const judged = (option: string): Tester =>
    testerOf(harness, situation, option === CONTINUE ? (observation.doing ?? option) : option);
  return judge(harness.laws, judged(command), candidatesFor(decision).map(judged));
}

/**
 * Runs a harness for one seat: an observation goes in, and a decision for the policy comes out.
 * If the harness `runsElsewhere`, nothing is remembered or offered here.
 */
export function beginTurn(
  state: ControllerState,
  harness: Harness,
  observation: Observation,
  runsElsewhere = false,
): Turn {
  const heard = runsElsewhere ? [] : remember(state.memory, observation, harness);
  noteResult(state, observation, harness);
  if (showsNotes(harness))
    state.notes = updateNotes(
      state.notes ?? emptyNotes(),
      observation,
      harness,
      heardPlacesIn(state.memory, observation),
    );
  const { planRounds } = harness.deliberation;
  if (planRounds > 0) {
    state.planning ??= startPlanning();
    followPlanning(state.planning, observation, planRounds);
  }
  const situation = new Situation(
    withToldGoals(observation, state.memory),
    state.memory,
    harness,
    state.history,
    state.commands,
  );
  noteFound(state, situation);
  const options = runsElsewhere ? [] : optionsUnder(harness, situation);
  const turn: Turn = {
    decision: {
      observation,
      options,
      facts: (command) => factsUnder(harness, situation, command),
      random: new Random(state.random),
      state: state.policy,
      harness,
      situation,
      seat: state,
    },
    automatic: nextStep(state, observation),
    conclude(choice) {
      const { command: given, state: policyState, recorded, ...rest } = choice;
      if (recorded) return { command: given, notes: recorded };
      const notes: DecisionNotes = rest;
      if (policyState !== undefined) state.policy = policyState;
      if (given !== turn.automatic && harness.laws.some(isCheckable)) notes.laws = verdictOn(turn.decision, given);
      const command = commandFor(state, turn, given);
      if (command !== given) notes.macro = given;
      const parsed = parseCommand(command);
      if (parsed?.skill === "Talk") rememberSaying(state.memory, observation, parsed.text, harness);
      if (state.planning) notePlanningCommand(state.planning, observation, parsed?.skill, parsed?.text);
      state.decisions++;
      if (command !== CONTINUE || observation.doing === null) state.commands++;
      notes.options = options;
      if (heard.length > 0) notes.heard = heard;
      return { command, notes };
    },
  };
  return turn;
}
