// Behaviour cloning: raises the probability of what a teacher or a saved episode did, with no rewards.
import type { Method } from "./method.js";

export const imitate: Method = {
  name: "imitate",
  recipe: { advantage: "none", imitation: 1, savedEpisodes: 32, minibatches: 8 },
  modelRecipe: { episodes: 8, minibatches: 16, learningRate: 5e-4 },
};
