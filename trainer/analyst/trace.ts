// An episode as an analyst reads it: its replay, and the facts of every option at every decision.
import { FACTS, type Facts } from "../../agents/facts/facts.js";
import { encoderFor, featureNames, LOOKAHEAD_FEATURES } from "../../agents/features/encoder.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Choice, Decision } from "../../agents/policy.js";
import { member } from "../../agents/team.js";
import { requireExact, resimulate, restart } from "../../server/replays/resimulate.js";
import type { Replay } from "../../sim/replay/format.js";
import { parseCommand } from "../../sim/skills/command.js";
import { CONTINUE } from "../../sim/skills/registry.js";

export interface TraceStep {
  readonly tick: number;
  readonly seat: number;
  /** The options on offer, followed by the command that was given if it was not among them. */
  readonly options: readonly string[];
  readonly offered: number;
  readonly chosen: number;
  /** The command in progress, which `Continue[]` would continue. */
  readonly doing: string | null;
  /** The facts of each option, in the order of the trace's `names`. */
  readonly features: Float32Array;
}

/** A trace is plain data, so that it can pass between threads. */
export interface Trace {
  readonly replay: Replay;
  readonly names: readonly string[];
  /** A step for each of the replay's decisions, in the same order. */
  readonly steps: readonly TraceStep[];
}

/** Gathers a trace while a match is played. Give `drive` its `observe`. */
export class Tracer {
  private readonly names = featureNames().filter((name) => !LOOKAHEAD_FEATURES.includes(name));
  private readonly encode = encoderFor(this.names);
  private readonly steps: TraceStep[] = [];

  readonly observe = (decision: Decision, seat: number, { command }: Choice): void => {
    const { options: offers, observation } = decision;
    const options = offers.includes(command) ? offers : [...offers, command];
    const { tick, doing } = observation;
    const features = this.encode(decision, options);
    this.steps.push({ tick, seat, options, offered: offers.length, chosen: options.indexOf(command), doing, features });
  };

  finish(replay: Replay): Trace {
    return { replay, names: this.names, steps: this.steps.toSorted((a, b) => a.tick - b.tick || a.seat - b.seat) };
  }
}

/** The facts of an option, by default the chosen one. `Continue[]` gets the facts of the command in progress, as it does for laws. */
export function factsAt({ names }: Trace, { options, chosen, doing, features }: TraceStep, option = chosen): Facts {
  const command = options[option] === CONTINUE ? (doing ?? CONTINUE) : options[option]!;
  const facts: Record<string, string | number | boolean> = { skill: parseCommand(command)?.skill ?? "" };
  names.forEach((name, column) => {
    const value = features[option * names.length + column]!;
    if (Object.hasOwn(FACTS, name)) facts[name] = FACTS[name as keyof Facts].type === "boolean" ? value !== 0 : value;
  });
  return facts as Facts;
}

/** Simulates a replay again, with each seat under its harness. `file` is for messages. */
export async function traceOf(file: string, replay: Replay, harnesses: readonly Harness[]): Promise<Trace> {
  await requireExact(file, replay, "analysed");
  const team = harnesses.map((harness) => member("idle", harness));
  // The guided track gives the options that are needed here. It changes only what agents are shown, so the episode is the same.
  const match = restart({ ...replay, track: "guided" }, team, { record: false });
  const tracer = new Tracer();
  await resimulate(match, replay.decisions, {
    visit: (decision, seat, _, command) => tracer.observe(decision, seat, { command }),
  });
  return tracer.finish(replay);
}
