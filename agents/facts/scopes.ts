// A fact's scope says how much of an option it reads, or which options it is about. A network needs every fact of every
// option, so it works a fact out only once for all the options that agree in that much, and only for those it is about.
import type { OptionSubject, ParsedOption } from "./option.js";

/** What a fact of each scope may read. */
interface Inputs {
  room: Pick<OptionSubject, "situation" | "room" | "roomIndex">;
  subject: OptionSubject;
  option: ParsedOption;
  /** The fact is 0 or false for an option that states nothing. */
  message: ParsedOption;
  /** The fact is 0 or false for a command that is not among the situation's `triedCommands`. */
  attempt: ParsedOption;
}

export type Scope = keyof Inputs;

export interface Fact<Type extends string, Value> {
  readonly type: Type;
  readonly scope: Scope;
  readonly value: (option: ParsedOption) => Value;
}

type Declare<Own extends Scope, Type extends string, Value> = (
  value: (input: Inputs[Own]) => Value,
) => Fact<Type, Value>;

/** The functions that declare a fact of one scope. */
export function factsPer<Own extends Scope>(
  scope: Own,
): {
  text: Declare<Own, "string", string>;
  flag: Declare<Own, "boolean", boolean>;
  amount: Declare<Own, "number", number>;
} {
  return {
    text: (value) => ({ type: "string", scope, value }),
    flag: (value) => ({ type: "boolean", scope, value }),
    amount: (value) => ({ type: "number", scope, value }),
  };
}
