// A worker thread of `cohabit serve`. It hosts episodes just as the main thread does, which passes it clients' requests.
import { setImmediate } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { ClientSession } from "../live/client-session.js";
import { refusalOf } from "../live/refused.js";
import type { SentPicture } from "../live/sent-picture.js";
import { SharedCounts } from "../live/shared-counts.js";
import { LocalRunner } from "../openenv/runner.js";
import { environmentHostOf, servicesOf, startHost } from "./host.js";
import type { MainFunctions, ThreadFunctions, ThreadSetup } from "./threads.js";

const { plan, counts, watchKey } = workerData as ThreadSetup;

/** An error loses its class between threads, so one that is not a bug goes as its message. */
const onError = (error: unknown): void =>
  void main.onError(error instanceof InputError || error instanceof WorkError ? error.message : error);

const host = await startHost(plan, new SharedCounts(counts), {
  onEnd({ scenario: { id }, result, interrupted }, file) {
    void main.onEnd({ scenario: { id }, result, interrupted }, file);
  },
  onError,
});
const services = servicesOf(host, watchKey);
const runner = new LocalRunner(environmentHostOf(host));
const sessions = new Map<number, ClientSession>();

function sessionOf(connection: number): ClientSession {
  // A picture's bytes are passed beside the JSON, which cannot hold them.
  const emit = (event: string, { picture, ...data }: { ticket: string; picture?: SentPicture }): void =>
    void main.emit(connection, event, JSON.stringify(data), picture);
  if (!sessions.has(connection)) sessions.set(connection, new ClientSession({ emit }, host.lobby, services));
  return sessions.get(connection)!;
}

const functions: ThreadFunctions = {
  answer: (requests) => runner.answer(requests),
  state: (id, withMap) => runner.state(id, withMap),
  close: (ids) => runner.close(ids),
  async request(connection, name, data) {
    try {
      return { json: JSON.stringify(await sessionOf(connection)[name](data as never)) };
    } catch (error) {
      return { refusal: refusalOf(error, onError) };
    }
  },
  disconnect(connection) {
    sessions.get(connection)?.end();
    sessions.delete(connection);
  },
  summaries: () => [...host.lobby.episodes.values()].map((live) => live.summary()),
  hasEpisode: (episode) => host.lobby.episodes.has(episode),
  async stop() {
    await host.close();
    // Let the steps that were waiting send their replies. The thread then ends itself, because ending it from outside
    // while ONNX Runtime computes would abort the process.
    await setImmediate();
    process.exit();
  },
};

const main = createBirpc<MainFunctions, ThreadFunctions>(functions, {
  post: (message) => parentPort!.postMessage(message),
  on: (listener) => void parentPort!.on("message", listener),
  eventNames: ["onReady", "onEnd", "onError", "emit"],
  timeout: -1,
});
void main.onReady();
