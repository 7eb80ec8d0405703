// Packs a job for a machine that shares no disk. Large values are sent once, as blobs named by a hash of their contents.
// No path or address is sent, so nothing on the queue can make a worker read a file, load code or open a connection.
import QuickLRU from "quick-lru";
import { InputError } from "../../sim/errors.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import { digestOf } from "../disk/names.js";
import { isNetwork, moduleName } from "../formats/agent-names.js";
import { type AnyNetwork, isCustom, versionOfAny } from "../network/contract.js";
import { readPlayable } from "../network/model-file.js";
import { type Network, versionOf } from "../network/network.js";
import { type PluginFile, recordsOf } from "../plugins/load.js";
import { scenarioOf, type Task } from "../tasks/find.js";
import type { Seat } from "../team/seat.js";
import type { RedisStore } from "./redis.js";

const MAX_CACHED = 64;

/** A failed job's message starts with this if a blob that it needs has expired, so that the command sends it again. */
export const EXPIRED = "expired: ";

export type SentSeat = Pick<Seat, "policy" | "harness" | "digest"> & {
  /** Set for a custom network. Like code, its graph is not sent: a worker runs only those that its owner named. */
  readonly hasOwnGraph?: true;
};
export type SentTask = Extract<Task, { family: string }> | { readonly index: number; readonly scenario: string };

export class JobPayload {
  /** The blobs that the job refers to, by name. Each is made only if it has to be sent. */
  readonly blobs = new Map<string, () => unknown>();

  /** Whether the job needs a js: agent or a plugin. */
  hasUserCode = false;

  terms(value: object): string {
    return this.addBlob(`terms:${digestOf(value)}`, () => value);
  }

  network(network: Network): string {
    const version = versionOf(network);
    this.addBlob(`weights:${version}`, () => network);
    return version;
  }

  seat({ policy, harness, digest, network }: Seat): SentSeat {
    this.hasUserCode ||= moduleName({ policy }) !== undefined;
    if (network && isCustom(network)) return { policy, harness, digest, hasOwnGraph: true };
    return { policy, harness, digest: network ? this.network(network) : digest };
  }

  plugins(files: readonly PluginFile[]): PluginRecord[] | undefined {
    this.hasUserCode ||= files.length > 0;
    return recordsOf(files);
  }

  task(task: Task): SentTask {
    if ("family" in task) return task;
    return { index: task.index, scenario: this.addBlob(`scenario:${task.digest}`, () => scenarioOf(task)) };
  }

  private addBlob(name: string, make: () => unknown): string {
    this.blobs.set(name, make);
    return name;
  }
}

/** Unpacks a payload on a worker. `modules` maps digests to the files that the worker's command line named. */
export class Unpacker {
  private readonly cache = new QuickLRU<string, unknown>({ maxSize: MAX_CACHED });

  constructor(
    private readonly store: RedisStore,
    private readonly modules: ReadonlyMap<string, string>,
  ) {}

  async fetch<Value>(name: string): Promise<Value> {
    const value = this.cache.get(name) ?? (await this.store.get(name));
    if (value === undefined) throw new Error(EXPIRED + name);
    this.cache.set(name, value);
    return value as Value;
  }

  network(version: string): Promise<Network> {
    return this.fetch(`weights:${version}`);
  }

  async seat({ policy, harness, digest = "", hasOwnGraph }: SentSeat): Promise<Seat> {
    if (hasOwnGraph) return { policy, harness, digest, network: this.customNetwork(policy, digest) };
    if (isNetwork({ policy })) return { policy, harness, digest, network: await this.network(digest) };
    const module = moduleName({ policy });
    return module ? { policy, harness, digest, file: this.fileOf(module, digest, "--agent") } : { policy, harness };
  }

  async task(task: SentTask): Promise<Task> {
    if ("family" in task) return { index: task.index, family: task.family, split: task.split };
    return { index: task.index, digest: task.scenario, data: await this.fetch(task.scenario) };
  }

  plugins(records: readonly PluginRecord[] = []): PluginFile[] {
    return records.map(({ name, digest }) => ({ name, digest, file: this.fileOf(name, digest, "--plugin") }));
  }

  private customNetwork(name: string, version: string): AnyNetwork {
    const key = `graph:${version}`;
    if (!this.cache.has(key)) {
      const file = this.fileOf(name, version, "--agent");
      const network = readPlayable(file);
      if (versionOfAny(network) !== version) throw new InputError(`${file} has changed. Start the worker again.`);
      this.cache.set(key, network);
    }
    return this.cache.get(key) as AnyNetwork;
  }

  private fileOf(name: string, digest: string, flag: string): string {
    const file = this.modules.get(digest);
    if (file) return file;
    throw new InputError(`It lacks this version of ${name}. Copy the file there, and give the worker ${flag} FILE.`);
  }
}
