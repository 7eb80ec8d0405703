import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { importCommand } from "../../cli/commands/import.js";
import { parseScenario } from "../../sim/validation/define.js";
import { fixtureFiles, folderWith, serve } from "./tdw-mat-fixture.js";

const SCENARIO_FILES = ["tdw-mat-train-00-4a_0_1-stuff.json", "tdw-mat-train-01-4a_0_1-food.json"];

/** Runs `import tdw-mat`, and gives what it printed on standard output. */
async function run(...flags: string[]): Promise<string> {
  const command = importCommand();
  command.commands[0]!.exitOverride().configureOutput({ writeErr: () => {} });
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const progress = vi.spyOn(console, "error").mockImplementation(() => {});
  try {
    await command.parseAsync(["tdw-mat", ...flags], { from: "user" });
    return log.mock.calls.join("\n");
  } finally {
    log.mockRestore();
    progress.mockRestore();
  }
}

describe("cohabit import tdw-mat", () => {
  it("writes scenarios and a report, again if asked, and leaves other files alone", async () => {
    const out = folderWith({ "notes.txt": "mine" });
    const flags = ["--from", folderWith(fixtureFiles()), "--split", "train", "--out", out];
    expect(await run(...flags)).toContain("Episodes: 2. Furnished houses: 1. Objects: 10. Targets: 3.");
    const { episodes, files } = JSON.parse(await run(...flags, "--json"));
    expect(readdirSync(out).sort()).toEqual(["notes.txt", "report.md", ...SCENARIO_FILES]);
    expect(files.scenarios).toEqual(SCENARIO_FILES.map((name) => join(out, name)));
    expect(parseScenario(JSON.parse(readFileSync(files.scenarios[1], "utf8"))).id).toBe(episodes[1].id);
    expect(readFileSync(files.report, "utf8")).toContain("| Bob |");
  });

  it.each(["# My results\n", "# TDW-MAT import: test\n"])("writes nothing beside the report %j", async (report) => {
    const out = folderWith({ "report.md": report });
    const flags = ["--from", folderWith(fixtureFiles()), "--split", "train", "--out", out];
    await expect(run(...flags)).rejects.toThrow(/report\.md is not from an import of the train split/);
    expect(readdirSync(out)).toEqual(["report.md"]);
    expect(readFileSync(join(out, "report.md"), "utf8")).toBe(report);
  });

  it("holds a mirror to the pinned checksums", async () => {
    const { mirror } = await serve(folderWith(fixtureFiles()));
    const out = folderWith();
    const flags = ["--download", "--mirror", mirror, "--cache", folderWith(), "--split", "train", "--out", out];
    await expect(run(...flags)).rejects.toThrow(/test_env\.json is not the pinned file/);
    expect(readdirSync(out)).toEqual([]);
  });

  it("needs one source, and a folder to write in", async () => {
    const from = folderWith({ ...fixtureFiles(), file: "" });
    const { mirror } = await serve(from);
    const flags = ["--split", "train", "--out", join(from, "file")];
    await expect(run(...flags)).rejects.toThrow(/--from DIR .* or --download/);
    await expect(run(...flags, "--from", from, "--download", "--mirror", mirror)).rejects.toThrow(
      /cannot be used with/,
    );
    await expect(run(...flags, "--from", from)).rejects.toThrow(/Cannot write .*--out/);
  });
});
