import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Statement, talkCommand } from "../../agents/talk/statements.js";
import { understand } from "../../agents/talk/understand.js";

const isRoom = (name: string) => /^(kitchen|living room)/.test(name);
const textOf = (statements: Statement[]) => talkCommand(statements, isRoom).slice("Talk[".length, -1);

describe("dialogue", () => {
  it("understands whatever it says", () => {
    const room = fc.constantFrom("kitchen_1", "living room 2");
    const object = fc.constantFrom("apple_1", "tray_12", "Zoë's mug");
    const coordinate = fc.integer({ min: -300, max: 300 }).map((tenths) => tenths / 10);
    const position = fc.tuple(coordinate, coordinate);
    const subjects = fc.uniqueArray(fc.oneof(room, object), { minLength: 1 });
    const kind = fc.constant;
    const statement = fc.oneof(
      fc.record({ kind: kind("found"), subject: object, class: fc.constantFrom("apple", "container"), room, position }),
      fc.record({ kind: kind("searched"), subject: room, share: fc.integer({ min: 1, max: 100 }).map((n) => n / 100) }),
      fc.record({ kind: kind("claim"), subjects: fc.oneof(subjects, fc.constant([])), position }),
      fc.record({ kind: kind("request"), subjects }),
      fc.record({ kind: kind("done"), subjects: fc.uniqueArray(object, { minLength: 1 }) }),
    );
    fc.assert(
      fc.property(fc.array(statement, { maxLength: 5 }), (said) => {
        expect(understand(textOf(said as Statement[]))).toEqual(said);
      }),
      { seed: 1, numRuns: 300 },
    );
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
    expect(understand("I will be honest. Please hurry. I have not searched kitchen_1.")).toEqual([]);
    expect(understand(`I found ${"a in ".repeat(2000)}`)).toEqual([]);
  });
});
