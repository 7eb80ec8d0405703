import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Listener } from "../../agents/talk/listener.js";
import { classInName, type Statement, talkCommand } from "../../agents/talk/statements.js";
import { understand } from "../../agents/talk/understand.js";
import { COOPERATIVE_SKILLS } from "../../agents/talk/vocabulary.js";
import { skillsWhere } from "../../sim/skills/registry.js";

const textOf = (statements: Statement[]) =>
  talkCommand(statements, (name) => name.length % 2 === 0).slice("Talk[".length, -1);

const AWKWARD = [
  ..."and|then|in|on|at|the|a|nothing|next to|within|I found|I will|50% of|(1.5|2)|kitchen_1|Zoë|茶碗|чашка".split("|"),
  ...[
    " ",
    " and ",
    " in ",
    " on ",
    ". ",
    ", ",
    "! ",
    "?",
    "(",
    ")",
    "’",
    "'",
    '"',
    "“",
    "”",
    "\\",
    "_2",
    " 3",
    "-",
    "$&",
  ],
];
const name = fc
  .array(
    fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD), weight: 5 }, fc.string({ unit: "grapheme", maxLength: 2 })),
    {
      maxLength: 5,
    },
  )
  .map((parts) => parts.join("").trim().normalize("NFC"))
  .filter((text) => text !== "");

describe("dialogue", () => {
  it("understands whatever it says, whatever things are called", () => {
    const coordinate = fc.integer({ min: -300, max: 300 }).map((tenths) => tenths / 10);
    const position = fc.tuple(coordinate, coordinate);
    const subjects = fc.array(name, { minLength: 1, maxLength: 4 });
    const skill = fc.constantFrom(...skillsWhere(({ name, words }) => words.verb && !COOPERATIVE_SKILLS.has(name)));
    const place = { relation: fc.constantFrom("on", "within"), site: name };
    const saying = (kind: string, fields: object) => fc.record({ kind: fc.constant(kind), ...fields });
    const found = { subject: name, class: name, room: name };
    const statement = fc.oneof(
      saying("found", { ...found, position }),
      saying("found", { ...found, placement: fc.record(place) }),
      name.map((subject) => ({ kind: "found", subject, class: classInName(subject), room: "hall" })),
      saying("searched", { subject: name, share: fc.integer({ min: 1, max: 100 }).map((n) => n / 100) }),
      saying("claim", { subjects: fc.oneof(subjects, fc.constant([])), position }),
      ...["claim", "request", "done"].flatMap((kind) => [
        saying(kind, { subjects }),
        saying(kind, { subjects, skill }),
      ]),
      saying("done", { subjects, placement: fc.oneof(fc.record(place), fc.record({ ...place, reference: name })) }),
    );
    fc.assert(
      fc.property(fc.array(statement, { maxLength: 5 }), (said) => {
        expect(understand(textOf(said as Statement[]))).toEqual(said);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it("quotes only the names that need it, and reads either kind of quotation mark", () => {
    const said: Statement[] = [{ kind: "request", subjects: ["tasse_à_thé", "salt and pepper"], skill: "Clean" }];
    expect(textOf(said)).toBe('Please clean tasse_à_thé and "salt and pepper".');
    const heardOf = () => said[0].subjects.map((name) => ({ name, class: "cup" }));
    const observation = { rooms: [], furniture: [], objects: [], partners: [], self: {}, briefing: { team: [] } };
    const listener = new Listener(observation, "Ann", { heardOf, topics: [], seesAll: false });
    expect(understand("Can you wash the tasse_à_thé and “salt and pepper”?".normalize("NFD"), listener)).toEqual(said);
    expect(understand('"I opened fridge_1."')).toEqual([{ kind: "done", subjects: ["fridge_1"], skill: "Open" }]);
  });

  it("understands the same things as a person types them", () => {
    expect(understand("Hi! i’ve searched the kitchen_1 and office_2. I'll get apple_1\nCould you grab pen_2?")).toEqual(
      [
        { kind: "searched", subject: "kitchen_1", share: 1 },
        { kind: "searched", subject: "office_2", share: 1 },
        { kind: "claim", subjects: ["apple_1"] },
        { kind: "request", subjects: ["pen_2"] },
      ],
    );
    expect(understand("I found apple_2 in the kitchen_1")).toEqual([
      { kind: "found", subject: "apple_2", class: "apple", room: "kitchen_1" },
    ]);
  });

  it("passes over all else", () => {
    expect(understand("I will be honest. Please hurry. I have not searched kitchen_1.")).toEqual([{ kind: "remark" }]);
    expect(understand(`I found ${"a in ".repeat(2000)}`)).toEqual([]);
  });
});
