// Checks for commands that were refused, or that failed repeatedly.
import { type Checker, type IndexedDecision, lastBefore } from "../trace-index.js";

const wentWrong = ({ result }: IndexedDecision): boolean => result?.status === "refused" || result?.status === "failed";

export const refusedCommand: Checker = (_, { result }) =>
  result?.status === "refused" ? `The command was refused: ${result.feedback}` : undefined;

export const repeatedFailure: Checker = (_, act) => {
  if (!wentWrong(act)) return undefined;
  const { code, feedback } = act.result!;
  // A step depends on where the agent stands and faces, so it repeats only the command just before it.
  const isStep = act.skill === "MoveForward";
  const before = lastBefore(
    act,
    ({ command, result }) => (isStep || command === act.command) && result && result.status !== "interrupted",
  );
  if (before?.command !== act.command || !wentWrong(before) || before.result!.code !== code) return undefined;
  return `The command went wrong just as it had at tick ${before.tick}: ${feedback}`;
};
