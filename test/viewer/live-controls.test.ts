// The play page's controls and the lobby. A bare socket plays the partner, so that the test decides when it answers.
import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { HUMAN_SKILLS } from "../../scenarios/household/task.js";
import { readReplay } from "../../server/disk/files.js";
import { episodeFiles } from "../../server/viewer/replay-index.js";
import { clockTime } from "../../viewer/common/text.js";
import { hosted, rawClient } from "../server/live/support.js";
import { cottage } from "./episodes.js";
import { describePlaying, serving, washingUp } from "./player.js";

/** Ann starts beside an empty mug, at the other end of the kitchen from the sink. */
function besideTheMug() {
  const { agents, objects } = washingUp();
  return washingUp({
    agents: [{ name: "Ann", position: [9.5, 3.4], heading: -90, hands: 1, skills: HUMAN_SKILLS }, agents[1]],
    objects: [{ ...objects[0], position: [8.6, 0, 3.4] }, objects[1]],
    states: { mug: { is_clean: false, is_filled: false } },
  });
}

describePlaying("the play page", (enter) => {
  async function play(url: string, partner: string) {
    const person = await enter(`${url}/#live`);
    await person.page.getByLabel("Seat 1").selectOption(partner);
    await person.press("Play");
    await person.until("Your turn");
    return { ...person, button: (name: string) => person.page.getByRole("button", { name, exact: true }) };
  }

  /** The partner has been asked for its first command, and has not answered. */
  async function playBesideSocket(url: string) {
    const person = await play(url, "remote");
    const partner = await rawClient(url);
    return { ...person, partner, turn: await partner.sit({}) };
  }

  it("steps and turns by the arrow keys, and by buttons that can be clicked quickly", async () => {
    const { page, button, until, photograph } = await play(
      (await hosted({ scenario: "transport-small", moves: true })).url,
      "idle",
    );
    await page.keyboard.press("ArrowLeft");
    await until("You turned left.");
    await button("Turn right").click();
    await until("You turned right.");
    await button("Step forward").dispatchEvent("click", { detail: 2 });
    await until("You moved");
    await photograph("moves");
  });

  it("finishes the command in progress before the next, though the partner speaks", async () => {
    const server = await hosted({ scenario: "household" });
    const { page, press, partner, turn, until, photograph } = await playBesideSocket(server.url);
    const going = page.locator("[title^='Navigate[']");
    const [first, second] = await going.evaluateAll((chips) => chips.map(({ title }) => title));
    await going.nth(0).click();
    await going.nth(1).click();
    await page.getByText("Next:").waitFor();
    await photograph("next");
    await partner.act(turn, "Talk[Hello.]");
    await partner.act(await partner.next("turn"), "Done[]");
    await until(`You are at ${second.slice("Navigate[".length, -1)}.`);
    await press("Done");
    await press("Stop for good?");
    const { events, decisions } = server.saved(await partner.next("end"));
    expect(decisions.filter(({ agent, wake }) => agent === "robot" && wake.includes("message"))).toHaveLength(1);
    const results = events.filter(({ type, agent }) => type === "result" && agent === "robot");
    expect(results.map(({ command, status }) => `${command} ${status}`)).toEqual([
      `${first} done`,
      `${second} done`,
      "Done[] done",
    ]);
  });

  it("takes a double-click or a held Enter for one press, and still asks before Done and Leave", async () => {
    const server = await serving(washingUp());
    const { page, button, until, photograph } = await play(server.url, "idle");
    await button("Wait").dblclick();
    await until("49 commands");
    await button("Wait").focus();
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await until("48 commands");
    await button("Leave").dblclick();
    await button("Done").dblclick();
    await button("Stop for good?").waitFor();
    await photograph("double-click");
    await button("Stop for good?").dblclick();
    await page.getByLabel("Result").waitFor();
    const { decisions, interrupted } = readReplay(episodeFiles(server.out)[0]);
    const own = decisions.filter(({ agent }) => agent === "Ann").map(({ command }) => command);
    expect([own, interrupted]).toEqual([["Wait[]", "Wait[]", "Done[]"], undefined]);
  });

  it("turns the controls off after Done, and says why", async () => {
    const { url } = await serving(washingUp());
    const { page, press, here, photograph } = await playBesideSocket(url);
    const reason = "You have chosen Done, and can do no more.";
    await press("Done");
    await press("Stop for good?");
    await page.getByLabel("Commands").getByText(reason).waitFor();
    const { box } = (await here.labels("room"))[0];
    await page.locator(".scene").click({ position: { x: box[0] + 8, y: box[1] + 8 } });
    await page.getByRole("menu").getByText(reason).waitFor();
    expect(await page.locator(":is(.commands, .say, .thing-menu) :is(button, input):enabled").count()).toBe(0);
    await photograph("off");
  });

  it("shows a message as pending until it has been said, and turns the controls off after the last command", async () => {
    const { url } = await serving(washingUp({ limits: { ticks: 3000, decisions: 2 } }));
    const { page, say, partner, turn, photograph } = await playBesideSocket(url);
    const messages = () => page.locator(".message").allTextContents();
    await say("One moment.");
    await page.getByText("Waiting for Ben").waitFor();
    expect(await messages()).toEqual(["AnnpendingOne moment."]);
    await page.reload();
    await page.getByText("Waiting for Ben").waitFor();
    await say("I am ready.");
    await expect.poll(messages).toEqual(["AnnpendingOne moment.", "AnnpendingI am ready."]);
    await photograph("pending");
    await partner.act(turn, "Wait[]");
    await page.getByLabel("Commands").getByText("You have used all your commands.").waitFor();
    expect(await page.locator(":is(.commands, .say) :is(button, input):enabled").count()).toBe(0);
    expect(await messages()).toEqual(["Ann0:00One moment.", "AnnpendingI am ready."]);
  });

  it("shows the final state beside the result, with what the partner delivered unseen", async () => {
    // The partner needs enough steps for the server to answer a poll on the way, so that the end falls between two polls.
    const server = await hosted({ scenario: "transport" });
    const { page, press, photograph } = await play(server.url, "scripted");
    await press("Done");
    await press("Stop for good?");
    await page.getByLabel("Result").waitFor();
    const { result, scenario, events } = readReplay(episodeFiles(server.out)[0]);
    expect(await page.getByLabel("Result").textContent()).toContain(`It ended after ${clockTime(result.ticks)}.`);
    expect(await page.locator(".time-left b").textContent()).toBe(clockTime(scenario.limits.ticks - result.ticks));
    const { satisfied } = events.findLast(({ type }) => type === "progress");
    expect(await page.locator(".checklist .count").allTextContents()).toEqual(
      scenario.goal.propositions.map(({ number }, line) => `${satisfied[line]}/${number}`),
    );
    await photograph("end");
  });

  it("says that a partner is disconnected, has stopped or has left, and that an invitation is used", async () => {
    const { url } = await serving(washingUp());
    const { page, press, until, photograph } = await play(url, "person");
    const link = await page.getByLabel("Invitation to play Ben").inputValue();
    const claim = { ticket: randomUUID(), player: { name: "Noor", isPerson: true } };
    const [first, second] = [await rawClient(url), await rawClient(url)];
    await first.sit(claim);
    const late = await enter(link);
    await late.page.getByText("This invitation has been used: Noor has taken the seat of Ben.").waitFor();
    await late.photograph("used-invitation");
    await late.page.close();

    const standing = (text: string) => page.getByLabel("Team").locator("li").nth(1).getByText(text).waitFor();
    await press("Wait");
    first.socket.close();
    await standing("disconnected");
    await page.getByText("Waiting for Ben to reconnect").waitFor();
    await photograph("disconnected");
    const turn = await second.sit(claim);
    await standing("deciding");
    await second.act(turn, "Done[]");
    await standing("has stopped");
    await until("Your turn");
    await photograph("stopped");
    await second.ask("leave", { ticket: claim.ticket });
    await standing("has left");
  });

  it("offers in the lobby only the seats that the task has, each with its body", async () => {
    const { agents } = cottage();
    const { url } = await serving(
      cottage(undefined, { agents: [...agents, { ...agents[0], name: "Cy", position: [6, 6] }] }),
    );
    const { page, photograph } = await enter(`${url}/#live`);
    const seats = () => page.locator(".starter label:has(.who) > span").allTextContents();
    await expect.poll(seats, { timeout: 20_000 }).toEqual(["Seat 0Ann, human", "Seat 1Ben, robot", "Seat 2Cy, human"]);
    await page.getByLabel("Seat 2").selectOption("idle");
    await page.getByLabel("Task", { exact: true }).fill("5");
    await page.getByText("has tasks 0 to 0.").waitFor();
    expect(await page.getByRole("button", { name: "Play", exact: true }).isDisabled()).toBe(true);
    await page.getByLabel("Scenario").selectOption({
      label: (await page
        .locator("option", { hasText: /^household/ })
        .first()
        .textContent())!,
    });
    await page.getByText("Only human can Clean").waitFor();
    expect(await seats()).toEqual(["Seat 0robot", "Seat 1human"]);
    await page.getByLabel("Seat 1").selectOption("Me");
    expect(await page.getByLabel("Seat 0").inputValue()).toBe("scripted");
    await photograph("lobby");
    await page.getByLabel("Seat 1").selectOption("remote");
    await page.getByRole("button", { name: "Start", exact: true }).dblclick();
    await page.locator(".running").first().waitFor();
    expect(await page.locator(".running .who").allTextContents()).toEqual(["robot", "human"]);
  });

  it("says that Fill needs a faucet, keeps the keyboard's focus, and clears an error at the next command", async () => {
    const { url } = await serving(besideTheMug());
    const { page, button, say, until, photograph } = await play(url, "idle");
    const chip = (command: string) => page.getByTitle(command, { exact: true });
    for (const command of ["Fill[mug]", "Clean[mug]"]) {
      expect(await chip(command).textContent()).toBe("mugneeds a faucet: carry it to one");
      expect(await chip(command).isDisabled()).toBe(true);
    }

    const focused = () =>
      page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent.slice(0, 40)");
    await button("Any command…").press("Enter");
    await page.getByLabel("Skill").selectOption("Fill");
    await button("Do it").press("Enter");
    await until("That needs a faucet.");
    expect(await focused()).toBe("Any command…");
    await say("Oh dear.");
    await until("48 commands");
    expect([await page.getByRole("status").textContent(), await focused()]).toEqual(["", "Message"]);
    await chip("Pick[mug]").press("Enter");
    await until("You hold mug.");
    expect(await focused()).toBe("Commands");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await until("You have waited.");
    expect(await focused()).toBe("Wait");
    await photograph("focus");

    expect(await chip("Fill[mug]").textContent()).toBe("mugneeds a faucet: go to sink first");
    await chip("Fill[mug]").scrollIntoViewIfNeeded();
    await photograph("fill");
    await chip("Fill[mug]").click();
    await until("mug is filled.");
    expect(await chip("Clean[mug]").textContent()).toBe("mug");
  });

  it("shows at once what a built-in partner took from each message, or that it took nothing", async () => {
    const { url } = await serving(washingUp());
    const { page, say, until, photograph } = await play(url, "scripted");
    const reading = (text: string) => page.locator(".message", { hasText: text }).locator(".understood").textContent();
    const taken = "Ben understood: “Ann asks me to take book; Ann will search kitchen.”";
    await say("can you get the book? I'll do the kitchen");
    await until("49 commands");
    expect(await reading("can you get")).toBe(taken);
    await say("Purple elephants dream.");
    await until("48 commands");
    expect([await reading("can you get"), await reading("Purple")]).toEqual([taken, "Ben took nothing from this."]);
    await photograph("understood");
  });
});
