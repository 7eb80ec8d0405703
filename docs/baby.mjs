const NOISY = ["Talk", "Open", "Close"];

/** @type {import("cohabit/plugin").Plugin} */
export default function baby({ addRule, addPredicate, addFact, addWords, addFamily }) {
  addRule({
    name: "sleeping-baby",
    description: "The baby is asleep, so do not talk, or open or close anything, in its room.",
    refuse({ skill, agent, scene }) {
      if (NOISY.includes(skill) && agent.room === scene.thing("baby_1").room) {
        return "That would wake the baby. Do it in another room.";
      }
    },
  });

  addPredicate({
    name: "is_watched",
    words: "watched",
    seesAgents: true,
    holds: ({ room }, _target, scene) => scene.agents.some((agent) => agent.room === room),
  });

  addFact({
    name: "near_baby",
    type: "boolean",
    value: ({ observation: { self, objects } }) =>
      objects.some((seen) => seen.class === "baby" && seen.room === self.room),
  });

  addWords({ baby: ["infant", "little one"] });

  addFamily({
    name: "baby-v1",
    description: "Bring the baby a toy without waking it.",
    task: ({ random }) => ({
      instruction: "Bring the baby the toy that it likes, and then someone must stay with it.",
      rules: ["sleeping-baby"],
      house: { rooms: ["kitchen", "living_room", "bedroom"] },
      objects: [
        { class: "baby", size: [0.25, 0.15, 0.5], mass: 5, on: "bed", knownTo: "everyone" },
        { class: "toy_car", colour: ["red", "blue", "green"], in: "living_room" },
      ],
      agents: [
        { body: "robot", in: "kitchen" },
        { body: "human", in: "kitchen", skills: ["Talk", "Wait", "Done"] },
      ],
      goal: [
        { all: `${random.pick(["red", "blue", "green"])} toy car`, on: "bed", knownTo: "human" },
        { all: "baby", is: "watched" },
      ],
    }),
  });
}
