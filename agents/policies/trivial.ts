import { guidedPolicy, type Policy } from "../policy.js";

const DONE = "Done[]";

/** An agent that gives Done[] at once. The simulator still moves it out of other agents' way. */
export const idle: Policy = { decide: async (decisions) => decisions.map(() => ({ command: DONE })) };

/** An agent that picks uniformly among the options except Done[], which would make it too weak a baseline. */
export const random: Policy = guidedPolicy(({ options, random: stream }) => {
  const choices = options.filter((option) => option !== DONE);
  if (choices.length === 0) return { command: DONE };
  const probabilities = options.map((option) => (option === DONE ? 0 : 1 / choices.length));
  return { command: stream.pick(choices), probabilities };
});
