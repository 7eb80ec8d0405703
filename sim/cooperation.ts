// What an agent is told of the mechanics that make a task need its partners.
import type { Point } from "./math.js";
import type { Door, Scenario, SceneAgent, SceneObject } from "./scenario/schema.js";
import { hasSecrets, knowersOf } from "./scenario/secrets.js";

/** What everyone knows about one agent. Each limit is left out if the agent does not have it. */
export interface AgentLimits {
  readonly name: string;
  readonly territory?: readonly string[];
  readonly strength?: number;
  readonly hears?: readonly string[];
}

export interface DoorBrief extends Door {
  readonly rooms: readonly [string, string];
}

export interface ControlBrief {
  readonly name: string;
  readonly room: string;
  readonly position: Point;
  /** Left out if the control has no target, or if that is a secret which this agent does not know. */
  readonly target?: string;
  /** Set if this agent knows the target and some partner does not: the agents that do. */
  readonly knownTo?: readonly string[];
}

export interface Cooperation {
  /** In the order of the team. */
  readonly agents: readonly AgentLimits[];
  /** The partners that know a part of the goal which this agent does not. How much they know is secret too. */
  readonly informants: readonly string[];
  /** The partners that know the target of some control, where this agent does not. */
  readonly linkInformants: readonly string[];
  /** The objects whose starting place every agent knows. */
  readonly commonPlaces: readonly string[];
  readonly doors: readonly DoorBrief[];
  readonly controls: readonly ControlBrief[];
  readonly talk: Pick<Scenario["talk"], "range" | "loss" | "messages" | "characters">;
}

/** Whether an object is a load: too heavy for some agent to lift alone. */
export const isLoad = (
  { agents }: { readonly agents: readonly Pick<SceneAgent, "strength">[] },
  { mass }: Pick<SceneObject, "mass">,
): boolean => agents.some(({ strength = Infinity }) => mass > strength);

/** Whether a scenario has secrets, territories, strengths, doors, controls or narrow talk. */
export function usesCooperation(scenario: Scenario): boolean {
  const { agents, doors = [], controls = [], talk } = scenario;
  return (
    hasSecrets(scenario) ||
    doors.length + controls.length > 0 ||
    (talk.messages ?? talk.characters) !== undefined ||
    agents.some(({ territory, strength, hears }) => (territory ?? strength ?? hears) !== undefined)
  );
}

/**
 * Whether walks use the ways out of a jam that the released families lack. With the map unknown they always do, or an
 * agent's path could depend on whether the house has a door somewhere.
 */
export const usesLaterWalking = (scenario: Scenario): boolean =>
  scenario.senses.map === "unknown" || usesCooperation(scenario);

export function cooperationFor(scenario: Scenario, agent: string): Cooperation {
  const { agents, doors = [], controls = [], secrets = [], goal, house } = scenario;
  const { range, loss, messages, characters } = scenario.talk;
  const whoKnowsMore = (knowers: readonly (string[] | undefined)[]): string[] =>
    agents
      .map(({ name }) => name)
      .filter((name) => knowers.some((each) => each?.includes(name) && !each.includes(agent)));
  const isKnownToAll = (knowers: readonly string[]): boolean => agents.every(({ name }) => knowers.includes(name));
  return {
    agents: agents.map(({ name, territory, strength, hears }) => ({ name, territory, strength, hears })),
    informants: whoKnowsMore(goal.propositions.map((_, proposition) => knowersOf(scenario, { proposition }))),
    linkInformants: whoKnowsMore(controls.map(({ name }) => knowersOf(scenario, { control: name }))),
    commonPlaces: secrets.flatMap(({ knownTo, places = [] }) => (isKnownToAll(knownTo) ? places : [])),
    doors: doors.map((door) => ({ ...door, rooms: house.doorways[door.doorway]!.rooms })),
    controls: controls.map(({ name, room, position, target }) => {
      const knownTo = knowersOf(scenario, { control: name });
      if (!knownTo || isKnownToAll(knownTo)) return { name, room, position, target };
      // A control with a secret target must look like one with none, or the secret would show which control matters.
      return knownTo.includes(agent)
        ? { name, room, position, target, knownTo }
        : { name, room, position, target: undefined };
    }),
    talk: { range, loss, messages, characters },
  };
}
