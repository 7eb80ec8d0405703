import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { beforeAll, expect, it } from "vitest";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import type { Replay } from "../../sim/index.js";
import { cohabit, expectRefusal, folderWith, json, readJson } from "../cli/support.js";
import { fixtureFiles, folderWith as tdwMatFolder } from "../scenarios/tdw-mat-fixture.js";
import { describeWithTdwMat } from "../support/needs.js";
import { describeInChromium, expectNoPiles } from "./chromium.js";
import { expectDrawn } from "./drawn.js";
import { cottage, deliberated, LAWS, muddle, NEWS, RAMBLING, writeRowsOnly } from "./episodes.js";

const pngSize = (file: Buffer): number[] => [file.readUInt32BE(16), file.readUInt32BE(20)];

describeInChromium("the viewer, in Chromium", (home, visit) => {
  let generated: Replay;
  const generatedFile = "runs/talk/replays/transport-v1-val-00000.json";

  beforeAll(async () => {
    writeFileSync(join(home, "muddle.json"), JSON.stringify(muddle()));
    await json(home, "run transport --episodes 2 --out runs/talk");
    await json(home, "run transport --episodes 1 --team idle,idle --out runs/idle");
    generated = readJson(home, generatedFile);
  });

  it("draws a generated episode, seeks in it, and switches cameras", async () => {
    const here = await visit(generatedFile, "tab=talk", 1440, 900);
    const { page } = here;
    await expectDrawn(here, generated);
    expect(await page.locator(".instruction").textContent()).toBe(generated.scenario.instruction);
    expect(await page.locator(".checklist li.met").count()).toBe(0);
    const start = (await here.labels("agent"))[0]!.anchor;

    const message = generated.events.filter((event) => event.type === "message")[3]!;
    await page.locator(".transcript .message").nth(3).click();
    await here.drawnAt(message.tick);
    expect(await here.texts("bubble")).toContain(`${message.agent}: ${message.text}`);
    expectNoPiles(await here.labels());

    const lanes = (await page.getByLabel("Timeline").boundingBox())!;
    await page.mouse.click(lanes.x + lanes.width / 2, lanes.y + 5);
    await expect.poll(async () => Math.abs((await here.tick()) - generated.result.ticks / 2)).toBeLessThan(4);
    await page.keyboard.press("End");
    await here.drawnAt(generated.result.ticks);
    const delivered = generated.events.filter(({ type }) => type === "delivered").length;
    expect(await here.texts("goal")).toEqual([`${delivered} / 10`]);
    expect(await page.locator(".pips .met").count()).toBe(delivered);
    const top = (await here.labels("agent"))[0]!.anchor;
    expect(top).not.toEqual(start);

    await page.getByRole("button", { name: "Orbit" }).click();
    const orbit = (await here.labels("agent"))[0]!.anchor;
    expect(orbit).not.toEqual(top);
    await page.mouse.move(500, 400);
    await page.mouse.down();
    await page.mouse.move(600, 400);
    await page.mouse.up();
    await expect.poll(async () => (await here.labels("agent"))[0]!.anchor).not.toEqual(orbit);
    await page.keyboard.press("2");
    await page.keyboard.press("f");
    const scene = (await page.locator(".scene").boundingBox())!;
    const followed = (await here.labels("agent")).find(({ text }) => text.startsWith("Bob"))!.anchor;
    expect(Math.hypot(followed[0] - scene.width / 2, followed[1] - scene.height / 2)).toBeLessThan(5);
    const [x, z] = generated.poses.agents[1]!.slice(-3);
    const { house } = generated.scenario;
    expect(await here.texts("room")).toContain(house.rooms[FloorPlan.of(house).roomAt(x!, z!)]!.name);
    await page.waitForURL(new RegExp(`tick=${generated.result.ticks}&camera=follow&agent=Bob`));
  });

  async function expectImportPlays(from: string, name: string): Promise<void> {
    await json(home, `import tdw-mat --split train --out ${name} --from`, from);
    const { episodes } = await json(home, `run ${name} --episodes 1 --out ${name}-run`);
    const here = await visit(`${name}-run`, "", 1440, 900);
    await expectDrawn(here, readJson(episodes[0]!.replay));
    await here.page.keyboard.press("m");
    await here.page.getByLabel("Speed").selectOption("16");
    await here.page.getByLabel("Play", { exact: true }).click();
    await here.drawnAt(episodes[0]!.ticks);
    await here.page.keyboard.press("k");
    await here.page.locator(".knowledge").waitFor();
    expect((await here.texts("room")).join()).toContain("seen");
  }

  it("draws and plays an imported episode", () => expectImportPlays(tdwMatFolder(fixtureFiles()), "imported"));

  describeWithTdwMat("with TDW-MAT's own houses", (folder) => {
    it("draws and plays the first episode", () => expectImportPlays(folder, "real"));
  });

  it("holds on a message, plays to the end, and then draws nothing", async () => {
    const here = await visit("muddle.json");
    const { page } = here;
    await here.drawnAt(0);
    await page.evaluate(`new MutationObserver(() => {
      if (document.querySelector(".skip")) window.heldAt ??= document.querySelector("[data-now]").textContent;
    }).observe(document.body, { subtree: true, childList: true })`);
    await page.getByLabel("Speed").selectOption("8");
    await page.keyboard.press("Space");
    await here.drawnAt(300);
    expect(await page.evaluate("heldAt")).toBe("1");
    await page.getByLabel("Play", { exact: true }).waitFor();
    const [before, after] = await page.evaluate<number[]>(`(async () => {
      const before = draws();
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
      return [before, draws()];
    })()`);
    expect(before).toBeGreaterThan(0);
    expect(after).toBe(before);
  });

  it("shows why a team failed, what each agent knew, and each decision", async () => {
    const here = await visit("muddle.json", "tick=300");
    const { page } = here;
    await here.drawnAt(300);
    expect(await page.locator(".failure").textContent()).toContain("banana. In study, of which nobody saw");
    expect(await here.texts("agent")).toEqual(["Ann: Wait", "Ben: Wait, carrying apple"]);
    expect(await here.texts("object")).toEqual(["banana", "orange", "quince"]);
    const [x, y] = (await here.labels("object")).find(({ text }) => text === "banana")!.anchor;
    const brightness = async (): Promise<number> => (await here.pixels(".scene", [x - 60, y + 50], 0))[0]![0]!;
    const lit = await brightness();

    await page.getByLabel("What Ann knows").click();
    expect(await here.texts("object")).toEqual(["apple, heard from Ben, no longer there"]);
    expect(await here.texts("agent")).toEqual(["Ann: Wait"]);
    expect(await brightness()).toBeLessThan(lit * 0.6);
    expect(await page.getByLabel("Heard").textContent()).toContain("apple in kitchen, says Ben not there now");
    expect(await page.getByLabel("Seen").textContent()).toBe("");

    await page.keyboard.press("Home");
    for (let step = 0; step < 3; step++) await page.keyboard.press(".");
    await here.drawnAt(1);
    expect(await page.locator(".choice").textContent()).toBe("Grasp[apple]");
    expect(await page.locator(".options li").allTextContents()).toEqual(["Grasp[apple]75.0%", "Wait[]25.0%"]);
    expect(await page.locator(".inspector pre").allTextContents()).toEqual([
      "The apple is nearest.",
      `Prompt: ${NEWS}`,
    ]);
    expect(await page.locator(".result").textContent()).toMatch(/^done at \d+ You hold apple/);
    await page.keyboard.press(",");
    await page.locator(".status.refused").waitFor();
    expect(await page.locator(".facts").textContent()).toContain(`Ben said${NEWS}`);

    const lanes = (await page.getByLabel("Timeline").boundingBox())!;
    expect(await here.pixels(".lanes canvas", [12, 80], 0)).toEqual([[0xf0, 0xb8, 0x4d]]);
    await page.mouse.move(lanes.x + lanes.width / 300, lanes.y + 24);
    expect(await page.getByRole("tooltip").textContent()).toContain("Grasp[ghost]: ");
  });

  it("shows all that a language model was asked and answered, as text", async () => {
    const replay = await deliberated();
    const first = replay.decisions.find(({ agent }) => agent === "Ben")!;
    writeFileSync(join(home, "model.json"), JSON.stringify(replay));
    const here = await visit("model.json", "agent=Ben&tab=decision");
    const { page } = here;
    const textsOf = (selector: string): Promise<string[]> => page.locator(selector).allTextContents();
    await here.drawnAt(0);
    expect(await textsOf(".inspector > details pre")).toEqual([
      "Two chose a fruit, and Law 1 favours the apple.",
      first.reply,
      first.prompt,
      expect.stringContaining(LAWS[0]!),
    ]);
    await page.getByText("Prompt", { exact: true }).click();
    expect(await page.locator(".inspector").innerText()).toContain("Chose: Grasp[orange]");
    expect(await textsOf(".tokens")).toEqual(["5 calls: 5,000 tokens in, 100 out"]);
    expect(await textsOf(".laws li")).toEqual([`1${LAWS[0]}cited`, `2${LAWS[1]}kept`]);
    expect(await textsOf("[aria-label=Thinkers] summary")).toEqual(["1Grasp[apple]", "2Grasp[orange]", "3unreadable"]);
    expect((await textsOf("[aria-label=Thinkers] pre"))[1]).toContain("<think>Oranges keep better.</think>");
    expect(await textsOf("[aria-label=Deliberation] summary")).toEqual(["1unreadable", "2Grasp[apple]"]);
    expect(await textsOf(".call[open] pre")).toEqual([RAMBLING, RAMBLING]);
    expect(await textsOf(".feedback")).toEqual(Array(2).fill("Your reply has no command of yours in it."));
    expect(await page.locator(".inspector :is(img, b, think)").count()).toBe(0);

    await page.keyboard.press("End");
    await page.getByText("its harness's limit on decisions").waitFor();
    await page.getByRole("tab", { name: "Why" }).click();
    expect(await page.locator(".failure").textContent()).toContain(
      "Ben. At 3 of 4 decisions, a reply could not be read.",
    );
    await page.getByRole("tab", { name: "Setup" }).click();
    expect(await page.locator(".member").nth(1).textContent()).toContain(`15,000 tokens in, 300 out1${LAWS[0]}`);
  });

  it("compares two episodes on one clock, and frees the GPU when it leaves them", async () => {
    const here = await visit("runs");
    const { page } = here;
    await page.locator("tbody tr").first().waitFor();
    expect(await page.locator("td.run").allTextContents()).toEqual(["idle", "talk", "talk"]);
    const open = await here.glanceAt(0);
    const closed = await here.gpu();
    expect(open.bufferBytes).toBeGreaterThan(1e6);
    expect(closed.bufferBytes).toBeLessThan(1000);

    for (const row of [0, 1]) await page.getByLabel("Compare transport-v1-val-00000").nth(row).check();
    await page.getByRole("button", { name: "Compare side by side" }).click();
    await here.drawnAt(0, 2);
    await page.keyboard.press("End");
    await here.drawnAt(generated.result.ticks, 2);
    expect(await here.texts("goal", 0)).toEqual(["0 / 10"]);
    expect(await here.texts("goal", 1)).toEqual([`${Math.round(generated.result.progress * 10)} / 10`]);
    await page.locator(".pane-title").nth(1).click();
    expect(await page.locator(".pips .met").count()).toBe(Math.round(generated.result.progress * 10));
    await page.goBack();
    await page.locator(".episodes").waitFor();
    expect(await here.gpu()).toEqual(closed);
  });

  it("lists, sorts and filters 10,000 episodes without their replays", async () => {
    writeRowsOnly(join(home, "large"), 10_000);
    const { page, requests } = await visit("large");
    const first = page.locator("td.id").first();
    expect(await page.locator(".summary").textContent()).toContain("10,000 episodes · 1,428 failed");
    expect(await page.locator("tbody .bad").count()).toBe(100);
    for (let click = 0; click < 2; click++) await page.getByRole("button", { name: "Ticks" }).click();
    await expect.poll(() => first.textContent()).toBe("task-9999.r0");
    await page.getByLabel("Next page").click();
    await expect.poll(() => first.textContent()).toBe("task-9899.r0");
    await page.getByLabel("Filter").fill("STUFF task-12");
    await page.getByRole("button", { name: "Failed" }).click();
    await expect.poll(() => first.textContent()).toBe("task-1294.r0");
    expect(requests.map((url) => new URL(url).pathname)).toEqual(["/", "/episodes"]);
  });

  it("exports one file that opens offline, keeps markup as text, and opens or explains a dropped file", async () => {
    const markup = "</script><!--<script><img src=x onerror=console.error(1)> $& é\u2028";
    const names = ["<b>Ann</b>", "</script>"];
    const replay = muddle(cottage(names, { id: "</title><i>", instruction: markup }), markup.trim());
    const folder = folderWith({ "<b>&.json": JSON.stringify(replay) });
    await json(folder, "export <b>&.json --format html --out", join(home, "page.html"));
    expect(readFileSync(join(home, "page.html")).length).toBeLessThan(1_650_000);
    const here = await visit("page.html", "tick=1&tab=talk", 420, 860);
    const { page } = here;
    await here.drawnAt(1);
    expect(await page.locator(".instruction").textContent()).toBe(markup);
    expect(await page.locator(".said").textContent()).toBe(markup.trim());
    expect(await here.texts("bubble")).toEqual([`</script>: ${markup.trim()}`]);
    expect(await page.locator(".scene-tools .who").allTextContents()).toEqual(names);
    expect(await page.title()).toBe("</title><i> · Cohabit");
    expect(await page.locator("#app img:not(.icon), #app script").count()).toBe(0);
    expect(await page.evaluate("document.querySelector('.player').scrollWidth")).toBe(420);
    expectNoPiles(await here.labels());

    const text = JSON.stringify(muddle());
    const bad = { "cut.json": [text.slice(0, 900), "truncated"], "other.json": ["{}", "not a cohabit-replay"] };
    const newer = { "newer.json": [text.replace('"version":1', '"version":7'), "version 7"] };
    for (const [name, [contents, why]] of Object.entries({ ...bad, ...newer })) {
      await here.drop({ [name]: contents! });
      expect(await page.getByRole("alert").filter({ hasText: name }).textContent()).toContain(why);
    }
    await here.drop({ "a.json": text, "b.json": text, "c.json": text });
    await page.getByRole("alert").filter({ hasText: "That is 3 files" }).waitFor();
    await here.drop({ "cut.json.gz": Uint8Array.from(gzipSync(text).subarray(0, 900)) });
    await page.getByRole("alert").filter({ hasText: "cut.json.gz is truncated" }).waitFor();
    await here.drop({ "good.json.gz": Uint8Array.from(gzipSync(text)) });
    await here.drawnAt(0);
    expect(await page.locator("h1 strong").textContent()).toBe("cottage");
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  it("saves a picture, and a video with a frame for every step of the clock", async () => {
    const here = await visit("muddle.json", "tick=5");
    const { page } = here;
    await here.drawnAt(5);
    const save = async (label: string): Promise<[string, Buffer]> => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel(label).click()]);
      return [download.suggestedFilename(), readFileSync(await download.path())];
    };
    const [name, picture] = await save("Save a picture");
    const scene = (await page.locator(".scene").boundingBox())!;
    expect([name, ...pngSize(picture)]).toEqual(["cottage-tick-5.png", 2 * scene.width, 2 * Math.round(scene.height)]);
    expect(picture.length).toBeGreaterThan(50_000);

    await page.keyboard.press("m");
    await page.getByLabel("Speed").selectOption("16");
    const [, video] = await save("Save a video");
    const track = (await new Input({ source: new BufferSource(video), formats: ALL_FORMATS }).getPrimaryVideoTrack())!;
    expect([track.codedWidth, track.codedHeight]).toEqual([1920, 1080]);
    expect((await track.computePacketStats()).packetCount).toBe(1 + Math.ceil(300 / 16));
  });

  it("takes a picture from the command line", async () => {
    await json(
      home,
      "export muddle.json --format png --tick 20 --show http://127.0.0.1:8000/#episode=a&episode=b&side=1&bare=1 --size 640x500 --out shot.png",
    );
    const picture = readFileSync(join(home, "shot.png"));
    expect(pngSize(picture)).toEqual([640, 500]);
    expect(picture.length).toBeGreaterThan(20_000);
    await expectRefusal(cohabit(home, "export muddle.json --format png --tick 301 --out x.png"), /ends at tick 300/);
  });
});
