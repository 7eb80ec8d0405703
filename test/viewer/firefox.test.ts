// Playwright cannot drive a stock Firefox, so Puppeteer does, through WebDriver BiDi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch, type Page } from "puppeteer-core";
import { expect, it, onTestFinished } from "vitest";
import { openReplayIndex } from "../../server/viewer/replay-index.js";
import { serveViewer } from "../../server/viewer/serve.js";
import { folderWith, json, readJson } from "../cli/support.js";
import { describeWith } from "../support/needs.js";
import { type DrawnScene, expectDrawn } from "./drawn.js";
import { readLabels, readPixels } from "./visitor.js";

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** On Linux, even a headless Firefox has WebGL only with an X display. */
const needsXvfb = process.platform === "linux";
const firefox =
  needsXvfb && !onPath("Xvfb") ? undefined : process.env.COHABIT_FIREFOX || onPath("firefox-esr", "firefox");
const NEED = "Firefox on PATH or in COHABIT_FIREFOX, and Xvfb on Linux";

async function startDisplay(): Promise<string> {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void xvfb.kill());
  const [number] = await once(xvfb.stdout, "data");
  return `:${Number(number)}`;
}

function sceneIn(page: Page): DrawnScene {
  const labels = (kind?: string) => page.$$eval(kind ? `[data-kind=${kind}]` : "[data-kind]", readLabels);
  return {
    labels,
    drawnAt: async (tick) => void (await page.waitForSelector(`.scene [data-tick="${tick}"]`)),
    texts: async (kind) => (await labels(kind)).map(({ text }) => text).sort(),
    pixels: (selector, [x, y], reach) => page.$eval(selector, readPixels, [x, y, reach]),
  };
}

describeWith("the viewer, in Firefox", NEED, firefox, (executablePath) => {
  it("draws a generated episode, seeks in it, and switches cameras", async () => {
    const home = folderWith();
    const { episodes } = await json(home, "run transport --episodes 1 --out run");
    const replay = readJson(episodes[0].replay);
    const server = await serveViewer(openReplayIndex(join(home, "run")).replayIndex, 0);
    onTestFinished(server.close);
    const browser = await launch({
      browser: "firefox",
      executablePath,
      env: { ...process.env, ...(needsXvfb && { DISPLAY: await startDisplay() }) },
      defaultViewport: { width: 1440, height: 900 },
      extraPrefsFirefox: { "webgl.force-enabled": true },
      timeout: 90_000,
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    const errors: string[] = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error)));
    await page.goto(`${server.url}#tab=talk`);
    const scene = sceneIn(page);
    await expectDrawn(scene, replay);

    const message = replay.events.find(({ type }) => type === "message");
    await page.click(".transcript .message");
    await scene.drawnAt(message.tick);
    expect(await scene.texts("bubble")).toContain(`${message.agent}: ${message.text}`);
    await page.keyboard.press("End");
    await scene.drawnAt(replay.result.ticks);
    const delivered = replay.events.filter(({ type }) => type === "delivered").length;
    expect(await scene.texts("goal")).toEqual([`${delivered} / 10`]);
    const [top] = await scene.labels("agent");
    await page.keyboard.press("o");
    await page.waitForFunction('location.hash.includes("camera=orbit")');
    expect((await scene.labels("agent"))[0].anchor).not.toEqual(top.anchor);
    expect(errors).toEqual([]);
  });
});
