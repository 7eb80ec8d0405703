import { beforeAll, describe, expect, it } from "vitest";
import { Episode, InputError, init, Playback, type Replay } from "../../sim/index.js";
import { basket, flat, type Sketch, scenarioOf, thing } from "../support/build.js";
import { generated, messyFlat } from "../support/chaos.js";
import { codesOf, eventsOf, play, resultsOf } from "../support/play.js";

beforeAll(init);

const alone = (commands: string[], sketch?: Sketch): Replay => play(scenarioOf(sketch), { Ann: commands }).replay;
const costsOf = (replay: Replay): number[] => resultsOf(replay).map(({ tick, since }) => tick - since);
const apples = (count: number) => Array.from({ length: count }, (_, i) => thing(`apple_${i}`, [3, 0, 1.4 + 0.3 * i]));
const PAIR: Sketch = {
  agents: [
    [1, 2],
    [1, 1],
  ],
};

describe("costs in ticks", () => {
  it("of walking and turning follow the speeds", () => {
    const [straight, about] = costsOf(alone(["WalkTo[3.1, 2]", "WalkTo[1, 2]"]));
    expect(Math.abs(straight! - 2.1 / 0.042)).toBeLessThanOrEqual(2);
    expect(Math.abs(about! - 2.1 / 0.042 - 180 / 7.5)).toBeLessThanOrEqual(4);
  });

  it.each([
    [{}, [3, 3, 60, 30]],
    [{ pickUp: 7, putIn: 11, wait: 5 }, [7, 7, 11, 5]],
  ])("of handling and waiting are the scenario's: %o", (costs, expected) => {
    const objects = [thing("apple", [1.35, 0, 2]), basket("basket", [1.65, 0, 2])];
    const commands = ["Grasp[apple]", "Grasp[basket]", "PutIn[apple, basket]", "Wait[]", "PutDown[basket]"];
    const spent = costsOf(alone(commands, { objects, costs }));
    expect(spent.slice(0, 4)).toEqual(expected);
    expect(spent[4]).toBeGreaterThanOrEqual(15);
    expect(spent[4]).toBeLessThanOrEqual(30);
  });

  it("of talking are one for each started 500 characters, and of a refusal one", () => {
    const said = ["a".repeat(500), "a".repeat(501), "🍎".repeat(500), ""].map((text) => `Talk[${text}]`);
    expect(costsOf(alone([...said, "Fly[]", "Continue[]"]))).toEqual([1, 2, 1, 1, 1, 1]);
  });
});

describe("carrying", () => {
  const load = (count: number): string[] =>
    apples(count).flatMap(({ name }) => [`Grasp[${name}]`, `PutIn[${name}, basket]`]);

  it("is limited to three in a container and one in the other hand", () => {
    const objects = [basket("basket", [2, 0, 2]), ...apples(5)];
    const replay = alone(["Grasp[basket]", ...load(4), "Grasp[apple_4]", "Deliver[]"], { objects });
    expect(codesOf(replay).slice(-4)).toEqual(["ok", "container_full", "hands_full", "ok"]);
    expect(replay.result.progress).toBe(0.8);
  });

  it("uses a container up at the bed, and nowhere else", () => {
    const objects = [basket("basket", [2, 0, 2]), ...apples(2)];
    const commands = ["Grasp[basket]", "PutDown[basket]", "Grasp[basket]", ...load(1), "Deliver[]"];
    const replay = alone([...commands, "Grasp[basket]", "Grasp[apple_0]"], { objects });
    expect(codesOf(replay)).toEqual(["ok", "ok", "ok", "ok", "ok", "ok", "used_up", "delivered"]);
  });

  it("delivers what is still in hand, on the tick that it comes within 3 m, and for good", () => {
    const replay = alone(["Grasp[apple_0]", "WalkTo[7.5, 2]", "WalkTo[1, 2]"], { objects: apples(2) });
    const { tick } = eventsOf(replay, "delivered")[0]!;
    const fromBed = (at: number): number => {
      const [x, , z] = new Playback(replay).objectAt(0, at).position;
      return Math.hypot(x - 9.2, z - 3.2);
    };
    expect(fromBed(tick)).toBeLessThanOrEqual(3.002);
    expect(fromBed(tick - 1)).toBeGreaterThan(2.998);
    expect(eventsOf(replay, "put_down")).toEqual([]);
    expect(replay.result.progress).toBe(0.5);
  });

  it("delivers nothing from the next room, however near", () => {
    const cot = { name: "cot", class: "bed", room: "bedroom", position: [4.8, 0, 0.5], size: [1, 0.5, 0.8] } as const;
    const goal = { ...scenarioOf({ objects: apples(1) }).goal, dropOff: { furniture: "cot" } };
    const sketch = { house: flat({ furniture: [cot] }), objects: apples(1), goal };
    const commands = ["Grasp[apple_0]", "WalkTo[3.7, 0.5]"];
    expect(alone(commands, sketch).result.progress).toBe(0);
    expect(alone([...commands, "Deliver[]"], sketch).result).toMatchObject({ success: true, reason: "success" });
  });
});

describe("an agent", () => {
  const hidden = (name: string): Sketch => ({
    objects: [thing("apple", [0.2, 0, 0.2]), thing(name, [6, 0, 0.3])],
    targets: ["apple", ...(name === "pear" ? [name] : [])],
  });
  const wakes = (replay: Replay, name = "Ann") =>
    replay.decisions.filter(({ agent }) => agent === name).map(({ wake }) => wake);

  it("is woken at the start, by a result, and by the sight of a target but of nothing else", () => {
    expect(wakes(alone(["WalkTo[5.5, 1]"], hidden("pear")))).toEqual([["start"], ["sighting"], ["result"]]);
    expect(wakes(alone(["WalkTo[5.5, 1]"], hidden("sock")))).toEqual([["start"], ["result"]]);
  });

  it("that continues pays nothing and walks as if it had not been woken", () => {
    const [woken, left] = [alone(["WalkTo[5.5, 1]"], hidden("pear")), alone(["WalkTo[5.5, 1]"], hidden("sock"))];
    expect(woken.decisions[1]!.command).toBe("Continue[]");
    expect(woken.poses).toEqual(left.poses);
    expect(woken.result).toEqual(left.result);
  });

  it("that interrupts a skill keeps what it held, and starts the next on the same tick", () => {
    const objects = [thing("apple", [1.35, 0, 2]), basket("basket", [1.65, 0, 2])];
    const episode = new Episode(scenarioOf({ ...PAIR, objects, costs: { wait: 20 } }));
    episode.step({ Ann: "Grasp[apple]", Bob: "Wait[]" });
    episode.step({ Ann: "Grasp[basket]" });
    episode.step({ Ann: "PutIn[apple, basket]" });
    episode.step({ Bob: "Talk[Stop]" });
    expect(episode.observe("Ann")).toMatchObject({ wake: ["message"], doing: "PutIn[apple, basket]" });
    episode.step({ Ann: "Wait[]", Bob: "Done[]" });
    expect(resultsOf(episode.replay()).slice(2)).toMatchObject([
      { status: "interrupted", tick: 21 },
      { since: 21, tick: 41 },
    ]);
    expect(episode.observe("Ann").self.hands).toEqual(["apple", "basket"]);
  });

  it("stops waiting when a message comes, whoever acts first", () => {
    for (let seed = 0; seed < 6; seed++) {
      const { replay, observations } = play(scenarioOf(PAIR), { Ann: ["Wait[]"], Bob: ["Talk[a, [b]]"] }, { seed });
      expect(costsOf(replay)).toEqual([1]);
      expect(observations[2]!.messages).toEqual([{ tick: 1, from: "Bob", text: "a, [b]" }]);
    }
  });

  it("is done after its last permitted decision, even if it is woken and never lets a command end", () => {
    const scenario = scenarioOf({ ...PAIR, limits: { decisions: 3 } });
    const { replay } = play(scenario, ({ self }) => (self.name === "Ann" ? "WalkTo[7, 2]" : "Talk[Hello]"));
    expect(codesOf(replay)).toEqual(["interrupted", "interrupted", "ok"]);
    expect(replay.result).toMatchObject({ decisions: 6, status: "ended", reason: "agents_done" });
  });

  it("ends every search, of every room, with all of it seen", () => {
    for (const scenario of [messyFlat(1, 1, 30_000), generated(1, 1, 30_000), generated(2, 2, 30_000)]) {
      const searches = [...scenario.house.rooms, ...scenario.house.rooms].map(({ name }) => `Explore[${name}]`);
      const { replay, observations } = play(
        scenario,
        Object.fromEntries(scenario.agents.map(({ name }) => [name, searches])),
      );
      for (const { name } of scenario.agents) expect(codesOf(replay, name)).toEqual(searches.map(() => "ok"));
      for (const room of observations.at(-1)!.rooms) expect(room.seen === 1 && room.searches >= 2).toBe(true);
    }
  });
});

describe("a message", () => {
  it("is heard within its range, through walls, and never by the speaker", () => {
    const scenario = scenarioOf({
      agents: [
        [3.5, 0.5],
        [4.7, 0.5],
        [1, 2],
      ],
      talk: { range: 2 },
    });
    const { replay } = play(scenario, { Ann: ["Talk[Hello]"], Bob: ["Wait[]"], Cy: ["Wait[]"] });
    expect(eventsOf(replay, "message")[0]!.heardBy).toEqual(["Bob"]);
  });

  it("is lost as often as the scenario says, without the speaker being told", () => {
    const { replay } = play(scenarioOf({ ...PAIR, talk: { loss: 0.25 }, limits: { ticks: 1000 } }), ({ self }) =>
      self.name === "Ann" ? "Talk[Hello]" : "Wait[]",
    );
    const lost = eventsOf(replay, "message").filter(({ heardBy }) => heardBy.length === 0);
    expect(lost.length / replay.result.messages).toBeCloseTo(0.25, 1);
    expect(new Set(resultsOf(replay).map(({ feedback }) => feedback)).size).toBe(1);
  });
});

describe("an episode", () => {
  it("gives a contested object to one agent, by seed and not by the order of the commands", () => {
    const scenario = scenarioOf({
      agents: [[1.5, 2], { position: [2.5, 2], heading: -90 }],
      objects: [thing("apple", [2, 0, 2])],
    });
    const winners = Array.from({ length: 20 }, (_, seed) => {
      const [first, second] = [new Episode(scenario, { seed }), new Episode(scenario, { seed })];
      first.step({ Ann: "Grasp[apple]", Bob: "Grasp[apple]" });
      second.step({ Bob: "Grasp[apple]", Ann: "Grasp[apple]" });
      expect(second.replay()).toEqual(first.replay());
      return eventsOf(first.replay(), "pick_up")
        .map(({ agent }) => agent)
        .join();
    });
    expect(new Set(winners)).toEqual(new Set(["Ann", "Bob"]));
  });

  it("is ended by its deadline, and truncated from outside", () => {
    const scenario = scenarioOf({ limits: { ticks: 45 } });
    expect(play(scenario, () => "Wait[]").replay.result).toMatchObject({
      status: "ended",
      reason: "deadline",
      ticks: 45,
    });
    const episode = new Episode(scenario);
    episode.step({ Ann: "Wait[]" });
    episode.cutOff();
    expect(episode.result).toMatchObject({ status: "truncated", reason: "cut_off", ticks: 30 });
    expect(episode.due).toEqual([]);
    expect(() => episode.step({})).toThrow(/is over/);
  });

  it("refuses a wrong set of commands, and is unchanged by it", () => {
    const episode = new Episode(scenarioOf(PAIR));
    const before = episode.snapshot();
    const wait = "Wait[]";
    const wrong: unknown[] = [
      {},
      { Ann: wait },
      { Ann: wait, Cy: wait },
      { Ann: wait, Bob: wait, Cy: wait },
      { Ann: wait, Bob: 3 },
    ];
    for (const commands of wrong) expect(() => episode.step(commands as Record<string, string>)).toThrow(InputError);
    expect(() => episode.observe("Cy")).toThrow(/no agent named "Cy"/);
    expect(episode.snapshot()).toEqual(before);
  });
});
