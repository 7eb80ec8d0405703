import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { AUTOMATIC } from "../../server/live/protocol.js";
import { readMarks } from "../../server/viewer/preferences.js";
import { openReplayIndex, ReplayIndex } from "../../server/viewer/replay-index.js";
import { serveViewer } from "../../server/viewer/serve.js";
import { init, type Replay } from "../../sim/index.js";
import { readDemonstrations } from "../../trainer/demonstrations.js";
import { readPreferences } from "../../trainer/preferences.js";
import { cohabit, expectRefusal, folderWith, json } from "../cli/support.js";
import { hosted } from "../server/live/support.js";
import { cottage, play, type Step, writeRowsOnly } from "../viewer/episodes.js";

/** Root may write anywhere, so a folder's mode is not enough to make it read-only. */
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const openSync: typeof fs.openSync = (path, ...rest) => {
    const isLocked = `${path}`.endsWith("preferences.jsonl") && !(fs.statSync(join(`${path}`, "..")).mode & 0o200);
    if (isLocked) throw Object.assign(new Error("denied"), { code: "EACCES" });
    return fs.openSync(path, ...rest);
  };
  return { ...fs, openSync };
});

let replays: Record<string, Replay>;

beforeAll(async () => {
  await init();
  const goal = { propositions: [{ predicate: "is_delivered", objects: ["apple"] }], dropOff: { furniture: "bed" } };
  const task = cottage(undefined, { goal, limits: { ticks: 450 } });
  const byBen = (steps: Step[], scenario = task): Replay => ({
    ...play(scenario, [["Done[]"], steps]),
    team: [{ policy: "idle" }, { policy: "person", player: "Maya" }],
  });
  const good = byBen([
    "Talk[I am off.]",
    "Grasp[ghost]",
    "Grasp[apple]",
    ["Navigate[hall]", { policyVersion: AUTOMATIC }],
    "Navigate[bed]",
  ]);
  replays = {
    "good.json": good,
    "bad.json": byBen(["Talk[I am off.]", "Grasp[ghost]", "Grasp[quince]", "Done[]"]),
    "cut.json": { ...good, interrupted: { reason: "left", agent: "Ben" } },
    "agents.json": { ...good, team: [{ policy: "idle" }, { policy: "scripted" }] },
    "other.json": byBen(["Done[]"], cottage(undefined, { instruction: "Rest." })),
  };
});

const shelved = (): string =>
  folderWith(Object.fromEntries(Object.entries(replays).map(([name, replay]) => [name, JSON.stringify(replay)])));
const rowsIn = (...path: string[]) =>
  readFileSync(join(...path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const named = (key: string) => ({ key, hash: replays[key]?.result.hash ?? "0" });

function marker(url: string) {
  const post = (body: unknown, headers = {}) =>
    fetch(new URL("preference", url), {
      method: "POST",
      headers: { "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  const mark = (a: string, b: string, better: string | null) => post({ a: named(a), b: named(b), better });
  const read = async (a: string, b: string) =>
    (await (await fetch(new URL(`preference?a=${a}&b=${b}`, url))).json()).better;
  return { post, mark, read };
}

async function viewed(folder = shelved()) {
  const server = await serveViewer(openReplayIndex(folder).replayIndex, 0);
  onTestFinished(() => server.close());
  return { folder, file: join(folder, "preferences.jsonl"), ...marker(server.url) };
}

describe("demonstrations", () => {
  it("are the episodes with a person in them, and an interrupted one is neither a success nor a failure", () => {
    const found = [...readDemonstrations(shelved())];
    expect(found.map(({ file, outcome }) => `${basename(file)} ${outcome}`)).toEqual([
      "bad.json failure",
      "cut.json interrupted",
      "good.json success",
      "other.json failure",
    ]);
    const commands = found[2].decisions.map(({ command }) => command).filter((command) => command !== "Continue[]");
    expect(commands).toEqual(["Talk[I am off.]", "Grasp[ghost]", "Grasp[apple]", "Navigate[bed]"]);
  });

  it("are exported without the partner's decisions, the page's, or those that were refused", async () => {
    const folder = shelved();
    await json(folder, "export . --format sft --people --successful --out rows.jsonl");
    const rows = rowsIn(folder, "rows.jsonl");
    const actions = rows.map(({ completion }) => completion[0].content).filter((text) => !text.includes("Continue[]"));
    expect(actions).toEqual(["Action: Talk[I am off.]", "Action: Grasp[apple]", "Action: Navigate[bed]"]);
    expect(rows.filter(({ prompt }) => !prompt[0].content.startsWith("You are Ben"))).toEqual([]);
    await expectRefusal(
      cohabit(folder, "export agents.json --format sft --people --out x"),
      /no decision that a person made/,
    );
    await expectRefusal(cohabit(folder, "export cut.json --format sft --successful --out x"), /no decision to export/);
  });
});

describe("preferences", () => {
  it("are added to a file, where the last mark of a pair counts, whichever way round", async () => {
    const { folder, file, mark, read } = await viewed();
    expect(await read("good.json", "bad.json")).toBe(null);
    await mark("good.json", "bad.json", "b");
    const first = readFileSync(file, "utf8");
    expect(JSON.parse(first)).toEqual({
      format: "cohabit-preference",
      version: 1,
      time: expect.any(String),
      a: named("good.json"),
      b: named("bad.json"),
      better: "b",
    });
    appendFileSync(file, first.slice(0, 50));
    await mark("bad.json", "good.json", "b");
    expect([await read("good.json", "bad.json"), await read("bad.json", "good.json")]).toEqual(["a", "b"]);
    expect(readFileSync(file, "utf8").startsWith(first)).toBe(true);
    const { preferences } = readPreferences(folder);
    expect(preferences.map(({ better, worse }) => [basename(better), basename(worse)])).toEqual([
      ["good.json", "bad.json"],
    ]);
    await mark("good.json", "bad.json", null);
    expect(readPreferences(folder).preferences).toEqual([]);
  });

  it("are the same from a run, its parent and its replays, wherever they were stored", () => {
    const home = folderWith({ "served/preferences.jsonl": '{"prompt": []}\n' });
    for (const run of ["one", "two"]) {
      writeRowsOnly(join(home, run), 3);
      mkdirSync(join(home, run, "replays"));
      for (const task of [0, 1, 2]) writeFileSync(join(home, run, `replays/task-${task}.r0.json`), "");
    }
    const { hash } = openReplayIndex(home).listing.entries[0];
    const store = (folder: string, year: number, prefixes: string[], better: string | null): void => {
      const [a, b] = prefixes.map((prefix) => ({ key: `${prefix}.r0.json`, hash }));
      const line = { format: "cohabit-preference", version: 1, time: `${year}-01-01T00:00:00.000Z`, a, b, better };
      appendFileSync(join(home, folder, "preferences.jsonl"), `${JSON.stringify(line)}\n`);
    };
    const winners = (): string[][] =>
      ["", "one"].map((folder) =>
        readPreferences(join(home, folder)).preferences.map(({ better }) => basename(better)),
      );
    store("one", 2001, ["replays/task-0", "replays/task-1"], "a");
    expect(winners()).toEqual([["task-0.r0.json"], ["task-0.r0.json"]]);
    store("", 2002, ["one/replays/task-1", "one/replays/task-0"], "a");
    expect(winners()).toEqual([["task-1.r0.json"], ["task-1.r0.json"]]);
    expect(new ReplayIndex(join(home, "one/replays")).marks()).toMatchObject([{ a: { key: "task-1.r0.json" } }]);
    store("one/replays", 2003, ["task-0", "task-1"], null);
    expect(winners()).toEqual([[], []]);
    store("", 2004, ["one/replays/task-2", "two/replays/task-2"], "a");
    store("", 2004, ["two/replays/task-0", "two/replays/task-1"], "tie");
    expect(readPreferences(join(home, "one"))).toEqual({ preferences: [], stale: [], acrossRuns: 1 });
    writeRowsOnly(join(home, "served/three"), 1);
    expect(readPreferences(join(home, "served/three")).preferences).toEqual([]);
  });

  it("are taken by cohabit serve too", async () => {
    const out = shelved();
    const { url } = await hosted({ out });
    await fetch(`${url}/episodes`);
    expect((await marker(url).mark("good.json", "bad.json", "tie")).status).toBe(200);
    expect(readPreferences(out).preferences).toMatchObject([{ isTie: true }]);
  });

  it("are refused from another site, when large or many, and for what is unlisted, changed or interrupted", async () => {
    const { file, post, mark } = await viewed();
    const good = { a: named("good.json"), b: named("bad.json"), better: "a" };
    const refusals = [
      [post(good, { Origin: "http://localhost:1" }), 403, /another Origin/],
      [post(good, { "Content-Type": "text/plain" }), 415, /application\/json/],
      [post({ ...good, more: "x".repeat(8000) }), 413, /8000 bytes/],
      [post({ ...good, better: "both" }), 400, /better/],
      [post({ ...good, b: { key: "bad.json", hash: "0" } }), 400, /has changed/],
      [mark("good.json", "../good.json", "a"), 400, /not among these episodes/],
      [mark("good.json", "good.json", "a"), 400, /two different/],
      [mark("bad.json", "cut.json", "a"), 400, /was interrupted/],
    ] as const;
    for (const [asked, status, why] of refusals) {
      expect([(await asked).status, await (await asked).text()]).toEqual([status, expect.stringMatching(why)]);
    }
    expect(existsSync(file)).toBe(false);
    const flood = await Promise.all(Array.from({ length: 200 }, () => post(good)));
    expect(new Set(flood.map(({ status }) => status))).toEqual(new Set([200, 429]));
  });

  it("say why they cannot be saved, and follow no link", async () => {
    const { folder, file, mark } = await viewed();
    const complaint = async (): Promise<string> => (await mark("good.json", "bad.json", "a")).text();
    chmodSync(folder, 0o555);
    expect(await complaint()).toMatch(/^Your mark was not saved: .* is read-only\. View a copy/);
    chmodSync(folder, 0o755);
    mkdirSync(file);
    expect(await complaint()).toContain("is a folder");
    rmSync(file, { recursive: true });
    const elsewhere = join(folderWith(), "elsewhere");
    symlinkSync(elsewhere, file);
    expect(await complaint()).toContain("is a symbolic link");
    expect(existsSync(elsewhere)).toBe(false);
  });

  it("are read alike from a file that an editor has saved, and a foreign or newer line is named", async () => {
    const { file, mark } = await viewed();
    await mark("good.json", "bad.json", "a");
    const [text, marks] = [readFileSync(file, "utf8"), readMarks(file)];
    writeFileSync(file, `\uFEFF${text.replace("\n", "\r\n\r\n")}`);
    expect(readMarks(file)).toEqual(marks);
    for (const [line, why] of [
      [text.replace('"version":1', '"version":2'), /preferences.jsonl:2: This is version 2/],
      ['{"id":1}', /:2: This is not a cohabit-preference/],
      ["good,bad", /:2: This line is not JSON/],
    ] as const) {
      writeFileSync(file, text + line);
      expect(() => readMarks(file)).toThrow(why);
    }
  });

  it("are exported where two episodes part, with an account of the marks that gave no row", async () => {
    const { folder, mark } = await viewed();
    await expectRefusal(cohabit(folder, "export . --format preferences --out rows.jsonl"), /has no preference/);
    await mark("bad.json", "good.json", "b");
    await mark("good.json", "other.json", "a");
    await mark("bad.json", "other.json", "tie");
    await mark("agents.json", "bad.json", "a");
    writeFileSync(join(folder, "agents.json"), JSON.stringify(replays["other.json"]));
    const { stderr } = await cohabit(folder, "export . --format preferences --out rows.jsonl");
    expect(stderr).toContain('Left out: "agents.json" has changed');
    expect(stderr).toContain('No row from "good.json" and "other.json": they play different tasks.');
    expect(stderr).toMatch(/Marks: 4. Used: 1. Ties: 1. Out of date: 1. With no prompt .*: 1. Rows: 1./);
    expect(rowsIn(folder, "rows.jsonl")).toEqual([
      {
        prompt: [
          { role: "system", content: expect.stringContaining("You are Ben") },
          { role: "user", content: expect.stringContaining("ghost") },
        ],
        chosen: [{ role: "assistant", content: "Action: Grasp[apple]" }],
        rejected: [{ role: "assistant", content: "Action: Grasp[quince]" }],
      },
    ]);
    await expectRefusal(cohabit(folder, "export . --format preferences --out preferences.jsonl"), /would be lost/);
  });
});
