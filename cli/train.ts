import { basename, join } from "node:path";
import { Command, Option } from "commander";
import { DEVICES } from "../server/network/devices.js";
import type { TrainingRequest } from "../trainer/training/plan.js";
import type { TrainingControls } from "../trainer/training/train.js";
import { withAnalystFlags } from "./analyst-flags.js";
import {
  choice,
  episodesOption,
  lawsOption,
  names,
  numberFrom,
  pluginOption,
  somePath,
  wholeNumber,
  withConditionFlags,
} from "./flags.js";
import { interruptibly } from "./interrupt.js";
import { note, print, printJson } from "./output.js";

const USUAL_MINUTES = 3;

type Flags = Omit<TrainingRequest, "scenarios"> & TrainingControls & { json?: boolean };

/** An iteration may be stuck in a partner's code, and a kill loses nothing. npm repeats a Ctrl-C at once, hence the wait. */
function allowKilling(): void {
  note("Stopping. Interrupt again if it takes too long.");
  const kill = (): boolean => process.kill(process.pid, "SIGKILL");
  setTimeout(() => process.once("SIGINT", kill).once("SIGTERM", kill), 1000).unref();
}

async function train(scenarios: string[], flags: Flags): Promise<void> {
  const { planTraining, savedFiles } = await import("../trainer/training/plan.js");
  const { train } = await import("../trainer/training/train.js");
  const { TrainingDisplay } = await import("./train-display.js");
  const { LAWS_FILE, POLICY_FILE } = await import("../server/training-folder.js");
  const plan = await planTraining({ ...flags, scenarios });
  const { folder } = plan;
  if (flags.val === undefined && plan.validation.some(({ count }) => count < Infinity)) {
    note("Files have no val split, so they are validated on the tasks that they train on. Give others with --val.");
  }
  if (savedFiles(plan).some((file) => basename(file).includes("-val-"))) {
    note("--from holds episodes of val tasks, so validation will flatter. Play them with --split train.");
  }
  const budget = {
    iterations: flags.iterations,
    episodes: flags.episodes,
    minutes: flags.minutes ?? ((flags.iterations ?? flags.episodes) === undefined ? USUAL_MINUTES : undefined),
  };
  const display = new TrainingDisplay(budget);
  const rows = await interruptibly((signal) => {
    signal.addEventListener("abort", allowKilling);
    return train(plan, {
      ...flags,
      ...budget,
      began: 0,
      signal,
      onWait: () => note(`Waiting to see whether another run is still using ${folder}…`),
      onResume(earlier) {
        if (earlier.length > 0)
          note(
            `${folder} is at iteration ${earlier.at(-1)!.iteration}, after ${Math.round(earlier.at(-1)!.seconds)} s.`,
          );
        note(`Watch it learn with: cohabit view ${folder}`);
      },
      onIteration: (row) => display.show(row),
    });
  }).finally(() => display.stop());
  if (process.exitCode)
    return note(`Stopped, with all so far saved in ${folder}. Run the same command again to go on.`);
  const policy = join(folder, POLICY_FILE);
  if (flags.json) return printJson({ folder, policy, metrics: rows.at(-1) });
  const laws = plan.recipe.llawco ? join(folder, LAWS_FILE) : flags.laws;
  const isPlain =
    !(laws || flags.harness || flags.plugin) && /^[\w./-]+$/.test(policy) && plan.sources[0]!.count === Infinity;
  const seat = `onnx:${policy}`;
  print(
    `The network is in ${policy}${plan.recipe.llawco ? `, and its laws in ${laws}` : ""}.`,
    isPlain ? `Play it with: cohabit run ${scenarios[0]} --team ${seat},${seat}` : `In --team, it is ${seat}`,
  );
}

export function trainCommand(): Command {
  const more = (path: string, earlier: string[] = []): string[] => [...earlier, somePath(path)];
  const command = new Command("train")
    .description("train a network to play, and write a training folder; the same command again resumes it")
    .argument("<scenario...>", "families such as transport-small, scenario files or folders; they take turns", more)
    .requiredOption("--out <dir>", "the training folder", somePath)
    .option(
      "--method <name|file>",
      "mappo, grpo, gspo, gigpo, imitate, dars, fault, sharpo, harness-s, llawco, or a YAML recipe (default: mappo)",
      somePath,
    )
    .addOption(choice("--learner <learner>", "what is trained (default: network)", ["network"]))
    .addOption(
      new Option("--minutes <m>", `how long to train, resumed time included (default: ${USUAL_MINUTES})`)
        .argParser(numberFrom(0, 1_000_000))
        .conflicts(["iterations", "episodes"]),
    )
    .option("--iterations <n>", "how many iterations to train, resumed ones included", wholeNumber(0, 1_000_000_000))
    .addOption(
      episodesOption("how many episodes to train on, resumed ones and rescues included").conflicts("iterations"),
    )
    .option("--reward <name>", "progress, outcome, gated, or a plugin's (default: the recipe's)")
    .option(
      "--partners <a,b>",
      "who shares the episodes, each as often: self, or agents as in --team (default: self)",
      names,
    )
    .option("--teacher <agent>", "who is imitated (default: scripted, or nobody with --from)")
    .option("--from <path>", "saved episodes to learn from too: a run, a server's folder or a replay; repeatable", more)
    .option("--val <scenario>", "what to validate on (default: the val split of each scenario)", somePath)
    .option("--pool <file>", "sibling harnesses for harness-s (default: it evolves them)", somePath)
    .option("--init <file>", "an .onnx file to start from, or trained (default: random weights)", somePath)
    .option("--harness <name|file>", "a shipped harness, or a YAML file (default: base)", somePath)
    .addOption(lawsOption())
    .option(
      "--seed <n>",
      "where the weights and the episodes come from (default: 0)",
      wholeNumber(0, Number.MAX_SAFE_INTEGER),
    )
    .option("--workers <n>", "how many threads play (default: up to one for each core)", wholeNumber(1, 256))
    .addOption(choice("--device <device>", "where the learner computes (default: auto)", DEVICES))
    .option("--policy-server <url>", "have a policy server score the episodes' decisions")
    .addOption(pluginOption())
    .option("--json", "print the last row of the metrics as JSON")
    .action(train);
  return withAnalystFlags(withConditionFlags(command));
}
