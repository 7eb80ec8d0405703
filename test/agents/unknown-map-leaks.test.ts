import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { encoderFor, featureNames } from "../../agents/features/encoder.js";
import { type Decision, Match, member, promptFor } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { init, type Scenario } from "../../sim/index.js";
import { boundingRect } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { twinWhereUnseen } from "../support/unseen-twins.js";

beforeAll(init);

/** A longer search: `TWINS=100 npx vitest run test/agents/unknown-map-leaks.test.ts`. */
const TWINS = Number(process.env.TWINS ?? 3);

/** An agent that takes any option, walks to any point, and tries the names of things that it has not seen. */
function prying({ house, doors = [], controls = [] }: Scenario, seed: number) {
  const names = [...house.rooms, ...house.rooms, ...house.furniture, ...doors, ...controls].map(({ name }) => name);
  const [minX, minZ, maxX, maxZ] = boundingRect(house.rooms.flatMap(({ areas }) => areas));
  const choose = ({ options, observation: { self, tick, doing } }: Decision) => {
    const random = Random.of("prying", seed, self.name, tick);
    if (doing !== null && random.chance(0.7)) return "Continue[]";
    const name = random.pick(names);
    const room = random.pick(house.rooms).name;
    const probes = [
      `Navigate[${name}]`,
      `Explore[${room}x]`,
      `Explore[${room}]`,
      `Navigate[floor_${room}]`,
      `Open[${name}]`,
      `Press[${name}]`,
    ];
    if (random.chance(0.6)) return random.pick(probes);
    if (random.chance(0.3))
      return `WalkTo[${random.between(minX, maxX).toFixed(2)}, ${random.between(minZ, maxZ).toFixed(2)}]`;
    return random.pick(options.filter((option) => option !== "Done[]"));
  };
  return {
    ...member("idle"),
    name: "prying",
    policy: { decide: async (decisions) => decisions.map((each) => ({ command: choose(each) })) },
  };
}

/** Plays a task, and keeps all that its agents were given and where they walked. */
async function experience(scenario: Scenario, team, conditions) {
  const encode = encoderFor(featureNames());
  const given: string[] = [];
  const match = Match.start(scenario, team, { conditions });
  await drive(match, {
    observe(decision) {
      const { observation, options } = decision;
      given.push(JSON.stringify([observation, options, promptFor(decision), encode(decision).join()]));
    },
  });
  const replay = match.replay();
  // A replay has a list of doors seen only if the house has a door. Agents are not given the replay.
  const beliefs = replay.beliefs.map(({ doors = [], ...others }) => [others, doors]);
  return { replay, seen: { given, paths: replay.poses.agents, beliefs } };
}

/** What the agents get in a task, and in a twin of it that differs where they did not look. */
async function bothHouses(family: string, player: string, seed: number, map = "unknown") {
  const scenario = findFamily(family)!.scenario("train", seed);
  const agent = player === "prying" ? prying(scenario, seed) : member(player);
  // Only coop tasks need a partner, and one agent leaves more of the house unseen.
  const team = family.startsWith("coop") ? [agent, agent] : [agent];
  const conditions = { map, ticks: [120, 420, 240, 700][seed % 4] / team.length };
  const first = await experience(scenario, team, conditions);
  const { twin, changes } = twinWhereUnseen(first.replay, seed);
  return { first: first.seen, second: (await experience(twin, team, conditions)).seen, changes };
}

/** The text around the first place where two values differ, since a whole episode is too long to read in a failure. */
function firstDifference(a: object, b: object): string | undefined {
  const [first, second] = [JSON.stringify(a), JSON.stringify(b)];
  if (first === second) return undefined;
  let at = 0;
  while (first[at] === second[at]) at++;
  return [first, second].map((text) => text.slice(Math.max(0, at - 120), at + 80).replaceAll("\\", "")).join("\n");
}

describe("two houses that differ only where the agents have not looked", () => {
  it.each(
    ["transport", "household", "coop"].flatMap((family) => [
      [family, "scripted"],
      [family, "prying"],
    ]),
  )(
    "give the same observations, options, prompts, features and paths in %s, to a %s agent",
    async (family, player) => {
      const kinds = new Set<string>();
      for (let seed = 0; seed < TWINS; seed++) {
        const { first, second, changes } = await bothHouses(family, player, seed);
        expect.soft(firstDifference(first, second), `task ${seed}`).toBeUndefined();
        for (const change of changes) kinds.add(change);
      }
      expect([...kinds]).toEqual(
        expect.arrayContaining(["piece removed", "room added", "door added", "room enlarged", "room renamed"]),
      );
    },
    30_000 + 5000 * TWINS,
  );

  it("are told apart at the first decision by an agent that has the floor plan", async () => {
    const { first, second } = await bothHouses("household", "scripted", 0, "known");
    expect(second.given[0]).not.toEqual(first.given[0]);
  });
});
