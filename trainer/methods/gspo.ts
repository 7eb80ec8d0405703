// GSPO is GRPO with one probability ratio for a whole trajectory: the geometric mean of its steps' ratios.
import type { Method } from "./method.js";

export const gspo: Method = {
  name: "gspo",
  extends: "grpo",
  // A trajectory's ratio moves much less than one step's, so the clip range is narrower than GRPO's.
  recipe: { ratio: "sequence", clip: [0.05, 0.07] },
};
