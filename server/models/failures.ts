// Sorts what goes wrong with a request: the user's mistake, a prompt too long, or a failure that may pass.
import { PromptTooLong } from "../../agents/llm/model.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { codeOf, WorkError } from "../errors.js";
import type { Key } from "./address.js";
import { complaintIn } from "./chat.js";

const LONGEST_COMPLAINT = 300;
const MODELS_SHOWN = 10;
const TOO_LONG =
  /exceed_context_size|context[ _](?:length|size|window)|maximum model length|prompt is too long|too many (?:input )?tokens/i;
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

export function connectionFailure(error: Error, url: string, hasAnswered: boolean): Error {
  const code = codeOf(error) ?? error.name;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return new Setback("its reply was too large");
  if (!hasAnswered && NOT_THERE.test(code)) {
    return new InputError(`No server answers at ${url} (${code}). Check the URL, and that the server is running.`);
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

/** For a response that holds no reply. */
export function failureOf({ status, body, retryAfter }: Response, circumstances: Circumstances): Error {
  const { url, key, hasWorked } = circumstances;
  const complaint = complaintIn(body).trim();
  const said = `status ${status}${complaint && `, ${JSON.stringify(complaint.slice(0, LONGEST_COMPLAINT))}`}`;
  if (status === 401 || (status === 403 && !hasWorked)) {
    return new InputError(
      key
        ? `The server at ${url} refused the key in ${key.variable}: ${said}.`
        : `The server at ${url} wants a key: ${said}. Put it in COHABIT_LLM_KEY or, with several servers, name its variable in the seat's keyEnv.`,
    );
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
  if (status < 400 || [404, 405, 501].includes(status)) {
    return new InputError(`${url} is no OpenAI-compatible server: ${said}. Check the URL, which usually ends in /v1.`);
  }
  return new InputError(`The server at ${url} refused the request: ${said}. A seat's sampling can add or drop fields.`);
}
