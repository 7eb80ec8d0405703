import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { readReplay } from "../../server/disk/files.js";
import { exportedPage } from "../../server/viewer/page.js";
import { episodeFiles } from "../../server/viewer/replay-index.js";
import { verifyReplay } from "../../sim/index.js";
import { readPreferences } from "../../trainer/preferences.js";
import { folderWith } from "../cli/support.js";
import { faultyLine, hosted, rawClient } from "../server/live/support.js";
import { cottage, muddle, play } from "./episodes.js";
import { describePlaying, serving, washingUp } from "./player.js";

const MARKUP = "<img src=x onerror=console.error(1)></b>]&amp;";

describePlaying("playing and watching live", (enter) => {
  it("plays to success beside scripted, by clicking and typing, across a reload", async () => {
    const server = await serving(washingUp());
    const { here, page, press, say, until, clickIn } = await enter(`${server.url}/#live`);
    await page.getByLabel("Your name").fill("Maya");
    await press("Play");
    await until("Your turn");
    expect(await here.texts("object")).toEqual([]);
    expect(await here.texts("agent")).toEqual(["Ann"]);
    await say("I will take mug.");
    await page.getByRole("log").getByText("I will take mug.").waitFor();

    await clickIn("room", "kitchen", "Search kitchen");
    await until("you have seen mug");
    await clickIn("object", "mug, dirty", "Go and pick up mug");
    await until("You hold mug.");
    await press("Any command…");
    await page.getByLabel("Skill").selectOption("Clean");
    await press("Do it");
    await until("That needs a faucet.");
    expect(await page.getByRole("status").textContent()).toMatch(/^refused/);

    await page.reload();
    await until("That needs a faucet.");
    expect(await page.getByLabel("Hands").textContent()).toBe("mug");
    await clickIn("faucet", "sink", "Go and clean mug");
    await until("mug is cleaned.");
    await press("Any command…");
    await page.getByLabel("furniture", { exact: true }).selectOption("counter");
    await press("Do it");
    await until("mug is on counter.");
    await press("Done");
    await press("Stop for good?");
    await page.getByLabel("Result").getByText("✓ Success").waitFor();
    await press("Watch the replay");
    await page.locator("h1", { hasText: "person (Maya) + scripted" }).waitFor();

    const replay = readReplay(episodeFiles(server.out)[0]!);
    expect(verifyReplay(replay)).toBeUndefined();
    expect(replay.result).toMatchObject({ status: "ended", success: true });
    const deeds = replay.events.flatMap((event) =>
      event.type === "put_down"
        ? `${event.agent} ${event.object}`
        : event.type === "state"
          ? `${event.agent} ${event.state}`
          : [],
    );
    expect(deeds.sort()).toEqual(["Ann is_clean", "Ann mug", "Ben book"]);
    const carriedOn = replay.decisions.filter(({ agent, command }) => agent === "Ann" && command === "Continue[]");
    expect(new Set(carriedOn.map(({ policyVersion }) => policyVersion))).toEqual(new Set(["automatic"]));
  });

  it("lets two people play behind a token, keeps their markup as text, and survives a lost connection", async () => {
    const token = "a-token-for-this-test";
    vi.stubEnv("COHABIT_TOKEN", token);
    const server = await serving(cottage(undefined, { instruction: MARKUP }));
    vi.unstubAllEnvs();
    let isCutting = false;
    const line = await faultyLine(server.url, () => {
      const isTime = isCutting;
      isCutting = false;
      return isTime;
    });
    const ann = await enter(`${line.url}/#live&watch=${server.watchKey}&token=${token}`);
    await ann.page.getByLabel("Your name").fill(MARKUP);
    expect(new URL(ann.page.url()).hash).toBe("#live");
    await ann.page.getByLabel("Seat 1").selectOption("Another person");
    await ann.press("Play");
    await ann.until("Your turn");
    await ann.say(MARKUP);
    await ann.page.getByText("Waiting for someone to play Ben").waitFor();
    const { hash } = new URL(await ann.page.getByLabel("Invitation to play Ben").inputValue());
    expect(hash).toMatch(/^#live&join=[\w-]+&seat=Ben$/);

    const ben = await enter(`${server.url}/${hash}`);
    await ben.page.getByLabel("Token").fill("a-wrong-one");
    await ben.press("Enter");
    await ben.page.getByText("That is not this server's token.").waitFor();
    await ben.page.getByLabel("Token").fill(token);
    await ben.press("Enter");
    expect(await ben.page.locator(".invited").textContent()).toContain(`${MARKUP}0:00Ann, humanperson (${MARKUP})`);
    await ben.press("Play Ben");
    await ann.page.getByText("Waiting for Ben").waitFor();
    await ben.until("Your turn");
    expect(await ben.here.texts("object")).toEqual(["apple", "orange", "quince"]);
    expect(await ann.here.texts("object")).toEqual([]);
    await ben.say("I found apple in kitchen at (12, 1).");
    await ann.until("Your turn");
    expect(await ann.here.texts("object")).toEqual(["apple, heard from Ben"]);
    await ben.until("Your turn");
    expect(await ben.page.locator(".said").allTextContents()).toContain(MARKUP);
    expect(await ben.page.locator("#app img:not(.icon)").count()).toBe(0);

    await ben.page.getByLabel("Speed").selectOption("8");
    await ben.clickIn("object", "apple", "Pick up apple");
    await ben.page.getByText("Waiting for Ann").waitFor();
    isCutting = true;
    await ann.press("Wait for news");
    await ben.until("You hold apple.");
    expect(line.cuts).toBe(1);
    await ben.press("Leave");
    await ben.press("Give up the seat?");
    expect(await ann.page.getByLabel("Result").textContent()).toMatch(/^InterruptedBen left\./);
    await ann.press("All episodes");
    expect(await ann.page.locator(".summary").textContent()).toBe("1 episode · 1 interrupted");
  });

  it("follows an episode from above, with the same camera and no more GPU memory", async () => {
    const server = await serving(cottage());
    const agent = await rawClient(server.url);
    let turn = await agent.sit({ open: { team: ["remote", "idle"] } });
    const { here, page, press } = await enter(`${server.url}/#live&watch=${server.watchKey}`);
    await press("Watch");
    await here.drawnAt(0);
    expect(await page.locator("h1 .outcome").textContent()).toBe("● Live");
    expect(await here.texts("object")).toContain("banana");
    await page.getByLabel("Speed").selectOption("16");
    const framed = await here.labels("room");
    await page.mouse.move(300, 250);
    await page.mouse.wheel(0, 200);
    await expect.poll(() => here.labels("room")).not.toEqual(framed);
    const anchors = async () => (await here.labels("room")).map(({ anchor }) => anchor);
    const moved = await anchors();
    const held = [];
    for (let step = 1; step <= 3; step++) {
      await agent.act(turn, "Wait[]");
      turn = await agent.next("turn");
      await here.drawnAt(30 * step);
      held.push(await here.gpu());
    }
    expect(held.slice(1)).toEqual([held[0], held[0]]);
    expect(await anchors()).toEqual(moved);
    expect(page.url()).not.toContain(server.watchKey);
    await agent.ask("leave", { ticket: turn.ticket });
    await page.locator("h1 .outcome", { hasText: "Interrupted" }).waitFor();
    expect(await page.locator(".verdict").textContent()).toBe("Ann left. It stopped at tick 90, with 0 of 4 done.");
    await press("Play or watch live");
    await page.getByText("Nothing is running.").waitFor();
    expect((await here.gpu()).bufferBytes).toBeLessThan(1000);
  });

  it("marks the better of two replays, but not of dropped files or in an exported page", async () => {
    const files = { "a.json": JSON.stringify(muddle()), "b.json": JSON.stringify(play(cottage(), [[], []])) };
    const out = folderWith(files);
    const { url } = await hosted({ out });
    const { here, page, press } = await enter(`${url}/#episode=a.json&episode=b.json`);
    const marked = (name: string) => page.getByRole("button", { name, pressed: true }).waitFor();
    await press("A tie");
    await marked("A tie");
    await press("B is better");
    await marked("B is better");
    expect(readPreferences(out).preferences).toEqual([
      { better: expect.stringMatching(/b.json$/), worse: expect.stringMatching(/a.json$/), isTie: false },
    ]);
    expect(readFileSync(join(out, "preferences.jsonl"), "utf8").trim().split("\n")).toHaveLength(2);
    await here.drop(files);
    await page.locator(".preference").waitFor({ state: "detached" });
    expect(await page.locator(".pane").count()).toBe(2);

    const exported = join(folderWith(), "page.html");
    writeFileSync(exported, (await exportedPage(out)).join(""));
    await page.close();
    const offline = await enter(`file://${exported}#episode=a.json&episode=b.json`);
    await offline.here.drawnAt(0, 2);
    expect(await offline.page.locator(".preference").count()).toBe(0);
    expect(offline.here.requests.filter((each) => !each.startsWith("data:"))).toHaveLength(1);
  });
});
