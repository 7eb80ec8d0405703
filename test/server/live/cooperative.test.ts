import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { member } from "../../../agents/index.js";
import { planEvaluation } from "../../../trainer/study/evaluate.js";
import { flat, folderWith } from "../../cli/support.js";
import { clientOf, frames, hosted } from "./support.js";

/** Three agents, of whom only Ben knows that the apple goes on the bed. */
const TASK = flat()
  .replace("goal:", "  - { name: Cy, position: [7, 3], skills: *all }\ngoal:")
  .replace("is_delivered, objects: [apple]", "is_on_top, objects: [apple], targets: [bed]")
  .replace(
    "  dropOff: { furniture: bed }",
    "    - { predicate: is_in_room, objects: [apple], targets: [bedroom] }\nsecrets: [{ knownTo: [Ben], propositions: [0] }]",
  );

const taskFile = () => join(folderWith({ "task.yaml": TASK }), "task.yaml");

describe("a task that needs cooperation", () => {
  it("has every seat filled on a server, and its client is not told that talk is swapped", async () => {
    const client = await clientOf((await hosted({ scenario: taskFile(), talk: "swapped", ticks: "0.1x" })).url);
    const seatings = [];
    await client.play((_, seating) => seatings.push(seating) && "Done[]", { open: {} });
    expect(seatings[0].briefing).toMatchObject({ team: ["Ann", "Ben", "Cy"], limits: { ticks: 90 } });
    expect(JSON.stringify(seatings)).not.toContain("swapped");
  });

  it("has every seat filled over OpenEnv, which takes the conditions", async () => {
    const env = await frames((await hosted({ scenario: taskFile() })).url);
    const { observation } = await env.ask("reset", { mode: "joint", conditions: { talkMessages: 0 } });
    expect(observation.team).toEqual(["Ann", "Ben", "Cy"]);
    expect(await env.ask("reset", { conditions: { ticks: "twice" } })).toMatchObject({ code: "VALIDATION_ERROR" });
  });

  it("has every seat filled in a study", async () => {
    const evaluation = { scenario: taskFile(), partner: "idle" };
    const { team } = await planEvaluation(evaluation, { row: {}, agent: "greedy", seed: 0 }, {}, folderWith());
    expect(team.map(({ policy }) => policy)).toEqual(["greedy", "idle", "idle"]);
  });

  it("seats oracle from another process only where it is told every secret", async () => {
    const client = await clientOf((await hosted({ scenario: taskFile() })).url);
    const play = (more) =>
      client.play(member("oracle"), { open: { conditions: { sight: "full", ticks: 5, ...more } } });
    await expect(play({})).rejects.toThrow(/--share-secrets/);
    expect((await play({ shareSecrets: true })).result.ticks).toBeGreaterThan(0);
  });
});
