import { beforeAll, describe, expect, it } from "vitest";
import { BASE_HARNESS, type Decision, Match, type Member, member, parseHarness } from "../../agents/index.js";
import { defineScenario, init } from "../../sim/index.js";

beforeAll(init);

const skills = ["Navigate", "WalkTo", "Explore", "Grasp", "PutIn", "PutDown", "Deliver", "Talk", "Wait", "Done"];

/** Alice faces an apple in the kitchen. Bob is in the bedroom, out of sight of both. */
const scenario = () =>
  defineScenario({
    id: "two rooms",
    instruction: "Carry 1 apple to the bed.",
    house: {
      name: "flat",
      rooms: [
        { name: "kitchen", type: "kitchen", areas: [[0, 0, 6, 6]] },
        { name: "bedroom", type: "bedroom", areas: [[6.2, 0, 12, 6]] },
      ],
      doorways: [{ rooms: ["kitchen", "bedroom"], area: [6, 0.2, 6.2, 1.2] }],
      furniture: [{ name: "bed", class: "bed", room: "bedroom", position: [11, 0, 5], size: [1.6, 0.5, 2] }],
    },
    objects: [{ name: "apple_1", class: "apple", position: [2, 0, 5], size: [0.1, 0.1, 0.1] }],
    agents: [
      { name: "Alice", position: [2, 2], skills },
      { name: "Bob", position: [8, 3], heading: 60, skills },
    ],
    goal: { propositions: [{ predicate: "is_delivered", objects: ["apple_1"] }], dropOff: { furniture: "bed" } },
    limits: { ticks: 900 },
    senses: { knowsFurniture: false },
  });

/** Gives its commands in order, then stops, and keeps what it was shown. */
function puppet(commands: string[], harness = BASE_HARNESS) {
  const shown: { decision: Decision; facts: Record<string, ReturnType<Decision["facts"]>> }[] = [];
  const decide = async (decisions: readonly Decision[]) =>
    decisions.map((decision) => {
      shown.push({ decision, facts: Object.fromEntries(decision.options.map((o) => [o, decision.facts(o)])) });
      return { command: commands[shown.length - 1] ?? "Done[]" };
    });
  return { shown, member: { name: "puppet", policy: { decide }, harness } satisfies Member };
}

const NEWS = "Talk[I found apple_1 in kitchen at (2, 5). I searched kitchen. I will take apple_1.]";

describe("the harness", () => {
  it("offers news, and going where a partner said something is", async () => {
    const [alice, bob] = [puppet([NEWS]), puppet(["Wait[]"])];
    const replay = await Match.start(scenario(), [alice.member, bob.member]).play();
    const offer = alice.shown[0].decision.options.find((option) => option.startsWith("Talk["))!;
    expect(offer).toContain("I found apple_1 in kitchen at (2, 5).");
    expect(alice.shown[0].facts[offer].news).toBeGreaterThan(0);
    expect(alice.shown[1].decision.options.join()).not.toContain("I found apple_1");

    const { decision, facts } = bob.shown[1];
    expect(decision.observation.objects).toEqual([]);
    expect(facts["WalkTo[2, 5]"]).toMatchObject({ hearsay: true, wanted: true, partnerClaimed: true });
    expect(facts["Explore[kitchen]"]).toMatchObject({ searched: false, partnerSearched: true });
    expect(facts["Explore[bedroom]"]).toMatchObject({ partnerSearched: false, stillNeeded: 1 });
    // By way of the doorway at (6.1, 0.7).
    expect(facts["WalkTo[2, 5]"].distance).toBeCloseTo(Math.hypot(1.9, 2.3) + Math.hypot(4.1, 4.3));
    expect(replay.decisions.flatMap(({ heard }) => heard ?? []).map(({ kind }) => kind)).toEqual([
      "found",
      "searched",
      "claim",
    ]);
  });

  it("hides the options for which a hook's facts hold", async () => {
    const hooks = [{ when: { skill: ["Explore", "Navigate"], partnerSearched: true }, action: "hide" }];
    const bob = puppet(["Wait[]"], parseHarness({ name: "trusting", hooks }));
    await Match.start(scenario(), [puppet([NEWS]).member, bob.member]).play();
    expect(bob.shown[0].decision.options).toContain("Explore[kitchen]");
    expect(bob.shown[1].decision.options).not.toContain("Explore[kitchen]");
    expect(bob.shown[1].decision.options).toContain("Explore[bedroom]");
  });

  it("believes nothing when hearsay is off", async () => {
    const bob = puppet(["Wait[]"], parseHarness({ name: "deaf", memory: { hearsay: false } }));
    await Match.start(scenario(), [puppet([NEWS]).member, bob.member]).play();
    expect(bob.shown[1].decision.observation.messages).toHaveLength(1);
    expect(bob.shown[1].decision.options).not.toContain("WalkTo[2, 5]");
  });

  it("marks a command that has just failed", async () => {
    const alice = puppet(["Deliver[]", "Wait[]"]);
    await Match.start(scenario(), [alice.member]).play();
    expect(alice.shown[1].decision.facts("Deliver[]").justFailed).toBe(true);
    expect(alice.shown[1].decision.facts("Wait[]").justFailed).toBe(false);
  });

  it("refuses a fact that does not exist, or a test of the wrong type", () => {
    const withHook = (when: object) => () => parseHarness({ name: "h", hooks: [{ when, action: "hide" }] });
    expect(withHook({ partnerSerched: true })).toThrow(/hooks\[0\]\.when.*partnerSerched/);
    expect(withHook({ distance: "far" })).toThrow(/hooks\[0\]\.when\.distance/);
  });

  it("lets scripted act on a partner's word, and on a lie without getting stuck", async () => {
    const told = await Match.start(scenario(), [
      puppet(["Talk[I found apple_1 in kitchen at (2, 5).]"]).member,
      member("scripted"),
    ]).play();
    expect(told.decisions.map(({ command }) => command)).toContain("WalkTo[2, 5]");
    expect(told.result.success).toBe(true);
    const lie =
      "Talk[I found apple_1 in bedroom at (7, 5). I found apple_7 in the attic. I found apple_8 in kitchen at (900, 1).]";
    const misled = await Match.start(scenario(), [puppet([lie]).member, member("scripted")]).play();
    expect(misled.result.success).toBe(true);
  });
});
