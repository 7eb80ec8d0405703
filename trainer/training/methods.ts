// The recipes that --method names. Each gives only what differs from the defaults.
import type { RecipeInput } from "./recipe.js";

const grpo = { advantage: "group", group: 8, episodes: 64, clip: [0.2, 0.28] } satisfies RecipeInput;

const imitate = { advantage: "none", imitation: 1, savedEpisodes: 32, minibatches: 8 } satisfies RecipeInput;
const gigpo = { ...grpo, advantage: "gigpo" };
/** These methods are for tasks that pay only at the end. */
const sparse = { reward: "outcome" };

export type Method =
  "imitate" | "mappo" | "grpo" | "gspo" | "gigpo" | "dars" | "fault" | "sharpo" | "harness-s" | "llawco";

export const METHODS: Readonly<Record<Method, object>> = {
  imitate,
  mappo: { advantage: "gae" },
  grpo,
  // The mean over a trajectory moves much less than one step's ratio.
  gspo: { ...grpo, ratio: "sequence", clip: [0.05, 0.07] },
  gigpo,
  dars: { ...gigpo, ...sparse, dars: true },
  fault: { ...grpo, ...sparse, fault: true },
  sharpo: { ...grpo, ...sparse, sharpo: true },
  "harness-s": { ...grpo, ...sparse, rescue: true },
  llawco: { ...imitate, group: 8, episodes: 64, teacher: "self", onlySuccessful: true, llawco: true },
} satisfies Record<Method, RecipeInput>;

/** A language model is far slower than the network, and takes far smaller steps. These go over a method's settings. */
export function modelDefaults(method: Method): RecipeInput {
  const isImitation = method === "imitate" || method === "llawco";
  return {
    episodes: method === "imitate" ? 8 : 16,
    savedEpisodes: 8,
    mostSteps: 100,
    entropy: 0,
    talk: 0,
    epochs: 1,
    minibatches: isImitation ? 16 : 4,
    learningRate: isImitation ? 5e-4 : 5e-5,
    validateEvery: 5,
    valEpisodes: 8,
    ...(method === "llawco" && { llawco: { episodes: 16 } }),
    ...(method === "harness-s" && { rescue: { tasks: 6, routerEpisodes: 24 } }),
  };
}
