// The model files that a server is started with.
import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, quote } from "../../sim/errors.js";
import { SHIPPED_NETWORKS } from "../formats/agent-names.js";
import { readNetwork, shippedFile } from "../network/model-file.js";
import { PolicyRefusal } from "./frames.js";
import type { ModelStore } from "./store.js";

const WATCH_MILLISECONDS = 250;

export interface Watcher {
  onSwap(name: string, version: string): void;
  onError(error: unknown): void;
}

export class ModelFile {
  readonly name: string;
  private readonly path: string;
  private stamp = "";

  /** `argument` is `NAME=FILE`, or a file whose base name becomes the name. A path that exists is never split. */
  constructor(argument: string) {
    const [, name, path] = (!existsSync(argument) && /^([^=/\\]+)=(.+)$/s.exec(argument)) || [];
    const file = path ?? argument;
    this.path = SHIPPED_NETWORKS.includes(file) ? shippedFile(file) : file;
    this.name = name ?? basename(argument).replace(/\.onnx$/i, "");
  }

  /** Loads the file into the store, and returns the model's version. */
  async loadInto(store: ModelStore): Promise<string> {
    this.stamp = this.stampNow();
    const model = await store.add(readNetwork(this.path), { name: this.name }).catch((error) => {
      throw error instanceof PolicyRefusal ? new InputError(`${this.path}: ${error.message}`) : error;
    });
    store.release(model);
    return model.version;
  }

  /** Reloads the file when it changes; a bad one leaves the old weights. Polls, as fs.watch misses a replaced file. */
  async follow(store: ModelStore, { onSwap, onError }: Watcher, signal: AbortSignal): Promise<void> {
    while (await sleep(WATCH_MILLISECONDS, true, { signal }).catch(() => false)) {
      if (this.stampNow() !== this.stamp)
        await this.loadInto(store).then((version) => onSwap(this.name, version), onError);
    }
  }

  private stampNow(): string {
    try {
      const { ino, size, ctimeMs, mtimeMs } = statSync(this.path);
      return [ino, size, ctimeMs, mtimeMs].join();
    } catch {
      return "unreadable";
    }
  }
}

export function modelFilesOf(names: readonly string[]): ModelFile[] {
  const files = names.map((argument) => new ModelFile(argument));
  const twice = files.find(({ name }, place) => files.findIndex((other) => other.name === name) < place);
  if (twice) throw new InputError(`Two models would be named ${quote(twice.name)}. Name each, as in first=FILE.`);
  return files;
}
