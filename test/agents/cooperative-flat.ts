// The flat of sentences/flat.yaml as a cooperative task, and a robot that has seen only some of its objects.
import { BASE_HARNESS } from "../../agents/harness/schema.js";
import { emptyMemory } from "../../agents/memory.js";
import { remember, rememberSaying } from "../../agents/remember.js";
import { FLAT } from "../../bench/score-sentences.js";

const [ROBOT, HUMAN] = FLAT.briefing.team;
const piece = (name, room, opens = false) => ({
  ...FLAT.furniture[0],
  name,
  class: name.replace(/_\d$/, ""),
  room,
  opens,
  faucet: false,
});
const object = (name, kind, room, more = {}) => ({ ...FLAT.objects[0], name, class: kind, room, on: null, ...more });
const door = (name, rooms) => ({ name, rooms });
const control = (name, room) => ({ name, room, position: [1, 1] });

export const COOPERATIVE_FLAT = {
  ...FLAT,
  tick: 300,
  partners: [],
  briefing: {
    ...FLAT.briefing,
    senses: { ...FLAT.briefing.senses, knowsFurniture: true },
    goal: { ...FLAT.briefing.goal, propositions: [] },
    cooperation: {
      agents: [{ name: ROBOT }, { name: HUMAN }],
      informants: [HUMAN],
      linkInformants: [HUMAN],
      commonPlaces: [],
      doors: [door("door_1", ["living_room_1", "office_1"]), door("door_2", ["kitchen_1", "bedroom_1"])],
      controls: [
        control("red_button", "living_room_1"),
        control("blue_button", "kitchen_1"),
        control("green_button", "kitchen_1"),
      ],
      talk: {},
    },
  },
  furniture: [...FLAT.furniture, piece("wardrobe_1", "bedroom_1", true), piece("floor_lamp_1", "living_room_1")],
  objects: [
    object("blue_mug", "mug", "kitchen_1", { colour: "blue", on: "counter_1" }),
    object("vase_1", "vase", "living_room_1", { colour: "green", on: "coffee_table_1" }),
    object("apple_1", "apple", "kitchen_1", { on: "counter_1" }),
    object("sofa", "sofa", "living_room_1", { mass: 40 }),
  ],
};

/**
 * What the robot takes from the human's last message. The lines of a conversation alternate, and the human has the last.
 */
export function heardInCooperativeFlat(lines, observation = COOPERATIVE_FLAT) {
  const memory = emptyMemory();
  let heard = [];
  for (const [at, text] of lines.entries()) {
    if ((lines.length - at) % 2 === 0) rememberSaying(memory, observation, text, BASE_HARNESS);
    else heard = remember(memory, { ...observation, messages: [{ tick: 300, from: HUMAN, text }] }, BASE_HARNESS);
  }
  return heard;
}

const inWords = ({ from, kind, topic, skill, subject, placement, room, target, ...more }) =>
  [
    ...[kind, topic, skill, subject !== from && subject, ...Object.values(placement ?? {}), room, target],
    ...[more.count && `x${more.count}`, more.isEvery && "every", more.beside && `beside ${more.beside}`],
    ...[more.isTogether && "together", more.isAfterLast && "then", more.tick && `@${more.tick}`],
  ]
    .filter(Boolean)
    .join(" ");

/** Scores a labelled message as bench/score-sentences.ts does, but by every detail of what was taken. */
export function scoreCooperativeMessage({ after = [], text, doors = 2, says, may = [] }) {
  const { briefing } = COOPERATIVE_FLAT;
  const cooperation = { ...briefing.cooperation, doors: briefing.cooperation.doors.slice(0, doors) };
  const observation = { ...COOPERATIVE_FLAT, briefing: { ...briefing, cooperation } };
  const taken = heardInCooperativeFlat([...after, text], observation).map(inWords);
  const isBelief = (each) => /^(?:goal|link|meet|found|absent|searched|claim|request|done) /.test(each);
  const isTaken = (label) => taken.some((each) => each === label || (!isBelief(each) && each.startsWith(`${label} `)));
  const isWrong = taken.some((each) => isBelief(each) && !says.includes(each) && !may.includes(each));
  return { text, taken, verdict: isWrong ? "wrong" : says.every(isTaken) ? "right" : "missed" };
}
