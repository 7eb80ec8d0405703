// Puts probes to a model. It sees its own decision and the options, and nothing of how they were graded.
import pLimit from "p-limit";
import { isHidden } from "../../agents/harness/options.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Answer } from "../../agents/llm/consult.js";
import { think, thinkHeavily, vote } from "../../agents/llm/heavy.js";
import type { Model } from "../../agents/llm/model.js";
import { modelMember } from "../../agents/llm/policy.js";
import type { Decision } from "../../agents/policy.js";
import { totalTokens } from "../../agents/prompt/tokens.js";
import { resimulate, restart } from "../../server/replays/resimulate.js";
import { unconnected } from "../../server/team/members.js";
import { InputError } from "../../sim/errors.js";
import type { Probe, ProbedEpisode } from "./format.js";

/** The cap on voters in the baseline that spends as many tokens as heavy thinking. */
const MAX_VOTERS = 256;

export const METRICS = ["mean", "vote", "pass", "heavyMean", "heavyVote", "heavyPass", "equalVote"] as const;
export type Metric = (typeof METRICS)[number];

export interface ProbeResult {
  readonly house: string;
  readonly scenario: string;
  readonly decision: number;
  /** For each metric, the share of good answers, and the tokens that one answer by that method takes. */
  readonly scores: Readonly<Record<Metric, { readonly score: number; readonly tokens: number }>>;
  readonly voters: number;
  /** The share of good options on the menu that the harness showed, which its hooks and budget may have shortened. */
  readonly menuChance: number;
  /** The share of the thinkers that gave one of the options. */
  readonly onMenu: number;
}

export interface Effort {
  readonly thinkers?: number;
  readonly deliberations?: number;
  readonly rounds?: number;
}

/** The harness for probes. It always shows the menu and deliberates, and offers no talk, because talk is not graded. */
export function probingHarness(harness: Harness, effort: Effort): Harness {
  const { prompt, tools, deliberation: usual } = harness;
  if (prompt.sightings === false)
    throw new InputError("A probe's menu lists what has been seen. Use a harness without sightings: false.");
  const {
    thinkers = usual.thinkers > 1 ? usual.thinkers : 8,
    deliberations = usual.deliberations,
    rounds = usual.rounds,
  } = effort;
  return {
    ...harness,
    prompt: { ...prompt, menu: true, draft: undefined },
    tools: { ...tools, macros: [], without: [...tools.without, "Talk"] },
    deliberation: { ...usual, thinkers, deliberations, rounds, planRounds: 0, when: "always", by: "calls" },
  };
}

function tokensOf(answers: readonly Answer[]): number {
  const { prompt, reply } = totalTokens(answers.flatMap(({ calls }) => calls));
  return prompt + reply;
}

export const isGoodAnswer = ({ options }: Probe, answer: string | undefined): boolean =>
  options.some(({ command, isGood }) => isGood && command === answer);

async function measure(
  model: Model,
  decision: Decision,
  probe: Probe,
): Promise<Omit<ProbeResult, "house" | "scenario">> {
  const all = probe.options.map(({ command }) => command);
  const isGood = (answer?: Pick<Answer, "command">): boolean => isGoodAnswer(probe, answer?.command);
  const meanOf = (answers: readonly Pick<Answer, "command">[]): number =>
    answers.filter(isGood).length / answers.length;

  const { thinkers, rounds } = await thinkHeavily(model, decision);
  const last = rounds.at(-1)!;
  const [thinking, heavy] = [tokensOf(thinkers), tokensOf([...thinkers, ...rounds.flat()])];
  const count = Math.min(MAX_VOTERS, Math.round((thinkers.length * heavy) / thinking));
  const voters = [...thinkers, ...(await think(model, decision, [...Array(count).keys()].slice(thinkers.length)))];
  return {
    decision: probe.decision,
    scores: {
      mean: { score: meanOf(thinkers), tokens: thinking / thinkers.length },
      vote: { score: Number(isGood(vote(thinkers))), tokens: thinking },
      pass: { score: Number(thinkers.some(isGood)), tokens: thinking },
      heavyMean: { score: meanOf(last), tokens: heavy - tokensOf(last) + tokensOf(last) / last.length },
      heavyVote: { score: Number(isGood(vote(last) ?? vote(thinkers))), tokens: heavy },
      heavyPass: { score: Number(last.some(isGood)), tokens: heavy },
      equalVote: { score: Number(isGood(vote(voters))), tokens: tokensOf(voters) },
    },
    voters: voters.length,
    menuChance: meanOf(thinkers[0]!.prompt.menu.map((command) => ({ command }))),
    onMenu: thinkers.filter(({ command = "" }) => all.includes(command)).length / thinkers.length,
  };
}

/** Replays an episode up to a probe, and passes on that decision, with the graded options that the harness allows. */
export async function atProbe<Value extends object>(
  episode: ProbedEpisode,
  probe: Probe,
  harness: Harness,
  use: (decision: Decision) => Promise<Value>,
): Promise<Value> {
  const { scenario, steps } = episode;
  const { tick, agent } = steps[probe.decision]!;
  const team = scenario.agents.map(() => modelMember("the model", unconnected, harness));
  const match = restart({ ...episode, track: "guided" }, team, { record: false });
  let value: Value | undefined;
  await resimulate(match, steps, {
    lastTick: tick + 1,
    async visit(decision, _, step) {
      if (step.tick !== tick || step.agent !== agent) return;
      const all = probe.options.map(({ command }) => command);
      const shown = all.filter((command) => !isHidden(harness, decision.situation, command));
      value = await use({ ...decision, options: shown.length > 0 ? shown : all });
    },
  });
  if (value) return value;
  throw new InputError(`The steps of ${scenario.id} do not lead to its probe. Build the probes again.`);
}

export function askProbes(
  model: Model,
  harness: Harness,
  episodes: readonly ProbedEpisode[],
  { concurrency, onResult }: { concurrency: number; onResult?(): void },
): Promise<ProbeResult[]> {
  const probes = episodes.flatMap((episode) => episode.probes.map((probe) => ({ episode, probe })));
  return pLimit(concurrency).map(probes, async ({ episode, probe }) => {
    const measured = await atProbe(episode, probe, harness, (decision) => measure(model, decision, probe));
    onResult?.();
    return { house: episode.scenario.house.name, scenario: episode.scenario.id, ...measured };
  });
}
