import { randomUUID } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { member } from "../../../agents/index.js";
import { folderWith } from "../../cli/support.js";
import { clientOf, frames, hosted, inProcess, rawClient } from "./support.js";

const resets = (...envs: number[]) => envs.map((env) => ({ env, seed: env }));
const steps = (command: string, ...envs: number[]) => envs.map((env) => ({ env, command }));

/** A server on two threads, whose default partner says which thread it runs on. */
async function withTellingPartner(request: object = {}) {
  const agent = join(folderWith(), "where.mjs");
  writeFileSync(
    agent,
    `import { isMainThread } from "node:worker_threads";
    export default ({ observation }) => ({ command: observation.tick ? "Done[]" : isMainThread ? "Talk[main]" : "Talk[worker]" });`,
  );
  return hosted({ workers: 2, team: ["remote", `js:${agent}`], ...request });
}

describe("a batch", () => {
  it("gives each environment what a connection of its own gets, on either thread", async () => {
    const { url } = await hosted({ workers: 2 });
    const terms = { features: ["distance", "skill=Explore", "timeLeft"], raw: true, max_options: 12 };
    const [many, one] = [await frames(url), await frames(url)];
    const results = [await many.batch(terms, resets(0, 1), 3)];
    for (const command of ["Wander[]", "Talk[Grüße 😀]", "Done[]"])
      results.push(await many.batch(terms, steps(command, 0, 1), 3));
    for (const env of [0, 1]) {
      const alone = [await one.ask("reset", { ...terms, seed: env })];
      for (const command of ["Wander[]", "Talk[Grüße 😀]", "Done[]"]) alone.push(await one.ask("step", { command }));
      for (const { observation } of alone)
        observation.features = (observation.features ?? []).map((row) => row.map(Math.fround));
      expect(results.map((each) => each[env])).toEqual(alone);
      expect(alone.at(-1)).toMatchObject({ done: true, reward: expect.any(Number) });
    }
  });

  it("is refused if it names an environment twice, one that was never reset, or too many", async () => {
    const env = await frames((await hosted()).url);
    expect(await env.batch({}, resets(0, 0))).toMatchObject({ code: "VALIDATION_ERROR", message: /only once/ });
    expect(await env.batch({ mode: "joint" }, resets(0))).toMatchObject({ code: "VALIDATION_ERROR" });
    expect(await env.batch({}, steps("Wait[]", 3))).toMatchObject({ code: "EXECUTION_ERROR" });
    expect(await env.batch({}, resets(...Array(1025).keys()))).toMatchObject({ code: "CAPACITY_REACHED" });
    await env.closed;
  });
});

describe("a server with two threads", () => {
  it("shares out environments, lists and shows them all, and saves them when it stops", async () => {
    const server = await withTellingPartner();
    const env = await frames(server.url);
    await env.batch({ raw: true }, resets(0, 1, 2, 3));
    const heard = await env.batch({}, steps("Wait[]", 0, 1, 2, 3));
    const places = heard.map(({ observation }) => observation.raw.messages[0].text);
    expect(places).toEqual(["main", "worker", "main", "worker"]);

    const watcher = await rawClient(server.url);
    const { episodes } = await watcher.ask("list");
    expect(episodes).toHaveLength(4);
    for (const { episode } of episodes) {
      expect(await watcher.ask("watch", { episode, key: server.watchKey })).toHaveProperty("replay.decisions.0");
      expect(await watcher.ask("watch", { episode, key: "wrong" })).toMatchObject({ code: "forbidden" });
    }
    await server.close();
    expect(readdirSync(server.out).sort()).toEqual(episodes.map(({ episode }) => `${episode}.json`).sort());
  });

  it("keeps one limit, frees a closed connection's episodes, and leaves open seats where clients find them", async () => {
    const { url } = await hosted({ workers: 2, maxEpisodes: 3 });
    const first = await frames(url);
    expect(await first.batch({}, resets(0, 1, 2, 3))).toMatchObject({ code: "CAPACITY_REACHED" });
    await first.closed;
    const [second, partner] = [await frames(url), await rawClient(url)];
    expect(await second.batch({}, resets(0, 1))).toHaveLength(2);
    expect(await second.batch({ partner: "nobody" }, resets(0, 1))).toMatchObject({ code: "VALIDATION_ERROR" });
    expect(await second.batch({}, steps("Wait[]", 0, 1))).toHaveLength(2);
    await second.batch({ partner: "remote" }, resets(0, 1));
    const seated = [await partner.sit({}), await partner.sit({})];
    expect(seated[0].episode).not.toBe(seated[1].episode);
    expect((await partner.ask("list")).episodes).toHaveLength(2);
  });

  it("plays socket.io episodes as a run does, and hands out each task once", async () => {
    const { url } = await hosted({ workers: 2 });
    const client = await clientOf(url);
    const endings = await Promise.all([0, 1].map(() => client.play(member("scripted"), { open: {} })));
    const expected = [await inProcess("transport-small", 0), await inProcess("transport-small", 1)];
    expect(endings.map(({ result }) => result.hash).sort()).toEqual(expected.map(({ result }) => result.hash).sort());
  });

  it("lets a client resume a worker's seat with its ticket, and no other client play it", async () => {
    const { url, watchKey } = await withTellingPartner();
    const [first, second, ticket] = [await rawClient(url), await rawClient(url), randomUUID()];
    await first.sit();
    const opening = await first.sit({ ticket, open: {} });
    expect(await second.act(opening, "Wait[]")).toMatchObject({ code: "not_your_seat" });
    expect(await first.ask("watch", { episode: opening.episode, key: watchKey })).toMatchObject({ code: "forbidden" });
    await first.act(opening, "Wait[]");
    const turn = await first.next("turn");
    expect(turn.observation.messages[0].text).toBe("worker");
    expect(await second.sit({ ticket })).toEqual(turn);
    expect(await first.next("lost")).toMatchObject({ ticket, code: "displaced" });
    await second.ask("leave", { ticket });
    expect(await second.next("end")).toMatchObject({ ticket, interrupted: { reason: "left" } });
    await first.ask("join", { ticket, open: {} });
    expect(await first.next("end")).toMatchObject({ ticket, episode: turn.episode });
  });
});
