import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { lockFolder } from "../../server/disk/folder-lock.js";
import { folderWith, MAIN } from "../cli/support.js";

function age(folder, seconds) {
  const then = new Date(Date.now() - 1000 * seconds);
  utimesSync(join(folder, ".lock"), then, then);
}

const holderElsewhere = (folder) =>
  writeFileSync(join(folder, ".lock-holder"), JSON.stringify({ id: crypto.randomUUID(), host: "another machine" }));

describe.concurrent("a folder's lock", () => {
  it("stays with a live process however long that is blocked, and passes on once it is killed", async () => {
    const folder = folderWith();
    const script = `const { lockFolder } = await import("${pathToFileURL(join(MAIN, "../../server/disk/folder-lock.js"))}");
      await lockFolder(".", () => {});
      process.stdout.write("locked", () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));`;
    const holder = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: folder });
    try {
      await once(holder.stdout, "data");
      age(folder, 3600);
      await expect(lockFolder(folder, () => {})).rejects.toThrow(/Another run is writing/);
    } finally {
      holder.kill("SIGKILL");
    }
    await (await lockFolder(folder, () => {})).release();
    expect(readdirSync(folder)).toEqual([]);
  });

  it("is taken from another machine only after half a minute untouched", async () => {
    const folder = folderWith();
    mkdirSync(join(folder, ".lock"));
    holderElsewhere(folder);
    age(folder, 20);
    let hasWaited = false;
    const lock = await lockFolder(folder, () => {
      hasWaited = true;
      age(folder, 31);
    });
    await lock.release();
    expect(hasWaited).toBe(true);
  });

  it("stops its holder from writing as soon as another has taken it, and is then left to that one", async () => {
    const folder = folderWith();
    const lock = await lockFolder(folder, () => {});
    lock.check();
    holderElsewhere(folder);
    expect(() => lock.check()).toThrow(/Another command has taken over/);
    await lock.release();
    expect(readdirSync(folder).sort()).toEqual([".lock", ".lock-holder"]);
  });
});
