import { describe, expect, it } from "vitest";
import { readManifest, readRows } from "../../server/formats/run-folder.js";
import { batchesByHouse } from "../../server/runs/play-all.js";
import { folderWith } from "../cli/support.js";
import { row } from "./rows.js";

const withRows = (rows: readonly object[], tail = ""): string =>
  folderWith({ "episodes.jsonl": rows.map((item) => `${JSON.stringify(item)}\r\n`).join("") + tail });

describe("a run folder", () => {
  it("lists episodes in order, by their latest rows, without a torn last line", () => {
    const folder = withRows([row(1), row(0, { repeat: 1 }), row(0), row(1, { hash: "later" })], '{"id":"ta');
    expect(readRows(folder)).toEqual([row(0), row(0, { repeat: 1 }), row(1, { hash: "later" })]);
  });

  it("refuses a row whose replay is elsewhere", () => {
    expect(() => readRows(withRows([row(0), row(1, { replay: "../other.json" })]))).toThrow(/jsonl:2: replay/);
  });

  it("refuses a manifest from a later version", () => {
    const folder = folderWith({ "manifest.json": '{"format": "cohabit-run", "version": 2}' });
    expect(() => readManifest(folder)).toThrow(/version 2 of the cohabit-run format/);
  });
});

describe("dealing jobs", () => {
  it("keeps each worker to its own houses, shares the last one, and deals each job once", () => {
    const house = (index: number, count: number) =>
      Array.from({ length: count }, (_, repeat) => ({ task: { index, family: "any", split: "val" }, repeat }));
    const hand = batchesByHouse([house(0, 100), house(1, 20), house(2, 5)]);
    const workers = [hand(), hand()].map((batches) => ({ batches, jobs: [] }));
    for (let turn = 0; turn < 20; turn++)
      for (const { batches, jobs } of workers) jobs.push(...(batches.next().value ?? []));
    expect(workers.map(({ jobs }) => [...new Set(jobs.map(({ task }) => task.index))])).toEqual([[0], [1, 2, 0]]);
    const dealt = workers.flatMap(({ jobs }) => jobs);
    expect([dealt.length, new Set(dealt).size]).toEqual([125, 125]);
  });
});
