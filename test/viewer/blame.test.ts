import { beforeAll, describe, expect, it } from "vitest";
import { init, parseReplay, type Replay, verifyReplay } from "../../sim/index.js";
import { findingsOf } from "../../viewer/replay/findings.js";
import { isStaleReport, isStaleSighting, placeInWords } from "../../viewer/replay/locations.js";
import { ReplayTimeline } from "../../viewer/replay/timeline.js";
import { scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { chores } from "./chores.js";
import { muddle, play } from "./episodes.js";
import { start, textAsReleased } from "./households.js";

beforeAll(init);

/** The replay as release 0.1.0 stored it, read again. */
const asReleased = (replay: Replay): Replay => parseReplay(JSON.parse(textAsReleased(replay)));

const blameIn = ({ failures }: Replay): string[] =>
  failures.map((each) => `${each.proposition} ${each.fault} ${each.tick} ${each.agent ?? "-"} ${each.subjects}`);

describe("the blame for a failure", () => {
  // The seeds are those that `cohabit run household` gives these tasks.
  it.each([
    [48, "random,scripted", 345580915, ["4 out_of_order 977 robot hair_dryer_1", "4 undone 3095 robot hair_dryer_1"]],
    [
      13,
      "random,random",
      365314606,
      ["1 out_of_order 883 robot scarf_1", "1 undone 7139 robot scarf_1", "3 out_of_order 1908 human towel_1"],
    ],
    [15, "random,random", 1180895760, ["3 out_of_order 325 human vase_1", "3 undone 2577 robot vase_1"]],
  ])("names the steps that did a part too early and undid it, in task %i", async (index, team, seed, expected) => {
    const replay = await start(index, team, seed).play();
    expect(blameIn(replay)).toEqual(expect.arrayContaining(expected));
    expect(asReleased(replay).failures).toEqual(replay.failures);
  });

  it("leaves out an object that is in the right place", async () => {
    const replay = asReleased(await start(52, "random,scripted", 1891540759).play());
    const { detail } = findingsOf(new ReplayTimeline(replay)).find(({ cause }) => cause === "Never done")!;
    expect(detail.split("\n").map((line) => line.split(":")[0])).toEqual(["mug_1", "fork_1"]);
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("goes to whoever carried off the tray that an object lay on", () => {
    const skills = ["Navigate", "Pick", "Place", "Rearrange", "Wait", "Done"];
    const scenario = scenarioOf({
      objects: [
        thing("cup", [0.7, TABLE_TOP, 3.2]),
        thing("tray", [1.2, TABLE_TOP, 3.2], { size: [0.3, 0.03, 0.3], capacity: 2, receptacle: "on" }),
      ],
      agents: [{ position: [1, 2], heading: 0, skills }],
      goal: {
        propositions: [{ predicate: "is_on_top", objects: ["cup"], targets: ["table"] }],
        constraints: [{ type: "terminal", propositions: [0] }],
        endsOnSuccess: false,
      },
    });
    const replay = play(scenario, [["Rearrange[cup, on, tray]", "Pick[tray]", "Done[]"]]);
    const [{ event, tick, subjects }] = replay.failures;
    expect(subjects).toEqual(["cup"]);
    expect(replay.events[event]).toMatchObject({ type: "pick_up", object: "tray", tick });
    expect(asReleased(replay).failures).toEqual(replay.failures);
  });

  it("says that an object was left on a receptacle, and knows that it is still there", () => {
    const skills = ["Navigate", "Pick", "Place", "Rearrange", "Wait", "Done"];
    const holder = (name: string, x: number, receptacle: string) =>
      thing(name, [x, TABLE_TOP, 3.2], { size: [0.2, 0.03, 0.2], capacity: 2, receptacle });
    const scenario = scenarioOf({
      objects: [
        thing("cup", [0.55, TABLE_TOP, 3.2]),
        thing("jug", [0.75, TABLE_TOP, 3.2]),
        holder("tray", 1.05, "on"),
        holder("basket", 1.35, "within"),
      ],
      agents: [{ position: [1, 2], heading: 0, skills }],
      goal: { propositions: [{ predicate: "is_inside", objects: ["cup", "jug"], targets: ["basket"], number: 2 }] },
    });
    const steps = ["Rearrange[jug, within, basket]", "Rearrange[cup, on, tray]", "Done[]"];
    const timeline = new ReplayTimeline(asReleased(play(scenario, [steps])));
    const { ticks } = timeline;
    const { tick } = timeline.all("put_in")[1];
    expect(findingsOf(timeline)[0]).toMatchObject({
      detail: `cup: picked up, then left. Left on tray by Ann on table in kitchen at tick ${tick}.`,
      tick,
    });
    const { seen } = timeline.agents[0].beliefs.at(ticks);
    expect(seen.filter((sighting) => isStaleSighting(timeline, sighting, ticks))).toEqual([]);
    const cup = seen.find(({ name }) => name === "cup");
    expect(placeInWords(cup, timeline)).toBe("on tray, kitchen");
    expect(isStaleSighting(timeline, cup, 0)).toBe(true);
    const isStale = (subject: string): boolean =>
      isStaleReport(
        timeline,
        { from: "Ben", kind: "done", subject, placement: { relation: "within", site: "basket" } },
        ticks,
      );
    expect([isStale("jug"), isStale("cup")]).toEqual([false, true]);
  });

  it("does not depend on the wording of a sentence", () => {
    for (const replay of [chores(), muddle()]) {
      const reworded = { ...replay, failures: replay.failures.map((each) => ({ ...each, sentence: "Unmet." })) };
      expect(blameIn(asReleased(reworded))).toEqual(blameIn(replay));
    }
  });

  it("agrees with the evaluator, watched on every tick of random episodes", async () => {
    const faults = new Set<string>();
    for (let seed = 0; seed < 12; seed++) {
      const match = start((seed % 4) * 20 + 8 + (seed % 3), seed % 2 ? "random,scripted" : "random,random", seed);
      const { state, scene } = match.episode.world;
      const holding = [state.goal.histories.map((history) => history.holding)];
      while (match.episode.status === "running") {
        await match.step(match.episode.tick + 1);
        holding[match.episode.tick] = state.goal.histories.map((history) => history.holding);
      }
      const replay = match.replay();
      expect(asReleased(replay).failures, `seed ${seed}`).toEqual(replay.failures);
      for (const { proposition, fault, tick, agent, event, subjects } of replay.failures) {
        faults.add(fault);
        const counts = holding.map((row) => row[proposition]);
        const { predicate, targets } = replay.scenario.goal.propositions[proposition];
        if (fault === "never") {
          const place = { is_on_top: "on", is_inside: "within", is_in_room: "room" }[predicate];
          for (const name of place ? subjects : []) expect(targets).not.toContain(scene.thing(name)[place]);
          continue;
        }
        if (fault === "undone") expect(tick).toBe(counts.lastIndexOf(Math.max(...counts)) + 1);
        else expect(counts[tick]).toBeGreaterThan(Math.max(0, ...counts.slice(0, tick)));
        if (tick === 0) continue;
        const action = replay.events[event];
        expect(action, `seed ${seed}, proposition ${proposition}`).toMatchObject({ agent });
        expect(subjects).toEqual([action.object ?? action.thing]);
        expect(tick - action.tick).toBeLessThanOrEqual(1);
      }
    }
    expect([...faults].sort()).toEqual(["never", "out_of_order", "undone", "wrong_thing"]);
  });
});
