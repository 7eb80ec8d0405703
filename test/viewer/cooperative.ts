// A small task with every mechanic of cooperation.
import type { Scenario, ScenarioInput } from "../../sim/index.js";
import { cottage } from "./episodes.js";

const SKILLS = [
  ...["Navigate", "Explore", "Pick", "Place", "Rearrange", "Open", "Close"],
  ...["Give", "Carry", "Press", "Release", "Talk", "Wait", "Done"],
];

/** Both start in the hall. Only Ben may enter the kitchen, and only he knows where the mug goes and what the buttons do. */
export function removal(changes: Partial<ScenarioInput> = {}): Scenario {
  const common = { hands: 1, strength: 20, skills: SKILLS };
  const mug = (colour: "red" | "blue", x: number) =>
    ({ name: `${colour}_mug`, class: "mug", colour, position: [x, 0, 1.2], size: [0.1, 0.1, 0.1] }) as const;
  return cottage(undefined, {
    instruction: "Carry the chest to the bedroom.",
    objects: [
      mug("red", 6.6),
      mug("blue", 7.2),
      { name: "green_chest", class: "chest", colour: "green", position: [6.4, 0, 3.5], size: [1, 0.55, 0.5], mass: 30 },
    ],
    agents: [
      { ...common, name: "Ann", position: [5.6, 2], heading: 90, territory: ["bedroom", "hall", "study"] },
      { ...common, name: "Ben", body: "robot", position: [7.4, 2.2], heading: -90 },
    ],
    doors: [
      { name: "door_1", doorway: 1, opensBy: "control" },
      { name: "door_2", doorway: 2 },
    ],
    controls: [
      { name: "red_button", room: "hall", position: [4.26, 0.6], target: "door_1" },
      { name: "blue_button", room: "bedroom", position: [3, 0.06] },
    ],
    goal: {
      propositions: [
        { predicate: "is_in_room", objects: ["green_chest"], targets: ["bedroom"] },
        { predicate: "is_on_top", objects: ["red_mug"], targets: ["bed"] },
      ],
      endsOnSuccess: false,
    },
    secrets: [
      { knownTo: ["Ann", "Ben"], places: ["green_chest", "red_mug"] },
      { knownTo: ["Ben"], text: "Put the red mug on the bed.", propositions: [1] },
      { knownTo: ["Ben"], controls: ["red_button", "blue_button"] },
    ],
    talk: { messages: 6 },
    limits: { ticks: 1500 },
    costs: { wait: 300 },
    ...changes,
  });
}
