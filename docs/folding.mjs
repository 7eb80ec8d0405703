/** @type {import("cohabit/plugin").Plugin} */
export default function folding({ addPredicate, addSkill, addFamily }) {
  addPredicate({ name: "is_folded", words: "folded", state: "is_folded", holds: ({ states }) => states.is_folded });

  addSkill({
    name: "Fold",
    description: "Fold something that you hold or stand by.",
    state: "is_folded",
    value: true,
    result: "folded",
    achieves: "is_folded",
    words: { verb: "fold", past: "folded", action: "fold the laundry", label: "Fold up" },
  });

  addFamily({
    name: "folding-v1",
    description: "Fold the towels.",
    task: () => ({
      house: { rooms: ["bedroom", "living_room"] },
      objects: [{ class: "towel", count: 2, is: "not_folded" }],
      agents: [{ body: "robot" }, { body: "human", extraSkills: ["Fold"] }],
      goal: [{ all: "towel", is: "folded" }],
    }),
  });
}
