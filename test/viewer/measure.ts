// The figures in docs/viewer.md: npm run measure:viewer
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { findChromium } from "../../server/viewer/picture.js";
import { serveViewer } from "../../server/viewer/serve.js";
import { openShelf } from "../../server/viewer/shelf.js";
import { init } from "../../sim/index.js";
import { pacing, writeRowsOnly } from "./episodes.js";
import { launch, Visitor } from "./visitor.js";

const SEEKS = 41;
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
  const server = await serveViewer(openShelf(join(home, name)).shelf, 0);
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

  for (const ticks of [3000, 30_000, 300_000]) {
    const replay = pacing(ticks);
    const name = `${ticks}.json`;
    writeFileSync(join(home, name), JSON.stringify(replay));
    await visiting(name, async (visitor, url) => {
      await visitor.page.goto(`${url}#tab=talk`);
      await visitor.drawnAt(0);
      const times = await visitor.page.evaluate<number[][]>(TIME_SEEKS);
      const [script, whole] = [0, 1].map((column) => median(times.map((each) => each[column]!)));
      const size = `${replay.result.messages} messages, ${(statSync(join(home, name)).size / 1e6).toFixed(2)} MB`;
      console.log(`${ticks} ticks (${size}): a seek takes ${script} ms of script and layout, ${whole} ms in all`);
    });
  }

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
