// One model on one server: checked on first use, and asked again while it fails in ways that may pass.
import { setTimeout } from "node:timers/promises";
import pRetry from "p-retry";
import type { ChatReply } from "../../agents/llm/model.js";
import { modelsIn, replyIn } from "./chat.js";
import type { Connection } from "./connection.js";
import { type Circumstances, failureOf, noSuchModel, Outage, Setback } from "./failures.js";

const BACKOFF = { minTimeout: 250, maxTimeout: 30_000, randomize: true };
const LONGEST_WAIT_MILLISECONDS = 300_000;

/** Ollama adds a tag to a model's name, and llama.cpp names one by its file. */
const stemOf = (name: string): string => name.replace(/^.*[\\/]|:latest$|\.gguf$/g, "").toLowerCase();

export class ServedModel {
  private listed: readonly string[] = [];
  private checking: Promise<void> | undefined;
  private hasWorked = false;

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
    private readonly retries: number,
    private readonly signal: AbortSignal,
  ) {}

  async complete(body: object): Promise<ChatReply> {
    const { retries, signal, connection } = this;
    let attempts = 0;
    const attempt = (): Promise<ChatReply> => {
      attempts++;
      return this.attempt(body);
    };
    try {
      return await pRetry(attempt, {
        ...BACKOFF,
        retries,
        signal,
        async shouldRetry({ error }) {
          if (!(error instanceof Setback) || error.wait > LONGEST_WAIT_MILLISECONDS) return false;
          return setTimeout(Math.max(0, error.wait), true, { signal });
        },
      });
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Setback)) throw error;
      const often = attempts > 1 ? ` ${attempts} times` : "";
      throw new Outage(`The server at ${connection.url} failed${often}: ${error.message}.`);
    }
  }

  private get circumstances(): Circumstances {
    const { connection, model, listed, hasWorked } = this;
    return { url: connection.url, key: connection.key, model, listed, hasWorked };
  }

  private async attempt(body: object): Promise<ChatReply> {
    this.checking ??= this.checkName().catch((error) => {
      if (error instanceof Setback) this.checking = undefined;
      throw error;
    });
    await this.checking;
    const response = await this.connection.send("/chat/completions", body);
    const reply = response.status === 200 ? replyIn(response.body) : undefined;
    if (!reply) throw failureOf(response, this.circumstances);
    this.hasWorked = true;
    return reply;
  }

  /** A server with one model may answer to any name, and the results would then name a model that did not play. */
  private async checkName(): Promise<void> {
    const response = await this.connection.send("/models");
    if (response.status === 503) throw failureOf(response, this.circumstances);
    const models = modelsIn(response.body);
    this.listed = models.map(([id]) => id!);
    if (models.length === 1 && !models[0]!.map(stemOf).includes(stemOf(this.model))) {
      throw noSuchModel(this.circumstances);
    }
  }
}
