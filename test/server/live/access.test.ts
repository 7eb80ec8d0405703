import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { WebSocket } from "ws";
import { connect } from "../../../server/client/index.js";
import { Guard } from "../../../server/http/guard.js";
import { flat, folderWith } from "../../cli/support.js";
import { clientOf, hosted, rawClient } from "./support.js";

const TOKEN = "a-token-for-this-test";
const PAGES = [
  "/",
  "/health",
  "/metadata",
  "/schema",
  "/openapi.json",
  "/episodes",
  "/socket.io/?EIO=4&transport=polling",
];
const SOCKETS = ["/ws", "/socket.io/?EIO=4&transport=websocket"];

afterEach(() => vi.unstubAllEnvs());

async function statusOf(url: string, path: string, headers = {}): Promise<number> {
  const [response] = await once(request(url, { path, headers }).end(), "response");
  return response.resume().statusCode;
}

function upgradeStatusOf(url: string, path: string, headers = {}): Promise<number> {
  const socket = new WebSocket(url + path, { headers });
  return new Promise<number>((resolve) => {
    socket.on("open", () => resolve(101)).on("unexpected-response", (_, { statusCode }) => resolve(statusCode!));
    socket.on("error", () => {});
  }).finally(() => socket.terminate());
}

const statusesOf = (url: string, headers = {}) =>
  Promise.all([
    ...PAGES.map((path) => statusOf(url, path, headers)),
    ...SOCKETS.map((path) => upgradeStatusOf(url, path, headers)),
  ]);

describe("the guard", () => {
  it("lets in the server's own pages and programs, on loopback", async () => {
    const { url } = await hosted();
    expect(new URL(url).hostname).toBe("127.0.0.1");
    for (const headers of [{}, { Origin: url }, { Host: "localhost:9", Origin: "http://localhost:9" }]) {
      expect(await statusesOf(url, headers)).toEqual([...PAGES.map(() => 200), 101, 101]);
    }
  });

  it.each([
    { Host: "other.test" },
    { Host: "127.0.0.1.other.test" },
    { Host: "other.test@127.0.0.1" },
    { Host: "other.test", Origin: "http://other.test" },
    { Origin: "http://other.test" },
    { Origin: "http://127.0.0.1:1" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script" },
  ])("refuses %j on every route and socket", async (headers) => {
    expect(new Set(await statusesOf((await hosted()).url, headers))).toEqual(new Set([403]));
  });

  it("refuses a foreign page's requests in a polling session that is already open", async () => {
    const { url } = await hosted();
    const { socket } = await rawClient(url, { transports: ["polling"] });
    const path = `/socket.io/?EIO=4&transport=polling&sid=${socket.io.engine.id}`;
    expect(await statusOf(url, path, { Origin: "http://other.test" })).toBe(403);
  });

  it("needs a good token for any address but loopback", () => {
    for (const host of ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.other.test"]) {
      expect(() => new Guard(host, [], undefined)).toThrow(/needs a token|is no host/);
    }
    expect(() => new Guard("127.0.0.1", ["proxy.test"], undefined)).toThrow(/needs a token/);
    expect(() => new Guard("0.0.0.0", [], "short")).toThrow(/short/);
    for (const host of ["127.0.0.1", "localhost", "::1"])
      expect(new Guard(host, [], undefined).admits(undefined)).toBe(true);
  });

  it("asks for the token wherever there is data", async () => {
    vi.stubEnv("COHABIT_TOKEN", TOKEN);
    const { url } = await hosted({ allowHost: ["proxy.test"] });
    for (const headers of [{}, { Authorization: "Bearer another-token-of-a-length" }]) {
      expect(await statusesOf(url, headers)).toEqual([200, 200, 401, 401, 401, 401, 200, 401, 101]);
    }
    for (const Authorization of [`Bearer ${TOKEN}`, `Basic ${btoa(`cohabit:${TOKEN}`)}`]) {
      expect(await statusesOf(url, { Authorization, Host: "proxy.test" })).toEqual([...PAGES.map(() => 200), 101, 101]);
    }
    await expect(connect(url, { token: "wrong" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(rawClient(url)).rejects.toMatchObject({ data: { code: "forbidden" } });
    await expect(rawClient(url, { auth: { token: TOKEN, protocol: 2 } })).rejects.toThrow(/speaks protocol 1/);
    expect((await (await clientOf(url)).list()).episodes).toEqual([]);
  });
});

describe("a client", () => {
  it("cannot act as another, or watch an episode that it plays", async () => {
    const { url, watchKey: key } = await hosted({ team: ["remote", "remote", "remote"] });
    const [ann, ben, watcher] = [await rawClient(url), await rawClient(url), await rawClient(url)];
    const mine = await ann.sit();
    const { episode } = mine;
    const theirs = await ben.sit({ episode });
    expect(await ann.act(theirs, "Done[]")).toMatchObject({ code: "not_your_seat" });
    expect(await ann.ask("join", { ticket: randomUUID(), episode, seat: 1 })).toMatchObject({ code: "no_seat" });
    await ann.ask("leave", { ticket: theirs.ticket });
    expect(await ann.ask("watch", { episode, key })).toMatchObject({ code: "forbidden" });
    expect(await watcher.ask("watch", { episode, key: "a guess" })).toMatchObject({ code: "forbidden" });
    expect(await statusOf(url, `/replay?key=${episode}.json`)).toBe(404);
    expect(await watcher.ask("watch", { episode, key })).toMatchObject({ ok: true });
    for (const ticket of [randomUUID(), mine.ticket]) {
      expect(await watcher.ask("join", { ticket, episode })).toMatchObject({ code: "forbidden" });
    }
    expect(await ben.act(theirs, "Wait[]")).toEqual({ ok: true });
  });

  it("can name the server's files, and no path", async () => {
    const folder = folderWith({
      "served/a.yaml": flat("mine"),
      "private.yaml": flat("private"),
      "harness.yaml": "name: secret\n",
      "agent.mjs": "throw new Error('loaded');",
    });
    const { url } = await hosted({ scenario: join(folder, "served") });
    const raw = await rawClient(url);
    for (const terms of [
      { scenario: join(folder, "private.yaml") },
      { scenario: join(folder, "served") },
      { harness: join(folder, "harness.yaml") },
      { team: [`js:${join(folder, "agent.mjs")}`] },
      { team: [join(folder, "harness.yaml")] },
      { team: ["py:os:system"] },
      { team: ["llm:model"] },
    ]) {
      expect(await raw.ask("open", terms)).toMatchObject({
        code: "invalid",
        message: expect.stringMatching(/^This server has no/),
      });
    }
    for (const key of ["../private.yaml", join(folder, "private.yaml")]) {
      expect(await statusOf(url, `/replay?key=${encodeURIComponent(key)}`)).toBe(404);
    }
    for (const terms of [{}, { scenario: "served" }, { scenario: "mine" }]) {
      expect((await raw.sit({ open: terms })).observation.briefing.instruction).toBe("Carry the apple to the bed.");
    }
  });

  it("is told what is wrong with a request, and goes on", async () => {
    const raw = await rawClient((await hosted()).url);
    const turn = await raw.sit();
    const { episode, agent } = turn;
    for (const [name, data, message] of [
      ["dance", {}, /no request "dance"/],
      ["constructor", {}, /no request/],
      ["act", "Wait[]", /Give keys/],
      ["act", { episode, agent, turn: 0 }, /command: This is missing/],
      ["act", { episode, agent, turn: 0, command: "Wait[]", notes: { resoning: "" } }, /"reasoning"/],
      ["act", { episode, agent, turn: 0, command: "Wait[]", notes: { probabilities: [1] } }, /one for each/],
      ["join", { ticket: "short" }, /ticket/],
      ["open", { senario: "transport" }, /"scenario"/],
      ["open", { track: "open" }, /scripted needs/],
      ["act", { episode, agent, turn: 0, command: "", notes: { calls: Array(5000).fill({}) } }, /at most 2000 values/],
    ] as const) {
      expect(await raw.ask(name, data)).toEqual({
        ok: false,
        code: "invalid",
        message: expect.stringMatching(message),
      });
    }
    raw.socket.emit("act", Buffer.alloc(4), null);
    expect(await raw.act(turn, "x".repeat(500_000), { options: Array(5000).fill("") })).toEqual({ ok: true });
    expect((await raw.next("turn")).observation.result.status).toBe("refused");
  });
});

describe("past the limit", () => {
  it("of episodes, another is refused until one ends", async () => {
    const raw = await rawClient((await hosted({ maxEpisodes: 1 })).url);
    const { ticket } = await raw.sit();
    expect(await raw.ask("open")).toMatchObject({ code: "full", message: expect.stringContaining("at most 1 ") });
    await raw.ask("leave", { ticket });
    expect(await raw.ask("open")).toMatchObject({ ok: true });
  });

  it("of rate, a bare client is refused, and ours slows down", async () => {
    const { url } = await hosted({ maxRate: 20 });
    const raw = await rawClient(url);
    const replies = await Promise.all(Array.from({ length: 50 }, () => raw.ask("list")));
    expect(replies[0].ok).toBe(true);
    expect(replies.some(({ code }) => code === "rate")).toBe(true);
    const client = await clientOf(url);
    const endings = await Promise.all(
      [0, 1, 2, 3, 4, 5].map(() => client.play(() => "Done[]", { open: { team: ["remote"] } })),
    );
    expect(endings.map(({ result }) => result.reason)).toEqual(Array(6).fill("agents_done"));
  });

  it("of a message's size, the connection closes and the seat is kept", async () => {
    const { url } = await hosted();
    const raw = await rawClient(url);
    const turn = await raw.sit();
    const closed = new Promise((resolve) => raw.socket.once("disconnect", (_, details) => resolve(details)));
    await expect(raw.act(turn, "Wait[]", { prompt: "x".repeat(1_000_000) })).rejects.toThrow();
    expect(await closed).toMatchObject({ context: { code: 1009 } });
    expect(await (await rawClient(url)).sit({ ticket: turn.ticket })).toEqual(turn);
  });

  it("of an episode's notes, they are dropped and commands still count", async () => {
    const raw = await rawClient((await hosted()).url);
    let turn = await raw.sit({ open: { team: ["remote"], save: false } });
    const dropped = [];
    while (dropped.length < 34) {
      dropped.push((await raw.act(turn, "Nothing[]", { prompt: "x".repeat(990_000) })).notesDropped);
      turn = await raw.next("turn");
    }
    expect(dropped.indexOf(true)).toBe(32);
  });
});
