// The models that a server has. One is kept for as long as a name, a connection or a waiting decision uses it.
import { isDeepStrictEqual } from "node:util";
import { quote, suggestion } from "../../sim/errors.js";
import { type Network, versionOf } from "../network/network.js";
import type { Engine } from "./engine.js";
import { type About, isVersion, Refusal } from "./frames.js";
import { MOST_MODELS, MOST_WEIGHT_BYTES } from "./limits.js";

const LONGEST_NAME = 100;

export interface Model {
  readonly about: About;
  readonly bytes: number;
  readonly loaded: Promise<void>;
  users: number;
}

export class Store {
  private readonly versions = new Map<string, Model>();
  private readonly names = new Map<string, Model>();

  constructor(private readonly engine: Pick<Engine, "load" | "drop">) {}

  list(): (About & { readonly names: string[] })[] {
    const named = [...this.names];
    return [...this.versions.values()].map((model) => ({
      names: named.flatMap(([name, its]) => (its === model ? [name] : [])),
      ...model.about,
    }));
  }

  find(nameOrVersion: string): Model {
    const model = this.names.get(nameOrVersion) ?? this.versions.get(nameOrVersion);
    if (model) return model;
    const hint = suggestion(nameOrVersion, [...this.names.keys()]);
    throw new Refusal("unknown_model", `There is no model ${quote(nameOrVersion)}.${hint} GET /models lists them.`);
  }

  /** The caller becomes one of its users. With a name, it takes over from what had that name once it is ready to run. */
  async add(network: Network, name?: string): Promise<Model> {
    const version = versionOf(network);
    const model = this.versions.get(version) ?? this.load(version, network);
    this.use(model);
    try {
      await model.loaded;
      if (name !== undefined) this.rename(name, model);
      return model;
    } catch (error) {
      this.release(model);
      throw error;
    }
  }

  withdraw(name: string): Model {
    const model = this.find(name);
    if (!this.names.delete(name)) throw new Refusal("invalid", "Only a name can be withdrawn, not a version.");
    this.release(model);
    return model;
  }

  use(model: Model): void {
    model.users++;
  }

  release(model: Model): void {
    if (--model.users > 0) return;
    this.versions.delete(model.about.version);
    this.engine.drop(model.about.version);
  }

  private load(version: string, network: Network): Model {
    const { features, hidden, weights } = network;
    const bytes = weights.byteLength;
    const total = [...this.versions.values()].reduce((sum, model) => sum + model.bytes, bytes);
    if (this.versions.size >= MOST_MODELS || total > MOST_WEIGHT_BYTES) {
      const most = `${MOST_MODELS} models and ${MOST_WEIGHT_BYTES / 1e6} MB of weights`;
      throw new Refusal("full", `The server keeps at most ${most}. Withdraw a name, or close a connection.`);
    }
    const model = { about: { version, features, hidden }, bytes, loaded: this.engine.load(version, network), users: 0 };
    this.versions.set(version, model);
    return model;
  }

  private rename(name: string, model: Model): void {
    if (name === "" || name.length > LONGEST_NAME || isVersion(name)) {
      throw new Refusal("invalid", `A model's name has 1 to ${LONGEST_NAME} characters, and is not 16 hex digits.`);
    }
    const old = this.names.get(name);
    if (!old && this.names.size >= MOST_MODELS) {
      throw new Refusal("full", `The server keeps at most ${MOST_MODELS} names. Withdraw one.`);
    }
    // Clients lay out their numbers for the old one, and would be misread.
    if (old && !isDeepStrictEqual(old.about.features, model.about.features)) {
      throw new Refusal("bad_model", `This model reads other facts than ${quote(name)} does. Give it another name.`);
    }
    this.use(model);
    this.names.set(name, model);
    if (old) this.release(old);
  }
}
