// All of one command's use of model servers, under one concurrency limit, one meter and one cache.

import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import type { ChatReply, ChatRequest, Model } from "../../agents/llm/model.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import { REPLY_CACHE_FOLDER } from "../disk/output-folder.js";
import { modelName } from "../formats/agent-names.js";
import type { LanguageModel } from "../lm/adapter.js";
import { ADAPTED, Backbone } from "../lm/backbone.js";
import type { Device } from "../network/devices.js";
import { keyIn } from "./address.js";
import { ReplyCache } from "./cache.js";
import type { Sampling } from "./chat.js";
import { addedFields, requestBody } from "./chat.js";
import { ModelConnection } from "./connection.js";
import { allowedChanges, describeChanges } from "./fields.js";
import { Meter, type Usage } from "./meter.js";
import { ServedModel } from "./served.js";
import { DEFAULT_MODEL_SETTINGS, type ModelSettings, modelEvents } from "./settings.js";

function getOrCreate<Value>(values: Map<string, Value>, key: unknown, make: () => Value): Value {
  const text = JSON.stringify(key);
  if (!values.has(text)) values.set(text, make());
  return values.get(text)!;
}

/** The part of a seat that says which model plays it, and how. */
export interface ModelSeat {
  /** The agent, as `--team` names it. */
  readonly policy: string;
  /** For a model: its server, the environment variable that holds the key, and how it is sampled. */
  readonly url?: string;
  readonly keyEnv?: string;
  readonly sampling?: Sampling;
  /** For `lm:MODEL`: what to load, and where. */
  readonly loaded?: LanguageModel;
  readonly device?: Device;
  /** A hash of a user's agent's source, or the version of a network or an adapter. */
  readonly digest?: string;
}

export class Models {
  readonly usage: Usage;
  private readonly meter: Meter;
  private readonly settings: ModelSettings & Required<Pick<ModelSettings, keyof typeof DEFAULT_MODEL_SETTINGS>>;
  private readonly limit: LimitFunction;
  private readonly cache: ReplyCache | undefined;
  private readonly closing = new AbortController();
  private readonly connections = new Map<string, ModelConnection>();
  private readonly served = new Map<string, ServedModel>();
  private readonly backbones = new Map<string, Promise<Backbone>>();
  private readonly notices = new Set<string>();

  /** Unless the settings say otherwise, the cache is kept in the folder `home`. With neither, there is none. */
  constructor(settings: ModelSettings, home?: string) {
    this.settings = { ...DEFAULT_MODEL_SETTINGS, ...settings };
    this.meter = settings.meter ?? new Meter(settings);
    this.usage = this.meter.usage;
    this.limit = pLimit(this.settings.concurrency);
    const { llmCache = home && join(home, REPLY_CACHE_FOLDER) } = settings;
    this.cache = llmCache ? new ReplyCache(llmCache) : undefined;
    setMaxListeners(0, this.closing.signal);
  }

  modelFor(seat: ModelSeat): Model {
    // A missing price is refused here, before any seat has paid for a request.
    this.meter.priceOf(seat.policy);
    const model = seat.loaded ? this.loadedModel(seat) : this.servedModel(seat);
    return async (request) => {
      const reply = await model(request);
      this.report(seat, reply);
      return reply;
    };
  }

  /** Closes every connection. Requests that are still waiting fail with a WorkError. */
  async close(): Promise<void> {
    this.closing.abort(new WorkError("The model's requests were stopped."));
    await Promise.all([...this.connections.values()].map((connection) => connection.close()));
    await Promise.allSettled([...this.backbones.values()].map(async (backbone) => (await backbone).close()));
  }

  private report({ policy }: ModelSeat, { isCutOff, changedFields = {} }: ChatReply): void {
    const notices = describeChanges(changedFields).map(
      (change) => `The server of ${policy} refused a field of the request, so ${change}.`,
    );
    if (isCutOff) {
      this.usage.cutOff++;
      notices.push(`A reply of ${policy} was cut off, at --max-tokens or at the model's own limit.`);
    }
    for (const notice of notices.filter((each) => !this.notices.has(each))) {
      this.notices.add(notice);
      modelEvents.emit("notice", notice);
    }
  }

  private servedModel(seat: ModelSeat): Model {
    const { url, keyEnv, sampling = {} } = seat;
    const { llmTimeout, llmRetries } = this.settings;
    const name = modelName(seat)!;
    const connection = getOrCreate(
      this.connections,
      [url, keyEnv],
      () => new ModelConnection(url!, keyEnv ? keyIn(keyEnv) : undefined, llmTimeout),
    );
    const served = getOrCreate(
      this.served,
      [url, keyEnv, name],
      () => new ServedModel(connection, name, llmRetries, this.closing.signal),
    );
    return async (request) => {
      const body = requestBody(name, sampling, request);
      // The cache key includes the seed even if the request leaves it out, so that samples stay distinct.
      const key = [url, body, request.seed];
      const added = addedFields(body, sampling);
      const earlier = await this.cache?.read(key);
      // Skip a cached reply that was obtained by dropping a field, such as temperature, that the user has now set.
      const changes = earlier?.changedFields ?? {};
      if (earlier && isDeepStrictEqual(allowedChanges(changes, body, added), changes)) {
        this.usage.cached++;
        return earlier;
      }
      return this.counted(seat.policy, request, async () => {
        const reply = await served.complete(body, added);
        this.cache?.write(key, reply);
        return reply;
      });
    };
  }

  /** An `lm:` model, loaded at its first request. Its replies are not cached, since a folder's weights may change. */
  private loadedModel({ policy, loaded, digest, device, sampling = {} }: ModelSeat): Model {
    const open = (): Promise<Backbone> => Backbone.open(loaded!, { device }, this.closing.signal);
    return (request) =>
      this.counted(policy, request, async () => {
        const backbone = await getOrCreate(this.backbones, [policy, loaded!.base, digest], open);
        return backbone.write(requestBody(ADAPTED, sampling, request));
      });
  }

  private counted(policy: string, request: ChatRequest, ask: () => Promise<ChatReply>): Promise<ChatReply> {
    return this.limit(() => this.meter.spend(policy, request, ask));
  }
}
