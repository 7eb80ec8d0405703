// The file of probes, which are decisions with graded options. It is self-contained, so that any model can be asked the same ones.
import { z } from "zod";
import { InvalidDocument, parseWith } from "../../sim/errors.js";
import { ENGINE_VERSION } from "../../sim/replay/format.js";
import { conditionsSchema } from "../../sim/scenario/conditions.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { checkFormat, parseScenario } from "../../sim/validation/define.js";

export const PROBES_FORMAT = "cohabit-probes";
const PROBES_VERSION = 1;

const text = z.string();
const tick = z.int().min(0).max(1_000_000);

const optionSchema = z.object({
  command: text,
  /** How many more ticks this option costs than the best one, averaged over the worlds. Null if it was refused. */
  regret: z.number().nullable(),
  isGood: z.boolean(),
});

const probeSchema = z.object({
  /** An index into the episode's steps. */
  decision: z.int().min(0),
  worlds: z.int().min(1),
  options: z.array(optionSchema).min(1),
});

const episodeSchema = z.object({
  scenario: z.unknown(),
  seed: z.int(),
  conditions: conditionsSchema.optional(),
  /** The episode's commands, up to the tick of the last probe. */
  steps: z.array(z.object({ tick, agent: text, command: text })),
  probes: z.array(probeSchema).min(1),
});

const fileSchema = z.object({
  format: z.literal(PROBES_FORMAT),
  version: z.literal(PROBES_VERSION),
  engine: z.int(),
  episodes: z.array(episodeSchema).min(1),
});

export type GradedOption = z.output<typeof optionSchema>;
export type Probe = z.output<typeof probeSchema>;
export type ProbedEpisode = z.output<typeof episodeSchema> & { scenario: Scenario };
export type ProbeFile = Omit<z.output<typeof fileSchema>, "episodes"> & { episodes: ProbedEpisode[] };

export function probeFileOf(episodes: ProbedEpisode[]): ProbeFile {
  return { format: PROBES_FORMAT, version: PROBES_VERSION, engine: ENGINE_VERSION, episodes };
}

export function parseProbes(data: unknown): ProbeFile {
  checkFormat(data, PROBES_FORMAT, PROBES_VERSION);
  const file = parseWith(fileSchema, data);
  const episodes = file.episodes.map((episode, index) => {
    if (episode.probes.every(({ decision }) => decision < episode.steps.length)) {
      return { ...episode, scenario: parseScenario(episode.scenario) };
    }
    throw new InvalidDocument([
      { path: ["episodes", index, "probes"], message: "A probe's decision is not among the steps." },
    ]);
  });
  return { ...file, episodes };
}
