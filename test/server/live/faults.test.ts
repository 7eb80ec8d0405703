import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { member } from "../../../agents/index.js";
import { verifyReplay } from "../../../sim/index.js";
import { Random } from "../../../sim/random.js";
import { clientOf, faultyLine, hosted, inProcess, rawClient } from "./support.js";

const INDICES = [0, 1, 2, 3];

describe.each([1, 2, 3])("with faults drawn from seed %i", (seed) => {
  it("a client whose line keeps dropping resumes every seat, and plays the same episodes", async () => {
    const random = Random.of("cuts", seed);
    const scenario = seed === 1 ? "household" : "transport-small";
    const server = await hosted({ scenario, returnTimeout: 0 });
    const line = await faultyLine(server.url, () => random.integer(0, 9) === 0);
    const client = await clientOf(line.url);
    const endings = await Promise.all(INDICES.map((index) => client.play(member("scripted"), { open: { index } })));
    const expected = await Promise.all(INDICES.map((index) => inProcess(scenario, index)));
    expect(line.cuts).toBeGreaterThan(0);
    expect(endings.map(({ result }) => result)).toEqual(expected.map(({ result }) => result));
    expect(readdirSync(server.out)).toHaveLength(INDICES.length);
  });

  it("commands that are repeated, late or out of turn are never applied, and no other episode is disturbed", async () => {
    const random = Random.of("mischief", seed);
    const server = await hosted({ returnTimeout: 0 });
    const calm = await clientOf(server.url);
    const others = Promise.all(INDICES.map((index) => calm.play(member("scripted"), { open: { index } })));
    const expected = await inProcess("transport-small", seed, [member("random"), member("random")]);
    const episode = await calm.open({ index: seed, team: ["remote", "remote"] });
    const refusals = new Set<string>();

    const misbehave = async ({ name }: { name: string }, seat: number) => {
      const commands = expected.decisions.filter(({ agent }) => agent === name).map(({ command }) => command);
      const request = { ticket: randomUUID(), episode, seat };
      const partner = expected.scenario.agents[1 - seat].name;
      let raw = await rawClient(server.url);
      await raw.ask("join", request);
      for (let event = await raw.next("turn", "end"); !event.result; event = await raw.next("turn", "end")) {
        const { turn } = event;
        const wrongs = [
          { turn: turn + 1 },
          { turn: turn + 50 },
          { agent: partner },
          ...(turn > 0 ? [{ turn: turn - 1 }] : []),
        ];
        const wrong = await raw.act({ ...event, ...random.pick(wrongs) }, "Done[]");
        expect(wrong.ok).toBe(false);
        refusals.add(wrong.code);
        const fate = random.integer(0, 9);
        const copies = fate === 0 ? 0 : random.integer(1, 3);
        const replies = Promise.all(Array.from({ length: copies }, () => raw.act(event, commands[turn])));
        if (fate > 1) {
          expect((await replies).filter(({ ok, repeated }) => ok && !repeated)).toHaveLength(1);
          continue;
        }
        // It dies before sending, or without hearing whether the command arrived.
        replies.catch(() => {});
        raw.socket.io.engine.close();
        await new Promise((resolve) => raw.socket.once("disconnect", resolve).disconnected && resolve(undefined));
        raw = await rawClient(server.url);
        await raw.ask("join", request);
      }
    };
    await Promise.all(expected.scenario.agents.map(misbehave));

    const replay = server.saved({ replay: `${episode}.json` });
    expect(replay.decisions.map(({ command }) => command)).toEqual(expected.decisions.map(({ command }) => command));
    expect(replay.result).toEqual(expected.result);
    expect([...refusals].sort()).toEqual(["not_your_seat", "out_of_turn", "stale"]);
    const alone = await Promise.all(INDICES.map((index) => inProcess("transport-small", index)));
    expect((await others).map(({ result }) => result)).toEqual(alone.map(({ result }) => result));
  });

  it("clients that die are timed out and marked, while the rest finish", async () => {
    const random = Random.of("deaths", seed);
    const server = await hosted({ returnTimeout: 0.05 });
    const lives = [...INDICES.map(() => random.integer(1, 4)), Infinity, Infinity];
    const outcomes = await Promise.allSettled(
      lives.map(async (turns, index) => {
        const client = await clientOf(server.url);
        const { policy, ...rest } = member("scripted");
        let asked = 0;
        const decide = (decisions) => {
          if (asked++ === turns) client.close();
          return policy.decide(decisions);
        };
        return client.play({ ...rest, policy: { ...policy, decide } }, { open: { index }, ticket: randomUUID() });
      }),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(
      lives.map((turns) => (turns < Infinity ? "rejected" : "fulfilled")),
    );
    await expect.poll(() => readdirSync(server.out), { timeout: 60_000 }).toHaveLength(lives.length);
    for (const name of readdirSync(server.out)) {
      const replay = server.saved({ replay: name });
      const index = Number(replay.scenario.id.slice(-2));
      const whole = await inProcess("transport-small", index);
      expect(replay.interrupted?.reason).toBe(lives[index] < Infinity ? "disconnected" : undefined);
      expect(replay.decisions.map(({ command }) => command)).toEqual(
        whole.decisions
          .slice(0, replay.interrupted ? replay.decisions.length : undefined)
          .map(({ command }) => command),
      );
      expect(verifyReplay(replay)).toBeUndefined();
    }
  });
});
