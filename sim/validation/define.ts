import { z } from "zod";
import { InputError, InvalidDocument, type Problem, parseWith, quote } from "../errors.js";
import { withMoves } from "../scenario/moves.js";
import {
  type House,
  type HouseInput,
  houseSchema,
  SCENARIO_FORMAT,
  SCENARIO_VERSION,
  type Scenario,
  type ScenarioInput,
  type SceneAgent,
  taskSchema,
} from "../scenario/schema.js";
import { hasSecrets, withSecretsTold } from "../scenario/secrets.js";
import { houseProblems, referenceProblems, taskProblems } from "./references.js";

const checkedHouses = new WeakSet<object>();

export function deepFreeze<Value extends object>(value: Value): Value {
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === "object" && child !== null && !checkedHouses.has(child)) deepFreeze(child);
  }
  return Object.freeze(value);
}

function refuse(problems: readonly Problem[]): void {
  if (problems.length > 0) throw new InvalidDocument(problems);
}

/** Checks a house, fills in its defaults and freezes it. Scenarios that share the result share its navmesh. */
export function defineHouse(input: HouseInput): House {
  if (checkedHouses.has(input)) return input as House;
  const house = parseWith(houseSchema, input, ["house"]);
  refuse(houseProblems(house));
  checkedHouses.add(deepFreeze(house));
  return house;
}

let quickTaskSchema: typeof taskSchema | undefined;

function define({ house, ...task }: ScenarioInput, problemsOf: (scenario: Scenario) => Problem[]): Scenario {
  // Compiling the schema speeds up checking generated tasks. It is skipped where a page's security policy forbids eval.
  quickTaskSchema ??= z.config().jitless ? taskSchema : z.compile(taskSchema);
  const scenario = { ...parseWith(quickTaskSchema, task), house: defineHouse(house) };
  refuse(problemsOf(scenario));
  return deepFreeze(scenario);
}

/** Checks a scenario, fills in its defaults and freezes it. Throws an InputError that names the place of each fault. */
export function defineScenario(input: ScenarioInput): Scenario {
  return define(input, taskProblems);
}

/** Refuses data that is not a document of the given format, or that a later Cohabit wrote. */
export function checkFormat(data: unknown, format: string, latestVersion: number): void {
  const head = (data ?? {}) as { format?: unknown; version?: unknown };
  if (head.format !== format) {
    const found = typeof head.format === "string" ? `its format is ${quote(head.format)}` : 'it has no "format"';
    throw new InputError(`This is not a ${format} file: ${found}.`);
  }
  if (typeof head.version === "number" && head.version > latestVersion) {
    throw new InputError(
      `This is version ${head.version} of the ${format} format, and this Cohabit reads up to ${latestVersion}. Upgrade Cohabit to open it.`,
    );
  }
}

/** As defineScenario, for the parsed contents of a file. */
export function parseScenario(data: unknown): Scenario {
  checkFormat(data, SCENARIO_FORMAT, SCENARIO_VERSION);
  return defineScenario(data as ScenarioInput);
}

/** Like parseScenario, for a scenario that is only to be watched: its skills and predicates need not be loaded. */
export function parseRecordedScenario(data: unknown): Scenario {
  checkFormat(data, SCENARIO_FORMAT, SCENARIO_VERSION);
  return define(data as ScenarioInput, referenceProblems);
}

/** Who an agent hears once only the `seated` play. In place of an agent that is left out, it hears those whom that one heard. */
function hearsAmong({ agents }: Scenario, { name, hears }: SceneAgent, seated: readonly string[]): string[] {
  const heard = new Set(hears);
  for (const speaker of heard) {
    if (seated.includes(speaker)) continue;
    for (const other of agents.find((agent) => agent.name === speaker)!.hears ?? seated) heard.add(other);
  }
  return seated.filter((speaker) => speaker !== name && heard.has(speaker));
}

export interface SeatNeeds {
  readonly sight?: SceneAgent["sight"];
  readonly knowsSecrets?: boolean;
  readonly moves?: boolean;
}

/** The same scenario for a team of `seats.length`: the first agents play, and a seat may ask for full sight, every secret and the low-level moves. */
export function withSeats(scenario: Scenario, seats: readonly SeatNeeds[]): Scenario {
  const places = scenario.agents.length;
  if (seats.length < 1 || seats.length > places) {
    // A server passes this message on to its client.
    const task = hasSecrets(scenario) ? "This task" : quote(scenario.id);
    throw new InputError(`${task} has places for 1 to ${places} agents, and the team has ${seats.length}.`);
  }
  const seated = seats.map((_, index) => scenario.agents[index]!.name);
  const agents = seats.map(({ sight, moves }, index) => {
    const agent = scenario.agents[index]!;
    const hears = agent.hears && hearsAmong(scenario, agent, seated);
    const skills = moves && withMoves(agent.skills);
    if (!(sight || hears || skills)) return agent;
    return Object.freeze({ ...agent, ...(sight && { sight }), ...(hears && { hears }), ...(skills && { skills }) });
  });
  const secrets = scenario.secrets?.map((secret) => ({
    ...secret,
    knownTo: secret.knownTo.filter((name) => seated.includes(name)),
  }));
  const knowAll = seated.filter((_, index) => seats[index]!.knowsSecrets);
  return Object.freeze(
    withSecretsTold({ ...scenario, agents: Object.freeze(agents), ...(secrets && { secrets }) }, knowAll),
  );
}
