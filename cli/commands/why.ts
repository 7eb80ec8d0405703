import { Command } from "commander";
import { DEFAULT_MODEL_SETTINGS } from "../../server/models/settings.js";
import { InputError } from "../../sim/errors.js";
import type { AnalystSettings } from "../../trainer/analyst/open.js";
import { withAnalystFlags } from "../flags/analyst.js";
import { episodesOption, indexOption, pluginOption, somePath } from "../flags/common.js";
import { noteUsage } from "../flags/model.js";
import { note, oneLine, print, printJson } from "../terminal/output.js";
import { withFreshReplyCache } from "../terminal/reply-cache.js";

const PROBLEMS_SHOWN = 5;

interface WhyFlags extends AnalystSettings {
  analyst?: string;
  episodes?: number;
  index?: number[];
  plugin?: string[];
  json?: boolean;
}

async function why(path: string, flags: WhyFlags): Promise<void> {
  if (flags.llmUrl && !flags.analyst?.startsWith("llm:"))
    throw new InputError("Name the server's model, as in --analyst llm:MODEL.");
  await (await import("../../server/plugins/load.js")).loadPlugins(flags.plugin);
  const chosen = flags.index && new Set(flags.index);
  const files = (await import("../../server/replays/verify.js"))
    .availableReplays(path, note)
    .filter(({ listed }) => !chosen || (listed && chosen.has(listed.row.index)))
    .map(({ file }) => file)
    .slice(0, flags.episodes);
  if (chosen && files.length === 0) throw new InputError(`No run in ${path} has played those tasks. Change --index.`);
  const { explainEpisodes } = await import("../../trainer/analyst/why.js");
  const analyst = await (await import("../../trainer/analyst/open.js")).openAnalyst(flags.analyst, flags);
  const concurrency = analyst.model ? (flags.concurrency ?? DEFAULT_MODEL_SETTINGS.concurrency) : 1;
  const bar = (await import("../terminal/progress.js")).progressBar("episodes");
  bar.start(files.length, 0);
  const report = await explainEpisodes(files, analyst, { concurrency, onEpisode: () => bar.increment() }).finally(
    async () => {
      bar.stop();
      await analyst.close();
      if (analyst.usage) noteUsage(analyst.usage);
    },
  );
  const { problems } = report;
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) note(oneLine(problem));
  if (problems.length > PROBLEMS_SHOWN)
    note(`…and ${problems.length - PROBLEMS_SHOWN} more. Use --json to list them all.`);
  if (flags.json) printJson(report);
  else print(...(await import("../reports/why.js")).whyAsText(report));
}

export function whyCommand(): Command {
  const command = new Command("why")
    .description("diagnose a team's errors, and rank them by how strongly they are associated with failure")
    .argument("<path>", "a run, a replay, or a folder of either", somePath)
    .addOption(episodesOption("analyse only the first N episodes (default: all)"))
    .addOption(indexOption("analyse only a run's episodes of these tasks"))
    .addOption(pluginOption())
    .option("--json", "print the report as JSON")
    .action((path: string, given: WhyFlags) => withFreshReplyCache(given, (flags) => why(path, flags)));
  return withAnalystFlags(command);
}
