import { Command } from "commander";
import { SPLITS } from "../../scenarios/family.js";
import type { AgentRequest } from "../../server/client/agent.js";
import type { Ending, Terms } from "../../server/live/protocol.js";
import { InputError } from "../../sim/errors.js";
import { TRACKS } from "../../sim/observation.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import {
  choice,
  episodesOption,
  indexOption,
  lawsOption,
  pluginOption,
  seatOption,
  seedOption,
  somePath,
  teamOption,
} from "../flags/common.js";
import { withScoringFlags } from "../flags/executor.js";
import { noteUsage, withModelFlags } from "../flags/model.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, plural, print, printJson } from "../terminal/output.js";

interface AgentFlags
  extends Omit<AgentRequest, "agent" | "terms" | "indices">,
    Pick<Terms, "scenario" | "split" | "seed" | "track" | "team"> {
  episodes?: number;
  index?: number[];
  json?: boolean;
}

function summaryOf(endings: readonly Ending[]): {
  episodes: number;
  interrupted: number;
  success: number | null;
  progress: number | null;
} {
  const whole = endings.filter(({ interrupted }) => !interrupted).map(({ result }) => result);
  const mean = (key: "success" | "progress"): number | null =>
    whole.length > 0 ? whole.reduce((sum, result) => sum + Number(result[key]), 0) / whole.length : null;
  return {
    episodes: whole.length,
    interrupted: endings.length - whole.length,
    success: mean("success"),
    progress: mean("progress"),
  };
}

async function play(agent: string, given: AgentFlags): Promise<void> {
  const { scenario, split, seed, track, team, episodes: count, index, ...flags } = given;
  const indices = index ?? (count === undefined ? undefined : [...Array(count).keys()]);
  const terms = { scenario, split, seed, track, team };
  const unused = Object.entries(terms).find(([, value]) => value !== undefined && !indices);
  if (unused)
    throw new InputError(`--${unused[0]} is for episodes that the agent opens. Give --episodes or --index too.`);
  const { playAsAgent } = await import("../../server/client/agent.js");
  const played = new Map<string, { index: number; ending: Ending }>();
  await interruptibly((signal) =>
    playAsAgent(
      { ...flags, agent, terms, indices },
      {
        signal,
        onConnected: () =>
          note(indices ? `Playing ${plural(indices.length, "episode")}.` : "Taking seats until the server stops."),
        onEnd(ending, index) {
          played.set(ending.episode, { index, ending });
          if (ending.interrupted) note(`${ending.episode}: ${describeInterruption(ending.interrupted)}`);
        },
        onUsage: noteUsage,
      },
    ),
  );
  const endings = [...played.values()].sort((a, b) => a.index - b.index).map(({ ending }) => ending);
  const summary = summaryOf(endings);
  if (flags.json)
    return printJson({ summary, episodes: endings.map(({ result, ...rest }) => ({ ...result, ...rest })) });
  const { episodes, interrupted, success, progress } = summary;
  const scores = progress === null ? "" : `: success ${success!.toFixed(3)}, progress ${progress.toFixed(3)}`;
  print(
    `Played ${plural(episodes, "episode")}${scores}.${interrupted > 0 ? ` Another ${interrupted} did not finish.` : ""}`,
  );
}

export function agentCommand(): Command {
  const command = new Command("agent")
    .description("play seats on a server, or the remote seats of a run")
    .argument("<agent>", "a built-in agent, onnx:FILE, llm:MODEL, js:FILE, or a team file with one seat")
    .requiredOption("--url <url>", "the URL that the server printed; put its token, if any, in COHABIT_TOKEN")
    .addOption(seatOption("the seat to take, from 0; repeatable (default: any one)"))
    .option("--harness <name|file>", "a shipped harness, or a YAML file (default: the seat's)", somePath)
    .addOption(lawsOption())
    .option(
      "--resume-key <word>",
      "a secret of your choice, with which this command takes its seats back if it is restarted before the server's --return-timeout",
    )
    .addOption(pluginOption())
    .option("--json", "print the scores as JSON")
    .optionsGroup("For opening episodes on cohabit serve (default: the server's settings):")
    .addOption(episodesOption("open the first N tasks, in place of waiting for seats"))
    .addOption(indexOption("open only these tasks"))
    .option("--scenario <name>", "a family, or a scenario that the server was started with")
    .addOption(teamOption(undefined, "remote, person"))
    .addOption(choice("--split <split>", "which of a family's tasks", SPLITS))
    .addOption(choice("--track <track>", "whether agents are given options and the goal", TRACKS))
    .addOption(seedOption())
    .action(play);
  return withModelFlags(withScoringFlags(command));
}
