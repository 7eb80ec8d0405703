import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import type { StoredTerms } from "../../server/runs/request.js";
import type { Judge } from "../../trainer/harnesses/refine/judges.js";
import type { SearchSetup } from "../../trainer/harnesses/search-setup.js";
import { numberFrom, somePath, wholeNumber } from "../flags/common.js";
import { type SearchFlags, taskCount, withSearchFlags } from "../flags/harness-search.js";
import { noteUsage } from "../flags/model.js";
import { noteIfKilled } from "../terminal/interrupt.js";
import { note } from "../terminal/output.js";
import { howToResume, noteWaiting, resumeOption, stoppedBy } from "../terminal/resume.js";

interface HarnessRefineFlags extends SearchFlags {
  readonly judge: string;
  readonly iterations: number;
  readonly threshold: number;
  readonly patience: number;
  readonly reportEpisodes: number;
  readonly test?: boolean;
}

function judgeName(text: string): string {
  if (/^(?:paired$|people$|llm:\S)/.test(text)) return text;
  throw new InvalidArgumentError("Give paired, people, or llm: and a model's name.");
}

async function judgeFor({ judge, out }: HarnessRefineFlags, setup: SearchSetup): Promise<Judge> {
  const { modelJudge, pairedJudge, peopleJudge } = await import("../../trainer/harnesses/refine/judges.js");
  const { revisionFolder } = await import("../../trainer/harnesses/refine/folder.js");
  if (judge === "people") return peopleJudge((iteration) => join(revisionFolder(out, iteration), "pairs"));
  return judge === "paired" ? pairedJudge : modelJudge(setup.modelNamed(judge));
}

async function refineOn(setup: SearchSetup, flags: HarnessRefineFlags): Promise<void> {
  const { out, episodes, valEpisodes, reportEpisodes, iterations, threshold, patience, test, seed = 0 } = flags;
  const { plan, base: first, analyst } = setup;
  const { splitTasks } = await import("../../trainer/harnesses/splits.js");
  const [trainTasks = [], valTasks = [], tasks = []] = splitTasks(plan.tasks, [episodes, valEpisodes, reportEpisodes], {
    test,
  });
  const judge = await judgeFor(flags, setup);
  const { termsOf } = await import("../../server/formats/run-terms.js");
  const terms = {
    ...termsOf(plan.manifest),
    episodes,
    valEpisodes,
    threshold,
    analyst: analyst.name,
    judge: flags.judge,
  };
  const { unverifiable } = await import("../../server/team/stored.js");
  const resuming = {
    unverifiable: [...plan.unverifiable, ...unverifiable([flags.analyst, flags.judge])],
    resume: flags.resume,
  };
  const { openRefinement } = await import("../../trainer/harnesses/refine/folder.js");
  const { noteIteration, reportRefinement, reportUnjudged } = await import("../reports/harness.js");
  const folder = await openRefinement({ ...resuming, folder: out }, first, terms, () => noteWaiting(out));
  const stopped = `What was finished is saved in ${out}. ${howToResume(resuming, flags)}`;
  noteIfKilled(stopped);
  try {
    const { record } = folder;
    let noted = record.iterations.length;
    if (noted > 0) note(`${out} already has ${noted} of the iterations.`);
    const save = (): void => {
      folder.save(record);
      if (record.iterations.length > noted) noteIteration(record.iterations[noted]!, ++noted);
    };
    const heldOut = { split: test ? "test" : "held-out", tasks };
    const settings = { first, trainTasks, valTasks, heldOut, judge, seed, iterations, threshold, patience, save };
    const outcome = await (await import("../../trainer/harnesses/refine/loop.js")).refine(record, {
      ...setup,
      ...settings,
    });
    if (typeof outcome === "string") reportRefinement(record, outcome, flags);
    else reportUnjudged(outcome, flags, howToResume(resuming, flags));
  } catch (error) {
    throw stoppedBy(error, stopped);
  } finally {
    await folder.close();
  }
}

async function refine(scenario: string, flags: HarnessRefineFlags): Promise<void> {
  const { readRefinement } = await import("../../trainer/harnesses/refine/folder.js");
  const { openSearchSetup } = await import("../../trainer/harnesses/search-setup.js");
  const stored = readRefinement(flags.out)?.terms as StoredTerms | undefined;
  const setup = await openSearchSetup({ ...flags, scenario, stored, folder: flags.out });
  try {
    await refineOn(setup, flags);
  } finally {
    await setup.close();
    noteUsage(setup.usage);
  }
}

export function refineCommand(): Command {
  const command = new Command("refine")
    .description("improve a harness, one judged revision at a time")
    .requiredOption("--out <dir>", "the folder for the revisions and their verdicts", somePath)
    .addOption(resumeOption())
    .option(
      "--judge <paired|people|llm:MODEL>",
      "who compares a revision with the harness before it",
      judgeName,
      "paired",
    )
    .option("--iterations <n>", "the most revisions", wholeNumber(1, 30), 5)
    .option("--threshold <share>", "the win rate under which a revision has lost", numberFrom(0, 1), 0.5)
    .option("--patience <n>", "stop after this many revisions in a row fall under --threshold", wholeNumber(1, 30), 2)
    .option("--report-episodes <n>", "how many held-out tasks the first and last harnesses play", taskCount, 100)
    .option("--test", "report on the test split, not on fresh validation houses")
    .action(refine);
  return withSearchFlags(command);
}
