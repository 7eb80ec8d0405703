import { Command } from "commander";
import type { AnalystSettings } from "../../trainer/analyst/open.js";
import type { BreakCount, LawBreaks } from "../../trainer/laws/evidence.js";
import type { Evidence, LearnedLaws } from "../../trainer/laws/learn.js";
import { withAnalystFlags } from "../flags/analyst.js";
import { episodesOption, pluginOption, somePath, wholeNumber } from "../flags/common.js";
import { noteUsage } from "../flags/model.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { withFreshReplyCache } from "../terminal/reply-cache.js";

const DEFAULTS = { most: 3, episodes: 200 };
const MAX_LEARNED_LAWS = 20;
const MEASURE_DESCRIPTIONS = {
  final: "Episodes end worse after a break",
  near: "Prospects worsen soon after a break",
  waste: "Such commands come to nothing",
  omission: "Episodes stall and fail with this left undone",
};

interface LawsFlags extends AnalystSettings {
  out: string;
  val?: string;
  most?: number;
  episodes?: number;
  allowTest?: boolean;
  analyst?: string;
  plugin?: string[];
  json?: boolean;
}

const rateOf = ({ broken, tested }: BreakCount): string =>
  tested > 0 ? `${Math.round((100 * broken) / tested)}%` : "none";

function tallyLine(where: string, { broken, tested, episodes, episodesBroken, better, worse }: LawBreaks): string {
  const halves = `${rateOf(worse)} in the worse half, ${rateOf(better)} in the better`;
  return `${where}: broken at ${broken} of ${plural(tested, "chance")} (${halves}), in ${episodesBroken} of ${plural(episodes, "episode")}.`;
}

function evidenceLines({ learning, validation, search }: Evidence): string[] {
  if (!learning || !validation) return ["It names no facts, so it cannot be checked."];
  const { example } = learning;
  const strengths = search && `${search.strength.toFixed(1)} standard errors, and ${search.validated.toFixed(1)}`;
  return [
    ...(search ? [`${MEASURE_DESCRIPTIONS[search.measure]}: ${strengths} on the held-out tasks.`] : []),
    tallyLine("Studied", learning),
    ...(validation.episodes > 0 ? [tallyLine("Held out", validation)] : []),
    ...(example ? [`For example ${example.command}, at decision ${example.step} of ${example.task}.`] : []),
  ];
}

function report({ laws, evidence, rejected, explanations }: LearnedLaws): string[] {
  const sections = laws.flatMap(({ text, avoid, prefer }, index) => {
    const condition = avoid ?? prefer;
    const check = condition ? [`${avoid ? "avoid" : "prefer"}: ${JSON.stringify(condition)}`] : [];
    return [
      `Law ${index + 1}: ${text}`,
      ...[...check, ...evidenceLines(evidence[index]!)].map((line) => `  ${line}`),
      "",
    ];
  });
  const rest = explanations
    ? `Explanations: ${explanations.supported} borne out, ${explanations.dropped} dropped. Replies that could not be read: ${explanations.unreadable}. Laws not usable as given: ${rejected}.`
    : `Candidates that did not hold on the held-out tasks: ${rejected}.`;
  return [...(laws.length > 0 ? sections : ["No law was found. More episodes may show one."]), rest];
}

async function learn(run: string, flags: LawsFlags): Promise<void> {
  const { out, val, most = DEFAULTS.most, episodes = DEFAULTS.episodes, allowTest } = flags;
  const { loadPlugins } = await import("../../server/plugins/load.js");
  const { checkOutput, saveOutput } = await import("../../server/disk/output-file.js");
  const { openAnalyst } = await import("../../trainer/analyst/open.js");
  const { lawsFileText } = await import("../../trainer/laws/file.js");
  const { learnLaws } = await import("../../trainer/laws/learn.js");
  const { tracesFrom } = await import("../../trainer/laws/runs.js");
  const inputs = [run, val, ...(flags.plugin ?? [])];
  checkOutput(out, inputs);
  await loadPlugins(flags.plugin);
  const analyst = await openAnalyst(flags.analyst, flags);
  const study = async () => {
    const read = await tracesFrom(run, { val, episodes, allowTest, isSearch: !analyst.model });
    note(`Studying ${plural(read.traces.length, "episode")}, with ${read.validation.length} more held out.`);
    return learnLaws({ ...read, analyst, most });
  };
  const learned = await study().finally(() => {
    if (analyst.usage) noteUsage(analyst.usage);
    return analyst.close();
  });
  saveOutput(out, lawsFileText(out, learned.laws), inputs);
  if (flags.json) printJson({ out, analyst: analyst.name, ...learned });
  else print(...report(learned), `Wrote ${out}.`);
}

export function lawsCommand(): Command {
  const learning = new Command("learn")
    .description("find a few laws in what a team does wrong, and write a file that --laws reads")
    .argument("<run>", "a run folder", somePath)
    .requiredOption("--out <file>", "the laws file, such as laws.yaml", somePath)
    .option("--val <run>", "a run of other tasks to check the laws on (default: a third of the houses)", somePath)
    .option("--most <n>", `how many laws at most (default: ${DEFAULTS.most})`, wholeNumber(1, MAX_LEARNED_LAWS))
    .addOption(episodesOption(`the most episodes to read from each run (default: ${DEFAULTS.episodes})`))
    .option("--allow-test", "accept a run of a test split")
    .addOption(pluginOption())
    .option("--json", "print the laws and their evidence as JSON")
    .action((path: string, given: LawsFlags) => withFreshReplyCache(given, (flags) => learn(path, flags)));
  return new Command("laws").description("learn laws from a team's failures").addCommand(withAnalystFlags(learning));
}
