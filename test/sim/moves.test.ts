import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { type Decision, Match, member, promptFor } from "../../agents/index.js";
import { callableTools, commandOfCall } from "../../agents/llm/tools.js";
import { familyNames, findFamily } from "../../scenarios/families.js";
import { Episode, init, parseReplay, type Scenario, verifyReplay } from "../../sim/index.js";
import { headingOf, wrapAngle } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { withConditions } from "../../sim/scenario/conditions.js";
import { MOVE_SKILLS, usesMoves } from "../../sim/scenario/moves.js";
import { barrierFaultsOf, positionAtEnd, roaming, withBarriers } from "../support/barriers.js";
import { type Sketch, scenarioOf, thing } from "../support/build.js";
import { anything, messyFlat } from "../support/chaos.js";
import { faultsOf } from "../support/invariants.js";
import { cooperating, loadFaultsOf, removal } from "../support/loads.js";
import { codesOf, type Decide, eventsOf, play, resultsOf } from "../support/play.js";

beforeAll(init);

const [FORWARD, LEFT, RIGHT] = ["MoveForward[]", "TurnLeft[]", "TurnRight[]"];
const withMoves = (scenario: Scenario) => withConditions(scenario, { moves: true });
const moving = (sketch?: Sketch) => withMoves(scenarioOf(sketch));
const times = (count: number, command: string) => Array<string>(count).fill(command);

describe("a move", () => {
  it("goes half a metre straight ahead, at walking speed", () => {
    const { replay } = play(moving(), { Ann: [FORWARD] });
    expect(positionAtEnd(replay, 0)).toEqual([1.5, 2]);
    expect(resultsOf(replay)).toMatchObject([{ tick: 12, status: "done", feedback: "You moved 0.5 m." }]);
  });

  it.each([
    [LEFT, 7.5, 2, [1, 1.5]],
    [RIGHT, 7.5, 2, [1, 2.5]],
    [LEFT, 4, 4, [1, 1.5]],
    [RIGHT, 180, 1, [1, 2.5]],
  ])("%s turns 15°, and at %d° a tick takes %d ticks", (turn, turnSpeed, ticks, end) => {
    // Seen from above with +x ahead, −z is to the left.
    const { replay } = play(moving({ costs: { turnSpeed } }), { Ann: [...times(6, turn), FORWARD] });
    expect(resultsOf(replay)[5]!.tick).toBe(6 * ticks);
    expect(positionAtEnd(replay, 0)).toEqual(end);
  });

  it("stops at a wall, and slides along one that it meets at an angle", () => {
    const headOn = play(moving({ agents: [[3.5, 1]] }), { Ann: [FORWARD] }).replay;
    expect(resultsOf(headOn)).toMatchObject([{ code: "blocked", feedback: expect.stringContaining("moved 0.3 m") }]);
    const grazing = play(moving({ agents: [{ position: [3.8, 0.5], heading: 30 }] }), { Ann: [FORWARD] }).replay;
    expect(codesOf(grazing)).toEqual(["ok"]);
    expect(positionAtEnd(grazing, 0)).toEqual([3.8, expect.closeTo(0.933, 2)]);
  });

  it.each<[string, Sketch]>([
    ["door_closed", { agents: [[3.5, 2]], doors: [{ name: "door", doorway: 0 }] }],
    ["territory", { agents: [{ position: [3.7, 2], territory: ["kitchen"] }] }],
  ])("says so when it ends in %s", (code, sketch) => {
    expect(codesOf(play(moving(sketch), { Ann: [FORWARD] }).replay)).toEqual([code]);
  });

  it("pushes what lies on the floor", () => {
    const { observations } = play(moving({ objects: [thing("apple", [1.5, 0, 2])] }), { Ann: [FORWARD, "Wait[]"] });
    expect(observations.at(-1)!.objects[0]!.position[0]).toBeGreaterThan(1.7);
  });

  it("stops at a partner, who makes way if it is done", () => {
    const scenario = moving({
      agents: [
        [3.5, 2],
        [4.1, 2],
      ],
    });
    const { replay } = play(scenario, { Ann: [FORWARD, "Wait[]", "Wait[]", ...times(3, FORWARD)] });
    expect(codesOf(replay)).toEqual(["blocked", "ok", "ok", "ok", "ok", "ok"]);
    expect(positionAtEnd(replay, 0)[0]).toBeGreaterThan(5);
  });
});

describe("random moves among other skills", () => {
  /** Agents that mostly step and turn. */
  const stepping =
    (otherwise: Decide, seed: number): Decide =>
    (observation) => {
      const { self, tick, doing, result } = observation;
      const random = Random.of("stepping", seed, self.name, tick);
      if (doing !== null || random.chance(0.08)) return otherwise(observation);
      return random.chance(result?.code === "blocked" ? 0.2 : 0.7) ? FORWARD : random.pick([LEFT, LEFT, RIGHT]);
    };

  it.each([0, 1, 2])("enter no wall, furniture or partner, and verify (seed %i)", (seed) => {
    const played = play(withMoves(messyFlat(4, seed, 600)), stepping(anything(seed), seed), { seed });
    expect(eventsOf(played.replay, "result").some(({ feedback }) => feedback.includes("is in the way"))).toBe(true);
    expect(faultsOf(played)).toEqual([]);
    expect(verifyReplay(parseReplay(JSON.parse(JSON.stringify(played.replay))))).toBeUndefined();
  });

  it.each([0, 1, 2])("enter no closed door or forbidden room (seed %i)", (seed) => {
    const played = play(withMoves(withBarriers(seed, 900)), stepping(roaming(seed), seed), { seed });
    expect(barrierFaultsOf(played)).toEqual([]);
  });

  it.each([
    ["standing", 1],
    ["carried", 2],
    ["carried", 4],
  ])("enter no %s load (seed %i)", (state, seed) => {
    const task = removal(seed, 2, 900);
    const carrying = cooperating(task, seed);
    // The last agent sees the whole house, and keeps stepping towards the load.
    const agents = task.scenario.agents.map((agent) => ({ ...agent, sight: "full" as const }));
    const charging: Decide = (observation) => {
      const { self, objects, doing } = observation;
      if (doing !== null || self.name !== agents.at(-1)!.name) return carrying(observation);
      const [x, , z] = objects.find(({ name }) => name === "load_1")!.position;
      const [dx, dz] = [x - self.position[0], z - self.position[1]];
      if (Math.hypot(dx, dz) > 2.5) return "Navigate[load_1]";
      const angle = wrapAngle(headingOf(dx, dz) - self.heading);
      return Math.abs(angle) < 15 ? FORWARD : angle > 0 ? LEFT : RIGHT;
    };
    const played = play(withMoves({ ...task.scenario, agents }), charging, { seed });
    expect(codesOf(played.replay, agents.at(-1)!.name)).toContain("blocked");
    expect(loadFaultsOf(played)).toEqual([]);
    expect(eventsOf(played.replay, "lift").length > 0).toBe(state === "carried");
  });
});

describe("the moves", () => {
  it("are in no built-in family, and are refused without the condition", () => {
    expect(familyNames().filter((name) => usesMoves(findFamily(name)!.scenario("val", 0)))).toEqual([]);
    expect(codesOf(play(scenarioOf(), { Ann: [FORWARD] }).replay)).toEqual(["unknown_skill"]);
    expect(new Episode(scenarioOf()).observe("Ann").options).not.toContain(FORWARD);
  });

  it("count a blocked step as failed only until the agent has turned", async () => {
    const [commands, failed] = [[FORWARD, LEFT, "Done[]"], [] as boolean[]];
    const decide = async ({ facts }: Decision) => {
      failed.push(facts(FORWARD).justFailed);
      return { command: commands.shift()! };
    };
    await drive(Match.start(moving({ agents: [[3.8, 3]] }), [member("idle")]), { decide });
    expect(failed).toEqual([false, true, false]);
  });

  it("reach options, prompts and tool calls", async () => {
    const decisions: Decision[] = [];
    const match = Match.start(scenarioOf(), [member("idle")], { conditions: { moves: true } });
    await drive(match, { observe: (decision) => decisions.push(decision), until: (steps) => steps === 1 });
    const { system, user } = promptFor(decisions[0]!);
    expect(user).toContain("Your heading is 90°");
    for (const skill of MOVE_SKILLS) {
      expect(decisions[0]!.options).toContain(`${skill}[]`);
      expect(system + user).toContain(`${skill}[]`);
      expect(commandOfCall(callableTools(decisions[0]!), skill, {})).toEqual({ command: `${skill}[]` });
    }
  });

  it.each([
    ["transport-small", "scripted"],
    ["transport-small", "greedy"],
    ["household", "scripted"],
  ])("leave %s as %s plays it", async (family, name) => {
    const hashUnder = async (moves: boolean) => {
      const team = [member(name), member(name)];
      return (await Match.start(findFamily(family)!.scenario("val", 0), team, { conditions: { moves } }).play()).result
        .hash;
    };
    expect(await hashUnder(true)).toBe(await hashUnder(false));
  });
});
