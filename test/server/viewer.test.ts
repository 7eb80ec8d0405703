import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { exportedPage } from "../../server/viewer/page.js";
import { pictureOf } from "../../server/viewer/picture.js";
import { listEpisodeFiles, openReplayIndex } from "../../server/viewer/replay-index.js";
import { serveViewer } from "../../server/viewer/serve.js";
import { init } from "../../sim/index.js";
import { cohabit, expectRefusal, flat, folderWith, json, outcomeOf, start } from "../cli/support.js";
import { muddle, writeRowsOnly } from "../viewer/episodes.js";
import { row } from "./rows.js";

beforeAll(init);

/** Serves a path, and returns a way to send it a request exactly as written. */
async function serving(path: string) {
  const server = await serveViewer(openReplayIndex(path).replayIndex, 0);
  onTestFinished(server.close);
  return async (target: string, options: { headers?: Record<string, string>; method?: string } = {}) => {
    const [response] = await once(request(server.url, { path: target, ...options }).end(), "response");
    return { status: response.statusCode, body: await text(response) };
  };
}

/** A run of three episodes, of which the first has a replay, beside a file that is not to be served. */
function runBesideSecret(): { home: string; run: string } {
  const home = folderWith({
    "secret.json": "secret",
    "run/notes.json": "secret",
    "run/replays/task-0.r0.json": "first",
  });
  writeRowsOnly(join(home, "run"), 3);
  return { home, run: join(home, "run") };
}

describe("the viewer's server", () => {
  it("serves the listed replays and no other file", async () => {
    const { home, run } = runBesideSecret();
    const get = await serving(run);
    expect(await get("/replay?key=replays/task-0.r0.json")).toEqual({ status: 200, body: "first" });
    const keys = [
      "notes.json",
      "../secret.json",
      "%2e%2e%2fsecret.json",
      "replays/../../secret.json",
      join(home, "secret.json"),
      "%",
      "",
    ];
    for (const target of [...keys.map((key) => `/replay?key=${key}`), "/../secret.json", "/notes.json", "//"]) {
      expect(await get(target), target).toEqual({ status: 404, body: "There is no such page or episode." });
    }
    expect((await get("/replay?key=replays/task-1.r0.json")).body).toMatch(/task-1\.r0\.json: there is no such file/);
  });

  it("serves only the one replay when it is given a file", async () => {
    const replay = JSON.stringify(muddle());
    const get = await serving(join(folderWith({ "é 1.json": replay, "other.json": replay }), "é 1.json"));
    expect((await get(`/replay?key=${encodeURIComponent("é 1.json")}`)).body).toBe(replay);
    expect((await get("/replay?key=other.json")).status).toBe(404);
  });

  it("follows no link that leads out of the folder", async () => {
    const { home, run } = runBesideSecret();
    symlinkSync(join(home, "secret.json"), join(run, "replays/task-1.r0.json"));
    symlinkSync("task-0.r0.json", join(run, "replays/task-2.r0.json"));
    const get = await serving(run);
    expect(await get("/replay?key=replays/task-1.r0.json")).toEqual({
      status: 404,
      body: expect.stringContaining("leads out"),
    });
    expect((await get("/replay?key=replays/task-2.r0.json")).body).toBe("first");

    const shown = folderWith({ "own.json": JSON.stringify(muddle()) });
    symlinkSync(run, join(shown, "linked-run"));
    symlinkSync(join(home, "secret.json"), join(shown, "linked.json"));
    mkdirSync(join(shown, "half"));
    writeFileSync(join(shown, "half/manifest.json"), readFileSync(join(run, "manifest.json")));
    symlinkSync(join(run, "episodes.jsonl"), join(shown, "half/episodes.jsonl"));
    const { entries, problems } = openReplayIndex(shown).listing;
    expect(entries.map(({ key }) => key)).toEqual(["own.json"]);
    expect(problems).toEqual(Array(3).fill(expect.stringContaining("leads out")));
  });

  it("answers only to its own names, and only reads", async () => {
    const get = await serving(runBesideSecret().run);
    for (const host of ["viewer.example", "localhost.example:80", "127.0.0.1.example"]) {
      expect((await get("/episodes", { headers: { host } })).status).toBe(403);
    }
    expect((await get("/episodes", { headers: { host: "localhost:9000" } })).status).toBe(200);
    expect((await get("/episodes", { method: "POST" })).status).toBe(405);
  });

  it("lists what a run in progress has added, and lists the rest when one run is damaged", async () => {
    const home = folderWith({ "bad/manifest.json": '{"format": "cohabit-run", "version": 9}' });
    writeRowsOnly(join(home, "good"), 2);
    const get = await serving(home);
    appendFileSync(join(home, "good/episodes.jsonl"), `${JSON.stringify(row(2))}\n{"id": "hal`);
    const { entries, problems } = JSON.parse((await get("/episodes")).body);
    expect(entries).toMatchObject(
      [0, 1, 2].map((index) => ({ key: `good/replays/task-${index}.r0.json`, run: "good" })),
    );
    expect(problems).toEqual([expect.stringContaining("version 9")]);
  });
});

describe("cohabit view", () => {
  it("serves ./runs on loopback, refuses a port that is in use, and ends well on Ctrl-C", async () => {
    const home = folderWith();
    writeRowsOnly(join(home, "runs/a"), 2);
    const child = start(home, "view --json");
    onTestFinished(() => void child.kill());
    const outcome = outcomeOf(child);
    const url = new URL(JSON.parse((await once(child.stdout!, "data"))[0]).url);
    expect(url.hostname).toBe("127.0.0.1");
    expect((await (await fetch(`${url}episodes`)).json()).entries).toHaveLength(2);
    await expectRefusal(cohabit(home, `view --port ${url.port}`), /it is in use/);
    child.kill("SIGINT");
    expect((await outcome).code).toBe(0);
  });

  it("says what is wrong with a path", async () => {
    const replay = muddle();
    const home = folderWith({
      "cut.json": JSON.stringify(replay).slice(0, 999),
      "foreign.json": "{}",
      "newer.json": JSON.stringify({ ...replay, version: 2 }),
      "empty/notes.txt": "",
      "flat.yaml": flat(),
      "tasks/COTTAGE.JSON": JSON.stringify(replay.scenario),
      "page.html": "<!doctype html>",
    });
    writeRowsOnly(join(home, "run"), 2);
    for (const path of ["flat.yaml", "tasks"])
      expect(() => openReplayIndex(join(home, path))).toThrow(/is a task.*cohabit run/);
    expect(() => openReplayIndex(join(home, "run/episodes.jsonl"))).toThrow(/part of a run/);
    expect(() => openReplayIndex(join(home, "page.html"))).toThrow(/Open it in a browser/);
    await expectRefusal(cohabit(home, "view cut.json"), /cut\.json is cut short/);
    await expectRefusal(cohabit(home, "view foreign.json"), /not a cohabit-replay file/);
    await expectRefusal(cohabit(home, "export newer.json --format html --out a.html"), /version 2.*Upgrade/);
    await expectRefusal(cohabit(home, "view empty"), /holds no run and no replay/);
    await expectRefusal(cohabit(home, "view nowhere"), /no such file/);
  });

  it("is not started by run --view unless there is a terminal", async () => {
    const { code, stdout } = await cohabit(folderWith({ "flat.yaml": flat() }), "run flat.yaml --view");
    expect(code).toBe(0);
    expect(stdout).not.toContain("http://");
  });
});

describe("cohabit export --format png", () => {
  it.each([
    ["camera=orbt", /camera cannot be "orbt". Did you mean "orbit"/],
    ["agent=Zachary", /Choose from: "Ann", "Ben"/],
    ["knws=1", /no field "knws". Did you mean "knows"/],
    ["bare=true", /bare cannot be "true". Did you mean "1"/],
    ["pose=1,2", /five numbers/],
    ["tick=301", /ends at tick 300/],
  ])("refuses --show %s", async (show, why) => {
    const home = folderWith({ "a.json": JSON.stringify(muddle()) });
    await expect(pictureOf(join(home, "a.json"), { show })).rejects.toThrow(why);
  });
});

describe("cohabit export --format html", () => {
  it("skips and names every stray file, as sft does, which stops only at a damaged replay", async () => {
    const replay = JSON.stringify(muddle());
    const strays = {
      "manifest.json": '{"name": "app"}',
      "training.json": "[1]",
      "empty.json": "",
      "lines.json": "{}\n{}",
      "task.json": JSON.stringify(muddle().scenario),
      ...Object.fromEntries([..."abcdefg"].map((letter) => [`${letter}.json`, "null"])),
    };
    const home = folderWith({ ...strays, "folder.json/x": "", "good.json": replay });
    const names = [...Object.keys(strays), "folder.json"].sort();
    const namedBy = async (read: (tell: (line: string) => void) => unknown): Promise<string[]> => {
      const lines: string[] = [];
      await read((line) => lines.push(line));
      return lines.map((line) => /\w+\.json/.exec(line)[0]);
    };
    expect(
      await namedBy(async (tell) => expect((await exportedPage(home, tell)).join("")).not.toContain(home)),
    ).toEqual(names);
    expect(await namedBy((tell) => expect(listEpisodeFiles(home, tell)).toEqual([join(home, "good.json")]))).toEqual(
      names,
    );
    writeFileSync(join(home, "cut.json"), replay.slice(0, 999));
    expect(await namedBy((tell) => exportedPage(home, tell))).toContain("cut.json");
    expect(() => listEpisodeFiles(home, () => {})).toThrow(/cut\.json is cut short/);
  });

  it("holds every episode of a run, up to a limit", async () => {
    const home = folderWith({ "flat.yaml": flat() });
    await json(home, "run flat.yaml --repeats 2 --out run");
    await json(home, "export run --format html --out run.html");
    expect(readFileSync(join(home, "run.html"), "utf8").match(/ id="replay-\d"/g)).toHaveLength(2);
    writeRowsOnly(join(home, "large"), 201);
    await expectRefusal(cohabit(home, "export large --format html --out a.html"), /at most 200/);
    await expectRefusal(cohabit(home, "export run --format html --tick 3 --out a.html"), /--tick is for --format png/);
  });
});
