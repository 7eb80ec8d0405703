// What OpenEnv clients send and get. The same schemas check requests and answer at /schema.
import { z } from "zod";
import type { SentMessage } from "../../agents/llm/model.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";
import { seatSchema, termsSchema } from "../live/protocol.js";
import { cameraRequestSchema, type SentPicture } from "../live/sent-picture.js";
import type { HouseMap } from "./map.js";

const name = z.string().min(1).max(200);
/** OpenEnv's own classes add this to an action. */
const metadata = z.record(z.string(), z.unknown()).optional();

export const resetSchema = termsSchema.omit({ team: true }).extend({
  mode: z.enum(["seat", "joint"]).optional(),
  seat: seatSchema.optional(),
  partner: name.optional(),
  agents: z.int().min(1).max(MAX_AGENTS).optional(),
  /** False leaves out the text observation, and saves the time to build it. */
  text: z.boolean().optional(),
  /** The features to send: true for all, or a list of names. */
  features: z.union([z.boolean(), z.array(name).max(1000)]).optional(),
  /** The size of a fixed action space. At least 10, since a menu's best few options are unranked and must all fit. */
  max_options: z.int().min(10).max(10_000).optional(),
  raw: z.boolean().optional(),
  /** Adds a picture from this camera to each observation. */
  camera: cameraRequestSchema.optional(),
  /** The seats are played as `llm:` seats are: an observation is a request for a model, and a step gives its reply. */
  chat: z.boolean().optional(),
  episode_id: name.optional(),
});

export const seatActionSchema = z
  .strictObject({
    command: z.string().describe("A command such as Explore[kitchen_1], or a model's reply that has one"),
    metadata,
  })
  .meta({ title: "CohabitAction" });

/** The commands of a whole team. An agent that has null, or is left out, waits or carries on. */
export const jointActionSchema = z.strictObject({ commands: z.record(z.string(), z.string().nullable()), metadata });

/**
 * Resets or steps many environments of one connection, each known by its number. An entry with a `seed` is a reset under
 * the batch's `terms`, and one with a `command` is a step.
 */
export const batchSchema = z.strictObject({
  terms: resetSchema.omit({ seed: true, mode: true }).optional(),
  requests: z
    .array(
      z.union([
        z.strictObject({ env: z.int().min(0), command: z.string() }),
        z.strictObject({ env: z.int().min(0), seed: z.int().min(0) }),
      ]),
    )
    .refine((all) => new Set(all.map(({ env }) => env)).size === all.length, "Name each environment only once."),
});

/** `env` names an environment of a batch, and `map` adds what its agents know of the house. */
export const stateRequestSchema = z.object({ env: z.int().min(0).optional(), map: z.boolean().optional() });

const view = {
  text: z.string().optional().describe("All that the agent knows, in words"),
  image: z.string().optional().describe("Under a harness with a camera: the text's picture, as a PNG in a data URL"),
  picture: z.looseObject({}).optional().describe("With camera: what the agent sees, with each image's bytes in base64"),
  messages: z
    .array(z.object({ role: z.string(), content: z.union([z.string(), z.array(z.looseObject({}))]).nullable() }))
    .optional()
    .describe("With chat: the request for the model, in place of the text"),
  options: z.array(z.string()).describe("The commands on offer"),
  omitted: z.int().optional().describe("With max_options: how many did not fit"),
  doing: z.string().optional().describe("The command in progress"),
  features: z.array(z.array(z.number())).optional().describe("A row for each option"),
  raw: z.looseObject({}).optional().describe("The observation as data"),
};

const viewSchema = z.object(view);

export const observationSchema = z
  .object({
    ...view,
    options: view.options.optional(),
    team: z.array(z.string()).optional().describe("Joint mode: every agent's name"),
    due: z.record(z.string(), viewSchema).optional().describe("Joint mode: the agents that must decide"),
    result: z.looseObject({}).optional().describe("At the end: the score"),
    interrupted: z.looseObject({}).optional().describe("At the end: why it was cut off, if it was"),
  })
  .meta({ title: "CohabitObservation" });

export const stateSchema = z
  .object({ episode_id: z.string().nullable(), step_count: z.int(), tick: z.int() })
  .meta({ title: "CohabitState" });

export type Reset = z.output<typeof resetSchema>;
/** One agent's part of an observation. Its `features` are those of each option in turn. */
export type View = Omit<z.output<typeof viewSchema>, "features" | "picture" | "messages"> & {
  features?: Float32Array;
  picture?: SentPicture;
  messages?: readonly SentMessage[];
};
export type State = z.output<typeof stateSchema> & { map?: HouseMap };

export interface StepResult {
  readonly observation: Partial<View> &
    Pick<z.output<typeof observationSchema>, "team" | "result" | "interrupted"> & { due?: Record<string, View> };
  readonly reward: number | null;
  readonly done: boolean;
}
