// The weights that a training starts from.

import { defaultFeatures, featureNames, LOOKAHEAD_FEATURES } from "../../agents/features/encoder.js";
import { SHIPPED_NETWORKS } from "../../server/formats/agent-names.js";
import { adapterIn, findModel, isSameModel, type LanguageModel } from "../../server/lm/adapter.js";
import { readPlayable, requireCompact, shippedFile } from "../../server/network/model-file.js";
import { atTemperature, type Network, randomNetwork, widened } from "../../server/network/network.js";
import type { Tasks } from "../../server/tasks/find.js";
import { InputError } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { Recipe } from "../core/recipe.js";
import { activeMethods } from "../methods/index.js";

/**
 * The inputs for a training. Those about cooperation or moves are left out where they would always be 0, since each input costs
 * time. A training that an earlier version began keeps its `stored` inputs, without the facts that were added since.
 */
export async function inputsFor(
  sources: readonly Tasks[],
  { talkMessages, talkCharacters, moves }: Conditions,
  stored?: readonly string[],
): Promise<string[]> {
  if (stored) return featureNames().filter((name) => stored.includes(name));
  const cooperative = await Promise.all(sources.map((tasks) => tasks.isCooperative()));
  const moving = await Promise.all(sources.map((tasks) => tasks.hasMoves()));
  return defaultFeatures(
    cooperative.includes(true) || (talkMessages ?? talkCharacters) !== undefined,
    moves || moving.includes(true),
  );
}

/** A method's own inputs start at zero weight, so that every method starts from the same policy. */
export function startingNetwork(
  init: string | undefined,
  recipe: Recipe,
  seed: number,
  facts: readonly string[],
): Network {
  if (init !== undefined && adapterIn(init))
    throw new InputError(`${init} holds a language model's adapter. Give --learner lm:MODEL too.`);
  const file = init !== undefined && SHIPPED_NETWORKS.includes(init) ? shippedFile(init) : init;
  const inputs = recipe.lookahead ? [...new Set([...facts, ...LOOKAHEAD_FEATURES])] : facts;
  const network =
    file === undefined
      ? randomNetwork(inputs, recipe.hidden, Random.of("actor", seed))
      : atTemperature(requireCompact(readPlayable(file), file), 1);
  return widened(network, [...inputs, ...activeMethods(recipe).flatMap(({ features = [] }) => features)]);
}

export function startingModel(name: string, init: string | undefined): LanguageModel {
  const model = findModel(name);
  if (init === undefined) return model;
  if (model.adapter) throw new InputError(`${name} is itself an adapter to start from. Leave out --init.`);
  const adapter = adapterIn(init);
  if (!adapter) throw new InputError(`${init} holds no adapter. Give --init a training folder of this model.`);
  const own = adapter.config.base_model_name_or_path;
  if (!isSameModel(own, model.base)) throw new InputError(`${init} is an adapter for ${own}, and not for ${name}.`);
  return { ...model, adapter };
}
