import { type Command, Option } from "commander";
import { wholeNumber } from "./common.js";
import { deviceOption } from "./device.js";

interface Use {
  /** The command also trains, so --device and --workers are of use beside a policy server or a queue. */
  readonly hasLearner?: boolean;
}

/** Adds the flags that say where networks are run: --policy-server and --device. */
export function withScoringFlags(command: Command, { hasLearner }: Use = {}): Command {
  return command
    .option("--policy-server <url>", "a cohabit policy-server, to run the networks that play")
    .addOption(deviceOption().conflicts(hasLearner ? [] : "policyServer"));
}

export function workersOption(): Option {
  const description = "how many threads play (default: up to one for each core)";
  return new Option("--workers <n>", description).argParser(wholeNumber(1, 256));
}

/** Adds the flags that say where episodes are played, for commands that play many. */
export function withExecutorFlags(command: Command, use: Use = {}): Command {
  const queue = new Option(
    "--queue <url>",
    "have each cohabit worker on this Redis or Valkey server play the episodes",
  );
  return withScoringFlags(command, use)
    .addOption(workersOption())
    .addOption(queue.conflicts(use.hasLearner ? "policyServer" : ["policyServer", "workers", "device"]));
}
