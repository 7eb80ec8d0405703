import { z } from "zod";
import { cameraSettingsSchema } from "../../sim/camera-settings.js";
import { InvalidDocument, parseWith, quote, suggestion } from "../../sim/errors.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { checkFormat } from "../../sim/validation/define.js";
import { STATEMENT_KINDS } from "../talk/statements.js";
import { conditionSchema, skillFault } from "./condition.js";
import { lawsSchema } from "./laws.js";
import { macroSchema } from "./macros.js";
import { DELIBERATION, PLANNING, QUESTION, SITUATION, SYSTEM, templateSchema } from "./templates.js";

const HARNESS_FORMAT = "cohabit-harness";
const HARNESS_VERSION = 1;

const whole = (least: number, most: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(most).default(usual);

const skillName = z.string().refine((name) => SKILLS.has(name), {
  error: ({ input }) => `There is no skill named ${quote(`${input}`)}.${suggestion(`${input}`, [...SKILLS.keys()])}`,
});

const prompt = z
  .strictObject({
    system: templateSchema.default(SYSTEM),
    /** A user message is the `situation` template followed by the question. */
    situation: templateSchema.default(SITUATION),
    question: templateSchema.default(QUESTION),
    /** If given, the model is first asked this, and its answer is added to the menu as a Talk option. */
    draft: templateSchema.optional(),
    planning: templateSchema.default(PLANNING),
    deliberation: templateSchema.default(DELIBERATION),
    /** Whether the options are shown. */
    menu: z.boolean().default(false),
    /** Whether the server is asked for JSON that can only name an option. */
    constrained: z.boolean().default(false),
    /** Whether the skills are offered as functions. It has no default, so that stored harnesses stay as they were. */
    toolCalls: z.boolean().optional(),
    /** False withholds the text that says what the agent has seen, so that a model must look at its pictures. */
    sightings: z.boolean().optional(),
    /** Whether a thought is asked for before the command. */
    thought: z.boolean().default(true),
  })
  .refine(({ menu, constrained, draft }) => menu || !(constrained || draft), {
    error: "A constrained reply, or a draft, needs the options shown. Add menu: true.",
  })
  .refine(({ menu, sightings }) => !menu || sightings !== false, {
    error: "A menu would list the things that sightings: false withholds. Remove one of the two.",
  });

const memory = z.strictObject({
  /** How many of the latest messages are kept word for word. */
  messages: whole(0, 1000, 20),
  /** How many of the agent's latest commands are kept, with their results. */
  commands: whole(1, 1000, 12),
  /** The most tokens in a prompt. The least important lines are left out first. */
  tokens: whole(100, 2_000_000, 3000),
  /** Whether what partners say is believed. */
  hearsay: z.boolean().default(true),
  /** How long a partner's claim is respected, unless the partner replaces it. */
  claimTicks: z.int().min(0).default(1200),
});

const tools = z.strictObject({
  /** The kinds of statement that are offered as Talk options. */
  say: z.array(z.enum(STATEMENT_KINDS)).default([...STATEMENT_KINDS]),
  /** Whether to offer going where a partner said something is. */
  goToHeard: z.boolean().default(true),
  /** Whether to offer claiming a room or an object before setting out for it. It has no default, so that stored harnesses stay as they were. */
  claimAhead: z.boolean().optional(),
  /** Whether to offer walking only to the edge of the drop-off. It has no default either. */
  walkToEdge: z.boolean().optional(),
  /** Skills that are neither described nor allowed. */
  without: z.array(skillName).default([]),
  macros: z
    .array(macroSchema)
    .max(50)
    .refine((macros) => new Set(macros.map(({ name }) => name)).size === macros.length, "Two macros share a name.")
    .default([]),
});

/** The limit on a hook's bias, which multiplies an option's odds by 22,000. For more, hide the other options. */
export const MAX_BIAS = 10;

export const hookSchema = z
  .strictObject({
    when: conditionSchema,
    action: z.enum(["hide", "hint", "retry", "bias"]),
    /** What a bias adds to a network's logits. */
    by: z.number().min(-MAX_BIAS).max(MAX_BIAS).optional(),
    text: z.string().min(1).max(500).optional(),
  })
  .refine(({ action, text }) => action === "hide" || action === "bias" || text, {
    error: "Add the text that the model is to read.",
  })
  .refine(({ action, by }) => action !== "bias" || by !== undefined, { error: "Say by how much, as in by: -2." })
  .refine(({ action, by }) => action === "bias" || by === undefined, {
    path: ["by"],
    error: "Only a bias has this. Remove it, or write action: bias.",
  });

/**
 * A `sighting` and a `message` are the simulator's reasons for waking an agent. The other two are kinds of message: a
 * `request` is anything but a partner's report on its own work, and a `mention` names what the agent's command is about.
 */
const WAKE_CAUSES = ["sighting", "message", "request", "mention"] as const;
export type WakeCause = (typeof WAKE_CAUSES)[number];

/** `when` tests the facts of the command in progress. */
const wakeRule = z.strictObject({ for: z.enum(WAKE_CAUSES), when: conditionSchema.optional() });

const deliberation = z.strictObject({
  /** How often each agent may speak in agreeing on a plan, before anyone moves. */
  planRounds: whole(0, 10, 0),
  /** The number of parallel thinkers. More than one turns on heavy thinking. */
  thinkers: whole(1, 64, 1),
  deliberations: whole(1, 64, 4),
  rounds: whole(1, 8, 1),
  when: z.enum(["always", "disagreement"]).default("always"),
  /** The tokens of reasoning to show, shared evenly between the thinkers. */
  cacheTokens: whole(50, 1_000_000, 1200),
  /** `text` has the model think heavily by itself, in one reply. */
  by: z.enum(["calls", "text"]).default("calls"),
});

const limits = z.strictObject({
  /** How many times a model is asked again after a reply that cannot be used. */
  retries: whole(0, 10, 2),
  /** A model's seat gives up after this many refused commands in a row, or this many decisions in all. */
  refusals: whole(1, 1_000_000, 10),
  decisions: whole(1, 1_000_000, 300),
});

const harnessSchema = z.strictObject({
  format: z.literal(HARNESS_FORMAT).default(HARNESS_FORMAT),
  version: z.literal(HARNESS_VERSION).default(HARNESS_VERSION),
  name: z.string().min(1).max(80),
  /** Set if the harness is written for centralised control. */
  control: z.literal("centralised").optional(),
  /** If given, each decision has a picture from this camera, and a model is sent it. */
  camera: cameraSettingsSchema.optional(),
  prompt: prompt.prefault({}),
  memory: memory.prefault({}),
  tools: tools.prefault({}),
  hooks: z.array(hookSchema).max(100).default([]),
  /** If given, a model is asked in the middle of a command only when one of these rules applies. */
  wake: z.array(wakeRule).max(100).optional(),
  laws: lawsSchema.default([]),
  deliberation: deliberation.prefault({}),
  limits: limits.prefault({}),
});

/** The prompt, memory, tools, hooks and laws that a policy plays under, as data. */
export type Harness = Readonly<z.output<typeof harnessSchema>>;
export type Hook = z.output<typeof hookSchema>;
export type HarnessInput = z.input<typeof harnessSchema>;

/** Checks a harness that extends none, and fills in its defaults. */
export function checkHarness(data: unknown): Harness {
  checkFormat({ format: HARNESS_FORMAT, ...(data as object) }, HARNESS_FORMAT, HARNESS_VERSION);
  const harness = parseWith(harnessSchema, data);
  if (harness.prompt.sightings === false && !harness.camera) {
    const message = "Without sightings, a model needs pictures. Add a camera section, or write extends: vision.";
    throw new InvalidDocument([{ path: ["prompt", "sightings"], message }]);
  }
  const conditions = [
    ...harness.hooks.map(({ when }, index) => ({ path: ["hooks", index, "when"], condition: when })),
    ...(harness.wake ?? []).map(({ when }, index) => ({ path: ["wake", index, "when"], condition: when })),
    ...harness.laws.map(({ avoid, prefer }, index) => ({
      path: ["laws", index, avoid ? "avoid" : "prefer"],
      condition: avoid ?? prefer,
    })),
  ];
  for (const { path, condition } of conditions) {
    const message = skillFault(condition, harness.tools.macros);
    if (message) throw new InvalidDocument([{ path: [...path, "skill"], message }]);
  }
  return harness;
}

export const BASE_HARNESS: Harness = checkHarness({ name: "base" });
