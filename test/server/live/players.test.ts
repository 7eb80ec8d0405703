// What the server tells a person about the seats, the end, and how a partner read a message.
import { describe, expect, it } from "vitest";
import { asSpoken } from "../../../server/live/readings.js";
import { hosted, rawClient } from "./support.js";

const PERSON = { name: "Maya", isPerson: true };

describe("a partner's reading, as the speaker is shown it", () => {
  const shown = (text: string, ...heard: object[]) =>
    asSpoken(
      heard.map((each) => ({ from: "Ann", ...each })),
      {
        text,
        room: "hall_1",
        unnamed: (name) => (name.startsWith("mug") ? "mug" : "something"),
        classOf: (name) => name.replace(/_\d+$/, ""),
      },
    ).map(({ from, ...rest }) => rest);
  const onDesk = { room: "office_1", placement: { relation: "on", site: "desk_2" } };

  it("has the names and places that were said", () => {
    const found = { kind: "found", subject: "mug_1", ...onDesk };
    expect(shown("Mug 1 is on desk_2 in office_1.", found)).toEqual([found]);
    const here = { kind: "found", subject: "mug_1", room: "hall_1" };
    expect(shown("mug_1 is here", here)).toEqual([here]);
  });

  it("does not tell which or how many things the partner knows", () => {
    const requests = (...subjects: string[]) => subjects.map((subject) => ({ kind: "request", subject }));
    for (const known of [["apple"], ["apple_1"], ["apple_1", "apple_12"]])
      expect(shown("Get the apples.", ...requests(...known))).toEqual(requests("apple"));
    expect(shown("Get the cup.", ...requests("mug_3"))).toEqual(requests("cup"));
    expect(shown("Get it.", ...requests("mug_3", "key_1"))).toEqual(requests("mug", "something"));
    expect(shown("Get mug_12.", ...requests("mug_1"))).toEqual(requests("mug"));
  });

  it("does not tell where the partner knows things to be", () => {
    const found = { kind: "found", subject: "mug_1", position: [1, 2], ...onDesk };
    expect(shown("The mug is by the vase.", found)).toEqual([{ kind: "found", subject: "mug" }]);
    expect(shown("The mug is on the desk.", found)).toEqual([
      { kind: "found", subject: "mug", placement: { relation: "on", site: "desk" } },
    ]);
    expect(shown("Search there.", { kind: "request", subject: "office_1" })).toEqual([
      { kind: "request", subject: "something" },
    ]);
  });
});

it("gives a reading before the step is taken, the same as the replay's, and the goal's counts only at the end", async () => {
  const server = await hosted();
  const person = await rawClient(server.url);
  const first = await person.sit({ open: { team: ["person", "scripted"] }, player: PERSON });
  const recall = () => person.ask("recall", { episode: first.episode, agent: first.agent });
  const room = first.observation.rooms[0].name;
  await person.act(first, `Talk[I searched ${room}.]`);
  let turn = await person.next("turn");
  for (; turn.observation.doing; turn = await person.next("turn")) await person.act(turn, "Continue[]");
  const early = await recall();
  const heard = [{ from: first.agent, kind: "searched", subject: room, share: 1 }];
  expect(early.readings).toEqual([{ tick: turn.observation.tick, listener: early.seats[1].agent, heard }]);
  expect(early.satisfied).toBeUndefined();

  await person.act(turn, "Done[]");
  const { result, decisions, events } = server.saved(await person.next("end"));
  expect(decisions.flatMap((each) => (each.agent === first.agent ? [] : (each.heard ?? [])))).toEqual(heard);
  expect(await recall()).toMatchObject({
    readings: early.readings,
    observation: { tick: result.ticks },
    satisfied: events.findLast(({ type }) => type === "progress").satisfied,
  });
  const other = await rawClient(server.url);
  expect(await other.ask("recall", { episode: first.episode, agent: first.agent })).toMatchObject({
    code: "no_episode",
  });
});

it("names no object in a reading that only the partner knows", async () => {
  const server = await hosted();
  const person = await rawClient(server.url);
  let turn = await person.sit({ open: { scenario: "household", team: ["person", "oracle"] }, player: PERSON });
  await person.act(turn, "Talk[Can you get the wallet? Where is the scarf?]");
  for (turn = await person.next("turn"); turn.observation.doing; turn = await person.next("turn"))
    await person.act(turn, "Continue[]");
  const { readings } = await person.ask("recall", { episode: turn.episode, agent: turn.agent });
  expect(readings[0].heard).toEqual([
    { from: "robot", kind: "request", subject: "wallet" },
    { from: "robot", kind: "question", subject: "scarf", topic: "where" },
  ]);
  await person.act(turn, "Wait[]");
  await person.next("turn");
  await person.ask("leave", { ticket: turn.ticket });
  const { decisions } = server.saved(await person.next("end"));
  const taken = decisions.flatMap(({ agent, heard = [] }) => (agent === "human" ? heard : []));
  expect(taken.map(({ subject }) => subject)).toEqual(["wallet_1", "scarf_1"]);
});

it("lists a task's seats and the agents that can play on the server's track, without using the task up", async () => {
  const server = await hosted({ scenario: "household", track: "open" });
  const client = await rawClient(server.url);
  const { lineup } = await client.ask("list", { lineup: {} });
  expect(lineup.seats).toEqual([
    { name: "robot", body: "robot", skills: expect.not.arrayContaining(["Fill"]) },
    { name: "human", body: "human", skills: expect.arrayContaining(["Fill"]) },
  ]);
  expect(lineup.agents).toEqual(expect.arrayContaining(["remote", "person", "idle"]));
  expect(lineup.agents).not.toContain("scripted");
  await client.act(await client.sit({ open: { team: ["remote"] } }), "Done[]");
  expect(server.saved(await client.next("end")).scenario.id).toMatch(/-00000$/);
});
