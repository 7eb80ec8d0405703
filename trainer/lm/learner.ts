// Trains a LoRA adapter. This file chooses the replies and their advantages, and the Python learner computes the gradients.

import { ADAPTER_FOLDER, type Metrics } from "../../server/formats/training-folder.js";
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, adapterVersion, MAX_ADAPTER_BYTES } from "../../server/lm/adapter.js";
import { type Backbone, NotFinite } from "../../server/lm/backbone.js";
import { InputError } from "../../sim/errors.js";
import { Diverged, type Learner, type LearnerState, type UpdateBatch } from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { Experience, ModelStep } from "../core/trajectory.js";
import { inMinibatches, MAX_GRADIENT_NORM } from "../learner/minibatches.js";
import { logProbabilityOf } from "./actor.js";

interface ModelSetup {
  readonly recipe: Recipe;
  readonly seed: number;
}

export class ModelLearner implements Learner<ModelStep> {
  version = "";
  private weights: Uint8Array = new Uint8Array();

  private constructor(
    private readonly backbone: Backbone,
    private readonly setup: ModelSetup,
    private readonly config: Uint8Array,
  ) {}

  static async open(backbone: Backbone, setup: ModelSetup): Promise<ModelLearner> {
    const learner = new ModelLearner(backbone, setup, await backbone.send("read/config"));
    learner.hold(await backbone.send("read/weights"));
    if (learner.weights.length <= MAX_ADAPTER_BYTES) return learner;
    throw new InputError(`The adapter would be over ${MAX_ADAPTER_BYTES / 1e6} MB. Lower lm.rank in the recipe.`);
  }

  async score(experiences: readonly Experience<ModelStep>[]): Promise<number[][]> {
    const all = experiences.flatMap(({ steps }) => steps.flatMap(({ samples }) => samples));
    const scores = await this.backbone.call<number[][]>("score", all);
    let next = 0;
    return experiences.map(({ steps }) =>
      steps.map(({ samples }) => logProbabilityOf(samples.map(() => ({ logs: scores[next++]! })))),
    );
  }

  async update(batch: UpdateBatch<ModelStep>): Promise<Partial<Metrics>> {
    const { recipe, seed } = this.setup;
    // Replies with zero advantage are dropped unless a KL or entropy term needs them, since each costs a pass through the model.
    const hasBonus = recipe.kl > 0 || recipe.entropy > 0;
    const sequences = batch.weighted.map(({ steps, advantages }, sequence) =>
      steps
        .flatMap(({ samples }, step) =>
          samples.map((sample) => ({ ...sample, advantage: advantages[step]!, sequence })),
        )
        .filter(({ logs, advantage }) => logs.length > 0 && (hasBonus || advantage !== 0)),
    );
    // Replies that share a ratio go into one minibatch.
    const weighted =
      recipe.ratio === "sequence" ? sequences.filter(({ length }) => length > 0) : sequences.flat().map((one) => [one]);
    const examples = batch.examples.flatMap(({ steps }) =>
      steps.flatMap(({ example, isRefused }) => (example && !isRefused ? example : [])),
    );
    const measures = await inMinibatches(
      { weighted, examples },
      { recipe, seed, iteration: batch.iteration },
      ({ weighted: own, examples }, { ratio, clip, entropy, kl, imitation, learningRate }) =>
        this.backbone.call("update", {
          ...{ samples: own.flat(), examples, ratio, clip, entropy, kl, imitation, learningRate },
          mostNorm: MAX_GRADIENT_NORM,
        }),
    ).catch((error: unknown) => Promise.reject(error instanceof NotFinite ? new Diverged() : error));
    this.hold(await this.backbone.send("read/weights"));
    return { ...measures, replies: weighted.flat().length + examples.length };
  }

  policy(): Record<string, Uint8Array> {
    return {
      [`${ADAPTER_FOLDER}/${ADAPTER_WEIGHTS}`]: this.weights,
      [`${ADAPTER_FOLDER}/${ADAPTER_CONFIG}`]: this.config,
    };
  }

  async state(): Promise<LearnerState> {
    return { arrays: {}, files: { weights: this.weights, optimiser: await this.backbone.send("read/optimiser") } };
  }

  async restore({ files: { weights, optimiser } }: LearnerState): Promise<void> {
    if (!weights || !optimiser) throw new InputError("It is not a language model's.");
    await this.backbone.send("write/weights", weights);
    await this.backbone.send("write/optimiser", optimiser);
    this.hold(weights);
  }

  close(): Promise<void> {
    return this.backbone.close();
  }

  private hold(weights: Uint8Array): void {
    this.weights = weights;
    this.version = adapterVersion(weights);
  }
}
