import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { importCommand } from "../../cli/commands/import.js";
import { checkFile, LIMITS } from "../../scenarios/partnr/file.js";
import { InputError } from "../../sim/errors.js";
import { parseScenario } from "../../sim/validation/define.js";
import { A, episode, F, is, onTop } from "./partnr-fixture.js";
import { folderWith } from "./tdw-mat-fixture.js";

const good = (episode_id: unknown) => episode([onTop(A, F)], { episode_id });
const textOf = (...episodes: unknown[]): string => JSON.stringify({ config: null, episodes }, null, 1);

function fileWith(content: string | Buffer, name = "épisodes 1.json"): string {
  const file = join(folderWith(), name);
  writeFileSync(file, content);
  return file;
}

/** Runs `import partnr`, and gives what it printed on standard output. */
async function run(file: string, out: string, ...flags: string[]): Promise<string> {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await importCommand().parseAsync(["partnr", file, "--out", out, ...flags], { from: "user" });
    return log.mock.calls.join("\n");
  } finally {
    log.mockRestore();
  }
}

const scenariosIn = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => parseScenario(JSON.parse(readFileSync(join(folder, name), "utf8"))));

describe("cohabit import partnr", () => {
  it("names an episode that it skips, and goes on", async () => {
    const bad = episode([is("levitating", A)], { episode_id: "<b>|\u001b[2J" });
    const [file, out] = [fileWith(textOf(good("1"), bad, good("3"))), folderWith()];
    const printed = await run(file, out);
    expect(printed).toMatch(/Imported: 2\. Skipped: 1\..*not comparable.*at index 1: evaluation_propositions\[0\]/s);
    expect(printed).not.toContain("\u001b");
    expect(JSON.parse(await run(file, out, "--json"))).toMatchObject({
      episodes: 3,
      imported: 2,
      tasks: { rearrange: 2 },
      skipped: [{ index: 1, id: bad.episode_id, reason: expect.stringContaining("function_name") }],
      report: join(out, "report.md"),
    });
    expect(readdirSync(out).sort()).toEqual(["partnr-000000-1.json", "partnr-000002-3.json", "report.md"]);
    const report = readFileSync(join(out, "report.md"), "utf8");
    expect(report).toContain("| 1 | \\<b\\>\\| \\[2J | evaluation");
    expect(report).not.toContain("not finished");
  });

  it("counts each warning in what it prints and in the report", async () => {
    const opened = { ...good("1"), ao_states: { [F]: { 1: 0.5 } } };
    const [file, out] = [fileWith(textOf(opened, good("2"), opened)), folderWith()];
    expect(await run(file, out)).toContain('Warning, for 2 of the episodes: "ao_states" is not read');
    expect(readFileSync(join(out, "report.md"), "utf8")).toContain('| 2 | "ao\\_states" is not read');
    expect(scenariosIn(out).map(({ note }) => note!.includes("ao_states"))).toEqual([true, false, true]);
  });

  it("fails if it could rebuild none", async () => {
    onTestFinished(() => {
      process.exitCode = undefined;
    });
    expect(await run(fileWith(textOf(episode([]))), folderWith())).toContain("No episode could be rebuilt.");
    expect(process.exitCode).toBe(1);
  });

  it("keeps repeated and unsafe ids apart, in order and inside the folder", async () => {
    const ids = ["10", "9", "9", 9, "../../up", "a/b\\c", "", null, "x".repeat(150), "日本", "A", "a"];
    const parent = folderWith();
    await run(fileWith(textOf(...ids.map(good))), join(parent, "out"));
    expect(readdirSync(parent)).toEqual(["out"]);
    expect(scenariosIn(join(parent, "out")).map(({ tags }) => tags.episode)).toEqual(ids.map((id) => `${id ?? ""}`));
  });

  it("reads the same from gzip, and with a byte-order mark and CRLF", async () => {
    const text = textOf(good("1"), good("2"));
    const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`;
    const files = [fileWith(text), fileWith(saved), fileWith(gzipSync(saved), "a.json.gz"), fileWith(gzipSync(text))];
    const results = [];
    for (const file of files) {
      const out = folderWith();
      await run(file, out);
      results.push(scenariosIn(out));
    }
    expect(results[0]![1]!.note).toContain("café");
    expect(results).toEqual(files.map(() => results[0]));
  });

  it("does not mix two files in one folder", async () => {
    const out = folderWith();
    await run(fileWith(textOf(good("1"))), out);
    await expect(run(fileWith(textOf(good("2"))), out)).rejects.toThrow(/report\.md is not from an import of/);
    expect(scenariosIn(out)).toHaveLength(1);
  });

  const whole = textOf(good("1"), good("2"));
  const damaged = gzipSync(whole).fill(0xff, 40, 60);
  it.each<[string, RegExp, string | Buffer]>([
    ["an empty file", /is empty/, ""],
    ["JSON that is cut short", /cut short/, whole.slice(0, -30)],
    ["gzip that is cut short", /cut short/, gzipSync(whole).subarray(0, -20)],
    ["damaged gzip", /damaged gzip|not valid JSON|neither UTF-8/, damaged],
    ["broken JSON", /not valid JSON, near byte \d+, after episode number 2/, `${whole.slice(0, -3)},]}`],
    ["text after the JSON", /not valid JSON/, `${whole}\n${whole}`],
    ["a code fence", /code fence/, `\`\`\`json\n${whole}\n\`\`\`\n`],
    ["a fence of tildes", /code fence/, `~~~\n${whole}\n~~~`],
    ["a fence after a sentence", /code fence/, `Here is the file:\r\n\r\n\`\`\`\r\n${whole}\r\n\`\`\``],
    ["a closing fence alone", /code fence/, `${textOf(...Array(300).fill(good("é")))}\n\`\`\`\n`],
    ["a line comment before the JSON", /has a comment/, `// val split\n${whole}`],
    ["a block comment before the JSON", /has a comment/, `\uFEFF/* val\nsplit */${whole}`],
    ["a # comment after the JSON", /has a comment/, `${whole}\n# end`],
    ["a comment inside the JSON", /near byte \d+\. It has a comment/, whole.replace("null,", "null, // unused")],
    ["broken JSON with // in a string", /Mend it there/, whole.replace("null,", 'null "a": "http://b #1",')],
    ["Python's NaN", /NaN or Infinity/, whole.replace("null,", "NaN,")],
    ["a trailing comma", /comma before a closing bracket/, `${whole.slice(0, -2)},\n}`],
    ["a table", /not a PARTNR episode file/, "id,goal\n1,2\n"],
    ["a list", /not a PARTNR episode file/, JSON.stringify([good("1")])],
    ["a file with no episodes", /not a PARTNR episode file/, textOf()],
    ["another data set's episodes", /not a PARTNR episode file/, textOf({ episode_id: "1", goals: [] })],
    ["UTF-16", /Save it as UTF-8/, Buffer.from(`\uFEFF${whole}`, "utf16le")],
    ["Latin-1", /Save it as UTF-8/, Buffer.from(whole, "latin1")],
    ["deep nesting", /nested more than 64 deep/, `{"episodes":${"[".repeat(100_000)}`],
    ["a gzip bomb of spaces", /over 4 MB/, gzipSync(`{"episodes":[${" ".repeat(20_000_000)}`)],
    ["a huge episode", /over 4 MB/, gzipSync(textOf(good("1"), good("x".repeat(5_000_000))))],
  ])("refuses %s, and writes nothing", async (_, message, content) => {
    const [file, out] = [fileWith(content), join(folderWith(), "out")];
    const refusal = await run(file, out).catch((error: unknown) => error);
    expect(refusal).toBeInstanceOf(InputError);
    expect((refusal as Error).message).toMatch(message);
    expect((refusal as Error).message).toContain(file);
    expect(existsSync(out)).toBe(false);
  });

  it("refuses a folder, a missing file, and a file past the limits on size and episodes", async () => {
    await expect(checkFile(folderWith())).rejects.toThrow(/is not a file/);
    await expect(checkFile(join(folderWith(), "none.json"))).rejects.toThrow(/no such file/);
    const file = fileWith(gzipSync(textOf(...Array.from({ length: 3000 }, () => good("1")))));
    await expect(checkFile(file, { ...LIMITS, unzippedBytes: 1_000_000 })).rejects.toThrow(/more than 1 MB unzipped/);
    await expect(checkFile(file, { ...LIMITS, episodes: 2999 })).rejects.toThrow(/more than 2999 episodes/);
    expect((await checkFile(file)).episodes).toBe(3000);
  });
});
