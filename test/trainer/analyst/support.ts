import { drive } from "../../../agents/drive.js";
import { BASE_HARNESS } from "../../../agents/harness/schema.js";
import { type Decision, Match, type Member } from "../../../agents/index.js";
import { scripted } from "../../../agents/policies/scripted.js";
import { findFamily } from "../../../scenarios/index.js";
import type { Replay } from "../../../sim/index.js";
import { type Trace, Tracer, traceOf } from "../../../trainer/analyst/trace.js";

export const traced = (replay: Replay): Promise<Trace> => traceOf("episode", replay, [BASE_HARNESS, BASE_HARNESS]);

/** The scripted agent, but for the decisions at which `flaw` gives a command. */
export function flawed(flaw: (decision: Decision, planned: string) => string | false | undefined): Member {
  const decide: Member["policy"]["decide"] = async (decisions) =>
    (await scripted.decide(decisions)).map((choice, index) => {
      const command = flaw(decisions[index]!, choice.command);
      return command ? { command, state: {} } : choice;
    });
  return { name: "flawed", harness: BASE_HARNESS, policy: { decide } };
}

/** The first few training tasks of a family, played by two of that agent. */
export async function tracesOf(family: string, count: number, agent: Member): Promise<Trace[]> {
  const traces: Trace[] = [];
  for (let index = 0; index < count; index++) {
    const match = Match.start(findFamily(family).scenario("train", index), [agent, agent]);
    const tracer = new Tracer();
    await drive(match, { observe: tracer.observe });
    traces.push(tracer.finish(match.replay()));
  }
  return traces;
}
