// The recipes that --method names. Each gives only what differs from the defaults.
import type { RecipeInput } from "./recipe.js";

const grpo = { advantage: "group", group: 8, episodes: 64, clip: [0.2, 0.28] } satisfies RecipeInput;

export type Method = "imitate" | "mappo" | "grpo" | "gspo" | "gigpo";

export const METHODS: Readonly<Record<Method, object>> = {
  imitate: { advantage: "none", imitation: 1, savedEpisodes: 32, minibatches: 8 },
  mappo: { advantage: "gae" },
  grpo,
  // The mean over a trajectory moves much less than one step's ratio.
  gspo: { ...grpo, ratio: "sequence", clip: [0.05, 0.07] },
  gigpo: { ...grpo, advantage: "gigpo" },
} satisfies Record<Method, RecipeInput>;
