// A Hugging Face model in the Python learner, here or on another machine, with one adapter on it.
import { setTimeout } from "node:timers/promises";
import DataLoader from "dataloader";
import { Agent, request } from "undici";
import { type ChatReply, PromptTooLong, type SentMessage } from "../../agents/llm/model.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { TOKEN_VARIABLE, tokenInEnvironment } from "../http/guard.js";
import type { Device } from "../network/devices.js";
import { isSameModel, type LanguageModel } from "./adapter.js";
import { type LearnerHost, outOfMemory, refusalSchema, startLearner } from "./process.js";

const PROTOCOL = 2;
/** When the learner dies, its connection breaks first. This is how long to wait for its exit, which tells the cause. */
const EXIT_WAIT_MILLISECONDS = 5000;

/** The `model` of a request: with the adapter, or without. */
export const [ADAPTED, BARE] = ["adapter", "backbone"] as const;

export interface LearnerConnectionOptions {
  /** The URL of a learner that is already running. Without it, one is started. */
  readonly learnerUrl?: string;
  readonly device?: Device;
  /** The most tokens in one forward and backward pass. */
  readonly batchTokens?: number;
}

export interface TrainingSetup {
  /** `rank`, `alpha` and `seed` make a new adapter, if the model has none yet. */
  readonly rank: number;
  readonly alpha: number;
  readonly seed: number;
  /** Variables passed to the chat template for every prompt, whether it is answered, scored or imitated. */
  readonly chatTemplateKwargs?: Readonly<Record<string, unknown>>;
}

export interface GeneratedReply extends ChatReply {
  readonly ids: readonly number[];
  /** The log-probability of each token that a schema did not dictate. */
  readonly logs: readonly number[];
}

type GenerateResult =
  { tooLong: string } | { text: string; isCutOff: boolean; promptTokens: number; tokens: number[]; logs: number[] };

export class NotFinite extends WorkError {}

function hostAt(text: string): LearnerHost {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError("--learner-url is the URL that the learner printed, as in http://127.0.0.1:8100.");
  const token = tokenInEnvironment();
  if (!token || !/^[!-~]+$/.test(token)) throw new InputError(`Put the learner's token in ${TOKEN_VARIABLE}.`);
  return { url: url.origin, token };
}

function errorIn(status: number, body: Buffer, url: string): Error {
  const isJson = body.length > 0 && body.toString("utf8", 0, 8) === '{"code":';
  const { data } = refusalSchema.safeParse(isJson && JSON.parse(body.toString()));
  if (!data) return new WorkError(`${url} answered with status ${status}, and not as a learner does.`);
  if (data.code === "memory") return outOfMemory(data.message);
  if (data.code === "diverged") return new NotFinite(data.message);
  if (data.code === "failed") return new WorkError(`The learner failed: ${data.message}`);
  return new (data.code === "taken" ? WorkError : InputError)(data.message);
}

function generatedReplyOf(answer: GenerateResult): GeneratedReply | Error {
  if ("tooLong" in answer) return new PromptTooLong(answer.tooLong);
  const { text, isCutOff, promptTokens, tokens: ids, logs } = answer;
  return { text, isCutOff: isCutOff || undefined, tokens: { prompt: promptTokens, reply: ids.length }, ids, logs };
}

export const NO_PICTURES =
  "Pictures need a model on a server, as llm:MODEL. For lm:MODEL, choose a harness without a camera.";

export class Backbone {
  /** The model's device and precision, as in "cpu, bfloat16". */
  placement = "";
  /** The HTTP client. It has no timeouts, since an update may take any length of time. */
  private readonly dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  private session: string | undefined;
  private writing: Promise<unknown> = Promise.resolve();
  /** Requests that arrive while one batch is being generated go into the next batch. */
  private readonly asks = new DataLoader((bodies: readonly object[]) => this.writeBatch(bodies), {
    cache: false,
    batchScheduleFn: (dispatch) => void this.writing.then(() => setImmediate(dispatch)),
  });

  private constructor(
    private readonly host: LearnerHost,
    private readonly signal: AbortSignal,
  ) {}

  /** Starts a session. Its pending requests fail when `signal` aborts. */
  static async open(
    { base, adapter }: LanguageModel,
    { learnerUrl, device = "auto", batchTokens }: LearnerConnectionOptions,
    signal: AbortSignal,
    training?: TrainingSetup,
  ): Promise<Backbone> {
    const host = learnerUrl === undefined ? await startLearner(base, device, signal) : hostAt(learnerUrl);
    const backbone = new Backbone(host, signal);
    try {
      const opening = { ...training, config: adapter?.config, batchTokens };
      const opened = await backbone.call<Record<"session" | "model" | "device" | "precision", string>>("open", opening);
      if (!isSameModel(opened.model, base))
        throw new InputError(`The learner at ${host.url} holds ${opened.model}, and not ${base}.`);
      backbone.session = opened.session;
      backbone.placement = `${opened.device}, ${opened.precision}`;
      if (adapter) await backbone.send("write/start", adapter.weights);
      return backbone;
    } catch (error) {
      await backbone.close();
      throw error;
    }
  }

  /** Generates a reply to the body of a chat completion request. */
  async write(body: object): Promise<GeneratedReply> {
    if ("tools" in body)
      throw new InputError(
        "Native tool calls need a model on a server, as llm:MODEL. For lm:MODEL, choose another harness.",
      );
    const { messages = [] } = body as { messages?: SentMessage[] };
    if (messages.some(({ content }) => Array.isArray(content))) throw new InputError(NO_PICTURES);
    return this.asks.load(body);
  }

  async call<Result>(route: string, body: object): Promise<Result> {
    // A model's reply may break off in the middle of a surrogate pair, which UTF-8 cannot carry.
    const text = JSON.stringify(body, (_, value) => (typeof value === "string" ? `${Buffer.from(value)}` : value));
    return JSON.parse((await this.send(route, text)).toString());
  }

  async send(route: string, body: string | Uint8Array = ""): Promise<Buffer> {
    const { dispatcher, signal, session, host } = this;
    const headers = { authorization: `Bearer ${host.token}`, session };
    const { status, bytes } = await request(`${host.url}/${PROTOCOL}/${route}`, {
      dispatcher,
      signal,
      method: "POST",
      headers,
      body,
    })
      .then(async (response) => ({
        status: response.statusCode,
        bytes: Buffer.from(await response.body.arrayBuffer()),
      }))
      .catch(async (error: Error) => Promise.reject(await this.causeOf(error)));
    if (status !== 200) throw errorIn(status, bytes, host.url);
    return bytes;
  }

  async close(): Promise<void> {
    await Promise.all([this.dispatcher.destroy(), this.host.stop?.()]);
  }

  private async writeBatch(bodies: readonly object[]): Promise<(GeneratedReply | Error)[]> {
    const answers = this.call<GenerateResult[]>("generate", bodies);
    this.writing = Promise.allSettled([answers]);
    return (await answers).map(generatedReplyOf);
  }

  private async causeOf({ message }: Error): Promise<unknown> {
    const { signal, host } = this;
    if (signal.aborted) return signal.reason;
    const lost = `The learner at ${host.url} cannot be reached (${message}).`;
    if (!this.session && !host.ended) return new InputError(`${lost} Start it there: python -m cohabit.learner MODEL`);
    const ending =
      host.ended && (await Promise.race([host.ended, setTimeout(EXIT_WAIT_MILLISECONDS, undefined, { ref: false })]));
    return ending ?? new WorkError(lost);
  }
}
