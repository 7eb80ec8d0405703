// Cohabit offers a model no tools, but some models call a skill as one all the same. This writes such a call as a command.
import type { Decision } from "../policy.js";
import { type Tool, toolsOf } from "../prompt/rules.js";
import type { ChatReply, ToolCall } from "./model.js";

type Signature = Pick<Tool, "name" | "parameters">;

const THOUGHT_KEY = /^(?:thought|reason|reasoning)$/i;

const plain = (name: string): string => name.toLowerCase().replace(/[\W_]/g, "");

/** Undefined for JSON that is broken, as when the reply was cut off. */
function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return /^\s*[[{"]/.test(text) ? undefined : text;
  }
}

/** In the skill's order where the keys are its parameters' names, and otherwise in the model's. */
function inOrder(given: object, { parameters }: Signature): unknown[] {
  const entries = Object.entries(given).filter(([key, value]) => value !== null && !THOUGHT_KEY.test(key));
  const byName = new Map(entries.map(([key, value]) => [plain(key), value]));
  const names = parameters.map(plain);
  const named = names.filter((name) => byName.has(name));
  const areAllKnown = named.length === entries.length;
  const areAllGiven = names.length > 0 && named.length === names.length;
  return areAllKnown || areAllGiven ? named.map((name) => byName.get(name)) : entries.map(([, value]) => value);
}

const toolFor = ({ name }: ToolCall, tools: readonly Signature[]): Signature | undefined =>
  tools.find((tool) => plain(tool.name) === plain(name.split("[")[0]!));

function commandOf(call: ToolCall, tools: readonly Signature[]): string | undefined {
  const { name, arguments: text } = call;
  const tool = toolFor(call, tools);
  if (!tool) return undefined;
  // Some models put the whole command in the name.
  if (name.includes("[")) return tool.name + name.slice(name.indexOf("["));
  const given = parseArguments(text);
  if (given === undefined) return undefined;
  const values = (typeof given === "object" ? inOrder(given ?? {}, tool) : [given]).flat();
  return values.some((value) => typeof value === "object") ? undefined : `${tool.name}[${values.join(", ")}]`;
}

/** Where a reply calls a skill, the call is its answer, and any text beside it is reasoning. */
export function withCallsAsText(reply: ChatReply, decision: Decision): ChatReply {
  const { toolCalls, text, reasoning } = reply;
  if (!toolCalls) return reply;
  // A skill that the harness leaves out is still read, so that the model can be told so.
  const others = [...decision.observation.briefing.skills, "Continue"].map((name) => ({ name, parameters: [] }));
  const tools = [...toolsOf(decision), ...others];
  const commands = toolCalls.flatMap((call) => commandOf(call, tools) ?? []);
  const content = text === toolCalls[0]!.arguments ? "" : text;
  // The arguments of a tool such as `act` may hold a command. Those of a skill's broken call must not be searched for one.
  if (commands.length === 0) return toolFor(toolCalls[0]!, tools) ? { ...reply, text: content } : reply;
  const thoughts = [reasoning, content].filter(Boolean);
  return {
    ...reply,
    text: commands.map((command) => `Action: ${command}`).join("\n"),
    reasoning: thoughts.join("\n\n") || undefined,
  };
}
