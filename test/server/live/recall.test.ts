import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { SeatHistory } from "../../../server/live/seat-history.js";
import { isTakeable } from "../../../sim/observation.js";
import { Random } from "../../../sim/random.js";
import { actionsFor } from "../../../viewer/live/actions.js";
import { replayOf } from "../../../viewer/live/partial-replay.js";
import { ReplayTimeline } from "../../../viewer/replay/timeline.js";
import { believedPlacements } from "../../../viewer/scene/placements.js";
import { folderWith } from "../../cli/support.js";
import { cottage } from "../../viewer/episodes.js";
import { hosted, rawClient } from "./support.js";

const PERSON = { name: "Maya", isPerson: true };

/** A person's connection, with every packet that the server has sent it. */
async function tapped(url: string) {
  const client = await rawClient(url);
  const packets: string[] = [];
  client.socket.io.engine.on("packet", ({ type, data }) => type === "message" && packets.push(`${data}`));
  const recall = ({ episode, agent }, after?: string): Promise<SeatHistory & { code?: string }> =>
    client.ask("recall", { episode, agent, after });
  return { ...client, packets, recall };
}

/** Plays at random among the options, up to the end or for so many turns. */
async function wander(scenario: string, index: number, turns: number) {
  const server = await hosted();
  const person = await tapped(server.url);
  const random = Random.of("wander", index);
  const ticket = randomUUID();
  const lived = [];
  let turn = await person.sit({ ticket, open: { scenario, index, team: ["person", "scripted"] }, player: PERSON });
  while (!turn.result && lived.length < turns) {
    const known = await person.recall(turn);
    lived.push({ turn, known, wire: person.packets.splice(0).join("\n") });
    const options = turn.options.filter((option) => !/^(Done|Wait)/.test(option));
    const handling = options.filter((option) => /^(Grasp|PutIn|Pick|Place|Rearrange|Open|Deliver)/.test(option));
    await person.act(turn, random.pick(handling.length > 0 && random.chance(0.6) ? handling : options));
    turn = await person.next("turn", "end");
  }
  await person.ask("leave", { ticket });
  return { lived, replay: server.saved(turn.result ? turn : await person.next("end")) };
}

describe.each([
  ["transport", 1],
  ["household", 3],
])("what a person is sent in %s", (family, index) => {
  it("names nothing that the agent has not seen or heard of, and shows partners only as they were seen", async () => {
    const { lived, replay } = await wander(family, index, 25);
    const { id, house, objects } = replay.scenario;
    const names = [...objects, ...house.furniture].map(({ name }) => name);
    let told = "";
    let withheld = 0;
    for (const [count, { turn, known, wire }] of lived.entries()) {
      const { objects: seen, furniture, briefing, messages } = turn.observation;
      told += JSON.stringify([seen, furniture, briefing.goal, messages]);
      const hidden = names.filter((name) => !new RegExp(`\\b${name}\\b`).test(told));
      withheld += hidden.length;
      expect(wire).toContain('"walk"');
      expect([...hidden, id, house.name, replay.seed].filter((word) => new RegExp(`\\b${word}\\b`).test(wire))).toEqual(
        [],
      );
      const glimpses = lived.slice(0, count + 1).map((each) => each.turn.observation.partners);
      expect(known.moments.map(({ partners }) => partners.length)).toEqual(glimpses.map(({ length }) => length));
      for (const [at, { partners }] of known.moments.entries()) {
        for (const [which, { position }] of partners.entries()) {
          expect(position).toEqual(glimpses[at][which].position.map((value) => expect.closeTo(value, 2)));
        }
      }
    }
    expect(withheld).toBeGreaterThan(lived.length);
    expect(lived.at(-1).known.moments.some(({ partners }) => partners.length > 0)).toBe(true);
    expect(lived.at(-1).known.dialogue.length).toBeGreaterThan(0);
  });

  it("is drawn as the agent observes it, with a way to act on all that it knows", async () => {
    const { lived } = await wander(family, index, 25);
    for (const { turn, known } of lived) {
      const { tick, self, objects, furniture, rooms } = turn.observation;
      const timeline = new ReplayTimeline(replayOf(known), { isPartial: true });
      const nameOf = (object: number): string => timeline.scenario.objects[object].name;
      const carried = objects.filter(({ heldBy }) => heldBy === self.name).map(({ name }) => name);
      expect(timeline.loadOf(0, tick).map(nameOf)).toEqual(carried);
      const [x, , z] = timeline.playback.agentAt(0, tick).position;
      expect([x, z]).toEqual(self.position.map((value) => expect.closeTo(value, 2)));
      const placements = believedPlacements(timeline, 0, tick);
      expect(placements.filter(({ isStale }) => isStale)).toEqual([]);
      for (const { name, position, within } of objects.filter(isTakeable)) {
        const drawn = placements.find(({ object }) => nameOf(object) === name);
        if (drawn.heardFrom !== undefined) continue;
        expect(drawn.within).toBe(within);
        if (!within) expect([drawn.position[0], drawn.position[2]]).toEqual([position[0], position[2]]);
      }
      const offered = [...objects, ...furniture, ...rooms].flatMap(({ name }) =>
        actionsFor(name, undefined, known.observation, known.skills, turn.options).flatMap(({ commands }) => commands),
      );
      const withArguments = turn.observation.options.filter((option) => !option.endsWith("[]"));
      expect(offered).toEqual(expect.arrayContaining(withArguments));
    }
    expect(lived.at(-1).known.deeds.some(({ type }) => type === "pick_up")).toBe(true);
  });
});

describe("recall", () => {
  /** Ann stays in the bedroom, facing the wall, while Ben gives one command in the kitchen. */
  async function annsWire(scenario: object, seed: number, bensCommand: string): Promise<string> {
    const file = join(folderWith({ "task.json": JSON.stringify(scenario) }), "task.json");
    const { url } = await hosted({ scenario: file, seed });
    const [ann, ben] = [await tapped(url), await tapped(url)];
    const ticket = "the-same-ticket-each-time";
    let turn = await ann.sit({ ticket, open: { team: ["person", "person"] }, player: PERSON });
    const { episode } = turn;
    ben.socket.on("turn", (each) =>
      ben.act(each, each.turn === 0 ? bensCommand : each.observation.doing ? "Continue[]" : "Done[]"),
    );
    await ben.sit({ episode, player: PERSON });
    for (const command of ["Wait[]", "Wait[]", "Wait[]", "Wait[]", "Wait[]"]) {
      await ann.act(turn, command);
      turn = await ann.next("turn");
    }
    await ann.recall(turn);
    // Whether a turn overtakes the reply to a command depends only on whose command arrived last.
    const eventsFirst = ann.packets.toSorted((a, b) => a[0].localeCompare(b[0]));
    return eventsFirst.join("\n").replaceAll(episode, "");
  }

  it("sends the very same bytes in two episodes that differ only in what the agent cannot know", async () => {
    const one = cottage(undefined, { senses: { knowsFurniture: false } });
    const [bed, organ] = one.house.furniture;
    const other = {
      ...one,
      id: "another",
      tags: { task: "other" },
      note: "A secret.",
      house: { ...one.house, name: "villa", furniture: [{ ...organ, name: "piano", yaw: 180 }, bed] },
      objects: [...one.objects.toReversed(), { ...one.objects[0], name: "key", class: "key", position: [11, 0, 0.5] }],
    };
    const first = await annsWire(one, 0, "Grasp[apple]");
    expect(first).toContain('"stamp":"150:10"');
    expect(await annsWire(other, 7, "Explore[kitchen]")).toBe(first);
    expect(await annsWire(one, 0, "Talk[Hello.]")).not.toBe(first);
  });

  it("waits for a change, says who is awaited, and tells a speaker neither who heard nor how", async () => {
    const { url } = await hosted();
    const [ann, ben] = [await tapped(url), await tapped(url)];
    const turn = await ann.sit({
      open: { team: ["person", "person"], conditions: { talk: "scrambled" } },
      player: PERSON,
    });
    const standing = ({ seats }: SeatHistory) => seats.map(({ isFree, isAwaited }) => [isFree, isAwaited]);
    const alone = await ann.recall(turn);
    expect(standing(alone)).toEqual([
      [false, true],
      [true, true],
    ]);
    const coming = ann.recall(turn, alone.stamp);
    expect(await ann.recall(turn)).toMatchObject({ code: "rate" });
    const bensTurn = await ben.sit({ episode: turn.episode, player: { name: "Noor", isPerson: true } });
    const joined = await coming;
    expect(joined.seats[1]).toMatchObject({ player: "Noor", isFree: false });
    const answering = ann.recall(turn, joined.stamp);
    await ann.act(turn, "Talk[Meet me in the kitchen.]");
    expect(standing(await answering)).toEqual([
      [false, false],
      [false, true],
    ]);
    await ben.act(bensTurn, "Wait[]");
    expect((await ann.recall(turn)).dialogue).toEqual([{ tick: 1, from: turn.agent, text: "Meet me in the kitchen." }]);
    const [{ text }] = (await ben.recall(bensTurn)).dialogue;
    expect(text).not.toBe("Meet me in the kitchen.");
    expect([...text].sort()).toEqual([..."Meet me in the kitchen."].sort());
    expect(ann.packets.join()).not.toContain("heardBy");
  });

  it("is only for a person's own seat", async () => {
    const { url } = await hosted();
    const [person, agent] = [await tapped(url), await tapped(url)];
    const turn = await person.sit({ open: { team: ["person", "remote"] }, player: PERSON });
    const agentsTurn = await agent.sit({ episode: turn.episode });
    expect(await person.recall(agentsTurn)).toMatchObject({ code: "not_your_seat" });
    expect(await agent.recall(turn)).toMatchObject({ code: "not_your_seat" });
    expect(await agent.recall(agentsTurn)).toMatchObject({ code: "forbidden" });
  });
});
