import { join } from "node:path";
import { Command } from "commander";
import type { StudyCell, StudyControls } from "../../trainer/study/run.js";
import type { StudyTable } from "../../trainer/study/table.js";
import { withAnalystFlags } from "../flags/analyst.js";
import { pluginOption, somePath } from "../flags/common.js";
import { withExecutorFlags } from "../flags/executor.js";
import { dryRunOption, noteUsage } from "../flags/model.js";
import { shardOption } from "../flags/shard.js";
import { interruptibly, noteIfKilled } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { howToResume, noteWaiting, resumeOption, stoppedBy } from "../terminal/resume.js";

type StudyFlags = StudyControls & { out: string; json?: boolean; dryRun?: boolean };

const PROGRESS: StudyControls = {
  onNotice: note,
  onTrained: ({ name }, seed, { episodes, seconds }) =>
    note(`Seed ${seed}, ${name}: trained on ${plural(episodes, "rollout")} in ${Math.round(seconds)} s.`),
  onEvaluated({ name }, seed, evaluation, outcomes) {
    const successes = outcomes.filter(({ success }) => success).length;
    note(`Seed ${seed}, ${name}: ${successes} of ${outcomes.length} succeed in ${evaluation.name}.`);
  },
};

async function runFile(file: string, flags: StudyFlags): Promise<void> {
  const { loadPlugins } = await import("../../server/plugins/load.js");
  const { fileNameOf } = await import("../../server/disk/names.js");
  const { curvesFigure, successFigure } = await import("../../trainer/study/figures.js");
  const { readStudy } = await import("../../trainer/study/file.js");
  const { StudyFolder } = await import("../../trainer/study/folder.js");
  const { meterFor, runStudy, unverifiableIn } = await import("../../trainer/study/run.js");
  const { tableOf } = await import("../../trainer/study/table.js");
  const { asCsv, asLatex, asMarkdown, asText } = await import("../reports/study.js");
  await loadPlugins(flags.plugin);
  const [study, { out }] = [readStudy(file), flags];
  const meter = meterFor(study, flags);
  if (flags.dryRun) {
    const { estimateStudy } = await import("../../trainer/study/estimate.js");
    const { printEstimates } = await import("../reports/estimate.js");
    if (study.rows.some(({ episodes }) => episodes > 0))
      note("The estimate covers the evaluations, and not the trainings.");
    return printEstimates(await estimateStudy(study, flags, meter.prices), flags.json);
  }
  const folder = await StudyFolder.open(out, () => noteWaiting(out), flags.shard);
  const lost = folder.lock.signal;
  let table: StudyTable | undefined;
  const onSeed = (cells: readonly StudyCell[]): void => {
    table = tableOf(study, cells, meter.prices);
    folder.save("table.json", `${JSON.stringify(table, null, 2)}\n`);
    folder.save("table.md", `${asMarkdown(table)}\n`);
    folder.save("table.csv", `${asCsv(table)}\n`);
    folder.save("table.tex", `${asLatex(table)}\n`);
    const curves = curvesFigure(cells);
    if (curves) folder.save("curves.svg", curves);
    for (const each of table.evaluations) {
      folder.save(`success-${fileNameOf(each.name)}.svg`, successFigure(each));
    }
  };
  const unverifiable = unverifiableIn(study, flags);
  const stopped = `Stopped, with all so far saved in ${out}. ${howToResume({ unverifiable }, flags)}`;
  noteIfKilled(stopped);
  await interruptibly((stop) =>
    runStudy(study, folder, { ...flags, ...PROGRESS, meter, onSeed, signal: AbortSignal.any([stop, lost]) }),
  )
    .finally(folder.lock.release)
    .finally(() => noteUsage(meter.usage))
    .catch((error) => Promise.reject(stoppedBy(error, stopped)));
  lost.throwIfAborted();
  if (process.exitCode) return note(stopped);
  if (flags.shard) {
    const change = unverifiable.length > 0 ? "with --resume in place of --shard" : "without --shard";
    note(`This shard is done. When all are, the same command ${change} writes the table.`);
    return flags.json ? printJson({ shard: flags.shard }) : undefined;
  }
  if (flags.json) printJson(table);
  else print(asText(table!), `The table is in ${join(out, "table.md")}, with CSV, LaTeX, JSON and plots beside it.`);
}

export function studyCommand(): Command {
  const command = new Command("study")
    .description("compare training methods or agents over several seeds, and write the table and plots")
    .argument("<file>", "the study, in YAML", somePath)
    .requiredOption("--out <dir>", "the study's folder", somePath)
    .addOption(resumeOption())
    .addOption(dryRunOption())
    .option("--test", "also play the evaluations that are on a test split")
    .addOption(shardOption())
    .addOption(pluginOption())
    .option("--json", "print the table as JSON")
    .action(runFile);
  return withAnalystFlags(withExecutorFlags(command, { hasLearner: true }));
}
