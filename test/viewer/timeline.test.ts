import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/families.js";
import { init, type Replay } from "../../sim/index.js";
import { checklistAt } from "../../viewer/replay/checklist.js";
import { type CommandSpan, laneOf } from "../../viewer/replay/command-spans.js";
import { findingsOf, summaryOf } from "../../viewer/replay/findings.js";
import { advance } from "../../viewer/replay/playback-clock.js";
import { readReplay } from "../../viewer/replay/read.js";
import { bubbleAt, nextPause } from "../../viewer/replay/speech.js";
import { ReplayTimeline } from "../../viewer/replay/timeline.js";
import { routeOf } from "../../viewer/scene/agent-model.js";
import { actualPlacements, believedPlacements } from "../../viewer/scene/placements.js";
import { FAILURES_FIRST, filterAndSort } from "../../viewer/ui/episodes/query.js";
import { cottage, muddle, NEWS, pacing, play } from "./episodes.js";

beforeAll(init);

const findingsIn = (replay: Replay): Record<string, string> =>
  Object.fromEntries(
    findingsOf(new ReplayTimeline(replay)).map(({ cause, subjects, detail }) => [`${cause}: ${subjects}`, detail]),
  );

describe("the failure in words", () => {
  it("gives each undelivered target its own cause", () => {
    expect(summaryOf(new ReplayTimeline(muddle()))).toBe("Time ran out at tick 300, with 0 of 4 done.");
    expect(findingsIn(muddle())).toMatchObject({
      "Never seen: banana": "In study, of which nobody saw even a quarter.",
      "Picked up, then left: orange": expect.stringMatching(/^Put down by Ben in kitchen at tick \d+\.$/),
      "Seen, never fetched: quince":
        "First seen by Ben in kitchen at tick 0. Never seen by or named to Ann. Nobody tried a pick-up.",
      "Still carried at the end: apple": expect.stringMatching(/^Ben was in kitchen, about 1[01] m from bed\.$/),
      "Repeated a mistake: Ann": expect.stringMatching(/^3 times, first with Grasp\[ghost\]: /),
    });
  });

  it("tells of agents that stopped early and of messages that nobody heard", () => {
    const replay = play(cottage(undefined, { talk: { range: 1 } }), [["Done[]"], ["Talk[Hello?]", "Done[]"]]);
    expect(summaryOf(new ReplayTimeline(replay))).toMatch(/^Everyone stopped at tick 2/);
    expect(findingsIn(replay)).toMatchObject({
      "Stopped early: Ann": "Said Done at tick 0, with 0% of the goal met.",
      "Not heard: ": "1 message reached nobody.",
    });
  });

  it("tells of an agent that waited for much of the episode, and not of one that was busy", () => {
    const walks = Array.from({ length: 20 }, (_, index) => `Navigate[${index % 2 ? "kitchen" : "bedroom"}]`);
    const findings = findingsIn(play(cottage(), [[], ["Wait[]", ...walks]]));
    expect(findings["Stood idle: Ann"]).toBe("Waited for 100% of the episode, longest from tick 0 to 300.");
    expect(findings).not.toHaveProperty(["Stood idle: Ben"]);
  });

  it("accounts for exactly the targets that were not delivered, in generated episodes", async () => {
    for (const [index, policy] of ["random", "rhp", "random", "rhp"].entries()) {
      const replay = await Match.start(findFamily("transport")!.scenario("train", index), [member(policy)]).play();
      const timeline = new ReplayTimeline(replay);
      const delivered = timeline.all("delivered").map(({ object }) => object);
      const explained = findingsOf(timeline).flatMap(({ subjects }) =>
        subjects.filter((name) => timeline.wanted.has(name)),
      );
      expect(explained.length).toBeGreaterThan(0);
      expect([...explained, ...delivered].sort()).toEqual([...timeline.wanted].sort());
    }
  });

  it("names a predicate whose plugin is not loaded", () => {
    const replay = muddle();
    const goal = { propositions: [{ predicate: "is_peeled", objects: ["apple"] }] };
    const failures = [{ proposition: 0, fault: "never", sentence: "Never done: the apple peeled." }];
    const text = JSON.stringify({ ...replay, failures, scenario: { ...replay.scenario, goal } });
    const timeline = new ReplayTimeline(readReplay(text, "a.json"));
    expect(checklistAt(timeline, 0)[0]!.text).toBe("The apple peeled");
    expect(findingsOf(timeline)[0]).toMatchObject({
      verdict: "The apple peeled.",
      detail: "apple: seen by Ben.",
    });
  });
});

describe("lanes", () => {
  const bar = (command: string, tick: number, until: number, status: "done" | "interrupted"): CommandSpan => ({
    command,
    tick,
    until,
    skill: command.split("[")[0]!,
    subject: "",
    outcome: { status, code: "", feedback: "" },
  });
  const spans = (...bars: CommandSpan[]): string[] =>
    laneOf(bars).map(({ command, tick, until }) => `${command} ${tick}-${until}`);

  it("joins a command that was broken off only to talk", () => {
    const talk = bar("Talk[Hi]", 9, 10, "done");
    expect(spans(bar("Grasp[a]", 0, 9, "interrupted"), talk, bar("Grasp[a]", 10, 30, "done"))).toEqual([
      "Grasp[a] 0-30",
    ]);
    expect(spans(bar("Grasp[a]", 0, 9, "interrupted"), talk, bar("Grasp[b]", 10, 30, "done"))).toHaveLength(3);
    expect(spans(bar("Explore[a]", 0, 9, "done"), talk, bar("Explore[a]", 10, 30, "done"))).toHaveLength(3);
  });

  it("ends a route where the command ends", () => {
    const timeline = new ReplayTimeline(muddle());
    const [x, , z] = timeline.playback.agentAt(1, timeline.all("pick_up")[0]!.tick).position;
    expect(routeOf(timeline, 1, 2)[0]).toEqual([x, z]);
    expect(routeOf(timeline, 1, 2).length).toBeGreaterThan(4);
  });
});

describe("what an agent knows", () => {
  it("keeps hearsay apart from sight, and leaves it in place after the object has gone", () => {
    const timeline = new ReplayTimeline(muddle());
    expect(believedPlacements(timeline, 0, 0)).toEqual([]);
    expect(believedPlacements(timeline, 0, 2)).toMatchObject([{ object: 0, heardFrom: 1, isStale: false }]);
    expect(believedPlacements(timeline, 0, 300)).toMatchObject([{ position: [12, 0, 1], isStale: true }]);
    expect(believedPlacements(timeline, 1, 2).map(({ object, heardFrom }) => [object, heardFrom])).toEqual(
      [0, 1, 2].map((object) => [object, undefined]),
    );
  });

  it("has seen just what the simulator told it, at every decision of a generated episode", async () => {
    const match = Match.start(findFamily("transport")!.scenario("train", 0), [member("scripted"), member("scripted")]);
    const observations = [];
    while (match.episode.status === "running") {
      observations.push(...match.episode.due.map((name) => match.episode.observe(name)));
      await match.step();
    }
    const timeline = new ReplayTimeline(match.episode.replay());
    expect(observations.length).toBeGreaterThan(20);
    for (const { self, tick, objects } of observations) {
      const { seen } = timeline.agents[timeline.agentIndex(self.name)]!.beliefs.at(tick);
      expect(new Map(seen.map((each) => [each.name, each]))).toEqual(new Map(objects.map((each) => [each.name, each])));
    }
  });
});

describe("the clock", () => {
  it("stops on a message for longer the longer it is, at any speed, unless that is switched off", () => {
    const [short, long] = [new ReplayTimeline(muddle()), new ReplayTimeline(muddle(cottage(), NEWS.repeat(5)))];
    const start = { tick: 0, hold: 0 };
    const held = advance([short], start, 0.5, { speed: 16, pausesOnTalk: true });
    expect(held.tick).toBe(1);
    expect(nextPause([long], 0)!.seconds).toBeGreaterThan(3 * held.hold);
    expect(advance([short], held, 0.5, { speed: 16, pausesOnTalk: true })).toEqual({ tick: 1, hold: held.hold - 0.5 });
    expect(advance([short], { tick: 1, hold: 0 }, 1, { speed: 1, pausesOnTalk: true }).tick).toBe(31);
    expect(advance([short], start, 0.5, { speed: 2, pausesOnTalk: false })).toEqual({ tick: 30, hold: 0 });
  });

  it("reads about as much of the record to seek in an episode thirty times as long", () => {
    const readsToSeek = (ticks: number): number => {
      let reads = 0;
      const counted = <Item extends object>(item: Item): Item =>
        new Proxy(item, {
          get(target, key) {
            reads++;
            return Reflect.get(target, key);
          },
        });
      const replay = pacing(ticks);
      const timeline = new ReplayTimeline({
        ...replay,
        events: counted(replay.events.map(counted)),
        decisions: counted(replay.decisions.map(counted)),
        poses: { ...replay.poses, agents: replay.poses.agents.map(counted) },
      });
      reads = 0;
      for (let share = 0.01; share < 1; share += 0.01) {
        const tick = Math.round(ticks * share);
        for (const look of [routeOf, believedPlacements, bubbleAt]) look(timeline, 0, tick);
        for (const look of [actualPlacements, checklistAt]) look(timeline, tick);
        nextPause([timeline], tick);
      }
      return reads;
    };
    expect(readsToSeek(60_000) / readsToSeek(2000)).toBeLessThan(2);
  });
});

describe("the table's filter", () => {
  it("matches the ending that is shown", () => {
    const counts = { progress: 1, ticks: 1, decisions: 1, messages: 0 };
    const entry = { key: "", run: "", team: "", tags: "", reason: "agents_done", ...counts };
    const entries = [true, false].map((success) => ({ ...entry, id: success ? "won" : "lost", success }));
    const found = (words: string) => filterAndSort(entries, { ...FAILURES_FIRST, words }).map(({ id }) => id);
    expect([found("success"), found("agents done")]).toEqual([["won"], ["lost"]]);
  });
});

describe("reading a file", () => {
  it("takes one with a byte-order mark and CRLF", () => {
    const replay = muddle();
    const text = `\uFEFF${JSON.stringify(replay, null, 1).replaceAll("\n", "\r\n")}`;
    expect(readReplay(text, "a.json").result).toEqual(replay.result);
  });

  it("says whether a bad one is empty, truncated, foreign, newer or damaged", () => {
    const replay = muddle();
    const reading = (text: string) => () => readReplay(text, "a.json");
    expect(reading("")).toThrow(/^a\.json: It is empty/);
    for (const length of [5, 20, 5000]) expect(reading(JSON.stringify(replay).slice(0, length))).toThrow(/truncated/);
    expect(reading("name,score\n")).toThrow(/not a cohabit-replay file/);
    expect(reading(JSON.stringify(replay.scenario))).toThrow(/its format is "cohabit-scenario"/);
    expect(reading(JSON.stringify({ ...replay, version: 99 }))).toThrow(/version 99.*Upgrade/);
    expect(reading(JSON.stringify({ ...replay, beliefs: [] }))).toThrow(/damaged\.\nbeliefs/);
  });
});
