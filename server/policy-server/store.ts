// A server's models, reference-counted: each stays loaded while a name, a connection or a queued decision uses it.
import { isDeepStrictEqual } from "node:util";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { type AnyNetwork, isCustom, versionOfAny } from "../network/contract.js";
import type { Runner } from "../network/runner.js";
import { isVersion, type ModelInfo, PolicyRefusal } from "./frames.js";
import { MAX_MODELS, MAX_UPLOADED_BYTES } from "./limits.js";

const MAX_NAME_LENGTH = 100;

export interface StoredModel {
  readonly version: string;
  /** True if it has a process of its own. All other models share one thread. */
  readonly isIsolated: boolean;
  /** Its size if a client uploaded it, and otherwise 0. */
  readonly uploadedBytes: number;
  readonly runner: Promise<Runner>;
  /** Set once the model is loaded. */
  about?: ModelInfo;
  users: number;
}

/** Makes a fault of a model into a refusal. Any other error comes back as it is. */
export const asBadModel = (error: unknown): unknown =>
  error instanceof InputError ? new PolicyRefusal("bad_model", error.message) : error;

/** Ignores a model that failed to load, since its failure has been reported to whoever added it. */
const unload = ({ runner }: StoredModel): Promise<void> => runner.then((loaded) => loaded.close()).catch(() => {});

export class ModelStore {
  private readonly versions = new Map<string, StoredModel>();
  private readonly names = new Map<string, StoredModel>();

  constructor(private readonly open: (network: AnyNetwork) => Promise<Runner>) {}

  /** The models that are loaded. */
  list(): (ModelInfo & { readonly names: string[] })[] {
    const named = [...this.names];
    return [...this.versions.values()].flatMap((model) =>
      model.about ? { names: named.flatMap(([name, its]) => (its === model ? [name] : [])), ...model.about } : [],
    );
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
  async add(
    network: AnyNetwork,
    { name, isUpload = false }: { name?: string; isUpload?: boolean },
  ): Promise<StoredModel> {
    const version = versionOfAny(network);
    const model = this.versions.get(version) ?? this.load(version, network, isUpload);
    this.use(model);
    try {
      await model.runner;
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
    this.versions.delete(model.version);
    void unload(model);
  }

  async close(): Promise<void> {
    await Promise.all([...this.versions.values()].map(unload));
  }

  private load(version: string, network: AnyNetwork, isUpload: boolean): StoredModel {
    const isIsolated = isCustom(network);
    const uploadedBytes = isUpload ? (isIsolated ? network.file : network.weights).byteLength : 0;
    const total = [...this.versions.values()].reduce((sum, model) => sum + model.uploadedBytes, uploadedBytes);
    if (this.versions.size >= MAX_MODELS || total > MAX_UPLOADED_BYTES) {
      const most = `${MAX_MODELS} models and ${MAX_UPLOADED_BYTES / 1e6} MB of uploads`;
      throw new PolicyRefusal("full", `The server keeps at most ${most}. Withdraw a name, or close a connection.`);
    }
    const about = { version, features: network.features, hidden: isIsolated ? undefined : network.hidden };
    const runner = this.open(network).then(
      (loaded) => {
        model.about = { ...about, stateSize: loaded.stateSize, device: loaded.device };
        return loaded;
      },
      (error) => Promise.reject(asBadModel(error)),
    );
    const model: StoredModel = { version, isIsolated, uploadedBytes, runner, users: 0 };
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
    // Clients lay out their decisions for the old model, so a model with other inputs would misread them.
    const differs = (key: keyof ModelInfo): boolean => !isDeepStrictEqual(old!.about![key], model.about![key]);
    if (old && (differs("features") || differs("stateSize"))) {
      const fault = differs("features") ? "reads other facts" : "has another size of state";
      throw new PolicyRefusal("bad_model", `This model ${fault} than ${quote(name)} does. Give it another name.`);
    }
    this.use(model);
    this.names.set(name, model);
    if (old) this.release(old);
  }
}
