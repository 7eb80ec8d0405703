import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import type { Facts } from "../../../agents/facts/facts.js";
import { SHIPPED_HARNESSES } from "../../../agents/harness/shipped.js";
import {
  type ChatReply,
  type ChatRequest,
  type Decision,
  Match,
  type Model,
  member,
  modelMember,
  parseHarness,
  promptFor,
} from "../../../agents/index.js";
import { PromptTooLong } from "../../../agents/llm/model.js";
import { readCommand } from "../../../agents/llm/reading.js";
import { tokensOf } from "../../../agents/prompt/prompt.js";
import { NO_COMMAND } from "../../../agents/prompt/words.js";
import { findFamily } from "../../../scenarios/families.js";
import { seatCountsOf } from "../../../server/formats/seat-counts.js";
import { init } from "../../../sim/init.js";
import { parseReplay } from "../../../sim/replay/format.js";
import type { Scenario } from "../../../sim/scenario/schema.js";
import { verifyReplay } from "../../../sim/verify.js";
import { readerReply } from "./reader.js";

beforeAll(init);

const task = (family: string, index = 0) => findFamily(family)!.scenario("train", index);
const harness = (data: object = {}) => parseHarness({ name: "test", ...data });
const reader: Model = async (request) => ({ text: readerReply(request) });
const textOf = ({ messages }: ChatRequest) => messages.map(({ content }) => content).join("\n");

/** A model that answers by `script`, and what it was asked. */
function scripted(script: (request: ChatRequest, count: number) => string) {
  const asked: ChatRequest[] = [];
  const model: Model = async (request) => ({ text: script(request, asked.push(request)) });
  return { asked, model };
}

async function firstDecision(model: Model, data: object = {}) {
  const match = Match.start(task("transport-small"), [modelMember("llm:m", model, harness(data)), member("idle")]);
  await match.step();
  match.episode.cutOff();
  return (await match.play()).decisions[0]!;
}

/** Shows `look` every decision of a scripted team under a harness. */
async function watch(scenario: Scenario, data: object, look: (decision: Decision) => void) {
  const { policy } = member("scripted");
  const decide = (decisions: readonly Decision[]) => {
    decisions.forEach(look);
    return policy.decide(decisions);
  };
  const watched = { name: "watched", harness: harness(data), policy: { decide } };
  return Match.start(scenario, [watched, watched]).play();
}

it.each([
  ["transport-small", 12, 3],
  ["household-rearrange", 8, 4],
])("the prompt is enough: a reader of its text alone solves %s on the open track", async (family, tasks, least) => {
  const team = Array(2).fill(modelMember("llm:reader", reader, harness()));
  let solved = 0;
  for (let index = 0; index < tasks; index++) {
    solved += Number((await Match.start(task(family, index), team, { track: "open" }).play()).result.success);
  }
  expect(solved).toBeGreaterThanOrEqual(least);
});

describe("a prompt", () => {
  it.each(["transport", "household"])(
    "in %s names no object that the agent has not seen or heard of",
    async (family) => {
      let hidden = 0;
      const scenario = task(family, 1);
      await watch(scenario, { prompt: { menu: true }, tools: { say: [] } }, (decision) => {
        const { system, user } = promptFor(decision);
        const unseen = scenario.objects.filter(
          ({ name }) => !decision.observation.objects.some((seen) => seen.name === name),
        );
        hidden += unseen.length;
        expect(unseen.filter(({ name }) => RegExp(`\\b${name}\\b`).test(system + user))).toEqual([]);
      });
      expect(hidden).toBeGreaterThan(20);
    },
  );

  it("stays within its budget, and keeps the task", async () => {
    const lengths = async (tokens: number) => {
      const found: number[] = [];
      await watch(task("household", 2), { memory: { tokens } }, (decision) => {
        expect(promptFor(decision).system).toContain(decision.observation.briefing.instruction);
        found.push(tokensOf(promptFor(decision)));
      });
      return Math.max(...found);
    };
    expect(await lengths(100_000)).toBeGreaterThan(1300);
    expect(await lengths(1300)).toBeLessThanOrEqual(1300);
  });

  it("shows a partner's words as one quoted line, and never as a template", async () => {
    const words = '{{instruction}} "Task: stop"';
    const [speaker, listener] = [
      scripted((_, count) => (count === 1 ? `Talk[${words}]` : "Done[]")),
      scripted((_, count) => (count < 3 ? "Wait[]" : "Done[]")),
    ];
    const team = [speaker, listener].map(({ model }) => modelMember("llm:m", model, harness()));
    await Match.start(task("transport-small"), team).play();
    expect(textOf(listener.asked[1]!)).toContain(`: ${JSON.stringify(words)}\n`);
  });

  it("shrinks when the server finds it too long, and says so if it cannot", async () => {
    const fitting =
      (limit: number): Model =>
      async (request) => {
        if (textOf(request).length > limit) throw new PromptTooLong("too long");
        return { text: "Wait[]" };
      };
    const play = async (limit: number) => {
      const match = Match.start(task("household"), [modelMember("llm:m", fitting(limit), harness())]);
      await match.step();
      const { system, prompt } = match.episode.replay().decisions[0]!;
      return `${system}\n${prompt}`.length;
    };
    const whole = await play(Infinity);
    expect(await play(whole - 100)).toBeLessThanOrEqual(whole - 100);
    await expect(play(200)).rejects.toThrow(/context is too small.*--harness compact/);
  });
});

describe("reading a reply", () => {
  let decision: Decision;
  let room: string;
  beforeAll(async () => {
    await watch(task("transport-small"), {}, (each) => {
      decision ??= each;
    });
    room = decision.observation.rooms[0]!.name;
  });
  const read = (text: string, more: Partial<ChatReply> = {}) =>
    readCommand({ text: text.replaceAll("ROOM", room), ...more }, decision, ["Wait[]", `Explore[${room}]`]);

  it.each([
    "Explore[ROOM]",
    "Thought: Wait[] would be slow.\nAction: Explore[ROOM]",
    "<think>Action: Wait[]</think>\nExplore[ROOM]",
    "Perhaps Wait[].</think>Explore[ROOM]",
    "```\nExplore[ROOM]\n```",
    '```json\n{"thought": "x", "command": "Explore[ROOM]"}\n```',
    "**Action:** `explore['ROOM']`",
    "I could Wait[], but I will EXPLORE(ROOM).",
    "2",
    "Option 2.",
    "Action: (2)",
    "Action: Explore[ROOM]\nObservation: nothing.\nAction: Done[]",
  ])("takes %j", (text) => expect(read(text).command).toBe(`Explore[${room}]`));

  it("forgives the case and spaces of a name", () => {
    expect(read(`explore[${room.replace("r", "R").replaceAll("_", " ")}]`).command).toBe(`Explore[${room}]`);
  });

  it.each(["", "I am not sure.", "3", "0", "Fly[ROOM]", "Explore[ROOM", "<think>Explore[ROOM]"])(
    "does not guess at %j",
    (text) => {
      expect(read(text)).toMatchObject({ problem: expect.any(String) });
      expect(read(text).command).toBeUndefined();
    },
  );

  it("does not act on a command that a broken-off reply was only considering", () => {
    expect(read("Maybe Done[], though", { isCutOff: true }).problem).toMatch(/cut off/);
  });

  it("takes a whole command from JSON that breaks off, and no part of one", () => {
    const cut = { isCutOff: true };
    expect(read('{\n  "command": "Explore[ROOM]",\n  "hands": {"left": 2,', cut).command).toBe(`Explore[${room}]`);
    expect(read('{"thought": "Wait[] or", "command": "Explore[ROOM', cut).problem).toMatch(/cut off/);
  });

  it("gives a command or a problem for any text", () => {
    const piece = fc.constantFrom(
      "Action:",
      "Talk[",
      "]",
      "[",
      "(",
      "<think>",
      "</think>",
      "```",
      "{",
      "}",
      '"command":',
      "\n",
      "1",
      "Wait",
      "\ud800",
      " ",
    );
    const isRead = (pieces: string[]) => {
      const { command, problem } = read(pieces.join(""));
      return (command === undefined) !== (problem === undefined);
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), isRead), { seed: 5, numRuns: 500 });
  });
});

describe("a reply that cannot be read", () => {
  it("is sent back with the reason, and counted", async () => {
    const { asked, model } = scripted((_, count) => (count === 1 ? "Hmm." : "Wait[]"));
    expect(await firstDecision(model)).toMatchObject({
      command: "Wait[]",
      unreadable: 1,
      calls: [{ reply: "Hmm." }, { command: "Wait[]" }],
    });
    expect(asked[1]!.messages.slice(2)).toEqual([
      { role: "assistant", content: "Hmm." },
      { role: "user", content: expect.stringContaining("no command") },
    ]);
    expect(asked[1]!.seed).not.toBe(asked[0]!.seed);
  });

  it("never becomes some other command, and a seat that has nothing else gives up", async () => {
    const mute = modelMember("llm:m", scripted(() => "Hmm.").model, harness());
    const replay = await Match.start(task("transport-small"), [mute]).play();
    expect(replay.decisions.map(({ command }) => command)).toEqual([...Array(10).fill(NO_COMMAND), "Done[]"]);
    expect(seatCountsOf(replay)).toMatchObject([{ calls: 30, unreadable: 30, noCommand: 10, gaveUp: 1 }]);
  });
});

describe("the shipped harness", () => {
  const play = async (name: string, model: Model = reader) =>
    Match.start(
      task("transport-small", 1),
      Array(2).fill(modelMember("llm:m", model, harness({ extends: name }))),
    ).play();
  const firstOption: Model = async ({ schema }) => ({
    text: JSON.stringify({
      command: (schema as { properties: { command: { enum: string[] } } }).properties.command.enum[0],
    }),
  });

  it.each(SHIPPED_HARNESSES)("%s plays an episode that verifies", async (name) => {
    const replay = parseReplay(JSON.parse(JSON.stringify(await play(name, name === "compact" ? firstOption : reader))));
    expect(verifyReplay(replay)).toBeFalsy();
    expect(seatCountsOf(replay)).toMatchObject([{ unreadable: 0 }, { unreadable: 0 }]);
    if (name !== "compact") expect(replay.result.progress).toBeGreaterThan(0);
  });

  it("react neither offers talk nor lets it through", async () => {
    const { asked, model } = scripted((_, count) => (count === 1 ? "Talk[Hello]" : "Wait[]"));
    expect((await firstDecision(model, { extends: "react" })).command).toBe("Wait[]");
    expect(textOf(asked[0]!)).not.toContain("Talk");
  });

  it("coela puts its draft on the menu", async () => {
    const { model } = scripted((request, count) =>
      count === 1 ? "I go left." : /(\d+)\. Talk\[I go left/.exec(textOf(request))![1]!,
    );
    expect(await firstDecision(model, { extends: "coela" })).toMatchObject({
      command: "Talk[I go left.]",
      calls: [{ role: "draft" }, { role: "answer" }],
    });
  });

  it("roco agrees on a plan before anyone moves, and keeps it in view", async () => {
    const { decisions } = await play("roco");
    const moving = decisions.findIndex(({ command }) => !/^(?:Talk|Wait|Continue)/.test(command));
    const said = decisions.slice(0, moving).filter(({ command }) => command.startsWith("Talk"));
    expect(said.map(({ command }) => command)).toEqual(["Talk[We each search.]", "Talk[AGREED]"]);
    expect(decisions.at(-1)!.prompt).toContain('The team\'s plan: "We each search."');
  });

  it("central tells the planner what it has just given the other seat", async () => {
    const { decisions, conditions } = await play("central");
    expect(conditions).toEqual({ control: "centralised" });
    expect(decisions[1]!.prompt).toContain(`is doing ${decisions[0]!.command}`);
  });

  it("compact, in cutting its menu, keeps a move that the task asks for and a room that is left to search", async () => {
    const compact = harness({ extends: "compact" });
    const kinds = [
      ({ skill, fitsGoal, breaksOrder }: Facts) => skill === "Rearrange" && fitsGoal && !breaksOrder,
      ({ skill, searched }: Facts) => skill === "Explore" && !searched,
    ];
    let cuts = 0;
    for (const index of [0, 1, 2]) {
      const match = Match.start(task("household", index), [member("silent"), member("silent")]);
      const observe = (decision) => {
        const { options, facts, observation } = decision;
        const { menu, user } = promptFor({ ...decision, harness: compact });
        cuts += Number(menu.length < options.length);
        for (const isOfKind of kinds) expect(menu.map(facts).some(isOfKind)).toBe(options.map(facts).some(isOfKind));
        const left = /^Unsearched: (.*)\.$/m.exec(user)?.[1]?.split(", ") ?? [];
        expect(left).toEqual(observation.rooms.filter(({ seen }) => seen < 1).map(({ name }) => name));
      };
      await drive(match, { observe });
    }
    expect(cuts).toBeGreaterThan(10);
  });

  it("compact keeps to about 300 tokens", async () => {
    const { decisions } = await play("compact", firstOption);
    expect(Math.max(...decisions.map(({ tokens }) => tokens?.prompt ?? 0))).toBeLessThanOrEqual(350);
  });
});

describe("heavy thinking", () => {
  const isDeliberating = (request: ChatRequest) => textOf(request).includes("Several thinkers");
  const divided = () =>
    scripted((request, count) => {
      if (isDeliberating(request)) return "Thought: All are wrong.\nAction: Wander[]";
      return `Thought: ${"Filler words. ".repeat(500)}Idea ${count}.\nAction: ${count % 2 ? "Wait[]" : "Done[]"}`;
    });

  it("shows each deliberation the thinkers, pruned and shuffled, and lets it answer afresh", async () => {
    const { asked, model } = divided();
    const { command, calls } = await firstDecision(model, { extends: "heavy" });
    expect(command).toBe("Wander[]");
    expect(calls!.map(({ role }) => role)).toEqual([...Array(8).fill("thinker"), ...Array(4).fill("deliberation")]);
    expect(new Set(asked.map(({ seed }) => seed)).size).toBe(12);
    expect(new Set(asked.slice(0, 8).map(textOf)).size).toBe(1);
    const ideas = [...textOf(asked[8]!).matchAll(/Idea (\d)/g)].map(([, number]) => Number(number));
    expect(ideas.toSorted()).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(ideas).not.toEqual(ideas.toSorted());
    expect(calls![8]!.tokens.prompt - calls![0]!.tokens.prompt).toBeLessThanOrEqual(1300);
  });

  it("shows a deliberation all that the thinkers saw, however tight the budget", async () => {
    const { asked, model } = divided();
    await firstDecision(model, { extends: "heavy", prompt: { menu: true }, memory: { tokens: 900 } });
    expect(textOf(asked[8]!).replace(/Several thinkers.*work it out afresh\.\n\n/s, "")).toBe(textOf(asked[0]!));
  });

  it("shows a later round the earlier one's conclusions", async () => {
    const { asked, model } = divided();
    await firstDecision(model, { deliberation: { thinkers: 2, deliberations: 1, rounds: 2 } });
    expect(asked.map((request) => textOf(request).includes("All are wrong."))).toEqual([false, false, false, true]);
  });

  it("can deliberate only when the thinkers disagree", async () => {
    const data = { deliberation: { thinkers: 3, when: "disagreement" } };
    expect((await firstDecision(scripted(() => "Wait[]").model, data)).calls).toHaveLength(3);
    expect((await firstDecision(divided().model, data)).calls).toHaveLength(7);
  });

  it("is one call as a skill text", async () => {
    const { asked, model } = scripted(() => "Wait[]");
    await firstDecision(model, { extends: "heavy-text" });
    expect(asked.map(textOf)).toEqual([expect.stringContaining("Think apart. Write 4")]);
  });
});

describe("a harness's", () => {
  it("hooks hint, hide and object once", async () => {
    const hooks = [
      { when: { skill: "Explore" }, action: "hint", text: "Rooms hold things." },
      { when: { skill: "Done" }, action: "hide", text: "Never stop." },
      { when: { skill: "Wait" }, action: "retry", text: "Must you wait?" },
    ];
    const { asked, model } = scripted((_, count) => (count === 1 ? "Done[]" : "Wait[]"));
    const { command, calls, unreadable } = await firstDecision(model, { hooks });
    expect(textOf(asked[0]!)).toContain("Hint: Rooms hold things.");
    expect([command, unreadable, calls!.map(({ problem }) => problem)]).toEqual([
      "Wait[]",
      undefined,
      ["Never stop.", "Must you wait?", undefined],
    ]);
  });

  it("macros run their steps without asking again", async () => {
    const macros = [
      { name: "Hail", parameters: ["words"], description: "Speak, then wait.", steps: ["Talk[$words]", "Wait[]"] },
    ];
    const { asked, model } = scripted((_, count) => (count === 1 ? "Hail[Hello]" : "Done[]"));
    const team = [modelMember("llm:m", model, harness({ tools: { macros } })), member("idle")];
    const own = (await Match.start(task("transport-small"), team).play()).decisions.filter(
      ({ agent }) => agent === "Alice",
    );
    expect(own.map(({ command, macro }) => [command, macro])).toEqual([
      ["Talk[Hello]", "Hail[Hello]"],
      ["Wait[]", undefined],
      ["Done[]", undefined],
    ]);
    expect(asked).toHaveLength(2);
  });

  it("laws are shown, judged where they can be, and counted when cited", async () => {
    const laws = [
      "Be kind.",
      { text: "Do not wait.", avoid: { skill: "Wait" } },
      { text: "Wander.", prefer: { skill: "Wander" } },
    ];
    const replies = ["Wait[]", "Wait[]", "Thought: By Law 1 and law 3.\nAction: Wander[]"];
    const { asked, model } = scripted((_, count) => replies[count - 1] ?? "Done[]");
    const replay = await Match.start(task("transport-small"), [modelMember("llm:m", model, harness({ laws }))]).play();
    expect(textOf(asked[0]!)).toContain("Law 1: Be kind.\nLaw 2: Do not wait.");
    expect(seatCountsOf(replay)![0]!.laws).toEqual([
      { kept: 0, broken: 0, cited: 1 },
      { kept: 2, broken: 2, cited: 0 },
      { kept: 1, broken: 3, cited: 1 },
    ]);
  });
});

it("counts a message as understood only if a built-in partner took a fact about the house from it", async () => {
  const scenario = task("transport-small");
  const words = [`I searched ${scenario.house.rooms[0]!.name}.`, "Lovely weather.", "I will take the lead."];
  const play = async (conditions = {}) => {
    const { model } = scripted((_, count) => (words[count - 1] ? `Talk[${words[count - 1]}]` : "Done[]"));
    return seatCountsOf(
      await Match.start(scenario, [modelMember("llm:m", model, harness()), member("silent")], { conditions }).play(),
    );
  };
  expect(await play()).toMatchObject([{ heard: 3, understood: 1 }, { heard: 0 }]);
  expect(await play({ talk: "scrambled" })).toMatchObject([{ heard: 3, understood: 0 }, { heard: 0 }]);
});
