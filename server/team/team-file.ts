// A YAML file that gives each seat its own agent, harness, laws, server and sampling.
import { dirname, resolve } from "node:path";
import { z } from "zod";
import type { Law } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import { InputError, InvalidDocument, parseWith } from "../../sim/errors.js";
import { MAX_AGENTS } from "../../sim/scenario/schema.js";
import { checkFormat } from "../../sim/validation/define.js";
import { readDocument } from "../disk/files.js";
import { expandHome } from "../disk/home-path.js";
import { isModel, modelName } from "../formats/agent-names.js";
import { baseUrl } from "../models/address.js";
import { type Sampling, samplingSchema } from "../models/chat.js";
import { findHarness, readLaws } from "./harness.js";
import { checkAgentName } from "./members.js";

const TEAM_FORMAT = "cohabit-team";
const TEAM_VERSION = 1;
const MAX_BYTES = 100_000;
const MODEL_KEYS = ["url", "keyEnv", "sampling"] as const;

/** One seat as the user described it. Command-line flags fill in the rest. */
export interface SeatRequest {
  readonly policy: string;
  /** The folder against which the agent's path is resolved. */
  readonly folder?: string;
  readonly harness?: Harness;
  readonly laws?: readonly Law[];
  readonly url?: string;
  readonly keyEnv?: string;
  readonly sampling?: Sampling;
}

const text = z.string().trim().min(1).max(1000);

/** The keys that say where a model is served and how it is sampled. A study's rows have them too. */
export const MODEL_FIELDS = {
  url: text.optional(),
  keyEnv: text
    .regex(/^[A-Z_][A-Z\d_]*$/, "Give the name of an environment variable, in capitals, and not the key.")
    .optional(),
  sampling: samplingSchema.optional(),
};

const fullSeat = z.strictObject({ agent: text, harness: text.optional(), laws: text.optional(), ...MODEL_FIELDS });

const seat = z.preprocess((given, context) => {
  if (typeof given === "string") return { agent: given };
  const secret = Object.keys(given ?? {}).find((key) => /^(?:api[-_]?)?key$/i.test(key));
  const message = "A key is never kept in a file. Put it in an environment variable, and name that as keyEnv.";
  if (secret) context.addIssue({ code: "custom", path: [secret], message });
  return given;
}, fullSeat);

const teamSchema = z.strictObject({
  format: z.literal(TEAM_FORMAT).optional(),
  version: z.literal(TEAM_VERSION).optional(),
  seats: z.array(seat).min(1).max(MAX_AGENTS),
});

export type SeatEntry = z.output<typeof fullSeat>;

/** Checks a seat, which is at `path` in a document in `folder`. */
export function seatRequestOf(entry: SeatEntry, path: readonly PropertyKey[], folder: string): SeatRequest {
  const fault = (key: string, message: string): Error => new InvalidDocument([{ path: [...path, key], message }]);
  const read = <Value>(key: "agent" | "harness" | "laws" | "url", how: (text: string) => Value): Value | undefined => {
    try {
      return entry[key] === undefined ? undefined : how(entry[key]);
    } catch (error) {
      throw error instanceof InputError ? fault(key, error.message) : error;
    }
  };
  const { agent: policy, keyEnv, sampling } = entry;
  read("agent", checkAgentName);
  const isUnused = (key: string): boolean => !(key === "sampling" ? isModel({ policy }) : modelName({ policy }));
  const unused = MODEL_KEYS.find((key) => entry[key] !== undefined && isUnused(key));
  if (unused) throw fault(unused, "This is for a model on a server. Write the agent as llm:MODEL, or leave this out.");
  const harness = read("harness", (name) => findHarness(expandHome(name), folder));
  const laws = read("laws", (path) => readLaws(resolve(folder, expandHome(path))));
  return { policy, folder, harness, laws, url: read("url", baseUrl), keyEnv, sampling };
}

export function readTeamFile(path: string): SeatRequest[] {
  const check = (data: unknown): SeatRequest[] => {
    checkFormat({ format: TEAM_FORMAT, ...(data as object) }, TEAM_FORMAT, TEAM_VERSION);
    return parseWith(teamSchema, data).seats.map((entry, index) =>
      seatRequestOf(entry, ["seats", index], dirname(path)),
    );
  };
  return readDocument(path, check, MAX_BYTES);
}
