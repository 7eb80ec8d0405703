// Times a policy server with dynamic batching against one with batches of one. The server has its own process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { tokenInEnvironment } from "../http/guard.js";
import type { Device } from "../network/devices.js";
import { encodeNetwork, requireCompact } from "../network/model-file.js";
import { sampleDecisions } from "../network/trial.js";
import { PolicyConnection } from "../policy-server/connection.js";
import { DEFAULT_LIMITS } from "../policy-server/limits.js";
import { type Distribution, Latencies } from "../policy-server/metrics.js";
import type { MetricsReport } from "../policy-server/server.js";
import { networkOf, type Subject } from "./networks.js";

const MAIN = fileURLToPath(new URL("../../cli/main.js", import.meta.url));
const BAD_INPUT = 2;
const MODEL_NAME = "timed";
const SAMPLES = 1009;
/** The warm-up for each timed second ends at this many decisions or seconds. The JIT needs a number of calls. */
const WARM_UP = { decisions: 10_000, seconds: 3 };

export interface ServerBenchRequest {
  /** The number of clients. Each asks for one decision, waits for its scores, and asks again. */
  readonly clients: number;
  /** The numbers of sockets for the clients to share. Each is timed with each of the `subjects`. */
  readonly connections: readonly number[];
  readonly subjects: readonly Subject[];
  readonly seconds: number;
  readonly rounds: number;
  readonly device?: Device;
  readonly threads?: number;
}

export interface Load {
  readonly device: string;
  readonly decisionsPerSecond: number;
  readonly meanBatch: number;
  /** The time from a client's request to its receiving the scores. */
  readonly latencyMilliseconds: Distribution;
}

interface CaseShape extends Subject {
  readonly connections: number;
}

export interface ServerRound {
  readonly batched: Load;
  readonly single: Load;
  readonly ratio: number;
}

/** One timed configuration. Its top-level figures are from the round with the median ratio (the lower, if two). */
export interface ServerCase extends CaseShape, ServerRound {
  readonly rounds: readonly ServerRound[];
}

async function withServer<Result>(flags: readonly string[], work: (url: string) => Promise<Result>): Promise<Result> {
  const child = spawn(process.execPath, [MAIN, "policy-server", "--json", "--until-stdin-closes", ...flags]);
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (piece) => {
    said += piece;
  });
  const ended = once(child, "close").then(() => []);
  try {
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
    if (line === undefined) {
      const why = `The policy server did not start: ${said.split("error: ").at(-1)!.trim()}`;
      throw child.exitCode === BAD_INPUT ? new InputError(why) : new WorkError(why);
    }
    return await work(JSON.parse(line).url);
  } finally {
    child.stdin.destroy();
    await ended;
  }
}

async function metricsAt(url: string): Promise<MetricsReport> {
  const headers = { Authorization: `Bearer ${tokenInEnvironment()}` };
  return (await fetch(`${url}/metrics`, { headers })).json() as Promise<MetricsReport>;
}

async function load(
  url: string,
  shape: CaseShape,
  { clients, seconds }: ServerBenchRequest,
  signal: AbortSignal,
): Promise<Load> {
  const connections = await Promise.all(Array.from({ length: shape.connections }, () => PolicyConnection.open(url)));
  const { version, features, stateSize, device } = await (shape.model === undefined
    ? connections[0]!.upload(encodeNetwork(requireCompact(networkOf(shape))))
    : connections[0]!.hold(MODEL_NAME));
  const decisions = sampleDecisions(SAMPLES, features.length, stateSize);
  let asked = 0;
  /** Timing runs from the first request to the last reply, so that requests in flight are fully counted. */
  const keepAsking = async (seconds: number, maxDecisions = Infinity) => {
    const latencies = new Latencies();
    const [start, before] = [performance.now(), asked];
    const client = async (_: unknown, index: number): Promise<void> => {
      const connection = connections[index % connections.length]!;
      let now = performance.now();
      do {
        const sent = now;
        await connection.score(version, decisions[asked++ % SAMPLES]!);
        now = performance.now();
        latencies.record(now - sent);
      } while (now - start < seconds * 1000 && asked - before < maxDecisions && !signal.aborted);
    };
    await Promise.all(Array.from({ length: clients }, client));
    signal.throwIfAborted();
    const decisionsPerSecond = ((asked - before) * 1000) / (performance.now() - start);
    return { decisionsPerSecond, latencyMilliseconds: latencies.milliseconds! };
  };
  await keepAsking(seconds * WARM_UP.seconds, seconds * WARM_UP.decisions);
  const before = await metricsAt(url);
  const timing = await keepAsking(seconds);
  const after = await metricsAt(url);
  await Promise.all(connections.map((connection) => connection.close()));
  return { ...timing, device, meanBatch: (after.decisions - before.decisions) / (after.batches - before.batches) };
}

/** Times the two servers alternately, in fresh processes, so that drift in machine speed affects both. */
export async function benchServer(
  request: ServerBenchRequest,
  { signal, onRound }: { signal: AbortSignal; onRound(shape: CaseShape, round: ServerRound): void },
): Promise<ServerCase[]> {
  const counts = [...new Set(request.connections.map((count) => Math.min(count, request.clients)))];
  const shapes = request.subjects.flatMap((subject) => counts.map((connections) => ({ ...subject, connections })));
  const cases: ServerCase[] = [];
  for (const shape of shapes) {
    const flags = [`--device=${request.device ?? "auto"}`, `--threads=${request.threads ?? 1}`];
    if (shape.model !== undefined) flags.push(`${MODEL_NAME}=${shape.model}`);
    const timeWith = (maxBatch: number): Promise<Load> =>
      withServer([`--max-batch=${maxBatch}`, ...flags], (url) => load(url, shape, request, signal));
    const rounds: ServerRound[] = [];
    while (rounds.length < request.rounds) {
      const [single, batched] = [await timeWith(1), await timeWith(DEFAULT_LIMITS.maxBatch)];
      rounds.push({ batched, single, ratio: batched.decisionsPerSecond / single.decisionsPerSecond });
      onRound(shape, rounds.at(-1)!);
    }
    const middle = rounds.toSorted((a, b) => a.ratio - b.ratio)[(rounds.length - 1) >> 1]!;
    cases.push({ ...shape, ...middle, rounds });
  }
  return cases;
}
