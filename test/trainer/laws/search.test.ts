import { beforeAll, describe, expect, it } from "vitest";
import { FACTS } from "../../../agents/facts/facts.js";
import type { Condition } from "../../../agents/harness/condition.js";
import type { Law } from "../../../agents/harness/laws.js";
import { BASE_HARNESS } from "../../../agents/harness/schema.js";
import { member } from "../../../agents/team.js";
import { Random } from "../../../sim/random.js";
import type { Trace } from "../../../trainer/analyst/trace.js";
import { learnLaws } from "../../../trainer/laws/learn.js";
import { verdictsOn } from "../../../trainer/laws/verdicts.js";
import { wasteOf } from "../../../trainer/laws/waste.js";
import { sentenceFor } from "../../../trainer/laws/wording.js";
import { namesFlaw, tracesOf, withHabit, withOmission } from "./teams.js";

const RULES = { analyst: {}, most: 3 };

describe("verdicts on a trace", () => {
  it("are those that were recorded in play", async () => {
    const laws: Law[] = [
      { text: "a", avoid: { skill: "Explore", roomSeen: { min: 0.1 } } },
      { text: "b" },
      { text: "c", prefer: { skill: ["Grasp", "Deliver"], here: false, distance: { max: 6.5 } } },
    ];
    const traces = await tracesOf(member("scripted", { ...BASE_HARNESS, laws }), "transport-small", "train", 3);
    const recorded = traces.flatMap(({ replay }) =>
      replay.decisions.map(({ laws }) => laws ?? { kept: [], broken: [] }),
    );
    expect(traces.flatMap((trace) => verdictsOn(trace, laws))).toEqual(recorded);
    for (const side of ["kept", "broken"] as const) {
      expect(new Set(recorded.flatMap((verdict) => verdict[side]))).toEqual(new Set([0, 2]));
    }
  });
});

describe("teams with different flaws", () => {
  async function lawsOf(habit: Condition, chance: number) {
    const team = withHabit(habit, chance);
    const traces = await tracesOf(team, "transport-small", "train", 40);
    const validation = await tracesOf(team, "transport-small", "val", 20);
    const { laws } = await learnLaws({ ...RULES, traces, validation });
    return laws.flatMap(({ avoid }) => avoid ?? []);
  }

  it("each get a law that names their own, and none for the others'", { timeout: 600_000 }, async () => {
    const teams = [
      await lawsOf({ skill: "Done" }, 0.08),
      await lawsOf({ skill: "Explore", searched: true }, 0.3),
      await lawsOf({ skill: "PutDown" }, 0.2),
    ];
    const flaws = [
      ({ skill }: Condition) => skill === "Done",
      ({ skill, searched, roomSeen }: Condition) => skill === "Explore" && Boolean(searched ?? roomSeen),
      ({ skill, held }: Condition) => skill === "PutDown" || held === true,
    ];
    expect(teams.map((avoided) => flaws.map((isNamed) => avoided.some(isNamed)))).toEqual([
      [true, false, false],
      [false, true, false],
      [false, false, true],
    ]);
  });
});

describe("waste, in hindsight", () => {
  it.each<[string, string, Condition]>([
    ["undoing a part of the goal", "household", { undoesGoal: true }],
    ["fetching what nobody needs", "transport-small", { skill: "Grasp", wanted: false, container: false }],
  ])("includes %s, but not the sound commands of the same skills", async (_, family, habit) => {
    const decisions = (await tracesOf(withHabit(habit, 0.3), family, "train", 3)).flatMap((trace) =>
      wasteOf(trace).map((waste, step) => ({ waste, ...trace.replay.decisions[step] })),
    );
    const wastedShare = (some) => some.filter(({ waste }) => waste > 0).length / some.length;
    const sound = decisions.filter(({ reasoning, command }) => !reasoning && /^(Grasp|Rearrange)/.test(command));
    expect(wastedShare(decisions.filter(({ reasoning }) => reasoning))).toBeGreaterThan(0.7);
    expect(wastedShare(sound)).toBeLessThan(0.2);
  });
});

it("names work that a team never does", async () => {
  const traces = await tracesOf(withOmission({ fitsGoal: true }), "household", "train", 4);
  const { laws } = await learnLaws({ ...RULES, most: 1, traces: traces.slice(0, 2), validation: traces.slice(2) });
  expect(
    laws.map((law) => namesFlaw(law, "prefer", traces)),
    JSON.stringify(laws),
  ).toEqual([true]);
});

describe("the search, on play whose causes are known", () => {
  const names = ["skill=Open", "skill=Close", "distance", "timeLeft", "carrying"];
  let model: Trace;
  beforeAll(async () => {
    [model] = await tracesOf(member("idle"), "transport-small", "train", 1);
  });

  interface World {
    /** The chance of Open[] and not Close[]. */
    chance(tick: number, isHard: boolean): number;
    /** What Open[] adds to the episode's ticks. */
    delay(distance: number): number;
  }

  /** Every episode succeeds. One in a hard house has twice the steps. */
  function played({ chance, delay }: World, from: number, count: number): Trace[] {
    return Array.from({ length: count }, (_, at) => {
      const [index, random] = [from + at, Random.of("world", from + at)];
      const isHard = index % 2 === 1;
      let ticks = 0;
      const steps = Array.from({ length: isHard ? 20 : 10 }, () => {
        const [tick, distance] = [ticks, random.integer(1, 8)];
        const chosen = random.chance(chance(tick, isHard)) ? 0 : 1;
        ticks += random.integer(50, 150) + (chosen === 0 ? delay(distance) : 0);
        const situation = [1 - tick / 9000, 0];
        const features = Float32Array.from([1, 0, distance, ...situation, 0, 1, 0, ...situation]);
        return { tick, seat: 0, options: ["Open[]", "Close[]"], offered: 2, chosen, doing: null, features };
      });
      const { replay } = model;
      const house = { ...replay.scenario.house, name: `house${index % 30}` };
      const decisions = steps.map(({ tick, options, chosen }) => ({
        ...replay.decisions[0],
        tick,
        command: options[chosen],
      }));
      const scenario = { ...replay.scenario, id: `task${index}`, house };
      const result = { ...replay.result, success: true, progress: 1, ticks };
      return { replay: { ...replay, scenario, result, decisions, events: [] }, names, steps };
    });
  }

  const lawsIn = async (world: World, other = world) =>
    (await learnLaws({ ...RULES, traces: played(world, 0, 90), validation: played(other, 90, 60) })).laws;
  const slowWhenFar: World = { chance: () => 0.3, delay: (distance) => (distance >= 5 ? 300 : 0) };

  it("finds a threshold where no episode fails, and says it once", async () => {
    expect(await lawsIn(slowWhenFar)).toEqual([
      {
        text: "Do not open something if the way is at least 5 metres long.",
        avoid: { skill: "Open", distance: { min: 5 } },
      },
    ]);
  });

  it("keeps no law that fails on the validation tasks", async () => {
    expect(await lawsIn(slowWhenFar, { ...slowWhenFar, delay: () => 0 })).toEqual([]);
  });

  it.each<[string, World["chance"]]>([
    ["late in long episodes", (tick) => (tick > 1100 ? 0.8 : 0.1)],
    ["in hard houses", (_, isHard) => (isHard ? 0.7 : 0.1)],
  ])("does not blame a harmless choice that is made %s", async (_, chance) => {
    expect(await lawsIn({ chance, delay: () => 0 })).toEqual([]);
  });
});

describe("a law's sentence", () => {
  it.each<["avoid" | "prefer", Condition, string]>([
    [
      "avoid",
      { skill: "Explore", partnerSearched: true },
      "Do not search a place if your partner has searched that room.",
    ],
    [
      "prefer",
      { skill: "Talk", news: { min: 1 } },
      "Whenever you can, send a message if it tells at least 1 new thing.",
    ],
    [
      "avoid",
      { skill: "Done", carrying: { max: 0 }, spoke: { max: 0.5 } },
      "Do not stop if you carry no wanted objects and you have not spoken in the last 15 seconds.",
    ],
    ["avoid", { skill: "Water", wanted: false }, "Do not use Water if the goal does not need it."],
  ])("reads plainly for %s %j", (kind, condition, text) => expect(sentenceFor(kind, condition)).toBe(text));

  it("tells each way of testing a fact from every other", () => {
    const sentences = Object.entries(FACTS).flatMap(([name, { type }]) => {
      const tests = { boolean: [true, false], number: [{ min: 0.5 }, { max: 0.5 }, { max: 0 }], string: [] }[type];
      return tests.map((test) => sentenceFor("avoid", { [name]: test }));
    });
    expect(sentences.filter((sentence) => /[[\]|#@]|undefined/.test(sentence))).toEqual([]);
    expect(sentences.filter((sentence, index) => sentences.indexOf(sentence) < index)).toEqual([]);
  });
});
