import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../../agents/drive.js";
import type { Law } from "../../../agents/harness/laws.js";
import { taskConditions } from "../../../agents/harness/task-conditions.js";
import { type Decision, Match, type Member, member } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { init, type Scenario } from "../../../sim/index.js";
import type { Conditions } from "../../../sim/scenario/conditions.js";
import { ERROR_CLASSES, type ErrorClass } from "../../../trainer/analyst/analyst.js";
import { diagnoseByRules } from "../../../trainer/analyst/rules.js";
import { namesSecret, refersTo } from "../../../trainer/analyst/secrets.js";
import { type Trace, Tracer } from "../../../trainer/analyst/trace.js";
import { TraceIndex } from "../../../trainer/analyst/trace-index.js";
import { transcriptOf } from "../../../trainer/analyst/transcript.js";
import { learnLaws } from "../../../trainer/laws/learn.js";
import { verdictsOn } from "../../../trainer/laws/verdicts.js";
import { wasteOf } from "../../../trainer/laws/waste.js";
import { sentenceFor } from "../../../trainer/laws/wording.js";
import { taskGraphOf } from "../../../trainer/methods/dars.js";
import { fitPrices } from "../../../trainer/methods/fault.js";
import { flawed } from "./support.js";

beforeAll(init);

type Flaw = Parameters<typeof flawed>[0];

const SCRIPTED = member("scripted");
const taskOf = (family: string): Scenario => findFamily(family).scenario("val", 0);
const nameOf = ({ observation }: Decision): string => observation.self.name;

async function played(task: string | Scenario, player: Member | Flaw, conditions?: Conditions): Promise<Trace> {
  const scenario = typeof task === "string" ? taskOf(task) : task;
  const team = scenario.agents.map(() => (typeof player === "function" ? flawed(player) : player));
  const match = Match.start(scenario, team, { conditions });
  const tracer = new Tracer();
  await drive(match, { observe: tracer.observe });
  return tracer.finish(match.replay());
}

/** Each diagnosis of a class, as the blamed agent, its command and the evidence. */
function found(trace: Trace, kind: ErrorClass): string {
  return diagnoseByRules(trace)
    .diagnoses.filter((diagnosis) => diagnosis.class === kind)
    .map(
      ({ step, evidence }) =>
        `${trace.replay.decisions[step]!.agent} ${trace.replay.decisions[step]!.command}: ${evidence}`,
    )
    .join("\n");
}

/** The human gives another command wherever its planned one matches. */
const humanSwaps =
  (pattern: RegExp, command: string): Flaw =>
  (decision, planned) =>
    nameOf(decision) === "human" && pattern.test(planned) && command;

describe("good play in the coop families", () => {
  it.each(["coop-secret", "coop-handover", "coop-carry", "coop-doors", "coop-relay"])(
    "in %s has no error, and breaks no subgoal",
    async (family) => {
      const trace = await played(family, SCRIPTED);
      expect(trace.replay.result.success).toBe(true);
      expect(diagnoseByRules(trace).diagnoses).toEqual([]);
      const { nodes, changes } = taskGraphOf(trace.replay);
      expect(changes.filter(({ state }) => state !== "verified")).toEqual([]);
      expect(changes).toHaveLength(nodes.length);
      const waste = wasteOf(trace);
      const isJoint = (command: string) => /^(Give|Carry|Press)\[|We need/.test(command);
      expect(trace.replay.decisions.filter(({ command }, step) => isJoint(command) && waste[step]! > 0)).toEqual([]);
    },
  );

  it("earns DARS's credit for a load when it is lifted, and for a door when it opens", async () => {
    for (const [family, type, node] of [
      ["coop-carry", "lift", /^held/],
      ["coop-doors", "door", /^opened/],
    ] as const) {
      const { replay } = await played(family, SCRIPTED);
      const { nodes, changes } = taskGraphOf(replay);
      const ticks = replay.events.filter((event) => event.type === type).map(({ tick }) => tick);
      expect(changes.some((change) => node.test(nodes[change.node]!) && ticks.includes(change.tick))).toBe(true);
    }
  });
});

describe("the rules name what went wrong with a secret", () => {
  it("when nobody tells or asks", async () => {
    const trace = await played("coop-secret", member("silent"));
    expect(found(trace, "withheld_secret")).toMatch(/robot knew ".+" from the start, and never told human/);
    expect(found(trace, "never_asked")).toMatch(/human knew that a partner had a secret/);
    expect(found(trace, "unused_secret")).toBe("");
    const law: Law = { text: "Tell.", prefer: { skill: "Talk", saysSecret: { min: 1 } } };
    const mute = await played("coop-secret", (_, planned) => planned.startsWith("Talk") && "Done[]");
    expect(verdictsOn(mute, [law])[0]!.broken).toEqual([0]);
    expect(verdictsOn(await played("coop-secret", SCRIPTED), [law])[0]!.kept).toEqual([0]);
  });

  it("but blames nobody who could not talk", async () => {
    const trace = await played("coop-secret", SCRIPTED, { talk: "off" });
    expect(found(trace, "withheld_secret") + found(trace, "never_asked")).toBe("");
  });

  it("when it is misheard", async () => {
    const trace = await played("coop-secret", SCRIPTED, { talk: "swapped" });
    expect(found(trace, "unused_secret")).toMatch(/robot said ".+" at tick 1, but human heard/);
    expect(found(trace, "withheld_secret")).toBe("");
  });

  it("when it is told and not acted on", async () => {
    const trace = await played("coop-secret", humanSwaps(/^(?!Talk)/, "Wait[]"));
    expect(found(trace, "unused_secret")).toMatch(/^human .+ was told .+ and never acted on it/);
    expect(found(trace, "withheld_secret")).toBe("");
  });

  it("when the budget went on other things", async () => {
    const task = taskOf("coop-secret");
    const chatty: Flaw = (decision) =>
      nameOf(decision) === "human" && decision.observation.tick === 0 && "Talk[Hello.]";
    const trace = await played({ ...task, talk: { ...task.talk, messages: 1 } }, chatty);
    expect(found(trace, "withheld_secret")).toMatch(/^human Talk\[Hello.\]: human spent its budget of talk[^\n]+$/);
  });

  it("when a relay does not pass it on", async () => {
    const trace = await played("coop-relay", (decision) => nameOf(decision) === "guest" && "Wait[]");
    expect(found(trace, "withheld_secret")).toMatch(/^guest Wait\[\]: guest heard .+ never passed it on to/);
    expect(found(trace, "withheld_secret")).not.toMatch(/^(robot|human|neighbour)/m);
  });

  it.each([
    ["Put the red mug on a desk", "red_mug", true],
    ["the mugs that are red", "red_mug", true],
    ["the blue mug", "red_mug", false],
    ["on the desk", "desk_1", true],
    ["on desk_2", "desk_1", false],
  ])("reading %j for %s", (text, name, isMeant) => expect(refersTo(text, name)).toBe(isMeant));
});

describe("the rules name what went wrong with joint work", () => {
  const HANDING_OVER = /^Give|^(Rearrange|Place)\[.*floor_/;

  it("when an object is never handed over", async () => {
    const trace = await played("coop-handover", humanSwaps(HANDING_OVER, "Wait[]"));
    expect(found(trace, "missed_handover")).toMatch(/^human Wait\[\]: human never handed \w+ to robot/);
  });

  it("when an object is left out of reach", async () => {
    const task = taskOf("coop-handover");
    const [theirs, own] = task.agents.map(({ territory }) => territory!);
    const room = own!.find((name) => !theirs!.includes(name));
    const trace = await played(task, (decision, planned) => {
      if (nameOf(decision) !== "human" || !HANDING_OVER.test(planned)) return undefined;
      const command = `Rearrange[${/\[(\w+)/.exec(planned)![1]}, on, floor_${room}]`;
      return decision.situation.history.some((each) => each.command === command && each.status === "done")
        ? "Done[]"
        : command;
    });
    expect(found(trace, "missed_handover")).toMatch(`in ${room}, where robot, who needed it, may not go`);
  });

  it("when a partner is left at a load, by waiting or by stopping", async () => {
    const waited = await played("coop-carry", humanSwaps(/^Carry/, "Wait[]"));
    expect(found(waited, "left_waiting")).toMatch(/^human .+ robot needed help at .+ never helped/);
    const stopped = await played("coop-carry", humanSwaps(/^Carry/, "Done[]"));
    expect(found(stopped, "stopped_early")).toMatch(/^human Done.+ robot needed its help at/m);
  });

  it("when a partner is left at a door", async () => {
    const trace = await played("coop-doors", (_, planned) => planned.startsWith("Press") && "Wait[]");
    expect(found(trace, "left_waiting")).toMatch(/needed help at door_\d .+ never helped/);
  });

  it("when bearers name different places", async () => {
    const rooms = taskOf("coop-carry").house.rooms.map(({ name }) => name);
    const trace = await played("coop-carry", (decision, planned) => {
      const [, load, place] = /^Carry\[(\w+), (\w+)/.exec(planned) ?? [];
      return nameOf(decision) === "human" && load && `Carry[${load}, ${rooms.findLast((room) => room !== place)}]`;
    });
    expect(found(trace, "left_waiting")).toMatch(/^human Carry.+ human named \w+ as the place/);
    expect(found(trace, "left_waiting")).not.toMatch(/^robot/m);
  });

  it("when a load is dropped", async () => {
    // A bearer decides in mid-carry only if it is woken, so a third agent keeps talking.
    const task = taskOf("coop-carry");
    const guest = {
      ...task.agents[1]!,
      name: "guest",
      position: findFamily("coop-carry").scenario("val", 20).agents[1]!.position,
      skills: ["Talk", "Wait", "Done"],
    };
    const trace = await played({ ...task, agents: [...task.agents, guest] }, ({ observation }) => {
      const { self, result, tick } = observation;
      if (self.name === "guest")
        return tick > 1500 ? "Done[]" : result?.command === "Wait[]" ? "Talk[Hello.]" : "Wait[]";
      return self.name === "human" && self.bearing && tick > 700 && "Release[]";
    });
    expect(found(trace, "let_go_early")).toMatch(/^human Release\[\]: human let go of \w+ in mid-carry/);
    expect(transcriptOf(new TraceIndex(trace), 3000).text).toMatch(/human.*: Release\[\] => \w+ drops/);
  });

  it("when a control is let go too early", async () => {
    const trace = await played("coop-doors", ({ observation: { self, tick } }, planned) => {
      if (tick > 1500) return "Done[]";
      // The button is pressed only once the partner has had time to come to the door.
      return self.pressing ? "Release[]" : planned.startsWith("Press") && tick < 1200 && "Wait[]";
    });
    expect(found(trace, "let_go_early")).toMatch(/Release\[\]: \w+ let go of \w+ at tick/);
  });
});

describe("secrets in what the trainer reads and gives back", () => {
  it("are all in the transcript of a finished episode, and in no law", async () => {
    const trace = await played("coop-secret", SCRIPTED);
    const { secrets, goal } = trace.replay.scenario;
    const own = secrets!.filter(({ text }) => text);
    const { text } = transcriptOf(new TraceIndex(trace), 3000);
    expect(own.length).toBeGreaterThan(1);
    for (const secret of own) expect(text).toContain(secret.text);
    const object = goal.propositions[own[0]!.propositions![0]!]!.objects[0]!;
    expect(namesSecret(`Fetch the ${object.replace("_", " ")} first.`, [trace.replay])).toBe(true);
    expect(namesSecret("Tell your partner what only you know.", [trace.replay])).toBe(false);
  });

  it("do not affect the conditions by which a harness is routed", () => {
    const task = taskOf("coop-secret");
    const kept = task.secrets!.flatMap(({ propositions = [] }) => propositions);
    const propositions = task.goal.propositions.map((each, index) =>
      kept.includes(index) ? { ...each, predicate: "is_clean", number: 9 } : each,
    );
    const other = { ...task, goal: { ...task.goal, propositions } };
    expect(taskConditions(other)).toEqual(taskConditions(task));
    expect(taskConditions({ ...other, secrets: undefined })).toContain("predicate is_clean");
  });
});

it("learns to tell secrets from a team that never does, and not from one that does", async () => {
  const lawsOf = async (player: Member | Flaw) => {
    const tasks = [0, 20, 40, 60].map((index) => findFamily("coop-secret").scenario("val", index));
    const traces = await Promise.all(tasks.map((task) => played(task, player)));
    const { laws } = await learnLaws({ traces: traces.slice(0, 2), validation: traces.slice(2), analyst: {}, most: 1 });
    return laws.map(({ text }) => text);
  };
  expect(await lawsOf((_, planned) => planned.startsWith("Talk") && "Done[]")).toEqual([
    "Whenever you can, tell your partner what only you know.",
  ]);
  expect(await lawsOf(SCRIPTED)).toEqual([]);
});

it("words laws about cooperation", () => {
  expect(sentenceFor("prefer", { skill: "Talk", saysSecret: { min: 1 } })).toBe(
    "Whenever you can, tell your partner what only you know.",
  );
  expect(sentenceFor("avoid", { skill: "Release", partnerWaits: true })).toBe(
    "Do not let go if your partner is waiting for your help.",
  );
  expect(sentenceFor("avoid", { skill: "Done", secretsUntold: { min: 1 } })).toBe(
    "Do not stop if you have at least 1 secret still to tell.",
  );
});

it("prices the errors of a checkpoint that knew only the first eleven classes", () => {
  const stored = Array.from({ length: 11 }, (_, kind) => Number(kind === 10));
  const prices = fitPrices([stored]);
  expect(ERROR_CLASSES.filter((_, kind) => prices[kind] !== 0)).toEqual(["carried_too_little"]);
});
