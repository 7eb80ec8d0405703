import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../../agents/index.js";
import { episodeSeed } from "../../../server/formats/run-terms.js";
import { init } from "../../../sim/index.js";
import { folderWith } from "../../cli/support.js";
import { cottage } from "../../viewer/episodes.js";
import { clientOf, frames, hosted } from "./support.js";

beforeAll(init);

/** Ann starts in the bedroom, facing away from the rest of the house. */
const task = () => cottage(undefined, { limits: { ticks: 600 } });
const served = () =>
  hosted({ scenario: join(folderWith({ "task.json": JSON.stringify(task()) }), "task.json"), map: "unknown" });

describe("a server with the map unknown", () => {
  it("seats a client with no more of the house than it has seen, and sends it the rest as it is found", async () => {
    const client = await clientOf((await served()).url);
    const rooms: string[][] = [];
    await client.play(
      ({ observation }, seating) => {
        expect(JSON.stringify(seating.briefing)).not.toMatch(/kitchen|study|organ/);
        expect(observation.briefing.rooms.map(({ name }) => name)).toEqual(observation.rooms.map(({ name }) => name));
        rooms.push(observation.rooms.map(({ name }) => name));
        return observation.doing ? "Continue[]" : rooms.length === 1 ? "Explore[bedroom]" : "Done[]";
      },
      { open: { team: ["remote", "idle"] } },
    );
    expect(rooms[0]).not.toContain("kitchen");
    expect(rooms.at(-1)).toContain("hall");
  });

  it("gives scripted in a remote seat the episode that it has in the server's own process", async () => {
    const client = await clientOf((await served()).url);
    const { result } = await client.play(member("scripted"), { open: { team: ["remote", "scripted"], seed: 0 } });
    const local = await Match.start(task(), [member("scripted"), member("scripted")], {
      seed: episodeSeed(0, task(), 0),
      conditions: { map: "unknown" },
    }).play();
    expect(result.hash).toBe(local.result.hash);
  });

  it("tells an OpenEnv client nothing of unseen rooms, in its observation or in the map to draw", async () => {
    const env = await frames((await served()).url);
    const sent = [await env.ask("reset", {}), await env.ask("state", { map: true })];
    for (const each of sent) expect(JSON.stringify(each)).toContain("bedroom");
    expect(JSON.stringify(sent)).not.toMatch(/kitchen|study|organ/);
  });
});
