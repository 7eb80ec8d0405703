// The figures in docs/speed.md: npm run measure:viewer
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { findChromium } from "../server/viewer/picture.js";
import { openReplayIndex } from "../server/viewer/replay-index.js";
import { serveViewer } from "../server/viewer/serve.js";
import { init } from "../sim/index.js";
import { pacing, writeRowsOnly } from "../test/viewer/episodes.js";
import { launch, Visitor } from "../test/viewer/visitor.js";

const LENGTHS = [3000, 30_000, 300_000];
const ROUNDS = 3;
const SEEKS = 15;
const EPISODES = 20;

/** Clicks on the ruler. The script's time ends when the page is laid out, and the whole when the pixels can be read. */
const TIME_SEEKS = `(async () => {
  const lanes = document.querySelector(".lanes canvas");
  const { x, y, width } = lanes.getBoundingClientRect();
  const paint = CanvasRenderingContext2D.prototype.drawImage;
  let waited = 0;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    const start = performance.now();
    paint.apply(this, args);
    waited += performance.now() - start;
  };
  const times = [];
  for (let seek = 1; seek <= ${SEEKS}; seek++) {
    await new Promise(requestAnimationFrame);
    const shown = document.querySelector("[data-tick]");
    const redrawn = new Promise((done) => new MutationObserver(done).observe(shown, { attributes: true }));
    const start = performance.now();
    waited = 0;
    const at = { clientX: x + width * ((seek * 0.618) % 1), clientY: y + 5, pointerId: 1 };
    lanes.dispatchEvent(new PointerEvent("pointerdown", at));
    await redrawn;
    document.body.getBoundingClientRect();
    const script = performance.now() - start - waited;
    document.querySelector(".scene").getContext("2d").getImageData(0, 0, 1, 1);
    times.push([script, performance.now() - start]);
  }
  return times;
})()`;

const median = (values: number[]): string => values.sort((a, b) => a - b)[values.length >> 1]!.toFixed(1);

await init();
const home = mkdtempSync(join(tmpdir(), "cohabit-measure-"));
const executable = findChromium();
if (!executable) throw new Error("Put Chromium on PATH, or set COHABIT_CHROMIUM.");
const browser = await launch(executable);

async function visiting(name: string, measure: (visitor: Visitor, url: string) => Promise<void>): Promise<void> {
  const server = await serveViewer(openReplayIndex(join(home, name)).replayIndex, 0);
  const visitor = await Visitor.in(browser, 1440, 900);
  await measure(visitor, server.url);
  await visitor.page.close();
  await server.close();
}

try {
  console.log(`${cpus().length} cores of ${cpus()[0]!.model}, Node ${process.version}, Chromium ${browser.version()}`);
  writeRowsOnly(join(home, "large"), 10_000);
  await visiting("large", async ({ page, requests }, url) => {
    const times: number[] = [];
    for (let load = 0; load < 5; load++) {
      await page.goto("about:blank");
      const start = performance.now();
      await page.goto(url);
      await page.locator("tbody tr").first().waitFor();
      times.push(performance.now() - start);
    }
    const replays = requests.filter((each) => each.includes("/replay")).length;
    console.log(`10,000 episodes: table shown in ${median(times)} ms, ${replays} replays requested`);
  });

  mkdirSync(join(home, "lengths"));
  for (const ticks of LENGTHS) writeFileSync(join(home, "lengths", `${ticks}.json`), JSON.stringify(pacing(ticks)));
  await visiting("lengths", async (visitor, url) => {
    const times = new Map<string, number[][]>();
    // The cases take turns, so that whatever else the machine does falls on all of them.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [tab, ticks] of ["decision", "talk"].flatMap((tab) => LENGTHS.map((ticks) => [tab, ticks]))) {
        await visitor.page.goto(`${url}#episode=${ticks}.json&tab=${tab}`);
        await visitor.page.locator(`[aria-valuemax="${ticks}"]`).waitFor({ state: "attached" });
        await visitor.drawnAt(0);
        const name = `${ticks} ticks, ${tab} panel`;
        times.set(name, [...(times.get(name) ?? []), ...(await visitor.page.evaluate<number[][]>(TIME_SEEKS))]);
      }
    }
    for (const [name, seeks] of times) {
      const [script, whole] = [0, 1].map((column) => median(seeks.map((each) => each[column]!)));
      console.log(`${name}: a seek takes ${script} ms of script and layout, ${whole} ms in all`);
    }
  });

  execFileSync(process.execPath, [
    "dist/cli/main.js",
    "run",
    "transport",
    "--episodes",
    `${EPISODES}`,
    "--out",
    join(home, "run"),
  ]);
  await visiting("run", async (visitor, url) => {
    await visitor.page.goto(url);
    for (let row = 0; row < EPISODES; row++) {
      const open = await visitor.glanceAt(row);
      if (row === 0 || row === EPISODES - 1)
        console.log(`episode ${row + 1}: open`, open, "closed", await visitor.gpu());
    }
  });
} finally {
  await browser.close();
  rmSync(home, { recursive: true });
}
