import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { VERSION } from "../../server/process/version.js";
import { cohabit, expectRefusal, flat, folderWith } from "./support.js";

const cwd = folderWith({
  "flat.yaml": flat(),
  "walled.yaml": flat().replace("[3, 3]", "[4.1, 0.5]"),
  "twins/a.yaml": flat("twin"),
  "twins/b.yaml": flat("TWIN"),
  "late-fault/a.yaml": flat("a"),
  "late-fault/b.yaml": flat("b").replace("900", "soon"),
  "notes/todo.txt": "mine",
  "harness.yaml": "name: mine\nmemory:\n  mesages: 3\n",
  "silent.mjs": "",
  "broken.mjs": "throw new Error('no engine');",
});
const listing = (): string[] => readdirSync(cwd, { recursive: true, encoding: "utf8" }).sort();
const before = listing();

describe("the command line", () => {
  it("gives its version and help", async () => {
    expect(await cohabit(cwd, "--version")).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: "" });
    expect(await cohabit(cwd, "run --help")).toMatchObject({ code: 0, stdout: expect.stringContaining("--repeats") });
  });

  it.each<[string, RegExp]>([
    ["", /Usage: cohabit/],
    ["rnu transport", /Did you mean run\?/],
    ["run", /Name a scenario/],
    ["run transprot", /Did you mean "transport"\?/],
    ["run flat.yml", /Did you mean "flat\.yaml"\?/],
    ["run transport extra", /too many arguments/],
    ["run transport --episods 2", /Did you mean --episodes\?/],
    ["run transport --episodes 0", /whole number from 1/],
    ["run transport --episodes 2.5", /whole number from 1/],
    ["run transport --episodes 1000000 --repeats 2", /at most 1000000 episodes/],
    ["run transport --workers many", /whole number from 1 to 256/],
    ["run transport --split tst", /Did you mean "test"\?/],
    ["run transport --talk no", /Did you mean "off"\?/],
    ["run transport --track open", /scripted needs the options/],
    ["run transport --team scriptd,rhp", /Did you mean "scripted"\?/],
    ["run transport --team rhp,", /commas between them/],
    ["run transport --team rhp,rhp,rhp,rhp,rhp", /1 to 4 members/],
    ["run transport --harness bas", /Did you mean "base"\?/],
    ["run transport --harness harness.yaml", /harness\.yaml:3: memory\.mesages: .*Did you mean "messages"\?/],
    ["run transport --out=", /Give a path/],
    ["run transport --out notes", /notes holds other files/],
    ["run transport --out flat.yaml", /flat\.yaml is a file/],
    ["run transport --out flat.yaml/run", /Cannot write .*part of the path is a file/],
    ["run flat.yaml --team rhp,rhp,rhp", /flat\.yaml has places for 1 to 2 agents/],
    ["run walled.yaml", /walled\.yaml:18: agents\[0\]\.position/],
    ["run notes", /notes has no scenario in it/],
    ["run twins", /a\.yaml and .*b\.yaml both have the id "TWIN"/],
    ["run late-fault", /b\.yaml:27: limits\.ticks/],
    ["verify nowhere", /Cannot read nowhere: there is no such file/],
    ["verify notes", /holds no finished episode/],
    ["verify flat.yaml", /flat\.yaml: This is not a cohabit-replay file/],
    ["export flat.yaml --format pose --out x", /Did you mean "poses"\?/],
    ["export flat.yaml --format poses", /required option '--out/],
    ["compare notes", /at least two run folders/],
    ["compare notes twins", /notes is not a run/],
    ["compare a b --json --format csv", /both want standard output/],
    ["fork flat.yaml --out x", /required option '--decision/],
    ["bench --team nobody", /no agent named "nobody"/],
    ["bench --yardstick nowhere.mjs", /Cannot read nowhere\.mjs/],
    ["bench --yardstick silent.mjs", /silent\.mjs is no yardstick: it printed ""/],
    ["bench --yardstick broken.mjs", /broken\.mjs is no yardstick: Error: no engine/],
    ["import tdw-mat --split trian --out x", /Did you mean "train"\?/],
  ])("refuses `%s` and writes nothing", async (line, message) => {
    await expectRefusal(cohabit(cwd, line), message);
    expect(listing()).toEqual(before);
  });
});
