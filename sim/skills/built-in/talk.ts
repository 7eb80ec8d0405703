import { norm } from "../../math.js";
import { AttachedMap } from "../../memoise.js";
import { Random } from "../../random.js";
import type { World } from "../../world/world.js";
import { done, Refusal, type Skill } from "../skill.js";
import { requireBudget } from "../talk-budget.js";
import { swapperFor } from "../talk-swap.js";

function charactersIn(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

/** Each episode's function for swapped talk, built at its first message. */
const swappers = new AttachedMap<World, (message: string) => string>();

/** A message as its listeners get it. */
function asHeard(world: World, text: string, random: Random): string {
  const { scenario, state } = world;
  if (scenario.talk.scrambled) return random.shuffled([...text]).join("");
  if (!state.random.swap) return text;
  const swap = swappers.get(world) ?? swappers.set(world, swapperFor(scenario, state.random.swap));
  return swap(text);
}

export const talk: Skill<{ text: string; ticksLeft: number }> = {
  name: "Talk",
  kind: "talk",
  words: { action: "send a message", label: "Say" },
  parameters: ["text"],
  description: "Say something to your partners.",
  start(world, agent, [text]) {
    if (!text) throw new Refusal("bad_arguments", "There is nothing to say. Write Talk[your message].");
    const length = charactersIn(text);
    requireBudget(world.scenario, agent, length);
    return { text, ticksLeft: Math.ceil(length / world.scenario.talk.charactersPerTick) };
  },
  advance(world, agent, progress) {
    if (--progress.ticksLeft > 0) return undefined;
    const { state, scenario } = world;
    const { range = Infinity, loss, swapped } = scenario.talk;
    const random = new Random(state.random.talk);
    const from = world.agentName(agent);
    const listeners = state.agents.filter(
      (other) =>
        other !== agent &&
        !other.done &&
        (scenario.agents[other.index]!.hears?.includes(from) ?? true) &&
        norm(other.x - agent.x, other.z - agent.z) <= range &&
        !random.chance(loss),
    );
    const text = asHeard(world, progress.text, random);
    const message = { tick: state.tick, from, text };
    for (const listener of listeners) {
      listener.inbox.push(message);
      world.wake(listener, "message");
    }
    state.messages++;
    agent.sent.messages++;
    agent.sent.characters += charactersIn(progress.text);
    const heardBy = listeners.map((listener) => world.agentName(listener));
    world.emit({ type: "message", agent: from, text, heardBy, ...(swapped && { said: progress.text }) });
    // The speaker is not told who heard.
    return done("You have said it.");
  },
  // The harness suggests messages, so the simulator lists none.
  options: () => [],
};
