import { setImmediate } from "node:timers/promises";
import { Command } from "commander";
import type { VerifyFailure } from "../../server/replays/verify.js";
import { pluginOption, somePath } from "../flags/common.js";
import { note, oneLine, plural, print, printJson } from "../terminal/output.js";

const FAILURES_SHOWN = 20;

function describe({ replay, tick, description }: VerifyFailure): string {
  if (tick !== null) return oneLine(`${replay}: first differs at tick ${tick}: ${description}`);
  return oneLine(description.includes(replay) ? description : `${replay}: ${description}`);
}

async function verify(path: string, { json, plugin }: { json?: boolean; plugin?: string[] }): Promise<void> {
  const { availableReplays, verifyFile } = await import("../../server/replays/verify.js");
  await (await import("../../server/plugins/load.js")).loadPlugins(plugin);
  const subjects = availableReplays(path, note);
  const bar = (await import("../terminal/progress.js")).progressBar("replays");
  const failures: VerifyFailure[] = [];
  bar.start(subjects.length, 0);
  try {
    for (const subject of subjects) {
      const failure = await verifyFile(subject);
      if (failure) failures.push(failure);
      bar.increment();
      // Yield to the event loop, so that the bar can draw and the physics engines' unused memory can be freed.
      await setImmediate();
    }
  } finally {
    bar.stop();
  }
  if (failures.length > 0) process.exitCode = 1;
  if (json) return printJson({ ok: failures.length === 0, replays: subjects.length, failures });
  const count = plural(subjects.length, "replay");
  if (failures.length === 0) return print(`Verified ${count}: simulating the commands again gives the same episode.`);
  const rest = failures.length > FAILURES_SHOWN ? " Use --json to list them all." : "";
  print(...failures.slice(0, FAILURES_SHOWN).map(describe), `${failures.length} of ${count} failed.${rest}`);
}

export function verifyCommand(): Command {
  return new Command("verify")
    .description("check replays by simulating them again")
    .argument("<path>", "a replay, a run, or a folder of runs", somePath)
    .addOption(pluginOption())
    .option("--json", "print the result as JSON")
    .action(verify);
}
