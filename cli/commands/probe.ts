import { existsSync } from "node:fs";
import { Command } from "commander";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from "../../server/models/settings.js";
import type { Seat } from "../../server/team/seat.js";
import type { TeamRequest } from "../../server/team/seats.js";
import { InputError } from "../../sim/errors.js";
import type { Effort } from "../../trainer/probe/ask.js";
import type { BuildRequest } from "../../trainer/probe/build.js";
import type { ProbedEpisode } from "../../trainer/probe/format.js";
import { lawsOption, pluginOption, somePath, wholeNumber } from "../flags/common.js";
import { filesNamedBy } from "../flags/input-files.js";
import { noteUsage, withModelFlags } from "../flags/model.js";
import type { ProbeReport } from "../reports/probe.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { withFreshReplyCache } from "../terminal/reply-cache.js";

const DEFAULT_BUILD: BuildRequest = { probes: 50, worlds: 8, seed: 0 };

interface ProbeFlags extends Partial<BuildRequest>, Effort, ModelSettings, Omit<TeamRequest, "team"> {
  model?: string;
  out?: string;
  plugin?: string[];
  json?: boolean;
}

const countOf = (episodes: readonly ProbedEpisode[]): number => episodes.flatMap(({ probes }) => probes).length;

/** Builds and grades probes. Returns undefined if interrupted, but still saves those graded so far. */
async function build(source: string, flags: ProbeFlags): Promise<ProbedEpisode[] | undefined> {
  const { buildProbes } = await import("../../trainer/probe/build.js");
  const { probeFileOf } = await import("../../trainer/probe/format.js");
  const { checkOutput, saveOutput } = await import("../../server/disk/output-file.js");
  const files = (await import("../../server/formats/replay-files.js")).replayFiles(source);
  if (files.length === 0) throw new InputError(`${source} has no finished episode. Finish the run first.`);
  const inputs = [source, ...filesNamedBy(flags)];
  if (flags.out) checkOutput(flags.out, inputs);
  const request = { ...DEFAULT_BUILD, ...flags };
  const bar = (await import("../terminal/progress.js")).progressBar("probes graded");
  bar.start(request.probes, 0);
  return interruptibly(async (signal) => {
    const episodes = await buildProbes(files, request, { signal, onProbe: () => bar.increment() }).finally(() =>
      bar.stop(),
    );
    const found = plural(countOf(episodes), "probe");
    if (countOf(episodes) < request.probes)
      note(signal.aborted ? `Stopped at ${found}.` : `Only ${found} could be found.`);
    if (flags.out && episodes.length > 0) {
      saveOutput(flags.out, JSON.stringify(probeFileOf(episodes)), inputs);
      note(`Wrote ${flags.out}.`);
    }
    return signal.aborted ? undefined : episodes;
  });
}

/** Sends the model a test request. Grading takes minutes, so a wrong URL, key or name should fail first. */
async function checkModel(seat: Seat, flags: ProbeFlags): Promise<void> {
  const models = new (await import("../../server/models/models.js")).Models({ ...flags, llmCache: false });
  const model = models.modelFor(seat);
  await model({ messages: [{ role: "user", content: "Say OK." }], seed: 0 }).finally(() => models.close());
}

async function probesOf(source: string, flags: ProbeFlags, seat?: Seat): Promise<ProbedEpisode[] | undefined> {
  const { isFolder, readDocument } = await import("../../server/disk/files.js");
  const { PROBES_FORMAT, parseProbes } = await import("../../trainer/probe/format.js");
  const isProbes = (data: unknown): boolean => (data as { format?: unknown } | null)?.format === PROBES_FORMAT;
  const { unkeptEpisode } = await import("../../server/formats/replay-files.js");
  const isReplay = /\.gz$/i.test(source) || unkeptEpisode(source) !== undefined;
  const saved = !isReplay && !isFolder(source) && readDocument(source, (data) => isProbes(data) && parseProbes(data));
  if (!saved) {
    if (flags.out && existsSync(flags.out) && isFolder(flags.out))
      throw new InputError(`${flags.out} is a folder. Give --out a file.`);
    if (seat) await checkModel(seat, flags);
    return build(source, flags);
  }
  const unused = (["probes", "worlds", "seed", "out"] as const).find((flag) => flags[flag] !== undefined);
  if (unused) throw new InputError(`--${unused} is for building probes, and ${source} has them built. Leave it out.`);
  return saved.episodes;
}

async function ask(seat: Seat, episodes: readonly ProbedEpisode[], flags: ProbeFlags): Promise<ProbeReport["model"]> {
  const { askProbes, probingHarness } = await import("../../trainer/probe/ask.js");
  const { summariseResults } = await import("../../trainer/probe/summary.js");
  const models = new (await import("../../server/models/models.js")).Models(flags);
  const harness = probingHarness(seat.harness, flags);
  const { thinkers, deliberations, rounds } = harness.deliberation;
  const concurrency = Math.ceil(
    (flags.concurrency ?? DEFAULT_MODEL_SETTINGS.concurrency) / Math.min(thinkers, deliberations),
  );
  const bar = (await import("../terminal/progress.js")).progressBar("probes asked");
  bar.start(countOf(episodes), 0);
  try {
    const results = await askProbes(models.modelFor(seat), harness, episodes, {
      concurrency,
      onResult: () => bar.increment(),
    });
    return { name: seat.policy, harness: harness.name, thinkers, deliberations, rounds, ...summariseResults(results) };
  } finally {
    bar.stop();
    await models.close();
    noteUsage(models.usage);
  }
}

async function probe(source: string, flags: ProbeFlags): Promise<void> {
  if (!flags.model && !flags.out && flags.llmUrl) throw new InputError("Name the server's model with --model.");
  const { seatsOf } = await import("../../server/team/seats.js");
  const team = flags.model && [flags.model.replace(/^(?!ll?m:)/, "llm:")];
  await (await import("../../server/plugins/load.js")).loadPlugins(flags.plugin);
  const [seat] = team ? seatsOf({ harness: "heavy", ...flags, team }) : [];
  await (await import("../../sim/init.js")).init();
  const episodes = await probesOf(source, flags, seat);
  if (!episodes) return;
  const model = seat && (await withFreshReplyCache(flags, (cached) => ask(seat, episodes, cached)));
  const report = { ...(await import("../../trainer/probe/summary.js")).summariseProbes(episodes), model };
  if (flags.json) printJson(report);
  else print(...(await import("../reports/probe.js")).probesAsText(report));
}

export function probeCommand(): Command {
  const command = new Command("probe")
    .description(
      "grade the options of recorded decisions by simulating each, and test a language model on those decisions",
    )
    .argument("<source>", "a run or a replay to build probes from, or a file of probes", somePath)
    .option("--probes <n>", `how many probes to build (default: ${DEFAULT_BUILD.probes})`, wholeNumber(1, 10_000))
    .option(
      "--worlds <n>",
      `how many possible worlds, consistent with what the agent knew, to grade each probe in (default: ${DEFAULT_BUILD.worlds})`,
      wholeNumber(2, 256),
    )
    .option(
      "--seed <n>",
      "the seed for drawing decisions and worlds (default: 0)",
      wholeNumber(0, Number.MAX_SAFE_INTEGER),
    )
    .option("--out <file>", "where to save the probes", somePath)
    .option("--model <name>", "the model to ask: a server's name for it, or lm:MODEL")
    .option("--harness <name|file>", "the harness that writes the prompts (default: heavy)", somePath)
    .addOption(lawsOption())
    .option(
      "--thinkers <k>",
      "how many independent answers the model gives (default: the harness's, or 8)",
      wholeNumber(2, 64),
    )
    .option(
      "--deliberations <k>",
      "how many model calls weigh those answers and choose (default: the harness's)",
      wholeNumber(1, 64),
    )
    .option("--rounds <n>", "how many rounds of deliberation (default: the harness's)", wholeNumber(1, 8))
    .addOption(pluginOption())
    .option("--json", "print the figures as JSON")
    .action(probe);
  return withModelFlags(command);
}
