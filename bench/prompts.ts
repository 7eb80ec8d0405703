// Compares the calls, score, prefix share and prompt length of harnesses, with scripted stand-ins for a model.
import { parseArgs } from "node:util";
import type { Harness } from "../agents/harness/schema.js";
import { Match, type Member, type Model, member, modelMember, parseHarness } from "../agents/index.js";
import { rehearsalMember } from "../agents/llm/rehearsal.js";
import { estimateTokens } from "../agents/prompt/tokens.js";
import { findFamily } from "../scenarios/index.js";
import { init } from "../sim/index.js";
import { readerReply } from "../test/server/models/reader.js";

const { values: flags } = parseArgs({
  options: {
    family: { type: "string", default: "household" },
    harnesses: { type: "string", default: "dialog,lean" },
    /** `reader` and `planner` stand in for models. Any other name is a built-in agent's. */
    teams: { type: "string", default: "planner+planner,reader+scripted,reader+reader" },
    // The harness `lean` was developed on the `val` tasks before this one.
    first: { type: "string", default: "100" },
    tasks: { type: "string", default: "100" },
  },
});

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function sharedStart(before: string, now: string): string {
  let length = 0;
  while (length < now.length && before[length] === now[length]) length++;
  return now.slice(0, length);
}

const reader: Model = async (request) => ({ text: readerReply(request) });

function seatFor(name: string, harness: Harness): Member {
  if (name === "reader") return modelMember(name, reader, harness);
  if (name === "planner") return rehearsalMember(name, harness);
  return member(name);
}

async function measure(harness: string, names: string): Promise<Record<string, string | number>> {
  const team = names.split("+").map((name) => seatFor(name, parseHarness({ name: harness, extends: harness })));
  const results: { progress: number; success: boolean; ticks: number }[] = [];
  const prompts: { text: string; repeated: string | undefined; command: string }[] = [];
  for (let task = 0; task < Number(flags.tasks); task++) {
    const scenario = findFamily(flags.family)!.scenario("val", Number(flags.first) + task);
    const { result, decisions } = await Match.start(scenario, team).play();
    results.push(result);
    const previous = new Map<string, string>();
    for (const { agent, system, prompt, command } of decisions) {
      if (prompt === undefined) continue;
      const [before, text] = [previous.get(agent), `${system}\n\n${prompt}`];
      prompts.push({ text, repeated: before && sharedStart(before, text), command });
      previous.set(agent, text);
    }
  }
  const percent = (values: readonly number[]): string => `${(100 * mean(values)).toFixed(1)}%`;
  const prefixShare = (size: (text: string) => number): string =>
    percent(prompts.flatMap(({ text, repeated }) => (repeated === undefined ? [] : size(repeated) / size(text))));
  return {
    team: names,
    harness,
    calls: prompts.length,
    "Continue[]": percent(prompts.map(({ command }) => Number(command === "Continue[]"))),
    progress: mean(results.map(({ progress }) => progress)).toFixed(3),
    successes: results.filter(({ success }) => success).length,
    ticks: Math.round(mean(results.map(({ ticks }) => ticks))),
    "prefix, characters": prefixShare((text) => text.length),
    "prefix, tokens": prefixShare(estimateTokens),
    characters: Math.round(mean(prompts.map(({ text }) => text.length))),
    tokens: Math.round(mean(prompts.map(({ text }) => estimateTokens(text)))),
  };
}

await init();
const rows = [];
for (const team of flags.teams.split(","))
  for (const harness of flags.harnesses.split(",")) rows.push(await measure(harness, team));
console.table(rows);
