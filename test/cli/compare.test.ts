import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import type { Comparison } from "../../trainer/compare.js";
import { cohabit, expectRefusal, flat, folderWith, json } from "./support.js";

const cwd = folderWith({
  "in/a.yaml": flat("a", "=SUM(A1)"),
  "in/b.yaml": flat("b", "<b>|[x](y)\u001b[2J"),
});

beforeAll(async () => {
  await json(cwd, "run in --team idle --out solo");
  await json(cwd, "run in --out pair");
});

describe("cohabit compare", () => {
  it("pairs the runs, and gives the efficiency improvement and each task", async () => {
    const { overall, groups } = await json<Comparison>(cwd, "compare solo pair");
    expect(overall[1]).toMatchObject({
      difference: { pairs: 2, scores: { progress: { mean: 1 } } },
      efficiency: { mean: 1, solo: "idle" },
    });
    expect(groups).toHaveLength(2);
    const { stdout } = await cohabit(cwd, "compare solo pair");
    expect(stdout).toMatch(/each run minus idle[\s\S]*progress +\+1\.000 \[[\s\S]*Efficiency improvement/);
    expect(stdout).toContain("(y)\\u001b[2J");
  });

  it("writes CSV in which text is never a formula and numbers stay numbers", async () => {
    const { stdout } = await cohabit(cwd, "compare pair solo --format csv");
    const lines = stdout.trimEnd().split("\n");
    expect(lines).toHaveLength(7);
    expect(lines.filter((line) => line.startsWith("task,'=SUM(A1),"))).toHaveLength(2);
    expect(lines[2]!.split(",")[lines[0]!.split(",").indexOf("progress_difference")]).toBe("-1");
  });

  it("writes escaped Markdown to a .md file", async () => {
    expect(await cohabit(cwd, "compare solo pair --out result.md")).toMatchObject({ code: 0, stdout: "" });
    expect(readFileSync(join(cwd, "result.md"), "utf8")).toContain("| \\<b\\>\\|[x\\](y)");
  });

  it("refuses a tag that no episode has", async () => {
    await expectRefusal(cohabit(cwd, "compare solo pair --by tsak"), /Did you mean "task"\?/);
  });
});
