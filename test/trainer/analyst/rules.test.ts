import { beforeAll, describe, expect, it } from "vitest";
import { type Decision, Match, type Member, member } from "../../../agents/index.js";
import { init, type Replay } from "../../../sim/index.js";
import type { ErrorClass } from "../../../trainer/analyst/analyst.js";
import { diagnoseByRules } from "../../../trainer/analyst/rules.js";
import type { Trace } from "../../../trainer/analyst/trace.js";
import { chores } from "../../viewer/chores.js";
import { cottage, NEWS, play } from "../../viewer/episodes.js";
import { flawed, traced, tracesOf } from "./support.js";

beforeAll(init);

/** Each as the command that is blamed, and which of its agent's new commands that is, from 1. */
async function blamed(replay: Replay, kind: ErrorClass): Promise<string[]> {
  const { decisions } = replay;
  const { diagnoses } = diagnoseByRules(await traced(replay));
  return diagnoses.flatMap(({ class: found, step }) => {
    const { agent, command } = decisions[step]!;
    const own = decisions.slice(0, step + 1).filter((each) => each.agent === agent && each.command !== "Continue[]");
    return found === kind ? `${agent} ${own.length} ${command}` : [];
  });
}

/** Ben starts in the kitchen, facing three of the four fruits. */
const inCottage = (ann: string[], ben: string[], ticks = 1500): Replay =>
  play(cottage(undefined, { limits: { ticks } }), [
    [...ann, "Done[]"],
    [...ben, "Done[]"],
  ]);

describe("the rules blame the step that made the error", () => {
  it("tells a refusal from its repetition", async () => {
    const replay = inCottage(["Grasp[ghost]", "Wait[]", "Grasp[ghost]", "Grasp[ghoul]"], []);
    expect(await blamed(replay, "refused_command")).toEqual(["Ann 1 Grasp[ghost]", "Ann 4 Grasp[ghoul]"]);
    expect(await blamed(replay, "repeated_failure")).toEqual(["Ann 3 Grasp[ghost]"]);
  });

  it("blames a second search once, though the agent is woken on the way", async () => {
    const ann = ["Wait[]", "Explore[kitchen]", "Explore[study]", "Explore[study]"];
    const replay = inCottage(ann, ["Explore[kitchen]", "Talk[Hello.]"]);
    expect(await blamed(replay, "searched_again")).toEqual(["Ann 4 Explore[study]"]);
    const told = inCottage(ann.slice(0, 2), ["Talk[I searched kitchen.]", "Wait[]", "Talk[Hello.]"]);
    expect(told.decisions.filter(({ command }) => command === "Continue[]").length).toBeGreaterThan(0);
    expect(await blamed(told, "searched_again")).toEqual(["Ann 2 Explore[kitchen]"]);
  });

  it("lets an agent take over a claim only by saying so", async () => {
    const ann = ["Talk[I will take apple and orange.]"];
    const ben = ["Wait[]", "Grasp[apple]", "Talk[I will take orange.]", "Grasp[orange]"];
    expect(await blamed(inCottage(ann, ben), "ignored_claim")).toEqual(["Ben 2 Grasp[apple]"]);
  });

  it("finds talk empty only if it is known to add nothing", async () => {
    const said = [
      NEWS,
      "I saw apple in kitchen.",
      "Mind the step.",
      "Mind the step.",
      "I will take apple.",
      "I will take orange.",
      "I will take apple.",
      "I'll fetch apple.",
      `${NEWS} It looks ripe.`,
    ];
    const replay = inCottage(
      [],
      said.map((text) => `Talk[${text}]`),
    );
    expect(await blamed(replay, "empty_talk")).toEqual(
      [2, 4, 8].map((place) => `Ben ${place} Talk[${said[place - 1]}]`),
    );
  });

  it("blames a claim that is dropped at once", async () => {
    const claiming = (then: string) =>
      flawed(({ observation: { tick, doing, result, self } }) => {
        if (self.name === "Ann") return tick === 0 ? "Talk[Hello.]" : "Done[]";
        if (tick === 0) return "Grasp[apple]";
        if (result?.command.startsWith("Talk")) return then;
        return doing === "Grasp[apple]" && tick === 1 ? "Talk[I will take apple.]" : "Done[]";
      });
    const found = async (agent: Member) => blamed(await Match.start(cottage(), [agent, agent]).play(), "empty_talk");
    expect(await found(claiming("Grasp[orange]"))).toEqual(["Ben 2 Talk[I will take apple.]"]);
    expect(await found(claiming("Grasp[apple]"))).toEqual([]);
  });

  it("blames a finder who neither fetches nor tells, while a partner searches", async () => {
    const searching = Array.from({ length: 8 }, () => ["Explore[bedroom]", "Wait[]", "Wait[]"]).flat();
    const withheld = (ann: string[], ben: string[]) => blamed(inCottage(ann, ben), "withheld_finding");
    expect(await withheld(searching, ["Grasp[apple]"])).toEqual(["Ben 1 Grasp[apple]"]);
    expect(await withheld(searching, ["Grasp[apple]", "Talk[There are oranges here, and a quince!]"])).toEqual([]);
    expect(await withheld(Array(20).fill("Wait[]"), ["Grasp[apple]"])).toEqual([]);
  });

  it("traces a broken order and an undone goal back to their commands", async () => {
    const replay = chores();
    expect(await blamed(replay, "broken_order")).toEqual(["Ann 2 Rearrange[cup, on, bed]"]);
    expect(await blamed(replay, "undone_goal")).toEqual(["Ann 9 Rearrange[jug, on, table]"]);
  });

  it("blames putting a load down, but not at the drop-off", async () => {
    const ben = ["Grasp[apple]", "PutDown[apple]", "Grasp[apple]", "Navigate[bed]", "PutDown[apple]"];
    const replay = inCottage([], ben);
    expect(replay.result.progress).toBe(0.25);
    expect(await blamed(replay, "undone_goal")).toEqual(["Ben 2 PutDown[apple]"]);
  });

  it("blames waiting and pacing while there is time for work", async () => {
    const ben = ["Wait[]", "Navigate[hall]", "Navigate[kitchen]", "Navigate[hall]"];
    expect(await blamed(inCottage([], ben), "idling")).toEqual(["Ben 1 Wait[]", "Ben 4 Navigate[hall]"]);
    expect(await blamed(inCottage([], ["Wait[]"], 100), "idling")).toEqual([]);
  });

  it("blames fetching what the task does not need", async () => {
    const propositions = [{ predicate: "is_delivered", objects: ["apple"] }];
    const scenario = cottage(undefined, {
      goal: { propositions, dropOff: { furniture: "bed" } },
      limits: { ticks: 1500 },
    });
    const replay = play(scenario, [["Done[]"], ["Grasp[orange]", "Grasp[apple]", "Deliver[]"]]);
    expect(await blamed(replay, "idling")).toEqual(["Ben 1 Grasp[orange]"]);
  });

  it("blames taking a thing to the wrong place", async () => {
    const steps = ["Clean[cup]", "Rearrange[cup, on, floor_kitchen]", "Rearrange[cup, on, bed]"];
    const replay = play(chores().scenario, [[...steps, "Done[]"], ["Done[]"]]);
    expect(await blamed(replay, "idling")).toEqual(["Ann 2 Rearrange[cup, on, floor_kitchen]"]);
  });

  it("blames stopping with work left", async () => {
    expect(await blamed(inCottage([], ["Grasp[apple]"]), "stopped_early")).toEqual(["Ann 1 Done[]", "Ben 2 Done[]"]);
  });

  it("blames leaving with a free hand, past a target", async () => {
    const trip = (ben: string[]) => blamed(inCottage([], ben), "carried_too_little");
    expect(await trip(["Grasp[apple]", "Deliver[]"])).toEqual(["Ben 2 Deliver[]"]);
    expect(await trip(["Grasp[apple]", "WalkTo[2, 2]"])).toEqual(["Ben 2 WalkTo[2, 2]"]);
    expect(await trip(["Grasp[apple]", "Grasp[orange]", "Deliver[]"])).toEqual([]);
  });
});

describe("on generated tasks", () => {
  const EPISODES = 2;
  const classesIn = (traces: readonly Trace[]): ErrorClass[] =>
    traces.flatMap((trace) => diagnoseByRules(trace).diagnoses.map((diagnosis) => diagnosis.class));
  const option = ({ options, facts }: Decision, suits: (of: ReturnType<Decision["facts"]>) => boolean) =>
    options.find((each) => suits(facts(each)));
  const isFree = ({ observation }: Decision): boolean => observation.doing === null;
  const sometimes = (decision: Decision): boolean => isFree(decision) && decision.random.chance(0.5);

  const ANYWHERE: [ErrorClass, Member][] = [
    ["searched_again", flawed((now) => sometimes(now) && option(now, (of) => of.skill === "Explore" && of.searched))],
    [
      "ignored_claim",
      flawed((now) => isFree(now) && option(now, (of) => of.skill !== "Talk" && of.partnerClaimed && !of.claimed)),
    ],
    ["empty_talk", flawed((now) => sometimes(now) && "Talk[Here I am.]")],
    ["idling", flawed((now) => sometimes(now) && "Wait[]")],
    ["stopped_early", flawed(({ observation }) => observation.tick > 60 && "Done[]")],
  ];
  const PLANTED: Record<string, [ErrorClass, Member][]> = {
    transport: [
      ...ANYWHERE,
      ["withheld_finding", member("silent")],
      [
        "carried_too_little",
        flawed((now) => now.facts("Wait[]").carrying > 0 && isFree(now) && option(now, (of) => of.skill === "Deliver")),
      ],
      ["undone_goal", flawed((now) => sometimes(now) && option(now, (of) => of.skill === "PutDown" && of.wanted))],
    ],
    "household-temporal": [
      ...ANYWHERE,
      ["broken_order", flawed((now) => option(now, (of) => of.breaksOrder))],
      ["undone_goal", flawed((now) => sometimes(now) && option(now, (of) => of.undoesGoal))],
    ],
  };

  describe.each(Object.entries(PLANTED))("%s", (family, flaws) => {
    let usual: ErrorClass[];
    let steps: number;
    beforeAll(async () => {
      const traces = await tracesOf(family, EPISODES, member("scripted"));
      [usual, steps] = [classesIn(traces), traces.flatMap((trace) => trace.steps).length];
    });

    it("scripted play draws few diagnoses", () => expect(usual.length / steps).toBeLessThan(0.02));

    it.each(flaws)("a planted flaw draws %s", async (kind, agent) => {
      const found = classesIn(await tracesOf(family, EPISODES, agent));
      const count = (classes: readonly ErrorClass[]): number => classes.filter((each) => each === kind).length;
      expect(count(found)).toBeGreaterThan(2 * count(usual));
    });
  });
});
