// The live server's token and watch key. They are kept in this tab's session storage, and out of its address.
import { signal } from "@preact/signals";
import type { LiveHost } from "../../server/viewer/listing.js";

/** Describes the live server that sent this page. Undefined under `cohabit view` and in an exported page. */
export const host: LiveHost | undefined =
  JSON.parse(document.getElementById("live")?.textContent ?? "null") ?? undefined;

/** A signal saved in session storage, so that it survives a reload. If storage is blocked, it is a plain signal. */
export function storedSignal<Value>(name: string, defaultValue: Value) {
  const key = `cohabit.${name}`;
  const value = signal(defaultValue);
  if (!host) return value;
  try {
    value.value = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? defaultValue;
    value.subscribe((now) => sessionStorage.setItem(key, JSON.stringify(now ?? null)));
  } catch {}
  return value;
}

export const token = storedSignal("token", "");
export const watchKey = storedSignal("watch", "");

/** Whether text can be a token. The server's printed link has a placeholder there, which no HTTP header can hold. */
export const isToken = (text: string): boolean => /^[\w.~-]+$/.test(text);

export const lacksToken = (): boolean => host?.needsToken === true && token.value === "";

/** Forgets a token that the server refused, so that the page asks for it again. */
export function rejectToken(): Error {
  token.value = "";
  return new Error("That is not this server's token.");
}

/** Stores the token and watch key found in an address, and removes them from the address bar. */
export function takeSecrets(address: string): void {
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  if (!fields.has("token") && !fields.has("watch")) return;
  if (isToken(fields.get("token") ?? "")) token.value = fields.get("token")!;
  watchKey.value = fields.get("watch") ?? watchKey.value;
  for (const name of ["token", "watch"]) fields.delete(name);
  history.replaceState(null, "", hashOf(fields));
}

export const hashOf = (fields: URLSearchParams): string => `#${fields}`.replace(/^#live=/, "#live");
