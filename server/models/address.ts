// Where a model server is, and the key for it. Neither has a default that could send a prompt or a key astray.
import { InputError } from "../../sim/errors.js";

const KEY_VARIABLES = ["COHABIT_LLM_KEY", "OPENAI_API_KEY"];
const EXAMPLE = "as in http://127.0.0.1:8080/v1";

/** The base that `/chat/completions` is added to. No message repeats the text, which may hold a secret. */
export function baseUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`A model server's URL starts with http:// or https://, ${EXAMPLE}.`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      `A model server's URL is recorded, so it may hold no password or query. Put the key in ${KEY_VARIABLES[0]}.`,
    );
  }
  return url.origin + (url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "") || "/v1");
}

export interface Key {
  readonly variable: string;
  readonly secret: string;
}

/** The first of the usual variables that is set. */
export function usualKeyVariable(): string | undefined {
  return KEY_VARIABLES.find((name) => process.env[name]?.trim());
}

export function keyIn(variable: string): Key {
  const secret = process.env[variable]?.trim();
  if (!secret) throw new InputError(`A seat's keyEnv names an environment variable that is not set: ${variable}.`);
  if (/^[!-~]+$/.test(secret)) return { variable, secret };
  throw new InputError(`The key in ${variable} has a space or a character that no key has. Copy it again.`);
}
