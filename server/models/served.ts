// One model on one server. Its name is checked on first use, and transient errors are retried with backoff.
import { setTimeout } from "node:timers/promises";
import pRetry from "p-retry";
import { type ChatReply, PromptTooLong } from "../../agents/llm/model.js";
import type { FieldChanges } from "../../sim/replay/format.js";
import { type Body, faultIn, isMalformedCall, modelsIn, replyIn, wasPromptTruncated } from "./chat.js";
import type { ModelConnection } from "./connection.js";
import { failureOf, isRefusal, noSuchModel, Outage, type RequestContext, Timeout, TransientError } from "./failures.js";
import { allowedChanges, changeFor, withChanges } from "./fields.js";

const BACKOFF = { minTimeout: 250, maxTimeout: 30_000, randomize: true };
const MAX_WAIT_MILLISECONDS = 300_000;

/** A model's name for comparison, without the tag that Ollama adds or the path and extension that llama.cpp uses. */
const stemOf = (name: string): string => name.replace(/^.*[\\/]|:latest$|\.gguf$/g, "").toLowerCase();

export class ServedModel {
  private listed: readonly string[] = [];
  private checking: Promise<void> | undefined;
  private hasWorked = false;
  /** The changes with which the server has accepted a request. Later requests start with them. */
  private readonly changes: FieldChanges = {};

  constructor(
    private readonly connection: ModelConnection,
    private readonly model: string,
    private readonly retries: number,
    private readonly signal: AbortSignal,
  ) {}

  /** Gets a reply, with retries. `added` names the fields that may be dropped if the server refuses them. */
  async complete(body: Body, added: readonly string[]): Promise<ChatReply> {
    const { retries, signal, connection } = this;
    let attempts = 0;
    let timeouts = 0;
    const changes: FieldChanges = {};
    const attempt = (): Promise<ChatReply> => {
      attempts++;
      return this.attempt(body, added, changes);
    };
    try {
      const reply = await pRetry(attempt, {
        ...BACKOFF,
        retries,
        signal,
        async shouldRetry({ error }) {
          if (error instanceof Timeout) timeouts++;
          if (!(error instanceof TransientError) || error.wait > MAX_WAIT_MILLISECONDS) return false;
          return setTimeout(Math.max(0, error.wait), true, { signal });
        },
      });
      return { ...reply, timeouts: timeouts || undefined };
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof TransientError)) throw error;
      const often = attempts > 1 ? ` ${attempts} times` : "";
      throw new Outage(`The server at ${connection.url} failed${often}: ${error.message}.`);
    }
  }

  private get context(): RequestContext {
    const { connection, model, listed, hasWorked } = this;
    return { url: connection.url, key: connection.key, model, listed, hasWorked };
  }

  /** One attempt. If a field is refused, the request is resent at once without using a retry, and `changes` grows. */
  private async attempt(body: Body, added: readonly string[], changes: FieldChanges): Promise<ChatReply> {
    this.checking ??= this.checkName().catch((error) => {
      if (error instanceof TransientError) this.checking = undefined;
      throw error;
    });
    await this.checking;
    Object.assign(changes, allowedChanges(this.changes, body, added));
    const response = await this.connection.send("/chat/completions", withChanges(body, changes));
    const offersTools = "tools" in body;
    // An empty reply counts against the model. As an outage, it would drop a weak model's worst episodes from its score.
    if (offersTools && response.status !== 200 && isMalformedCall(response.body)) return { text: "" };
    const change = isRefusal(response) && changeFor(response.body, body, added, changes);
    if (change) return this.attempt(body, added, Object.assign(changes, change));
    if (response.status !== 200) throw failureOf(response, this.context);
    const fault = faultIn(response.body);
    if (fault) throw new TransientError(fault);
    const reply = replyIn(response.body, offersTools);
    if (!reply) throw failureOf(response, this.context);
    if (wasPromptTruncated(response.body)) throw new PromptTooLong(`Ollama cut it to ${reply.tokens?.prompt} tokens`);
    this.hasWorked = true;
    Object.assign(this.changes, changes);
    return { ...reply, changedFields: Object.keys(changes).length > 0 ? changes : undefined };
  }

  /** Checks the model's name: a server with one model may answer to any, and results would name the wrong model. */
  private async checkName(): Promise<void> {
    const response = await this.connection.send("/models");
    if (response.status === 503) throw failureOf(response, this.context);
    const models = modelsIn(response.body);
    this.listed = models.map(([id]) => id!);
    if (models.length === 1 && !models[0]!.map(stemOf).includes(stemOf(this.model))) {
      throw noSuchModel(this.context);
    }
  }
}
