import { norm } from "../../math.js";
import { Random } from "../../random.js";
import { done, Refusal, type Skill } from "../skill.js";

function charactersIn(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}

export const talk: Skill<{ text: string; ticksLeft: number }> = {
  name: "Talk",
  kind: "talk",
  words: { action: "send a message", label: "Say" },
  parameters: ["text"],
  description: "Say something to your partners.",
  start(world, _agent, [text]) {
    if (!text) throw new Refusal("bad_arguments", "There is nothing to say. Write Talk[your message].");
    return { text, ticksLeft: Math.ceil(charactersIn(text) / world.scenario.talk.charactersPerTick) };
  },
  advance(world, agent, progress) {
    if (--progress.ticksLeft > 0) return undefined;
    const { state } = world;
    const { range = Infinity, loss, scrambled } = world.scenario.talk;
    const random = new Random(state.random.talk);
    const listeners = state.agents.filter(
      (other) =>
        other !== agent && !other.done && norm(other.x - agent.x, other.z - agent.z) <= range && !random.chance(loss),
    );
    const text = scrambled ? random.shuffled([...progress.text]).join("") : progress.text;
    const message = { tick: state.tick, from: world.agentName(agent), text };
    for (const listener of listeners) {
      listener.inbox.push(message);
      world.wake(listener, "message");
    }
    state.messages++;
    const heardBy = listeners.map((listener) => world.agentName(listener));
    world.emit({ type: "message", agent: message.from, text: message.text, heardBy });
    // The speaker is not told who heard.
    return done("You have said it.");
  },
  // The harness suggests messages, so the simulator lists none.
  options: () => [],
};
