/** @type {import("cohabit/plugin").Plugin} */
export default function novelty({ addMethod }) {
  addMethod({
    name: "novelty",
    extends: "gigpo",
    recipe: { reward: "outcome" },
    settings: { bonus: 0.05 },

    check(_recipe, { bonus }) {
      if (bonus < 0) return { key: "novelty", message: "Give a bonus of 0 or more." };
    },

    // Gives each step a bonus that shrinks as training visits the step's state more often.
    reward(batch, { settings, state, metrics }) {
      state.visits ??= {};
      const payments = batch.map(({ steps }) =>
        steps.map(({ tick, anchor }) => {
          state.visits[anchor] = (state.visits[anchor] ?? 0) + 1;
          return { tick, value: settings.bonus / Math.sqrt(state.visits[anchor]) };
        }),
      );
      metrics.states = Object.keys(state.visits).length;
      return payments;
    },
  });
}
