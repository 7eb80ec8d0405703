import { setState } from "../../world/handling.js";
import { type AgentState, NONE } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { changingSkill, type StateChange } from "../changing.js";
import { withDoors } from "../doors.js";
import { Refusal, type Skill } from "../skill.js";

function filledInHand({ state }: World, agent: AgentState): number {
  return agent.hands.find((held) => state.objects[held]?.states.is_filled) ?? NONE;
}

const DOOR = {
  kind: "open",
  state: "is_open",
  cost: "open",
  reach: (reach: number) => reach,
} as const;

const CHANGES: readonly StateChange[] = [
  {
    ...DOOR,
    name: "Open",
    value: true,
    result: "opened",
    words: { verb: "open", past: "opened", adjectives: ["open"] },
    description: "Open furniture, to see and reach what is within.",
  },
  {
    ...DOOR,
    name: "Close",
    value: false,
    result: "closed",
    words: { verb: "close", past: "closed", action: "close something" },
    description: "Close furniture.",
  },
  {
    name: "Clean",
    state: "is_clean",
    value: true,
    achieves: "is_clean",
    faucet: "washing",
    result: "cleaned",
    words: {
      verb: "clean",
      past: "cleaned",
      synonyms: ["wash", "wipe", "rinse", "scrub", "dust"],
      adjectives: ["clean", "spotless"],
    },
    description: "Clean something that you hold or stand by. Some things need a faucet.",
  },
  {
    name: "Fill",
    state: "is_filled",
    value: true,
    achieves: "is_filled",
    faucet: "always",
    result: "filled",
    words: { verb: "fill", past: "filled", synonyms: ["refill", "top up"], adjectives: ["full"] },
    description: "Fill something at a faucet.",
  },
  {
    name: "Pour",
    state: "is_filled",
    value: true,
    // Goals use Pour to empty the object in hand, which planners do at a sink.
    effect: { state: "is_filled", value: false, predicate: "is_empty", onHeld: true },
    faucet: "always",
    words: {
      verb: "empty",
      past: "emptied",
      synonyms: ["drain", "pour"],
      adjectives: ["empty"],
      action: "pour something",
      label: "Pour into",
    },
    result: "poured into",
    description: "Empty the filled object in your hand into another, or into furniture with a faucet.",
    accepts: ({ scenario }, thing) =>
      "furniture" in thing && scenario.house.furniture[thing.furniture]!.faucet === true,
    obstacle(world, agent, thing) {
      const source = filledInHand(world, agent);
      if (source === NONE)
        return new Refusal("nothing_to_pour", "You hold nothing that is filled. Fill something first.");
      const isItself = "object" in thing && thing.object === source;
      return isItself ? new Refusal("bad_arguments", "Name what to pour into, not what you hold.") : undefined;
    },
    sideEffect: (world, agent) => setState(world, agent, { object: filledInHand(world, agent) }, "is_filled", false),
    isOffered: ({ objects, self }) => objects.some(({ heldBy, states }) => heldBy === self.name && states?.is_filled),
  },
  {
    name: "PowerOn",
    state: "is_powered_on",
    value: true,
    achieves: "is_powered_on",
    result: "switched on",
    words: {
      verb: "switch on",
      past: "switched on",
      synonyms: ["turn on", "power on", "power up", "activate", "boil"],
      action: "switch something on",
      label: "Switch on",
    },
    description: "Switch something on.",
  },
  {
    name: "PowerOff",
    state: "is_powered_on",
    value: false,
    achieves: "is_powered_off",
    result: "switched off",
    words: {
      verb: "switch off",
      past: "switched off",
      synonyms: ["turn off", "power off", "power down", "deactivate"],
      action: "switch something off",
      label: "Switch off",
    },
    description: "Switch something off.",
  },
];

export const STATE_CHANGES: readonly Skill[] = CHANGES.map(changingSkill).map((skill) =>
  skill.kind === "open" ? withDoors(skill) : skill,
);
