import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, vi } from "vitest";
import { readRun } from "../../server/formats/run-folder.js";
import { describeWith } from "../support/needs.js";
import { cohabit, expectRefusal, flat, folderWith, hashesOf, json, MAIN, outcomeOf, start } from "./support.js";

const LONG_RUN = "run flat.yaml --team random,random --repeats 100000 --out run";

/** A replay that is written again is a new file. */
function replayStamps(cwd: string): Record<string, string> {
  const folder = join(cwd, "run", "replays");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const stampOf = (name: string): string => {
    const { ino, mtimeMs } = statSync(join(folder, name));
    return `${ino} ${mtimeMs}`;
  };
  return Object.fromEntries(names.map((name) => [name, stampOf(name)]));
}

function untilReplays(cwd: string, count: number): Promise<void> {
  const isThere = (): boolean => Object.keys(replayStamps(cwd)).length >= count;
  return vi.waitUntil(isThere, { timeout: 100_000, interval: 10 }).then(() => {});
}

/** Throws if any line is not JSON. */
function listedIds(cwd: string): string[] {
  const lines = readFileSync(join(cwd, "run", "episodes.jsonl"), "utf8").split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line).id);
}

describe("resuming a run", () => {
  it.each([1, 2])("loses no episode to SIGKILL with %i workers", async (workers) => {
    const cwd = folderWith({ "flat.yaml": flat() });
    const child = start(cwd, `${LONG_RUN} --workers ${workers}`);
    const killed = outcomeOf(child);
    await untilReplays(cwd, 20).finally(() => child.kill("SIGKILL"));
    expect((await killed).code).toBeNull();
    const before = replayStamps(cwd);
    const repeats = Object.keys(before).length + 40;
    const line = `run flat.yaml --team random,random --repeats ${repeats}`;
    const resumed = await json(cwd, `${line} --out run`);
    expect(replayStamps(cwd)).toMatchObject(before);
    expect(listedIds(cwd)).toHaveLength(repeats);
    expect(hashesOf(resumed)).toEqual(hashesOf(await json(cwd, `${line} --out fresh`)));
  });

  it("mends a torn row, a missing row, and short or missing replays, and extends the run", async () => {
    const cwd = folderWith();
    const first = await json(cwd, "run transport-small --episodes 5 --out run");
    const [lost, short] = first.episodes;
    const rows = join(cwd, "run", "episodes.jsonl");
    const lines = readFileSync(rows, "utf8").split("\n");
    writeFileSync(rows, `${lines.slice(0, 3).join("\n")}\n${lines[3]!.slice(0, 50)}`);
    rmSync(lost!.replay);
    truncateSync(short!.replay, 100);
    const leftover = join(cwd, "run", "replays", `.cohabit-${crypto.randomUUID()}.tmp`);
    writeFileSync(leftover, "{");
    const { [`${short!.id}.json`]: _, ...whole } = replayStamps(cwd);

    const second = await json(cwd, "run transport-small --episodes 7 --out run");
    expect(second.episodes.slice(0, 5)).toEqual(first.episodes);
    expect(replayStamps(cwd)).toMatchObject(whole);
    expect(new Set(listedIds(cwd)).size).toBe(7);
    expect(existsSync(leftover)).toBe(false);
    expect(await json(cwd, "verify run")).toEqual({ ok: true, replays: 7, failures: [] });

    expect((await json(cwd, "run transport-small --episodes 2 --out run")).episodes).toHaveLength(2);
    expect(readRun(join(cwd, "run")).manifest.episodes).toBe(7);
  });

  it("refuses a second run while one is writing, and stops tidily on Ctrl-C", async () => {
    const cwd = folderWith({ "flat.yaml": flat() });
    const child = start(cwd, `${LONG_RUN} --workers 1`);
    const stopped = outcomeOf(child);
    try {
      await untilReplays(cwd, 1);
      await expectRefusal(cohabit(cwd, LONG_RUN), /Another run is writing to run/);
    } finally {
      child.kill("SIGINT");
    }
    const { code, stderr } = await stopped;
    const saved = Object.keys(replayStamps(cwd)).length;
    expect(code).toBe(130);
    expect(stderr).toContain(`with ${saved} of 100000 episodes saved in run. Run the same command again`);
    expect(listedIds(cwd)).toHaveLength(saved);
    expect(existsSync(join(cwd, "run", ".lock"))).toBe(false);
  });

  it("refuses other terms in the same folder, says what differs, and changes nothing", async () => {
    const cwd = folderWith({ "flat.yaml": flat(), "same.yaml": "name: base\nmemory: { messages: 3 }" });
    await json(cwd, "run flat.yaml --out run");
    const before = readRun(join(cwd, "run"));
    const refuse = (line: string, message: RegExp) => expectRefusal(cohabit(cwd, `${line} --out run`), message);
    await refuse("run flat.yaml --team rhp --seed 4", /team was scripted,scripted and is now rhp; the seed was 0 and/);
    await refuse("run transport-small", /scenario was flat\.yaml and is now transport-small-v1 \(val\)/);
    await refuse("run flat.yaml --harness same.yaml", /contents of the harness base, or the laws, have changed/);
    writeFileSync(join(cwd, "flat.yaml"), `# Only a comment\n${flat()}`);
    await json(cwd, "run flat.yaml --out run");
    writeFileSync(join(cwd, "flat.yaml"), flat().replace("900", "800"));
    await refuse("run flat.yaml", /scenario in flat\.yaml has changed/);
    expect(readRun(join(cwd, "run"))).toEqual(before);
  });
});

describeWith(
  "a run that cannot write any more",
  "a POSIX shell",
  existsSync("/bin/sh") ? "/bin/sh" : undefined,
  (sh) => {
    // A limit on the size of a file cuts a write short, as a full disk does. It counts blocks of 512 bytes.
    it.each([
      { blocks: 16, workers: 2, repeats: 20, file: /flat(\.r\d+)?\.json/ },
      { blocks: 60, workers: 1, repeats: 250, file: /episodes\.jsonl/ },
    ])("stops with a message at $file, and can be finished", async ({ blocks, workers, repeats, file }) => {
      const cwd = folderWith({ "flat.yaml": flat() });
      const line = `run flat.yaml --repeats ${repeats} --workers ${workers} --out run`;
      const limited = ["-c", `ulimit -f ${blocks} && exec "$@"`, "sh", process.execPath, MAIN, ...line.split(" ")];
      const { code, stderr } = await outcomeOf(spawn(sh, limited, { cwd }));
      expect(stderr).toMatch(
        /^error: Cannot write .* size limit\. Make room, then run the same command again\.\nStopped/,
      );
      expect(stderr).toMatch(file);
      expect(code).toBe(1);
      for (const name of readdirSync(join(cwd, "run", "replays"))) {
        expect(JSON.parse(readFileSync(join(cwd, "run", "replays", name), "utf8")).format).toBe("cohabit-replay");
      }
      await json(cwd, line);
      expect(listedIds(cwd)).toHaveLength(repeats);
    });

    it("outlives the limit's signal, however late it comes", async () => {
      const script = `await import(${JSON.stringify(pathToFileURL(join(MAIN, "../../server/runs/writer.js")))});
        process.kill(process.pid, "SIGXFSZ");
        setTimeout(() => {}, 200);`;
      expect((await outcomeOf(spawn(process.execPath, ["--input-type=module", "-e", script]))).code).toBe(0);
    });
  },
);
