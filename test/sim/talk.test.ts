import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { Episode, init, parseReplay, verifyReplay } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { withConditions } from "../../sim/scenario/conditions.js";
import { COLOURS } from "../../sim/scenario/schema.js";
import { swapperFor } from "../../sim/skills/talk-swap.js";
import { flat, scenarioOf, thing } from "../support/build.js";
import { codesOf, eventsOf, play, resultsOf } from "../support/play.js";

beforeAll(init);

const PAIR = [
  [1, 1],
  [3, 1],
] as const;

describe("hears", () => {
  const hearing = (hears) => scenarioOf({ agents: [[1, 1], { position: [2, 1] }, { position: [3, 1], hears }] });

  it("lets a message reach only those who list the speaker", () => {
    const scripts = { Ann: ["Talk[one]", "Wait[]"], Bob: ["Wait[]", "Talk[two]"], Cy: ["Wait[]", "Wait[]"] };
    const { replay, observations } = play(hearing(["Bob"]), scripts);
    expect(eventsOf(replay, "message").map(({ heardBy }) => heardBy)).toEqual([["Bob"], ["Ann", "Cy"]]);
    const heard = observations.flatMap(({ self, messages }) => (self.name === "Cy" ? messages : []));
    expect(heard.map(({ text }) => text)).toEqual(["two"]);
  });

  it.each([
    [["Bobb"], /agents\[2\]\.hears\[0\].*"Bob"/s],
    [["Cy"], /without itself/],
  ])("refuses %j", (hears, message) => expect(() => hearing(hears)).toThrow(message));
});

describe("a budget of talk", () => {
  it("refuses a message whole, says what is left, and is each agent's own", () => {
    const scenario = scenarioOf({ agents: PAIR, talk: { messages: 2, characters: 10 } });
    const { replay, observations } = play(scenario, {
      Ann: ["Talk[🍎23456]", "Talk[12345]", "Talk[123]", "Talk[1]"],
      Bob: ["Talk[1234567890]", "Talk[1]"],
    });
    expect(codesOf(replay)).toEqual(["ok", "talk_budget", "ok", "talk_budget"]);
    expect(codesOf(replay, "Bob")).toEqual(["ok", "talk_budget"]);
    expect(resultsOf(replay)[1].feedback).toContain("4 characters and 1 message left");
    expect(resultsOf(replay)[3].feedback).toContain("no messages left");
    expect(observations.findLast(({ self }) => self.name === "Ann").talkLeft).toEqual({ messages: 0, characters: 1 });
  });

  it("is not spent by an interrupted message, and survives a snapshot", () => {
    const episode = new Episode(scenarioOf({ agents: PAIR, talk: { messages: 1, charactersPerTick: 1 } }));
    episode.step({ Ann: "Talk[a long message]", Bob: "Talk[hi]" });
    episode.step({ Ann: "Wait[]", Bob: "Wait[]" });
    const restored = Episode.restore(episode.snapshot());
    expect(["Ann", "Bob"].map((name) => restored.observe(name).talkLeft)).toEqual([{ messages: 1 }, { messages: 0 }]);
  });

  it("is absent from an observation unless the scenario sets one", () => {
    expect(new Episode(scenarioOf()).observe("Ann")).not.toHaveProperty("talkLeft");
  });
});

describe("swapped talk", () => {
  const sofa = { name: "sofa_1", class: "sofa", room: "bedroom", position: [6, 0, 3.4], size: [1.8, 0.7, 0.8] };
  const objects = [
    thing("apple_1", [3, 0, 0.3]),
    thing("apple_2", [3.4, 0, 0.3]),
    thing("teddy_bear_1", [2, 0, 0.3]),
    thing("red_mug", [1, 0, 0.3], { class: "mug", colour: "red" }),
  ];
  const house = (more = {}) => scenarioOf({ house: flat({ furniture: [sofa] }), agents: PAIR, objects, ...more });
  const swapper = (seed, scenario = house()) => swapperFor(scenario, Random.of(seed).state);
  const seeds = Array.from({ length: 20 }, (_, seed) => seed);

  it("exchanges each name for one of another class of its kind, however it is written", () => {
    for (const swap of seeds.map((seed) => swapper(seed))) {
      const names = objects.map(({ name }) => name);
      expect(names.map(swap).sort()).toEqual([...names].sort());
      expect(["teddy_bear_1", "red_mug"]).toContain(swap("apple_1"));
      const words = swap("teddy_bear_1").replaceAll("_", " ");
      for (const written of ["teddy bear 1", "teddy-bear #1", "teddy  bear1"]) expect(swap(written)).toBe(words);
      expect(swap("TEDDY BEAR 1").toLowerCase()).toBe(words);
      expect(swap("Put it on floor_kitchen, Bob.")).toBe("Put it on floor_bedroom, Bob.");
      expect(["table", "bed"]).toContain(swap("sofa_1"));
    }
    expect(new Set(seeds.map((seed) => swapper(seed)("apple_1"))).size).toBe(2);
  });

  it("exchanges class words, plurals and colours, and leaves other words", () => {
    for (const swap of seeds.map((seed) => swapper(seed))) {
      expect(swap("a teddy bear")).toMatch(/^a (apple|mug)$/);
      expect(swap("Apples, 2 pineapples")).toMatch(/^(Teddy bears|Mugs), 2 pineapples$/);
      expect(COLOURS.map(swap).sort()).toEqual([...COLOURS].sort());
      expect(COLOURS.filter((colour) => swap(colour) === colour)).toEqual([]);
      expect(swap("gray")).toBe(swap("grey"));
    }
  });

  it("gives the only member of a kind a stand-in", () => {
    const lone = { ...house({ objects: [objects[0]] }), doors: [{ name: "door_1" }], controls: [{ name: "button_1" }] };
    expect(swapper(0, lone)("apple_1, apples, door 1, button_1")).toBe("umbrella_1, umbrellas, gate 1, lever_1");
  });

  it("depends on neither the goal nor the order of things", () => {
    const text = "apple_1 apple_2 red_mug teddy bears on sofa_1";
    const other = house({ objects: objects.toReversed(), targets: ["red_mug"] });
    for (const seed of seeds) expect(swapper(seed, other)(text)).toBe(swapper(seed)(text));
  });

  it("changes only the names, whatever surrounds them", () => {
    const swap = swapper(1);
    const noise = fc.string({ unit: fc.constantFrom(..."xq7 _-.,#é🍎\n[]$") });
    const property = fc.property(noise, noise, (before, after) => {
      expect(swap(`${before}. apple_1. ${after}`)).toBe(`${before}. ${swap("apple_1")}. ${after}`);
    });
    fc.assert(property, { seed: 1 });
  });

  it("tells no agent, swaps synonyms, and records both texts in a replay that verifies", () => {
    const team = [member("idle"), member("idle")];
    const { scenario } = Match.start(house(), team, { conditions: { talk: "swapped" } }).episode;
    const { replay, observations } = play(scenario, { Ann: ["Talk[On the couch.]"], Bob: ["Wait[]"] });
    const [{ text, said }] = eventsOf(replay, "message");
    expect([said, text]).toEqual(["On the couch.", expect.stringMatching(/^On the (bed|table)\.$/)]);
    expect(observations.flatMap(({ messages }) => messages)).toMatchObject([{ text }]);
    expect(observations[0]).toEqual(new Episode(house()).observe("Ann"));
    const read = parseReplay(JSON.parse(JSON.stringify(replay)));
    expect(eventsOf(read, "message")[0].said).toBe(said);
    expect(verifyReplay(read)).toBeUndefined();
  });
});

describe("conditions on talk and time", () => {
  const narrow = () =>
    scenarioOf({ talk: { range: 3, loss: 0.5, messages: 2, characters: 9 }, limits: { ticks: 101 } });

  it("set or lift each limit on talk", () => {
    const set = withConditions(narrow(), { talkRange: 0, talkLoss: 1, talkMessages: 0 });
    expect(set.talk).toMatchObject({ range: 0, loss: 1, messages: 0, characters: 9 });
    const none = { talkRange: "none", talkLoss: "none", talkMessages: "none", talkCharacters: "none" };
    expect(withConditions(narrow(), none).talk).toStrictEqual(scenarioOf().talk);
  });

  it.each([
    [50, 50],
    ["2x", 202],
    ["0.5x", 51],
    ["0.0001x", 1],
  ])("make ticks %s a limit of %i", (ticks, limit) => {
    expect(withConditions(narrow(), { ticks }).limits.ticks).toBe(limit);
  });

  it.each([0, "0x", "x", "2", "-1x", 1.5])("refuse ticks %j", (ticks) => {
    expect(() => Match.start(narrow(), [member("idle")], { conditions: { ticks } })).toThrow(/ticks.*such as 2x/);
  });
});
