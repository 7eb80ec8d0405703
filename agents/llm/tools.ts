// Offers an agent's skills as functions, and turns a call of one back into a command.
// Native tool calls and the MCP server both use this mapping, which is derived from the skills' declarations alone.
import { quote, suggestion } from "../../sim/errors.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Decision } from "../policy.js";
import { type Tool, toolsOf } from "../prompt/rules.js";

type PropertySchema = {
  readonly type: "string" | "number";
  readonly description?: string;
  readonly enum?: string[];
};

/** A function as chat services and MCP describe it. `parameters` is a JSON Schema. */
export interface FunctionSchema {
  readonly name: string;
  readonly description: string;
  readonly parameters: {
    readonly type: "object";
    readonly properties: Record<string, PropertySchema>;
    readonly required: string[];
  };
}

/** The command that a call stands for, or a sentence that tells the model how to correct the call. */
export type CallReading =
  | { readonly command: string; readonly problem?: undefined }
  | { readonly command?: undefined; readonly problem: string };

interface Property {
  readonly key: string;
  readonly schema: PropertySchema;
  readonly isRequired: boolean;
  /** A fixed argument that the command needs before this one. */
  readonly prefix?: string;
}

const CONTINUE_TOOL: Tool = {
  name: "Continue",
  parameters: [],
  description: "Carry on with the command in progress, after news has interrupted it.",
};

/** The placing skills end with "next_to, THING". A function takes only the thing, so this parameter has no property. */
const NEXT_TO = "next_to or None";

const PLACING_PROPERTIES = new Map<string, Omit<Property, "isRequired">>([
  ["on or within", { key: "relation", schema: { type: "string", enum: ["on", "within"] } }],
  [
    "reference or None",
    {
      key: "next_to",
      schema: { type: "string", description: "The name of a thing to put it beside. Usually left out." },
      prefix: "next_to",
    },
  ],
]);

function propertyFor(tool: Tool, parameter: string): Omit<Property, "isRequired"> {
  const skill = SKILLS.get(tool.name);
  if (skill?.takesPoint) return { key: parameter, schema: { type: "number" } };
  if (/^\w+$/.test(parameter)) return { key: parameter, schema: { type: "string" } };
  // Services refuse a property whose name has spaces, such as "room, furniture or object".
  const description = `The name of the ${parameter}.`;
  return PLACING_PROPERTIES.get(parameter) ?? { key: "target", schema: { type: "string", description } };
}

function propertiesOf(tool: Tool): Property[] {
  const requiredCount = tool.parameters.length - (tool.optionalParameters ?? 0);
  const properties: Property[] = [];
  for (const [index, parameter] of tool.parameters.entries()) {
    if (parameter === NEXT_TO) continue;
    const property = propertyFor(tool, parameter);
    const isTaken = properties.some(({ key }) => key === property.key);
    const key = isTaken ? `${property.key}_${index + 1}` : property.key;
    properties.push({ ...property, key, isRequired: index < requiredCount });
  }
  return properties;
}

/** The seat's skills and macros, and Continue. The list is the same at every decision of an episode. */
export const callableTools = (decision: Pick<Decision, "observation" | "harness">): Tool[] => [
  ...toolsOf(decision),
  CONTINUE_TOOL,
];

export function functionSchemaOf(tool: Tool): FunctionSchema {
  const properties = propertiesOf(tool);
  return {
    name: tool.name,
    description: tool.description,
    parameters: {
      type: "object",
      properties: Object.fromEntries(properties.map(({ key, schema }) => [key, schema])),
      required: properties.filter(({ isRequired }) => isRequired).map(({ key }) => key),
    },
  };
}

/** Models fill an optional argument that they do not want with null, an empty string or "None". */
const isLeftOut = (value: unknown): boolean =>
  value == null || (typeof value === "string" && /^\s*(none|null)?\s*$/i.test(value));

/**
 * Reads a call of one of `tools`. `given` is the call's arguments, already parsed from JSON; unknown keys are ignored.
 * Only the call's shape is checked here. Whether the command can be carried out is for the simulator to say.
 */
export function commandOfCall(tools: readonly Tool[], name: string, given: unknown): CallReading {
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const names = tools.map((each) => each.name);
    const advice = suggestion(name, names) || ` Use one of: ${names.join(", ")}.`;
    return { problem: `There is no tool named ${quote(name)}.${advice}` };
  }
  const values = new Map<string, unknown>(typeof given === "object" ? Object.entries(given ?? {}) : []);
  const isMessage = SKILLS.get(name)?.kind === "talk";
  const args: string[] = [];
  for (const { key, schema, isRequired, prefix } of propertiesOf(tool)) {
    const value = values.get(key);
    // A command's arguments are positional, so none can follow one that is left out.
    if (!isRequired && isLeftOut(value)) break;
    const text = typeof value === "string" || typeof value === "number" ? `${value}`.trim() : "";
    if (text === "") return { problem: `${name} needs the argument ${quote(key)}, as a ${schema.type}.` };
    // In a command a comma separates arguments, except in a message.
    if (!isMessage && text.includes(",")) return { problem: `${name} takes one ${quote(key)}, without commas.` };
    args.push(...(prefix ? [prefix, text] : [text]));
  }
  return { command: `${name}[${args.join(", ")}]` };
}
