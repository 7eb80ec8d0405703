/** @type {import("cohabit/plugin").Plugin} */
export default function watering({ addSkill, addPredicate, addFamily }) {
  addSkill({
    name: "Water",
    description: "Water a plant from something filled that you hold.",
    state: "is_watered",
    value: true,
    result: "watered",
    ticks: 45,
    refuse({ held }) {
      if (!held.some(({ states }) => states.is_filled)) return "You hold no water. Pick up something that is filled.";
    },
  });

  addPredicate({
    name: "is_watered",
    words: "watered",
    state: "is_watered",
    holds: ({ states }) => states.is_watered,
  });

  addFamily({
    name: "watering-v1",
    description: "Water the seedlings.",
    task: ({ random }) => ({
      instruction: "Water every seedling with the jug.",
      house: { rooms: ["kitchen", "living_room"] },
      objects: [
        { class: "jug", on: "counter", is: "filled" },
        { class: "seedling", size: [0.12, 0.2, 0.12], count: random.integer(1, 3), is: "not_watered" },
      ],
      agents: [{ body: "robot" }, { body: "human", extraSkills: ["Water"] }],
      goal: [{ all: "seedling", is: "watered" }],
    }),
  });
}
