import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { writeAnalysis } from "../../server/formats/analysis-file.js";
import { exportedPage } from "../../server/viewer/page.js";
import { describeInChromium } from "./chromium.js";
import { muddle } from "./episodes.js";

const EVIDENCE = "It dropped <img src=x onerror=console.error(1)> the orange.";

describeInChromium("an analysis, in Chromium", (home, visit) => {
  let drop: number;

  beforeAll(async () => {
    const replay = muddle();
    const step = replay.decisions.findIndex(({ command }) => command === "PutDown[orange]");
    drop = replay.decisions[step]!.tick;
    for (const name of ["a", "stale"]) writeFileSync(join(home, `${name}.json`), JSON.stringify(replay));
    writeAnalysis(join(home, "stale.json"), muddle(undefined, "Other news."), {});
    writeAnalysis(join(home, "a.json"), replay, {
      diagnoses: { analyst: "rules", claims: [{ class: "undone_goal", step, evidence: EVIDENCE }], dropped: 0 },
      credit: { method: "dars", steps: [{ decision: step, reward: -0.25, advantage: -1.5 }] },
      graph: {
        nodes: ["found orange", "held orange"],
        edges: [[0, 1]],
        changes: [
          { tick: 0, node: 0, state: "verified" },
          { tick: drop + 1, node: 1, state: "broken" },
          { tick: drop, node: 1, state: "verified" },
        ],
        potential: [
          { tick: drop, value: 1 },
          { tick: drop + 1, value: 0.5 },
        ],
      },
    });
    writeFileSync(join(home, "a.html"), (await exportedPage(join(home, "a.json"))).join(""));
  });

  it("is on the timeline, in the inspector and in the graph of an exported page", async () => {
    const here = await visit("a.html", "tab=analysis", 900, 600);
    const { page } = here;
    const graph = async () => [
      await page.locator(".graph-node i").evaluateAll((dots) => dots.map((dot) => dot.ariaLabel)),
      await page.locator("[data-potential]").textContent(),
    ];
    await expect.poll(graph, { timeout: 60_000 }).toEqual([["verified", "unestablished"], "0.000"]);

    const lanes = (await page.getByLabel("Timeline").boundingBox())!;
    /** The strips under the second agent's lane are the third and the fourth. */
    const inStrip = async (index: number, tick: number): Promise<[number, number]> => {
      const { y, height } = (await page.locator(".lane-names > div").nth(index).boundingBox())!;
      return [lanes.x + (lanes.width * tick) / 300, y + height / 2];
    };
    const tip = (text: string) => page.getByRole("tooltip").filter({ hasText: text }).waitFor();
    await page.mouse.move(...(await inStrip(3, drop + 5)));
    await tip("advantage -1.5, reward -0.25 · PutDown[orange]");
    await page.mouse.move(...(await inStrip(2, drop + 1)));
    await tip(`Undone goal: ${EVIDENCE}`);
    await page.mouse.down();
    await page.mouse.up();
    expect(await page.locator(".diagnosis").textContent()).toBe(`Undone goal. ${EVIDENCE}`);
    expect(await page.locator(".credit").textContent()).toBe("Credit by dars: advantage -1.5, reward -0.25");
    expect([await here.tick(), await page.locator(".choice").textContent()]).toEqual([drop, "PutDown[orange]"]);

    await page.getByRole("tab", { name: "Analysis" }).click();
    await expect.poll(graph, { timeout: 60_000 }).toEqual([["verified", "verified"], "1.000"]);
    await page.keyboard.press("End");
    await expect.poll(graph, { timeout: 60_000 }).toEqual([["verified", "broken"], "0.500"]);
  });

  it("does not keep a served replay from opening when it is stale", async () => {
    const here = await visit("stale.json", "tab=analysis", 900, 600);
    await here.drawnAt(0);
    expect(await here.page.locator(".analysis").textContent()).toMatch(/not shown. stale.analysis: It is of another/);
  });
});
