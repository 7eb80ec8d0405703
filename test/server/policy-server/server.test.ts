import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import type { ServerCase } from "../../../server/bench/policy-server.js";
import { encodeNetwork } from "../../../server/network/model-file.js";
import { versionOf } from "../../../server/network/network.js";
import { PolicyConnection } from "../../../server/policy-server/connection.js";
import { encodeFrame, type PolicyRequest } from "../../../server/policy-server/frames.js";
import { MAX_FRAME_BYTES, MAX_MODELS, MAX_OPTIONS } from "../../../server/policy-server/limits.js";
import { cohabit, expectRefusal, folderWith, json } from "../../cli/support.js";
import { decisionOf, gap, logitsOf, networkOf, PATIENTLY, type Running, rawSocket, startServer } from "./support.js";

const [ONE, TWO] = [networkOf(1), networkOf(2)];
const NARROW = networkOf(3, ["a", "b"], 4);
const FILES = { "one.onnx": encodeNetwork(ONE), "lr=0.1/policy.onnx": encodeNetwork(NARROW) };

function scoreFrame(model: string, decisions: readonly Float32Array[]): Buffer {
  const [ids, lengths] = [decisions.map((_, id) => id), decisions.map(({ length }) => length)];
  return encodeFrame({ type: "score", model, ids, lengths }, decisions);
}

const many = (count: number): Float32Array[] => Array.from({ length: count }, (_, seed) => decisionOf(seed));

async function connect(url: string): Promise<PolicyConnection> {
  const connection = await PolicyConnection.open(url);
  onTestFinished(() => connection.close());
  return connection;
}

describe("a policy server", () => {
  let server: Running;
  beforeAll(async () => {
    server = await startServer(folderWith(FILES), "first=one.onnx lr=0.1/policy.onnx");
  });

  it("serves each file under its name", async () => {
    expect(await server.models()).toMatchObject([
      { names: ["first"], version: versionOf(ONE), features: ONE.features },
      { names: ["policy"], version: versionOf(NARROW), hidden: 4 },
    ]);
    const connection = await connect(server.url);
    const decision = decisionOf(1, 4);
    const [wide, narrow] = await Promise.all(["first", "policy"].map((name) => connection.score(name, decision)));
    expect(gap(wide!.logits, logitsOf(ONE, decision))).toBeLessThan(1e-4);
    expect(gap(narrow!.logits, logitsOf(NARROW, decision))).toBeLessThan(1e-4);
  });

  it("fails each bad decision alone, and scores the rest of its frame", async () => {
    const { socket, next } = await rawSocket(server.url);
    const spoilt = (at: number, value: number) => decisionOf(5).with(at, value);
    const huge = new Float32Array((MAX_OPTIONS + 1) * 5);
    const decisions = [
      decisionOf(1),
      new Float32Array(7),
      spoilt(7, Number.NaN),
      new Float32Array(0),
      spoilt(-1, -Infinity),
      huge,
      decisionOf(9),
    ];
    socket.send(scoreFrame("first", decisions));
    for (const [ids, message] of [
      [[1], "model's 5 features"],
      [[2, 4], "NaN or infinite"],
      [[3], "at least one option"],
      [[5], "at most 4096 options"],
    ] as const) {
      expect(await next()).toMatchObject({ code: "invalid", ids, message: expect.stringContaining(message) });
    }
    const scores = await next();
    expect(scores).toMatchObject({ ids: [0, 6], version: versionOf(ONE) });
    expect(gap(scores.logits[0]!, logitsOf(ONE, decisions[0]!))).toBeLessThan(1e-4);
    expect(gap(scores.logits[1]!, logitsOf(ONE, decisions[6]!))).toBeLessThan(1e-4);
  });

  const odd = (header: unknown, ...body: Float32Array[]) => encodeFrame(header as PolicyRequest, body);
  const header = { type: "score", model: "first", ids: [8], lengths: [5] };
  it.each([
    ["an unknown model", scoreFrame("frist", many(1)), "unknown_model", [0], /Did you mean "first"/],
    ["a short body", odd(header, new Float32Array(4)), "invalid", [8], /20 bytes, and it has 16/],
    ["more ids than lengths", odd({ ...header, ids: [8, 9] }), "invalid", [8, 9], /one length for each/],
    ["a negative length", odd({ ...header, lengths: [-5] }), "invalid", [8], /lengths/],
    ["an unknown type", odd({ type: "dance", id: 3 }), "invalid", [3], /type/],
    ["a header of null", odd(null), "invalid", [], /./],
    ["a header that is not JSON", Buffer.from([1, 0, 0, 0, 123]), "invalid", [], /not JSON/],
    ["text", JSON.stringify(header), "invalid", [], /starts with the length/],
    ["nothing", Buffer.alloc(0), "invalid", [], /starts with the length/],
  ])("refuses %s, and goes on", async (_, frame, code, ids, message) => {
    const { socket, next } = await rawSocket(server.url);
    socket.send(frame);
    socket.send(scoreFrame("first", many(1)));
    expect(await next()).toMatchObject({ type: "error", code, ids, message: expect.stringMatching(message) });
    expect(await next()).toMatchObject({ type: "scores", ids: [0] });
  });

  it("answers every damaged frame, and never with its own failure", async () => {
    const { socket, next } = await rawSocket(server.url);
    const good = scoreFrame("first", many(1));
    const damage = fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    for (const changes of fc.sample(damage, { seed: 1, numRuns: 200 })) {
      const frame = Buffer.from(good);
      for (const [at, byte] of changes) frame[at] = byte;
      socket.send(frame);
      expect(await next()).not.toMatchObject({ code: "failed" });
    }
  });

  it("reads a frame whose header is not padded", async () => {
    const { socket, next } = await rawSocket(server.url);
    const decision = decisionOf(0);
    for (const spaces of ["", " ", "  ", "   "]) {
      const text = JSON.stringify(header) + spaces;
      socket.send(
        Buffer.concat([Buffer.from([text.length, 0, 0, 0]), Buffer.from(text), Buffer.from(decision.buffer)]),
      );
      expect(gap((await next()).logits[0]!, logitsOf(ONE, decision))).toBeLessThan(1e-4);
    }
  });

  it("closes the connection that sends too large a frame, and no other", async () => {
    const [connection, { socket }] = [await connect(server.url), await rawSocket(server.url)];
    socket.send(Buffer.alloc(MAX_FRAME_BYTES + 1));
    expect((await once(socket, "close"))[0]).toBe(1009);
    expect(await connection.score("first", decisionOf(1))).toMatchObject({ version: versionOf(ONE) });
  });

  it("swaps weights under a name without losing a request, and tags each reply truly", async () => {
    const [asker, trainer] = [await connect(server.url), await connect(server.url)];
    const networks = [10, 11, 12, 13].map((seed) => networkOf(seed));
    const versions = networks.map(versionOf);
    await trainer.upload(encodeNetwork(networks[0]!), "live");
    const seen = new Set<string>();
    const clients = many(16).map(async (decision) => {
      for (let place = 0; place < versions.length - 1; ) {
        const { logits, version } = await asker.score("live", decision);
        expect(versions.indexOf(version)).toBeGreaterThanOrEqual(place);
        place = versions.indexOf(version);
        expect(gap(logits, logitsOf(networks[place]!, decision))).toBeLessThan(1e-4);
        seen.add(version);
      }
    });
    const swap = async (): Promise<void> => {
      for (const [place, network] of networks.slice(1).entries()) {
        await expect.poll(() => seen.has(versions[place]!), PATIENTLY).toBe(true);
        await trainer.upload(encodeNetwork(network), "live");
      }
    };
    await Promise.all([...clients, swap()]);
    expect((await server.models()).slice(2)).toMatchObject([{ names: ["live"], version: versions[3] }]);
    await trainer.withdraw("live");
    expect(await server.models()).toHaveLength(2);
  });

  const file = FILES["one.onnx"];
  it.each([
    ["is cut short", file.subarray(0, 500), undefined, /cut short/],
    ["has a flipped bit", file.with(file.length - 700, file.at(-700)! ^ 1), undefined, /damaged/],
    ["has a NaN", encodeNetwork({ ...ONE, weights: ONE.weights.with(3, Number.NaN) }), undefined, /not numbers/],
    ["reads other facts than its name's", encodeNetwork(NARROW), "first", /other facts than "first"/],
    ["is named like a version", encodeNetwork(TWO), versionOf(ONE), /not 16 hex digits/],
  ])("refuses a model that %s, and keeps what it had", async (_, bytes, name, message) => {
    const before = await server.models();
    await expect((await connect(server.url)).upload(bytes, name)).rejects.toThrow(message);
    expect(await server.models()).toEqual(before);
  });

  it("keeps only so many models, and frees those of a client that leaves", async () => {
    const connection = await connect(server.url);
    for (let seed = 2; seed < MAX_MODELS; seed++) await connection.upload(encodeNetwork(networkOf(100 + seed)));
    await expect(connection.upload(encodeNetwork(TWO))).rejects.toMatchObject({ code: "full" });
    await connection.close();
    await expect.poll(server.models, PATIENTLY).toHaveLength(2);
  });
});

describe("cohabit policy-server", () => {
  it("keeps to --max-batch, says busy past --max-queue, and counts both", async () => {
    const server = await startServer(folderWith(FILES), "one.onnx --max-batch 4 --max-queue 10");
    const { socket, next } = await rawSocket(server.url);
    socket.send(scoreFrame("one", many(12)));
    expect(await next()).toMatchObject({ code: "busy", ids: [10, 11] });
    for (const ids of [
      [0, 1, 2, 3],
      [4, 5, 6, 7],
      [8, 9],
    ])
      expect(await next()).toMatchObject({ type: "scores", ids });
    const metrics = await server.metrics();
    expect(metrics).toMatchObject({ device: "cpu", decisions: 10, batches: 3, queueDepth: 0, deepestQueue: 10 });
    expect(metrics).toMatchObject({ batchSize: { p50: 4, max: 4 }, refusals: { busy: 2, invalid: 0 } });
    expect(metrics.latencyMilliseconds!.p99).toBeGreaterThan(0);
  });

  it("answers all that it has taken before a signal stops it", async () => {
    const wide = networkOf(1, ONE.features, 256);
    const server = await startServer(folderWith({ "wide.onnx": encodeNetwork(wide) }), "wide.onnx --max-batch 1");
    const { socket, next } = await rawSocket(server.url);
    const closed = once(socket, "close");
    socket.send(scoreFrame("wide", many(500)));
    await next();
    server.child.kill("SIGINT");
    expect((await closed)[0]).toBe(1001);
    for (let id = 1; id < 500; id++) expect(await next()).toMatchObject({ type: "scores", ids: [id] });
    expect(await server.outcome).toMatchObject({ code: 0, stderr: "" });
  });

  it("follows a file with --watch, and keeps the old weights while it is bad", async () => {
    const cwd = folderWith(FILES);
    const server = await startServer(cwd, "one.onnx --watch");
    const connection = await connect(server.url);
    const version = async () => (await connection.score("one", decisionOf(1))).version;
    const complaint = once(server.child.stderr!, "data");
    writeFileSync(join(cwd, "one.onnx"), "half a file");
    expect((await complaint)[0]).toMatch(/^error: one.onnx: This is not an ONNX model/);
    expect(await version()).toBe(versionOf(ONE));
    writeFileSync(join(cwd, "next"), encodeNetwork(TWO));
    renameSync(join(cwd, "next"), join(cwd, "one.onnx"));
    await expect.poll(version, PATIENTLY).toBe(versionOf(TWO));
  });

  it("lets in only its own site, and those with its token", async () => {
    const token = "a-token-of-enough-letters";
    const { url } = await startServer(folderWith(), "", { COHABIT_TOKEN: token });
    const status = async (path: string, headers = {}) =>
      (await once(get(url + path, { headers }), "response"))[0].statusCode;
    const Authorization = `Bearer ${token}`;
    expect(await status("/health")).toBe(200);
    expect([await status("/metrics"), await status("/models")]).toEqual([401, 401]);
    expect(await status("/metrics", { Authorization })).toBe(200);
    expect(await status("/metrics", { Authorization, Host: "other.example" })).toBe(403);
    const page = new WebSocket(`${url}/policy`, { headers: { Authorization }, origin: "http://other.example" });
    expect((await once(page, "error"))[0].message).toMatch(/403/);
    await expect(PolicyConnection.open(url)).rejects.toThrow(/status 401. This server needs its token/);
    vi.stubEnv("COHABIT_TOKEN", token);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await (await connect(url)).upload(FILES["one.onnx"])).toMatchObject({ version: versionOf(ONE) });
  });

  it.each([
    ["gone.onnx", /Cannot read gone.onnx/],
    ["text.onnx", /text.onnx: This is not an ONNX model/],
    ["one.onnx ./one.onnx", /Two models would be named "one"/],
    ["--allow-host proxy.example", /needs a token/],
  ])("refuses to start with %s", (line, message) =>
    expectRefusal(cohabit(folderWith({ ...FILES, "text.onnx": "hello" }), `policy-server ${line}`), message),
  );
});

describe("cohabit bench", () => {
  it("sets the server against itself with batches of one, and times devices", async () => {
    const line = "bench --clients 8 --connections 1 --batches 1,4 --hidden 8 --seconds 0.05 --rounds 1";
    const { policyServer, devices, ...rest } = await json<Record<string, { cases: ServerCase[] }>>(folderWith(), line);
    expect(rest).toEqual({});
    const [{ single, batched, ratio }] = policyServer!.cases as [ServerCase];
    expect(single.meanBatch).toBe(1);
    expect(batched.meanBatch).toBeGreaterThan(4);
    expect(ratio).toBe(batched.decisionsPerSecond / single.decisionsPerSecond);
    expect(batched.latencyMilliseconds.p99).toBeGreaterThan(0);
    expect(devices!.cases).toMatchObject([1, 4].map((batch) => ({ device: "cpu", hidden: 8, batch })));
  });
});
