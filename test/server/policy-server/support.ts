import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { WebSocket } from "ws";
import { weightsOf } from "../../../server/network/graph.js";
import { type Network, policyGraph } from "../../../server/network/network.js";
import { decodeFrame, type PolicyReply, partsOf, SOCKET_PATH } from "../../../server/policy-server/frames.js";
import type { MetricsReport } from "../../../server/policy-server/server.js";
import { Random } from "../../../sim/random.js";
import { MAIN, type Outcome, outcomeOf } from "../../cli/support.js";

export const FEATURES = ["a", "b", "c", "d", "e"];

/** Every weight counts, the biases and the last layer too. */
export function networkOf(seed: number, features: readonly string[] = FEATURES, hidden = 8): Network {
  const random = Random.of("network", seed);
  const { size } = policyGraph({ features, hidden });
  return { features, hidden, weights: Float32Array.from({ length: size }, () => random.between(-0.5, 0.5)) };
}

export function decisionOf(seed: number, options = 1 + (seed % 35), width = FEATURES.length): Float32Array {
  const random = Random.of("decision", seed);
  return Float32Array.from({ length: options * width }, () => random.between(-3, 3));
}

/** The network in plain arithmetic, with no runtime, padding or batch. */
export function logitsOf(network: Network, decision: Float32Array): number[] {
  const { parameters } = policyGraph(network);
  const layer = (name: string, x: readonly number[]): number[] => {
    const [weight, bias] = ["weight", "bias"].map((part) => parameters.find((each) => each.name === `${name}.${part}`));
    const width = weight!.dims[1]!;
    const matrix = weightsOf(network.weights, weight!);
    return Array.from({ length: width }, (_, column) =>
      x.reduce(
        (sum, value, row) => sum + value * matrix[row * width + column]!,
        bias ? network.weights[bias.offset + column]! : 0,
      ),
    );
  };
  const relu = (x: number[]): number[] => x.map((value) => Math.max(0, value));
  const width = network.features.length;
  const squashed = [...decision].map((value) => value / (1 + Math.abs(value) / 4));
  const options = Array.from({ length: decision.length / width }, (_, option) =>
    relu(layer("read", squashed.slice(option * width, (option + 1) * width))),
  );
  const pooled = options[0]!.map((_, column) => Math.max(...options.map((option) => option[column]!)));
  const shared = layer("shared", relu(layer("context", pooled)));
  return options.map((option) => layer("score", relu(layer("own", option).map((own, at) => own + shared[at]!)))[0]!);
}

/** The largest difference. It is infinite if the lengths differ, and NaN if a number is. */
export function gap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Infinity;
  return Array.from(a).reduce((most, value, at) => Math.max(most, Math.abs(value - b[at]!)), 0);
}

export interface Running {
  readonly url: string;
  readonly child: ChildProcess;
  readonly outcome: Promise<Outcome>;
  metrics(): Promise<MetricsReport>;
  models(): Promise<{ names: string[]; version: string }[]>;
}

const children: ChildProcess[] = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
});

export async function startServer(cwd: string, line = "", env: NodeJS.ProcessEnv = {}): Promise<Running> {
  const words = ["policy-server", "--json", "--until-stdin-closes", ...line.split(" ").filter(Boolean)];
  const child = spawn(process.execPath, [MAIN, ...words], { cwd, env: { ...process.env, ...env } });
  children.push(child);
  const outcome = outcomeOf(child);
  const died = outcome.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [first] = await Promise.race([once(createInterface(child.stdout), "line"), died]);
  const { url } = JSON.parse(first);
  const get = async (path: string) => (await fetch(url + path, { headers: { Connection: "close" } })).json() as never;
  return { url, child, outcome, metrics: () => get("/metrics"), models: () => get("/models") };
}

export type Heard = PolicyReply & { readonly logits: Float32Array[] };

/** A socket that sends whatever it is given. */
export async function rawSocket(url: string) {
  const socket = new WebSocket(url.replace("http", "ws") + SOCKET_PATH);
  const heard: Heard[] = [];
  socket.on("message", (frame: Buffer) => {
    const { header, body } = decodeFrame(frame);
    const reply = header as PolicyReply;
    heard.push({ ...reply, logits: reply.type === "scores" ? partsOf(body, reply.lengths) : [] });
  });
  await once(socket, "open");
  const next = async (): Promise<Heard> => {
    while (heard.length === 0) await once(socket, "message");
    return heard.shift()!;
  };
  return { socket, next };
}

/** For what a server does in its own time. The test's own limit ends the wait. */
export const PATIENTLY = { timeout: 100_000, interval: 20 };
