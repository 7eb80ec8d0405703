import { describe, expect, it } from "vitest";
import { frames, hosted, inProcess, rawClient } from "./support.js";

describe("an OpenEnv environment", () => {
  it("gives a run's hash for its commands, with rewards that add up to its progress", async () => {
    const server = await hosted();
    const whole = await inProcess("transport-small", 1);
    const env = await frames(server.url);
    expect(await env.ask("state")).toMatchObject({ episode_id: null, step_count: 0 });
    let step = await env.ask("reset", { index: 1, seed: null, episode_id: "mine", text: false });
    expect(step).toEqual({ observation: { options: expect.any(Array) }, reward: null, done: false });
    const own = whole.decisions.filter(({ agent }) => agent === "Alice");
    let total = 0;
    for (const { command } of own) {
      step = await env.ask("step", { command, metadata: null });
      total += step.reward;
    }
    expect(step).toMatchObject({ done: true, observation: { result: whole.result } });
    expect(total).toBeCloseTo(whole.result.progress);
    expect(await env.ask("step", { command: "Wait[]" })).toEqual({ ...step, reward: 0 });
    expect(await env.ask("state")).toMatchObject({ episode_id: "mine", step_count: own.length });
    env.socket.send('{"type":"close"}');
    await env.closed;
  });

  it("names each kind of error, and keeps its episode", async () => {
    const env = await frames((await hosted()).url);
    expect(await env.ask("step", { command: "Wait[]" })).toMatchObject({ code: "EXECUTION_ERROR" });
    await env.ask("reset", { mode: "joint", episode_id: "kept" });
    for (const [frame, code, message] of [
      ["{", "INVALID_JSON", /JSON/],
      ["null", "UNKNOWN_TYPE", /reset, step/],
      [`${"[".repeat(100_000)}${"]".repeat(100_000)}`, "UNKNOWN_TYPE", /reset, step/],
      ['{"type":"reset","data":{"sead":1}}', "VALIDATION_ERROR", /"seed"/],
      ['{"type":"reset","data":{"scenario":"nowhere"}}', "VALIDATION_ERROR", /no scenario/],
      ['{"type":"reset","data":{"mode":"joint","seat":1}}', "VALIDATION_ERROR", /every seat/],
      ['{"type":"reset","data":{"features":["wantd"]}}', "VALIDATION_ERROR", /"wanted"/],
      ['{"type":"step","data":{"command":"Wait[]"}}', "VALIDATION_ERROR", /"commands"/],
      ['{"type":"step","data":{"commands":{"Zed":"Wait[]"}}}', "VALIDATION_ERROR", /Alice, Bob/],
    ] as const) {
      env.socket.send(frame);
      expect(JSON.parse(await env.next())).toEqual({
        type: "error",
        data: { code, message: expect.stringMatching(message) },
      });
    }
    expect(await env.ask("state")).toEqual({ episode_id: "kept", step_count: 0, tick: 0 });
    const { observation } = await env.ask("step", { commands: { Alice: "nonsense", Bob: null } });
    expect(observation.due.Alice.text).toContain("nonsense");
  });

  it("is closed when the server is full, while one that has a place can reset", async () => {
    const { url } = await hosted({ maxEpisodes: 1 });
    const [first, second] = [await frames(url), await frames(url)];
    await first.ask("reset");
    expect(await second.ask("reset")).toMatchObject({ code: "CAPACITY_REACHED" });
    await second.closed;
    expect(await first.ask("reset")).toMatchObject({ done: false });
  });

  it("is closed for a message that is too long, or for too many ahead of their replies", async () => {
    const { url } = await hosted();
    const [long, hasty] = [await frames(url), await frames(url)];
    long.socket.send("x".repeat(1_000_001));
    expect(await long.closed).toBe(1009);
    await hasty.ask("reset", { partner: "remote" });
    for (let sent = 0; sent < 65; sent++) hasty.socket.send('{"type":"step","data":{"command":"Wait[]"}}');
    expect(await hasty.closed).toBe(1008);
  });

  it("that waits for a partner is told when the server stops", async () => {
    const server = await hosted();
    const env = await frames(server.url);
    await env.ask("reset", { partner: "remote" });
    const partner = await rawClient(server.url);
    const turn = await partner.sit({});
    const waiting = env.ask("step", { command: "Wait[]" });
    await partner.act(turn, "Wait[]");
    await waiting;
    const last = env.ask("step", { command: "Wait[]" });
    await partner.ask("list");
    await partner.ask("list");
    await server.close();
    expect(await last).toMatchObject({ done: true, observation: { interrupted: { reason: "shutdown" } } });
    expect(await env.closed).toBe(1001);
  });
});
