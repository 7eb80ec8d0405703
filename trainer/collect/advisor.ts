// Asks a teacher what it would do at the learner's decisions, for DAgger.
import { ask } from "../../agents/batching.js";
import type { Decision, Policy } from "../../agents/policy.js";
import { Random } from "../../sim/random.js";
import { nearestOption } from "./nearest-option.js";

/** The teacher of one episode. It sees what the learner's seat sees, and keeps a state of its own for each seat. */
export class Advisor {
  private readonly states: unknown[] = [];
  private readonly random: Random;

  constructor(
    private readonly teacher: Policy,
    seed: number,
  ) {
    this.random = Random.of("advisor", seed);
  }

  /** The index of the option that the teacher would choose. Undefined if it would do something that is not on offer. */
  async advise(decision: Decision, seat: number): Promise<number | undefined> {
    const asked = { ...decision, random: this.random, state: this.states[seat] };
    let choice = await ask(this.teacher, asked);
    let option = nearestOption(decision, choice.command);
    if (option < 0 && choice.command.startsWith("Talk[")) {
      // The learner cannot say that, so the teacher would advise it at every decision. Ask what it would do in silence.
      const { harness } = decision;
      choice = await ask(this.teacher, { ...asked, harness: { ...harness, tools: { ...harness.tools, say: [] } } });
      option = nearestOption(decision, choice.command);
    }
    if (choice.state !== undefined) this.states[seat] = choice.state;
    return option < 0 ? undefined : option;
  }
}
