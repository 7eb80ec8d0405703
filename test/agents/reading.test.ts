import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { SHIPPED_HARNESSES, shippedHarness } from "../../agents/harness/shipped.js";
import { type Decision, Match, member, parseHarness } from "../../agents/index.js";
import { readCommand, readMessage } from "../../agents/llm/reading.js";
import { objectIn, separate } from "../../agents/llm/reply.js";
import { findFamily } from "../../scenarios/families.js";
import { replyFor } from "../../server/replays/sft.js";
import { init } from "../../sim/init.js";

const MENU = ["Explore[bathroom_1]", "Explore[bedroom_1]", "Explore[kitchen_1]", "Pick[fork_1]", "Done[]"];

/** The first decision of seat 0 in a household task, with the names that these tests use. */
let decision: Decision;
beforeAll(async () => {
  await init();
  const decide = (decisions: readonly Decision[]) => {
    decision ??= decisions[0]!;
    return decisions.map(() => ({ command: "Wait[]" }));
  };
  const watched = { name: "watched", harness: parseHarness({ name: "test" }), policy: { decide } };
  const match = Match.start(findFamily("household")!.scenario("train", 0), [watched, member("idle")]);
  await match.step();
  match.episode.cutOff();
  const named = (...names: string[]) => names.map((name) => ({ name })) as never[];
  const known = {
    rooms: named("kitchen_1", "bedroom_1", "bathroom_1"),
    objects: named("fork_1"),
    furniture: named("table_1"),
  };
  decision = { ...decision, observation: { ...decision.observation, ...known } };
});

const read = (text: string, menu: readonly string[] = []) => readCommand({ text }, decision, menu);

interface Case {
  name: string;
  text: string;
  /** True stands for MENU. */
  menu?: string[] | true;
  isCutOff?: boolean;
  /** Null if the model must be asked again. */
  command: string | null;
  mayAskAgain?: boolean;
}

// Both files are model-labelled.
describe.each(["replies.json", "more-replies.json"])("%s", (file) => {
  const cases: Case[] = JSON.parse(readFileSync(new URL(file, import.meta.url), "utf8"));
  it.each(cases)("$name", ({ text, isCutOff, menu = [], command, mayAskAgain }) => {
    const reading = readCommand({ text, isCutOff }, decision, menu === true ? MENU : menu);
    expect(mayAskAgain ? [command, null] : [command]).toContain(reading.command ?? null);
  });
});

describe("a generated reply", () => {
  const COMMANDS = [...MENU, "Wait[]", "Rearrange[fork_1, on, table_1]", "Talk[Do not use Done[] yet. Action: Wait[]]"];
  const filled = (...templates: string[]) =>
    fc
      .tuple(fc.constantFrom(...templates), fc.constantFrom(...COMMANDS))
      .map(([template, other]) => ({ text: template.replaceAll("$X", other), other }));
  const thinking = filled(
    "",
    "<think>Perhaps $X.\nAction: $X\nNo.</think>\n",
    "I will $X.</think>",
    "[THINK]Action: $X[/THINK]",
    "analysisAction: $X may do.assistantfinal",
    "<|channel|>analysis<|message|>$X<|end|><|start|>assistant<|channel|>final<|message|>",
  );
  const remark = filled(
    "The fork has not been found.",
    "There are 2 rooms left.",
    "It is too early for $X.",
    "I should not use $X yet.",
    "$X would be a mistake.",
    "I already tried $X.",
    "$X found nothing.",
    "I could $X.",
    "If that fails, I will $X.",
    "Later I will $X.",
    "My partner will $X.",
    'The human said "$X".',
    "What about $X?",
  );
  const form = fc.constantFrom<(command: string) => string>(
    ...[
      "$X",
      "Action: $X",
      "**Action:** `$X`",
      "### Action\n$X",
      "Final answer: $X",
      "Agent_0_Action: $X",
      "```\n$X\n```",
      "<action>$X</action>",
      "I will $X.",
      "The best move is **$X**.",
    ].map((template) => (command: string) => template.replace("$X", command)),
    (command) => JSON.stringify({ thought: "Not Wait[].", command }),
  );
  const runOn = filled(
    "",
    "\nObservation: It worked.\nThought: On we go.\nAction: $X",
    "\nAssigned!\nResult: It worked.\n$X",
    "\n\nUser: Go on.\nAssistant: $X",
    "<|im_end|>\n<|im_start|>user\nAction: $X",
  );
  const wrapping = fc.record({
    thinking,
    label: fc.constantFrom("", "Thought: "),
    before: fc.array(remark, { maxLength: 3 }),
    after: fc.array(remark, { maxLength: 2 }),
    gap: fc.constantFrom(" ", "\n"),
  });
  type Wrapping = typeof wrapping extends fc.Arbitrary<infer Value> ? Value : never;
  /** No remark is about the command itself, since a reply that both gives and rejects a command is not clear. */
  const wrap = ({ thinking, label, before, after, gap }: Wrapping, core: string, command?: string) => {
    const [head, tail] = [before, after].map((remarks) =>
      remarks.flatMap(({ text, other }) => (other === command ? [] : text)).join(gap),
    );
    return thinking.text + [head && label + head, core, tail].filter(Boolean).join("\n");
  };

  it("with one clear command is never misplayed, and is played at once 9 times in 10", () => {
    const numRuns = 2000;
    let played = 0;
    const property = fc.property(wrapping, form, fc.constantFrom(...COMMANDS), runOn, (around, give, command, rest) => {
      const text = wrap(around, give(command), command) + rest.text;
      const reading = read(text, MENU);
      expect([command, undefined], text).toContain(reading.command);
      played += Number(reading.command === command);
    });
    fc.assert(property, { seed: 14, numRuns });
    expect(played / numRuns).toBeGreaterThanOrEqual(0.9);
  });

  it("that only thinks and remarks is never played", () => {
    const property = fc.property(wrapping, (around) => {
      expect(read(wrap(around, ""), MENU).command, wrap(around, "")).toBeUndefined();
    });
    fc.assert(property, { seed: 14, numRuns: 500 });
  });

  it("in a shipped harness's form gives its command and its thought, whatever the thought speaks of", () => {
    const harnesses = fc.constantFrom(...SHIPPED_HARNESSES.map((name) => shippedHarness(name)!));
    const thoughts = fc.array(fc.oneof(remark, filled("I will $X.", "Actually, no.", "Options:", "$X")), {
      minLength: 1,
    });
    const property = fc.property(harnesses, thoughts, fc.constantFrom(...COMMANDS), (harness, remarks, command) => {
      const thought = remarks.map(({ text }) => text).join(" ");
      const text = replyFor(harness, command, thought);
      const reasoning = harness.prompt.thought ? thought : undefined;
      expect(read(text, harness.prompt.menu ? COMMANDS : []), text).toEqual({ command, reasoning });
    });
    fc.assert(property, { seed: 14, numRuns: 1000 });
  });
});

describe("the work of reading", () => {
  const PIECES = [
    ...["Action:", "Thought:", "Observation:", "Talk[", "Wait[]", "Explore(", "Wait", "Fly[", "option 3", "1. ", "or"],
    ...[
      "<think>",
      "</think>",
      "<action>",
      "</",
      "\\boxed{",
      "```",
      '{"',
      '"command":"',
      '"thought":"',
      "Wait{",
      "Actually",
    ],
    ...["{", "}", "[", "]", '"', "'", "\\", "\n", " ", ". ", ",", "*", "#", "a", "\uE000", "<|", "Wait\nInput:"],
  ];

  /** The characters that searches pass over and that are copied or parsed, and the patterns that were used. */
  function measure(text: string) {
    const [{ exec }, { slice, indexOf }, { parse }] = [RegExp.prototype, String.prototype, JSON];
    const patterns = new Set<string>();
    let work = 0;
    RegExp.prototype.exec = function (input) {
      const from = this.global || this.sticky ? this.lastIndex : 0;
      const match = exec.call(this, input);
      work += 1 + (match ? match.index + match[0].length - from : this.sticky ? 0 : input.length - from);
      patterns.add(this.source);
      return match;
    };
    String.prototype.slice = function (start, end) {
      const part = slice.call(this, start, end);
      work += part.length;
      return part;
    };
    String.prototype.indexOf = function (sought, from = 0) {
      const index = indexOf.call(this, sought, from);
      work += (index < 0 ? this.length : index) - from;
      return index;
    };
    JSON.parse = (json) => {
      work += json.length;
      return parse(json);
    };
    try {
      read(text, MENU);
      readMessage({ text });
      objectIn(text);
    } finally {
      RegExp.prototype.exec = exec;
      Object.assign(String.prototype, { slice, indexOf });
      JSON.parse = parse;
    }
    return { work, patterns };
  }

  /** A pattern that repeats without bound can backtrack, unless it is one run of a class of characters. */
  function canBacktrack(pattern: string): boolean {
    const shape = pattern.replace(/\\./g, "c").replace(/\[[^\]]*\]/g, "c");
    return /[*+]|\{\d+,\}/.test(shape) && !/^.\+$/.test(shape);
  }

  it("grows in step with the length of the reply, and no pattern can backtrack without bound", () => {
    const unit = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
    const used = new Set<string>();
    const property = fc.property(unit, unit, (first, second) => {
      const [short, long] = [30, 120].map((count) => measure(first.repeat(count) + second.repeat(count)));
      for (const pattern of long!.patterns) used.add(pattern);
      expect(long!.work).toBeLessThanOrEqual(5 * short!.work);
    });
    fc.assert(property, { seed: 14, numRuns: 150, examples: PIECES.map((piece) => [piece, piece]) });
    expect(used.size).toBeGreaterThan(30);
    expect([...used].filter(canBacktrack)).toEqual([]);
  });

  it("finds the command before a long run-on, and after long thinking", () => {
    expect(read(`Action: Wait[]\n${"Observation: Nothing.\nAction: Done[]\n".repeat(1000)}`).command).toBe("Wait[]");
    expect(read(`${"Let me see. ".repeat(3000)}\nAction: Wait[]`).command).toBe("Wait[]");
  });
});

it("a model that is asked again is told what was unclear", () => {
  expect(read("Action: Wait[]\nAction: Done[]").problem).toMatch(/more than one command/);
  expect(read("It is too early for Done[].").problem).toMatch(/which to carry out now/);
  expect(read("Hmm.").problem).toMatch(/no command/);
});

it.each([
  "I go left.",
  '"I go left."',
  "Message: I go left.",
  "Thought: I should tell them.\nMessage: I go left.",
  '{"message": "I go left."}',
  "Talk[I go left.]\nThen I will Explore[kitchen_1].",
  "I go left.\nUser: Good.\nAssistant: I am done.",
  "[THINK]Say little.[/THINK]I go left.<|im_end|>Thanks.",
  "analysisWe tell them.assistantfinalI go left.",
])("the message in %j is said, and nothing else", (text) => {
  expect(readMessage({ text }).command).toBe("Talk[I go left.]");
});

it.each([
  ['Using the {step} form: {"a": "}"} as asked {ok}.', { a: "}" }],
  ['[THINK]{"a": 1}[/THINK]{"a": 2}', { a: 2 }],
  ['analysisTry {"a": 1}.assistantfinal{"a": 2}', { a: 2 }],
  ['{"a": 1} or {"a": 2}', undefined],
  ['{"list": [{"a": 1}, {"a"', undefined],
])("the JSON object in %j is %j", (text, object) => {
  expect(objectIn(separate({ text }).answer)).toEqual(object);
});

it("under heavy-text, the answer counts and the drafts before it do not", () => {
  const text = ["Wait[]", "Pick[fork_1]", "Explore[kitchen_1]"]
    .map((each) => `Thought: So.\nAction: ${each}`)
    .join("\n");
  const drafting = { ...decision, harness: shippedHarness("heavy-text")! };
  expect(readCommand({ text }, drafting, []).command).toBe("Explore[kitchen_1]");
  expect(read(text).command).toBe("Wait[]");
});
