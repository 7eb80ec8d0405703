import { appendFileSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { CurveReader } from "../../server/viewer/curves.js";
import { curvesFigure } from "../../server/viewer/curves-figure.js";
import { exportedPage } from "../../server/viewer/page.js";
import { episodeFiles, openReplayIndex } from "../../server/viewer/replay-index.js";
import { serveViewer } from "../../server/viewer/serve.js";
import { init, type Replay } from "../../sim/index.js";
import { cohabit, expectRefusal, folderWith, json } from "../cli/support.js";
import { muddle } from "../viewer/episodes.js";
import { linesOf, metricsRow, writeTraining } from "../viewer/training-folder.js";

const ROWS = [
  metricsRow(0, { valProgress: 0, valSuccess: 0 }),
  metricsRow(1, { progress: 0.25, valueLoss: 3 }),
  metricsRow(2, { progress: 0.5, valProgress: 1, valSuccess: 0.5 }),
];
let replay: Replay;

beforeAll(async () => {
  await init();
  replay = muddle();
});

async function serving(path: string) {
  const server = await serveViewer(openReplayIndex(path).replayIndex, 0);
  onTestFinished(server.close);
  const get = (target: string, options?: RequestInit) => fetch(server.url + target, options);
  return { get, read: async (target: string) => (await get(target)).json() };
}

describe("a training's curves", () => {
  it("keep every validation, and give the means of a long training's other rows", () => {
    const rows = Array.from({ length: 1000 }, (_, at) =>
      metricsRow(at, { entropy: at, ...(at % 3 === 0 && { valProgress: at / 1000, later: 7 }) }),
    );
    const file = join(folderWith({ "metrics.jsonl": linesOf(rows) }), "metrics.jsonl");
    const { points, span, validations } = new CurveReader().read(file);
    expect([points.length, span, validations.length]).toEqual([200, 5, 334]);
    expect(points[1]).toEqual({ iteration: 9, seconds: 18, episodes: 90, decisions: 700, entropy: 7, later: 7 });
    expect(validations[1]).toEqual({ iteration: 3, seconds: 6, episodes: 30, valProgress: 0.003 });
  });

  it("follow a file that grows by any number of bytes, or is rewritten", () => {
    const file = join(folderWith({ "metrics.jsonl": "" }), "metrics.jsonl");
    const reader = new CurveReader();
    const expectAsIfNew = () => expect(reader.read(file)).toEqual(new CurveReader().read(file));
    for (const character of `\uFEFF${linesOf(ROWS).replace("\n", "\r\n")}`) {
      appendFileSync(file, character);
      expectAsIfNew();
    }
    expect(reader.read(file).points.map(({ progress }) => progress)).toEqual([undefined, 0.25, 0.5]);
    const again = [ROWS[0]!, { ...ROWS[1]!, progress: 0.75 }, { ...ROWS[2]!, policyVersion: "v9" }];
    for (const rows of [again, [...ROWS, metricsRow(3)], ROWS.slice(0, 1)]) {
      writeFileSync(file, linesOf(rows));
      expectAsIfNew();
    }
    appendFileSync(file, '{"iteration": 1}\n');
    expect(() => reader.read(file)).toThrow(/metrics\.jsonl:2: seconds/);
  });
});

describe("the viewer's server, on trainings", () => {
  it("serves a training's curves and its checkpoints' replays, and none of its other files", async () => {
    const home = folderWith();
    writeTraining(join(home, "other"), ROWS, replay);
    const { get, read } = await serving(writeTraining(join(home, "own"), ROWS, replay));
    expect(await read("episodes")).toEqual({ title: "own", entries: [], problems: [], trainings: 1 });
    expect((await read("curves?training=own")).validations).toMatchObject([{ iteration: 0 }, { valSuccess: 0.5 }]);
    const key = "checkpoints/000002/first.json";
    expect(await (await get(`replay?key=${key}`)).text()).toBe(JSON.stringify(replay));
    expect((await read("checkpoint?training=own&iteration=2")).entries).toMatchObject([{ key, id: "first" }]);
    const keys = ["checkpoint.json", "checkpoints/000002/policy.onnx", `../other/${key}`, `other/${key}`, `own/${key}`];
    const targets = [
      ...keys.map((each) => `replay?key=${each}`),
      ...["other", "../other", ".", ""].map((name) => `curves?training=${name}`),
      ...["..", "-1", "1.5", ""].map((iteration) => `checkpoint?training=own&iteration=${iteration}`),
    ];
    for (const target of targets) expect((await get(target)).status, target).toBe(404);
    expect((await get("trainings", { method: "POST" })).status).toBe(405);
  });

  it("follows no link out of the folder, and lists the rest when one training is damaged", async () => {
    const home = folderWith({ "runs/newer/training.json": '{"format": "cohabit-training", "version": 9}' });
    const outside = writeTraining(join(home, "outside"), ROWS, replay);
    symlinkSync(outside, join(home, "runs/linked"));
    symlinkSync(join(outside, "metrics.jsonl"), join(writeTraining(join(home, "runs/half"), []), "metrics.jsonl"));
    const good = writeTraining(join(home, "runs/good"), ROWS, replay);
    symlinkSync(join(outside, "checkpoint.json"), join(good, "checkpoints/000000/link.json"));
    symlinkSync(outside, join(good, "checkpoints/000001"));
    const { get, read } = await serving(join(home, "runs"));
    expect(await read("trainings")).toMatchObject({
      trainings: [{ name: "good", about: "mappo · transport-small-v1 · seed 0" }],
      problems: [/leads out/, /leads out/, /version 9/].map((why) => expect.stringMatching(why)),
    });
    for (const target of [
      "curves?training=linked",
      "curves?training=half",
      "checkpoint?training=good&iteration=1",
      "replay?key=linked/checkpoints/000000/first.json",
      "replay?key=good/checkpoints/000000/link.json",
    ]) {
      expect(await (await get(target)).text(), target).toContain("leads out");
    }
    expect(() => openReplayIndex(join(home, "runs/newer"))).toThrow(/version 9/);
    expect(() => openReplayIndex(join(good, "checkpoint.json"))).toThrow(/part of a training/);
  });
});

describe("cohabit export, on trainings", () => {
  it("draws each training's validation against time, and does not write over its files", async () => {
    const home = folderWith();
    writeTraining(join(home, "runs/a"), ROWS);
    writeTraining(join(home, "runs/b&c"), [ROWS[0]!, metricsRow(1, { valProgress: 0.5 })]);
    await json(home, "export runs --format curves --out curves.svg");
    const svg = readFileSync(join(home, "curves.svg"), "utf8");
    // A panel is 336 wide and 210 high.
    const lines = [...svg.matchAll(/points="(.*?)"/g)].map(([, points]) => points);
    expect(lines).toEqual(["0,210 336,0", "0,210 168,105", "0,210 336,105", "0,210"]);
    expect(svg).toContain(">b&#38;c</text>");
    await expectRefusal(cohabit(home, "export runs --format curves --out runs/a/metrics.jsonl"), /would be lost/);
  });

  it("says why there are no curves", () => {
    const home = folderWith();
    expect(() => curvesFigure(home)).toThrow(/holds no training/);
    expect(() => curvesFigure(writeTraining(join(home, "new"), []))).toThrow(/new has not been validated yet/);
    for (let index = 0; index < 24; index++) writeTraining(join(home, `seed-${index}`), ROWS);
    expect(() => curvesFigure(home)).toThrow(/25 trainings.*at most 24/);
    renameSync(join(home, "new"), join(home, ".new"));
    expect(
      new Set(
        curvesFigure(home)
          .join("")
          .match(/(?<=<polyline [^>]*) stroke=.*/g),
      ).size,
    ).toBe(24);
  });

  it("takes a checkpoint's replays, and points from a training to them", async () => {
    const folder = writeTraining(folderWith(), ROWS, replay);
    const checkpoint = join(folder, "checkpoints", "000002");
    expect(episodeFiles(checkpoint)).toEqual([join(checkpoint, "first.json")]);
    expect(() => episodeFiles(folder)).toThrow(`such as ${checkpoint}.`);
    await expect(exportedPage(folder)).rejects.toThrow(`such as ${checkpoint}.`);
    await expectRefusal(cohabit(folder, "export . --format poses --out a.jsonl"), /is a training/);
    await expectRefusal(cohabit(checkpoint, "export . --format png --out a.png"), /such as first\.json/);
  });
});
