// Secrets, territories, doors, controls and loads, in replays and on the play page.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { init, type Scenario } from "../../sim/index.js";
import { findingsOf } from "../../viewer/replay/findings.js";
import { believedGoalNames, knowersAt, secretsOf, targetOf } from "../../viewer/replay/secrets.js";
import { ReplayTimeline } from "../../viewer/replay/timeline.js";
import { describeInChromium, expectNoPiles } from "./chromium.js";
import { removal } from "./cooperative.js";
import { play } from "./episodes.js";
import { describePlaying, serving } from "./player.js";

const MUG_ON_BED = {
  from: "Ben",
  kind: "goal",
  subject: "red_mug",
  placement: { relation: "on", site: "bed" },
} as const;
const LINK = { from: "Ben", kind: "link", subject: "red_button", target: "door_1" };
const CARRY = "Carry[green_chest, bedroom]";

/** Ben tells both secrets, the two carry the chest, and Ann then holds the button. The mug is never moved. */
const told = () =>
  play(
    removal({ limits: { ticks: 700 } }),
    [
      [CARRY, "Press[red_button]"],
      ["Talk[We need red_mug on bed. red_button opens door_1.]", CARRY],
    ],
    [MUG_ON_BED, LINK],
  );

async function scripted(scenario: Scenario): Promise<ReplayTimeline> {
  const match = Match.start(scenario, [member("scripted"), member("scripted")]);
  return new ReplayTimeline(await match.play());
}

describe("a replay with secrets", () => {
  beforeAll(() => init());

  it("lists each secret with who learned it when, and not what everyone is told", () => {
    const timeline = new ReplayTimeline(told());
    const { tick } = timeline.all("message")[0]!;
    expect(secretsOf(timeline).map(({ text }) => text)).toEqual(["red_mug on bed", "red_button works door_1"]);
    for (const fact of secretsOf(timeline)) {
      expect(knowersAt(timeline, fact, tick - 1)).toEqual(["Ben"]);
      expect(knowersAt(timeline, fact, tick)).toEqual(["Ann", "Ben"]);
    }
    expect([...believedGoalNames(timeline, 0, tick - 1)]).toEqual(["green_chest", "bedroom"]);
    expect([...believedGoalNames(timeline, 0, tick)]).toEqual(["green_chest", "bedroom", "red_mug", "bed"]);
    expect([tick - 1, tick].map((at) => targetOf(timeline, "red_button", 0, at))).toEqual([undefined, "door_1"]);
    expect(findingsOf(timeline).map(({ cause }) => cause)).not.toContain("Secret not passed on");
  });

  it("shows the wrong version that was heard under swapped talk", async () => {
    const timeline = await scripted(removal({ talk: { swapped: true }, limits: { ticks: 30 } }));
    const { said, text } = timeline.agents[1]!.said[0]!;
    expect(said).toMatch(/^We need red_mug on bed\./);
    expect(secretsOf(timeline)[0]!.tellings[0]![0]).toMatchObject({
      from: "Ben",
      wrongVersion: `${text.split(". ")[0]}.`,
    });
    expect(knowersAt(timeline, secretsOf(timeline)[0]!, timeline.ticks)).toEqual(["Ben"]);
    expect(findingsOf(timeline)[0]!.cause).toBe("Secret heard wrongly");
  });

  it("blames a secret that was kept, and a load that was held alone", () => {
    const findings = findingsOf(new ReplayTimeline(play(removal({ limits: { ticks: 200 } }), [[CARRY], []])));
    expect(findings[0]).toMatchObject({ cause: "Secret not passed on", detail: "It never reached Ann." });
    expect(findings.map(({ detail }) => detail).join()).toContain("Ann had hold of it in hall.");
  });
});

describeInChromium("the viewer, on a task that needs two", (home, visit) => {
  it("draws territories, doors, controls and a carried load, and tells who knows what", async () => {
    const replay = told();
    writeFileSync(join(home, "told.json"), JSON.stringify(replay));
    const lifted = replay.events.find(({ type }) => type === "lift")!.tick + 20;
    const here = await visit("told.json", `tick=${lifted}&tab=secrets`);
    await here.drawnAt(lifted);
    expect(await here.texts("agent")).toEqual(["Ann: Carry, carrying green_chest", "Ben: Carry, carrying green_chest"]);
    expect(await here.texts("room")).toContain("kitchen: Ben only");
    expect(await here.texts("door")).toEqual(["door_1: shut, needs a button", "door_2: shut"]);
    expect(await here.texts("control")).toEqual(["blue_button", "red_button: works door_1"]);
    expectNoPiles(await here.labels());
    expect(await here.page.getByLabel("red_mug on bed").innerText()).toMatch(/Ann\s+told by Ben at/);
    expect(await here.page.getByLabel("Ben's instruction").innerText()).toContain("Put the red mug on the bed.");
    expect(await here.page.getByLabel("Ann's instruction").innerText()).not.toContain("mug");

    await here.page.keyboard.press("End");
    await here.drawnAt(replay.result.ticks);
    expect(await here.texts("door")).toContain("door_1: held open");
    expect(await here.texts("control")).toContain("red_button: pressed by Ann");
    await here.page.getByRole("tab", { name: "Talk" }).click();
    await here.page.getByText("5 messages left").waitFor();
  });
});

describePlaying("a person in a task that needs two", (enter) => {
  it("learns the secrets only by being told, and carries, presses and opens by clicking", async () => {
    const server = await serving(removal(), { team: ["person", "scripted"] });
    const { here, page, press, say, until, clickIn } = await enter(`${server.url}/#live`);
    // In a smaller window there is no room for every label, and the test clicks on labels.
    await page.setViewportSize({ width: 1100, height: 720 });
    await press("Play");
    await until("Your turn");
    expect(await page.getByLabel("Rules").innerText()).toContain("You may enter only: bedroom, hall, study.");
    expect(await page.locator(".task").innerText()).not.toContain("mug");
    expect(await here.texts("control")).toEqual(["blue_button", "red_button"]);

    await say("What else does the task need?");
    await page.getByText("You have 5 messages left.").waitFor();
    await page.getByLabel("You were told").getByText("red_mug on bed").waitFor();
    await clickIn("object", "green_chest", "Carry green_chest to bedroom");
    await until("You carried green_chest to bedroom.");
    await clickIn("control", "red_button", "Press red_button");
    await until("pressing red_button");
    await clickIn("control", "red_button", "Release");
    await until("You have let go.");
    await clickIn("door", "door_2", "Go and open door_2");
    await until("Open door_2.");
    expect(await here.texts("door")).toContain("door_2: open");
  });
});
