// An agent's own view, in the viewer and on the play page.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseHarness } from "../../agents/index.js";
import { rehearsalMember } from "../../agents/llm/rehearsal.js";
import { Match } from "../../agents/match.js";
import { member } from "../../agents/team.js";
import { findFamily } from "../../scenarios/index.js";
import { LOOK_SIZE } from "../../server/live/protocol.js";
import { Camera } from "../../sim/camera/camera.js";
import { hosted, rawClient } from "../server/live/support.js";
import { describeInChromium } from "./chromium.js";
import { describePlaying } from "./player.js";

/** The red, green and blue of the canvas's middle row. */
function middleRow(canvas): number[] {
  const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1);
  return [...data].filter((_, at) => at % 4 < 3);
}

function expectedRow(replay, agent: string, tick: number): number[] {
  const { colour, width, height } = new Camera(LOOK_SIZE).viewReplay(replay, agent, tick);
  return [...colour.subarray((3 * width * height) / 2).subarray(0, 3 * width)];
}

describeInChromium("an agent's own view, in Chromium", (home, visit) => {
  it("is the camera's picture for the chosen agent, and a model's decision shows what it was sent", async () => {
    const team = [member("scripted"), rehearsalMember("model", parseHarness({ name: "v", extends: "vision" }))];
    const scenario = findFamily("household")!.scenario("val", 0);
    const replay = await Match.start(scenario, team, { conditions: { ticks: 200 } }).play();
    writeFileSync(join(home, "seeing.json"), JSON.stringify(replay));
    const { page } = await visit("seeing.json", "tick=150&agent=human&eyes=1&tab=decision");
    const view = page.locator('.own-view[data-drawn="150"]');
    expect(await view.evaluate(middleRow)).toEqual(expectedRow(replay, "human", 150));
    expect(await page.locator(".sent-picture").getAttribute("src")).toMatch(/^data:image\/png/);
    await page.keyboard.press("e");
    await view.waitFor({ state: "detached" });
  });
});

describePlaying("a person's own view", (enter) => {
  it("is drawn by the server, with the furniture that the page has not been told of", async () => {
    const server = await hosted();
    const { page, press, until } = await enter(`${server.url}/#live`);
    await press("Play");
    await until("Your turn");
    await press("Eyes");
    const row = await page.locator('.own-view[data-drawn="0"]').evaluate(middleRow);
    const watcher = await rawClient(server.url);
    const [{ episode }] = (await watcher.ask("list")).episodes;
    const { replay } = await watcher.ask("watch", { episode, key: server.watchKey });
    expect(row).toEqual(expectedRow(replay, replay.scenario.agents[0].name, 0));
  });
});
