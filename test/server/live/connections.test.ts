import { randomUUID } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { clientOf, frames, hosted, rawClient } from "./support.js";

vi.mock("../../../server/live/limits.js", async (original) => ({
  ...(await original<object>()),
  MAX_CONNECTIONS: 3,
  MAX_UNAUTHENTICATED: 2,
  MAX_UNREAD_CHARACTERS: 1_000_000,
  MAX_NOTE_CHARACTERS_IN_ALL: 1_000_000,
}));

const PATH = "/socket.io/?EIO=4&transport=websocket";
const GREETING = '40{"protocol":1}';
const request = (name: string, data: object): string => `421${JSON.stringify([name, data])}`;

/** A socket.io connection that is spoken by hand. */
async function greeted(url: string, greeting = GREETING) {
  const line = await frames(url, PATH);
  await line.next();
  line.socket.send(greeting);
  await line.next();
  return line;
}

describe("a connection", () => {
  it("is refused when there are too many of its kind", async () => {
    const { url } = await hosted();
    for (const _ of [0, 1, 2]) await Promise.all([rawClient(url), frames(url)]);
    await expect(rawClient(url)).rejects.toMatchObject({ data: { code: "full" } });
    expect(JSON.parse(await (await frames(url)).next()).data.code).toBe("CAPACITY_REACHED");
  });

  it("is refused while too many have not said who they are", async () => {
    const { url } = await hosted();
    const [first] = [await frames(url, PATH), await frames(url, PATH)];
    await expect(frames(url, PATH)).rejects.toThrow(/40[03]/);
    await first.next();
    first.socket.send(GREETING);
    await first.next();
    await rawClient(url);
  });

  it("is closed if it greets again, or stays after it has said goodbye", async () => {
    const { url } = await hosted();
    const [again, staying] = [await greeted(url, '40{"protocol":0}'), await greeted(url)];
    again.socket.send(GREETING);
    staying.socket.send("41");
    expect(await Promise.all([again.closed, staying.closed])).toEqual([1005, 1005]);
  });

  it("is given no seat that it asks for after it has said goodbye", async () => {
    const { url } = await hosted();
    const opening = `${url}/socket.io/?EIO=4&transport=polling`;
    const { sid } = JSON.parse((await (await fetch(opening)).text()).slice(1));
    const post = (...packets: string[]) =>
      fetch(`${opening}&sid=${sid}`, { method: "POST", body: packets.join("\x1e") });
    await post(GREETING);
    await post("41", request("join", { ticket: randomUUID() }));
    const other = await rawClient(url);
    await other.ask("open");
    expect((await other.ask("list")).episodes[0].seats[0].isFree).toBe(true);
  });

  it("that asks and never reads is closed", async () => {
    const { url, watchKey: key } = await hosted({ maxRate: 1_000_000, returnTimeout: 0.01 });
    const player = await rawClient(url);
    const turn = await player.sit();
    await player.act(turn, "Wait[]", { prompt: "x".repeat(900_000) });
    const deaf = await greeted(url);
    deaf.socket.send(request("join", { ticket: randomUUID(), open: {} }));
    await deaf.next();
    deaf.socket.pause();
    const running = async () => (await player.ask("list")).episodes.length;
    for (let asked = 0; asked < 100 && (await running()) === 2; asked++) {
      deaf.socket.send(request("watch", { episode: turn.episode, key }));
    }
    await expect.poll(running, { timeout: 10_000 }).toBe(1);
  });
});

it("keeps only so many notes over all episodes, and has room again when one ends", async () => {
  const raw = await rawClient((await hosted()).url);
  const open = { team: ["remote"], save: false };
  const [first, second, third] = [await raw.sit({ open }), await raw.sit({ open }), await raw.sit({ open })];
  const notes = { prompt: "x".repeat(600_000) };
  expect(await raw.act(first, "Wait[]", notes)).toEqual({ ok: true });
  expect(await raw.act(second, "Wait[]", notes)).toEqual({ ok: true, notesDropped: true });
  await raw.ask("leave", { ticket: first.ticket });
  await raw.next("end");
  expect(await raw.act(third, "Wait[]", notes)).toEqual({ ok: true });
});

it("starts no clock in an episode that has ended", async () => {
  const raw = await rawClient((await hosted({ team: ["remote", "remote"], turnTimeout: 777 })).url);
  const first = await raw.sit();
  const second = await raw.sit({ episode: first.episode });
  await raw.act(first, "Wait[]");
  await raw.ask("leave", { ticket: first.ticket });
  const clocks = vi.spyOn(globalThis, "setTimeout");
  await raw.act(second, "Wait[]");
  expect((await raw.next("end")).interrupted.reason).toBe("left");
  expect(clocks.mock.calls.map(([, delay]) => delay)).not.toContain(777_000);
  clocks.mockRestore();
});

it("a client that closes leaves its seats, unless it has their tickets", async () => {
  const { url } = await hosted();
  const [client, other] = [await clientOf(url), await rawClient(url)];
  const episodes: string[] = [];
  for (const ticket of [undefined, randomUUID()]) {
    await new Promise((asked) => {
      client
        .play(({ episode }) => new Promise(() => asked(episodes.push(episode))), { open: {}, ticket })
        .catch(() => {});
    });
  }
  client.close();
  const running = async () => (await other.ask("list")).episodes.map(({ episode }) => episode);
  await expect.poll(running, { timeout: 10_000 }).toEqual([episodes[1]]);
});
