import { quote, suggestion } from "../errors.js";
import type { Outcome } from "../events.js";
import type { Observation, Sighting } from "../observation.js";
import { type AgentState, NONE, type ObjectState, type ThingIndex } from "../world/state.js";
import type { World } from "../world/world.js";
import type { SkillDeclaration } from "./declaration.js";

/** Something that an agent can do, over one tick or many. `Progress` is plain data, since it goes into snapshots. */
export interface Skill<Progress = unknown> extends SkillDeclaration {
  /**
   * Begins a command, or throws a Refusal. It may consult only what the agent knows, or a refusal would leak hidden
   * state. `ticks` is the declared `cost` in this scenario.
   */
  start(world: World, agent: AgentState, args: readonly string[], ticks: number): Progress;
  /** Runs once a tick, until it returns an outcome or another command replaces it. */
  advance(world: World, agent: AgentState, progress: Progress): Outcome | undefined;
  /** Whether a command that has just started leaves the agent its hold on a control or a load. By default it lets go. */
  keepsHold?(agent: AgentState, progress: Progress): boolean;
  /** The arguments to list as options, given what the agent has seen. Each is the text between a command's brackets. */
  options(observation: Observation): readonly string[];
}

/** Why a command cannot start. It never leaves the simulator: the agent gets it as an outcome. */
export class Refusal {
  constructor(
    readonly code: string,
    readonly feedback: string,
  ) {}
}

export const done = (feedback: string): Outcome => ({ status: "done", code: "ok", feedback });
export const failed = (code: string, feedback: string): Outcome => ({ status: "failed", code, feedback });
export const BLOCKED = failed("blocked", "The way stayed blocked. Try again, or go somewhere else first.");

export const noWayTo = (name: string): Refusal =>
  new Refusal("unreachable", `There is no way to ${name}. Choose somewhere else.`);

const NO_ARGUMENTS = [""];
const NO_OPTIONS: readonly string[] = [];

/** For a skill without arguments: one option if the condition holds. */
export const offerIf = (condition: boolean): readonly string[] => (condition ? NO_ARGUMENTS : NO_OPTIONS);

/** Refuses an unknown name. Unseen and nonexistent things get the same words, so that nothing leaks. */
export function unknownThing(kind: string, name: string, known: readonly string[]): Refusal {
  const advice = suggestion(name, known) || " Use a name that you have seen, or explore to find more.";
  return new Refusal("unknown_name", `You know of no ${kind} named ${quote(name)}.${advice}`);
}

export function knownObjectNames({ knowledge }: AgentState): string[] {
  return knowledge.sightings.flatMap((sighting) => (sighting ? [sighting.name] : [])).sort();
}

export function knownObject(world: World, agent: AgentState, name: string): { index: number; sighting: Sighting } {
  const index = world.objectIndex.get(name) ?? NONE;
  const sighting = agent.knowledge.sightings[index];
  if (!sighting) throw unknownThing("object", name, knownObjectNames(agent));
  return { index, sighting };
}

export function knownFurnitureNames({ scenario }: World, { knowledge }: AgentState): string[] {
  return scenario.house.furniture.filter((_, index) => knowledge.furniture[index]).map(({ name }) => name);
}

export function knownFurniture(world: World, agent: AgentState, name: string): number {
  const index = world.furnitureIndex(name);
  if (!agent.knowledge.furniture[index]) throw unknownThing("furniture", name, knownFurnitureNames(world, agent));
  return index;
}

export function knownThing(world: World, agent: AgentState, name: string): ThingIndex {
  const object = world.objectIndex.get(name) ?? NONE;
  if (agent.knowledge.sightings[object]) return { object };
  const furniture = world.furnitureIndex(name);
  if (agent.knowledge.furniture[furniture]) return { furniture };
  throw unknownThing("object or furniture", name, [...knownObjectNames(agent), ...knownFurnitureNames(world, agent)]);
}

export function heldObject(world: World, agent: AgentState, name: string): ObjectState {
  const { index } = knownObject(world, agent, name);
  if (!agent.hands.includes(index)) throw new Refusal("not_holding", `${name} is not in your hand. Pick it up first.`);
  return world.state.objects[index]!;
}

export function heldNames({ self }: Observation): string[] {
  const names: string[] = [];
  for (const name of self.hands) if (name !== null) names.push(name);
  return names;
}

/** The items' names in alphabetical order, since the scenario's own order could show which of them matters. */
export const sortedNames = (items: readonly { readonly name: string }[]): string[] =>
  items.map(({ name }) => name).sort();
