// GSPO is GRPO with one probability ratio for a whole trajectory: the geometric mean of its steps' ratios.
import type { Method } from "./method.js";

export const gspo: Method = {
  name: "gspo",
  extends: "grpo",
  // That mean moves much less than one step's ratio, so the clip range is narrower.
  recipe: { ratio: "sequence", clip: [0.05, 0.07] },
};
