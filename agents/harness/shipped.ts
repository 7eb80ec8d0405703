// The harnesses that come with Cohabit, each given as its differences from the base, and the `extends` key.
import { InvalidDocument, quote, suggestion } from "../../sim/errors.js";
import { checkHarness, type Harness, type HarnessInput } from "./schema.js";
import {
  NOTES_QUESTION,
  NOTES_SITUATION,
  NOTES_SYSTEM,
  TOOLS_SITUATION,
  TOOLS_SYSTEM,
  VISION_SITUATION,
} from "./templates.js";

const NO_TALK = { say: [], without: ["Talk"] };

const CENTRAL_SYSTEM = `You are the one planner for a team in a house: {{name}}{{#partners}}, {{partners}}{{/partners}}.
You know all that any of them has seen. They act at the same time, so keep each busy with a different part of the work.
You are now choosing for {{name}}. Below, "you" means {{name}}.

Task: {{instruction}}

The commands that {{name}} can carry out:
{{skills}}
{{#abilities}}
{{abilities}}
{{/abilities}}

Use names exactly as they are listed. Explore rooms to find objects. Give Done[] only when the whole task is finished.
{{#laws}}

Keep these laws, and name any that guides you, as in "Law 1":
{{laws}}
{{/laws}}`;

const COELA_DRAFT = `Write the one short message that would most help your partners now: what you have found, what you will do next, or what you need from them. Do not repeat what has been said.
Reply with the message alone. You will then decide whether to send it.`;

const COMPACT_SYSTEM = `You are {{name}}, in a house{{#partners}} with {{partners}}{{/partners}}. Task: {{instruction}}
{{laws}}`;

const COMPACT_SITUATION = `{{#dialogue}}
{{dialogue}}
{{/dialogue}}
{{#history}}
{{history}}
{{/history}}
{{status}}
{{#unsearched}}
Unsearched: {{unsearched}}.
{{/unsearched}}
{{hints}}`;

const NOTES = {
  prompt: { system: NOTES_SYSTEM, situation: NOTES_SITUATION, question: NOTES_QUESTION },
  memory: { commands: 24 },
};

/** With time to spare, or with full hands, news can wait for the end of the command. */
const SHORT_OF_TIME = { spareSeconds: { max: 100 }, freeHands: { min: 1 } };

const WAKE_WHEN_IT_MATTERS: HarnessInput["wake"] = [
  { for: "request" },
  { for: "mention" },
  { for: "sighting", when: { skill: ["Wait", "Wander"] } },
  { for: "sighting", when: SHORT_OF_TIME },
  { for: "message", when: SHORT_OF_TIME },
];

const SHIPPED = {
  base: {},
  lean: {
    ...NOTES,
    wake: WAKE_WHEN_IT_MATTERS,
  },
  notes: NOTES,
  "tool-calls": {
    prompt: { system: TOOLS_SYSTEM, situation: TOOLS_SITUATION, toolCalls: true },
    memory: { tokens: 4500 },
    wake: WAKE_WHEN_IT_MATTERS,
  },
  vision: {
    ...NOTES,
    camera: { width: 512, height: 384 },
    prompt: { ...NOTES.prompt, situation: VISION_SITUATION },
    // A find may be out of view by the end of the command, so the model is always asked then.
    wake: [{ for: "request" }, { for: "mention" }, { for: "sighting" }, { for: "message", when: SHORT_OF_TIME }],
  },
  dialog: {},
  react: { tools: NO_TALK },
  coela: { prompt: { menu: true, draft: COELA_DRAFT }, tools: { say: [] } },
  roco: { deliberation: { planRounds: 3 } },
  central: { control: "centralised", prompt: { system: CENTRAL_SYSTEM }, tools: NO_TALK },
  heavy: { deliberation: { thinkers: 8 } },
  "heavy-text": { deliberation: { thinkers: 4, by: "text" } },
  ahead: { tools: { claimAhead: true, walkToEdge: true } },
  compact: {
    prompt: { system: COMPACT_SYSTEM, situation: COMPACT_SITUATION, menu: true, constrained: true, thought: false },
    memory: { messages: 2, commands: 2, tokens: 350 },
    tools: { without: ["Wander", "Close"] },
    hooks: [
      { when: { justFailed: true }, action: "hide" },
      { when: { skill: ["Grasp", "Pick"], wanted: false, container: false }, action: "hide" },
      { when: { skill: "Navigate", wanted: false, hearsay: false, roomSeen: { max: 0.99 } }, action: "hide" },
    ],
  },
} satisfies Record<string, Omit<HarnessInput, "name">>;

export const HARNESS_PURPOSES: Readonly<Record<keyof typeof SHIPPED, string>> = {
  base: "the built-in agents' own, and the same as dialog",
  lean: "as notes, but is asked in the middle of a command only when that may matter",
  notes: "as dialog, with what commands cost, in an order that a prefix cache can use",
  "tool-calls": "calls its skills as functions, in a conversation of calls and results",
  vision: "as lean, with a picture of the agent's view, whose numbered marks commands can name",
  dialog: "works from the instruction alone, talks, and writes its own commands",
  react: "the same, without talk",
  coela: "drafts a message, then chooses from a menu",
  roco: "agrees on a plan before anyone moves",
  central: "one planner chooses for every seat",
  heavy: "8 thinkers and 4 deliberations for each decision",
  "heavy-text": "heavy thinking as a skill text, in one reply",
  ahead: "for networks: offers claims before setting out, and the edge of the drop-off",
  compact: "about 300 tokens and a constrained reply, for small models",
};

export const DEFAULT_LLM_HARNESS = "lean";

export const SHIPPED_HARNESSES: readonly string[] = Object.keys(SHIPPED);

const isSection = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function inputOf(name: unknown): Record<string, unknown> {
  if (typeof name === "string" && Object.hasOwn(SHIPPED, name)) return SHIPPED[name as keyof typeof SHIPPED];
  const advice = suggestion(`${name}`, SHIPPED_HARNESSES) || ` Use one of: ${SHIPPED_HARNESSES.join(", ")}.`;
  throw new InvalidDocument([{ path: ["extends"], message: `No shipped harness is ${quote(`${name}`)}.${advice}` }]);
}

/**
 * Checks a harness and fills in what it leaves out, from the shipped one that it `extends` or else from the base.
 * Sections are merged key by key, and lists are replaced.
 */
export function parseHarness(data: unknown): Harness {
  if (!isSection(data)) return checkHarness(data);
  const { extends: parentName = "base", ...own } = data as Record<string, unknown>;
  const parent = inputOf(parentName);
  const merged = Object.entries(own).map(([key, value]) => {
    const inherited = parent[key];
    return [key, isSection(value) && isSection(inherited) ? { ...inherited, ...value } : value];
  });
  return checkHarness({ ...parent, ...Object.fromEntries(merged) });
}

/** The shipped harness with this name, or undefined. */
export function shippedHarness(name: string): Harness | undefined {
  return SHIPPED_HARNESSES.includes(name) ? parseHarness({ name, extends: name }) : undefined;
}
