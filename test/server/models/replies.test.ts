import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { type ChatReply, type Decision, Match, member, modelMember } from "../../../agents/index.js";
import { readCommand } from "../../../agents/llm/reading.js";
import { NO_COMMAND } from "../../../agents/prompt/words.js";
import { seatCountsOf } from "../../../server/formats/seat-counts.js";
import { init } from "../../../sim/init.js";
import { firstDecision, harness, scripted, task, watch } from "./policy-support.js";

beforeAll(init);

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
