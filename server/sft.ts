// Decisions as rows for supervised fine-tuning, in TRL's conversational prompt-completion form.

import { isHidden } from "../agents/harness/options.js";
import type { Harness } from "../agents/harness/schema.js";
import { messagesOf } from "../agents/llm/consult.js";
import { modelMember } from "../agents/llm/policy.js";
import type { Decision } from "../agents/policy.js";
import { promptFor } from "../agents/prompt/prompt.js";
import { InputError } from "../sim/errors.js";
import type { RecordedDecision, Replay } from "../sim/replay/format.js";
import { readReplay } from "./files.js";
import { loadPlugins } from "./plugins.js";
import { replayFiles } from "./replays.js";
import { commandUnder, requireExact, restart, stepFinder } from "./retrace.js";
import { findHarness, readLaws, withLaws } from "./team/harness.js";
import { unconnected } from "./team/members.js";

export interface SftRequest {
  readonly harness?: string;
  readonly laws?: string;
  readonly successful?: boolean;
  readonly plugin?: readonly string[];
}

function rowOf(prompt: { system: string; user: string }, reply: string): string {
  return `${JSON.stringify({ prompt: messagesOf(prompt), completion: [{ role: "assistant", content: reply }] })}\n`;
}

/** Neither a command that was refused, nor giving up, is worth learning. */
function worthLearning({ decisions, events }: Replay): Set<RecordedDecision> {
  const refused = new Set(
    events.flatMap((event) =>
      event.type === "result" && event.status === "refused" ? `${event.since} ${event.agent}` : [],
    ),
  );
  return new Set(decisions.filter(({ tick, agent, gaveUp }) => !gaveUp && !refused.has(`${tick} ${agent}`)));
}

function recordedRows(replay: Replay): string[] {
  return [...worthLearning(replay)].flatMap(({ system = "", prompt, reply }) =>
    prompt === undefined || reply === undefined ? [] : rowOf({ system, user: prompt }, reply),
  );
}

function replyFor({ prompt }: Harness, command: string, reasoning: string | undefined): string {
  const thought = prompt.thought ? reasoning?.replace(/\s+/g, " ") : undefined;
  if (prompt.constrained) return JSON.stringify({ thought: prompt.thought ? (thought ?? "") : undefined, command });
  return `${thought ? `Thought: ${thought}\n` : ""}Action: ${command}`;
}

/** Undefined for a command that a model could not have given under this harness. */
function wordedRow(decision: Decision, command: string, reasoning: string | undefined): string | undefined {
  const { harness, situation } = decision;
  const prompt = promptFor(decision);
  const isAllowed = harness.prompt.menu ? prompt.menu.includes(command) : !isHidden(harness, situation, command);
  return isAllowed ? rowOf(prompt, replyFor(harness, command, reasoning)) : undefined;
}

async function wordedRows(file: string, replay: Replay, harness: Harness): Promise<string[]> {
  await requireExact(file, replay, "put into words");
  const match = restart(
    replay,
    replay.scenario.agents.map(() => modelMember("the model", unconnected, harness)),
    { record: false },
  );
  const [stepFor, worthy] = [stepFinder(replay.decisions), worthLearning(replay)];
  const rows: string[] = [];
  match.intercept = async (decision) => {
    const step = stepFor(decision)!;
    const command = commandUnder(harness, step);
    const isMacroStep = decision.observation.doing === null && decision.seat.steps[0] === command;
    const row = worthy.has(step) && !isMacroStep && wordedRow(decision, command, step.reasoning);
    if (row) rows.push(row);
    return { command };
  };
  const last = replay.decisions.at(-1)?.tick ?? -1;
  while (match.episode.status === "running" && match.episode.tick <= last) await match.step();
  match.episode.cutOff();
  return rows;
}

/** A replay's own prompts are used unless it has none, or a harness or laws are given to word it afresh. */
export async function* sftRows(path: string, request: SftRequest): AsyncGenerator<string> {
  await loadPlugins(request.plugin);
  const harness = withLaws(findHarness(request.harness ?? "dialog"), request.laws ? readLaws(request.laws) : []);
  let count = 0;
  for (const file of replayFiles(path)) {
    const replay = readReplay(file);
    if (request.successful && !replay.result.success) continue;
    const isRecorded = !request.harness && !request.laws && replay.decisions.some(({ prompt }) => prompt !== undefined);
    const rows = isRecorded ? recordedRows(replay) : await wordedRows(file, replay, harness);
    count += rows.length;
    yield rows.join("");
  }
  if (count === 0)
    throw new InputError(`${path} has no decision to export${request.successful ? " from a successful episode" : ""}.`);
}
