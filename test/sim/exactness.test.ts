import { beforeAll, describe, expect, it } from "vitest";
import { Episode, init, parseScenario, type Scenario } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { OBJECT_ROW } from "../../sim/replay/format.js";
import { anything, generated, messyFlat } from "../support/chaos.js";
import { type Decide, play, playOn } from "../support/play.js";
import { DIGEST_FILES, playDigest, readDigest } from "./digests.js";

beforeAll(init);

const commandsFor = (episode: Episode, decide: Decide): Record<string, string> =>
  Object.fromEntries(episode.due.map((name) => [name, decide(episode.observe(name))]));
const everyView = (episode: Episode): string =>
  JSON.stringify([episode.result, episode.scenario.agents.map(({ name }) => episode.observe(name))]);

describe("a restored episode", () => {
  it.each<[string, () => Scenario]>([
    ["1 agent in a messy flat", () => messyFlat(1, 1, 600)],
    ["4 agents in a messy flat", () => messyFlat(4, 2, 600)],
    ["3 agents in a generated house", () => generated(3, 1, 900)],
  ])("equals the original at every step, with %s", (title, make) => {
    const [scenario, decide, random] = [make(), anything(3), Random.of(title)];
    const original = new Episode(scenario, { seed: 3 });
    let copy = Episode.restore(original.snapshot());
    while (original.status === "running") {
      const [commands, untilTick] = [commandsFor(original, decide), original.tick + random.integer(1, 25)];
      original.step(commands, { untilTick });
      copy.step(commands, { untilTick });
      expect(everyView(copy)).toBe(everyView(original));
      if (random.chance(0.3))
        copy = Episode.restore(random.chance(0.2) ? structuredClone(copy.snapshot()) : copy.snapshot());
    }
    expect(JSON.stringify(copy.replay())).toBe(JSON.stringify(play(scenario, decide, { seed: 3 }).replay));
  });

  it("is exact from ticks on which things are falling or being pushed, however often the snapshot is used", () => {
    const [scenario, decide] = [messyFlat(2, 5, 250), anything(5)];
    const whole = play(scenario, decide).replay;
    const moving = [...new Set(whole.poses.objects.flat().filter((_, index) => index % OBJECT_ROW === 0))];
    expect(moving.length).toBeGreaterThan(20);
    for (const untilTick of Random.of("bursts").shuffled(moving).slice(0, 6)) {
      const episode = new Episode(scenario);
      while (episode.tick < untilTick) episode.step(commandsFor(episode, decide), { untilTick });
      const snapshot = episode.snapshot();
      for (const copy of [episode, Episode.restore(snapshot), Episode.restore(snapshot)]) {
        playOn(copy, decide);
        expect(JSON.stringify(copy.replay())).toBe(JSON.stringify(whole));
      }
    }
  });
});

describe("the hash", () => {
  it("is not moved by observing, by recording, or by the track", () => {
    const { replay } = play(messyFlat(3, 7, 400), anything(7));
    const again = (episode: Episode, between: (episode: Episode) => unknown): string => {
      while (episode.status === "running") {
        between(episode);
        const given = replay.decisions.filter(({ tick }) => tick === episode.tick);
        episode.step(Object.fromEntries(given.map(({ agent, command }) => [agent, command])), {
          untilTick: episode.tick + 3,
        });
      }
      return episode.result.hash;
    };
    expect(again(new Episode(replay.scenario), everyView)).toBe(replay.result.hash);
    expect(again(new Episode(replay.scenario, { record: false, track: "open" }), () => {})).toBe(replay.result.hash);
  });

  it("is the same in a house that is new as in one that has been played in", () => {
    const used = generated(2, 3, 600);
    for (let seed = 0; seed < 3; seed++) play(used, anything(seed), { seed });
    // Houses are cached by content, so another name makes a cold one.
    const fresh = parseScenario(JSON.parse(JSON.stringify({ ...used, house: { ...used.house, name: "never seen" } })));
    const [cold, warm] = [play(fresh, anything(9)), play(used, anything(9))];
    expect(cold.replay.result).toEqual(warm.replay.result);
    expect(cold.observations).toEqual(warm.observations);
  });
});

describe("committed digests (after a deliberate change: npx tsx test/sim/regenerate-digests.ts)", () => {
  it.each(DIGEST_FILES)("%s has its hash", (file) => {
    const digest = readDigest(file);
    expect(playDigest(digest).result.hash).toBe(digest.hash);
  });

  it("cover pushing, giving way, containers and lost messages", () => {
    const replays = DIGEST_FILES.map((file) => playDigest(readDigest(file)));
    const events = replays.flatMap((replay) => replay.events);
    const types = ["give_way", "put_in", "used_up", "delivered"];
    expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(types));
    expect(events).toContainEqual(expect.objectContaining({ type: "message", heardBy: [] }));
    const pushing = playDigest(readDigest("pushing.json"));
    expect(pushing.poses.objects[0]![0]).toBeGreaterThan(30);
  });
});
