// Checks scenario files: first that they make sense, and then that agents who see everything can do what they ask.
import { Match } from "../../agents/match.js";
import { member } from "../../agents/team.js";
import { usesPlugin } from "../../scenarios/authored/feasibility.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { episodeSeed } from "../formats/run-terms.js";
import { idGuard } from "../tasks/find.js";
import { readScenarioFile, type ScenarioFile, scenarioFiles } from "../tasks/scenario-files.js";

const MAX_BAD_FILES = 20;
const MAX_SETBACKS = 3;

export interface CheckResult {
  readonly file: string;
  readonly id: string;
  readonly instruction: string;
  /** `undecided` means that the oracle failed, but the task has something that it cannot plan with. */
  readonly verdict: "solved" | "failed" | "undecided";
  /** If the verdict is `undecided`, what that is. */
  readonly unplanned?: string;
  readonly progress: number;
  readonly ticks: number;
  readonly warnings: readonly string[];
  /** What was left unmet, each with its line. */
  readonly failures: readonly string[];
  /** If the task was not solved, the first commands that failed, which tend to show why. */
  readonly setbacks: readonly string[];
}

/** The scenario files at a path. If any is at fault it throws, with the faults of several files at once. */
export async function validFiles(path: string): Promise<string[]> {
  await init();
  const files = scenarioFiles(path);
  const claimId = idGuard();
  const faults: string[] = [];
  for (const file of files) {
    if (faults.length === MAX_BAD_FILES) {
      faults.push(`${file} and the files after it were not read.`);
      break;
    }
    try {
      claimId(readScenarioFile(file, "goal"));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  if (faults.length > 0) throw new InputError(faults.join("\n"));
  return files;
}

function failuresOf({ describe, scenario }: ScenarioFile, { failures, result }: Replay): string[] {
  const unmet = failures.map(({ proposition, sentence }) =>
    describe({ path: ["goal", "propositions", proposition], message: sentence }),
  );
  if (result.success || result.ticks < scenario.limits.ticks) return unmet;
  return [
    ...unmet,
    describe({ path: ["limits", "ticks"], message: `Time ran out at tick ${result.ticks}. Allow more.` }),
  ];
}

function setbacksOf({ events, result }: Replay): string[] {
  const setbacks = events.flatMap((event) =>
    event.type === "result" && (event.status === "failed" || event.status === "refused")
      ? `${event.command}: ${event.feedback}`
      : [],
  );
  return result.success ? [] : [...new Set(setbacks)].slice(0, MAX_SETBACKS);
}

/** What a task has that the oracle cannot plan with, in words. */
function unplannedIn(scenario: Scenario): string | undefined {
  if (usesPlugin(scenario)) return "what a plugin adds";
  const { goal, doors = [], agents } = scenario;
  const hasBarriers = doors.length > 0 || agents.some(({ territory }) => territory);
  return goal.dropOff && hasBarriers ? 'doors or territories in a goal that uses "to"' : undefined;
}

/** Plays the episode that `run` would play with an oracle in every seat. */
export async function tryWithOracle(read: ScenarioFile): Promise<CheckResult> {
  const { file, scenario, warnings } = read;
  const { id, instruction, agents } = scenario;
  const team = agents.map(() => member("oracle"));
  const replay = await Match.start(scenario, team, { seed: episodeSeed(0, scenario, 0) }).play();
  const { success, progress, ticks } = replay.result;
  const unplanned = success ? undefined : unplannedIn(scenario);
  const verdict = success ? "solved" : unplanned ? "undecided" : "failed";
  const [failures, setbacks] = [failuresOf(read, replay), setbacksOf(replay)];
  return { file, id, instruction, verdict, unplanned, progress, ticks, warnings, failures, setbacks };
}
