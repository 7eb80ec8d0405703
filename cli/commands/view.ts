import { once } from "node:events";
import { existsSync } from "node:fs";
import { Command } from "commander";
import { somePath, wholeNumber } from "../flags/common.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";

const DEFAULT_FOLDER = "runs";

interface ViewFlags {
  port?: number;
  json?: boolean;
}

/** Serves the viewer until Ctrl-C. */
export async function view(given: string | undefined, { port = 0, json }: ViewFlags = {}): Promise<void> {
  const { openReplayIndex, ReplayIndex } = await import("../../server/viewer/replay-index.js");
  const { serveViewer } = await import("../../server/viewer/serve.js");
  const defaultIndex = new ReplayIndex(given === undefined && existsSync(DEFAULT_FOLDER) ? DEFAULT_FOLDER : undefined);
  const { replayIndex, listing } =
    given === undefined ? { replayIndex: defaultIndex, listing: defaultIndex.list() } : openReplayIndex(given);
  const server = await serveViewer(replayIndex, port);
  await interruptibly(async (signal) => {
    const { entries, problems, trainings = 0 } = listing;
    const counts = Object.entries({ training: trainings, episode: entries.length });
    const held = counts.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])).join(" and ");
    if (problems.length > 0) note(...problems);
    if (json) printJson({ url: server.url });
    else print(`${held ? `Watch ${held}` : "Open a replay"} at ${server.url}`);
    note("Press Ctrl-C to stop.");
    await once(signal, "abort");
  });
  await server.close();
  // Ctrl-C is the normal way to stop a server, so it counts as success.
  process.exitCode = 0;
}

export function viewCommand(): Command {
  return new Command("view")
    .description("watch replays and training curves in a browser")
    .argument("[path]", `a replay, a run, a training, or a folder of them (default: ${DEFAULT_FOLDER})`, somePath)
    .option("--port <n>", "the port on 127.0.0.1 (default: any free one)", wholeNumber(0, 65_535))
    .option("--json", 'print {"url": …} as the first line')
    .action(view);
}
