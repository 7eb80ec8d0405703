// The labelled messages in sentences/ are model-labelled.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { Listener } from "../../agents/talk/listener.js";
import { SORTS } from "../../agents/talk/nouns.js";
import { classInName } from "../../agents/talk/statements.js";
import { readTemplates } from "../../agents/talk/templates.js";
import { readEnglish, understand } from "../../agents/talk/understand.js";
import { vocabulary } from "../../agents/talk/vocabulary.js";
import { FLAT, heardInFlat, scoreMessage } from "../../bench/score-sentences.js";
import { COOPERATIVE_FLAT } from "./cooperative-flat.js";
import { tasks } from "./household-support.js";

const [, HUMAN] = FLAT.briefing.team;
const labelled = (name) => JSON.parse(readFileSync(`test/agents/sentences/${name}.json`, "utf8"));
const inWords = (heard) =>
  heard
    .map(({ kind, topic, skill, subject, placement, room }) =>
      [kind, topic, skill, subject, ...Object.values(placement ?? {}), room].filter(Boolean).join(" "),
    )
    .join("; ");

describe("the labelled messages", () => {
  it.each([
    ["sentences", 1],
    ["dev", 0.97],
    ["check", 0.9],
  ])("of %s.json are read rightly, and none wrongly", (name, share) => {
    const messages = labelled(name).map((message) => ({ text: message.text, ...scoreMessage(message) }));
    expect(messages.filter(({ verdict }) => verdict === "wrong")).toEqual([]);
    expect(messages.filter(({ verdict }) => verdict === "right").length).toBeGreaterThanOrEqual(
      share * messages.length,
    );
  });
});

describe("a listener in the flat", () => {
  it.each([
    ["Could you bring the vase from the bedroom to the sink?", "request vase_1 on sink_1"],
    ["Put the book next to the phone on the desk", "request book_1 on desk_1 phone_1"],
    ["take apple 2 to the fridge", "request apple_2 within fridge_1"],
    ["I brought the towel to the bedroom", "done towel_1 bedroom_1"],
    ["I'm in the office and I see the mug.", "found mug_1 office_1"],
    ["I'll take the mug, no wait, the vase.", "claim vase_1"],
    ["I turned the kettle off", "done PowerOff kettle_1"],
    ["The mug isn't on the desk.", "absent mug_1 on desk_1 office_1"],
    ["Put the kettle down.", "cancel kettle_1"],
    ["I put the kettle down on the desk.", "done kettle_1 on desk_1"],
    ["Leave the kettle.", "cancel kettle_1"],
    ["Can't you get the vase?", "request vase_1"],
    ["I'm finished in the bathroom.", "searched bathroom_1"],
    ["Never mind.", `cancel ${HUMAN}`],
    ["where is the vase?", "question where vase_1"],
    ["Is mug_1 clean yet?", "question done mug_1"],
    ["What are you doing?", `question doing ${HUMAN}`],
    ["found anything?", `question found ${HUMAN}`],
    ["Do you need help?", `question needs ${HUMAN}`],
    ["OK.", `agree ${HUMAN}`],
    ["I can't, my hands are full.", `decline ${HUMAN}`],
    ["Wait for me.", `wait ${HUMAN}`],
    ["Ready.", `ready ${HUMAN}`],
    ["Get the apple.", "unclear apple"],
  ])("reads %j", (text, meaning) => {
    expect(inWords(heardInFlat(text))).toBe(meaning);
  });

  it.each([
    "I will take the lead.",
    "Nice work cleaning the mug.",
    "I'm having trouble finding the towel.",
    "The mug is with me.",
    "I found love in kitchen_1.",
    "I found mug_1 on desk_1 in the kitchen.",
    "I searched kitchen_9.",
    "The mug needs to go on the coffee table.",
    "I see you took the mug.",
    "Thanks for checking the office.",
    "It's not true that I found the mug.",
    "I should have checked the office.",
    "If the mug isn't in the office, it's in the bedroom.",
    "I'll wait in the kitchen.",
    "I dropped the phone by accident, sorry",
    "I put the book down for a sec.",
    "I barely searched the bedroom",
    "The mug is unlikely to be in the kitchen.",
    "The vase was originally on the desk.",
    "I tried the fridge but it won't open",
    "I checked the cabinet, but it's locked.",
  ])("takes nothing from %j", (text) => {
    expect(heardInFlat(text)).toEqual([]);
  });
});

describe("any text", () => {
  const names = [...FLAT.rooms, ...FLAT.furniture, ...FLAT.objects].map(({ name }) => name);
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...vocabulary().entries.keys()), weight: 4 },
    {
      arbitrary: fc.constantFrom(..."I|you|the|a|it|them|and|is|on|in|to|not|,|.|?|:|no|both|floor".split("|")),
      weight: 6,
    },
    { arbitrary: fc.constantFrom(...names, ...names.map(classInName), "apples", "laptop", "container"), weight: 6 },
    fc.constantFrom("mug_7", "zorp_1", "kitchen_2", '"', "(1, 2)", "50%", "<mug> (1)", "constructor", HUMAN, "\n"),
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  const text = fc.array(piece, { maxLength: 14, size: "max" }).map((pieces) => pieces.join(" "));

  it("gives statements only about what the listener could name", () => {
    const partial = { ...FLAT, objects: FLAT.objects.slice(0, 1) };
    const isKnown = (name) => names.includes(name) || FLAT.briefing.team.includes(name);
    let statements = 0;
    fc.assert(
      fc.property(text, (message) => {
        for (const { kind, subject, room } of heardInFlat(message)) {
          statements++;
          expect(isKnown(subject) || (kind === "unclear" && (SORTS.has(subject) || subject === "container"))).toBe(
            true,
          );
          expect(room === undefined || isKnown(room)).toBe(true);
        }
        // A listener that has seen little may also be told of a class, or of a numbered name of one.
        for (const statement of understand(message, new Listener(partial, HUMAN)))
          for (const subject of statement.subjects ?? [statement.subject ?? HUMAN])
            expect(isKnown(subject) || SORTS.has(classInName(subject)) || subject === "container").toBe(true);
        understand(message);
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 1000) },
    );
    expect(statements).toBeGreaterThan(100);
  });

  it.each([
    ["an ordinary", FLAT],
    ["a cooperative", COOPERATIVE_FLAT],
  ])("takes work linear in its length, in %s task", (_, observation) => {
    // Work is counted as the items that array methods go over, since a clock is unreliable on a busy machine.
    const workFor = (message) => {
      let work = 0;
      const spies = [
        "some",
        "every",
        "filter",
        "map",
        "flatMap",
        "find",
        "findLast",
        "findIndex",
        "slice",
        "includes",
      ].map((name) => {
        const original = Array.prototype[name];
        Array.prototype[name] = function (...args) {
          const result = original.apply(this, args);
          work += name === "slice" ? result.length : this.length;
          return result;
        };
        return () => (Array.prototype[name] = original);
      });
      try {
        understand(message, new Listener(observation, HUMAN));
      } finally {
        for (const restore of spies) restore();
      }
      return work;
    };
    const unit = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => `${pieces.join(" ")} `);
    fc.assert(
      fc.property(unit, (repeated) => {
        expect(workFor(repeated.repeat(600))).toBeLessThan(6 * workFor(repeated.repeat(150)) + 1000);
      }),
      {
        seed: 1,
        numRuns: 15,
        examples: [
          ["the mug and "],
          ["I "],
          ["mug on desk, "],
          ["take it and "],
          ["switch "],
          ["them kitchen_1 "],
          ["we need red, "],
          ["swap the red mug "],
          ["door to "],
        ],
      },
    );
  });
});

it.each(["household", "transport"])("the shortcut reads a %s team's messages as the reader does", async (family) => {
  let compared = 0;
  const scripted = member("scripted");
  const decide = (decisions) => {
    for (const { observation } of decisions) {
      for (const { from, text } of observation.messages) {
        // Each sentence is compared alone, since the reader joins what a person says in one breath.
        for (const sentence of text.split(/(?<=\.) /)) {
          const listener = new Listener(observation, from);
          expect(readEnglish(sentence, listener), sentence).toEqual(readTemplates(sentence, listener));
          compared++;
        }
      }
    }
    return scripted.policy.decide(decisions);
  };
  const watched = { ...scripted, policy: { decide } };
  for (const scenario of tasks(6, family)) await Match.start(scenario, [watched, watched]).play();
  expect(compared).toBeGreaterThan(100);
});
