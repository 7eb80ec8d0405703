// Sorts what goes wrong with a request: the user's mistake, a prompt too long, or a failure that may pass.
import { PromptTooLong } from "../../agents/llm/model.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { codeOf, WorkError } from "../errors.js";
import { type Key, OPENAI_KEY, OWN_KEY } from "./address.js";
import { complaintIn } from "./chat.js";
import type { ProxySetting } from "./proxy.js";

const LONGEST_COMPLAINT = 300;
const MODELS_SHOWN = 10;
const TOO_LONG =
  /exceed_context_size|context[ _](?:length|size|window)|maximum model length|prompt is too long|too many (?:input )?tokens/i;
/** With status 500, llama.cpp means that its slots are overloaded together, and not that this prompt is too long. */
const SLOTS_FULL = /context size has been exceeded/i;
const PROMPT_FILTERED = /content[ _](?:filter|policy|management)|ResponsibleAIPolicy|moderation|flagged/i;
const PROXY_REFUSAL = /^Proxy (?:response|Authentication Required) \((\d+)\)/;
const NOT_THERE = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_SECURE = /CERT|SSL|TLS|SIGNATURE|EPROTO/;

/** The server failed an episode. That is never the agent's failure: the episode is dropped, and played on resuming. */
export class Outage extends WorkError {}

/** One attempt failed in a way that may pass. */
export class Setback extends Error {
  constructor(
    message: string,
    /** What the server asked for, in milliseconds. */
    readonly wait = 0,
  ) {
    super(message);
  }
}

export class Timeout extends Setback {
  constructor(seconds: number) {
    super(`it gave no reply in ${seconds} s (raise --llm-timeout, or stop a model that loops with --max-tokens)`);
  }
}

/** The request itself was refused, so it may be accepted with a field changed. */
export const isRefusal = (response: Response): boolean =>
  [400, 422].includes(response.status) && !TOO_LONG.test(response.body) && !PROMPT_FILTERED.test(response.body);

export interface Response {
  readonly status: number;
  readonly body: string;
  readonly retryAfter: string | undefined;
}

export interface Circumstances {
  readonly url: string;
  readonly key: Key | undefined;
  readonly model: string;
  /** The models that the server lists. */
  readonly listed: readonly string[];
  /** The model has answered before, so what the user gave is right. */
  readonly hasWorked: boolean;
}

export function connectionFailure(error: Error, url: string, hasAnswered: boolean, proxy?: ProxySetting): Error {
  const code = codeOf(error) ?? error.name;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return new Setback("its reply was too large");
  const proxyStatus = Number(PROXY_REFUSAL.exec(error.message)?.[1]);
  if (proxyStatus) {
    const refusal = `the proxy in ${proxy?.variable} answered with status ${proxyStatus}`;
    if (hasAnswered || proxyStatus >= 500) return new Setback(refusal);
    return new InputError(`${url} cannot be reached: ${refusal}. Check that variable, or add the host to NO_PROXY.`);
  }
  if (!hasAnswered && NOT_THERE.test(code)) {
    const also = proxy ? ` Unless NO_PROXY lists the host, check the proxy in ${proxy.variable} too.` : "";
    return new InputError(
      `No server answers at ${url} (${code}). Check the URL, and that the server is running.${also}`,
    );
  }
  if (!hasAnswered && NOT_SECURE.test(code)) {
    return new InputError(`There is no secure connection to ${url} (${code}). Check the URL: should it be http://?`);
  }
  return new Setback(`the connection failed (${code})`);
}

export function noSuchModel({ url, model, listed }: Circumstances): InputError {
  const some = listed.slice(0, MODELS_SHOWN).map(quote).join(", ") + (listed.length > MODELS_SHOWN ? ", …" : "");
  const advice = listed.length > 0 ? `${suggestion(model, listed)} It has: ${some}.` : " Check the model's name.";
  return new InputError(`The server at ${url} has no model named ${quote(model)}.${advice}`);
}

/** Retry-After is a number of seconds, or a date. */
function waitOf(retryAfter = ""): number {
  return (/^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
}

function noKey(url: string, said: string): string {
  const unused = process.env[OPENAI_KEY] ? ` ${OPENAI_KEY} is sent only to OpenAI, unless keyEnv names it.` : "";
  return `The server at ${url} wants a key: ${said}. Put it in ${OWN_KEY} or, with several servers, name its variable in the seat's keyEnv.${unused}`;
}

/** For a response that holds no reply. */
export function failureOf({ status, body, retryAfter }: Response, circumstances: Circumstances): Error {
  const { url, key, hasWorked } = circumstances;
  const complaint = complaintIn(body).trim();
  const said = `status ${status}${complaint && `, ${JSON.stringify(complaint.slice(0, LONGEST_COMPLAINT))}`}`;
  if ((status === 400 || status === 403) && PROMPT_FILTERED.test(body)) {
    return new Outage(`The server at ${url} filtered a prompt: ${said}.`);
  }
  if (status === 401 || (status === 403 && !hasWorked)) {
    return new InputError(key ? `The server at ${url} refused the key in ${key.variable}: ${said}.` : noKey(url, said));
  }
  if (status === 402) {
    // OpenRouter sends Retry-After when the credit is only held by other requests in flight.
    if (retryAfter !== undefined) return new Setback(said, waitOf(retryAfter));
    return new WorkError(`The server at ${url} wants payment: ${said}. Check the account's credit.`);
  }
  if (status === 500 && SLOTS_FULL.test(body)) {
    return new Setback(`its context is full (${said}; lower --concurrency, or give the server a larger context)`);
  }
  if (status === 413 || (status >= 400 && status !== 429 && status <= 500 && TOO_LONG.test(body))) {
    return new PromptTooLong(said);
  }
  const isPage = /^\s*</.test(body);
  if (status === 408 || status === 429 || (status >= 500 && status !== 501))
    return new Setback(said, waitOf(retryAfter));
  if (status < 300 && (hasWorked || !isPage)) return new Setback(`its reply was no chat completion (${said})`);
  if (hasWorked) {
    return status === 404 ? new Setback(said) : new Outage(`The server at ${url} refused a request: ${said}.`);
  }
  const isAboutModel = /\bmodel\b.{0,200}(?:not found|not exist)|(?:invalid|unknown|no such|valid) model/is;
  if (!isPage && isAboutModel.test(complaint)) return noSuchModel(circumstances);
  if (status === 404 && url.includes("/openai/deployments/")) {
    const advice = "Check the deployment's name, and that the URL ends in an ?api-version= that Azure knows.";
    return new InputError(`The server at ${url} has no such route: ${said}. ${advice}`);
  }
  if (status < 400 || [404, 405, 501].includes(status)) {
    return new InputError(`${url} is no OpenAI-compatible server: ${said}. Check the URL, which usually ends in /v1.`);
  }
  const advice =
    "A value that you set, by a flag or in a seat's sampling, is never dropped: change it or leave it out.";
  return new InputError(`The server at ${url} refused the request: ${said}. ${advice}`);
}
