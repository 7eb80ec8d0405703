import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import type { Manifest } from "../../server/formats/run-folder.js";
import type { Replay } from "../../sim/replay/format.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json, type RunOutput, readJson } from "./support.js";

const EXAMPLE = readFileSync("docs/watering.mjs", "utf8").replaceAll("\r\n", "\n");
const RUN = "run watering --team random,random --episodes 6";

describe("the example plugin", () => {
  const cwd = folderWith({
    "watering.mjs": EXAMPLE,
    "saved again/café.mjs": `\ufeff${EXAMPLE.replaceAll("\n", "\r\n")}`,
    "edited/watering.mjs": EXAMPLE.replace("states.is_watered,", "!states.is_watered,"),
    "other.mjs": "export default () => {};",
  });
  let run: RunOutput;
  let replay: string;
  beforeAll(async () => {
    run = await json(cwd, `${RUN} --plugin watering.mjs --workers 2 --out run`);
    replay = run.episodes[0]!.replay;
  });

  it("plays the same on two workers as on one, and verifies", async () => {
    const one = await json(cwd, `${RUN} --plugin other.mjs --plugin watering.mjs --plugin watering.mjs --workers 1`);
    expect(hashesOf(one)).toEqual(hashesOf(run));
    const commands = run.episodes.flatMap(({ replay }) => readJson<Replay>(replay).decisions);
    expect(commands.some(({ command }) => command.startsWith("Water["))).toBe(true);
    expect(await json(cwd, "verify run --plugin watering.mjs")).toMatchObject({ ok: true, replays: 6 });
  });

  it("is named by the manifest, the replays and their forks", async () => {
    const { plugins } = readJson<Manifest>(cwd, "run/manifest.json");
    expect(plugins).toEqual([{ name: "watering.mjs", digest: expect.stringMatching(/^[\da-f]{64}$/) }]);
    expect(readJson<Replay>(replay).plugins).toEqual(plugins);
    const fork = await json(cwd, "fork --decision 2 --plugin watering.mjs --out fork.json", replay);
    expect(fork).toMatchObject({ hash: run.episodes[0]!.hash });
    expect(readJson<Replay>(cwd, "fork.json").plugins).toEqual(plugins);
  });

  it("is not needed to export, and is asked for, never loaded, to verify or fork", async () => {
    await json(cwd, "export --format poses --out poses.jsonl", replay);
    expect(existsSync(join(cwd, "poses.jsonl"))).toBe(true);
    await expectRefusal(cohabit(cwd, "verify run"), /Pass --plugin watering\.mjs/);
    await expectRefusal(cohabit(cwd, "fork --decision 2 --out no.json", replay), /Pass --plugin watering\.mjs/);
  });

  it("may be moved and saved another way, but not changed", async () => {
    const again = await json(cwd, `${RUN} --out run --resume --plugin`, "saved again/café.mjs");
    expect(hashesOf(again)).toEqual(hashesOf(run));
    await expectRefusal(
      cohabit(cwd, `${RUN} --out run --resume --plugin edited/watering.mjs`),
      /watering\.mjs has changed/,
    );
    const { code, stdout } = await cohabit(cwd, "verify --plugin edited/watering.mjs", replay);
    expect(stdout).toMatch(/first differs .* another version of watering\.mjs/);
    expect(code).toBe(1);
  });
});

it("checks, runs and verifies a file whose goal has the manual's predicate", async () => {
  const [addition] = /^addPredicate\(\{.*?^\}\);/ms.exec(readFileSync("docs/goals.md", "utf8"))!;
  const task = (above: string, below: string) => `house: { rooms: [kitchen] }
objects: [{ class: cup, on: floor }, { class: plate, on: floor }]
goal: [{ all: cup, on: counter }, { all: ${above}, is: above, targets: ${below} }]`;
  const cwd = folderWith({
    "above.mjs": `export default ({ addPredicate }) => { ${addition} };`,
    "tasks/met.yaml": task("cup", "plate"),
    "tasks/unmet.yaml": task("plate", "cup"),
  });
  expect(await json(cwd, "check tasks --plugin above.mjs")).toMatchObject({
    files: [{ verdict: "solved" }, { verdict: "undecided" }],
  });
  const { episodes } = await json(cwd, "run tasks --plugin above.mjs --workers 2 --out run");
  expect(episodes.map(({ progress }) => progress)).toEqual([1, 0.5]);
  expect(await json(cwd, "verify run --plugin above.mjs")).toMatchObject({ ok: true, replays: 2 });
});

describe("a bad plugin", () => {
  const family = 'export default ({ addFamily }) =>\naddFamily({ name: "odd", description: "Odd.", task: () => a.b });';
  it.each([
    [undefined, /Cannot read bad\.mjs: there is no such file/],
    ["\nexport default (;", /bad\.mjs:2: It cannot be loaded: SyntaxError/],
    ['import "./absent.mjs";', /bad\.mjs: It cannot be loaded: .*absent\.mjs/],
    ['\n\nthrow new Error("No water.");', /bad\.mjs:3: It cannot be loaded: Error: No water\./],
    ['export default async () => { throw "No water."; };', /bad\.mjs: It cannot be loaded: No water\./],
    ["export const plugin = () => {};", /bad\.mjs has no function as its default export/],
    [EXAMPLE.replace('name: "Water"', 'name: "Clean"'), /bad\.mjs:3: .* already a skill named "Clean"/],
    [family, /bad\.mjs:2: Task \d of odd \(val\) failed: ReferenceError/],
  ])("gives exit 2 and the cause, %#", (text, message) => {
    const cwd = folderWith(text === undefined ? {} : { "bad.mjs": text });
    return expectRefusal(cohabit(cwd, "run odd --plugin bad.mjs --episodes 2 --workers 2"), message);
  });
});
