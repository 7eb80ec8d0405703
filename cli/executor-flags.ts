import { type Command, Option } from "commander";
import { deviceOption } from "./device-flags.js";
import { wholeNumber } from "./flags.js";

interface Use {
  /** The command also trains, so --device and --workers are of use beside a policy server or a queue. */
  readonly hasLearner?: boolean;
}

/** Where networks compute, for every command that seats a team. */
export function withScoringFlags(command: Command, { hasLearner }: Use = {}): Command {
  return command
    .option("--policy-server <url>", "a cohabit policy-server, to run the networks that play")
    .addOption(deviceOption().conflicts(hasLearner ? [] : "policyServer"));
}

/** Where episodes are played, for every command that plays many. */
export function withExecutorFlags(command: Command, use: Use = {}): Command {
  const queue = new Option(
    "--queue <url>",
    "have each cohabit worker on this Redis or Valkey server play the episodes",
  );
  return withScoringFlags(command, use)
    .option("--workers <n>", "how many threads play (default: up to one for each core)", wholeNumber(1, 256))
    .addOption(queue.conflicts(use.hasLearner ? "policyServer" : ["policyServer", "workers", "device"]));
}
