import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { member, parseHarness } from "../../../agents/index.js";
import { verifyReplay } from "../../../sim/index.js";
import { clientOf, hosted, inProcess, rawClient } from "./support.js";

const plain = (value: unknown) => JSON.parse(JSON.stringify(value));

describe("a member in another process", () => {
  it.each([
    ["transport", "scripted"],
    ["household", "scripted"],
    ["transport-small", "random"],
    ["transport-small", "rhp"],
  ])("plays %s as %s does inside, decision for decision", async (scenario, name) => {
    const server = await hosted();
    const [first, second] = [await clientOf(server.url), await clientOf(server.url)];
    for (const index of [0, 1]) {
      const episode = await first.open({ scenario, index, team: ["remote", "remote"] });
      const [ending] = await Promise.all([
        first.play(member(name), { episode, seat: 0 }),
        second.play(member(name), { episode, seat: 1 }),
      ]);
      const expected = plain(await inProcess(scenario, index, [member(name), member(name)]));
      expect(ending.result).toEqual(expected.result);
      const saved = server.saved(ending);
      expect(saved.decisions).toEqual(expected.decisions);
      expect(saved.team[1]).toEqual({ policy: "remote", harness: "base", player: name });
    }
  });

  it("plays a task file as it does inside, with the planning that the v1 families must do without", async () => {
    const file = "test/agents/tasks/together.yaml";
    const server = await hosted({ scenario: file, team: ["remote", "remote"] });
    const client = await clientOf(server.url);
    const episode = await client.open({ index: 0 });
    const [ending] = await Promise.all([0, 1].map((seat) => client.play(member("scripted"), { episode, seat })));
    expect(ending.result.success).toBe(true);
  });

  it("brings its own macros and laws", async () => {
    const harness = parseHarness({
      name: "mine",
      tools: {
        macros: [
          { name: "Fetch", parameters: ["object"], description: "Fetch.", steps: ["Grasp[$object]", "Deliver[]"] },
        ],
      },
      laws: [{ text: "Do not wander.", avoid: { skill: "Wander" } }],
    });
    const server = await hosted();
    const ending = await (await clientOf(server.url)).play(member("random", harness), { open: { index: 2 } });
    const expected = await inProcess("transport-small", 2, [member("random", harness), member("scripted")]);
    expect(expected.decisions.some(({ macro }) => macro)).toBe(true);
    expect(server.saved(ending).decisions).toEqual(plain(expected.decisions));
    expect(server.saved(ending).team[0]).toMatchObject({ harness: "mine", laws: ["Do not wander."] });
  });

  it("holds both seats under centralised control", async () => {
    const conditions = { control: "centralised" } as const;
    const client = await clientOf((await hosted()).url);
    const episode = await client.open({ scenario: "household", index: 3, team: ["remote", "remote"], conditions });
    const [ending] = await Promise.all([0, 1].map((seat) => client.play(member("scripted"), { episode, seat })));
    expect(ending.result).toEqual((await inProcess("household", 3, undefined, { conditions })).result);
  });

  it("is refused a seat that it cannot play, and leaves it", async () => {
    const client = await clientOf((await hosted()).url);
    await expect(client.play(member("oracle"), { open: {} })).rejects.toThrow(/--sight full/);
    await expect(client.play(member("rhp"), { open: { track: "open", team: ["remote"] } })).rejects.toThrow(/guided/);
    expect((await client.list()).episodes).toEqual([]);
  });
});

describe("a seat", () => {
  it("gets exactly its own observations, whole or compact, and nothing that names the task", async () => {
    const seen: unknown[] = [];
    const first = {
      decide: async (decisions) =>
        decisions.map((each) => {
          seen.push(plain(each.observation));
          return each.options[seen.length % each.options.length];
        }),
    };
    const team = [{ ...member("idle"), name: "first", policy: first }, member("scripted")];
    const expected = await inProcess("household", 1, team);
    const server = await hosted({ scenario: "household" });
    const got: unknown[] = [];
    const agent = ({ observation, options }) => options[got.push(plain(observation)) % options.length];
    await (await clientOf(server.url)).play(agent, { open: { index: 1 } });
    expect(got).toEqual(seen);

    const raw = await rawClient(server.url);
    const turn = await raw.sit({ open: { index: 1 }, include: ["text", "facts"] });
    expect(turn.observation).toEqual(seen[0]);
    expect(turn.facts.map(({ skill }) => skill)).toEqual(turn.options.map((option) => option.split("[")[0]));
    expect(turn.system).toContain(expected.scenario.instruction);
    const sent = JSON.stringify([turn, await raw.next("seat"), await raw.ask("list")]);
    for (const secret of [expected.scenario.id, expected.scenario.house.name, `${expected.seed}`]) {
      expect(sent).not.toContain(secret);
    }
  });

  it("talks to its partner through the server, and has its notes recorded", async () => {
    const server = await hosted({ team: ["remote", "remote"] });
    const [ann, ben] = [await rawClient(server.url), await rawClient(server.url)];
    const waiting = ben.sit({});
    const [mine, theirs] = [await ann.sit(), await waiting];
    const notes = { prompt: "Say hello.", reasoning: "Manners.", tokens: { prompt: 7, reply: 2 } };
    expect(await ann.act(mine, "Talk[Hello.]", { ...notes, macro: "Forged[]" })).toEqual({ ok: true });
    await ben.act(theirs, "Wait[]");
    expect((await ben.next("turn")).observation.messages).toMatchObject([{ from: mine.agent, text: "Hello." }]);
    await ben.ask("leave", { ticket: theirs.ticket });
    const ending = await ann.next("end");
    expect(ending).toMatchObject({
      result: { status: "truncated" },
      interrupted: { reason: "left", agent: theirs.agent },
    });
    const replay = server.saved(ending);
    expect(replay.decisions[0]).toMatchObject({ command: "Talk[Hello.]", ...notes });
    expect(replay.decisions[0].macro).toBeUndefined();
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("that has finished may go, and its partner plays on", async () => {
    const server = await hosted({ returnTimeout: 0.001 });
    const raw = await rawClient(server.url);
    const turn = await raw.sit({ open: { index: 0 } });
    await raw.act(turn, "Done[]");
    await raw.ask("leave", { ticket: turn.ticket });
    const { result, interrupted } = await raw.next("end");
    expect(interrupted).toBeUndefined();
    expect(result).toEqual((await inProcess("transport-small", 0, [member("idle"), member("scripted")])).result);
  });

  it("is a person's only if the client says that it is one", async () => {
    const raw = await rawClient((await hosted()).url);
    const open = { team: ["person", "scripted"] };
    expect(await raw.ask("join", { ticket: randomUUID(), open })).toMatchObject({ code: "no_seat" });
    expect((await raw.ask("list")).episodes).toEqual([]);
    await raw.sit({ open, player: { name: "me", isPerson: true } });
    expect((await raw.ask("list")).episodes[0].seats[0]).toMatchObject({
      policy: "person",
      player: "me",
      isFree: false,
    });
  });

  it("goes to whoever resumes it, with what was said so far", async () => {
    const server = await hosted();
    const [old, fresh] = [await rawClient(server.url), await rawClient(server.url)];
    let turn = await old.sit({ open: { scenario: "transport", index: 0 } });
    const heard = [];
    while (heard.length === 0) {
      heard.push(...turn.observation.messages);
      await old.act(turn, "Wait[]");
      turn = await old.next("turn");
    }
    expect(await fresh.sit({ ticket: turn.ticket })).toEqual(turn);
    expect((await fresh.next("seat")).heard).toEqual(heard);
    expect(await old.next("lost")).toMatchObject({ code: "displaced" });
    expect(await old.act(turn, "Done[]")).toMatchObject({ code: "not_your_seat" });
    old.socket.close();
    expect(await fresh.act(turn, "Done[]")).toEqual({ ok: true });
    const ending = await fresh.next("end");
    await fresh.ask("join", { ticket: turn.ticket });
    expect(await fresh.next("end")).toEqual(ending);
  });
});

describe("an episode", () => {
  it.each([
    ["timeout", { turnTimeout: 0.5 }],
    ["disconnected", { returnTimeout: 0.01 }],
  ])("whose seat falls silent is saved and marked: %s", async (reason, limits) => {
    const server = await hosted(limits);
    const [raw, watcher] = [await rawClient(server.url), await rawClient(server.url)];
    const ticket = randomUUID();
    let acted: Promise<unknown> | undefined;
    raw.socket.once("turn", (turn) => {
      acted = raw.act(turn, "Wait[]");
    });
    await raw.sit({ ticket, open: {} });
    const { agent } = await raw.next("turn");
    await acted;
    if (reason === "disconnected") raw.socket.close();
    await expect.poll(() => readdirSync(server.out), { timeout: 60_000 }).toHaveLength(1);
    await watcher.ask("join", { ticket });
    const replay = server.saved(await watcher.next("end"));
    expect(replay).toMatchObject({ result: { status: "truncated" }, interrupted: { reason, agent } });
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("that nobody joins is dropped, and leaves no file", async () => {
    const server = await hosted({ seatTimeout: 0.01 });
    const client = await clientOf(server.url);
    await client.open();
    await expect.poll(async () => (await client.list()).episodes, { timeout: 60_000, interval: 100 }).toEqual([]);
    expect(readdirSync(server.out)).toEqual([]);
  });

  it("is not saved if its terms say so", async () => {
    const server = await hosted();
    const ending = await (await clientOf(server.url)).play(() => "Done[]", { open: { save: false } });
    expect([ending.replay, readdirSync(server.out)]).toEqual([undefined, []]);
  });

  it("can be watched as it goes, to its end", async () => {
    const server = await hosted();
    const [player, watcher] = [await rawClient(server.url), await rawClient(server.url)];
    const turn = await player.sit();
    const watch = async (after?: number) =>
      (await watcher.ask("watch", { episode: turn.episode, key: server.watchKey, after })).replay;
    expect((await watch()).result).toMatchObject({ status: "running", ticks: 0 });
    const later = watch(0);
    await watcher.ask("list");
    await player.act(turn, "Wait[]");
    expect((await later).decisions[0].command).toBe("Wait[]");
    const last = watch(1_000_000);
    await watcher.ask("list");
    await player.act(await player.next("turn"), "Done[]");
    expect((await last).result).toEqual((await player.next("end")).result);
  });
});
