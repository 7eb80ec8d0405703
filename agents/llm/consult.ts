// Asks a model one question: builds the prompt, sends it, reads the reply, and retries while that is unusable.
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import type { ModelCall } from "../../sim/replay/format.js";
import { hookOn, isHidden } from "../harness/options.js";
import type { Decision } from "../policy.js";
import { type Prompt, type PromptOptions, wordDecision } from "../prompt/prompt.js";
import { lastTokens } from "../prompt/tokens.js";
import { type ChatMessage, type ChatReply, type ChatRequest, type Model, PromptTooLong } from "./model.js";
import { readCommand, readMessage } from "./reading.js";
import { stateOf } from "./state.js";
import {
  answered,
  echoOf,
  OPENING_TOKENS,
  readCall,
  recentConversation,
  replyText,
  withSituation,
} from "./tool-calling.js";
import { callableTools, functionSchemaOf } from "./tools.js";
import { promptTokensOf, tokensUsed } from "./usage.js";

/** The prompt's token budget is multiplied by this each time that the server finds the prompt too long. */
const SHRINK_FACTOR = 0.7;
/** How many tokens of an unusable reply are quoted back to the model in the retry. */
const ECHO_TOKENS = 80;
/** With native tool calls, earlier calls and their results get at most this share of the budget that the tools leave. */
const CONVERSATION_SHARE = 1 / 3;
const MAX_THOUGHT_LENGTH = 600;

export interface Question extends PromptOptions {
  readonly role: "answer" | "draft" | "plan" | "thinker" | "deliberation";
  readonly round?: number;
  /** The sample's index, when a question is asked several times. It gives each sample its own seed. */
  readonly sample?: number;
  /** Prompt tokens allowed on top of the harness's budget. */
  readonly extraTokens?: number;
}

export interface Answer {
  /** The command that the model gave. Undefined if no reply could be used. */
  readonly command: string | undefined;
  readonly prompt: Prompt;
  /** One call for each attempt. The command comes from the last. */
  readonly calls: readonly ModelCall[];
  readonly unreadable: number;
  /** The raw reply to each call. */
  readonly replies: readonly ChatReply[];
  /** The last call's request. */
  readonly request: ChatRequest;
}

function schemaFor({ harness }: Decision, { menu }: Prompt): object {
  const thought = harness.prompt.thought && { thought: { type: "string", maxLength: MAX_THOUGHT_LENGTH } };
  const properties = { ...thought, command: { type: "string", enum: menu } };
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** Some chat templates refuse a system message, so an empty one is left out. */
export function messagesOf({ system, user }: Pick<Prompt, "system" | "user">): ChatMessage[] {
  return [...(system ? [{ role: "system", content: system } as const] : []), { role: "user", content: user }];
}

const isForMessage = ({ role }: Question): boolean => role === "draft" || role === "plan";

/** A request that is ready to send, but for its seed. */
interface Worded extends Omit<ChatRequest, "seed"> {
  readonly prompt: Prompt;
}

/** Words a question within a budget of tokens, or as briefly as it can. */
function wordQuestion(decision: Decision, question: Question, tokens: number): Worded {
  const { constrained, toolCalls } = decision.harness.prompt;
  const wantsMessage = isForMessage(question);
  if (wantsMessage || !toolCalls) {
    const prompt = wordDecision(decision, { ...question, tokens });
    const schema = constrained && !wantsMessage ? schemaFor(decision, prompt) : undefined;
    return { prompt, messages: messagesOf(prompt), schema, ...(wantsMessage && { wantsMessage }) };
  }
  const tools = callableTools(decision).map(functionSchemaOf);
  const room = tokens - promptTokensOf({ messages: [], tools }) - OPENING_TOKENS;
  const recent = recentConversation(decision, stateOf(decision).exchanges ?? [], room * CONVERSATION_SHARE);
  const prompt = wordDecision(recent.decision, { ...question, usesTools: true, tokens: room - promptTokensOf(recent) });
  const messages = [...messagesOf(prompt).slice(0, -1), ...withSituation(recent.messages, prompt.user)];
  return { prompt, messages, tools, requiresCall: constrained };
}

async function send(
  model: Model,
  decision: Decision,
  question: Question,
  { attempt, feedback }: { attempt: number; feedback: readonly ChatMessage[] },
): Promise<{ prompt: Prompt; request: ChatRequest; reply: ChatReply }> {
  const { harness, seat, observation } = decision;
  const { role, round = 0, sample = 0, extraTokens = 0 } = question;
  const seed = Random.of(seat.seed, observation.tick, role, round, sample, attempt).integer(0, 0x7fffffff);
  const { picture } = decision;
  // The picture is sent on top of the harness's budget, so that its size does not change the text.
  const shown = picture && { image: { url: decision.image!(), width: picture.width, height: picture.height } };
  let budget = harness.memory.tokens + extraTokens - promptTokensOf({ messages: feedback });
  for (;;) {
    const { prompt, ...worded } = wordQuestion(decision, question, budget);
    const request = { ...worded, ...shown, messages: [...worded.messages, ...feedback], seed };
    try {
      return { prompt, request, reply: await model(request) };
    } catch (error) {
      if (!(error instanceof PromptTooLong)) throw error;
      const length = promptTokensOf(worded);
      if (promptTokensOf(wordQuestion(decision, question, 0)) >= length) {
        throw new InputError(
          `The model's context is too small for even the barest prompt of the harness ${harness.name}, about ${promptTokensOf(request)} tokens. Give the server a larger context, lower any --max-tokens, or use --harness compact. It said: ${error.message}`,
        );
      }
      budget = Math.min(budget, length) * SHRINK_FACTOR;
    }
  }
}

/** Why the harness forbids a command, as feedback for the model. Undefined if the command is allowed. */
function ruleAgainst({ harness, situation }: Decision, { menu }: Prompt, command: string): string | undefined {
  if (menu.includes(command)) return undefined;
  if (harness.prompt.constrained) return "That is not one of the options.";
  if (!isHidden(harness, situation, command)) return undefined;
  return hookOn(harness, situation, command, "hide")?.text ?? "That command is not allowed now. Choose another.";
}

export async function consult(model: Model, decision: Decision, question: Question): Promise<Answer> {
  const { harness, situation } = decision;
  const { role, round } = question;
  // A thinker is not retried: the deliberation simply leaves out a thinker whose reply is unusable.
  const retries = role === "thinker" ? 0 : harness.limits.retries;
  const calls: ModelCall[] = [];
  const replies: ChatReply[] = [];
  let feedback: ChatMessage[] = [];
  let unreadable = 0;
  let hasObjected = false;
  for (let attempt = 0; ; attempt++) {
    const { prompt, request, reply } = await send(model, decision, question, { attempt, feedback });
    const read = request.tools ? readCall : readCommand;
    const reading = isForMessage(question) ? readMessage(reply) : read(reply, decision, prompt.menu);
    const { command, reasoning } = reading;
    let { problem } = reading;
    if (command === undefined) unreadable++;
    else if (!isForMessage(question)) {
      problem = ruleAgainst(decision, prompt, command);
      if (!problem && !hasObjected && attempt < retries) {
        problem = hookOn(harness, situation, command, "retry")?.text;
        hasObjected = problem !== undefined;
      }
    }
    calls.push({
      role,
      round,
      reply: replyText(reply),
      reasoning,
      command,
      problem,
      tokens: tokensUsed(request, reply),
    });
    replies.push(reply);
    if (!problem || attempt === retries) {
      return { command: problem ? undefined : command, prompt, calls, unreadable, replies, request };
    }
    feedback = request.tools
      ? answered(echoOf(reply, request.seed, stateOf(decision).exchanges), `${problem} Call one tool now.`)
      : [
          { role: "assistant", content: lastTokens(reply.text.trim(), ECHO_TOKENS) || "…" },
          { role: "user", content: `${problem} Answer again, in the form asked for.` },
        ];
  }
}
