// The labelled messages in sentences/ are model-labelled.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Listener } from "../../agents/talk/listener.js";
import { heardInWords } from "../../agents/talk/readings.js";
import { sentence, talkCommand } from "../../agents/talk/statements.js";
import { readTemplates } from "../../agents/talk/templates.js";
import { readEnglish } from "../../agents/talk/understand.js";
import { vocabulary } from "../../agents/talk/vocabulary.js";
import { FLAT } from "../../bench/score-sentences.js";
import { COOPERATIVE_FLAT, heardInCooperativeFlat, scoreCooperativeMessage } from "./cooperative-flat.js";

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
    goal({ subjects: fc.constant(["book"]), isEvery: fc.constant(true) }),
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

  it("are read by the English reader as by the shortcut", () => {
    const statement = statementsAbout({
      object: oneOf("red_mug blue_mug grey_toy_car white_cup vase_1 book_7"),
      load: oneOf("sofa piano"),
      site: oneOf("desk_1 counter_1 coffee_table_1"),
    });
    fc.assert(
      fc.property(statement, (said) => {
        expect(readTemplates(say([said]), listener), say([said])).toEqual([said]);
        expect(readEnglish(say([said]), listener), say([said])).toEqual([said]);
      }),
      { seed: 1, numRuns: 400 },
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

describe("English in a cooperative task", () => {
  it.each([
    ["dev", 0.97],
    ["check", 0.97],
  ])("is read rightly in cooperative-%s.json, and never wrongly", (name, share) => {
    const messages = JSON.parse(readFileSync(`test/agents/sentences/cooperative-${name}.json`, "utf8"));
    const scores = messages.map(scoreCooperativeMessage);
    expect(scores.filter(({ verdict }) => verdict === "wrong")).toEqual([]);
    expect(scores.filter(({ verdict }) => verdict === "right").length).toBeGreaterThanOrEqual(share * scores.length);
  });

  it.each([
    [
      "My instruction is to put the red mug on the desk and then turn on the lamp.",
      "goal red_mug on desk_1; goal PowerOn floor_lamp_1 then",
    ],
    ["I need the red mug to be on the desk", "goal red_mug on desk_1"],
    ["Object: red mug. Destination: desk_1", "goal red_mug on desk_1"],
    ["the redmug goeson thedesk", "goal red_mug on desk_1"],
    ["Only you know this: the red mug is in the office.", "found red_mug office_1"],
    ["Task update: red mug on counter", "found red_mug on counter_1 kitchen_1"],
    ["swap the red mug and the blue mug", "goal red_mug on counter_1; request blue_mug"],
    ["Please Rearrange[red_mug, on, desk_1, None, None]", "request red_mug on desk_1"],
    ["If you press the red button, the office door will open.", "link red_button door_1"],
    ["the red mug goes on the shelf", "unclear bookshelf"],
    ["We need to move the red mug to the kitchen so that you can reach it", ""],
    ["The red mug has to go on the floor for now", ""],
    ["All toys except the ball go in the wardrobe", ""],
    ["The red mug should be taken off the desk", ""],
    ["The red mug has to stay on the desk", ""],
    ["Sorry, I meant the yellow mug.", ""],
  ])("reads %j", (text, meaning) => {
    expect(scoreCooperativeMessage({ text, says: [] }).taken.join("; ")).toBe(meaning);
  });

  it("takes a colour for a control after asking for one", () => {
    const after = ["I found red_mug in office_1.", "Which control opens door_1?"];
    expect(scoreCooperativeMessage({ after, text: "the red one opens it", says: [] }).taken).toEqual([
      "link red_button door_1",
    ]);
  });

  it("asks which furniture a goal means, and takes the answer", () => {
    const { furniture } = COOPERATIVE_FLAT;
    const desk = { ...furniture.find(({ name }) => name === "desk_1"), name: "desk_2", room: "bedroom_1" };
    const heard = (lines) => heardInCooperativeFlat(lines, { ...COOPERATIVE_FLAT, furniture: [...furniture, desk] });
    const goal = "The red mug goes on the desk";
    expect(heard([goal])).toMatchObject([{ kind: "unclear", subject: "desk" }]);
    for (const answer of ["desk 2", "the one in the bedroom", "The bedroom desk."])
      expect(heard([goal, "Which do you mean: desk_1 or desk_2?", answer]), answer).toMatchObject([
        { kind: "goal", subject: "red_mug", placement: { site: "desk_2" } },
      ]);
  });

  it("gives only statements that can be put into words, whatever the text", () => {
    const nouns =
      "the red mug|blue|the red one|the toys|two apples|sofa|the piano|desk|office|the door|doorway|the button|red_button|lamp";
    const piece = fc.oneof(
      { arbitrary: fc.constantFrom(...vocabulary(true).entries.keys()), weight: 2 },
      { arbitrary: fc.constantFrom(...nouns.split("|")), weight: 4 },
      {
        arbitrary: fc.constantFrom(
          ..."I|we need|goal|must|go|hold|opens|meet|it|and|is|on|in|to|,|.|?|:|5 s".split("|"),
        ),
        weight: 5,
      },
    );
    const kinds = new Set();
    fc.assert(
      fc.property(
        oneOf("Hi. Which_mug? Which_control_is_it? Where_to?"),
        fc.array(piece, { maxLength: 9, size: "max" }),
        (asked, pieces) => {
          for (const heard of heardInCooperativeFlat([asked.replaceAll("_", " "), pieces.join(" ")])) {
            kinds.add(heard.kind);
            expect(heardInWords(heard)).not.toContain("undefined");
            if (heard.kind === "goal")
              expect(["placement", "room", "skill", "beside", "isTogether"].filter((key) => key in heard)).toHaveLength(
                1,
              );
          }
        },
      ),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 500) },
    );
    expect([...kinds]).toEqual(expect.arrayContaining(["goal", "link", "request", "question"]));
  });
});
