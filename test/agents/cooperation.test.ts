import { beforeAll, describe, expect, it } from "vitest";
import { type Decision, Match, type Member, member, promptFor } from "../../agents/index.js";
import { faultIn } from "../../bench/replay-faults.js";
import { findFamily } from "../../scenarios/index.js";
import { Layout } from "../../sim/house/layout.js";
import { defineScenario, init, type Replay, type Scenario, verifyReplay } from "../../sim/index.js";
import { partner, play, playAll, team } from "./household-support.js";

beforeAll(init);

const tasks = (family: string, count: number): Scenario[] =>
  Array.from({ length: count }, (_, task) =>
    findFamily(family)!.scenario("val", (task % 3) + 20 * Math.floor(task / 3)),
  );
const ofType = (family: string, type: string): Scenario => tasks(family, 30).find(({ tags }) => tags.task === type)!;
const failed = (replays: readonly Replay[]): string[] =>
  replays.filter(({ result }) => !result.success).map(({ scenario }) => scenario.id);
const solved = (replays: readonly Replay[]): number => replays.length - failed(replays).length;
const messagesOf = ({ events }: Replay, agent?: string): string[] =>
  events.flatMap((event) => (event.type === "message" && (!agent || event.agent === agent) ? event.text : []));
const seatOf = ({ agents }: Scenario, test: (agent: Scenario["agents"][number]) => boolean): number =>
  agents.findIndex(test);
const seated = (seat: number, one: Member, other = member("scripted")): Member[] =>
  seat === 0 ? [one, other] : [other, one];

/** A built-in agent, except where `override` gives a command. */
function scriptedBut(override: (decision: Decision) => string | undefined, name = "scripted"): Member {
  const scripted = member(name);
  const decide = async (decisions) =>
    (await scripted.policy.decide(decisions)).map((choice, index) => {
      const command = override(decisions[index]);
      return command ? { command } : choice;
    });
  return { ...scripted, policy: { decide } };
}

describe.each(["coop-secret", "coop-handover", "coop-carry", "coop-doors", "coop"])("%s", (family) => {
  it("is solved by two scripted agents, who overlap nothing, and the replay verifies", async () => {
    const replays = await playAll(tasks(family, 6), "scripted,scripted");
    expect(failed(replays)).toEqual([]);
    expect(replays.flatMap((replay) => faultIn(replay) ?? [])).toEqual([]);
    expect(verifyReplay(replays[0])).toBeUndefined();
  });

  it("is not solved with either seat idle, even by the oracle", async () => {
    for (const names of ["oracle,idle", "idle,oracle"]) expect(solved(await playAll(tasks(family, 3), names))).toBe(0);
  });

  it("is solved in silence if nothing is secret", async () => {
    expect(failed(await playAll(tasks(family, 3), "silent,silent", { shareSecrets: true }))).toEqual([]);
  });
});

it("the check of overlaps finds an agent in a forbidden room, a closed door and a load", async () => {
  const replay = await play(ofType("coop", "carry"), "scripted,scripted");
  const claiming = (more) => faultIn({ ...replay, scenario: { ...replay.scenario, ...more } });
  const { agents, objects, house } = replay.scenario;
  expect(claiming({ agents: agents.map((agent) => ({ ...agent, territory: [] })) })).toMatch(/tick 0/);
  expect(claiming({ doors: house.doorways.map((_, doorway) => ({ name: "a door", doorway })) })).toMatch(/a door/);
  expect(
    claiming({ objects: objects.map((object) => ({ ...object, size: object.size.map((side) => side + 0.5) })) }),
  ).toMatch(/is in a/);
});

describe("secrets", () => {
  it("are not found in silence, or when names are swapped", async () => {
    expect(solved(await playAll(tasks("coop", 6), "silent,silent"))).toBe(0);
    expect(solved(await playAll(tasks("coop", 6), "scripted,scripted", { talk: "swapped" }))).toBe(0);
  });

  it.each([3, 4])("pass along a chain of %i agents", async (count) => {
    const replays = await playAll(tasks("coop-relay", 3), Array(count).fill("scripted").join());
    expect(failed(replays)).toEqual([]);
    expect(messagesOf(replays[0], "guest").join()).toMatch(/We need/);
    expect(solved(await playAll(tasks("coop-relay", 1), "scripted,scripted,idle"))).toBe(0);
  });

  it.each([{ talkLoss: 0.5 }, { talkRange: 3 }, { talkMessages: 1 }])("get through under %o", async (conditions) => {
    expect(failed(await playAll(tasks("coop-secret", 3), "scripted,scripted", conditions))).toEqual([]);
  });

  it("are asked for, understood in a person's own words, and said back", async () => {
    for (const scenario of tasks("coop", 12).filter(({ tags }) => tags.task === "carry")) {
      const seat = seatOf(scenario, ({ skills }) => !skills.includes("Pick"));
      const nounOf = (name: string): string => name.replace(/_\d+$/, "").replaceAll("_", " ");
      const words = scenario.secrets
        .flatMap(({ propositions = [] }) => propositions.map((index) => scenario.goal.propositions[index]))
        .map(
          ({ predicate, objects, targets }) =>
            `The ${nounOf(objects[0])} has to go ${predicate === "is_inside" ? "in" : "on"} ${targets[0]}.`,
        )
        .join(" ");
      const answer = ({ observation }: Decision) =>
        observation.messages.some(({ text }) => text.includes("What else")) ? `Talk[${words}]` : undefined;
      const person = scriptedBut(answer, "silent");
      const replay = await play(scenario, seated(seat, person));
      expect([words, replay.result.success]).toEqual([words, true]);
      expect(messagesOf(replay, scenario.agents[1 - seat].name).join()).toMatch(/OK\. We need/);
    }
  });

  it("count as hearsay in the facts and options, and a later message corrects an earlier one", async () => {
    const scenario = ofType("coop", "carry");
    const seat = seatOf(scenario, ({ skills }) => skills.includes("Pick"));
    const { name } = scenario.objects.find(({ colour, mass, within }) => colour && mass < 5 && !within);
    const [first, second] = scenario.house.furniture
      .filter((piece) => ["desk", "bed"].includes(piece.class))
      .map((piece) => piece.name);
    const said = [`Talk[We need ${name} on ${first}.]`, `Talk[We need ${name} on ${second}.]`];
    const fits: boolean[][] = [];
    const listener = partner(({ facts, options, observation }) => {
      const commands = [first, second].map((piece) => `Rearrange[${name}, on, ${piece}]`);
      fits.push([
        ...commands.map((command) => facts(command).fitsGoal && options.includes(command)),
        facts(commands[0]).told,
        facts("Wait[]").uninformed,
      ]);
      expect(JSON.stringify(observation.briefing.goal)).not.toContain(name);
      return fits.length < 3 ? "Wait[]" : "Done[]";
    });
    await play(
      scenario,
      seated(
        seat,
        listener,
        partner(() => said.shift() ?? "Done[]"),
      ),
      { sight: "full" },
    );
    expect(fits).toEqual([
      [false, false, false, true],
      [true, false, true, false],
      [false, true, true, false],
    ]);
  });
});

describe("scripted recovers when its partner", () => {
  it.each(["carry", "doors", "handover"])("is away for the first minute of a %s task", async (type) => {
    const late = scriptedBut(({ observation }) => (observation.tick < 1800 ? "Wait[]" : undefined));
    for (const seat of [0, 1]) expect(failed([await play(ofType("coop", type), seated(seat, late))])).toEqual([]);
  });

  it("lets go of the load half way", async () => {
    let hasLetGo = false;
    const clumsy = scriptedBut(({ observation: { self, objects } }) => {
      if (hasLetGo || !objects.some(({ name, heldBy }) => name === self.bearing && heldBy)) return undefined;
      hasLetGo = true;
      return "Release[]";
    });
    // An agent decides in mid-carry only if it sees something new, so tasks are played until one does.
    let replay: Replay;
    for (const scenario of tasks("coop", 30).filter(({ tags }) => tags.task === "carry"))
      if (!hasLetGo) replay = await play(scenario, [clumsy, clumsy]);
    expect(replay.events.filter((event) => event.type === "set_down").map(({ isDropped }) => isDropped)).toEqual([
      true,
      false,
    ]);
    expect(replay.result.success).toBe(true);
  });

  it("takes the other role at a held door", async () => {
    const scenario = tasks("coop-doors", 1)[0];
    const button = scenario.controls.find(({ target }) => target).name;
    const commands = [`Talk[I'll hold the ${button.replace("_", " ")}, you go in.]`, `Press[${button}]`];
    const replay = await play(scenario, [
      partner(({ observation }) => (observation.doing ? "Continue[]" : (commands.shift() ?? "Done[]"))),
      member("scripted"),
    ]);
    expect(replay.result.success).toBe(true);
  });
});

// In these tasks the shortest way cuts through a forbidden room, or leads into a gap beside a load that is just too narrow, or a
// guest gets wedged behind an agent that waits in a doorway, or a walk swerves round things on the floor into a corner.
it.each([
  ["coop-handover", 1298264, "scripted,oracle", 6491],
  ["coop-hard", 1520276, "scripted,random", 7601],
  ["coop-handover", 1600680, "random,idle", 8003],
  ["coop-secret", 3669783, "scripted,greedy", 18348],
  ["coop-carry", 2659332, "silent,silent", 13296],
  ["coop-relay", 12200, "scripted,scripted,greedy,silent", 61],
])("no walk stays blocked in %s %i", async (family, index, names, seed) => {
  const { events } = await Match.start(findFamily(family)!.scenario("train", index), team(names), { seed }).play();
  expect(events.filter((event) => event.type === "result" && event.code === "blocked")).toEqual([]);
});

it("scripted opens the furniture that it was told an object is in, after searching that room", async () => {
  expect(failed([await play(findFamily("coop-secret")!.scenario("train", 3610980), "scripted,scripted")])).toEqual([]);
});

it("of two listeners, only one goes to hold a button", async () => {
  const task = tasks("coop-doors", 1)[0];
  const position = Layout.of(task.house).standingPointNear(task.controls[0].position, 1);
  const guest = { ...task.agents[0], name: "guest", position };
  const scenario = defineScenario({ ...task, agents: [...task.agents, guest], secrets: [] });
  const { events, result } = await play(scenario, "scripted,scripted,scripted");
  expect(result.success).toBe(true);
  expect(new Set(events.flatMap((event) => (event.type === "press" ? event.agent : []))).size).toBe(1);
});

it("scripted names a place and a time for a load and for a handover", async () => {
  for (const type of ["carry", "handover"])
    expect(messagesOf(await play(ofType("coop", type), "scripted,scripted")).join()).toMatch(
      /Meet me at \w+ at \d+ s\./,
    );
});

it("a match goes on the same from a snapshot of any step", async () => {
  for (const type of ["carry", "handover", "doors"]) {
    const members = team("scripted,scripted");
    const match = Match.start(ofType("coop", type), members);
    const snapshots = [];
    while (match.episode.status === "running") {
      await match.step(match.episode.tick + 250);
      snapshots.push(match.snapshot());
    }
    for (const snapshot of snapshots.filter((_, index) => index % 8 === 2))
      expect((await Match.restore(snapshot, members).play()).result).toEqual(match.episode.result);
  }
});

it("prompts state the rules of each mechanic that a task has", async () => {
  const promptIn = async (scenario: Scenario): Promise<string> => {
    let text = "";
    const reader = partner((decision) => {
      text = Object.values(promptFor(decision)).join();
      return "Done[]";
    });
    await play(scenario, [reader, ...scenario.agents.slice(1).map(() => member("idle"))]);
    return text;
  };
  expect(await promptIn(ofType("coop-hard", "doors"))).toMatch(
    /human knows a part.*may enter only.*door_1, between.*_button in .*may send 4 messages.*door_1 closed/s,
  );
  expect(await promptIn(ofType("coop", "carry"))).toMatch(/can lift: you \d+ kg.*\d+ kg\)/s);
  expect(await promptIn(tasks("coop-relay", 1)[0])).toMatch(/You hear only guest\./);
});

it("a budget of talk that is far from spent does not change what scripted says", async () => {
  const task = ofType("coop", "handover");
  const free = messagesOf(await play(task, "scripted,scripted"));
  expect(free.length).toBeGreaterThan(8);
  expect(messagesOf(await play(task, "scripted,scripted", { talkMessages: 1000 }))).toEqual(free);
});
