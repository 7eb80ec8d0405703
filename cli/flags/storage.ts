// The flags that say how a run stores its replays.
import { type Command, InvalidArgumentError } from "commander";
import type { KeepRule } from "../../server/runs/storage.js";

const SHARES: ReadonlyMap<string, number> = new Map([
  ["all", 1],
  ["none", 0],
]);

function shareOf(word: string): number {
  const share = SHARES.get(word) ?? Number(/^(\d*\.?\d+)\s*%$/.exec(word)?.[1]) / 100;
  if (share <= 1) return share;
  throw new InvalidArgumentError("Give all, none, failures, a share such as 5%, or failures and a share: failures,5%.");
}

function keepRule(text: string): KeepRule {
  const words = text.split(",").map((word) => word.trim().toLowerCase());
  const shares = words.filter((word) => word !== "failures").map(shareOf);
  if (shares.length > 1) throw new InvalidArgumentError("Give only one of all, none and a share, as in 2.5%.");
  return { failures: words.includes("failures"), share: shares[0] ?? 0 };
}

export function withStorageFlags(command: Command): Command {
  return command
    .option(
      "--keep <which>",
      "which replays to save: all, none, failures, a share such as 5%, or failures,5%; " +
        "those of built-in agents and networks are rebuilt when they are needed (default: all)",
      keepRule,
    )
    .option("--compress", "save replays as .json.gz, at about a fifth of the size");
}
