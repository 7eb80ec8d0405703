import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeInChromium } from "./chromium.js";
import { muddle, writeRowsOnly } from "./episodes.js";
import { addRows, linesOf, metricsRow, writeTraining } from "./training-folder.js";
import type { Visitor } from "./visitor.js";

const MARKUP = "<img src=x>";
const ROWS = [
  metricsRow(0, { valProgress: 0.1 }),
  metricsRow(1, { progress: 0.3, valProgress: 0.5, entropy: 1.5, [MARKUP]: 4 }),
  metricsRow(2, { progress: 0.4, valProgress: 0.2 }),
];

/** Waits until the figures under the chart of progress are these. */
const showing = ({ page }: Visitor, values: RegExp): Promise<void> =>
  page.locator("[data-measure=progress] .values", { hasText: values }).waitFor();

describeInChromium("the training page, in Chromium", (home, visit) => {
  it("waits for the first row, follows training, and fits a narrow window", async () => {
    const folder = writeTraining(join(home, "live"), [], undefined, MARKUP);
    const here = await visit("live", "", 380, 700);
    const { page } = here;
    // Some builds of Chromium report this language, which Intl refuses.
    await page.addInitScript('Object.defineProperty(navigator, "language", { value: "en-US@posix" })');
    await page.reload();
    await page.getByText("Nothing is measured yet").waitFor();
    addRows(folder, ROWS);
    await showing(here, /^20%40%$/);
    expect(await page.locator(".chart h3").allTextContents()).toEqual(["Progress", "Entropy", MARKUP]);
    expect(await page.locator(".trainings").textContent()).toContain(`${MARKUP} · transport-small-v1`);
    expect(await page.locator(".training").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(380);

    writeFileSync(join(folder, "metrics.jsonl"), linesOf(ROWS.slice(0, 1)));
    await showing(here, /^10%$/);
    expect(await page.getByLabel("Checkpoint", { exact: true }).textContent()).toBe("Iteration 0 · 10%");
  });

  it("overlays trainings, and opens a checkpoint that is picked on the curve", async () => {
    writeTraining(join(home, "runs/a"), [metricsRow(0, { valProgress: 0.9 })]);
    writeTraining(join(home, "runs/b"), ROWS, muddle());
    writeRowsOnly(join(home, "runs/played"), 1);
    const here = await visit("runs", "x=episodes");
    const { page } = here;
    await showing(here, /^90%20%40%$/);
    const plot = page.locator("[data-measure=progress] .u-over");
    // The middle of the chart is b's iteration 1, at 50%.
    await plot.click();
    await page.locator('.replays[data-iteration="1"]:not([inert])').waitFor();
    const dot = await plot.evaluate((over: HTMLElement) => {
      const canvas = over.parentElement!.querySelector("canvas")!;
      const [x, y] = [over.offsetLeft + over.offsetWidth / 2, over.offsetTop + over.offsetHeight / 2];
      return [...canvas.getContext("2d")!.getImageData(x, y, 1, 1).data];
    });
    expect(dot).toEqual([0xe0, 0x66, 0x1a, 255]);
    await page.getByRole("checkbox").first().uncheck();
    await showing(here, /^20%40%$/);

    await page.getByLabel("Compare first with iteration 0").click();
    await here.drawnAt(0, 2);
    expect(await page.locator(".origin").allTextContents()).toEqual(["Iteration 0", "Iteration 1"]);
    await page.getByLabel("Training curves").click();
    await page.waitForURL(({ hash }) => hash === "#training=b&x=episodes&of=b&checkpoint=1");
    await page.reload();
    await page.locator('.replays[data-iteration="1"]').waitFor();
    await page.getByLabel("All episodes").click();
    await page.locator(".episodes tbody tr").waitFor();
  });
});
