import { join } from "node:path";
import fc from "fast-check";
import { AttributeProto_AttributeType as Attribute, TensorProto_DataType as Type } from "onnx-buf";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { Match } from "../../../agents/match.js";
import { networkPolicy } from "../../../agents/network.js";
import { member } from "../../../agents/team.js";
import { readReplay } from "../../../server/disk/files.js";
import { Batcher } from "../../../server/network/batcher.js";
import { openFastest } from "../../../server/network/fastest.js";
import { openIsolated } from "../../../server/network/isolated.js";
import { decodeNetwork } from "../../../server/network/model-file.js";
import { openRunner } from "../../../server/network/runner.js";
import { checkBehaviour } from "../../../server/network/trial.js";
import { PolicyConnection } from "../../../server/policy-server/connection.js";
import { JobPayload, Unpacker } from "../../../server/queue/payload.js";
import { InputError } from "../../../sim/errors.js";
import { init } from "../../../sim/init.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json } from "../../cli/support.js";
import * as graphs from "./graphs.js";
import { decisionOf, gap, type Running, startServer } from "./support.js";

const { FEATURES, LOGITS, PLAIN, RECURRENT, modelOf, node, ownScores, value } = graphs;
const decision = (seed, options) => decisionOf(seed, options, graphs.FACTS.length);

describe("a custom network's file", () => {
  const outside = { name: "secret", dims: [3n], dataType: Type.FLOAT, externalData: [{ key: "location", value: "x" }] };
  const holding = (attribute) => node("held = Constant", { name: "value", ...attribute });
  const constant = holding({ type: Attribute.TENSOR, t: outside });
  const branch = (graph) => node("chosen = If one", graphs.subgraph("then_branch", graph));
  const mine = (line) => ({ ...node(line), domain: "mine" });
  const withFunction = (rest) => ({ model: { functions: [{ domain: "mine", name: "Same", ...rest }] } });

  it.each([
    ["an initializer", modelOf(PLAIN, { initializer: [outside] })],
    ["a tensor that is only marked so", modelOf(PLAIN, { initializer: [{ name: "secret", dataLocation: 1 }] })],
    ["a constant", modelOf([constant])],
    ["a list of tensors", modelOf([holding({ tensors: [outside] })])],
    ["a sparse initializer", modelOf(PLAIN, { sparseInitializer: [{ values: outside }] })],
    ["a sparse constant's indices", modelOf([holding({ sparseTensor: { indices: outside } })])],
    ["a subgraph's subgraph", modelOf([branch({ node: [branch({ initializer: [outside] })] })])],
    ["a function", modelOf(PLAIN, withFunction({ node: [constant] }))],
    ["a function's default", modelOf(PLAIN, withFunction({ attributeProto: [{ t: outside }] }))],
    ["a training graph", modelOf(PLAIN, { model: { trainingInfo: [{ algorithm: { node: [constant] } }] } })],
  ])("is refused for external data in %s", (_, file) =>
    expect(() => decodeNetwork(file)).toThrow(/may not read files.*external_data=False/),
  );

  const context = { ...node("logits = EPContext own"), domain: "com.microsoft" };
  const nested = Array.from({ length: 40 }).reduce((inner) => branch({ node: [inner] }), node("x = Identity one"));
  it.each([
    ["a custom operator", modelOf([mine("logits = Other own")]), /custom operator "mine::Other"/],
    ["one in a subgraph", modelOf([branch({ node: [context] })]), /custom operator "com.microsoft::EPContext"/],
    [
      "a function with the name of one of the runtime's operators",
      modelOf([context], withFunction({ domain: "com.microsoft", name: "EPContext" })),
      /custom operator/,
    ],
    ["an operator that opens a locale", modelOf(["x = StringNormalizer own"]), /reads files/],
    ["very deep nesting", modelOf([nested]), /nested 100 deep/],
    ["millions of parts", Buffer.concat([modelOf(PLAIN), Buffer.alloc(4e6).fill("B\0")]), /1000000 parts/],
    ["a field that ONNX does not have", Buffer.concat([modelOf(PLAIN), Buffer.of(0xfa, 7, 0)]), /newer part/],
    ["no features", modelOf(PLAIN, { about: { features: [] } }), /features/],
    ["no metadata", modelOf(PLAIN, { model: { metadataProps: [] } }), /needs the key "cohabit"/],
    [
      "Python's repr",
      modelOf(PLAIN, { model: { metadataProps: [{ key: "cohabit", value: "{'a': 1}" }] } }),
      /not JSON/,
    ],
  ])("is refused for %s", (_, file, message) => expect(() => decodeNetwork(file)).toThrow(message));

  it("is read or clearly refused, however it is damaged", () => {
    const damage = fc.array(fc.tuple(fc.nat(RECURRENT.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const check = (changes) => {
      try {
        decodeNetwork(changes.reduce((bytes, [at, byte]) => bytes.with(at, byte), RECURRENT));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    };
    fc.assert(fc.property(damage, check), { seed: 1, numRuns: 500 });
  });

  const tried = async (file) => {
    const runner = await openRunner(decodeNetwork(file), {});
    onTestFinished(() => runner.close());
    await checkBehaviour(runner, graphs.FACTS.length);
    return runner;
  };
  const taking = (...dims) => ({ input: [value("features", Type.FLOAT, dims)] });
  it.each([
    ["a fixed batch", modelOf(PLAIN, taking(1, "options", 3)), /dynamic decisions axis/],
    ["a fixed number of options", modelOf(PLAIN, taking("n", 32, 3)), /is float32 \[n, 32, 3\].*dynamic options axis/],
    ["another width", modelOf(PLAIN, { about: { features: ["wanted"] } }), /must be float32 \[decisions, options, 1\]/],
    ["another input", modelOf(PLAIN, { input: [FEATURES, { ...FEATURES, name: "x" }] }), /input named "x"/],
    ["a mask of floats", modelOf(PLAIN, { input: [FEATURES, { ...LOGITS, name: "mask" }] }), /must be bool/],
    ["no logits", modelOf([], { output: [{ ...LOGITS, name: "own" }] }), /no output named logits/],
    ["half a state", modelOf(PLAIN, { input: [FEATURES, graphs.STATE] }), /needs both/],
    ["one logit a decision", modelOf(["logits = ReduceMax own along"]), /is float32 \[2, 1\].* must be .*\[2, 30\]/],
    ["an unknown operator", modelOf(["logits = Guess own"]), /ONNX Runtime refuses this model: .*Guess/],
    ["a NaN weight", modelOf(PLAIN, { weights: [1, Number.NaN, 1] }), /trial.*scores NaN/],
    ["no regard for its mask", graphs.IGNORES_MASK, /differently alone and in a batch/],
    ["decisions that mix", graphs.MIXES_DECISIONS, /differently alone and in a batch/],
    ["random scores", modelOf(["logits = RandomNormalLike own"]), /must be deterministic/],
  ])("is refused when it loads, for %s", (_, file, message) => expect(tried(file)).rejects.toThrow(message));

  it("may call its own functions", async () => {
    const same = { input: ["x"], output: ["y"], node: [node("y = Identity x")], opsetImport: [{ version: 18n }] };
    const runner = await tried(modelOf([mine("logits = Same own")], withFunction(same)));
    expect(gap((await runner.score([decision(1, 4)]))[0], ownScores(decision(1, 4)))).toBeLessThan(1e-5);
  });

  it("gets no padding if it takes no mask", async () => {
    const decisions = [4, 7, 4, 6].map((options, seed) => decision(seed, options));
    const results = await (await tried(modelOf(graphs.CENTRED))).score(decisions);
    for (const [at, own] of decisions.map(ownScores).entries()) {
      const mean = own.reduce((a, b) => a + b) / own.length;
      expect(
        gap(
          results[at],
          own.map((score) => score - mean),
        ),
      ).toBeLessThan(1e-5);
    }
  });

  it("is stopped when it takes too much memory", () =>
    expect(openIsolated(decodeNetwork(graphs.GREEDY_FOR_MEMORY), { memoryBytes: 300e6 })).rejects.toThrow(
      "The model needed over 300 MB of memory.",
    ));

  it("is not sent to a queue's worker, which plays only the file that it was given", async () => {
    const network = decodeNetwork(RECURRENT);
    const payload = new JobPayload();
    const sent = payload.seat({ policy: "onnx:net.onnx", digest: network.version, network });
    expect([payload.blobs.size, sent.network]).toEqual([0, undefined]);
    await expect(new Unpacker(undefined, new Map()).seat(sent)).rejects.toThrow(/give the worker --agent FILE/);
    const named = new Map([[network.version, join(folderWith({ "copy.onnx": RECURRENT }), "copy.onnx")]]);
    expect((await new Unpacker(undefined, named).seat(sent)).network.version).toBe(network.version);
  });
});

describe("the device that auto chooses", () => {
  /** Each device is a time in milliseconds and the number that it gives for every option. */
  async function chosenAmong(devices) {
    const closed = [];
    const open = async (device) => {
      const [milliseconds, logit] = devices[device];
      const score = async (decisions) => {
        vi.advanceTimersByTime(milliseconds);
        return decisions.map(() => Float32Array.of(logit));
      };
      return { device, stateSize: 0, score, close: async () => void closed.push(device) };
    };
    vi.useFakeTimers();
    const { device } = await openFastest(open, 3).finally(() => vi.useRealTimers());
    expect([device, ...closed].sort()).toEqual(Object.keys(devices).sort());
    return device;
  }

  it("is the fastest that opens and agrees with the CPU", async () => {
    expect(await chosenAmong({ cpu: [9, 1] })).toBe("cpu");
    expect(await chosenAmong({ cpu: [9, 1], webgpu: [30, 1] })).toBe("cpu");
    expect(await chosenAmong({ cpu: [9, 1], cuda: [2, 1], webgpu: [3, 1] })).toBe("cuda");
    expect(await chosenAmong({ cpu: [9, 1], cuda: [2, 5], webgpu: [3, 1] })).toBe("webgpu");
  });
});

describe("a policy server with custom networks", () => {
  const cwd = folderWith({ "net.onnx": RECURRENT });
  let server: Running;
  beforeAll(async () => {
    server = await startServer(cwd, "net.onnx --device cpu --allow-graph-uploads --model-timeout 2");
  });

  async function connect(url = server.url) {
    const connection = await PolicyConnection.open(url);
    onTestFinished(() => connection.close());
    return connection;
  }

  it("batches decisions of any sizes, each with its own state", async () => {
    const connection = await connect();
    expect(await connection.hold("net")).toMatchObject({ stateSize: 1, device: "cpu", features: graphs.FACTS });
    const asked = Array.from({ length: 40 }, async (_, state) => {
      const features = decision(state, 1 + (state % 9));
      const next = state + features.length / 3;
      const { logits } = await connection.score("net", Float32Array.of(...features, state));
      expect(gap(logits, [...ownScores(features).map((score) => score * Math.cos(next)), next])).toBeLessThan(1e-4);
    });
    await Promise.all(asked);
    expect((await server.metrics()).batchSize.max).toBe(40);
    await expect(connection.score("net", decision(1, 4))).rejects.toThrow(/3 features, plus its state of 1/);
  });

  it("refuses only the decision whose scores overflow", async () => {
    const connection = await connect();
    const [bad, good] = [3e38, 1].map((wanted) => connection.score("net", Float32Array.of(wanted, 0, 0, 0)));
    await expect(bad).rejects.toMatchObject({ code: "bad_model", message: expect.stringMatching(/overflows/) });
    expect((await good).logits).toHaveLength(2);
  });

  it("ends a model that never finishes, while other clients go on, and starts it again", async () => {
    const [unlucky, sharer, other] = [await connect(), await connect(), await connect()];
    const { version } = await unlucky.upload(graphs.hangsOver(100));
    const failures = [unlucky.score(version, Float32Array.of(99, 0, 0)), unlucky.upload(graphs.hangsOver(-100))].map(
      (stuck) => stuck.catch((error) => error),
    );
    const shared = sharer.score(version, decision(1, 4));
    const answered = other.score("net", Float32Array.of(1, 0, 0, 0)).then(() => "answered");
    expect(await Promise.race([...failures, answered])).toBe("answered");
    for (const failure of await Promise.all(failures))
      expect(failure).toMatchObject({ code: "bad_model", message: expect.stringMatching(/did not finish within 2 s/) });
    expect(gap((await shared).logits, ownScores(decision(1, 4)))).toBeLessThan(1e-5);
    expect(await server.models()).toHaveLength(2);
  });

  it("takes no graph by default, but serves the files that its owner named, as they play in a run", async () => {
    const closed = await startServer(cwd, "net.onnx");
    await expect((await connect(closed.url)).upload(modelOf(PLAIN))).rejects.toMatchObject({
      code: "forbidden",
      message: expect.stringContaining("--allow-graph-uploads"),
    });
    const line = "run transport-small --team onnx:net.onnx,onnx:net.onnx --episodes 2";
    const served = await json(cwd, `${line} --workers 1 --out served --policy-server ${closed.url}`);
    expect(hashesOf(served)).toEqual(hashesOf(await json(cwd, `${line} --workers 2 --out local`)));
    closed.child.kill("SIGINT");
    expect(await closed.outcome).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("a recurrent state", () => {
  const cwd = folderWith({ "net.onnx": RECURRENT, "counter.onnx": graphs.COUNTER });
  const play = async (team) =>
    (await json(cwd, `run transport-small --team ${team} --episodes 1`)).episodes[0].replay as string;

  it("belongs to its seat, and is part of a snapshot", async () => {
    await init();
    const scorer = await Batcher.open(decodeNetwork(RECURRENT));
    onTestFinished(() => scorer.close());
    const own = { ...member("random"), name: "net", policy: networkPolicy(scorer) };
    const { scenario } = readReplay(await play("scripted,scripted"));
    const match = Match.start(scenario, [own, own], { seed: 1 });
    for (let step = 0; step < 6; step++) await match.step();
    const [snapshot, before] = [match.snapshot(), match.replay().decisions.length];
    const seen = scenario.agents.map(({ name }) =>
      match.replay().decisions.reduce((sum, { agent, options }) => sum + (agent === name ? options.length : 0), 0),
    );
    expect(snapshot.seats.map(({ policy }) => policy.values[0])).toEqual(seen);
    const restored = Match.restore(snapshot, [own, own]);
    await Promise.all([match.play(), restored.play()]);
    expect(match.replay().decisions.length).toBeGreaterThan(before);
    expect(restored.snapshot().seats).toEqual(match.snapshot().seats);
  });

  it("is rebuilt in a fork, even from commands that the network would not have chosen", async () => {
    const line = "fork --decision 10 --team onnx:counter.onnx,scripted --out fork.json";
    await json(cwd, line, await play("scripted,scripted"));
    const { decisions, scenario } = readReplay(join(cwd, "fork.json"));
    const own = decisions.filter(({ agent }) => agent === scenario.agents[0].name);
    const first = own.findIndex(({ probabilities }) => probabilities);
    expect(first).toBeGreaterThan(2);
    // The model's odds of exploring, against any other option, are its number of decisions so far.
    const { probabilities } = own[first];
    expect(Math.max(...probabilities) / Math.min(...probabilities)).toBeCloseTo(first + 1, 1);
  });
});

it("a command names a bad model, and does not train a custom one", async () => {
  const cwd = folderWith({ "net.onnx": RECURRENT, "bad.onnx": graphs.IGNORES_MASK });
  await expectRefusal(cohabit(cwd, "run transport-small --team onnx:bad.onnx"), /onnx:bad.onnx: In a trial/);
  await expectRefusal(
    cohabit(cwd, "train transport-small --init net.onnx --out more"),
    /net.onnx has a graph of its own/,
  );
});
