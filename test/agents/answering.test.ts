import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { Match, member } from "../../agents/index.js";
import { knowledgeOf } from "../../agents/prompt/knowledge.js";
import { heardInWords, readingsOf } from "../../agents/talk/readings.js";
import { defineTask, findFamily } from "../../scenarios/index.js";
import { init, verifyReplay } from "../../sim/index.js";
import { partner } from "./household-support.js";

await init();
const FLAT = parse(readFileSync("test/agents/sentences/flat.yaml", "utf8"));
const flat = (changes = {}) => defineTask({ ...FLAT, limits: { ticks: 2400 }, ...changes });

/** A partner that gives these commands in turn, and then waits. A function is called for its command. */
function giving(...commands) {
  return partner((decision) => {
    if (decision.observation.doing && decision.observation.doing !== "Wait[]") return "Continue[]";
    const next = commands.shift() ?? "Wait[]";
    return typeof next === "function" ? next(decision) : next;
  });
}
const saying = (...messages) => giving(...messages.map((text) => (text.endsWith("]") ? text : `Talk[${text}]`)));
const play = (team, scenario = flat()) => Match.start(scenario, team).play();
const commandsOf = ({ decisions, scenario }, seat = 0) =>
  decisions
    .filter(({ agent, command }) => agent === scenario.agents[seat].name && command !== "Continue[]")
    .map(({ command }) => command);
const saidBy = (replay, seat = 0) =>
  commandsOf(replay, seat)
    .filter((command) => command.startsWith("Talk["))
    .join(" ");
const workAfter = (replay, text) => {
  const commands = commandsOf(replay);
  return commands
    .slice(commands.findIndex((command) => command.includes(text)))
    .filter((command) => !command.startsWith("Talk["));
};
const resultsOf = ({ events, scenario }) =>
  events.filter(({ type, agent }) => type === "result" && agent === scenario.agents[0].name);

describe("a scripted agent", () => {
  it.each([
    ["oracle", "where is the vase?", "vase_1 is on dresser_1 in bedroom_1."],
    ["scripted", "where is the vase?", "I don't know where vase is."],
    ["oracle", "Is the mug clean yet?", "mug_1 is not clean."],
    ["oracle", "What have you found?", "book_1 is on bed_1 in bedroom_1."],
    ["scripted", "what are you up to", "I am in living_room_1."],
    ["scripted", "Have you checked the bedroom?", "I have not searched bedroom_1."],
    ["oracle", "Please wash the mug", "I cannot clean mug_1, because I lack the skill."],
    ["oracle", "where are you?", "I am in living_room_1."],
    ["oracle", "What's on the desk?", "mug_1 is on desk_1 in office_1."],
    ["oracle", "Did you search the fridge?", "I have not searched fridge_1."],
    ["oracle", "Put the vase on the shelf", "I cannot take vase_1, because I do not understand where it should go."],
    ["oracle", "Put the vase in the mug", "I cannot take vase_1, because I do not understand where it should go."],
    ["oracle", "Get the laptop.", "I don't know of any laptop."],
    ["oracle", "Get the apple.", "Which do you mean: apple_1 or apple_2?"],
    ["scripted", "Lovely weather for ducks", "I did not understand. Try, for example: Please search"],
  ])("as %s, answers %j at its next decision", async (name, text, answer) => {
    const replay = await play([member(name), saying(text)], flat({ limits: { ticks: 30 } }));
    const { tick } = replay.events.find(({ type, text: said }) => type === "message" && said === text);
    const robot = replay.scenario.agents[0].name;
    const [next] = replay.decisions.filter(
      (each) => each.agent === robot && each.tick >= tick && each.command !== "Continue[]",
    );
    expect(next.command).toContain(answer);
  });

  it("does not answer a greeting, and says when it stops only if it was asked something", async () => {
    const easy = { goal: [{ all: "phone", on: "desk" }] };
    expect(saidBy(await play([member("oracle"), saying("Hi! Thanks.")], flat(easy)))).not.toMatch(
      /understand|stopping/,
    );
    const asked = commandsOf(
      await play(
        [member("oracle"), saying("Where is the phone?")],
        flat({ ...easy, goal: [...easy.goal, { all: "mug", is: "clean" }] }),
      ),
    );
    expect(asked.slice(-2)).toEqual(["Talk[I am stopping now.]", "Done[]"]);
  });

  it.each([
    ["can you get the book? I'll do the kitchen", "Rearrange[book_1, on, desk_1]"],
    ["Could you bring the vase from the bedroom to the counter?", "Rearrange[vase_1, on, counter_1]"],
    ["bring the book to the kitchen", "Rearrange[book_1, on, floor_kitchen_1]"],
    ["check the bathroom pls", "Explore[bathroom_1]"],
    ["open the cupboard", "Navigate[cabinet_1]"],
  ])("takes up %j before its own plans", async (text, command) => {
    const replay = await play([member("oracle"), saying(text)]);
    const work = workAfter(replay, "OK. I will");
    expect(work[0]).toBe(command);
    expect(work.filter((each) => each === command)).toHaveLength(1);
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("searches for what it was asked to move, moves it first, and leaves it there", async () => {
    const replay = await play(
      [member("scripted"), saying("put the book on the sofa")],
      flat({ limits: { ticks: 900 } }),
    );
    const [first, second] = commandsOf(replay).filter((command) => command.startsWith("Rearrange"));
    expect(first).toBe("Rearrange[book_1, on, sofa_1]");
    expect(second).not.toContain("book_1");
  });

  it("does what it acknowledged when another acknowledges it too", async () => {
    const scenario = flat({ agents: [...FLAT.agents, { body: "robot", in: "office_1" }], limits: { ticks: 60 } });
    const workOfBoth = async (text) => {
      const replay = await play([member("oracle"), saying(text), member("oracle")], scenario);
      return [0, 2].map((seat) => commandsOf(replay, seat).find((command) => !command.startsWith("Talk[")));
    };
    const [first, second] = await workOfBoth("put the vase on the counter");
    expect(first).toBe("Rearrange[vase_1, on, counter_1]");
    expect(second).not.toContain("vase_1");
    expect(await workOfBoth("wait for me")).toEqual(["Wait[]", "Wait[]"]);
  });

  it("completes a request with the answer to its question", async () => {
    const replay = await play([member("oracle"), saying("Put the apple on the bed", "Wait[]", "Wait[]", "apple 2")]);
    expect(workAfter(replay, "OK. I will")).toContain("Rearrange[apple_2, on, bed_1]");
  });

  it("drops a request that is called off, and waits when asked to", async () => {
    const cancelled = await play([member("oracle"), saying("Put the vase on the counter", "Wait[]", "Never mind.")]);
    expect(
      resultsOf(cancelled).filter(({ command, status }) => /vase_1, on, counter/.test(command) && status === "done"),
    ).toEqual([]);
    const waited = await play([member("oracle"), saying("Wait for me.", "Explore[office_1]", "Ready.")]);
    const ready = waited.events.find(({ text }) => text === "Ready.").tick;
    const robot = waited.decisions.filter(({ agent, tick }) => agent === waited.scenario.agents[0].name && tick > 1);
    expect(robot.filter(({ tick, command }) => tick < ready && !/^(Talk|Wait|Continue)/.test(command))).toEqual([]);
    expect(robot.find(({ tick }) => tick >= ready).command).not.toMatch(/^(Wait|Continue)/);
  });

  it.each(["The book is on the bed.", "There's a book in the bedroom"])("goes where it hears: %s", async (text) => {
    const replay = await play([member("silent"), saying(text)], flat({ goal: [{ all: "book", on: "desk" }] }));
    expect(commandsOf(replay)[1] ?? "").toMatch(/^(Navigate\[bed_1|Explore\[bedroom_1)/);
    expect(replay.result.success).toBe(true);
  });

  it("searches a room for a partner in a delivery task", async () => {
    const scenario = findFamily("transport").scenario("train", 0);
    const room = scenario.house.rooms.at(-1).name;
    const replay = await play([member("scripted"), saying(`Could you check ${room}?`)], scenario);
    expect(workAfter(replay, "OK. I will")[0]).toBe(`Explore[${room}]`);
  });

  it("never sets another off", async () => {
    const questions = [
      "where is the vase?",
      "is the kettle on?",
      "what are you doing?",
      "need help?",
      "found anything?",
    ];
    const more = [
      "Where have you searched?",
      "zorp",
      "Get the apple.",
      "Get the laptop",
      "Wash the mug",
      "Hold on",
      "Ready",
    ];
    const agents = [FLAT.agents[0], FLAT.agents[1], { body: "robot", in: "office_1" }];
    const script = [...questions, ...more].flatMap((text) => [text, "Navigate[sofa_1]", "Navigate[counter_1]"]);
    const replay = await play([member("oracle"), saying(...script), member("scripted")], flat({ agents }));
    const human = replay.scenario.agents[1].name;
    expect(saidBy(replay).match(/did not understand/g)).toHaveLength(1);
    expect(saidBy(replay, 2).match(/did not understand/g)).toHaveLength(1);
    const heard = readingsOf(replay).flatMap(({ from, readings }) =>
      from === human ? [] : readings.flatMap((each) => each.heard),
    );
    expect(
      heard.filter(({ kind, topic }) => ["unclear", "wait", "cancel"].includes(kind) || (topic && topic !== "which")),
    ).toEqual([]);
  });
});

it.each(["household", "transport"])("a %s agent plays on whatever its partner says", async (family) => {
  const texts = JSON.parse(readFileSync("test/agents/sentences/dev.json", "utf8")).map(({ text }) => text);
  const forms = [
    "get X",
    "put X on the Y",
    "X is in the Z",
    "X isn't in the Z",
    "where is X?",
    "is X done?",
    "I put X in the Y",
    "clean X",
    "check the Y",
    "I brought X to the Z",
  ];
  for (let task = 0; task < Number(process.env.RUNS ?? 3); task++) {
    const scenario = findFamily(family).scenario("train", 200 * task);
    const { objects, house } = scenario;
    const chatter = partner(({ random, observation: { tick, doing } }) => {
      if (doing || tick > 900) return doing ? "Continue[]" : "Done[]";
      const thing = random.pick(objects);
      const text = random
        .pick(forms)
        .replace("X", random.pick([thing.name, `the ${thing.class}`]))
        .replace("Y", random.pick(house.furniture).class)
        .replace("Z", random.pick(house.rooms).type);
      return random.pick([`Talk[${text}]`, `Talk[${text}]`, `Talk[${random.pick(texts)}]`, "Wait[]", "Wait[]"]);
    });
    const replay = await play([member("scripted"), chatter], scenario);
    expect(replay.result.status).toBe("ended");
    expect(resultsOf(replay).filter(({ code }) => code === "unknown_name" || code === "bad_arguments")).toEqual([]);
  }
});

it("a network is offered the reply", async () => {
  const offered = [];
  const watcher = partner(({ options }) => offered.push(...options) && "Wait[]");
  await play([watcher, saying("where is the desk?")], flat({ limits: { ticks: 10 } }));
  expect(offered).toContain("Talk[desk_1 is in office_1.]");
});

describe("a command on hearsay", () => {
  const limits = { limits: { ticks: 900 } };
  const obey = (text, command, see = () => {}) =>
    play([giving("Wait[]", (decision) => see(decision) ?? command), saying(text)], flat(limits));

  it.each([
    ["book_1 is on the bed", "Rearrange[book_1, on, desk_1]"],
    ["There is a book in the bedroom", "Rearrange[book, on, desk_1]"],
  ])("goes to the place first: %s", async (text, command) => {
    const replay = await obey(text, command);
    expect(resultsOf(replay)).toContainEqual(
      expect.objectContaining({ command: "Rearrange[book_1, on, desk_1]", status: "done" }),
    );
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("fails there in the same way whether or not the thing exists", async () => {
    const story = async (name) => {
      const lines = [];
      const see = (decision) => void lines.push(...knowledgeOf(decision, []).hearsay.map(({ text }) => text));
      const replay = await obey(`${name} is in the bathroom cabinet`, `Navigate[${name}]`, see);
      const results = resultsOf(replay).map(
        ({ tick, command, status, feedback }) => `${tick} ${command} ${status} ${feedback}`,
      );
      return [...lines, ...results].join("\n").replaceAll(name, "X");
    };
    const real = await story("book_1");
    expect(real).toMatch(
      /- X: said to be within cabinet_1 in bathroom_1\n.*Open\[cabinet_1\] done.*Navigate\[X\] refused/s,
    );
    expect(await story("book_7")).toBe(real);
  });
});

it("a replay tells what was taken from each message", async () => {
  const replay = await play(
    [member("oracle"), saying("Wash the mug. The vase is on the dresser.", "zorp")],
    flat({ limits: { ticks: 20 } }),
  );
  const [robot, human] = replay.scenario.agents.map(({ name }) => name);
  const taken = readingsOf(JSON.parse(JSON.stringify(replay)))
    .filter(({ from }) => from === human)
    .map(({ readings }) =>
      readings.map(({ listener, heard }) => [listener, ...heard.map((each) => heardInWords(each))]),
    );
  expect(taken).toEqual([
    [[robot, `${human} asks me to clean mug_1`, "vase_1 is on dresser_1 in bedroom_1"]],
    [[robot]],
  ]);
});
