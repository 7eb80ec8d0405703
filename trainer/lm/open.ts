// Opens a language model for the training loop. Its episodes are played in this thread, and their requests share batches.
import pLimit from "p-limit";
import type { Model } from "../../agents/llm/model.js";
import { allOf } from "../../server/executor/batch.js";
import type { LanguageModel } from "../../server/lm/adapter.js";
import { BARE, Backbone, type LearnerConnectionOptions } from "../../server/lm/backbone.js";
import { requestBody } from "../../server/models/chat.js";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from "../../server/models/settings.js";
import { init } from "../../sim/init.js";
import { Random } from "../../sim/random.js";
import { playEpisode } from "../collect/play.js";
import { learnFromReplay } from "../collect/saved.js";
import type { LearnerBackend } from "../core/context.js";
import type { JobSettings, TrainingJob } from "../core/jobs.js";
import type { TrainingPlan } from "../core/plan.js";
import type { Rollout } from "../core/trajectory.js";
import { ModelActor } from "./actor.js";
import { deliberate } from "./deliberations.js";
import { ModelLearner } from "./learner.js";

export interface ModelControls extends LearnerConnectionOptions, Pick<ModelSettings, "concurrency"> {
  onPlaced?(placement: string): void;
}

/** The token limit when the model is its own analyst. A small model that loops would otherwise fill its context. */
const BARE_MAX_TOKENS = 512;

export async function openModel(
  plan: TrainingPlan,
  start: LanguageModel,
  controls: ModelControls,
  signal: AbortSignal,
): Promise<LearnerBackend> {
  const { recipe } = plan;
  const { rank, alpha, temperature, maxTokens, chat_template_kwargs: chatTemplateKwargs } = recipe.lm!;
  await init();
  const seed = Random.of("adapter", plan.seed).integer(0, 0x7fffffff);
  const backbone = await Backbone.open(start, controls, signal, { rank, alpha, seed, chatTemplateKwargs });
  controls.onPlaced?.(backbone.placement);
  const bare: Model = (request) => backbone.write(requestBody(BARE, { maxTokens: BARE_MAX_TOKENS }, request));
  const learner = await ModelLearner.open(backbone, plan).catch((error: unknown) =>
    backbone.close().then(() => Promise.reject(error)),
  );
  const limit = pLimit(controls.concurrency ?? DEFAULT_MODEL_SETTINGS.concurrency);
  return {
    learner,
    backbone: bare,
    async collect(jobs: readonly TrainingJob[], terms: JobSettings) {
      const actor = new ModelActor(backbone, { temperature, maxTokens }, learner.version);
      const play = async (job: TrainingJob): Promise<Rollout[]> => {
        if ("probe" in job) return deliberate(job, terms.harness, actor);
        return [await ("file" in job ? learnFromReplay(job, terms, actor) : playEpisode(job, terms, actor))];
      };
      return (await allOf(jobs.map((job) => limit(play, job)))).flat();
    },
    close: () => learner.close(),
  };
}
