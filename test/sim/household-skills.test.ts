import { beforeAll, describe, expect, it } from "vitest";
import { findFamily } from "../../scenarios/families.js";
import { Episode, init, Playback, parseReplay, verifyReplay } from "../../sim/index.js";
import { Random } from "../../sim/random.js";
import { flat, type Sketch, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { anything } from "../support/chaos.js";
import { INVARIANTS } from "../support/invariants.js";
import { codesOf, eventsOf, play, playOn, resultsOf, type Scripts } from "../support/play.js";

beforeAll(init);

const house = flat({
  furniture: [
    { name: "fridge", class: "fridge", room: "kitchen", position: [2, 0, 0.3], size: [0.7, 1.8, 0.6], opens: true },
    { name: "sink", class: "sink", room: "bedroom", position: [8, 0, 0.3], size: [0.8, 0.9, 0.6], faucet: true },
    { name: "desk", class: "desk", room: "bedroom", position: [4.6, 0, 3.5], size: [0.6, TABLE_TOP, 0.6] },
  ],
});

const objects = [
  thing("cup", [0.8, TABLE_TOP, 3.2], { needsWashing: true }),
  thing("jug", [1.3, TABLE_TOP, 3.2]),
  thing("milk", [2, 1, 0.3], { within: "fridge" }),
  thing("book", [4.6, TABLE_TOP, 3.5]),
];

type Goal = NonNullable<Sketch["goal"]>;
const onBed = (name: string) => ({ predicate: "is_on_top", objects: [name], targets: ["bed"] });

/** Ann has one hand, and starts facing the table. */
function chore(propositions: Goal["propositions"], more: Sketch = {}, rules: Partial<Goal> = {}) {
  const terminal = { type: "terminal" as const, propositions: propositions.map((_, index) => index) };
  return scenarioOf({
    house,
    objects,
    agents: [{ position: [1, 2], heading: 0, hands: 1 }],
    states: {
      cup: { is_clean: false, is_filled: false },
      jug: { is_filled: true },
      table: { is_clean: false },
      desk: { is_powered_on: false },
    },
    goal: { propositions, constraints: [terminal], endsOnSuccess: false, ...rules },
    ...more,
  });
}

const replayOf = (scenario: ReturnType<typeof chore>, commands: string[] | Scripts) =>
  play(scenario, Array.isArray(commands) ? { Ann: commands } : commands).replay;

describe("picking and placing", () => {
  it("needs reach, a free hand and a surface", () => {
    const replay = replayOf(chore([onBed("cup")]), [
      "Place[cup, on, table]",
      "Pick[cup]",
      "Pick[jug]",
      "Place[cup, on, bed]",
      "Place[cup, on, fridge]",
      "Place[cup, within, table]",
      "Place[cup, under, table]",
      "Place[cup, on, kitchen]",
      "Place[cup, on, table, next_to]",
      "Navigate[bed]",
      "Place[cup, on, bed, None, None]",
      "Pick[jug]",
    ]);
    expect(codesOf(replay)).toEqual([
      "not_holding",
      "ok",
      "hands_full",
      "too_far",
      "not_a_surface",
      "does_not_open",
      "bad_arguments",
      "bad_arguments",
      "bad_arguments",
      "ok",
      "ok",
      "too_far",
    ]);
    expect(replay.result).toMatchObject({ success: true, reason: "agents_done" });
  });

  it("does not reach through a wall", () => {
    const scenario = chore([onBed("book")], { agents: [{ position: [3.7, 3.5], sight: "full" }] });
    expect(codesOf(replayOf(scenario, ["Pick[book]", "Navigate[book]", "Pick[book]"]))).toEqual([
      "too_far",
      "ok",
      "ok",
    ]);
  });

  it("does not take an object from a partner's hand", () => {
    const scripts = { Ann: ["Pick[cup]"], Bob: ["Wait[]", "Pick[cup]", "Rearrange[cup, on, bed]"] };
    const scenario = chore([onBed("cup")], {
      agents: [
        { position: [1, 2], heading: 0 },
        { position: [1.8, 2], sight: "full" },
      ],
    });
    expect(codesOf(replayOf(scenario, scripts), "Bob")).toEqual(["ok", "held", "held"]);
  });

  it("lets a placed object fall and settle, where it counts only once it has left the hand", () => {
    const replay = replayOf(chore([onBed("cup")]), ["Pick[cup]", "Navigate[bed]", "Wait[]", "Place[cup, on, bed]"]);
    const [{ tick }] = eventsOf(replay, "put_down");
    expect(eventsOf(replay, "progress").map((event) => event.tick >= tick)).toEqual([true]);
    const [, , ...rows] = replay.poses.objects[0];
    expect(rows[0]).toBeGreaterThan(0.55);
    expect(new Playback(replay).objectAt(0, replay.result.ticks).position[1]).toBeCloseTo(0.55, 2);
  });

  it("counts a carried object as in no room", () => {
    const scenario = chore([{ predicate: "is_in_room", objects: ["cup"], targets: ["bedroom"] }]);
    expect(replayOf(scenario, ["Pick[cup]", "Navigate[bedroom]"]).result.progress).toBe(0);
    expect(replayOf(scenario, ["Rearrange[cup, on, floor_bedroom]"]).result.progress).toBe(1);
  });

  it.each([
    ["an object", "jug", ["Rearrange[jug, on, bed]", "Rearrange[cup, on, bed, next_to, jug]"]],
    ["furniture", "sink", ["Rearrange[cup, on, floor_bedroom, next_to, sink]"]],
  ])("puts a thing next to %s", (_, reference, commands) => {
    const beside = { predicate: "is_next_to", objects: ["cup"], targets: [reference], threshold: 0.15 };
    const scenario = chore([beside]);
    expect(replayOf(scenario, commands).result.success).toBe(true);
    expect(replayOf(scenario, ["Rearrange[cup, on, desk]"]).result.success).toBe(false);
  });

  it("says so when the reference is somewhere else", () => {
    const [result] = resultsOf(replayOf(chore([onBed("cup")]), ["Rearrange[cup, on, bed, next_to, jug]"]));
    expect(result).toMatchObject({ status: "failed", code: "no_room" });
  });

  it("explains work that was undone, or done out of order", () => {
    const undone = replayOf(chore([onBed("cup")]), ["Rearrange[cup, on, bed]", "Pick[cup]"]);
    expect(undone.failures.map(({ fault }) => fault)).toEqual(["undone"]);
    const ordered = chore([onBed("cup"), onBed("jug")], {}, { constraints: [{ type: "order", edges: [[0, 1]] }] });
    const early = replayOf(ordered, ["Rearrange[jug, on, bed]", "Rearrange[cup, on, bed]"]);
    expect(early.failures).toMatchObject([{ proposition: 1, fault: "out_of_order" }]);
    expect(early.result.progress).toBe(0.5);
  });
});

describe("a goal in a running episode", () => {
  it("does not end it, and is undone by an object that is knocked off", () => {
    const shelf = { name: "shelf", class: "shelf", room: "kitchen" };
    const scenario = chore([{ predicate: "is_on_top", objects: ["plank"], targets: ["shelf"] }], {
      house: flat({ furniture: [{ ...shelf, position: [2.5, 0, 1.7], size: [0.1, 1, 0.1] }] }),
      objects: [thing("plank", [2.53, 1, 1.73], { size: [0.08, 0.04, 0.4] })],
      agents: [[1, 2]],
      states: {},
    });
    expect(replayOf(scenario, ["Wait[]"]).result).toMatchObject({ success: true, reason: "agents_done" });
    expect(replayOf(scenario, ["WalkTo[3.6, 2]", "Wait[]"]).failures).toMatchObject([{ fault: "undone" }]);
  });

  it("is judged again on the tick after each gate opens, though nothing moves", () => {
    const onTable = (name: string) => ({ predicate: "is_on_top", objects: [name], targets: ["table"] });
    const dependencies = [0, 1].map((on) => ({
      propositions: [on + 1],
      on: [on],
      relation: "after_satisfied" as const,
    }));
    const goal = [{ predicate: "is_clean", objects: ["table"] }, onTable("cup"), onTable("jug")];
    const replay = replayOf(chore(goal, {}, { dependencies }), ["Wait[]", "Clean[table]", "Wait[]"]);
    const [{ tick }] = eventsOf(replay, "state");
    expect(eventsOf(replay, "progress").map((event) => event.tick - tick)).toEqual([0, 1, 2]);
    expect(replay.result.success).toBe(true);
  });
});

describe("furniture that opens", () => {
  it("hides its contents, in the same words as for what does not exist, until it is opened", () => {
    const commands = [
      "Explore[kitchen]",
      "Navigate[fridge]",
      "Pick[milk]",
      "Pick[mild]",
      "Open[fridge]",
      "Close[fridge]",
    ];
    const { replay, observations } = play(chore([onBed("milk")]), {
      Ann: [...commands, "Pick[milk]", "Open[fridge]", "Rearrange[milk, on, bed]"],
    });
    expect(codesOf(replay)).toEqual(["ok", "ok", "unknown_name", "unknown_name", "ok", "ok", "closed", "ok", "ok"]);
    const [, , unseen, absent] = resultsOf(replay);
    expect(unseen.feedback.replace("milk", "mild")).toBe(absent.feedback);
    const [opened] = eventsOf(replay, "state");
    const first = observations.find((observation) => observation.objects.some(({ name }) => name === "milk"))!;
    expect(first.tick).toBe(opened.tick);
    expect(first.objects.find(({ name }) => name === "milk")).toMatchObject({ within: "fridge", on: null });
    expect(replay.result.success).toBe(true);
  });

  it("takes things in only while open", () => {
    const scenario = chore([{ predicate: "is_inside", objects: ["cup"], targets: ["fridge"] }]);
    const replay = replayOf(scenario, [
      "Rearrange[cup, within, fridge]",
      "Open[fridge]",
      "Place[cup, within, fridge]",
      "Close[fridge]",
      "Open[table]",
    ]);
    expect(codesOf(replay)).toEqual(["closed", "ok", "ok", "ok", "not_possible"]);
    expect(replay.result.success).toBe(true);
  });
});

describe("states", () => {
  const is = (predicate: string, name: string) => ({ predicate, objects: [name] });

  it("need a faucet for washing and filling, and none for wiping", () => {
    const scenario = chore([is("is_clean", "cup"), is("is_filled", "cup"), is("is_clean", "table")]);
    const commands = ["Clean[table]", "Clean[cup]", "Fill[cup]", "Clean[jug]", "Pick[cup]", "Navigate[sink]"];
    const replay = replayOf(scenario, [...commands, "Clean[cup]", "Fill[cup]"]);
    expect(codesOf(replay)).toEqual(["ok", "no_faucet", "no_faucet", "not_possible", "ok", "ok", "ok", "ok"]);
    expect(replay.result.success).toBe(true);
  });

  it("move water by pouring", () => {
    const scenario = chore([is("is_filled", "cup"), is("is_empty", "jug")]);
    const replay = replayOf(scenario, ["Pour[cup]", "Pick[jug]", "Pour[jug]", "Pour[cup]", "Pour[cup]"]);
    expect(codesOf(replay)).toEqual(["nothing_to_pour", "ok", "bad_arguments", "ok", "nothing_to_pour"]);
    expect(replay.result.success).toBe(true);
  });

  it("are changed only from near by, by an agent with the skill, and are known only to those who look", () => {
    const robot = { position: [2, 2] as const, heading: 270, skills: ["Wait", "Done"] };
    const scenario = chore([is("is_powered_on", "desk")], { agents: [{ position: [1, 2] }, robot] });
    const { replay, observations } = play(scenario, {
      Ann: ["PowerOn[desk]", "Navigate[desk]", "PowerOn[desk]"],
      Bob: ["PowerOn[desk]", ...Array(10).fill("Wait[]")],
    });
    expect(codesOf(replay)).toEqual(["too_far", "ok", "ok"]);
    expect(codesOf(replay, "Bob")[0]).toBe("unknown_skill");
    const lastOf = (name: string) => observations.findLast(({ self }) => self.name === name)!;
    const deskFor = (name: string) => lastOf(name).furniture.find((piece) => piece.name === "desk")!;
    expect(lastOf("Bob").tick).toBeGreaterThan(eventsOf(replay, "state")[0].tick);
    expect(deskFor("Ann").states).toEqual({ is_powered_on: true });
    expect(deskFor("Bob").states).toBeUndefined();
  });
});

// A first search can miss a small thing behind a chair.
it.each([0, 1, 2, 3])("exploring each room of household task %i twice finds all that is not shut away", (index) => {
  const scenario = findFamily("household")!.scenario("val", index);
  const searches = scenario.house.rooms.map(({ name }) => `Explore[${name}]`);
  const { observations } = play(scenario, { robot: [...searches, ...searches] });
  const seen = observations.findLast(({ self }) => self.name === "robot")!.objects.map(({ name }) => name);
  const inTheOpen = scenario.objects.filter(({ within }) => !within).map(({ name }) => name);
  expect(seen).toEqual(expect.arrayContaining(inTheOpen));
});

it("shares sightings only when the scenario says so", () => {
  const knownToBob = (sharedSightings: boolean) => {
    const agents = [{ position: [1, 2] as const, heading: 0 }, { position: [9, 1.5] as const }];
    const episode = new Episode(chore([onBed("cup")], { agents, senses: { sharedSightings } }));
    return episode.observe("Bob").objects.map(({ name }) => name);
  };
  expect(knownToBob(false)).toEqual([]);
  expect(knownToBob(true)).toEqual(["cup", "jug"]);
});

it.each([0, 1, 2, 3, 4, 5])("random play of household task %i keeps the invariants, restores and verifies", (index) => {
  const scenario = findFamily("household")!.scenario("val", index);
  const decide = (seed: number): ReturnType<typeof anything> => {
    const roam = anything(seed);
    return (observation) => {
      const handling = observation.options!.filter((option) => !/^(Navigate|Explore|Wait|Done|Continue)/.test(option));
      const random = Random.of("chores", observation.self.name, observation.tick);
      return observation.doing === null && handling.length > 0 && random.chance(0.7)
        ? random.pick(handling)
        : roam(observation);
    };
  };
  const played = play(scenario, decide(index));
  const { outOfWalls, outOfFurniture, outOfEachOther, inOnePlace, noUnseenNames, commandsCostTicks } = INVARIANTS;
  const checkers = [outOfWalls, outOfFurniture, outOfEachOther, inOnePlace, noUnseenNames, commandsCostTicks];
  expect(checkers.flatMap((check) => check(played) ?? [])).toEqual([]);
  expect(verifyReplay(parseReplay(JSON.parse(JSON.stringify(played.replay))))).toBeUndefined();

  const episode = new Episode(scenario);
  const untilTick = Random.of("restore", index).integer(1, played.replay.result.ticks - 1);
  while (episode.tick < untilTick) {
    episode.step(Object.fromEntries(episode.due.map((name) => [name, decide(index)(episode.observe(name))])), {
      untilTick,
    });
  }
  const restored = Episode.restore(structuredClone(episode.snapshot()));
  playOn(restored, decide(index));
  expect(restored.replay()).toEqual(played.replay);
});
