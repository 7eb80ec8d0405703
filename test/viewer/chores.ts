import type { Replay } from "../../sim/index.js";
import { flat, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { play } from "./episodes.js";

const COMMON = ["Navigate", "Explore", "Pick", "Place", "Rearrange", "Open", "Close", "Talk", "Wait", "Done"];

const house = flat({
  furniture: [
    { name: "fridge", class: "fridge", room: "kitchen", position: [2, 0, 0.3], size: [0.7, 1.8, 0.6], opens: true },
    { name: "sink", class: "sink", room: "bedroom", position: [8, 0, 0.3], size: [0.8, 0.9, 0.6], faucet: true },
  ],
});

/**
 * Ann meets the goal's first two lines in the wrong order, and shuts the fridge on the milk after a look at it. She
 * puts the jug by the book, and takes it away again. Only the laptop ends as it should.
 */
export function chores(): Replay {
  const scenario = scenarioOf({
    house,
    instruction: "Do the chores.",
    objects: [
      thing("cup", [0.7, TABLE_TOP, 3.2], { class: "mug" }),
      thing("jug", [1, TABLE_TOP, 3.2]),
      thing("laptop", [1.35, TABLE_TOP, 3.2]),
      thing("milk", [2, 1, 0.3], { class: "milk_carton", within: "fridge" }),
      thing("book", [6, 0, 1]),
    ],
    agents: [
      { position: [1, 2], heading: 0, hands: 1, skills: [...COMMON, "Clean", "PowerOn"] },
      { position: [7, 1.2], heading: 90, hands: 1, body: "robot", skills: COMMON },
    ],
    states: { cup: { is_clean: false }, jug: { is_filled: true }, laptop: { is_powered_on: false } },
    goal: {
      propositions: [
        { predicate: "is_clean", objects: ["cup"] },
        { predicate: "is_on_top", objects: ["cup"], targets: ["bed"] },
        { predicate: "is_in_room", objects: ["milk", "book"], targets: ["bedroom"], number: 2 },
        { predicate: "is_next_to", objects: ["jug"], targets: ["book"] },
        { predicate: "is_powered_on", objects: ["laptop"] },
      ],
      constraints: [
        { type: "order", edges: [[0, 1]] },
        { type: "terminal", propositions: [0, 1, 2, 3, 4] },
      ],
      endsOnSuccess: false,
    },
  });
  const steps = [
    "PowerOn[laptop]",
    "Rearrange[cup, on, bed]",
    "Clean[cup]",
    "Navigate[fridge]",
    "Open[fridge]",
    "Close[fridge]",
    "Explore[bedroom]",
    "Rearrange[jug, on, floor_bedroom, next_to, book]",
    "Rearrange[jug, on, table]",
    "Done[]",
  ];
  return play(scenario, [steps, ["Done[]"]]);
}
