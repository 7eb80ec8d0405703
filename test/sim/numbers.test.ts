import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Box } from "../../sim/house/box.js";
import { NO_BLOCKER, Rays } from "../../sim/house/rays.js";
import { cos, exp, headingOf, round, sin, type Vector, wrapAngle } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import { EYE_HEIGHT } from "../../sim/scenario/schema.js";
import { gapTo, isInside, pointsAlong } from "../support/geometry.js";

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

describe("the simulator's own trigonometry", () => {
  const angles = times(14_401, (step) => step / 10 - 720);
  const radians = (degrees: number): number => (degrees * Math.PI) / 180;
  const worst = (error: (angle: number) => number): number =>
    Math.max(...angles.map((angle) => Math.abs(error(angle))));

  it("agrees with Math", () => {
    expect(worst((angle) => sin(angle) - Math.sin(radians(angle)))).toBeLessThan(1e-10);
    expect(worst((angle) => cos(angle) - Math.cos(radians(angle)))).toBeLessThan(1e-10);
    const heading = (angle: number): number => headingOf(3 * Math.sin(radians(angle)), 3 * Math.cos(radians(angle)));
    expect(worst((angle) => wrapAngle(heading(angle) - angle))).toBeLessThan(1e-7);
  });

  it("is exact at right angles, and never rounds to −0", () => {
    expect([0, 90, 180, 270].map(sin)).toEqual([0, 1, 0, -1]);
    expect([headingOf(0, 0), wrapAngle(180), round(-1e-9)]).toEqual([0, -180, 0]);
  });
});

describe("rays", () => {
  const random = Random.of("rays");
  const within = (span: number): number => random.between(-span, span);
  const pieces = times(70, (index) => ({
    position: [within(10), random.pick([0, 0, 1, 1.8]), within(10)] as Vector,
    size: [random.between(0.1, 2), random.between(0.2, 2), random.between(0.1, 1)] as Vector,
    yaw: index % 2 ? within(180) : 90 * random.integer(-2, 2),
  }));
  const rays = new Rays(pieces.map(({ position, size, yaw }) => new Box(position, size, yaw)));
  const lines = times(1000, (index): [Vector, Vector] => {
    const [x, z] = [within(12), within(12)];
    return [
      [x, EYE_HEIGHT, z],
      [index % 5 ? x + within(4) : x, random.between(0, 2), index % 7 ? z + within(4) : z],
    ];
  });

  it("are blocked exactly where points along them are in a box", () => {
    const answers = lines.map(([eye, target]) => {
      const points = pointsAlong(eye, target, 0.02);
      const enters = (depth: number): boolean => pieces.some((piece) => points.some((p) => isInside(piece, p, depth)));
      const isClear = rays.inLineOfSight(eye[0], eye[2], ...target);
      expect(isClear ? !enters(0) : enters(-0.02)).toBe(true);
      expect(
        rays.blocker({ x: eye[0], z: eye[2] }, Float64Array.from(target), 0, random.integer(0, 69)) === NO_BLOCKER,
      ).toBe(isClear);
      return isClear;
    });
    expect(answers.filter(Boolean).length).toBeGreaterThan(200);
    expect(answers.filter((isClear) => !isClear).length).toBeGreaterThan(100);
  });

  it("allow a straight walk only where a body fits all the way, and refuse one only near a box", () => {
    const low = pieces.filter(({ position }) => position[1] < 1.6);
    for (const [from, to] of lines.slice(0, 300)) {
      const gaps = pointsAlong(from, to, 0.02).map(([x, , z]) => Math.min(...low.map((piece) => gapTo(piece, x, z))));
      if (rays.canWalkStraight([from[0], from[2]], [to[0], to[2]])) expect(Math.min(...gaps)).toBeGreaterThan(0.199);
      else expect(Math.min(...gaps)).toBeLessThan(0.2 * Math.SQRT2 + 0.02);
    }
  });
});

describe("a random stream", () => {
  /** With 100 bins this is about 99, give or take 14. */
  function chiSquare(bins: readonly number[]): number {
    const counts = times(100, () => 0);
    for (const bin of bins) counts[bin]!++;
    const expected = bins.length / 100;
    return counts.reduce((sum, count) => sum + ((count - expected) * (count - expected)) / expected, 0);
  }
  const random = Random.of("uniform");
  const digit = (stream: Random): number => stream.integer(0, 9);

  it.each<[string, (index: number) => number]>([
    ["single draws", () => random.integer(0, 99)],
    ["pairs of draws", () => 10 * digit(random) + digit(random)],
    ["low bits", () => (random.next() * 0x100000000) % 100],
    [
      "the first draws of neighbouring seeds",
      (seed) => 10 * digit(Random.of("a", seed)) + digit(Random.of("a", seed + 1)),
    ],
    ["where a shuffle puts an item", () => random.shuffled(times(100, (item) => item)).indexOf(0)],
  ])("is uniform in %s", (_, draw) => {
    const statistic = chiSquare(times(30_000, draw));
    expect(statistic).toBeGreaterThan(55);
    expect(statistic).toBeLessThan(155);
  });

  it("does not come back to its start within a million draws", () => {
    // Each step is a bijection of the state, so a cycle must pass through the start.
    for (let seed = 0; seed < 10; seed++) {
      const stream = Random.of("period", seed);
      const [low, high] = stream.state;
      let draws = 0;
      do stream.next();
      while (++draws < 1e6 && (stream.state[0] !== low || stream.state[1] !== high));
      expect(draws).toBe(1e6);
    }
  });
});

describe("exp", () => {
  it("agrees with the engine's to eleven digits, and ends at 0", () => {
    for (const x of [0, -1e-9, -0.5, -1, -20, -699]) expect(exp(x) / Math.exp(x)).toBeCloseTo(1, 11);
    expect([exp(-Infinity), exp(Number.NaN)]).toEqual([0, Number.NaN]);
  });
});

describe("code that must give the same result on every engine", () => {
  const EXACT = "abs|ceil|clz32|floor|fround|imul|max|min|round|sign|sqrt|trunc|PI|SQRT2|SQRT1_2";
  const BANNED = new RegExp(
    String.raw`\bMath\b(?!\.(?:${EXACT})\b)|\*\*|\b(?:Date|Intl|performance|crypto|hrtime|localeCompare|toLocale\w+)\b`,
    "g",
  );
  const COMMENTS_AND_STRINGS = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"/g;
  const bannedIn = (source: string): string[] => source.replace(COMMENTS_AND_STRINGS, "").match(BANNED) ?? [];

  it.each(["sim", "agents", "scenarios/house", "scenarios/transport", "scenarios/catalogue"])(
    "in %s uses no clock, chance or approximate Math",
    (folder) => {
      const root = join(import.meta.dirname, "../..", folder);
      const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
      expect(files.length).toBeGreaterThan(0);
      const found = files.flatMap((file) =>
        bannedIn(readFileSync(join(root, file), "utf8")).map((use) => `${file}: ${use}`),
      );
      expect(found).toEqual([]);
    },
  );

  it("would be caught if it did", () => {
    const planted = ["Math.random()", "const { sin } = Math;", "x ** 2", "Date.now()", "Math.hypot(1, 2)"];
    for (const line of planted) expect(bannedIn(`/** Fine. */ ${line} // Math.cos`)).toHaveLength(1);
  });
});
