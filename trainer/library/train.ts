// `cohabit train` as a function, and a reader of what it wrote.
import { join } from "node:path";
import { z } from "zod";
import {
  ADAPTER_FOLDER,
  isTraining,
  type Metrics,
  POLICY_FILE,
  readMetrics,
  readTrainingManifest,
  TRAINING_FILE,
} from "../../server/formats/training-folder.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { budgetOf } from "../training/budget.js";
import { planTraining } from "../training/plan.js";
import { train as trainPlan } from "../training/train.js";
import { episodeCount, listener, name, names, sharedOptions } from "./options.js";

const trainOptions = sharedOptions
  .extend({
    /** Families, scenario files or folders. Tasks are drawn from each in turn. */
    scenarios: names,
    /** The training folder. */
    out: name,
    /** A method's name, or a YAML recipe. */
    method: name.optional(),
    learner: z
      .string()
      .regex(/^(?:network$|lm:\S)/, "Give network, or lm:MODEL.")
      .optional(),
    /** The budget, of which one may be given. It includes resumed work. */
    minutes: z.number().min(0).optional(),
    iterations: z.int().min(0).optional(),
    episodes: episodeCount.optional(),
    reward: name.optional(),
    partners: names.optional(),
    teacher: name.optional(),
    from: names.optional(),
    val: name.optional(),
    init: name.optional(),
    /** Called for each iteration that this call trains, once it is saved. */
    onIteration: listener<Metrics>().optional(),
  })
  .refine(
    ({ minutes, iterations, episodes }) =>
      [minutes, iterations, episodes].filter((each) => each !== undefined).length < 2,
    {
      error: "Give only one of minutes, iterations and episodes.",
    },
  );

export type TrainOptions = z.input<typeof trainOptions>;

export interface Training {
  readonly folder: string;
  /** The latest weights, named as a member of a team: `onnx:FILE`, or `lm:FOLDER` for a language model. */
  readonly agent: string;
  /** A row for each iteration. */
  readonly metrics: readonly Metrics[];
}

/** Reads a training folder, even while it is being written. */
export function readTraining(folder: string): Training {
  if (!isTraining(folder)) throw new InputError(`${folder} is not a training: it has no ${TRAINING_FILE}.`);
  const { learner } = readTrainingManifest(folder);
  const agent = learner ? `lm:${join(folder, ADAPTER_FOLDER)}` : `onnx:${join(folder, POLICY_FILE)}`;
  return { folder, agent, metrics: readMetrics(folder) };
}

/** Trains until the budget is spent, starting from the folder's checkpoint if it has one. */
export async function train(options: TrainOptions): Promise<Training> {
  const began = performance.now();
  const { conditions, ...flags } = parseWith(trainOptions, options);
  flags.signal?.throwIfAborted();
  const plan = await planTraining({ ...conditions, ...flags });
  await trainPlan(plan, { ...flags, ...budgetOf(flags, plan.recipe), began });
  flags.signal?.throwIfAborted();
  return readTraining(plan.folder);
}
