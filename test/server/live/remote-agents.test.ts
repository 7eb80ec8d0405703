import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished } from "vitest";
import { Match } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { RemoteAgents } from "../../../server/live/remote-agents.js";
import { membersOf } from "../../../server/team/members.js";
import { seatsOf } from "../../../server/team/seats.js";
import { init } from "../../../sim/index.js";
import { folderWith } from "../../cli/support.js";
import { rawClient } from "./support.js";

/** The server of a run, in this process. */
async function runOf(...names: string[]) {
  await init();
  const team = seatsOf({ team: names });
  const members = await membersOf(team, undefined, { isHosted: true });
  let url = "";
  const agents = await RemoteAgents.open(
    { folder: folderWith(), team, concurrency: 2, fail: (error) => expect.unreachable(`${error}`) },
    {
      onListening(given) {
        url = given;
      },
    },
  );
  onTestFinished(() => agents.close());
  const begin = () => Match.start(findFamily("transport-small")!.scenario("val", 0), members);
  return { url, play: () => agents.play(begin(), begin, () => {}) };
}

describe("a run", () => {
  it("refuses a seat that it will never have", async () => {
    const raw = await rawClient((await runOf("remote", "scripted")).url);
    for (const wish of [{ seat: 1 }, { seat: 2 }, { player: { name: "me", isPerson: true } }]) {
      expect(await raw.ask("join", { ticket: randomUUID(), ...wish })).toMatchObject({
        code: "no_seat",
        message: expect.stringContaining("0 is remote, 1 is scripted"),
      });
    }
  });

  it("gives up on an episode after three tries, not counting agents that went before their first command", async () => {
    const run = await runOf("remote");
    const outcome = run.play().catch((error) => error.message);
    const raw = await rawClient(run.url);
    for (const plays of [false, true, false, false, true, true]) {
      const turn = await raw.sit({});
      if (plays) await raw.act(turn, "Wait[]").then(() => raw.next("turn"));
      await raw.ask("leave", { ticket: turn.ticket });
    }
    expect(await outcome).toMatch(/last of 3 tries/);
  });

  it("keeps an agent in the same seat after a lost connection", async () => {
    const run = await runOf("remote", "remote");
    void run.play();
    const [ann, ben, benAgain] = [await rawClient(run.url), await rawClient(run.url), await rawClient(run.url)];
    await ann.sit({});
    const { ticket, agent } = await ben.sit({});
    ben.socket.close();
    await benAgain.sit({ ticket });
    void run.play();
    expect((await benAgain.sit({})).agent).toBe(agent);
  });
});
