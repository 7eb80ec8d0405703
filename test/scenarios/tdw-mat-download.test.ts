import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { downloadTdwMat } from "../../scenarios/tdw-mat/download.js";
import { importTdwMat } from "../../scenarios/tdw-mat/import.js";
import { InputError } from "../../sim/errors.js";
import { bytesOf, DATASET, fixtureFiles, folderWith, MODELS_FILE, serve } from "./tdw-mat-fixture.js";

const files = fixtureFiles();
const split = "train";
const checksums = Object.fromEntries(
  Object.entries(files).map(([path, content]) => [path, createHash("sha256").update(bytesOf(content)).digest("hex")]),
);

describe("downloading TDW-MAT", () => {
  it("fetches each file once, into a folder that imports as the clones do", async () => {
    const [clones, to] = [folderWith(files), folderWith()];
    const { mirror, requests } = await serve(clones);
    const download = await downloadTdwMat({ to, split, mirror: `${mirror}/`, checksums });
    expect(requests.toSorted()).toEqual(Object.keys(files).sort());
    expect(download).toEqual({ fetched: requests, reused: [], unchecked: [] });
    expect(await importTdwMat({ from: to, split })).toEqual(await importTdwMat({ from: clones, split }));
  });

  it("reuses sound files and replaces a damaged one", async () => {
    const to = folderWith(files);
    writeFileSync(join(to, MODELS_FILE), "{}");
    const { mirror, requests } = await serve(folderWith(files));
    await downloadTdwMat({ to, split, mirror, checksums });
    expect(requests).toEqual([MODELS_FILE]);
    expect(readFileSync(join(to, MODELS_FILE), "utf8")).toBe(files[MODELS_FILE]);
  });

  it("refuses a file with the wrong checksum, and does not save it", async () => {
    const to = folderWith();
    const { mirror } = await serve(folderWith({ ...files, [MODELS_FILE]: "{}" }));
    const error = await downloadTdwMat({ to, split, mirror, checksums }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/models_core\.json is not the pinned file/);
    expect(existsSync(join(to, MODELS_FILE))).toBe(false);
  });

  it("tries again after a server error and after a body that is cut short", async () => {
    let attempts = 0;
    const { mirror } = await serve(folderWith(files), (path, response) => {
      if (path !== MODELS_FILE || ++attempts > 2) return false;
      if (attempts === 1) response.writeHead(503).end();
      else response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy());
      return true;
    });
    const { fetched } = await downloadTdwMat({ to: folderWith(), split, mirror, checksums });
    expect(attempts).toBe(3);
    expect(fetched).toContain(MODELS_FILE);
  });

  it.each([
    [404, 1],
    [500, 4],
  ])("gives up on HTTP %i after %i in all, naming the address", async (status, attempts) => {
    const { mirror, requests } = await serve(folderWith(), (_, response) => Boolean(response.writeHead(status).end()));
    const download = downloadTdwMat({ to: folderWith(), split, mirror, checksums });
    await expect(download).rejects.toThrow(new RegExp(`Could not download ${mirror}/.*test_env.json: HTTP ${status}`));
    expect(requests).toHaveLength(attempts);
  });

  it("lists the files that have no checksum, and never reuses them", async () => {
    const madeUp = fixtureFiles("test");
    const { mirror } = await serve(folderWith(madeUp));
    const { fetched, unchecked } = await downloadTdwMat({ to: folderWith(madeUp), split: "test", mirror, checksums });
    const episodeFiles = Object.keys(madeUp).filter((path) => path.startsWith(`${DATASET}/dataset_test/`));
    expect(unchecked.toSorted()).toEqual(episodeFiles.sort());
    expect(fetched).toEqual(unchecked);
  });

  it("refuses a mirror that is not a web address, and a cache that is not a folder", async () => {
    await expect(downloadTdwMat({ to: folderWith(), split, mirror: "my mirror" })).rejects.toThrow(/not a web address/);
    const { mirror } = await serve(folderWith(files));
    const to = join(folderWith({ file: "" }), "file");
    await expect(downloadTdwMat({ to, split, mirror })).rejects.toThrow(/Cannot write .*--cache/);
  });
});
