import { once } from "node:events";
import { Command } from "commander";
import type { ServeRequest } from "../../server/hosting/host.js";
import type { Served } from "../../server/hosting/serve.js";
import { DEFAULT_LIMITS } from "../../server/live/limits.js";
import { wholeNumber, withConditionFlags } from "../flags/common.js";
import { withScoringFlags, workersOption } from "../flags/executor.js";
import { noteUsage, withModelFlags } from "../flags/model.js";
import { seconds, withHostingFlags, withServerFlags } from "../flags/server.js";
import { note, print, printJson } from "../terminal/output.js";
import { noteEnd, noteError, serveUntilStopped } from "../terminal/serving.js";

interface ServeFlags extends Omit<ServeRequest, "scenario"> {
  json?: boolean;
  quiet?: boolean;
  untilStdinCloses?: boolean;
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

async function serveAction(scenario: string | undefined, flags: ServeFlags): Promise<void> {
  const { serve } = await import("../../server/hosting/serve.js");
  const meter = new (await import("../../server/models/meter.js")).Meter(flags);
  await serveUntilStopped(async () => {
    const finished = flags.untilStdinCloses ? once(process.stdin.resume(), "end") : undefined;
    const served = await serve(
      { scenario, ...flags, meter },
      { onEnd: flags.quiet ? () => {} : noteEnd, onError: noteError },
    );
    announce(served, flags.json);
    return { finished, close: served.close };
  }).finally(() => flags.untilStdinCloses && process.stdin.destroy());
  noteUsage(meter.usage);
}

export function serveCommand(): Command {
  const { maxEpisodes, maxRate, seatTimeout } = DEFAULT_LIMITS;
  const command = withHostingFlags(new Command("serve"))
    .description("host episodes for agents, trainers and people; the flags are defaults that a client may override")
    .addOption(workersOption())
    .option("--quiet", "do not print a line for each episode")
    .option("--until-stdin-closes", "also stop when standard input closes, as it does when a parent process dies")
    .option("--json", 'print {"url": …} as the first line')
    .action(serveAction);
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
