import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cohabit, expectRefusal, flat, folderWith, json, readJson } from "./support.js";

/** Only Ann knows the goal, and only Ben can handle things. */
const SECRET = flat()
  .replace("is_delivered, objects: [apple]", "is_on_top, objects: [apple], targets: [bed]")
  .replace("  dropOff: { furniture: bed }", "secrets: [{ knownTo: [Ann], propositions: [0] }]")
  .replace(/skills: &all .*/, "skills: [Talk, Wait, Done]")
  .replace("*all", "[Explore, Rearrange, Talk, Wait, Done]");

/** Ann names the place, and Ben carries the apple to whatever he hears. */
const PAIR = `export default ({ observation: { self, tick, doing, messages, objects }, state }) => {
  if (self.name === "Ann") return tick === 0 ? "Talk[bed]" : "Done[]";
  const place = state ?? messages[0]?.text;
  const next = !place ? "Wait[]" : objects.length === 0 ? "Explore[kitchen]" : tick < 450 ? \`Rearrange[apple, on, \${place}]\` : "Done[]";
  return { command: doing ? "Continue[]" : next, state: place };
};`;

const trio = (id) => flat(id).replace("goal:", "  - { name: Cy, position: [7, 3], skills: *all, hears: [Ben] }\ngoal:");

describe("controls", () => {
  it("finds that a secret needs both agents and talk, for a team file of modules, and resumes", async () => {
    const cwd = folderWith({ "task.yaml": SECRET, "pair.mjs": PAIR, "team.yaml": "seats: [js:pair.mjs, js:pair.mjs]" });
    const line = "controls task.yaml --team team.yaml --repeats 6 --out out";
    const { rows, conclusion } = await json(cwd, line);
    expect(conclusion).toBe("These tasks need Ann, Ben and talk.");
    expect(rows.slice(0, 5).map(({ name, verdict, passes }) => [name, verdict, passes.passAllK.mean])).toEqual([
      ["team", null, 1],
      ["idle-1", "needed", 0],
      ["idle-2", "needed", 0],
      ["talk-off", "needed", 0],
      ["talk-swapped", "needed", 0],
    ]);
    expect(readJson(rows[5].folder, "manifest.json").conditions).toEqual({ talk: "off", shareSecrets: true });
    expect(rows.slice(6).map(({ kind }) => kind)).toEqual(["oracle", "random", "greedy"]);

    await expectRefusal(cohabit(cwd, line), /add --resume/);
    const { stdout, stderr } = await cohabit(cwd, `${line} --resume`);
    expect(stderr.match(/already has 6 of the 6/g)).toHaveLength(9);
    expect(stdout).toMatch(/pass@6 +pass\^6\nthe team +1\.000/);
    expect(await json(cwd, "verify out")).toMatchObject({ ok: true });
  });

  it("fills every seat of a cooperative task, and puts the conditions on every row", async () => {
    const cwd = folderWith({ "task.yaml": trio("a") });
    const { team, rows, conclusion } = await json(cwd, "controls task.yaml --ticks 30 --sight partial");
    expect(team).toBe("scripted,scripted,scripted");
    expect(rows.map(({ title }) => title)).toContain("Cy idle");
    for (const { folder } of rows) expect(readJson(folder, "manifest.json").conditions.ticks).toBe(30);
    expect(conclusion).toMatch(/^There are too few tasks/);
  });

  it("refuses what it cannot do before it plays anything", async () => {
    const cwd = folderWith({ "in/a.yaml": trio("a"), "in/b.yaml": flat("b"), "out/greedy/notes.txt": "mine" });
    await expectRefusal(cohabit(cwd, "controls in/b.yaml --talk off"), /Leave out --talk/);
    await expectRefusal(cohabit(cwd, "controls in"), /a\.yaml needs all its 3 agents/);
    await expectRefusal(cohabit(cwd, "controls in/b.yaml --out in/a.yaml"), /is a file/);
    await expectRefusal(cohabit(cwd, "controls in/b.yaml --out out"), /holds other files/);
    expect(readdirSync(join(cwd, "out"))).toEqual(["greedy"]);
    const { parts } = await json(cwd, "controls in/b.yaml --team llm:m,scripted --dry-run");
    expect(parts.map(({ name }) => name.split(",")[0])).toEqual(["team", "idle-2", "talk-off", "talk-swapped"]);
    expect(existsSync(join(cwd, "runs"))).toBe(false);
  });
});

describe("cross-play", () => {
  it("plays every ordered pair, with the partner in all further seats", async () => {
    const cwd = folderWith({ "task.yaml": trio("a") });
    const line = "cross-play task.yaml --agents greedy,idle";
    const { runs, crossPlay } = await json(cwd, line);
    const teams = ["greedy,greedy,greedy", "greedy,idle,idle", "idle,greedy,greedy", "idle,idle,idle"];
    expect(runs.map(({ team }) => team)).toEqual(teams);
    expect(crossPlay.cells.flat().map(({ scores }) => scores.success.mean)).toEqual([1, 1, 1, 0]);
    expect((await cohabit(cwd, line)).stdout).toMatch(
      /^Cross-play: success.*\n +greedy +idle\n.*\nidle +1\.000 +0\.000/,
    );
  });

  it.each(["scripted", "idle,scripted,idle"])("refuses --agents %s", (agents) =>
    expectRefusal(cohabit(folderWith(), `cross-play transport --agents ${agents}`), /two or more agents, each once/),
  );
});
