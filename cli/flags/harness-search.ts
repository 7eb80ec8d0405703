import type { Command } from "commander";
import { TRACKS } from "../../sim/observation.js";
import type { SearchRequest } from "../../trainer/harnesses/search-setup.js";
import { withAnalystFlags } from "./analyst.js";
import {
  choice,
  lawsOption,
  pluginOption,
  seedOption,
  somePath,
  teamOption,
  wholeNumber,
  withConditionFlags,
} from "./common.js";
import { withExecutorFlags } from "./executor.js";

export interface SearchFlags extends SearchRequest {
  readonly episodes: number;
  readonly valEpisodes: number;
  readonly json?: boolean;
}

/** Parses a number of tasks. The limit is low because every task's trace is held in memory. */
export const taskCount = wholeNumber(2, 1000);

/** Adds the flags that `evolve` and `refine` share. Call it last, since it starts new groups in --help. */
export function withSearchFlags(command: Command): Command {
  command
    .argument("<scenario>", "a family such as household, or a folder of scenarios", somePath)
    .addOption(teamOption("two scripted"))
    .option(
      "--harness <name|file>",
      "the harness to start from (default: base; lean for llm:, and dialog for lm:)",
      somePath,
    )
    .addOption(lawsOption())
    .option("--episodes <n>", "how many training tasks the analyst looks at", taskCount, 24)
    .option("--val-episodes <n>", "how many validation tasks each harness plays", taskCount, 24)
    .addOption(choice("--track <track>", "whether agents are given options and the goal (default: guided)", TRACKS))
    .addOption(seedOption())
    .addOption(pluginOption())
    .option("--json", "print JSON");
  return withAnalystFlags(withConditionFlags(withExecutorFlags(command)));
}
