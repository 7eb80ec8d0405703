// Random houses full of things, and agents that do anything at all in them.
import fc from "fast-check";
import { findFamily } from "../../scenarios/families.js";
import { defineScenario, type Scenario } from "../../sim/index.js";
import { boundingRect, type Point } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { basket, everySkill, flat, scenarioOf, TABLE_TOP, thing } from "./build.js";
import type { Decide } from "./play.js";

const STARTS: Point[] = [
  [2, 2],
  [3, 1],
  [5, 2],
  [1, 1],
];
const house = flat({
  width: 0.7,
  furniture: [
    { name: "screen", class: "screen", room: "bedroom", position: [6, 0, 1], size: [1.2, 1.9, 0.2], yaw: 35 },
  ],
});

/** The flat, with things of all sizes on its floor, over the edge of its table, and in its doorway and nook. */
export function messyFlat(agents: number, seed: number, ticks = 900): Scenario {
  const random = Random.of("messy flat", seed);
  const scattered = Array.from({ length: 8 }, (_, index) => {
    const [x, z] = random.pick<Point>([
      [random.between(0.3, 3.7), random.between(0.3, 2.6)],
      [random.between(3.7, 4.5), random.between(1.85, 2.15)],
      [random.between(-2.2, 0), 1],
      [random.between(7, 9.8), random.between(0.3, 2)],
    ]);
    const side = (): number => random.pick([0.02, 0.1, 0.1, 0.3]);
    return thing(`toy_${index}`, [x, random.pick([0, 0, 0.5]), z], {
      size: [side(), side(), side()],
      shape: random.pick(["box", "box", "ball"] as const),
      mass: random.pick([0.01, 0.3, 10]),
    });
  });
  const placed = [
    thing("cup_1", [1, TABLE_TOP, 3.01]),
    basket("basket_1", [2.6, 0, 2.9]),
    basket("basket_2", [3.4, 0, 3.4]),
  ];
  return scenarioOf({
    house,
    agents: STARTS.slice(0, agents),
    objects: [...scattered, ...placed],
    limits: { ticks },
    costs: { putIn: 10, walkSpeed: random.pick([0.042, 0.042, 0.15]) },
    senses: { knowsFurniture: random.chance(0.5), ...(random.chance(0.3) && { sightRange: 3 }) },
    talk: { loss: 0.3 },
  });
}

/** A generated task in which every skill is allowed. */
export function generated(agents: number, index: number, ticks = 900): Scenario {
  const scenario = findFamily(index % 2 ? "transport" : "transport-small")!.scenario("val", index % 8);
  const team = scenario.agents.slice(0, agents).map((agent) => ({ ...agent, skills: everySkill() }));
  return defineScenario({ ...scenario, agents: team, limits: { ticks } });
}

const ODD_WORDS = [
  "__proto__",
  "constructor",
  "toString",
  "",
  " ",
  "[",
  "]",
  "[]]",
  ",",
  "NaN",
  "-0",
  "1e999",
  "\0",
  "\ud800",
];

/** Commands that are mostly wrong, built from odd text and from the names of all that is in a scenario. */
export function nonsense({ objects, agents, house: { rooms, furniture } }: Scenario): fc.Arbitrary<string> {
  const word = fc.oneof(
    fc.constantFrom(...[...objects, ...agents, ...rooms, ...furniture].map(({ name }) => name)),
    fc.constantFrom(...ODD_WORDS, "9".repeat(400), "x".repeat(9000), "[".repeat(20_000)),
    fc.string({ unit: "binary" }),
    fc.double().map(String),
  );
  const skill = fc.oneof(
    { arbitrary: fc.constantFrom("Continue", ...[...SKILLS.keys()].filter((name) => name !== "Done")), weight: 5 },
    { arbitrary: word, weight: 1 },
  );
  const shaped = fc.tuple(skill, fc.array(word, { maxLength: 3 })).map(([name, args]) => `${name}[${args.join(", ")}]`);
  return fc.oneof({ arbitrary: shaped, weight: 5 }, { arbitrary: word, weight: 1 });
}

/** Takes any option, walks anywhere, talks, or gives one of `odd`. Each agent draws on a stream of its own. */
export function anything(seed: number, odd: readonly string[] = []): Decide {
  return ({ options = [], briefing, self, tick, doing }) => {
    const random = Random.of("anything", seed, self.name, tick);
    if (doing !== null && random.chance(0.7)) return "Continue[]";
    if (odd.length > 0 && random.chance(0.4)) return random.pick(odd);
    const choices = options.filter((option) => option !== "Done[]");
    const handling = choices.filter((option) => /^(Grasp|Put|Deliver)/.test(option));
    if (handling.length > 0 && random.chance(0.6)) return random.pick(handling);
    if (choices.length > 0 && random.chance(0.4)) return random.pick(choices);
    if (random.chance(0.2)) return "Talk[Hello]";
    const [minX, minZ, maxX, maxZ] = boundingRect(briefing.rooms.flatMap(({ areas }) => areas));
    return `WalkTo[${random.between(minX, maxX).toFixed(2)}, ${random.between(minZ, maxZ).toFixed(2)}]`;
  };
}
