// A language model's laws, as in LLawCo: it explains its failures, and then condenses the explanations.
import { z } from "zod";
import { FACTS, type FactName } from "../../agents/facts/facts.js";
import { conditionSchema, skillFault } from "../../agents/harness/condition.js";
import { type Law, lawsSchema } from "../../agents/harness/laws.js";
import { type Model, PromptTooLong } from "../../agents/llm/model.js";
import { objectIn, separate } from "../../agents/llm/reply.js";
import { namesSecret, ownInstructions } from "../analyst/secrets.js";
import { factsAt, type Trace } from "../analyst/trace.js";
import { costOf } from "./regret.js";
import { verdictsOn } from "./verdicts.js";

const MAX_EPISODES = 16;
/** The most explanations taken from one episode. */
const MAX_EXPLANATIONS = 3;
const MAX_STEPS = 120;
const MIN_STEPS = 8;
const MAX_LINE_LENGTH = 200;

/** The counts that are listed like flags when they are above 0, since no flag says that a secret is untold. */
const SECRET_COUNTS = ["secretsUntold", "saysSecret"];

const explanationSchema = z.object({
  step: z.int().min(0),
  command: z.string(),
  facts: z.array(z.string()).default([]),
  reason: z.string().trim().min(1),
});

export interface Reflection {
  readonly laws: readonly Law[];
  /** How many explanations the traces supported, and how many they did not. */
  readonly supported: number;
  readonly dropped: number;
  /** How many replies held no readable list. */
  readonly unreadable: number;
  /** How many laws had no sentence, named a secret, or had a condition that was invalid or never broken. */
  readonly rejected: number;
}

const brief = (text: string): string => text.replace(/\s+/g, " ").slice(0, MAX_LINE_LENGTH);

function flagsAt(trace: Trace, step: number): string[] {
  return Object.entries(factsAt(trace, trace.steps[step]!)).flatMap(([name, value]) =>
    value === true || (value && SECRET_COUNTS.includes(name)) ? name : [],
  );
}

function questionAbout(trace: Trace, steps: readonly number[]): string {
  const { scenario, result, failures, decisions, events } = trace.replay;
  const lines = steps.map((step) => {
    const { tick, agent, command } = decisions[step]!;
    const ending = events.find((event) => event.type === "result" && event.agent === agent && event.since === tick);
    const outcome = ending?.type === "result" ? ` -> ${ending.status} after ${ending.tick - tick} ticks` : "";
    return `Step ${step}, tick ${tick}, ${agent}: ${brief(command)}${outcome}. Facts: ${flagsAt(trace, step).join(", ")}`;
  });
  return [
    `Your team's task was: ${scenario.instruction}`,
    ...ownInstructions(scenario),
    result.success
      ? `It succeeded, but took ${result.ticks} ticks.`
      : `It failed, with ${Math.round(100 * result.progress)}% of the goal met.`,
    ...failures.slice(0, MAX_EXPLANATIONS).map(({ sentence }) => sentence),
    ...lines,
    `Explain what went wrong, in at most ${MAX_EXPLANATIONS} steps. Copy each step's command, and name those of its facts that show the mistake. Reply in JSON:`,
    '{"explanations": [{"step": 0, "command": "…", "facts": ["…"], "reason": "…"}]}',
  ].join("\n");
}

async function ask(model: Model, content: string, key: string, seed: number): Promise<unknown[] | undefined> {
  const { answer } = separate(await model({ messages: [{ role: "user", content }], seed }));
  const list = objectIn(answer)?.[key];
  return Array.isArray(list) ? list : undefined;
}

/** Asks the model why an episode went badly. Of a long episode, it is shown only the beginning and the end. */
async function explain(model: Model, trace: Trace, own: readonly number[], seed: number) {
  for (let most = MAX_STEPS; ; most = Math.floor(most / 2)) {
    const shown = own.filter((_, index) => index < most / 2 || index >= own.length - most / 2);
    try {
      return await ask(model, questionAbout(trace, shown), "explanations", seed);
    } catch (error) {
      if (!(error instanceof PromptTooLong) || most <= MIN_STEPS) throw error;
    }
  }
}

/** Returns an explanation as a line of text, if the step that it cites is the team's own and has the command and facts that it claims. */
function checked(claim: unknown, trace: Trace, own: readonly number[]): string | undefined {
  const { data } = explanationSchema.safeParse(claim);
  if (!data || !own.includes(data.step)) return undefined;
  const [command, flags] = [brief(trace.replay.decisions[data.step]!.command), flagsAt(trace, data.step)];
  if (brief(data.command.trim()) !== command || !data.facts.every((fact) => flags.includes(fact))) return undefined;
  return `- ${command} (${data.facts.join(", ")}): ${brief(data.reason)}`;
}

function questionFor(explanations: readonly string[], most: number): string {
  const named = (type: string): string =>
    Object.keys(FACTS)
      .filter((name) => FACTS[name as FactName].type === type)
      .join(", ");
  return [
    "These are your team's mistakes, each with its command and the facts that held of it:",
    ...explanations,
    `Condense them into at most ${most} short, general laws of conduct, the most important first. Name no particular room or object.`,
    'Where facts can say what a law means, add "avoid" (commands never to give) or "prefer" (commands to give whenever there is one).',
    '"skill" is the name of a command.',
    `These facts are true or false: ${named("boolean")}.`,
    `These take {"min": …} or {"max": …}: ${named("number")}.`,
    "Reply in JSON:",
    '{"laws": [{"text": "…", "avoid": {"skill": "…", "<fact>": true}}]}',
  ].join("\n");
}

/** Reads a proposed law. A condition that is invalid, or that the team never broke, is dropped, and the law stays as a plain sentence. */
function lawFrom(proposal: unknown, isBroken: (law: Law) => boolean): { law?: Law; isWhole: boolean } {
  const given = (typeof proposal === "string" ? { text: proposal } : (proposal ?? {})) as Record<string, unknown>;
  const [plain] = lawsSchema.safeParse([{ text: typeof given.text === "string" && brief(given.text) }]).data ?? [];
  const kind = (["avoid", "prefer"] as const).find((key) => Object.keys(given[key] ?? {}).length > 0);
  if (!plain || !kind) return { law: plain, isWhole: plain !== undefined };
  const condition = conditionSchema.safeParse(given[kind]).data;
  const law = { ...plain, [kind]: condition };
  return condition && !skillFault(condition, []) && isBroken(law)
    ? { law, isWhole: true }
    : { law: plain, isWhole: false };
}

/** Has the model propose laws from the worst failures or, if there are none, from the slower half of the episodes. */
export async function reflectOn(
  model: Model,
  traces: readonly Trace[],
  { most, seats }: { readonly most: number; readonly seats?: readonly number[] },
): Promise<Reflection> {
  const isOwn = ({ steps }: Trace, step: number): boolean => !seats || seats.includes(steps[step]!.seat);
  const worst = traces.toSorted((a, b) => costOf(b.replay) - costOf(a.replay));
  const failed = worst.filter(({ replay }) => !replay.result.success);
  const read = (failed.length > 0 ? failed : worst.slice(0, Math.ceil(worst.length / 2))).slice(0, MAX_EPISODES);
  const replies = await Promise.all(
    read.map(async (trace, seed) => {
      const own = trace.steps.flatMap((_, step) => (isOwn(trace, step) ? step : []));
      const claims = await explain(model, trace, own, seed);
      return claims?.slice(0, MAX_EXPLANATIONS).map((claim) => checked(claim, trace, own));
    }),
  );
  const claims = replies.flatMap((reply) => reply ?? []);
  const supported = claims.filter((line) => line !== undefined);
  const proposals = supported.length > 0 ? await ask(model, questionFor(supported, most), "laws", 0) : [];
  const isBroken = (law: Law): boolean =>
    traces.some((trace) =>
      verdictsOn(trace, [law]).some(({ broken }, step) => broken.length > 0 && isOwn(trace, step)),
    );
  const replays = read.map(({ replay }) => replay);
  const proposed = (proposals ?? [])
    .slice(0, most)
    .map((proposal) => lawFrom(proposal, isBroken))
    .map((each) => (each.law && namesSecret(each.law.text, replays) ? { law: undefined, isWhole: false } : each));
  const laws = proposed.flatMap(({ law }) => law ?? []);
  return {
    laws: laws.filter(({ text }, index) => laws.findIndex((law) => law.text === text) === index),
    supported: supported.length,
    dropped: claims.length - supported.length,
    unreadable: [...replies, proposals].filter((reply) => !reply).length,
    rejected: proposed.filter(({ isWhole }) => !isWhole).length,
  };
}
