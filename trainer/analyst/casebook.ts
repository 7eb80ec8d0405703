// A trace, indexed for the questions that the checkers ask of it.
import type { FactName } from "../../agents/facts/facts.js";
import type { Replay } from "../../sim/replay/format.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { EpisodeEvent } from "../../sim/world/events.js";
import type { Trace, TraceStep } from "./trace.js";

export type EventOf<Type extends EpisodeEvent["type"]> = Extract<EpisodeEvent, { type: Type }>;

/** One decision. `Continue[]` has the command that it carries on with. */
export interface Act extends TraceStep {
  readonly step: number;
  readonly agent: string;
  readonly command: string;
  readonly skill: string;
  /** All that is between the brackets, and the first argument. */
  readonly text: string;
  readonly subject: string;
  readonly isContinue: boolean;
  /** Of the command that this decision gave. */
  readonly result: EventOf<"result"> | undefined;
  /** The same seat's. */
  readonly previous: Act | undefined;
  next: Act | undefined;
}

/** The evidence, in words, if the record bears out an error of the checker's class in that act. */
export type Checker = (book: Casebook, act: Act) => string | undefined;

export type Column = Exclude<FactName, "skill"> | `skill=${string}`;

export class Casebook {
  readonly replay: Replay;
  readonly acts: readonly Act[];
  private readonly columns: ReadonlyMap<string, number>;
  private readonly eventsByType = new Map<string, EpisodeEvent[]>();
  private readonly worked = new Map<unknown, unknown>();

  constructor({ replay, names, steps }: Trace) {
    this.replay = replay;
    this.columns = new Map(names.map((name, column) => [name, column]));
    for (const event of replay.events) {
      if (!this.eventsByType.has(event.type)) this.eventsByType.set(event.type, []);
      this.eventsByType.get(event.type)!.push(event);
    }
    const results = new Map(this.events("result").map((event) => [`${event.since} ${event.agent}`, event]));
    const latest: (Act | undefined)[] = [];
    this.acts = steps.map(({ tick, seat, options, offered, chosen, doing, features }, step) => {
      const { agent, command: given } = replay.decisions[step]!;
      const isContinue = doing !== null && parseCommand(given)?.skill === "Continue";
      const command = isContinue ? doing : given;
      const { skill = "", text = "" } = parseCommand(command) ?? {};
      const subject = skill === "Talk" ? "" : (splitArguments(text)[0] ?? "");
      const [result, previous] = [results.get(`${tick} ${agent}`), latest[seat]];
      const act: Act = {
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
  }

  events<Type extends EpisodeEvent["type"]>(type: Type): readonly EventOf<Type>[] {
    return (this.eventsByType.get(type) ?? []) as EventOf<Type>[];
  }

  /** A fact of an option, by default the chosen one. A flag is 0 or 1. */
  fact(act: Act, name: Column, option = act.chosen): number {
    const column = this.columns.get(name);
    return column === undefined ? 0 : act.features[option * this.columns.size + column]!;
  }

  /** The first option that was passed over, and whose facts suit. */
  alternative(act: Act, suits: (fact: (name: Column) => number) => unknown): string | undefined {
    let option = 0;
    const fact = (name: Column): number => this.fact(act, name, option);
    for (; option < act.offered; option++) {
      if (option !== act.chosen && act.options[option] !== act.command && suits(fact)) {
        return fact("skill=Continue") ? act.doing! : act.options[option];
      }
    }
    return undefined;
  }

  /** The act that gave the command which an agent was carrying out on a tick. */
  commandAt(agent: string, tick: number): Act | undefined {
    return this.acts.findLast((act) => act.tick < tick && act.agent === agent && !act.isContinue);
  }

  /** What `work` makes of the whole episode, worked out once. */
  once<Value>(work: (book: Casebook) => Value): Value {
    if (!this.worked.has(work)) this.worked.set(work, work(this));
    return this.worked.get(work) as Value;
  }
}

/** The seat's latest earlier act that suits. */
export function lastBefore(act: Act, suits: (earlier: Act) => unknown): Act | undefined {
  let earlier = act.previous;
  while (earlier && !suits(earlier)) earlier = earlier.previous;
  return earlier;
}

/** For the classes that are found from their effects, over the whole episode: the evidence for each act to blame. */
export function checkerOf(blame: (book: Casebook) => ReadonlyMap<Act, string>): Checker {
  return (book, act) => book.once(blame).get(act);
}
