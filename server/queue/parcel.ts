// How work crosses to a machine that shares no disk. What is large is sent once, under a name that its contents give it.
// No path or address crosses, so nothing on the queue can make a worker read a file, load code or open a connection.
import QuickLRU from "quick-lru";
import { InputError } from "../../sim/errors.js";
import type { PluginRecord } from "../../sim/replay/format.js";
import { type Network, versionOf } from "../network/network.js";
import type { PluginFile } from "../plugins.js";
import { digestOf, scenarioOf, type Task } from "../tasks.js";
import { isNetwork, moduleName, type Seat } from "../team/seat.js";
import { EXPIRED, type Store } from "./redis.js";

const MOST_HELD = 64;

export type SentSeat = Pick<Seat, "policy" | "harness" | "digest">;
export type SentTask = Extract<Task, { family: string }> | { readonly index: number; readonly scenario: string };

export class Parcel {
  /** By name, how to make what the work refers to. */
  readonly enclosures = new Map<string, () => unknown>();

  terms(value: object): string {
    return this.enclose(`terms:${digestOf(value)}`, () => value);
  }

  network(network: Network): string {
    const version = versionOf(network);
    this.enclose(`weights:${version}`, () => network);
    return version;
  }

  seat({ policy, harness, digest, network }: Seat): SentSeat {
    return { policy, harness, digest: network ? this.network(network) : digest };
  }

  task(task: Task): SentTask {
    if ("family" in task) return task;
    return { index: task.index, scenario: this.enclose(`scenario:${task.digest}`, () => scenarioOf(task)) };
  }

  private enclose(name: string, make: () => unknown): string {
    this.enclosures.set(name, make);
    return name;
  }
}

/** A worker's side. `modules` has, by digest, the files that its own command line named. */
export class Unpacker {
  private readonly held = new QuickLRU<string, unknown>({ maxSize: MOST_HELD });

  constructor(
    private readonly store: Store,
    private readonly modules: ReadonlyMap<string, string>,
  ) {}

  async fetch<Value>(name: string): Promise<Value> {
    const value = this.held.get(name) ?? (await this.store.get(name));
    if (value === undefined) throw new Error(EXPIRED + name);
    this.held.set(name, value);
    return value as Value;
  }

  network(version: string): Promise<Network> {
    return this.fetch(`weights:${version}`);
  }

  async seat({ policy, harness, digest = "" }: SentSeat): Promise<Seat> {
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

  private fileOf(name: string, digest: string, flag: string): string {
    const file = this.modules.get(digest);
    if (file) return file;
    throw new InputError(`It lacks this version of ${name}. Copy the file there, and give the worker ${flag} FILE.`);
  }
}
