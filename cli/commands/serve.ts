import { once } from "node:events";
import { Command } from "commander";
import { WorkError } from "../../scenarios/disk/errors.js";
import { SPLITS } from "../../scenarios/family.js";
import type { ServeRequest } from "../../server/hosting/host.js";
import type { Served } from "../../server/hosting/serve.js";
import { DEFAULT_LIMITS } from "../../server/live/limits.js";
import { InputError } from "../../sim/errors.js";
import { TRACKS } from "../../sim/observation.js";
import type { Replay } from "../../sim/replay/format.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import {
  choice,
  lawsOption,
  pluginOption,
  seedOption,
  somePath,
  teamOption,
  wholeNumber,
  withConditionFlags,
} from "../flags/common.js";
import { withScoringFlags } from "../flags/executor.js";
import { withModelFlags } from "../flags/model.js";
import { seconds, withServerFlags } from "../flags/server.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, print, printJson } from "../terminal/output.js";

interface ServeFlags extends Omit<ServeRequest, "scenario"> {
  json?: boolean;
  quiet?: boolean;
  untilStdinCloses?: boolean;
}

function noteEnd({ scenario, result, interrupted }: Replay, file: string | undefined): void {
  const how = interrupted ? describeInterruption(interrupted) : result.success ? "Success." : "Failure.";
  note(
    `${scenario.id}: ${how} Progress ${result.progress.toFixed(2)} at tick ${result.ticks}.${file ? ` Saved as ${file}` : ""}`,
  );
}

function announce({ url, watchKey, token, folder }: Served, json: boolean | undefined): void {
  if (json) {
    printJson({ url, watchKey, folder });
    return;
  }
  const secret = token ? "&token=…" : "";
  print(
    `Agents join at   ${url}`,
    `Play at          ${url}/#live${secret}`,
    `Play or watch at ${url}/#live&watch=${watchKey}${secret}`,
  );
  if (token) note("In those links, put the token in place of the dots.");
  note(`${folder ? `Episodes are saved in ${folder}.` : "Nothing is saved."} Press Ctrl-C to stop.`);
}

async function serveUntilStopped(scenario: string | undefined, flags: ServeFlags): Promise<void> {
  const { serve } = await import("../../server/hosting/serve.js");
  await interruptibly(async (signal) => {
    const stopped = [once(signal, "abort"), ...(flags.untilStdinCloses ? [once(process.stdin.resume(), "end")] : [])];
    // Shut down cleanly when the terminal closes (SIGHUP), so that running episodes are saved.
    stopped.push(new Promise((stop) => process.on("SIGHUP", () => stop([]))));
    const served = await serve(
      { scenario, ...flags },
      {
        onEnd: flags.quiet ? () => {} : noteEnd,
        onError: (error) =>
          note(
            `error: ${error instanceof InputError || error instanceof WorkError ? error.message : (error as Error).stack}`,
          ),
      },
    );
    announce(served, flags.json);
    await Promise.race(stopped);
    await served.close();
  }).finally(() => flags.untilStdinCloses && process.stdin.destroy());
  // Ctrl-C is the normal way to stop a server, so it counts as success.
  process.exitCode = 0;
}

export function serveCommand(): Command {
  const { maxEpisodes, maxRate, seatTimeout } = DEFAULT_LIMITS;
  const command = new Command("serve")
    .description("host episodes for agents, trainers and people; the flags are defaults that a client may override")
    .argument("[scenario]", "a family, a scenario file or a folder of them (default: transport)", somePath)
    .addOption(teamOption("remote,scripted", "remote, person"))
    .addOption(choice("--split <split>", "which of a family's tasks (default: val)", SPLITS))
    .addOption(choice("--track <track>", "whether agents are given options and the goal (default: guided)", TRACKS))
    .addOption(seedOption())
    .option("--harness <name|file>", "the harness of remote seats and language models (default: base)", somePath)
    .addOption(lawsOption())
    .option("--out <dir>", "where replays are saved (default: served)", somePath)
    .option("--no-save", "save no replay")
    .addOption(pluginOption())
    .option("--quiet", "do not print a line for each episode")
    .option("--until-stdin-closes", "also stop when standard input closes, as it does when a parent process dies")
    .option("--json", 'print {"url": …} as the first line')
    .action(serveUntilStopped);
  withServerFlags(withScoringFlags(command), "Listening:")
    .option("--seat-timeout <seconds>", `how long an open seat waits for a player (default: ${seatTimeout})`, seconds)
    .option(
      "--max-episodes <n>",
      `the most episodes in progress at once (default: ${maxEpisodes})`,
      wholeNumber(1, 10_000),
    )
    .option(
      "--max-rate <n>",
      `the most commands a second from each connection (default: ${maxRate})`,
      wholeNumber(1, 1_000_000),
    );
  return withModelFlags(withConditionFlags(command));
}
