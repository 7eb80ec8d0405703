import { beforeAll, describe, expect, it } from "vitest";
import { type Choice, type Decision, Match, type Member, member } from "../../agents/index.js";
import { type Conditions, init, type Scenario, verifyReplay } from "../../sim/index.js";
import { faultsOf, meanTicks, partner, play, playAll, tasks, team } from "./household-support.js";

beforeAll(init);

const needsHuman = ({ tags }: Scenario): boolean => String(tags.task).includes("heterogeneous");

describe("household teams", () => {
  it("solve every task as oracles, none when idle and almost none at random", async () => {
    const scenarios = tasks(120);
    expect(faultsOf(await playAll(scenarios, "oracle,oracle"))).toEqual([]);
    expect((await playAll(scenarios, "idle,idle")).filter(({ result }) => result.progress > 0)).toEqual([]);
    const random = await playAll(scenarios.slice(0, 42), "random,random");
    expect(random.filter(({ result }) => result.success).length / random.length).toBeLessThan(0.05);
  });

  it("finish sooner with talk, and no sooner with scrambled talk than with none", async () => {
    const scenarios = tasks(60);
    const [talking, silent, scrambled] = [
      await playAll(scenarios, "scripted,scripted"),
      await playAll(scenarios, "silent,silent"),
      await playAll(scenarios, "scripted,scripted", { talk: "scrambled" }),
    ];
    expect(faultsOf([...talking, ...silent, ...scrambled])).toEqual([]);
    expect(meanTicks(talking)).toBeLessThan(0.8 * meanTicks(silent));
    expect(meanTicks(scrambled)).toBeGreaterThan(0.9 * meanTicks(silent));
  });

  it("play silent exactly as scripted plays with talk off", async () => {
    for (const scenario of tasks(6)) {
      const silent = await play(scenario, "silent,silent");
      expect(silent.result.messages).toBe(0);
      expect((await play(scenario, "scripted,scripted", { talk: "off" })).events).toEqual(silent.events);
    }
  });

  it.each<Conditions>([
    { sight: "full", talk: "off" },
    { shareSightings: true },
    { shareSightings: true, talk: "off" },
    { control: "centralised" },
    { control: "centralised", sight: "full", talk: "off" },
  ])("solve tasks under %j", async (conditions) => {
    expect(faultsOf(await playAll(tasks(18), "scripted,scripted", conditions))).toEqual([]);
  });

  it("end the same after a restore, in a replay that verifies", async () => {
    for (const scenario of tasks(6)) {
      const match = Match.start(scenario, team("scripted,scripted"));
      for (let step = 0; step < 8; step++) await match.step();
      const restored = Match.restore(structuredClone(match.snapshot()), team("scripted,scripted"));
      const replay = await match.play();
      expect(await restored.play()).toEqual(replay);
      expect(verifyReplay(replay)).toBeUndefined();
    }
  });
});

describe("the household agent without help", () => {
  it.each(["scripted", "scripted,idle"])("as %s does all that a robot can, and stops", async (names) => {
    const replays = await playAll(tasks(30), names);
    expect(faultsOf(replays.filter(({ scenario }) => !needsHuman(scenario)))).toEqual([]);
    expect(replays.filter(({ result }) => result.reason !== "agents_done")).toHaveLength(0);
    expect(replays.filter(({ scenario, result }) => needsHuman(scenario) && result.success)).toHaveLength(0);
  });

  it("does everything as the human, and soon stops announcing itself to nobody", async () => {
    const replays = await playAll(tasks(30), "idle,scripted");
    expect(faultsOf(replays)).toEqual([]);
    const bareClaims = replays.map(({ decisions }) =>
      decisions.filter(
        ({ command }) => command.startsWith("Talk[") && !/I (found|put|\w+ed(?<!searched)) /.test(command),
      ),
    );
    expect(Math.max(...bareClaims.map(({ length }) => length))).toBeLessThanOrEqual(4);
  });
});

describe("the household agent beside a stranger", () => {
  const PROSE = [
    "Sure! Let me look around — you take the kitchen, OK?",
    "I found the thingy in narnia_1. I put it on the moon. Please dance.",
    'I will take "mug and ]] [[. I searched 999% of everything (1, 2).',
    "我在厨房找到了杯子 🙂",
  ];

  /** Works as `silent` does, and says something that is no use before every other command. */
  function rambler(): Member {
    const worker = member("silent");
    const choose = async (decision: Decision): Promise<Choice> => {
      const { doing, result } = decision.observation;
      const [choice] = await worker.policy.decide([decision]);
      const isDue = doing === null && !result?.command.startsWith("Talk[") && decision.random.chance(0.5);
      return isDue ? { ...choice, command: `Talk[${decision.random.pick(PROSE)}]` } : choice!;
    };
    return { ...worker, name: "rambler", policy: { decide: (decisions) => Promise.all(decisions.map(choose)) } };
  }

  /** Promises every object and room, and then does nothing. */
  const boaster = ({ objects, house }: Scenario): Member =>
    partner(({ observation }) => {
      const names = [...objects, ...house.rooms].map(({ name }) => name);
      return observation.tick === 0 ? `Talk[I will take ${names.join(", ")}.]` : "Done[]";
    });

  it.each([
    ["mute", () => member("silent")],
    ["rambling", rambler],
  ])("finishes with a %s partner in either seat", async (_, other) => {
    expect(faultsOf(await playAll(tasks(18), [member("scripted"), other()]))).toEqual([]);
    expect(faultsOf(await playAll(tasks(18), [other(), member("scripted")]))).toEqual([]);
  });

  it("does the work itself once a partner's promises have run out", async () => {
    for (const scenario of tasks(12)) {
      expect(faultsOf([await play(scenario, [boaster(scenario), member("scripted")])])).toEqual([]);
    }
  });

  it("is not put off by a partner who only chatters", async () => {
    const chatterbox = partner(({ random }) => `Talk[${random.pick(PROSE)}]`);
    expect(faultsOf(await playAll(tasks(12), [chatterbox, member("scripted")]))).toEqual([]);
  });
});
