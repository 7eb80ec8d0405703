import { beforeAll, describe, expect, it } from "vitest";
import { Match, member } from "../../agents/index.js";
import { defineTask, findFamily } from "../../scenarios/index.js";
import { Episode, init, parseReplay, verifyReplay } from "../../sim/index.js";
import { withConditions } from "../../sim/scenario/conditions.js";
import { barrierFaultsOf, roaming, withBarriers } from "../support/barriers.js";
import { codesOf, play } from "../support/play.js";
import { cottage } from "../viewer/episodes.js";
import { team } from "./household-support.js";

beforeAll(init);

const UNKNOWN = { map: "unknown" } as const;
/** Ann starts in the bedroom with her back to its doorway. Beyond it is the hall, and beyond that the kitchen and the study. */
function alone(changes = {}) {
  const [ann] = cottage().agents;
  const agents = [{ ...ann, position: [2.5, 3.2], skills: [...new Set([...ann.skills, "WalkTo", "Navigate"])] }];
  return withConditions(cottage(undefined, { agents, limits: { ticks: 3000 }, ...changes }), UNKNOWN);
}

function finish(episode: Episode, command: string) {
  episode.step({ Ann: command });
  while (episode.observe("Ann").doing !== null) episode.step({ Ann: "Continue[]" });
  return episode.observe("Ann");
}

describe("with the map unknown", () => {
  it("lists a doorway's far side as an unseen room, until the agent has seen through it", () => {
    const episode = new Episode(alone({ senses: { sightRange: 2 } }));
    const first = episode.observe("Ann");
    expect(first.rooms.map(({ name }) => name)).toEqual(["bedroom"]);
    expect(first.briefing.doorways).toEqual([]);
    const agents = [{ ...alone().agents[0], position: [2, 2], heading: 90 }];
    const glance = new Episode(alone({ agents, senses: { sightRange: 2 } }));
    const { rooms, options } = glance.observe("Ann");
    expect(rooms.map(({ type }) => type)).toEqual(["bedroom", "unseen_room"]);
    expect(options).toContain(`Explore[${rooms[1].name}]`);
    const after = finish(glance, `Explore[${rooms[1].name}]`);
    expect(after.result.feedback).toBe("You have searched hall.");
    expect(after.briefing.rooms.find(({ name }) => name === "hall").areas).toEqual([[4.2, 0, 8, 4]]);
    expect(after.briefing.doorways).toHaveLength(3);
    expect(after.furniture.map(({ name }) => name)).toEqual(["bed", "organ"]);
  });

  it("refuses an unseen room in the same words as one that does not exist", () => {
    const feedback = (room: string) =>
      finish(new Episode(alone()), `Explore[${room}]`).result.feedback.replace(room, "");
    expect(feedback("kitchen")).toBe(feedback("cellar"));
  });

  it("walks to a point in an unseen room by exploring, and gives up on one outside the house", () => {
    const episode = new Episode(alone());
    expect(finish(episode, "WalkTo[7, 6]").self).toMatchObject({
      room: "study",
      position: [expect.closeTo(7, 0), expect.closeTo(6, 0)],
    });
    expect(codesOf(play(alone(), { Ann: ["WalkTo[30, 30]"] }).replay)[0]).toBe("unreachable");
  });

  it("gives an agent with full sight the floor plan, and shares a map with shared sightings", () => {
    const roomsOf = (conditions) =>
      new Episode(withConditions(cottage(), { ...UNKNOWN, ...conditions }))
        .observe("Ann")
        .rooms.map(({ name }) => name);
    expect(roomsOf({})).not.toContain("kitchen");
    expect(roomsOf({ shareSightings: true })).toContain("kitchen");
    expect(roomsOf({ sight: "full" })).toEqual(["bedroom", "hall", "kitchen", "study"]);
  });

  it("can be set in a task file, and lifted by the condition", () => {
    const task = defineTask({
      house: { rooms: ["kitchen", "bedroom"] },
      objects: ["apple"],
      goal: [{ all: "apple", on: "bed" }],
      senses: UNKNOWN,
    });
    const roomsIn = (scenario) => new Episode(scenario).observe(task.agents[0].name).briefing.rooms;
    expect(roomsIn(task)).not.toEqual(task.house.rooms);
    expect(roomsIn(withConditions(task, { map: "known" }))).toEqual(task.house.rooms);
  });

  it("keeps agents out of walls, closed doors and forbidden rooms", () => {
    for (const seed of [0, 1]) {
      expect(barrierFaultsOf(play(withConditions(withBarriers(seed, 400, 1), UNKNOWN), roaming(seed)))).toEqual([]);
    }
  });

  it("has scripted go to what a partner reports in a room that it has not found", async () => {
    const scenario = withConditions(
      cottage(undefined, { agents: [alone().agents[0], cottage().agents[1]], limits: { ticks: 3 } }),
      UNKNOWN,
    );
    const decide = async (decisions) =>
      decisions.map(() => ({ command: "Talk[I found apple in kitchen at (12, 1).]" }));
    const { decisions, optionTexts } = await Match.start(scenario, [
      member("scripted"),
      { ...member("idle"), policy: { decide } },
    ]).play();
    const told = decisions.find(({ heard }) => heard);
    expect(told.heard).toMatchObject([{ kind: "found", subject: "apple", room: "kitchen" }]);
    expect(told.options.map((index) => optionTexts[index])).toContain("WalkTo[12, 1]");
  });

  it("has scripted take a goal in a partner's own words, about furniture and a room that it has yet to find", async () => {
    const task = defineTask({
      house: {
        rooms: [
          { name: "living_room", area: [0, 0, 5, 4] },
          { name: "office_1", type: "office", area: [5, 0, 9, 4], furnished: true },
        ],
        doors: [["living_room", "office_1"]],
      },
      objects: [{ class: "mug", in: "living_room" }],
      goal: [{ all: "mug", on: "desk", knownTo: "human" }],
      senses: { map: "unknown", sightRange: 2 },
    });
    const words = "Talk[We need the mug on the desk in the office.]";
    const decide = async (decisions) =>
      decisions.map(({ observation: { tick } }) => ({ command: tick === 0 ? words : "Done[]" }));
    const members = task.agents.map(({ name }) =>
      name === "human" ? { ...member("idle"), policy: { decide } } : member("scripted"),
    );
    expect((await Match.start(task, members).play()).result.success).toBe(true);
  });

  it.each(["transport", "household", "coop-carry", "coop-doors"])(
    "is solved by scripted in %s, and the same after a restore",
    async (family) => {
      const members = team("scripted,scripted");
      const match = Match.start(findFamily(family)!.scenario("train", 0), members, { conditions: UNKNOWN });
      while (match.episode.tick < 400) await match.step();
      const restored = Match.restore(structuredClone(match.snapshot()), members);
      const replay = await match.play();
      expect(replay.result.success).toBe(true);
      expect(JSON.stringify(await restored.play())).toBe(JSON.stringify(replay));
    },
    60_000,
  );

  it("records the map in a replay, which verifies it", () => {
    const saved = parseReplay(JSON.parse(JSON.stringify(play(alone(), { Ann: ["WalkTo[7, 6]"] }).replay)));
    expect(verifyReplay(saved)).toBeUndefined();
    saved.beliefs[0].map.pop();
    expect(verifyReplay(saved)?.description).toMatch(/^belief of Ann/);
  });
});
