// Classifies a failed model request: the user's mistake, a prompt that is too long, or a transient error.
import { PromptTooLong } from "../../agents/llm/model.js";
import { codeOf, WorkError } from "../../scenarios/disk/errors.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { type Key, OPENAI_KEY, OWN_KEY } from "./address.js";
import { errorMessageIn } from "./chat.js";
import type { ProxySetting } from "./proxy.js";

const MAX_ERROR_LENGTH = 300;
const MODELS_SHOWN = 10;
const TOO_LONG =
  /exceed_context_size|context[ _](?:length|size|window)|maximum model length|prompt is too long|too many (?:input )?tokens/i;
/** With status 500, llama.cpp means that its slots are overloaded together, and not that this prompt is too long. */
const SLOTS_FULL = /context size has been exceeded/i;
const PROMPT_FILTERED = /content[ _](?:filter|policy|management)|ResponsibleAIPolicy|moderation|flagged/i;
const PROXY_REFUSAL = /^Proxy (?:response|Authentication Required) \((\d+)\)/;
const UNREACHABLE = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_SECURE = /CERT|SSL|TLS|SIGNATURE|EPROTO/;

/** A server failure that costs an episode. The episode is not scored against the agent, and is played on resuming. */
export class Outage extends WorkError {}

/** One attempt failed in a way that a retry may fix. */
export class TransientError extends Error {
  constructor(
    message: string,
    /** How long the server asked us to wait before retrying, in milliseconds. */
    readonly wait = 0,
  ) {
    super(message);
  }
}

export class Timeout extends TransientError {
  constructor(seconds: number) {
    super(`it gave no reply in ${seconds} s (raise --llm-timeout, or stop a model that loops with --max-tokens)`);
  }
}

/** Whether the server refused the request's fields, so that it may accept the request with one changed. */
export const isRefusal = (response: Response): boolean =>
  [400, 422].includes(response.status) && !TOO_LONG.test(response.body) && !PROMPT_FILTERED.test(response.body);

export interface Response {
  readonly status: number;
  readonly body: string;
  readonly retryAfter: string | undefined;
}

export interface RequestContext {
  readonly url: string;
  readonly key: Key | undefined;
  readonly model: string;
  /** The models that the server lists. */
  readonly listed: readonly string[];
  /** The model has answered before, so the user's URL, key and model name are right. */
  readonly hasWorked: boolean;
}

export function connectionFailure(error: Error, url: string, hasAnswered: boolean, proxy?: ProxySetting): Error {
  const code = codeOf(error) ?? error.name;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return new TransientError("its reply was too large");
  const proxyStatus = Number(PROXY_REFUSAL.exec(error.message)?.[1]);
  if (proxyStatus) {
    const refusal = `the proxy in ${proxy?.variable} answered with status ${proxyStatus}`;
    if (hasAnswered || proxyStatus >= 500) return new TransientError(refusal);
    return new InputError(`${url} cannot be reached: ${refusal}. Check that variable, or add the host to NO_PROXY.`);
  }
  if (!hasAnswered && UNREACHABLE.test(code)) {
    const also = proxy ? ` Unless NO_PROXY lists the host, check the proxy in ${proxy.variable} too.` : "";
    return new InputError(
      `No server answers at ${url} (${code}). Check the URL, and that the server is running.${also}`,
    );
  }
  if (!hasAnswered && NOT_SECURE.test(code)) {
    return new InputError(`There is no secure connection to ${url} (${code}). Check the URL: should it be http://?`);
  }
  return new TransientError(`the connection failed (${code})`);
}

export function noSuchModel({ url, model, listed }: RequestContext): InputError {
  const some = listed.slice(0, MODELS_SHOWN).map(quote).join(", ") + (listed.length > MODELS_SHOWN ? ", …" : "");
  const advice = listed.length > 0 ? `${suggestion(model, listed)} It has: ${some}.` : " Check the model's name.";
  return new InputError(`The server at ${url} has no model named ${quote(model)}.${advice}`);
}

/** Parses Retry-After, which is a number of seconds or a date, into milliseconds. */
function waitOf(retryAfter = ""): number {
  return (/^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
}

function noKey(url: string, said: string): string {
  const unused = process.env[OPENAI_KEY] ? ` ${OPENAI_KEY} is sent only to OpenAI, unless keyEnv names it.` : "";
  return `The server at ${url} wants a key: ${said}. Put it in ${OWN_KEY} or, with several servers, name its variable in the seat's keyEnv.${unused}`;
}

/** The error for a response that holds no reply. Its class decides whether the request is retried. */
export function failureOf({ status, body, retryAfter }: Response, context: RequestContext): Error {
  const { url, key, hasWorked } = context;
  const errorMessage = errorMessageIn(body).trim();
  const said = `status ${status}${errorMessage && `, ${JSON.stringify(errorMessage.slice(0, MAX_ERROR_LENGTH))}`}`;
  if ((status === 400 || status === 403) && PROMPT_FILTERED.test(body)) {
    return new Outage(`The server at ${url} filtered a prompt: ${said}.`);
  }
  if (status === 401 || (status === 403 && !hasWorked)) {
    return new InputError(key ? `The server at ${url} refused the key in ${key.variable}: ${said}.` : noKey(url, said));
  }
  if (status === 402) {
    // OpenRouter sends Retry-After when the credit is only held by other requests in flight.
    if (retryAfter !== undefined) return new TransientError(said, waitOf(retryAfter));
    return new WorkError(`The server at ${url} wants payment: ${said}. Check the account's credit.`);
  }
  if (status === 500 && SLOTS_FULL.test(body)) {
    return new TransientError(
      `its context is full (${said}; lower --concurrency, or give the server a larger context)`,
    );
  }
  if (status === 413 || (status >= 400 && status !== 429 && status <= 500 && TOO_LONG.test(body))) {
    return new PromptTooLong(said);
  }
  const isPage = /^\s*</.test(body);
  if (status === 408 || status === 429 || (status >= 500 && status !== 501))
    return new TransientError(said, waitOf(retryAfter));
  if (status < 300 && (hasWorked || !isPage)) return new TransientError(`its reply was no chat completion (${said})`);
  if (hasWorked) {
    return status === 404 ? new TransientError(said) : new Outage(`The server at ${url} refused a request: ${said}.`);
  }
  const isAboutModel = /\bmodel\b.{0,200}(?:not found|not exist)|(?:invalid|unknown|no such|valid) model/is;
  if (!isPage && isAboutModel.test(errorMessage)) return noSuchModel(context);
  if (status === 404 && url.includes("/openai/deployments/")) {
    const advice = "Check the deployment's name, and that the URL ends in an ?api-version= that Azure knows.";
    return new InputError(`The server at ${url} has no such route: ${said}. ${advice}`);
  }
  if (status < 400 || [404, 405, 501].includes(status)) {
    return new InputError(`${url} is no OpenAI-compatible server: ${said}. Check the URL, which usually ends in /v1.`);
  }
  const advice = /\b(?:image|multimodal)/i.test(errorMessage)
    ? "The harness sends pictures. Choose a model that takes them, or a harness without a camera."
    : "A value that you set, by a flag or in a seat's sampling, is never dropped: change it or leave it out.";
  return new InputError(`The server at ${url} refused the request: ${said}. ${advice}`);
}
