import { guidedPolicy, type Policy } from "../policy.js";

const DONE = "Done[]";

/** Stops at once. It still gives way to anyone whom it blocks. */
export const idle: Policy = { decide: async (decisions) => decisions.map(() => ({ command: DONE })) };

/** Any option with equal chance, but never giving up, which would only make it a worse floor to compare with. */
export const random: Policy = guidedPolicy(({ options, random: stream }) => {
  const choices = options.filter((option) => option !== DONE);
  if (choices.length === 0) return { command: DONE };
  const probabilities = options.map((option) => (option === DONE ? 0 : 1 / choices.length));
  return { command: stream.pick(choices), probabilities };
});
