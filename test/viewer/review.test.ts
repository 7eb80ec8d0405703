// Reviewing episodes in a browser: blame, marks, comparisons, links, beliefs and exported pages.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { checkpointFolder } from "../../server/formats/training-folder.js";
import { appendMark, PREFERENCES_FILE } from "../../server/viewer/preferences.js";
import { openReplayIndex } from "../../server/viewer/replay-index.js";
import { readPreferences } from "../../trainer/preferences.js";
import { cohabit, expectRefusal, json } from "../cli/support.js";
import { describeInChromium } from "./chromium.js";
import { cottage, muddle, play } from "./episodes.js";
import { start, textAsReleased } from "./households.js";
import { metricsRow, writeTraining } from "./training-folder.js";
import type { Visitor } from "./visitor.js";

const WINDOW = [960, 600] as const;

/** Follows a link without loading the page again, and waits until it is shown. */
async function follow({ page }: Visitor, link: string): Promise<void> {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => setTimeout(resolve), { once: true });
        location.hash = hash;
      }),
    link,
  );
  await page.locator(".app[aria-busy=false] .scene [data-tick]").first().waitFor({ state: "attached" });
}

describeInChromium("reviewing episodes, in Chromium", (home, visit) => {
  function save(path: string, text: string): void {
    mkdirSync(join(home, path, ".."), { recursive: true });
    writeFileSync(join(home, path), text);
  }

  it("blames the step that lost a task, and only the objects that are out of place", async () => {
    // The seeds are those that `cohabit run household` gives these tasks.
    const tasks = [
      [48, "random,scripted", 345580915, "robot put down hair_dryer_1", 977],
      [13, "random,random", 365314606, "robot put down scarf_1", 883],
      [15, "random,random", 1180895760, "human put down vase_1", 325],
      [52, "random,scripted", 1891540759],
    ] as const;
    for (const [task, team, seed] of tasks)
      save(`why/${task}.json`, textAsReleased(await start(task, team, seed).play()));
    const here = await visit("why", "", ...WINDOW);
    const findings = (cause: string) => here.page.locator(".failure section", { hasText: cause }).locator(".finding");
    for (const [task, , , action, tick] of tasks.slice(0, 3)) {
      await follow(here, `episode=${task}.json`);
      await findings("Out of order").filter({ hasText: action }).first().click();
      expect(await here.tick()).toBe(tick);
    }
    await follow(here, "episode=52.json");
    await findings("Never done").first().click();
    const lines = (await findings("Never done").first().locator("small").textContent())!.split("\n");
    expect(lines.map((line) => line.split(":")[0])).toEqual(["mug_1", "fork_1"]);
  });

  it("shows a run's marks from its parent, keeps a double-clicked one, and says why a pair gives no row", async () => {
    save("cottage.json", JSON.stringify(cottage()));
    await json(home, "run cottage.json --repeats 2 --out runs/on");
    await json(home, "run cottage.json --talk off --out runs/off");
    const run = join(home, "runs/on");
    const [a, b] = openReplayIndex(run).listing.entries.map(({ key, hash }) => ({ key, hash }));
    appendMark(join(run, PREFERENCES_FILE), { a, b, better: "a" });
    const here = await visit("runs", `episode=on/${a.key}&episode=on/${b.key}`, ...WINDOW);
    const { page } = here;
    const settled = async (): Promise<string[]> => {
      await page.locator(".preference[aria-busy=false]").waitFor();
      return page.locator(".preference :is([aria-pressed=true], [role=status])").allTextContents();
    };
    expect(await settled()).toEqual(["A is better", "Saved."]);

    // The second click comes after the first has been saved, as it does on a fast machine.
    await page.getByText("B is better").click();
    await settled();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await settled()).toEqual(["B is better", "Saved."]);
    expect(readPreferences(run).preferences.map(({ better }) => basename(better))).toEqual([basename(b.key)]);
    await page.getByText("Take back").click();
    expect(await settled()).toEqual(["Not marked."]);

    const silent = openReplayIndex(join(home, "runs/off")).listing.entries[0];
    await follow(here, `episode=on/${a.key}&episode=off/${silent.key}`);
    await settled();
    await page.getByText("A is better").click();
    expect(await settled()).toEqual(["A is better", "Saved."]);
    const exported = (folder: string) => cohabit(home, `export ${folder} --format preferences --out rows.jsonl`);
    await expectRefusal(exported("runs"), /their conditions differ \(none; talk off\)/);
    await expectRefusal(exported("runs/on"), /give the folder that holds both runs/);
  });

  it("compares checkpoints only on one task, names them in a picture, and keeps moved cameras in a link", async () => {
    const rows = [0, 1, 2].map((iteration) => metricsRow(iteration, { valProgress: iteration / 4 }));
    const folder = writeTraining(join(home, "tuned"), rows, muddle());
    const samples = { 1: ["hut", "villa"], 2: ["villa", "manor"] };
    for (const [iteration, ids] of Object.entries(samples)) {
      for (const [index, id] of ids.entries()) {
        const file = join(checkpointFolder(folder, Number(iteration)), `training-${index + 1}.json`);
        writeFileSync(file, JSON.stringify(muddle(cottage(undefined, { id }))));
      }
    }
    const here = await visit("tuned", "", ...WINDOW);
    const { page } = here;
    const offers = async (): Promise<string[]> => {
      await page.locator(".replays:not([inert])").waitFor();
      return page.locator(".replays .tool").evaluateAll((buttons) => buttons.map(({ ariaLabel }) => ariaLabel));
    };
    expect(await offers()).toEqual(["Compare first with iteration 0"]);
    await page.getByLabel("Checkpoint to compare with").selectOption("1");
    expect(await offers()).toEqual(["Compare first with iteration 1", "Compare training-1 with iteration 1"]);
    await page.getByLabel("Compare training-1").click();
    await here.drawnAt(0, 2);
    expect(await page.locator(".pane-title strong").allTextContents()).toEqual(["villa", "villa"]);
    expect(await page.locator(".origin").allTextContents()).toEqual(["Iteration 1", "Iteration 2"]);

    await page.evaluate(`{
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.painted = [];
      CanvasRenderingContext2D.prototype.fillText = function (...args) {
        painted.push(args[0]);
        fillText.apply(this, args);
      };
    }`);
    const [picture] = await Promise.all([page.waitForEvent("download"), page.getByLabel("Save a picture").click()]);
    expect(picture.suggestedFilename()).toBe("villa-iteration-1-vs-villa-iteration-2-tick-0.png");
    expect(await page.evaluate("painted.join(' ')")).toMatch(
      /tuned, iteration 1 · villa .* tuned, iteration 2 · villa/,
    );

    const anchors = async (): Promise<number[]> =>
      (await Promise.all([0, 1].map((pane) => here.labels("agent", pane)))).flat().flatMap(({ anchor }) => anchor);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    for (const camera of ["Top", "Follow"]) {
      await page.getByRole("button", { name: camera }).click();
      const framed = await anchors();
      await page.locator(".scene").first().hover();
      await page.mouse.wheel(0, 300);
      await page.locator(".scene").last().hover();
      await page.mouse.down();
      await page
        .locator(".scene")
        .last()
        .hover({ position: { x: 120, y: 150 } });
      await page.mouse.up();
      const moved = await anchors();
      expect(moved).not.toEqual(framed);
      await page.getByLabel("Copy a link").click();
      const { hash } = new URL(await page.evaluate("navigator.clipboard.readText()"));
      await page.getByLabel("Training curves").click();
      await page.locator(".replays").waitFor();
      await follow(here, hash);
      expect(await anchors()).toEqual(moved.map((value) => expect.closeTo(value, -0.5)));
      await page.getByRole("button", { name: camera }).click();
      expect(await anchors()).toEqual(framed);
      await page.waitForURL(({ hash }) => !hash.includes("pose"));
    }
  });

  it("shows what a built-in listener took from each message, or that it took nothing", async () => {
    const lines = ["Could you get the apple, please?", "Lovely weather."].map((text) => `Talk[${text}]`);
    const policy = { decide: async (decisions) => decisions.map(() => ({ command: lines.shift() ?? "Wait[]" })) };
    const person = { ...member("idle"), name: "person", policy };
    save("talk.json", JSON.stringify(await Match.start(cottage(), [person, member("scripted")]).play()));
    const here = await visit("talk.json", "tab=talk", ...WINDOW);
    await here.drawnAt(0);
    const readingsOf = (text: string) => here.page.locator(".message", { hasText: text }).locator(".reading");
    expect(await readingsOf("please").allTextContents()).toEqual(["Ben understood: Ann asks me to take apple."]);
    expect(await readingsOf("weather").allTextContents()).toEqual(["Ben took nothing from this."]);
    expect(await here.page.locator(".message").count()).toBeGreaterThan(2);
    expect(await here.page.locator(".reading").count()).toBe(2);
  });

  it("exports a page past a stray file, where an agent's view gives away nothing that it has not seen", async () => {
    const { house } = cottage();
    const heard = [{ from: "Ann", kind: "found", subject: "bed", room: "bedroom" }];
    for (const [name, z] of Object.entries({ north: 1.2, south: 2.8 })) {
      const furniture = [{ ...house.furniture[0], position: [1, 0, z] }];
      const scenario = cottage(undefined, { house: { ...house, furniture }, senses: { knowsFurniture: false } });
      const steps = ["Wait[]", "Talk[I found bed in bedroom.]"];
      save(`beds/${name}.json`, JSON.stringify(play(scenario, [steps, []], heard)));
    }
    save("beds/notes.json", '{"private": true}');
    const { code, stderr } = await cohabit(home, "export beds --format html --out beds.html");
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^Skipped: .*notes\.json/)]);
    const here = await visit("beds.html", "", ...WINDOW);
    await here.page.locator("td.id").first().waitFor();
    expect(await here.page.locator("td.id").allTextContents()).toEqual(["north", "south"]);

    const picturesAt = async (link: string): Promise<Set<string>> => {
      const pictures = new Set<string>();
      for (const name of ["north", "south"]) {
        await follow(here, `episode=${name}.json&${link}`);
        pictures.add(await here.page.locator(".scene").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()));
      }
      return pictures;
    };
    expect((await picturesAt("agent=Ben&knows=1")).size).toBe(1);
    expect((await picturesAt("agent=Ben&knows=1&tick=300")).size).toBe(1);
    expect(await here.texts("goal")).toEqual(["bed, says Ann"]);
    expect((await picturesAt("agent=Ann&knows=1&tick=300")).size).toBe(2);
  });
});
