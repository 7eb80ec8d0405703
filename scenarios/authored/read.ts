// Reads the contents of a scenario file, in the short or the full format, as a scenario.
import type { z } from "zod";
import { InputError, type Problem, parseWith } from "../../sim/errors.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import { SCENARIO_FORMAT, type Scenario } from "../../sim/scenario/schema.js";
import { checkFormat, parseScenario } from "../../sim/validation/define.js";
import { expand } from "./expand.js";
import { Origins, refuse } from "./faults.js";
import { inspect, openingOf } from "./feasibility.js";
import { authoredSchema, TASK_FORMAT, TASK_VERSION } from "./schema.js";

/**
 * How hard to look for faults. `form` trusts a file that has been read before. `start` also starts an episode, and
 * refuses a short file whose goal cannot be met. `goal` does that for the full format too, where importers may have
 * kept such a goal on purpose.
 */
export type CheckLevel = "form" | "start" | "goal";

export interface ScenarioReading {
  readonly scenario: Scenario;
  /** Warnings, with paths into the scenario rather than into the file. */
  readonly warnings: readonly Problem[];
  /** Where in the file a place in the scenario came from. */
  originOf(path: Path): Path;
}

function readFull(data: unknown, level: CheckLevel): ScenarioReading {
  const scenario = parseScenario(data);
  if (level === "start") openingOf(scenario);
  return { scenario, warnings: level === "goal" ? inspect(scenario) : [], originOf: (path) => path };
}

function readShort(data: object, id: string, level: CheckLevel): ScenarioReading {
  checkFormat({ ...data, format: TASK_FORMAT }, TASK_FORMAT, TASK_VERSION);
  if ("goal" in data && typeof data.goal === "object" && data.goal !== null && "propositions" in data.goal) {
    refuse(["goal"], `This goal is in the full format. Add "format: ${SCENARIO_FORMAT}" at the top of the file.`);
  }
  const origins = new Origins();
  const scenario = expand(parseWith(authoredSchema, data), id, origins);
  const warnings = level === "form" ? [] : origins.tracing(() => inspect(scenario));
  return { scenario, warnings, originOf: (path) => origins.of(path) };
}

/** The scenario that a short task stands for, checked as a file would be. Call `await init()` first. */
export function defineTask(task: z.input<typeof authoredSchema>): Scenario {
  return readShort(task, "task", "goal").scenario;
}

/** Reads a file's data in either format. `id` is used if a short file gives none. Call `await init()` first. */
export function readScenario(data: unknown, id: string, level: CheckLevel): ScenarioReading {
  const fields: object = typeof data === "object" && data !== null ? data : {};
  if ("format" in fields) {
    if (fields.format === TASK_FORMAT) return readShort(fields, id, level);
    return readFull(data, level);
  }
  if ("house" in fields || "goal" in fields) return readShort(fields, id, level);
  throw new InputError(
    `This is not a ${SCENARIO_FORMAT} file, or a short task: it has no "format", "house" or "goal".`,
  );
}
