// A plugin's skill. The plugin's code sees only copies of what the agent knows, so it cannot leak hidden state.

import type { States } from "../goal/scene.js";
import { type AgentState, NONE, type ThingIndex } from "../world/state.js";
import type { World } from "../world/world.js";
import { canTouchFurniture, WORKING_REACH } from "./approach.js";
import { changingSkill } from "./changing.js";
import { nameInWords, type SkillWords } from "./declaration.js";
import { Refusal, type Skill } from "./skill.js";

/** An object or a piece of furniture, as the agent last saw it. */
export interface SeenThing {
  readonly name: string;
  readonly class: string;
  readonly room: string;
  /** The furniture that the thing lies on. */
  readonly on: string | null;
  readonly states: States;
}

export interface SkillContext {
  /** What the command names. */
  readonly thing: SeenThing;
  /** What is in the agent's hands. */
  readonly held: readonly SeenThing[];
  /** The furniture that the agent knows of and can reach. */
  readonly nearby: readonly SeenThing[];
}

/** `Name[thing]` sets one state of an object or a piece of furniture that has that state and is within reach. */
export interface CustomSkill {
  /** The skill's name: letters and digits, starting with a capital. */
  readonly name: string;
  readonly description: string;
  readonly state: string;
  readonly value: boolean;
  /** The word for the resulting state, which completes "x is …" and "x cannot be …". */
  readonly result: string;
  /** `open` for a skill that opens or closes something. By default `change`, which covers all other states. */
  readonly kind?: "change" | "open";
  /** How dialogue, laws and the play page speak of the skill. `past` is by default the `result`. */
  readonly words?: SkillWords;
  /** The predicate that setting the state makes true. With it, built-in planners use the skill. */
  readonly achieves?: string;
  /** How many ticks the skill takes. By default, the scenario's `costs.changeState`. */
  readonly ticks?: number;
  /** The skill's reach in metres, from 1.5 to 5. By default, the same as Clean's. */
  readonly reach?: number;
  /** Why the skill cannot be used now, in words for the agent, or nothing. Called at the start and again at the end. */
  readonly refuse?: (context: SkillContext) => string | undefined;
}

function seen({ scenario }: World, { knowledge }: AgentState, thing: ThingIndex): SeenThing {
  if ("object" in thing) {
    const { name, class: kind, room, on, states } = knowledge.sightings[thing.object]!;
    return { name, class: kind, room, on, states: { ...states } };
  }
  const { name, class: kind, room } = scenario.house.furniture[thing.furniture]!;
  return { name, class: kind, room, on: null, states: { ...knowledge.furnitureStates[thing.furniture] } };
}

/** The object or furniture with this name, if the agent knows of it. */
export function seenNamed(world: World, agent: AgentState, name: string): SeenThing | undefined {
  const [object, furniture] = [world.objectIndex.get(name) ?? NONE, world.furnitureIndex(name)];
  if (agent.knowledge.sightings[object]) return seen(world, agent, { object });
  return agent.knowledge.furniture[furniture] ? seen(world, agent, { furniture }) : undefined;
}

function contextOf(world: World, agent: AgentState, thing: ThingIndex, reach: number): SkillContext {
  const nearby = [...world.scenario.house.furniture.keys()].filter(
    (furniture) => agent.knowledge.furniture[furniture] && canTouchFurniture(world, agent, furniture, reach, true),
  );
  return {
    thing: seen(world, agent, thing),
    held: agent.hands.filter((object) => object !== NONE).map((object) => seen(world, agent, { object })),
    nearby: nearby.map((furniture) => seen(world, agent, { furniture })),
  };
}

export function customSkill({ kind = "change", words = {}, ticks, reach, refuse, ...change }: CustomSkill): Skill {
  const reachOf = (scenarioReach: number): number => reach ?? Math.min(scenarioReach, WORKING_REACH);
  // Planners talk about the work that they plan, so a skill that achieves a predicate needs a verb.
  const verb = words.verb ?? (change.achieves && nameInWords(change.name));
  return changingSkill({
    ...change,
    kind,
    words: verb ? { past: change.result, ...words, verb } : words,
    cost: ticks ?? "changeState",
    reach: reachOf,
    obstacle(world, agent, thing) {
      const reason = refuse?.(contextOf(world, agent, thing, reachOf(world.scenario.senses.reach)));
      return reason ? new Refusal("not_now", reason) : undefined;
    },
  });
}
