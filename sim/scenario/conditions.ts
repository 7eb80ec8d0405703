// The conditions of a study: what may be varied about any scenario without making it another task.
import { z } from "zod";
import { InputError, quote } from "../errors.js";
import { withMoves } from "./moves.js";
import { MAP_MODES, MAX_TICKS, type Scenario, type SceneAgent } from "./schema.js";
import { withSecretsShared } from "./secrets.js";

/** A limit on talk, or `none` to lift the scenario's own. */
const limit = (number: z.ZodNumber, error: string) => z.union([number, z.literal("none")], { error }).optional();
const COUNT = z.int().min(0);
const COUNT_ADVICE = "Give a whole number from 0, or none.";
export const TICKS_ADVICE = `Give a whole number from 1 to ${MAX_TICKS}, or a multiple of each task's own limit, such as 2x or 0.5x.`;
/** A multiple above 0. Its spelling is normalised, so that "2.0x" and "2x" are the same run. */
const multiple = z
  .string()
  .regex(/^(?=.*[1-9])\d{1,4}(?:\.\d{1,4})?x$/, TICKS_ADVICE)
  .overwrite((text) => `${Number.parseFloat(text)}x`);

export const conditionsSchema = z
  .strictObject({
    /** `full` shows every agent every object and partner at all times. */
    sight: z.enum(["full", "partial"]).optional(),
    /** With `unknown`, agents learn the rooms, doorways and furniture by seeing them. */
    map: z.enum(MAP_MODES).optional(),
    /** Whatever one agent sees of objects and furniture, all know at once. */
    shareSightings: z.boolean().optional(),
    /** Every agent knows every secret from the start. Centralised control implies it. */
    shareSecrets: z.boolean().optional(),
    /** `off` takes the Talk skill away. `scrambled` messages arrive with their characters shuffled, and `swapped` ones with other nouns. */
    talk: z.enum(["on", "off", "scrambled", "swapped"]).optional(),
    /** Every agent also has the low-level moves: MoveForward, TurnLeft and TurnRight. */
    moves: z.boolean().optional(),
    /** `centralised` has one controller hold every seat, with sightings shared. */
    control: z.enum(["decentralised", "centralised"]).optional(),
    /** The tick limit, or a multiple of each task's own, such as "2x". */
    ticks: z
      .union([z.int().min(1, TICKS_ADVICE).max(MAX_TICKS, TICKS_ADVICE), multiple], { error: TICKS_ADVICE })
      .optional(),
    /** How many metres a message carries. */
    talkRange: limit(z.number().min(0), "Give a number of metres, or none."),
    /** The chance that a listener misses a message. */
    talkLoss: limit(z.number().min(0).max(1), "Give a number from 0 to 1, or none."),
    /** The most messages, and the most characters in all, that each agent may send. */
    talkMessages: limit(COUNT, COUNT_ADVICE),
    talkCharacters: limit(COUNT, COUNT_ADVICE),
  })
  .refine(({ control, shareSightings }) => control !== "centralised" || shareSightings !== false, {
    path: ["shareSightings"],
    error: "Centralised control always shares sightings. Leave this out.",
  });

/** A study's conditions. Any that is left out keeps the scenario's own setting. */
export type Conditions = Readonly<z.output<typeof conditionsSchema>>;

export const CONDITION_NAMES = Object.keys(conditionsSchema.shape) as readonly (keyof Conditions)[];

function describeLimit(name: string, value: number | "none" | undefined, unit = ""): string | undefined {
  if (value === undefined) return undefined;
  return value === "none" ? `unlimited ${name}` : `${name} limited to ${value}${unit}`;
}

/** The conditions in words, such as "full sight, talk off". Empty if there are none. */
export function describeConditions(conditions: Conditions = {}): string {
  const { sight, map, shareSightings, shareSecrets, talk, control, ticks, talkLoss } = conditions;
  return [
    sight && `${sight} sight`,
    map && `${map} map`,
    shareSightings !== undefined && `${shareSightings ? "shared" : "unshared"} sightings`,
    shareSecrets && "shared secrets",
    conditions.moves && "low-level moves",
    talk && `talk ${talk}`,
    control && `${control} control`,
    ticks && `${ticks} ticks`,
    describeLimit("talk range", conditions.talkRange, " m"),
    talkLoss !== undefined && `talk loss ${talkLoss}`,
    describeLimit("messages", conditions.talkMessages),
    describeLimit("characters", conditions.talkCharacters),
  ]
    .filter(Boolean)
    .join(", ");
}

function skillsUnder({ name, skills: own }: SceneAgent, { talk, moves }: Conditions): readonly string[] {
  const skills = moves ? withMoves(own) : own;
  if (talk === undefined || talk === "swapped" || skills.includes("Talk") === (talk !== "off")) return skills;
  const changed = talk === "off" ? skills.filter((skill) => skill !== "Talk") : [...skills, "Talk"];
  if (changed.length > 0) return Object.freeze(changed);
  throw new InputError(`With talk off, ${quote(name)} has no skill left. Give it another, such as Wait.`);
}

function talkUnder({ talk: own }: Scenario, conditions: Conditions): Scenario["talk"] {
  const { talk, talkRange, talkLoss, talkMessages, talkCharacters } = conditions;
  const changed = { ...own };
  if (talk !== undefined) changed.scrambled = talk === "scrambled";
  if (talk === "swapped") changed.swapped = true;
  else if (talk !== undefined) delete changed.swapped;
  if (talkLoss !== undefined) changed.loss = talkLoss === "none" ? 0 : talkLoss;
  for (const [key, value] of [
    ["range", talkRange],
    ["messages", talkMessages],
    ["characters", talkCharacters],
  ] as const) {
    if (value === "none") delete changed[key];
    else if (value !== undefined) changed[key] = value;
  }
  return Object.freeze(changed);
}

function sensesUnder({ senses }: Scenario, conditions: Conditions): Scenario["senses"] {
  const { map, shareSightings = senses.sharedSightings, control } = conditions;
  return Object.freeze({
    ...senses,
    ...(map && { map }),
    sharedSightings: shareSightings || control === "centralised",
  });
}

function limitsUnder({ limits }: Scenario, { ticks = limits.ticks }: Conditions): Scenario["limits"] {
  const wanted = typeof ticks === "number" ? ticks : Math.round(limits.ticks * Number.parseFloat(ticks));
  return Object.freeze({ ...limits, ticks: Math.min(Math.max(wanted, 1), MAX_TICKS) });
}

/** The scenario under the conditions. Applying them again changes nothing, except that a multiple of `ticks` multiplies again. */
export function withConditions(scenario: Scenario, conditions: Conditions): Scenario {
  const { sight, control } = conditions;
  const told = conditions.shareSecrets || control === "centralised" ? withSecretsShared(scenario) : scenario;
  const agents = told.agents.map((agent) =>
    Object.freeze({
      ...agent,
      skills: skillsUnder(agent, conditions),
      sight: sight === "partial" ? "own" : (sight ?? agent.sight),
    }),
  );
  return Object.freeze({
    ...told,
    agents: Object.freeze(agents),
    senses: sensesUnder(scenario, conditions),
    limits: limitsUnder(scenario, conditions),
    talk: talkUnder(scenario, conditions),
  });
}
