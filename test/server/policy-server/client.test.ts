import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { featureNames } from "../../../agents/features/encoder.js";
import { WorkError } from "../../../scenarios/disk/errors.js";
import { encodeNetwork } from "../../../server/network/model-file.js";
import { versionOf } from "../../../server/network/network.js";
import { remoteScorer } from "../../../server/policy-server/client.js";
import { PolicyConnection } from "../../../server/policy-server/connection.js";
import { decodeFrame, encodeFrame } from "../../../server/policy-server/frames.js";
import { cohabit, expectRefusal, folderWith, hashesOf, json } from "../../cli/support.js";
import { decisionOf, gap, logitsOf, networkOf, PATIENTLY, type Running, startServer } from "./support.js";

/** A stand-in that accepts sockets, and then behaves as it is told. */
async function impostor(behave?: (socket: WebSocket) => void): Promise<string> {
  const server = createServer((_, response) => response.end("<html>"));
  const sockets = behave && new WebSocketServer({ server, autoPong: false }).on("connection", behave);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    sockets?.close();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function expectFailure(work: Promise<unknown>, url: string, words: string): Promise<void> {
  const error = await work.catch((error) => error);
  expect(error).toBeInstanceOf(WorkError);
  expect(error).toMatchObject({ message: expect.stringMatching(`^The policy server at ${url} ${words}`) });
}

describe("a remote scorer", () => {
  let server: Running;
  beforeAll(async () => {
    server = await startServer(folderWith(), "--max-queue 100");
  });

  it("gets its own weights' scores, however many others ask and however busy the server is", async () => {
    const networks = [1, 1, 2, 3].map((seed) => networkOf(seed));
    const scorers = await Promise.all(networks.map((network) => remoteScorer(server.url, network)));
    const asked = Array.from({ length: 600 }, async (_, seed) => {
      const network = networks[seed % 4]!;
      const { logits, version } = await scorers[seed % 4]!.score(decisionOf(seed));
      expect(version).toBe(versionOf(network));
      expect(gap(logits, logitsOf(network, decisionOf(seed)))).toBeLessThan(1e-4);
    });
    await Promise.all([...asked, ...scorers.map((scorer) => scorer.close())]);
    const { decisions, deepestQueue, refusals, batchSize } = await server.metrics();
    expect({ decisions, deepestQueue }).toEqual({ decisions: 600, deepestQueue: 100 });
    expect(refusals.busy).toBeGreaterThanOrEqual(50);
    expect(batchSize!.max).toBe(100);
  });

  it("keeps the weights on the server until the last user closes", async () => {
    const network = networkOf(4);
    const [first, second] = [await remoteScorer(server.url, network), await remoteScorer(server.url, network)];
    await first.close();
    await expect.poll(server.metrics, PATIENTLY).toMatchObject({ connections: 1, models: 1 });
    expect(await second.score(decisionOf(1))).toMatchObject({ version: versionOf(network) });
    await second.close();
    await expect.poll(server.models, PATIENTLY).toEqual([]);
    await expectFailure(second.score(decisionOf(1)), server.url, "was asked for more after");
  });

  it("loses only the decision that is too large for a frame", async () => {
    const scorer = await remoteScorer(server.url, networkOf(4));
    const good = scorer.score(decisionOf(1));
    await expectFailure(scorer.score(new Float32Array(10_000_000)), server.url, "takes frames of at most 33 MB");
    expect((await good).logits).toHaveLength(2);
    await scorer.close();
  });

  it("names a server that is killed, for what was in flight and what comes after", async () => {
    const doomed = await startServer(folderWith());
    const scorer = await remoteScorer(doomed.url, networkOf(1));
    const forever = async (): Promise<never> => {
      for (;;) await scorer.score(decisionOf(1));
    };
    const asking = Promise.all([forever(), forever()]);
    doomed.child.kill("SIGKILL");
    await expectFailure(asking, doomed.url, "(has stopped|cannot be reached)");
    await expectFailure(scorer.score(decisionOf(1)), doomed.url, "(has stopped|cannot be reached)");
    await scorer.close();
  });

  it("names a server that is down, silent, for ever busy, or something else", async () => {
    const gone = await startServer(folderWith());
    gone.child.kill();
    await gone.outcome;
    await expectFailure(remoteScorer(gone.url, networkOf(1)), gone.url, "cannot be reached: ECONNREFUSED");

    const website = await impostor();
    await expectFailure(remoteScorer(website, networkOf(1)), website, "answered with status 200. Check that it is");
    const babbler = await impostor((socket) => socket.on("message", () => socket.send("hello")));
    await expectFailure(remoteScorer(babbler, networkOf(1)), babbler, "sent a frame that cannot be read");

    const ask = async (url: string) =>
      (await PolicyConnection.open(url, { patience: 0.3 })).score("any", decisionOf(1));
    const silent = await impostor(() => {});
    await expectFailure(ask(silent), silent, "has been silent");
    const busy = await impostor((socket) =>
      socket.on("message", (frame: Buffer) => {
        const { ids } = decodeFrame(frame).header as { ids: number[] };
        socket.send(encodeFrame({ type: "error", ids, code: "busy", message: "Busy." }));
      }),
    );
    await expectFailure(ask(busy), busy, "refused: Busy.");
  });
});

describe("cohabit run --policy-server", () => {
  const cwd = folderWith({ "net.onnx": encodeNetwork(networkOf(1, featureNames())) });
  const line = "run transport-small --team onnx:net.onnx,onnx:net.onnx --episodes 4";

  it("plays the same episodes as a network in the thread, several at a time, and leaves nothing behind", async () => {
    const server = await startServer(cwd);
    const local = await json(cwd, `${line} --out local`);
    for (const workers of [1, 2]) {
      const served = await json(cwd, `${line} --workers ${workers} --out ${workers} --policy-server ${server.url}`);
      expect(hashesOf(served)).toEqual(hashesOf(local));
    }
    const { decisions, batchSize } = await server.metrics();
    expect(decisions).toBeGreaterThanOrEqual(2 * local.episodes.reduce((sum, row) => sum + row.decisions, 0));
    expect(batchSize!.max).toBeGreaterThan(2);
    await expect.poll(server.models, PATIENTLY).toEqual([]);
  });

  it("says what is wrong with the server or its URL", async () => {
    const website = await impostor();
    expect(await cohabit(cwd, `${line} --policy-server ${website}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`error: The policy server at ${website} answered`),
    });
    await expectRefusal(cohabit(cwd, `${line} --policy-server 8700`), /URL starts with http/);
    await expectRefusal(cohabit(cwd, `${line} --policy-server ${website} --device cpu`), /cannot be used with/);
  });
});
