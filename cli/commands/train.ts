import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import type { Metrics } from "../../server/formats/training-folder.js";
import type { TrainingPlan } from "../../trainer/core/plan.js";
import { budgetOf, DEFAULT_ITERATIONS, DEFAULT_MINUTES } from "../../trainer/training/budget.js";
import type { TrainingRequest } from "../../trainer/training/plan.js";
import type { TrainingControls } from "../../trainer/training/train.js";
import { withAnalystFlags } from "../flags/analyst.js";
import {
  episodesOption,
  lawsOption,
  names,
  numberFrom,
  pluginOption,
  somePath,
  wholeNumber,
  withConditionFlags,
} from "../flags/common.js";
import { withExecutorFlags } from "../flags/executor.js";
import { noteUsage } from "../flags/model.js";
import { interruptibly, noteIfKilled } from "../terminal/interrupt.js";
import { note, print, printJson } from "../terminal/output.js";
import { howToResume, noteWaiting, resumeOption, stoppedBy } from "../terminal/resume.js";

type Flags = Omit<TrainingRequest, "scenarios"> & TrainingControls & { json?: boolean };

/**
 * Lets a second Ctrl-C kill the process, in case a partner's code hangs; the checkpoint is safe. It waits a second first,
 * because npm forwards a duplicate of the first Ctrl-C.
 */
function allowKilling(): void {
  note("Stopping. Interrupt again if it takes too long.");
  const kill = (): boolean => process.kill(process.pid, "SIGKILL");
  setTimeout(() => process.once("SIGINT", kill).once("SIGTERM", kill), 1000).unref();
}

function learnerName(text: string): string {
  if (/^(?:network$|lm:\S)/.test(text)) return text;
  throw new InvalidArgumentError("Give network, or lm: and a Hugging Face model's name or folder.");
}

function noteOddities(plan: TrainingPlan, flags: Flags): void {
  if (flags.val === undefined && (plan.probes || plan.validation.some(({ count }) => count < Infinity))) {
    note("Files have no val split, so they are validated on the tasks that they train on. Give others with --val.");
  }
  if (plan.recipe.lm && (flags.workers ?? flags.policyServer) !== undefined)
    note("--workers and --policy-server do nothing for a language model. Use --concurrency.");
  if (plan.recipe.lm && flags.tokenBudget !== undefined)
    note("--token-budget counts only an --analyst's tokens, and not those of the model in training.");
  if (!plan.recipe.lm && (flags.learnerUrl ?? flags.batchTokens) !== undefined)
    note("--learner-url and --batch-tokens do nothing without --learner lm:MODEL.");
}

async function report(
  { folder, recipe, sources }: TrainingPlan,
  rows: readonly Metrics[],
  scenario: string,
  flags: Flags,
): Promise<void> {
  const { ADAPTER_FOLDER, LAWS_FILE, POLICY_FILE } = await import("../../server/formats/training-folder.js");
  if (rows.length > 1 && rows.every(({ policyVersion }) => policyVersion === rows[0]!.policyVersion)) {
    note(
      "No episode gave anything to learn from, so the weights are unchanged. Warm up with --method imitate, and give that to --init.",
    );
  }
  const policy = join(folder, recipe.lm ? ADAPTER_FOLDER : POLICY_FILE);
  if (flags.json) return printJson({ folder, policy, metrics: rows.at(-1) });
  const laws = existsSync(join(folder, LAWS_FILE)) ? join(folder, LAWS_FILE) : undefined;
  const isPlain =
    !(laws || flags.laws || flags.harness || flags.plugin) &&
    /^[\w./-]+$/.test(policy) &&
    sources[0]?.count === Infinity;
  const seat = `${recipe.lm ? "lm" : "onnx"}:${policy}`;
  print(
    `The ${recipe.lm ? "adapter" : "network"} is in ${policy}${laws ? `, and its laws in ${laws}` : ""}.`,
    isPlain
      ? `Play it with: cohabit run ${scenario} --team ${seat},${seat}`
      : `In --team, it is ${seat}${flags.harness ? ". Play it under the same --harness." : ""}`,
  );
}

async function train(scenarios: string[], flags: Flags): Promise<void> {
  const { planTraining } = await import("../../trainer/training/plan.js");
  const { train } = await import("../../trainer/training/train.js");
  const { TrainingDisplay } = await import("../reports/train-display.js");
  const { Diverged } = await import("../../trainer/core/learner.js");
  const meter = new (await import("../../server/models/meter.js")).Meter(flags);
  const plan = await planTraining({ ...flags, scenarios });
  const { folder } = plan;
  noteOddities(plan, flags);
  const budget = budgetOf(flags, plan.recipe);
  const display = new TrainingDisplay(budget);
  const stopped = `Stopped, with all so far saved in ${folder}. ${howToResume(plan, flags)}`;
  noteIfKilled(stopped);
  let isBegun = false;
  const rows = await interruptibly((signal) => {
    signal.addEventListener("abort", allowKilling);
    return train(plan, {
      ...flags,
      ...budget,
      meter,
      began: 0,
      signal,
      onWait: () => noteWaiting(folder),
      onNotice: note,
      onPlaced: (placement) => note(`The model is loaded: ${placement}.`),
      onResume(earlier) {
        isBegun = true;
        if (earlier.length > 0)
          note(
            `${folder} is at iteration ${earlier.at(-1)!.iteration}, after ${Math.round(earlier.at(-1)!.seconds)} s.`,
          );
        note(`Watch it learn with: cohabit view ${folder}`);
      },
      onIteration: (row) => display.show(row),
    });
  })
    .finally(() => {
      display.stop();
      noteUsage(meter.usage);
    })
    .catch((error) => {
      // Resuming a training that has diverged would only repeat that.
      throw isBegun && !(error.cause instanceof Diverged) ? stoppedBy(error, stopped) : error;
    });
  if (process.exitCode) return note(stopped);
  await report(plan, rows, scenarios[0]!, flags);
}

export function trainCommand(): Command {
  const more = (path: string, earlier: string[] = []): string[] => [...earlier, somePath(path)];
  const command = new Command("train")
    .description("train a network or a language model to play, and write a training folder")
    .argument(
      "<scenario...>",
      "families such as transport-small, scenario files or folders, or files of probes; tasks are drawn from each in turn",
      more,
    )
    .requiredOption("--out <dir>", "the training folder", somePath)
    .addOption(resumeOption())
    .option(
      "--method <name|file>",
      "a method such as grpo, dars or llawco (an unknown name lists them all), or a YAML recipe (default: mappo; for a model, grpo)",
      somePath,
    )
    .option("--learner <network|lm:MODEL>", "what is trained (default: network)", learnerName)
    .option("--learner-url <url>", "a language-model learner that is already running (default: one is started)")
    .option(
      "--batch-tokens <n>",
      "the most tokens in a language model's pass (default: 4096)",
      wholeNumber(1, 10_000_000),
    )
    .addOption(
      new Option(
        "--minutes <m>",
        `how long to train, resumed time included (default: ${DEFAULT_MINUTES}; for a model, ${DEFAULT_ITERATIONS} iterations)`,
      )
        .argParser(numberFrom(0, 1_000_000))
        .conflicts(["iterations", "episodes"]),
    )
    .option("--iterations <n>", "how many iterations to train, resumed ones included", wholeNumber(0, 1_000_000_000))
    .addOption(
      episodesOption("how many episodes to train on, resumed ones and rescues included").conflicts("iterations"),
    )
    .option("--reward <name>", "progress, outcome, gated, repeated-talk, or a plugin's (default: the recipe's)")
    .option(
      "--partners <a,b>",
      "the learner's partners, drawn equally often: self, or agents as in --team (default: self)",
      names,
    )
    .option("--teacher <agent>", "the agent to imitate (default: scripted, or nobody with --from)")
    .option("--from <path>", "saved episodes to learn from too: a run, a server's folder or a replay; repeatable", more)
    .option("--val <scenario>", "what to validate on (default: the val split of each scenario)", somePath)
    .option("--pool <file>", "sibling harnesses for harness-s (default: training evolves its own)", somePath)
    .option(
      "--init <file>",
      "an .onnx file or an adapter to start from, or trained (default: random weights)",
      somePath,
    )
    .option("--harness <name|file>", "a shipped harness, or a YAML file (default: base)", somePath)
    .addOption(lawsOption())
    .option(
      "--seed <n>",
      "the seed for the initial weights and the episodes (default: 0)",
      wholeNumber(0, Number.MAX_SAFE_INTEGER),
    )
    .addOption(pluginOption())
    .option("--json", "print the last row of the metrics as JSON")
    .action(train);
  return withAnalystFlags(withConditionFlags(withExecutorFlags(command, { hasLearner: true })));
}
