import fs from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../cli/support.js";

// The retrying library takes its `renameSync` when it is first imported.
const rename = vi.spyOn(fs, "renameSync");
const { writeAtomically } = await import("../../scenarios/disk/write.js");

const failure = (code: string) => (): never => {
  throw Object.assign(new Error(code), { code });
};

it.each(["EPERM", "EACCES", "EBUSY"])("replaces a file once its rename stops failing with %s", (code) => {
  const folder = folderWith({ "a.txt": "old" });
  rename.mockClear().mockImplementationOnce(failure(code)).mockImplementationOnce(failure(code));
  writeAtomically(join(folder, "a.txt"), "new");
  expect(rename).toHaveBeenCalledTimes(3);
  expect(fs.readFileSync(join(folder, "a.txt"), "utf8")).toBe("new");
});

it.each([
  ["EPERM", 5, /permission is denied/],
  ["ENOSPC", 1, /disk is full/],
])("gives up on a lasting %s after %i tries of a second, and keeps the old file", (code, tries, message) => {
  const folder = folderWith({ "a.txt": "old" });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  rename.mockClear().mockImplementation(() => {
    vi.advanceTimersByTime(1000);
    failure(code)();
  });
  expect(() => writeAtomically(join(folder, "a.txt"), "new")).toThrow(message);
  expect(rename).toHaveBeenCalledTimes(tries);
  expect(fs.readdirSync(folder)).toEqual(["a.txt"]);
  expect(fs.readFileSync(join(folder, "a.txt"), "utf8")).toBe("old");
});
