import { beforeAll, describe, expect, it } from "vitest";
import { Episode, InputError, init, parseReplay, parseScenario, type Replay, verifyReplay } from "../../sim/index.js";
import { AGENT_ROW, OBJECT_ROW } from "../../sim/replay/format.js";
import { scenarioOf, thing } from "../support/build.js";
import { eventsOf } from "../support/play.js";
import { playDigest, readDigest } from "./digests.js";

let replay: Replay;
beforeAll(async () => {
  await init();
  replay = playDigest(readDigest("containers.json"));
});

const viaFile = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** A copy with the value at a dotted path replaced. */
function edited(document: object, path: string, value: unknown): unknown {
  const copy = viaFile(document) as Record<string, unknown>;
  const keys = path.split(".");
  const parent = keys.slice(0, -1).reduce((node, key) => node[key] as Record<string, unknown>, copy);
  parent[keys.at(-1)!] = value;
  return copy;
}

describe("verifyReplay", () => {
  const verdictOn = (path: string, value: unknown) => verifyReplay(parseReplay(edited(replay, path, value)));

  it("passes a replay that has been through a file", () => {
    expect(verifyReplay(parseReplay(viaFile(replay)))).toBeUndefined();
  });

  it.each([0, 7, 30, 31])("passes one saved at tick %i, whether running or cut off", (untilTick) => {
    const episode = new Episode(scenarioOf());
    while (episode.tick < untilTick) episode.step({ Ann: episode.tick ? "WalkTo[3, 3]" : "Wait[]" }, { untilTick });
    expect(verifyReplay(viaFile(episode.replay()))).toBeUndefined();
    episode.cutOff();
    expect(verifyReplay(viaFile(episode.replay()))).toBeUndefined();
  });

  it("names the tick on which a changed command first acts", () => {
    const index = replay.decisions.findIndex(({ command }) => command === "Deliver[]");
    expect(verdictOn(`decisions.${index}.command`, "Wait[]")?.tick).toBe(replay.decisions[index]!.tick + 1);
  });

  it("shows a state that differs, whatever the order of the keys", () => {
    const episode = new Episode(
      scenarioOf({ objects: [thing("cup", [3, 0, 2])], states: { cup: { is_filled: false, is_clean: true } } }),
    );
    const withStates = (states: object) =>
      verifyReplay(parseReplay(edited(episode.replay(), "beliefs.0.objects.0.states", states)));
    expect(withStates({ is_clean: true, is_filled: false })).toBeUndefined();
    expect(withStates({ is_clean: false, is_filled: false })?.description).toBe(
      'belief of Ann about cup: the replay has {"states":{"is_clean":false,"is_filled":false}}, ' +
        'the simulation {"states":{"is_clean":true,"is_filled":false}}',
    );
  });

  it("names the tick of a missing decision", () => {
    expect(verdictOn("decisions", replay.decisions.slice(0, -1))?.tick).toBe(replay.decisions.at(-1)!.tick);
  });

  it.each([1, 0.001])("names the first tick of a pose that is off by %f m", (shift) => {
    const walk = replay.poses.agents[1]!;
    const cell = 3 * AGENT_ROW + 1;
    const verdict = verdictOn(`poses.agents.1.${cell}`, walk[cell]! + shift);
    expect(verdict?.description).toContain("pose of Bob");
    expect(verdict?.tick).toBeGreaterThan(walk[2 * AGENT_ROW]!);
    expect(verdict?.tick).toBeLessThanOrEqual(walk[3 * AGENT_ROW]!);
    const fall = replay.poses.objects[0]!;
    expect(fall.length).toBeGreaterThanOrEqual(OBJECT_ROW);
    expect(verdictOn("poses.objects.0.1", fall[1]! + shift)).toMatchObject({
      tick: fall[0],
      description: expect.stringContaining("pose of basket"),
    });
  });

  it("names the tick of an event that was changed or removed", () => {
    const event = eventsOf(replay, "message").at(-1)!;
    const index = replay.events.indexOf(event);
    expect(verdictOn(`events.${index}.text`, "Other words")?.tick).toBe(event.tick);
    expect(verdictOn("events", replay.events.toSpliced(index, 1))?.tick).toBe(event.tick);
  });

  it("names the tick of a changed belief", () => {
    expect(verdictOn("beliefs.0.objects.5.room", "attic")).toMatchObject({
      tick: replay.beliefs[0]!.objects[5]!.tick,
      description: expect.stringContaining("belief of Ann"),
    });
  });

  it("names the first tick on which another seed matters", () => {
    const verdicts = [4, 5, 6, 7, 8].map((seed) => {
      const { events } = playDigest({ ...readDigest("containers.json"), seed });
      const odd = replay.events.find((event, index) => JSON.stringify(event) !== JSON.stringify(events[index]));
      const verdict = verdictOn("seed", seed);
      expect(verdict?.tick).toBe(odd?.tick);
      return verdict;
    });
    expect(verdicts.filter(Boolean).length).toBeGreaterThan(2);
  });

  it.each([
    ["hash", "0".repeat(16)],
    ["progress", 1],
  ])("names the last tick for a changed %s", (key, value) => {
    expect(verdictOn(`result.${key}`, value)?.tick).toBe(replay.result.ticks);
  });

  it("refuses a replay from another engine", () => {
    expect(() => verdictOn("engine", 999)).toThrow(/engine 999.*watched but not verified/);
  });
});

describe("parseReplay", () => {
  it.each<[string, unknown, RegExp]>([
    ["format", "cohabit-scenario", /not a cohabit-replay file: its format is "cohabit-scenario"/],
    ["version", 99, /version 99 .* Upgrade Cohabit/],
    ["decisions.0.tick", -1, /^decisions\[0\]\.tick: /],
    ["decisions.1.agent", "Zed", /^decisions\[1\]\.agent: There is no such agent/],
    ["poses.agents.0", [0, 1], /^poses\.agents\[0\]: A track has 4 numbers/],
    ["poses.objects", [], /a track for each object/],
    ["beliefs", [], /an entry for each agent/],
    ["events.0.agent", "Zed", /^events\[0\]: It names something/],
  ])("explains a wrong %s", (path, value, message) => {
    expect(() => parseReplay(edited(replay, path, value))).toThrow(message);
  });

  it.each([null, 3, "text", [[]], {}])("says that %j is no replay", (data) => {
    expect(() => parseReplay(data)).toThrow(/not a cohabit-replay file/);
  });
});

describe("a scenario", () => {
  it.each<[string, unknown, RegExp]>([
    ["objects.0.name", "a, b", /^objects\[0\]\.name: A name goes inside commands/],
    ["objects.1.name", "table", /^objects\[1\]\.name: The name "table" is used twice/],
    ["objects.0.flavour", "mint", /^objects\[0\]\.flavour: There is no key "flavour"/],
    ["agents.0.skills.0", "Grap", /^agents\[0\]\.skills\[0\]: There is no skill named "Grap". Did you mean "Grasp"\?/],
    ["agents", [], /^agents: /],
    ["house.furniture.0.room", "kichen", /^house\.furniture\[0\]\.room: .* Did you mean "kitchen"\?/],
    ["house.rooms.0.areas.0", [4, 0, 0, 4], /^house\.rooms\[0\]\.areas\[0\]: Write an area as/],
    ["goal.propositions.0.number", 3, /^goal\.propositions\[0\]\.number: It asks for 3 of 2 objects/],
    ["agents.0.position", [4.1, 0.5], /^agents\[0\]\.position: "Ann" cannot stand there/],
    ["agents.1.position", [1.1, 2], /^agents\[1\]\.position: "Bob" starts inside another agent/],
    ["objects.0.position", [1, 0, 3.4], /^objects\[0\]\.position: "apple" starts inside a wall or furniture/],
  ])("with a wrong %s is refused, with the place and the cause", (path, value, message) => {
    const sound = scenarioOf({
      agents: [
        [1, 2],
        [1, 1],
      ],
      objects: [thing("apple", [3, 0, 1]), thing("pear", [3, 0, 2])],
    });
    const start = () => new Episode(parseScenario(edited(sound, path, value)));
    expect(start).toThrow(message);
    expect(start).toThrow(InputError);
  });
});
