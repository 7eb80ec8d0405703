import type { Command } from "commander";
import { DEFAULT_LIMITS } from "../../server/live/limits.js";
import { numberFrom, wholeNumber } from "./common.js";

export const seconds = numberFrom(0, 1_000_000);

export function withAddressFlags(command: Command, heading: string): Command {
  return command
    .optionsGroup(heading)
    .option("--port <n>", "the port to listen on (default: any free one)", wholeNumber(0, 65_535))
    .option("--host <address>", "the address to listen on; any but 127.0.0.1 needs COHABIT_TOKEN")
    .option(
      "--allow-host <name>",
      "another host name by which clients may reach this server; repeatable",
      (name, earlier: string[] = []) => [...earlier, name],
    );
}

/** Adds the flags that `serve` shares with a run that has a `remote` seat. */
export function withServerFlags(command: Command, heading: string): Command {
  const { turnTimeout, returnTimeout } = DEFAULT_LIMITS;
  return withAddressFlags(command, heading)
    .option(
      "--turn-timeout <seconds>",
      `how long a seat may take to answer a turn; 0 for no limit (default: ${turnTimeout})`,
      seconds,
    )
    .option(
      "--return-timeout <seconds>",
      `how long a disconnected client has to reconnect (default: ${returnTimeout})`,
      seconds,
    );
}
