// A trace, indexed for the questions that the checkers ask of it.
import type { FactName } from "../../agents/facts/facts.js";
import type { EpisodeEvent } from "../../sim/events.js";
import type { Replay } from "../../sim/replay/format.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { groupBy } from "../statistics.js";
import type { Trace, TraceStep } from "./trace.js";

export type EventOfType<Type extends EpisodeEvent["type"]> = Extract<EpisodeEvent, { type: Type }>;

/** One decision. For `Continue[]`, the command is the one in progress. */
export interface IndexedDecision extends TraceStep {
  readonly step: number;
  readonly agent: string;
  readonly command: string;
  readonly skill: string;
  /** `text` is everything between the command's brackets, and `subject` is its first argument. */
  readonly text: string;
  readonly subject: string;
  readonly isContinue: boolean;
  /** How this decision's command ended. */
  readonly result: EventOfType<"result"> | undefined;
  /** The same seat's previous decision. */
  readonly previous: IndexedDecision | undefined;
  next: IndexedDecision | undefined;
}

/** Checks one decision for one class of error. Returns a sentence of evidence if the trace shows that error. */
export type Checker = (indexed: TraceIndex, act: IndexedDecision) => string | undefined;

/** The agents whose deed an event is. A load is lifted by all its bearers, and they let go of it in events of their own. */
export const actorsOf = (event: EpisodeEvent): readonly string[] =>
  "agents" in event ? event.agents : "agent" in event && event.agent !== null ? [event.agent] : [];

export type FeatureName = Exclude<FactName, "skill"> | `skill=${string}`;

export class TraceIndex {
  readonly replay: Replay;
  readonly acts: readonly IndexedDecision[];
  private readonly columns: ReadonlyMap<string, number>;
  private readonly eventsByType = new Map<string, EpisodeEvent[]>();
  private readonly actsByAgent: ReadonlyMap<string, readonly IndexedDecision[]>;
  private readonly worked = new Map<unknown, unknown>();

  constructor({ replay, names, steps }: Trace) {
    this.replay = replay;
    this.columns = new Map(names.map((name, column) => [name, column]));
    for (const event of replay.events) {
      if (!this.eventsByType.has(event.type)) this.eventsByType.set(event.type, []);
      this.eventsByType.get(event.type)!.push(event);
    }
    const results = new Map(this.events("result").map((event) => [`${event.since} ${event.agent}`, event]));
    const latest: (IndexedDecision | undefined)[] = [];
    this.acts = steps.map(({ tick, seat, options, offered, chosen, doing, features }, step) => {
      const { agent, command: given } = replay.decisions[step]!;
      const isContinue = doing !== null && parseCommand(given)?.skill === "Continue";
      const command = isContinue ? doing : given;
      const { skill = "", text = "" } = parseCommand(command) ?? {};
      const subject = skill === "Talk" ? "" : (splitArguments(text)[0] ?? "");
      const [result, previous] = [results.get(`${tick} ${agent}`), latest[seat]];
      const act: IndexedDecision = {
        tick,
        seat,
        options,
        offered,
        chosen,
        doing,
        features,
        step,
        agent,
        command,
        skill,
        text,
        subject,
        isContinue,
        result,
        previous,
        next: undefined,
      };
      if (previous) previous.next = act;
      latest[seat] = act;
      return act;
    });
    this.actsByAgent = groupBy(this.acts, ({ agent }) => agent);
  }

  events<Type extends EpisodeEvent["type"]>(type: Type): readonly EventOfType<Type>[] {
    return (this.eventsByType.get(type) ?? []) as EventOfType<Type>[];
  }

  /** A fact of an option, by default the chosen one. A flag is 0 or 1. */
  fact(act: IndexedDecision, name: FeatureName, option = act.chosen): number {
    const column = this.columns.get(name);
    return column === undefined ? 0 : act.features[option * this.columns.size + column]!;
  }

  /** The first option that was not chosen and whose facts satisfy `suits`. */
  alternative(act: IndexedDecision, suits: (fact: (name: FeatureName) => number) => unknown): string | undefined {
    let option = 0;
    const fact = (name: FeatureName): number => this.fact(act, name, option);
    for (; option < act.offered; option++) {
      if (option !== act.chosen && act.options[option] !== act.command && suits(fact)) {
        return fact("skill=Continue") ? act.doing! : act.options[option];
      }
    }
    return undefined;
  }

  /** The decision that gave the command which `agent` was carrying out at `tick`. */
  commandAt(agent: string, tick: number): IndexedDecision | undefined {
    return this.acts.findLast((act) => act.tick < tick && act.agent === agent && !act.isContinue);
  }

  actsOf(agent: string): readonly IndexedDecision[] {
    return this.actsByAgent.get(agent) ?? [];
  }

  hasStopped(agent: string): boolean {
    return this.actsOf(agent).at(-1)?.skill === "Done";
  }

  /** Whether an agent had stopped, or was waiting with hold of nothing, when the episode ended. */
  endedIdle(agent: string): boolean {
    const last = this.actsOf(agent).findLast(({ skill }) => skill !== "Talk");
    const isWaiting = last?.skill === "Wait" && !this.fact(last, "pressing") && !this.fact(last, "bearing");
    return isWaiting || this.hasStopped(agent);
  }

  /** Memoises `work`, a computation over the whole episode. */
  once<Value>(work: (indexed: TraceIndex) => Value): Value {
    if (!this.worked.has(work)) this.worked.set(work, work(this));
    return this.worked.get(work) as Value;
  }
}

/** The same seat's latest earlier decision that satisfies `suits`. */
export function lastBefore(
  act: IndexedDecision,
  suits: (earlier: IndexedDecision) => unknown,
): IndexedDecision | undefined {
  let earlier = act.previous;
  while (earlier && !suits(earlier)) earlier = earlier.previous;
  return earlier;
}

/** Makes a checker for errors that are found from their effects. `blame` runs once for the episode, and maps each guilty decision to its evidence. */
export function checkerOf(blame: (indexed: TraceIndex) => ReadonlyMap<IndexedDecision, string>): Checker {
  return (indexed, act) => indexed.once(blame).get(act);
}
