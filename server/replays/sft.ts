// Decisions as rows for supervised fine-tuning, in TRL's conversational prompt-completion form.

import { verdictOn } from "../../agents/controller.js";
import { isCheckable, type Law } from "../../agents/harness/laws.js";
import { isHidden } from "../../agents/harness/options.js";
import type { Harness } from "../../agents/harness/schema.js";
import { messagesOf } from "../../agents/llm/consult.js";
import { type SentMessage, withImage } from "../../agents/llm/model.js";
import { modelMember } from "../../agents/llm/policy.js";
import type { Decision } from "../../agents/policy.js";
import { type Prompt, promptFor } from "../../agents/prompt/prompt.js";
import { loadVision } from "../../agents/vision/load.js";
import { maskFor, namingProblem } from "../../agents/vision/withholding.js";
import { InputError } from "../../sim/errors.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import { loadPlugins } from "../plugins/load.js";
import { loadReplay } from "../rebuild/load-replay.js";
import { findHarness, readLaws, withLaws } from "../team/harness.js";
import { unconnected } from "../team/members.js";
import { episodeFiles } from "../viewer/replay-index.js";
import { requireExact, resimulate, restart } from "./resimulate.js";

export interface SftRequest {
  readonly harness?: string;
  readonly laws?: string;
  readonly successful?: boolean;
  /** With `laws` and `successful`: how many decisions that break a law an episode may have. */
  readonly breaks?: number;
  readonly plugin?: readonly string[];
}

/** One training example: a decision's prompt, and the reply that a model should give. */
export interface Example {
  readonly decision: RecordedDecision;
  readonly prompt: Omit<Prompt, "menu">;
  readonly reply: string;
}

/** A JSON line with the prompt, and a column for each of the replies. */
export function lineOf(prompt: Example["prompt"], replies: Readonly<Record<string, string>>): string {
  // A dataset's column has one type, so beside a picture every message is a list of parts.
  const typed = ({ content, ...rest }: SentMessage): SentMessage => ({
    ...rest,
    content: prompt.image && typeof content === "string" ? [{ type: "text", text: content }] : content,
  });
  const columns = Object.entries(replies).map(([name, content]) => [name, [typed({ role: "assistant", content })]]);
  const messages = withImage(messagesOf(prompt), prompt.image).map(typed);
  return `${JSON.stringify({ prompt: messages, ...Object.fromEntries(columns) })}\n`;
}

export const rowOf = ({ prompt, reply }: Example): string => lineOf(prompt, { completion: reply });

/** An interrupted episode is no success, even if its goal was met when it stopped. */
export const isSuccess = ({ result, interrupted }: Replay): boolean => result.success && !interrupted;

/** The decisions to train on: all except refused commands and giving up. */
export function worthLearning({ decisions, events }: Replay): Set<RecordedDecision> {
  const refused = new Set(
    events.flatMap((event) =>
      event.type === "result" && event.status === "refused" ? `${event.since} ${event.agent}` : [],
    ),
  );
  return new Set(decisions.filter(({ tick, agent, gaveUp }) => !gaveUp && !refused.has(`${tick} ${agent}`)));
}

async function recordedExamples(replay: Replay): Promise<Example[]> {
  const { recordedImage } = await loadVision();
  return [...worthLearning(replay)].flatMap((decision) => {
    const { system = "", prompt, reply } = decision;
    if (prompt === undefined || reply === undefined) return [];
    return { decision, prompt: { system, user: prompt, image: recordedImage(replay, decision) }, reply };
  });
}

export function replyFor({ prompt }: Harness, command: string, reasoning: string | undefined): string {
  const thought = prompt.thought ? reasoning?.replace(/\s+/g, " ") : undefined;
  if (prompt.constrained) return JSON.stringify({ thought: prompt.thought ? (thought ?? "") : undefined, command });
  return `${thought ? `Thought: ${thought}\n` : ""}Action: ${command}`;
}

/** The reasoning of a command, led by the laws that it keeps, in the form that the prompt asks for. */
export function citeLaws(laws: readonly Law[], kept: readonly number[], reasoning = ""): string {
  const citations = kept.map((index) => `I keep Law ${index + 1}: ${laws[index]!.text.replace(/(?<![.!?])$/, ".")}`);
  return [...citations, reasoning].join(" ").trim();
}

/** Whether a decision's reasoning cites a law by a number that means a different law in `laws`. */
function citesOthers(
  { cited = [], agent }: RecordedDecision,
  { team, scenario }: Replay,
  laws: readonly Law[],
): boolean {
  const earlier = team[scenario.agents.findIndex(({ name }) => name === agent)]?.laws;
  return cited.some((index) => earlier?.[index] !== laws[index]?.text);
}

/** The prompt and reply for a command. Undefined if a model could not have given it under this harness. */
export function worded(decision: Decision, command: string, reasoning?: string): Omit<Example, "decision"> | undefined {
  const { harness, situation } = decision;
  const prompt = promptFor(decision);
  const isAllowed = harness.prompt.menu ? prompt.menu.includes(command) : !isHidden(harness, situation, command);
  const mask = maskFor(decision);
  if (!isAllowed || namingProblem(decision, mask(command))) return undefined;
  return { prompt, reply: replyFor(harness, mask(command), reasoning && mask(reasoning)) };
}

/** Resimulates a replay to build its examples. With `laws` and `successful`, one that breaks them gives none. */
export async function wordedExamples(
  file: string,
  replay: Replay,
  harness: Harness,
  request: SftRequest = {},
  isOwn = (_: RecordedDecision): boolean => true,
): Promise<Example[]> {
  await requireExact(file, replay, "put into words");
  const match = restart(
    replay,
    replay.scenario.agents.map(() => modelMember("the model", unconnected, harness)),
    { record: false },
  );
  const worthy = worthLearning(replay);
  const examples: Example[] = [];
  const isJudged = request.laws !== undefined && harness.laws.some(isCheckable);
  let breaks = 0;
  const visit = (decision: Decision, _: number, step: RecordedDecision, command: string): void => {
    const isMacroStep = decision.observation.doing === null && decision.seat.steps[0] === command;
    if (isMacroStep || !isOwn(step)) return;
    const { kept = [], broken = [] } = (isJudged && verdictOn(decision, command)) || {};
    if (broken.length > 0) breaks++;
    const own = citesOthers(step, replay, harness.laws) ? undefined : step.reasoning;
    const example = worthy.has(step) && worded(decision, command, citeLaws(harness.laws, kept, own));
    if (example) examples.push({ ...example, decision: step });
  };
  await resimulate(match, replay.decisions, { visit });
  return request.successful && breaks > (request.breaks ?? 0) ? [] : examples;
}

/** A hint for the error when nothing was exported, if laws may have filtered everything out. */
export const lawsHint = ({ laws, successful }: SftRequest): string =>
  laws && successful ? " Those that break a law are left out: allow some with --breaks." : "";

/** The harness under which prompts are built, with any laws. It also loads the request's plugins. */
export async function harnessFor({ harness = "dialog", laws, plugin }: SftRequest): Promise<Harness> {
  await loadPlugins(plugin);
  return withLaws(findHarness(harness), laws ? readLaws(laws) : []);
}

/** Yields the rows for a path, from recorded prompts unless a replay has none or a harness or laws are given. */
export async function* sftRows(path: string, request: SftRequest): AsyncGenerator<string> {
  const harness = await harnessFor(request);
  let count = 0;
  for (const file of episodeFiles(path)) {
    const replay = await loadReplay(file);
    if (request.successful && !isSuccess(replay)) continue;
    const prompted =
      request.harness || request.laws ? [] : replay.decisions.filter(({ prompt }) => prompt !== undefined);
    // A tool call is no answer to a prompt of two messages, so the decisions of such a replay are put into words afresh.
    const isRecorded = prompted.length > 0 && !prompted.some(({ conversation }) => conversation);
    const agents = new Set(prompted.map(({ agent }) => agent));
    const isOwn = ({ agent }: RecordedDecision): boolean => agents.size === 0 || agents.has(agent);
    const examples = isRecorded
      ? await recordedExamples(replay)
      : await wordedExamples(file, replay, harness, request, isOwn);
    count += examples.length;
    yield examples.map(rowOf).join("");
  }
  if (count > 0) return;
  const which = request.successful ? " from a successful episode" : "";
  throw new InputError(`${path} has no decision to export${which}.${lawsHint(request)}`);
}
