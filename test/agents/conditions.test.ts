import { beforeAll, describe, expect, it } from "vitest";
import { BASE_HARNESS, type Decision, Match, type Member, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { type Conditions, init, parseReplay, type Replay, verifyReplay } from "../../sim/index.js";
import { scenarioOf, thing } from "../support/build.js";

beforeAll(init);

const pair = (name: string): Member[] => [member(name), member(name)];
const task = () => findFamily("transport-small")!.scenario("val", 0);
const play = (conditions?: Conditions): Promise<Replay> => Match.start(task(), pair("scripted"), { conditions }).play();
const said = ({ events }: Replay): string[] => events.flatMap((event) => (event.type === "message" ? event.text : []));

/** Only Bob starts in sight of the apple. */
const apart = () =>
  scenarioOf({
    agents: [
      [1, 1],
      [6, 0.5],
    ],
    objects: [thing("apple", [8, 0, 0.3])],
  });

describe("conditions", () => {
  it("change nothing when they are left out, or say what the scenario says", async () => {
    const { hash } = (await play()).result;
    expect((await play({})).result.hash).toBe(hash);
    expect((await play({ sight: "partial", talk: "on", control: "decentralised" })).result.hash).toBe(hash);
  });

  it.each<[Conditions, number]>([
    [{}, 0],
    [{ sight: "full" }, 1],
    [{ shareSightings: true }, 1],
    [{ control: "centralised" }, 1],
  ])("%j lets Ann know of %i objects in the other room", (conditions, count) => {
    expect(Match.start(apart(), pair("idle"), { conditions }).episode.observe("Ann").objects).toHaveLength(count);
  });

  it("take talk away, scramble it, and give it back", async () => {
    const [plain, off, scrambled] = [await play(), await play({ talk: "off" }), await play({ talk: "scrambled" })];
    expect(said(off)).toEqual([]);
    expect(said(scrambled)[0]).not.toBe(said(plain)[0]);
    expect([...said(scrambled)[0]!].sort()).toEqual([...said(plain)[0]!].sort());
    for (const { scenario } of [off, scrambled]) {
      const again = await Match.start(scenario, pair("scripted"), { conditions: { talk: "on" } }).play();
      expect(said(again)).toEqual(said(plain));
    }
  });

  it("go into the replay and the snapshot", async () => {
    const conditions = { talk: "scrambled", control: "centralised" } as const;
    const match = Match.start(task(), pair("scripted"), { conditions });
    for (let step = 0; step < 5; step++) await match.step();
    const restored = Match.restore(structuredClone(match.snapshot()), pair("scripted"));
    const replay = await match.play();
    expect(await restored.play()).toEqual(replay);
    const read = parseReplay(JSON.parse(JSON.stringify(replay)));
    expect(read.conditions).toEqual(conditions);
    expect(verifyReplay(read)).toBeUndefined();
  });

  it.each<[Member[], object, RegExp]>([
    [[member("scripted"), member("rhp")], { control: "centralised" }, /is scripted,rhp. Use scripted,scripted/],
    [[member("idle"), member("idle", { ...BASE_HARNESS, name: "b" })], { control: "centralised" }, /harnesses/],
    [pair("oracle"), { sight: "partial" }, /oracle sees everything/],
    [pair("idle"), { control: "centralised", shareSightings: false }, /always shares sightings/],
    [pair("idle"), { talk: "loud" }, /conditions\.talk/],
  ])("refuse what cannot be played, %#", (team, conditions, message) => {
    expect(() => Match.start(apart(), team, { conditions })).toThrow(message);
  });
});

describe("centralised control", () => {
  /** What each decision was told of the other seat, when Ann walks far and Bob talks and then waits. */
  async function told(conditions: Conditions): Promise<unknown[]> {
    const log: unknown[] = [];
    const choose = ({ observation: { self, doing, tick }, team }: Decision) => {
      log.push([self.name, team?.map(({ observation, command }) => [observation.self.name, command])]);
      if (self.name === "Ann") return { command: doing ? "Continue[]" : "Navigate[bed]" };
      return { command: tick === 0 ? "Talk[Hello.]" : "Wait[]" };
    };
    const policy = { decide: async (decisions: readonly Decision[]) => decisions.map(choose) };
    const one = { name: "one", policy, harness: BASE_HARNESS };
    const match = Match.start(apart(), [one, one], { conditions });
    for (let step = 0; step < 2; step++) await match.step();
    return log;
  }

  it("tells each seat what the others are doing, or have just been told to do", async () => {
    expect(await told({ control: "centralised" })).toEqual([
      ["Ann", [["Bob", null]]],
      ["Bob", [["Ann", "Navigate[bed]"]]],
      ["Ann", [["Bob", null]]],
      ["Bob", [["Ann", "Navigate[bed]"]]],
    ]);
  });

  it("is the only control that does", async () => {
    const alone = ["Ann", "Bob", "Ann", "Bob"].map((name) => [name, undefined]);
    expect(await told({ shareSightings: true })).toEqual(alone);
  });
});
