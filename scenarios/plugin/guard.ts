import { z } from "zod";
import { InputError } from "../../sim/errors.js";

/** Turns an error from a plugin's code into an InputError with the plugin's name and, if the stack has it, the line. */
export function pluginFault(plugin: string, what: string, error: unknown, knownLine?: number): InputError {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const line = knownLine ?? Number.parseInt(stack.split(`/${encodeURI(plugin)}:`)[1] ?? "", 10);
  const cause = error instanceof InputError ? error.message : String(error);
  return new InputError(`${plugin}${line ? `:${line}` : ""}: ${what}: ${cause}`, { cause: error });
}

/** Wraps a plugin's function, so that anything it throws is reported as that plugin's fault. */
export function guarded<Args extends unknown[], Result>(
  plugin: string,
  what: string,
  run: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    try {
      return run(...args);
    } catch (error) {
      throw pluginFault(plugin, `${what} failed`, error);
    }
  };
}

/** Returns a plugin's result, but refuses a promise, which would be mistaken for true or for an empty document. */
export function atOnce<Result>(result: Result): Result {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new InputError("It returned a promise. It must answer at once, so it cannot be async.");
}

export const callback = <Callback>() =>
  z.custom<NonNullable<Callback>>((value) => typeof value === "function", "Give a function.");
