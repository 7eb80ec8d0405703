// A server's models, reference-counted: each stays loaded while a name, a connection or a queued decision uses it.
import { isDeepStrictEqual } from "node:util";
import { quote, suggestion } from "../../sim/errors.js";
import { type Network, versionOf } from "../network/network.js";
import type { Engine } from "./engine.js";
import { isVersion, type ModelInfo, PolicyRefusal } from "./frames.js";
import { MAX_MODELS, MAX_STORED_WEIGHT_BYTES } from "./limits.js";

const MAX_NAME_LENGTH = 100;

export interface StoredModel {
  readonly about: ModelInfo;
  readonly bytes: number;
  readonly loaded: Promise<void>;
  users: number;
}

export class ModelStore {
  private readonly versions = new Map<string, StoredModel>();
  private readonly names = new Map<string, StoredModel>();

  constructor(private readonly engine: Pick<Engine, "load" | "drop">) {}

  list(): (ModelInfo & { readonly names: string[] })[] {
    const named = [...this.names];
    return [...this.versions.values()].map((model) => ({
      names: named.flatMap(([name, its]) => (its === model ? [name] : [])),
      ...model.about,
    }));
  }

  find(nameOrVersion: string): StoredModel {
    const model = this.names.get(nameOrVersion) ?? this.versions.get(nameOrVersion);
    if (model) return model;
    const hint = suggestion(nameOrVersion, [...this.names.keys()]);
    throw new PolicyRefusal(
      "unknown_model",
      `There is no model ${quote(nameOrVersion)}.${hint} GET /models lists them.`,
    );
  }

  /** Loads a model, which the caller must release. With a name, it replaces that name's model once it is ready. */
  async add(network: Network, name?: string): Promise<StoredModel> {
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

  withdraw(name: string): StoredModel {
    const model = this.find(name);
    if (!this.names.delete(name)) throw new PolicyRefusal("invalid", "Only a name can be withdrawn, not a version.");
    this.release(model);
    return model;
  }

  use(model: StoredModel): void {
    model.users++;
  }

  release(model: StoredModel): void {
    if (--model.users > 0) return;
    this.versions.delete(model.about.version);
    this.engine.drop(model.about.version);
  }

  private load(version: string, network: Network): StoredModel {
    const { features, hidden, weights } = network;
    const bytes = weights.byteLength;
    const total = [...this.versions.values()].reduce((sum, model) => sum + model.bytes, bytes);
    if (this.versions.size >= MAX_MODELS || total > MAX_STORED_WEIGHT_BYTES) {
      const most = `${MAX_MODELS} models and ${MAX_STORED_WEIGHT_BYTES / 1e6} MB of weights`;
      throw new PolicyRefusal("full", `The server keeps at most ${most}. Withdraw a name, or close a connection.`);
    }
    const model = { about: { version, features, hidden }, bytes, loaded: this.engine.load(version, network), users: 0 };
    this.versions.set(version, model);
    return model;
  }

  private rename(name: string, model: StoredModel): void {
    if (name === "" || name.length > MAX_NAME_LENGTH || isVersion(name)) {
      throw new PolicyRefusal(
        "invalid",
        `A model's name has 1 to ${MAX_NAME_LENGTH} characters, and is not 16 hex digits.`,
      );
    }
    const old = this.names.get(name);
    if (!old && this.names.size >= MAX_MODELS) {
      throw new PolicyRefusal("full", `The server keeps at most ${MAX_MODELS} names. Withdraw one.`);
    }
    // Clients order their features for the old model, so a model with other features would misread them.
    if (old && !isDeepStrictEqual(old.about.features, model.about.features)) {
      throw new PolicyRefusal(
        "bad_model",
        `This model reads other facts than ${quote(name)} does. Give it another name.`,
      );
    }
    this.use(model);
    this.names.set(name, model);
    if (old) this.release(old);
  }
}
