import { existsSync } from "node:fs";
import { Command } from "commander";
import type { Pool } from "../../agents/harness/pool.js";
import { InputError } from "../../sim/errors.js";
import { somePath, wholeNumber } from "../flags/common.js";
import { type SearchFlags, withSearchFlags } from "../flags/harness-search.js";
import { filesNamedBy } from "../flags/input-files.js";
import { noteUsage } from "../flags/model.js";
import { note, plural, print, printJson } from "../terminal/output.js";
import { withFreshReplyCache } from "../terminal/reply-cache.js";

interface HarnessEvolveFlags extends SearchFlags {
  readonly rounds: number;
  readonly children: number;
}

async function report(pool: Pool, { out, json }: HarnessEvolveFlags): Promise<void> {
  const { base, trials, rollouts, dropped } = pool;
  const { profiles } = (await import("../../trainer/harnesses/router.js")).routerOf(pool);
  const baseSolved = trials.filter((trial) => trial.base === 1).length;
  const anySolved = trials.filter((trial) => [trial.base, ...trial.scores].includes(1)).length;
  const siblings = pool.siblings.map(({ harness, ...rest }, index) => {
    const { helps, hurts } = profiles[index]!;
    return {
      name: harness.name,
      ...rest,
      solved: trials.filter(({ scores }) => scores[index] === 1).length,
      helps,
      hurts,
    };
  });
  if (json) return printJson({ pool: out, tasks: trials.length, baseSolved, anySolved, rollouts, dropped, siblings });
  const rows = siblings.map(({ name, parent, solved, cause, repair }) => [name, parent, `${solved}`, cause, repair]);
  const { textTable } = await import("../terminal/tables.js");
  print(
    textTable(
      [["harness", "parent", "solved", "cause", "repair"], [base.name, "", `${baseSolved}`, "", ""], ...rows],
      [2],
    ),
    "",
    `${plural(siblings.length, "sibling")} from ${plural(rollouts, "rollout")}, with ${dropped} claims and edits dropped.`,
    `Of ${plural(trials.length, "validation task")}, some harness solved ${anySolved}. The pool is in ${out}`,
  );
}

async function evolve(scenario: string, flags: HarnessEvolveFlags): Promise<void> {
  const { out, rounds, children, episodes, valEpisodes, seed = 0 } = flags;
  const { isFolder } = await import("../../server/disk/files.js");
  if (existsSync(out) && isFolder(out))
    throw new InputError(`${out} is a folder. Give --out a file, such as pool.json.`);
  if (/\.ya?ml$/i.test(out)) throw new InputError("A pool is JSON. Give --out a name such as pool.json.");
  const { checkOutput, saveOutput } = await import("../../server/disk/output-file.js");
  const { scenarioFiles } = await import("../../server/tasks/scenario-files.js");
  const setup = await (await import("../../trainer/harnesses/search-setup.js")).openSearchSetup({ ...flags, scenario });
  try {
    const inputs = [...("files" in setup.plan.tasks.source ? scenarioFiles(scenario) : []), ...filesNamedBy(flags)];
    checkOutput(out, inputs);
    const { splitTasks } = await import("../../trainer/harnesses/splits.js");
    const [trainTasks = [], valTasks = []] = splitTasks(setup.plan.tasks, [episodes, valEpisodes]);
    const onRound = (round: number, siblings: number): void =>
      note(`Round ${round} of ${rounds}: ${plural(siblings, "sibling")}.`);
    const { evolvePool } = await import("../../trainer/harnesses/evolve.js");
    const pool = await evolvePool({ ...setup, trainTasks, valTasks, rounds, children, seed, onRound });
    saveOutput(out, `${JSON.stringify(pool, null, 2)}\n`, inputs);
    if (pool.siblings.length === 0) note("No repair applied in two tasks. Try more --episodes, or harder tasks.");
    await report(pool, flags);
  } finally {
    await setup.close();
    noteUsage(setup.usage);
  }
}

export function evolveCommand(): Command {
  const command = new Command("evolve")
    .description("grow a pool of sibling harnesses from a team's failures, for run --pool and rescue training")
    .requiredOption("--out <file>", "where to write the pool, as JSON", somePath)
    .option("--rounds <n>", "how many generations", wholeNumber(1, 10), 3)
    .option("--children <n>", "the most new harnesses that a round adds to the pool", wholeNumber(1, 50), 12)
    .action((path: string, given: HarnessEvolveFlags) => withFreshReplyCache(given, (flags) => evolve(path, flags)));
  return withSearchFlags(command);
}
