// One seat of a live episode as an MCP client sees it: the seat's skills are tools, and every result is its situation.
// Until the episode is over, all that is sent comes from the seat's own decisions, so it holds nobody else's secrets.
import { EventEmitter, once } from "node:events";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/server";
import pLimit from "p-limit";
import { readMarks } from "../../agents/llm/reading.js";
import { callableTools, commandOfCall, functionSchemaOf } from "../../agents/llm/tools.js";
import type { Decision } from "../../agents/policy.js";
import { wordDecision } from "../../agents/prompt/prompt.js";
import type { Tool } from "../../agents/prompt/rules.js";
import { maskFor, withholdsSightings } from "../../agents/vision/withholding.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import type { EpisodeSetup, LiveEpisode } from "../live/live-episode.js";
import type { Ending } from "../live/protocol.js";
import type { RemoteSeat } from "../live/remote-seat.js";

const MAX_QUEUED_CALLS = 64;
/** The key in a result's `_meta` under which a program finds the episode's state as data. */
const STATE_KEY = "cohabit/state";

/** The name is in lower case so that it cannot clash with a skill or a macro, which start with a capital. */
const OBSERVE: McpTool = {
  name: "observe",
  description: "Read your task and your whole situation. It takes no time and changes nothing. Call it first.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

const OPTIONS_TEMPLATE = "{{#options}}Options:\n{{options}}{{/options}}";
const HOW_TO_ACT = "Give your next command by calling the tool of that name.";
const WAITING = "The others are still acting. Call observe to wait for your turn. This was your last situation:";

function situationText(decision: Decision): string {
  const { system, user } = wordDecision(decision, { templates: [OPTIONS_TEMPLATE], tokens: Infinity, usesTools: true });
  return [system, user.trim(), HOW_TO_ACT].filter(Boolean).join("\n\n");
}

function endingText({ result, failures, interrupted }: Ending): string {
  if (interrupted) return `The episode is over, and is not scored. ${describeInterruption(interrupted)}`;
  const outcome = `The task was ${result.success ? "" : "not "}finished. Progress: ${result.progress.toFixed(2)}.`;
  return [`The episode is over. ${outcome}`, ...failures].join("\n");
}

function toolResult(text: string, state: object, isError = false, imageUrl?: string): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text }];
  if (imageUrl) content.push({ type: "image", mimeType: "image/png", data: imageUrl.split(",")[1]! });
  return { content, isError, _meta: { [STATE_KEY]: state } };
}

export interface McpSeatOptions {
  /** Starts the episode, if it has not started, and has every MCP seat `join` it. */
  begin(): void;
  /** The most seconds that a call waits for the seat's turn. */
  readonly callTimeout: number;
}

export class McpSeat {
  readonly agent: string;
  readonly tools: readonly McpTool[];
  private readonly skills: readonly Tool[];
  /** Clients may send several calls at once. They are played one at a time, in the order in which they came. */
  private readonly queue = pLimit(1);
  private readonly events = new EventEmitter<{ change: [] }>();
  private joined: { readonly live: LiveEpisode; readonly remoteSeat: RemoteSeat } | undefined = undefined;
  /** The latest turn in words. It is written when the turn comes, since the seat's memory changes afterwards. */
  private situation = "";
  /** The picture that goes with it, under a harness with a camera. */
  private image: string | undefined = undefined;

  constructor(
    { match, seats }: EpisodeSetup,
    readonly seat: number,
    private readonly options: McpSeatOptions,
  ) {
    this.agent = match.episode.scenario.agents[seat]!.name;
    this.skills = callableTools({ observation: match.episode.observe(this.agent), harness: seats[seat]!.harness });
    const annotations = { destructiveHint: false, openWorldHint: false };
    const functions = this.skills.map(functionSchemaOf);
    this.tools = [
      OBSERVE,
      ...functions.map(({ parameters, ...rest }) => ({ ...rest, inputSchema: { ...parameters }, annotations })),
    ];
  }

  join(live: LiveEpisode): void {
    const remoteSeat = live.remoteSeats.find(({ seat }) => seat === this.seat)!;
    this.joined = { live, remoteSeat };
    remoteSeat.claim({ name: "mcp" });
    remoteSeat.attach({
      onTurn: (decision) => {
        this.situation = situationText(decision);
        this.image = decision.image?.();
        this.events.emit("change");
      },
      onEnd: () => this.events.emit("change"),
    });
  }

  /** The client has gone. Resolves once the episode has ended: at this seat's next turn, or else by itself. */
  async leave(): Promise<void> {
    if (!this.joined) return;
    const { live, remoteSeat } = this.joined;
    remoteSeat.leave();
    if (!live.ending) await once(live, "end");
  }

  /** Answers a tool call. `cancelled` is aborted if the client cancels the call, which is then not played. */
  async call(name: string, given: unknown, cancelled: AbortSignal): Promise<CallToolResult> {
    if (this.queue.pendingCount >= MAX_QUEUED_CALLS)
      return this.result(`More than ${MAX_QUEUED_CALLS} calls are waiting. Make one call at a time.`);
    this.options.begin();
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), this.options.callTimeout * 1000);
    const stopWaiting = AbortSignal.any([late.signal, cancelled]);
    const answer = async (): Promise<CallToolResult> => {
      await this.turnOrEnd(stopWaiting);
      const { live, remoteSeat } = this.joined!;
      if (name === OBSERVE.name || live.ending || cancelled.aborted) return this.result();
      const { command, problem } = commandOfCall(this.skills, name, given);
      if (command === undefined) return this.result(problem);
      if (!remoteSeat.decision) return this.result(`It is not your turn yet, so ${name} was not played.`);
      const named = readMarks(remoteSeat.decision, command);
      if (named.command === undefined) return this.result(named.problem);
      live.act(remoteSeat, remoteSeat.turn, named.command);
      await this.turnOrEnd(stopWaiting);
      const next = remoteSeat.decision as Decision | undefined;
      const { status, feedback = "" } = next?.observation.result ?? {};
      return this.result(status === "refused" ? `${name} was refused. ${maskFor(next!)(feedback)}` : undefined);
    };
    return this.queue(answer).finally(() => clearTimeout(timer));
  }

  private async turnOrEnd(signal: AbortSignal): Promise<void> {
    const { live, remoteSeat } = this.joined!;
    // `once` rejects only when the signal is aborted, which just ends the wait.
    if (!live.ending && !remoteSeat.decision) await once(this.events, "change", { signal }).catch(() => {});
  }

  /** The seat's situation, or how the episode ended. A `problem` comes first, and marks the result as an error. */
  private result(problem?: string): CallToolResult {
    const { live, remoteSeat } = this.joined!;
    if (live.ending) {
      const { result, interrupted } = live.ending;
      return toolResult(endingText(live.ending), { status: "over", ...(interrupted ? { interrupted } : { result }) });
    }
    const { decision } = remoteSeat;
    const text = [problem, !decision && WAITING, this.situation].filter(Boolean).join("\n\n");
    const options = decision && !withholdsSightings(decision) ? decision.options : undefined;
    const state = decision ? { status: "turn", options } : { status: "waiting" };
    return toolResult(text, state, problem !== undefined, this.image);
  }
}
