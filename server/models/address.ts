// A model server's URL and key. Neither has a default that could send a prompt or a key to the wrong host.
import { InputError } from "../../sim/errors.js";

export const OWN_KEY = "COHABIT_LLM_KEY";
export const OPENAI_KEY = "OPENAI_API_KEY";
/** OpenAI's API, including regional hosts such as eu.api.openai.com. */
const OPENAI_ORIGIN = /^https:\/\/(?:[a-z]+\.)?api\.openai\.com$/;
/** The only query allowed in a URL: Azure needs it, and it is known to hold no secret. */
const API_VERSION = /^\?api-version=[\w.-]+$/;
const EXAMPLE = "as in http://127.0.0.1:8080/v1";

/** The base URL, to which `/chat/completions` is added. Errors never quote the text, which may hold a secret. */
export function baseUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`A model server's URL starts with http:// or https://, ${EXAMPLE}.`);
  }
  if (url.username || url.password || url.hash || (url.search && !API_VERSION.test(url.search))) {
    throw new InputError(
      `A model server's URL is recorded, so it may hold no password, and no query but ?api-version=. Put the key in ${OWN_KEY}.`,
    );
  }
  return url.origin + (url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "") || "/v1") + url.search;
}

export interface Key {
  readonly variable: string;
  readonly secret: string;
}

/** The key's variable for a seat without keyEnv. OWN_KEY goes only to the main server, OPENAI_KEY only to OpenAI. */
export function defaultKeyVariable(url: string, isMainServer: boolean): string | undefined {
  const names = [...(isMainServer ? [OWN_KEY] : []), ...(OPENAI_ORIGIN.test(new URL(url).origin) ? [OPENAI_KEY] : [])];
  return names.find((name) => process.env[name]?.trim());
}

/** Azure's versioned routes read a key from `api-key`. They take only an Entra token, which is a JWT, as a bearer. */
export function keyHeaders({ hostname, search }: URL, { secret }: Key): Record<string, string> {
  const isAzure = search !== "" || /\.azure\.(?:com|us|cn)$/.test(hostname);
  const isToken = /^eyJ[\w-]*\.[\w-]+\./.test(secret);
  return { authorization: `Bearer ${secret}`, ...(isAzure && !isToken && { "api-key": secret }) };
}

export function keyIn(variable: string): Key {
  const secret = process.env[variable]?.trim();
  if (!secret) throw new InputError(`A seat's keyEnv names an environment variable that is not set: ${variable}.`);
  if (/^[!-~]+$/.test(secret)) return { variable, secret };
  throw new InputError(`The key in ${variable} has a space or a character that no key has. Copy it again.`);
}
