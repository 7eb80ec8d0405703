import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Listener } from "../../agents/talk/listener.js";
import { heardInWords } from "../../agents/talk/readings.js";
import { sentence, talkCommand } from "../../agents/talk/statements.js";
import { readTemplates } from "../../agents/talk/templates.js";
import { FLAT } from "../../bench/score-sentences.js";
import { COOPERATIVE_FLAT, heardInCooperativeFlat } from "./cooperative-flat.js";

const listener = new Listener(COOPERATIVE_FLAT, "human");
const say = (statements) => talkCommand(statements, () => false).slice("Talk[".length, -1);
const oneOf = (names) => fc.constantFrom(...names.split(" "));

/** Statements about things with these names. */
function statementsAbout({ object, load, site }) {
  const saying = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
  const one = (name) => name.map((each) => [each]);
  const some = (minLength = 1) => fc.uniqueArray(object, { minLength, maxLength: 4 });
  const room = oneOf("kitchen_1 office_1 living_room_1");
  const [control, door] = [oneOf("red_button blue_button"), oneOf("door_1 door_2")];
  const on = (name, more = {}) => fc.record({ relation: fc.constant("on"), site: name, ...more });
  const work = (skill, fields) =>
    fc.record({ kind: oneOf("request claim done"), skill: fc.constant(skill), ...fields });
  const question = (topic, subjects) => saying("question", { topic: fc.constant(topic), subjects });
  const wanted = fc.oneof(
    fc.record({ placement: on(fc.oneof(site, oneOf("floor floor_office_1"))) }),
    fc.record({ placement: on(site, { reference: fc.constant("pink_bowl") }) }),
    fc.record({ placement: fc.record({ relation: fc.constant("within"), site: oneOf("fridge_1 wardrobe_1") }) }),
    fc.record({ room }),
    fc.record({ beside: fc.constant("pink_bowl") }),
    fc.record({ skill: oneOf("PowerOn Clean Fill") }),
  );
  const goal = (fields) => fc.tuple(saying("goal", fields), wanted).map(([a, b]) => ({ ...a, ...b }));
  return fc.oneof(
    goal({ subjects: some() }),
    goal({ subjects: some(), isAfterLast: fc.constant(true) }),
    goal({ subjects: fc.oneof(some(3), fc.constant(["apple"])), count: fc.constant(2) }),
    saying("goal", { subjects: some(2), isTogether: fc.constant(true) }),
    saying("goal", { subjects: one(load), room }),
    saying("link", { subject: control, target: fc.oneof(door, fc.constant("floor_lamp_1")) }),
    saying("link", { subject: control }),
    saying("meet", { subject: fc.oneof(room, door, control, site, load) }),
    saying("meet", { subject: room, tick: fc.integer({ min: 11, max: 900 }).map((seconds) => 30 * seconds) }),
    question("goal", fc.constant([])),
    question("link", fc.oneof(one(door), one(control), fc.constant([]))),
    question("where", some()),
    work("Press", { subjects: one(control) }),
    work("Release", { subjects: one(control) }),
    work("Open", { subjects: one(door) }),
    work("Give", { subjects: one(object) }),
    work("Carry", { subjects: one(load), room }),
    work("Carry", { subjects: one(load), placement: on(site) }),
    saying("agree", { subjects: fc.constant([]) }),
    saying("ready"),
    saying("wait"),
  );
}

describe("the built-in sentences of cooperative tasks", () => {
  it("are read back by the shortcut, whatever things are called", () => {
    const pieces = [
      '"',
      "\\",
      " and ",
      " on ",
      "the floor",
      "together",
      " with me",
      " to ",
      "2 of ",
      "Zoë",
      "_2",
      "red_",
    ];
    const name = fc
      .array(fc.constantFrom(...pieces, "mug", "me", "I", "a", ". ", "?"), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join("").trim());
    const site = name.filter((each) => each !== "floor");
    const statements = fc.array(statementsAbout({ object: name, load: name, site }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(statements, (said) => {
        expect(readTemplates(say(said), listener), say(said)).toEqual(said);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it.each([
    ["We need red_mug and blue_cup within cabinet_1.", "the task needs red_mug inside cabinet_1"],
    ["Then we need sofa in office_1.", "the task then needs sofa in office_1"],
    ["We need 2 of apple on desk_1.", "the task needs 2 of apple on desk_1"],
    ["We need red_mug, ball_1 and pen_2 together.", "the task needs red_mug together with ball_1, pen_2"],
    ["We need ball_1 on the floor.", "the task needs ball_1 on the floor"],
    ["We need floor_lamp_1 switched on.", "the task needs floor_lamp_1 switched on"],
    ["What else does the task need?", "human asks what the task needs"],
    ["Which control opens door_1?", "human asks what door_1 is linked to"],
    ["red_button opens door_1.", "red_button works door_1"],
    ["red_button does nothing.", "red_button does nothing"],
    ["Meet me at kitchen_1 at 45 s.", "human asks me to meet at kitchen_1 at 45 s"],
    ["Please give me red_mug.", "human asks me to give them red_mug"],
    ["Please carry sofa to office_1 with me.", "human asks me to carry sofa to office_1"],
  ])("include %j", (text, words) => {
    expect(sentence(readTemplates(text, listener)[0], () => false)).toBe(text);
    expect(heardInWords(heardInCooperativeFlat([text])[0])).toBe(words);
    expect(readTemplates(text, new Listener(FLAT))).toBeUndefined();
  });

  it("take an OK as the answer to the last request", () => {
    expect(heardInCooperativeFlat(["Please press red_button.", "OK."])).toEqual([
      { from: "human", kind: "agree", subject: "red_button" },
    ]);
  });
});
