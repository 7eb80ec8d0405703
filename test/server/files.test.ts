import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseHarness } from "../../agents/harness/shipped.js";
import { WorkError, writeError } from "../../scenarios/disk/errors.js";
import { parseFile, readDocument, readReplay } from "../../server/disk/files.js";
import { InputError } from "../../sim/errors.js";
import { folderWith } from "../cli/support.js";

/** Each line holds the one before it ten times. */
const LAUGHS = Array.from({ length: 9 }, (_, i) => `- &a${i} [${Array(10).fill(i ? `*a${i - 1}` : "x")}]`).join("\n");

/** Each line holds the one before it, 40 lists deep. */
const CHAIN = Array.from(
  { length: 90 },
  (_, i) => `- &a${i} ${"[".repeat(40)}${i ? `*a${i - 1}` : "x"}${"]".repeat(40)}`,
).join("\n");

function read(name: string, contents: string | Uint8Array): unknown {
  return readDocument(join(folderWith({ [name]: contents }), name), parseHarness);
}

describe("reading a document", () => {
  it("takes a byte-order mark and CRLF, in JSON and YAML", () => {
    const clean = read("a.yaml", "name: café\n");
    expect(clean).toMatchObject({ name: "café" });
    expect(read("a b.YML", "\ufeff# mine\r\nname: café\r\n")).toEqual(clean);
    expect(read("a.yaml", "# mine\rname: café\r")).toEqual(clean);
    expect(read("a.json", '\ufeff{\r\n"name": "café"\r\n}\r\n')).toEqual(clean);
  });

  it("follows aliases and merge keys, and keeps YAML 1.1's words as words", () => {
    const text = "%YAML 1.1\n---\nname: on\nmemory: { <<: { messages: &few 3, hearsay: false }, claimTicks: *few }";
    expect(read("a.yaml", text)).toMatchObject({ name: "on", memory: { messages: 3, hearsay: false, claimTicks: 3 } });
  });

  it.each<[string, string | Uint8Array, RegExp]>([
    ["empty.json", " \n", /empty\.json is empty/],
    ["comment.yaml", "# nothing\n", /comment\.yaml is empty/],
    ["cut.json", '{"name": "ba', /cut\.json is cut short/],
    ["cut.json", '{"name":', /cut\.json is cut short/],
    ["comma.json", '{\n"name": "a",\n}', /comma\.json:3: This is not valid JSON/],
    ["nan.json", '{\r\n"name": "a",\r\n"memory":\r\nNaN\r\n}', /nan\.json:4: This is not valid JSON/],
    ["list.json", '{\n"hooks": [\n1,\n]\n}', /list\.json:4: This is not valid JSON/],
    ["remark.json", '// mine\n{"name": "a"}', /remark\.json:1: This is not valid JSON/],
    ["wide.yaml", Buffer.from("\ufeffname: a", "utf16le"), /wide\.yaml is not UTF-8/],
    ["latin.yaml", Buffer.from("name: café", "latin1"), /latin\.yaml is not UTF-8/],
    ["twice.yaml", "name: a\nname: b", /twice\.yaml:2: This is not valid YAML/],
    ["two.yaml", "name: a\n---\nname: b", /two\.yaml:2: .*several documents/],
    ["pasted.yaml", "```yaml\nname: a\n```", /pasted\.yaml starts with a Markdown fence/],
    ["space.yaml", "name:\u00a0a\nhooks: []", /space\.yaml:1: There is a no-break space/],
    ["alias.yaml", "name: *gone", /alias\.yaml:1: There is no anchor &gone/],
    ["loop.yaml", "name: a\nhooks: &a [*a]", /loop\.yaml:2: The alias \*a is inside its own anchor/],
    ["laughs.yaml", LAUGHS, /laughs\.yaml:6: .*more than 200000 values/],
    ["long.yaml", `- &a ${"a".repeat(1e6)}\n${"- *a\n".repeat(20)}`, /long\.yaml:\d+: .*more than 8000000 characters/],
    ["aliases.yaml", `- &a 1\n${"- *a\n".repeat(1001)}`, /aliases\.yaml:1002: .*more than 1000 aliases/],
    ["flow.yaml", `# deep\n${"[".repeat(1e6)}`, /flow\.yaml:2: .*nested more than 64 deep/],
    ["block.yaml", "- ".repeat(5e5), /block\.yaml:1: .*nested more than 64 deep/],
    ["deep.json", `{\n"name":\n${"[".repeat(1e6)}${"]".repeat(1e6)}}`, /deep\.json:3: .*nested more than 64 deep/],
    ["chain.yaml", CHAIN, /chain\.yaml:2: .*aliases written out, this is nested more than 64 deep/],
    ["accents.yaml", "caf\u00e9: 1\ncafe\u0301: 2", /accents\.yaml:2: .*"café" is already on line 1/],
    ["tab.yaml", "name: a\nmemory:\n\tmessages: 3", /tab\.yaml:3: .*[Tt]ab/],
    ["a.json.gz", gzipSync("{}"), /a\.json\.gz is zipped/],
    ["key.yaml", "name: a\nmemroy:\n  messages: 3", /key\.yaml:2: memroy: .*Did you mean "memory"\?/],
    ["key.json", '{\n\t"name": "a",\n\t"memroy": {}\n}', /key\.json:3: memroy: .*Did you mean "memory"\?/],
    ["word.yaml", "name: a\ntools:\n  say:\n    - found\n    - clam", /word\.yaml:5: .*Did you mean "claim"\?/],
    ["type.yaml", "name: a\r\nmemory:\r\n  messages: lots", /type\.yaml:3: memory\.messages/],
    ["foreign.json", '{"format": "other"}', /foreign\.json: This is not a cohabit-harness file/],
    ["newer.yaml", "name: a\nversion: 99", /newer\.yaml: This is version 99.*Upgrade/],
    ["large.yaml", "#".repeat(2_000_001), /large\.yaml is too large/],
  ])("says what is wrong with %s", (name, contents, message) => {
    expect(() => read(name, contents)).toThrow(message);
    expect(() => read(name, contents)).toThrow(InputError);
  });

  it("limits JSON to 64 levels, whatever brackets, quotes and backslashes its strings hold", () => {
    const path = join(folderWith(), "deep.json");
    const awkward = fc.string({ unit: fc.constantFrom(...'[]{}"\\a') });
    const levels = fc.array(fc.tuple(awkward, fc.boolean()), { minLength: 62, maxLength: 67 });
    const property = fc.property(levels, (all) => {
      const data = all.reduce<unknown>((inner, [text, isList]) => (isList ? [text, inner] : { [text]: inner }), 0);
      writeFileSync(path, JSON.stringify(data));
      if (all.length <= 64) expect(parseFile(path).data).toEqual(data);
      else expect(() => parseFile(path)).toThrow(/nested more than 64 deep/);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("refuses a missing file, a folder and a huge file", () => {
    const folder = folderWith({ "huge.json": "" });
    truncateSync(join(folder, "huge.json"), 256_000_001);
    expect(() => readReplay(join(folder, "gone.json"))).toThrow(/gone\.json: there is no such file/);
    expect(() => readReplay(folder)).toThrow(/is a folder/);
    expect(() => readReplay(join(folder, "huge.json"))).toThrow(/limit is 256 MB/);
  });
});

describe("a failed write", () => {
  it("is bad input if the place is wrong, and a failure if the disk is full", () => {
    expect(writeError("out", { code: "EACCES" })).toEqual(
      new InputError("Cannot write out: permission is denied. Choose another --out."),
    );
    expect(writeError("out", { code: "ENOSPC" })).toEqual(
      new WorkError("Cannot write out: the disk is full. Make room, then run the same command again."),
    );
  });
});
