import type { Command } from "commander";
import { SPLITS } from "../../scenarios/family.js";
import { DEFAULT_LIMITS } from "../../server/live/limits.js";
import { TRACKS } from "../../sim/observation.js";
import {
  choice,
  lawsOption,
  numberFrom,
  pluginOption,
  seedOption,
  somePath,
  teamOption,
  wholeNumber,
} from "./common.js";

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

/** Adds the argument and the flags with which `serve` and `mcp` set up and save episodes. */
export function withHostingFlags(command: Command): Command {
  return command
    .argument("[scenario]", "a family, a scenario file or a folder of them (default: transport)", somePath)
    .addOption(teamOption("remote,scripted", "remote, person"))
    .addOption(choice("--split <split>", "which of a family's tasks (default: val)", SPLITS))
    .addOption(choice("--track <track>", "whether agents are given options and the goal (default: guided)", TRACKS))
    .addOption(seedOption())
    .option("--harness <name|file>", "the harness of remote seats and language models (default: base)", somePath)
    .addOption(lawsOption())
    .option("--out <dir>", "where replays are saved (default: served)", somePath)
    .option("--no-save", "save no replay")
    .addOption(pluginOption());
}

/** Adds the flags that `serve` shares with a run that has a `remote` seat. */
export function withServerFlags(command: Command, heading: string): Command {
  const { turnTimeout, returnTimeout } = DEFAULT_LIMITS;
  const overStdio = command.name() === "mcp" ? "; over stdio, 0" : "";
  return withAddressFlags(command, heading)
    .option(
      "--turn-timeout <seconds>",
      `how long a seat may take to answer a turn; 0 for no limit (default: ${turnTimeout}${overStdio})`,
      seconds,
    )
    .option(
      "--return-timeout <seconds>",
      `how long a disconnected client has to reconnect (default: ${returnTimeout})`,
      seconds,
    );
}
