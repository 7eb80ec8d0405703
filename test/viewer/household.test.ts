import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, expect, it } from "vitest";
import type { Point } from "../../sim/math.js";
import type { Replay } from "../../sim/replay/format.js";
import { json, readJson } from "../cli/support.js";
import { DEMANDING } from "../scenarios/partnr-fixture.js";
import { chores } from "./chores.js";
import { describeInChromium, expectNoPiles } from "./chromium.js";
import type { Visitor } from "./visitor.js";

const isMugRed = ([red, green, blue]: number[]): boolean => red! > green! + 70 && Math.abs(green! - blue!) < 25;
const isWaterOrScreen = ([red, , blue]: number[]): boolean => blue! > red! + 70;

const textsOf = ({ page }: Visitor, selector: string): Promise<string[]> => page.locator(selector).allTextContents();

const standings = ({ page }: Visitor): Promise<string[]> =>
  page.locator(".checklist li").evaluateAll((lines) => lines.map(({ className }) => className));

async function anchorOf(here: Visitor, name: string): Promise<Point> {
  return (await here.labels()).find(({ text }) => text.split(",")[0] === name)!.anchor;
}

async function goTo(here: Visitor, tick: number, more = ""): Promise<void> {
  await here.page.evaluate(`location.hash = "tick=${tick}&${more}"`);
  await here.drawnAt(tick);
}

describeInChromium("household tasks, in Chromium", (home, visit) => {
  let replay: Replay;
  const endOf = (command: string): number =>
    replay.events.find((event) => event.type === "result" && event.command === command)!.tick;

  beforeAll(() => {
    replay = chores();
    writeFileSync(join(home, "chores.json"), JSON.stringify(replay));
  });

  it("draws states, faucets, furniture that opens, and one thing next to another", async () => {
    const here = await visit("chores.json", "", 1440, 900);
    const count = async (at: Point, isLike: typeof isMugRed): Promise<number> =>
      (await here.pixels(".scene", at, 7)).filter(isLike).length;
    await here.drawnAt(0);
    expect(await here.texts("object")).toEqual([
      "book",
      "cup, dirty",
      "jug, filled",
      "laptop, off",
      "milk, shut in fridge",
    ]);
    expect(await here.texts("faucet")).toEqual(["sink has a faucet"]);
    expect(await here.texts("furniture")).toEqual(["bed"]);
    expectNoPiles(await here.labels());
    const [cup, jug, laptop] = await Promise.all(["cup", "jug", "laptop"].map((name) => anchorOf(here, name)));
    expect(await count(cup!, isMugRed)).toBeGreaterThan(10);
    expect(await count(jug!, isWaterOrScreen)).toBeGreaterThan(10);
    expect(await count(laptop!, isWaterOrScreen)).toBe(0);

    await goTo(here, endOf("Open[fridge]"));
    expect(await here.texts("object")).toEqual(["book", "cup, clean", "jug, filled", "milk, in fridge"]);
    expect(await count(cup!, isMugRed)).toBe(0);
    expect(await count(laptop!, isWaterOrScreen)).toBeGreaterThan(10);
    const shelf = await anchorOf(here, "milk");
    expect(await here.nameAt(shelf)).toBe("milk");

    await goTo(here, endOf("Explore[bedroom]"));
    expect(await here.nameAt(shelf)).toBe("fridge, shut");
    expect(await count(shelf, isWaterOrScreen)).toBe(0);

    await goTo(here, endOf("Rearrange[jug, on, floor_bedroom, next_to, book]"));
    const [x, y] = await anchorOf(here, "book");
    const nearby = [-12, 0, 12].flatMap((across) => [-12, 0, 12].map((down): Point => [x + across, y + down]));
    const names = [];
    for (const point of nearby) names.push(await here.nameAt(point));
    expect(names).toContain("jug, filled");
    expect(await standings(here)).toEqual(["met", "", "", "met", "met"]);
  });

  it("shows order, counts and abilities, why each line failed, and what was hidden from whom", async () => {
    const here = await visit("chores.json");
    const { page } = here;
    await here.drawnAt(0);
    expect(await textsOf(here, ".checklist li")).toEqual([
      "1The mug clean0/1",
      "2The mug on bedafter #10/1",
      "3The book and milk carton in bedroom1/2",
      "4The jug next to the book0/1",
      "5The laptop switched on0/1",
    ]);
    expect(await standings(here)).toEqual(["", "waiting", "", "", ""]);
    expect(await textsOf(here, ".abilities")).toEqual(["Only Ann can Clean and PowerOn."]);
    expect(await textsOf(here, ".failure h3")).toEqual(["Out of order", "Never done", "Undone", "Stopped early"]);
    const undoneAt = replay.events.findLast(({ type }) => type === "pick_up")!.tick;
    expect((await textsOf(here, ".finding")).slice(0, 3)).toEqual([
      expect.stringMatching(/^The mug on bed\. It was done at tick \d+, but had to come after "the mug clean"/),
      expect.stringMatching(/At best 1 of 2\.milk: seen, never fetched\. .* Nobody tried a pick-up\.$/),
      expect.stringMatching(`^The jug next to the book\\..*Ann picked up jug at tick ${undoneAt}\\.$`),
    ]);
    await page.locator(".finding").nth(2).click();
    await here.drawnAt(undoneAt);

    await goTo(here, endOf("Clean[cup]"), "knows=1&tab=knowledge");
    expect((await here.texts("object")).join()).not.toContain("milk");
    expect(await textsOf(here, ".knowledge .heading")).toEqual(["Annknows nothing of milk"]);
    await page.keyboard.press("End");
    await here.drawnAt(replay.result.ticks);
    expect(await here.texts("object")).toContain("milk, shut in fridge");
    expect(await page.getByLabel("Seen").textContent()).toContain("cup on bed, bedroom · clean");
    expect(await standings(here)).toEqual(["met", "failed", "failed", "failed", "met"]);
  });

  it("frees the model of every state that it has shown, and lists a run's conditions", async () => {
    const conditions = { talk: "off" };
    mkdirSync(join(home, "pair"));
    writeFileSync(join(home, "pair/a.json"), JSON.stringify(replay));
    writeFileSync(join(home, "pair/b.json"), JSON.stringify({ ...replay, conditions }));
    const here = await visit("pair");
    await here.glanceAt(0);
    const closed = await here.gpu();
    expect(await textsOf(here, "td.team")).toEqual(["by-hand + by-hand", "by-hand + by-hand · talk off"]);
    for (const tick of [0, endOf("Open[fridge]"), replay.result.ticks]) await goTo(here, tick, "episode=a.json");
    await here.page.getByLabel("All episodes").click();
    await here.page.locator(".episodes").waitFor();
    expect(closed.bufferBytes).toBeLessThan(1000);
    expect(await here.gpu()).toEqual(closed);
  });

  /** Plays one episode with the command line, and checks its start and its end. */
  async function watch(out: string, line: string, ...more: string[]): Promise<Visitor> {
    const { episodes } = await json(home, `run --episodes 1 --out ${out} ${line}`, ...more);
    const { scenario, result, failures } = readJson<Replay>(episodes[0]!.replay);
    const here = await visit(out, "tab=setup", 1440, 900);
    await here.drawnAt(0);
    expect(await textsOf(here, ".instruction")).toEqual([scenario.instruction]);
    expect(await here.texts("room")).toEqual(scenario.house.rooms.map(({ name }) => name).sort());
    expect(await here.texts("agent")).toHaveLength(2);
    expect(await standings(here)).toContain("");
    expectNoPiles(await here.labels());
    await here.page.keyboard.press("End");
    await here.drawnAt(result.ticks);
    const hasFailed = (index: number): boolean => failures.some(({ proposition }) => proposition === index);
    expect(await standings(here)).toEqual(
      scenario.goal.propositions.map((_, index) => (hasFailed(index) ? "failed" : "met")),
    );
    return here;
  }

  it("shows a generated task, and the conditions that it was played under", async () => {
    const here = await watch("generated", "household-heterogeneous --talk off --share-sightings");
    expect(await textsOf(here, "h1 .conditions")).toEqual(["shared sightings, talk off"]);
    expect(await here.page.locator(".setup .facts").textContent()).toContain("TalkoffSightingsshared");
    expect(await textsOf(here, ".skills b")).toEqual(["Clean", "Fill", "Pour", "PowerOn", "PowerOff"]);
  });

  it("shows an imported PARTNR episode", async () => {
    writeFileSync(join(home, "partnr.json"), JSON.stringify({ episodes: [DEMANDING.differentPieces] }));
    await json(home, "import partnr partnr.json --out partnr");
    const here = await watch("imported", "partnr --team oracle,oracle");
    expect(await textsOf(here, ".checklist small")).toEqual(["not the place of #2", "not the place of #1"]);
  });

  it("shows a task that was written by hand", async () => {
    const here = await watch("written", "", resolve("scenarios/examples/tea-time.yaml"));
    expect((await textsOf(here, ".checklist .what")).slice(0, 2)).toEqual([
      "2 mugs clean",
      expect.stringMatching(/^The milk carton and 2 mugs on .*after #1$/),
    ]);
  });

  it("shows a plugin's task without the plugin", async () => {
    const here = await watch("plugged", "watering --team idle,idle --plugin", resolve("docs/watering.mjs"));
    expect(await textsOf(here, ".checklist .what")).toEqual([expect.stringMatching(/ seedlings? watered$/)]);
    expect(await here.texts("object")).toContain("seedling_1, not watered");
    expect(await textsOf(here, ".skills b")).toContain("Water");
    expect(await here.page.locator(".setup .facts").textContent()).toContain("watering.mjs (not loaded here)");
  });
});
