// Trains a LoRA adapter. Python computes the gradients, and what is learned from, and with what weight, is settled here.
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, adapterVersion, MAX_ADAPTER_BYTES } from "../../server/lm/adapter.js";
import { type Backbone, NotFinite } from "../../server/lm/backbone.js";
import { ADAPTER_FOLDER, type Metrics } from "../../server/training-folder.js";
import { InputError } from "../../sim/errors.js";
import { Diverged, type Learner, type Lesson, type State } from "../core/learner.js";
import type { Recipe } from "../core/recipe.js";
import type { Experience, SpokenStep } from "../core/trajectory.js";
import { inMinibatches, MOST_GRADIENT_NORM } from "../learner/minibatches.js";
import { logProbabilityOf } from "./actor.js";

interface Setup {
  readonly recipe: Recipe;
  readonly seed: number;
}

export class ModelLearner implements Learner<SpokenStep> {
  version = "";
  private weights: Uint8Array = new Uint8Array();

  private constructor(
    private readonly backbone: Backbone,
    private readonly setup: Setup,
    private readonly config: Uint8Array,
  ) {}

  static async open(backbone: Backbone, setup: Setup): Promise<ModelLearner> {
    const learner = new ModelLearner(backbone, setup, await backbone.send("read/config"));
    learner.hold(await backbone.send("read/weights"));
    if (learner.weights.length <= MAX_ADAPTER_BYTES) return learner;
    throw new InputError(`The adapter would be over ${MAX_ADAPTER_BYTES / 1e6} MB. Lower lm.rank in the recipe.`);
  }

  async score(experiences: readonly Experience<SpokenStep>[]): Promise<number[][]> {
    const all = experiences.flatMap(({ steps }) => steps.flatMap(({ samples }) => samples));
    const scores = await this.backbone.call<number[][]>("score", all);
    let next = 0;
    return experiences.map(({ steps }) =>
      steps.map(({ samples }) => logProbabilityOf(samples.map(() => ({ logs: scores[next++]! })))),
    );
  }

  async update(lesson: Lesson<SpokenStep>): Promise<Partial<Metrics>> {
    const { recipe, seed } = this.setup;
    // A pass through the model is dear, and a reply without an advantage would add nothing.
    const hasBonus = recipe.kl > 0 || recipe.entropy > 0;
    const sequences = lesson.weighted.map(({ steps, advantages }, sequence) =>
      steps
        .flatMap(({ samples }, step) =>
          samples.map((sample) => ({ ...sample, advantage: advantages[step]!, sequence })),
        )
        .filter(({ logs, advantage }) => logs.length > 0 && (hasBonus || advantage !== 0)),
    );
    // Replies that share a ratio go into one minibatch.
    const weighted =
      recipe.ratio === "sequence" ? sequences.filter(({ length }) => length > 0) : sequences.flat().map((one) => [one]);
    const examples = lesson.examples.flatMap(({ steps }) =>
      steps.flatMap(({ example, isRefused }) => (example && !isRefused ? example : [])),
    );
    const measures = await inMinibatches(
      { weighted, examples },
      { recipe, seed, iteration: lesson.iteration },
      ({ weighted: own, examples }, { ratio, clip, entropy, kl, imitation, learningRate }) =>
        this.backbone.call("update", {
          ...{ samples: own.flat(), examples, ratio, clip, entropy, kl, imitation, learningRate },
          mostNorm: MOST_GRADIENT_NORM,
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

  async state(): Promise<State> {
    return { arrays: {}, files: { weights: this.weights, optimiser: await this.backbone.send("read/optimiser") } };
  }

  async restore({ files: { weights, optimiser } }: State): Promise<void> {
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
