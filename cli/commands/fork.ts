import { resolve } from "node:path";
import { Command } from "commander";
import type { ForkRequest } from "../../server/replays/fork.js";
import type { Replay } from "../../sim/replay/format.js";
import { lawsOption, pluginOption, somePath, teamOption, wholeNumber } from "../flags/common.js";
import { withScoringFlags } from "../flags/executor.js";
import { filesNamedBy } from "../flags/input-files.js";
import { noteUsage, withModelFlags } from "../flags/model.js";
import { oneLine, print, printJson } from "../terminal/output.js";
import { withFreshReplyCache } from "../terminal/reply-cache.js";

interface ForkFlags extends ForkRequest {
  json?: boolean;
}

/** The simulator's feedback if it refused this decision's command. That is no error, but the user wants to know. */
function refusalOf({ decisions, events }: Replay, index: number): string | null {
  const { agent, tick } = decisions[index]!;
  const result = events.find((event) => event.type === "result" && event.agent === agent && event.since === tick);
  return result?.type === "result" && result.status === "refused" ? result.feedback : null;
}

async function forkFile(file: string, flags: ForkFlags): Promise<void> {
  const { forkReplay } = await import("../../server/replays/fork.js");
  const { checkOutput, saveOutput } = await import("../../server/disk/output-file.js");
  const inputs = [file, ...filesNamedBy(flags)];
  checkOutput(flags.out, inputs);
  const { original, fork, usage } = await forkReplay(file, flags);
  if (usage) noteUsage(usage);
  saveOutput(flags.out, JSON.stringify(fork), inputs);
  const { tick, agent, command } = fork.decisions[flags.decision]!;
  const was = original.decisions[flags.decision]!.command;
  const refusal = refusalOf(fork, flags.decision);
  if (flags.json) {
    const decision = { index: flags.decision, tick, agent, command, was, refusal };
    return printJson({ ...fork.result, replay: resolve(flags.out), decision, original: original.result });
  }
  const { figure, textTable } = await import("../terminal/tables.js");
  const row = (name: string, { result }: Replay): string[] => [
    name,
    result.success ? "yes" : "no",
    figure(result.progress, 3),
    ...[result.ticks, result.decisions, result.messages, result.hash].map(String),
  ];
  const head = ["", "success", "progress", "ticks", "decisions", "messages", "hash"];
  print(
    oneLine(
      `Decision ${flags.decision}, by ${agent} at tick ${tick}: ${command}${command === was ? "" : ` in place of ${was}`}`,
    ),
    ...(refusal ? [oneLine(`It was refused: ${refusal}`)] : []),
    "",
    textTable([head, row("original", original), row("fork", fork)], [2, 3, 4, 5]),
    "",
    `Wrote ${flags.out}.`,
  );
}

export function forkCommand(): Command {
  const command = new Command("fork")
    .description("continue a replay from one of its decisions, with another command or team")
    .argument("<replay>", "a replay file", somePath)
    .requiredOption("--decision <n>", "where to branch: an index into its decisions, from 0", wholeNumber(0, 1e9))
    .option(
      "--command <text>",
      "the command to give at that decision, such as Explore[kitchen_1] (default: the agent chooses)",
    )
    .addOption(teamOption())
    .option("--harness <name|file>", "the harness for the rest of the episode (default: the replay's)", somePath)
    .addOption(lawsOption())
    .requiredOption("--out <file>", "where to write the new replay", somePath)
    .addOption(pluginOption())
    .option("--json", "print the result as JSON")
    .action((path: string, given: ForkFlags) => withFreshReplyCache(given, (flags) => forkFile(path, flags)));
  return withModelFlags(withScoringFlags(command));
}
