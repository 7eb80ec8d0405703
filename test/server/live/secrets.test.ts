import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { Match } from "../../../agents/index.js";
import { heardInWords } from "../../../agents/talk/readings.js";
import { RemoteAgents } from "../../../server/live/remote-agents.js";
import { membersOf } from "../../../server/team/members.js";
import { seatsOf } from "../../../server/team/seats.js";
import { init } from "../../../sim/index.js";
import { folderWith } from "../../cli/support.js";
import { guesser, twins } from "../../support/twins.js";
import { clientOf, frames, hosted, rawClient } from "./support.js";

const PERSON = { name: "Maya", isPerson: true };
const EPISODE_ID = /\d{14}-[0-9a-f]{12}/g;
const TICKET = "a-ticket-for-the-tests";

let pair: ReturnType<typeof twins>;
beforeAll(async () => {
  await init();
  pair = twins("coop-secret-v1", 0, 0);
});

const fileOf = (task) => join(folderWith({ [`${task.id}.json`]: JSON.stringify(task) }), `${task.id}.json`);

/** Plays seat 0 of both tasks in the same way. `play` returns what it was sent before the end, and the final progress. */
async function expectSameBytes(play, tasks = pair) {
  const played = [];
  for (const task of tasks) {
    const { url } = await hosted({ scenario: fileOf(task) });
    const { sent, progress } = await play(url, guesser(pair[0], 0));
    played.push({ progress, sent: sent.map((each) => JSON.stringify(each).replace(EPISODE_ID, "")) });
  }
  const [first, second] = played;
  expect(second.sent).toEqual(first.sent);
  // The seat has met a part of one goal and not of the other, so there was progress to give away.
  expect(first.progress).toBeGreaterThan(second.progress);
  return first;
}

/** Plays over socket.io, and keeps every event and reply. */
const overSocket =
  (request, more = () => undefined) =>
  async (url, choose) => {
    const client = await rawClient(url);
    const sent = [
      await client.ask("open", { team: Array(3).fill("remote") }),
      await client.ask("list", { lineup: {} }),
    ];
    let turn = await client.sit({ ticket: TICKET, ...request });
    sent.push(await client.next("seat"), await client.ask("list"), await more(client, turn));
    while (!turn.result) {
      sent.push(turn, request.player && (await client.ask("recall", { episode: turn.episode, agent: turn.agent })));
      await client.act(turn, choose({ doing: turn.observation.doing, options: turn.options }));
      turn = await client.next("turn", "end");
    }
    return { sent: sent.filter(Boolean), progress: turn.result.progress };
  };

describe("in two tasks that differ only in its partner's secrets, a seat is sent the same", () => {
  it("over socket.io, where it cannot watch", async () => {
    const watch = (client, { episode }) => client.ask("watch", { episode, key: "" });
    const { sent } = await expectSameBytes(
      overSocket({ open: { team: ["remote", "idle"] }, include: ["text", "facts"] }, watch),
    );
    expect(sent.join()).toContain("Watching needs the key");
  });

  it("in the play page", async () => {
    await expectSameBytes(overSocket({ open: { team: ["person", "idle"] }, player: PERSON }));
  });

  it("in the play page's account of what a built-in partner understood", async () => {
    // The partner knows of the objects in its secret, and so can resolve a description of one.
    const wanted = pair[0].goal.propositions.flatMap(({ objects }) => objects);
    const messages = pair[0].objects
      .filter(({ name }) => wanted.includes(name))
      .flatMap((object) => [`${object.colour} one`, object.class.replace("_", " ")])
      .map((words) => `I will take the ${words}.`);
    const understood = async (task) => {
      const client = await rawClient((await hosted({ scenario: fileOf(task) })).url);
      let turn = await client.sit({ open: { team: ["person", "silent"] }, player: PERSON });
      for (const text of [...messages, "Wait for me."]) {
        await client.act(turn, `Talk[${text}]`);
        turn = await client.next("turn");
      }
      const { readings } = await client.ask("recall", { episode: turn.episode, agent: turn.agent });
      return readings.map(({ heard }) => heard.map((each) => heardInWords(each)));
    };
    const first = await understood(pair[0]);
    expect(first.at(-1)).toEqual(["robot asks me to wait"]);
    expect(await understood(pair[1])).toEqual(first);
  });

  it("in the list of episodes, if each agent has its own instruction", async () => {
    const withOwn = (task) => ({
      ...task,
      instruction: task.secrets.map(({ text = "" }) => text).join(" "),
      agents: task.agents.map((agent) => ({ ...agent, instruction: "Ask your partner." })),
    });
    await expectSameBytes(overSocket({ open: { team: ["remote", "idle"] } }), pair.map(withOwn));
  });

  it("over OpenEnv, singly and in a batch, and is paid at the end", async () => {
    await expectSameBytes(async (url, choose) => {
      const env = await frames(url);
      const terms = { partner: "idle", features: true, raw: true, max_options: 64 };
      let step = await env.ask("reset", { ...terms, seed: 0 });
      const [metadata, episodes] = await Promise.all(
        ["/metadata", "/episodes"].map(async (path) => (await fetch(url + path)).json()),
      );
      const width = metadata.features.length;
      const sent = [metadata, episodes.entries, await env.batch(terms, [{ env: 0, seed: 0 }], width)];
      for (;;) {
        sent.push(step, await env.ask("state"));
        const command = choose(step.observation);
        step = await env.ask("step", { command });
        if (step.done) break;
        sent.push(await env.batch(terms, [{ env: 0, command }], width));
      }
      expect(step.reward).toBe(step.observation.result.progress);
      return { sent, progress: step.reward };
    });
  });
});

describe("a server that chooses the task", () => {
  async function idPlayed(scenario: string) {
    const server = await hosted({ scenario, split: "train" });
    const client = await clientOf(server.url);
    const ending = await client.play(() => "Done[]", { open: { team: ["remote", "idle"] } });
    return server.saved(ending).scenario.id;
  }

  it("counts from 0 only if it has no secrets", async () => {
    expect(await idPlayed("coop-handover")).toBe("coop-handover-v1-train-00000");
    expect(await idPlayed("coop-secret")).not.toBe(await idPlayed("coop-secret"));
  });
});

it("a player that leaves a run's episode learns nothing for the next attempt", async () => {
  const team = seatsOf({ team: ["remote", "idle"] });
  const members = await membersOf(team, undefined, { isHosted: true });
  let url = "";
  const onListening = (given: string) => {
    url = given;
  };
  const run = { folder: folderWith(), team, concurrency: 1, fail: (error) => expect.unreachable(`${error}`) };
  const agents = await RemoteAgents.open(run, { onListening });
  onTestFinished(() => agents.close());
  const begin = () => Match.start(pair[0], members);
  const played = agents.play(begin(), begin, () => {});
  const client = await rawClient(url);
  const ticket = randomUUID();
  await client.sit({ ticket });
  await client.ask("leave", { ticket });
  expect(await client.next("end")).toMatchObject({ failures: [], result: { progress: 0, hash: "" } });
  await client.act(await client.sit({}), "Done[]");
  expect((await client.next("end")).failures).not.toEqual([]);
  await played;
});
