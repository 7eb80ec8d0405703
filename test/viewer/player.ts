// What the tests of the play page share: a task, a server for it, and a person at a page.
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { HUMAN_SKILLS, ROBOT_SKILLS } from "../../scenarios/household/task.js";
import type { ServeRequest } from "../../server/hosting/host.js";
import { findChromium } from "../../server/viewer/picture.js";
import { init, type Scenario, type ScenarioInput } from "../../sim/index.js";
import { folderWith } from "../cli/support.js";
import { hosted } from "../server/live/support.js";
import { describeWith } from "../support/needs.js";
import { cottage } from "./episodes.js";
import { launch, Visitor } from "./visitor.js";

/** The mug must be washed, which only Ann can do, and the book is with Ben in the study. */
export function washingUp(changes: Partial<ScenarioInput> = {}): Scenario {
  const { house } = cottage();
  const fitting = (name: string, room: string, x: number, z: number) =>
    ({ name, class: name, room, position: [x, 0, z], size: [1, 0.8, 0.6] }) as const;
  const size = [0.1, 0.1, 0.1] as const;
  return cottage(undefined, {
    instruction: "Wash the mug and put it on the counter. Put the book on the bed.",
    house: {
      ...house,
      furniture: [
        house.furniture[0]!,
        { ...fitting("sink", "kitchen", 12, 0.3), faucet: true },
        fitting("counter", "kitchen", 10, 0.3),
      ],
    },
    objects: [
      { name: "mug", class: "mug", position: [12, 0, 3], size, needsWashing: true },
      { name: "book", class: "book", position: [7, 0, 6], size },
    ],
    states: { mug: { is_clean: false } },
    agents: [
      { name: "Ann", position: [7, 3.5], heading: -90, hands: 1, skills: HUMAN_SKILLS },
      { name: "Ben", body: "robot", position: [5.5, 6], heading: 90, hands: 1, skills: ROBOT_SKILLS },
    ],
    goal: {
      propositions: [
        { predicate: "is_clean", objects: ["mug"] },
        { predicate: "is_on_top", objects: ["mug"], targets: ["counter"] },
        { predicate: "is_on_top", objects: ["book"], targets: ["bed"] },
      ],
      endsOnSuccess: false,
    },
    limits: { ticks: 3000, decisions: 50 },
    ...changes,
  });
}

export const serving = (scenario: Scenario, request: ServeRequest = {}) =>
  hosted({ scenario: join(folderWith({ "task.json": JSON.stringify(scenario) }), "task.json"), ...request });

/** The test fails on a console error, or on a request or a socket to anywhere but the page's own server. */
async function enterIn(browser: Browser, address: string) {
  const here = await Visitor.in(browser, 920, 620);
  const { page, errors, requests } = here;
  page.on("websocket", (socket) => requests.push(socket.url()));
  // Each frame of a walk is slow without a GPU.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(address);
  const leave = async (): Promise<void> => {
    await page.close();
    expect(errors).toEqual([]);
    expect(requests.filter((url) => !url.startsWith("data:") && new URL(url).host !== new URL(address).host)).toEqual(
      [],
    );
  };
  onTestFinished(leave);
  const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
  const say = async (text: string): Promise<void> => {
    await page.getByLabel("Message", { exact: true }).pressSequentially(text.slice(0, 3));
    await page.keyboard.insertText(text.slice(3));
    await page.keyboard.press("Enter");
  };
  /** Waits until the person is asked again, with this on the status line. */
  const until = async (text: string): Promise<void> => {
    await page.locator(".time:has([data-turn])").filter({ hasText: text }).waitFor();
  };
  const clickIn = async (kind: string, name: string, choice: string): Promise<void> => {
    // A label is drawn a frame after the status line changes.
    const { box } = await vi.waitUntil(
      async () => (await here.labels(kind)).find(({ text }) => text.startsWith(name)),
      10_000,
    );
    await page.locator(".scene").click({ position: { x: box[0] + 8, y: box[1] + 8 } });
    await page.getByRole("menuitem", { name: choice, exact: true }).click();
  };
  /** Saves a picture in COHABIT_SCREENSHOTS, if that names a folder. */
  const photograph = async (name: string): Promise<void> => {
    const folder = process.env.COHABIT_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  };
  return { here, page, press, say, until, clickIn, photograph };
}

/** A suite whose tests share one browser. `enter` opens a page of its own at an address. */
export function describePlaying(
  title: string,
  suite: (enter: (address: string) => ReturnType<typeof enterIn>) => void,
) {
  describeWith(title, "Chromium on PATH or in COHABIT_CHROMIUM", findChromium(), (executable) => {
    let browser: Browser;
    beforeAll(async () => {
      await init();
      browser = await launch(executable);
    });
    afterAll(() => browser.close());
    suite((address) => enterIn(browser, address));
  });
}
