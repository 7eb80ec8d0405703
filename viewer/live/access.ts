// Whether this page is a live server's, and the secrets that open it. They stay in this tab, and out of its address.
import { signal } from "@preact/signals";
import type { LiveHost } from "../../server/viewer/listing.js";

/** Undefined under `cohabit view`, and in an exported page. */
export const host: LiveHost | undefined =
  JSON.parse(document.getElementById("live")?.textContent ?? "null") ?? undefined;

/** A signal that outlasts a reload of this tab. Where storage is forbidden, it is an ordinary one. */
export function kept<Value>(name: string, usual: Value) {
  const key = `cohabit.${name}`;
  const value = signal(usual);
  if (!host) return value;
  try {
    value.value = JSON.parse(sessionStorage.getItem(key) ?? "null") ?? usual;
    value.subscribe((now) => sessionStorage.setItem(key, JSON.stringify(now ?? null)));
  } catch {}
  return value;
}

export const token = kept("token", "");
export const watchKey = kept("watch", "");

/** The server prints dots in place of the token, and a header cannot hold them. */
export const isToken = (text: string): boolean => /^[\w.~-]+$/.test(text);

export const lacksToken = (): boolean => host?.needsToken === true && token.value === "";

/** The page then asks for it again. */
export function rejectToken(): Error {
  token.value = "";
  return new Error("That is not this server's token.");
}

/** Keeps the secrets in an address, and takes them out of the address bar. */
export function takeSecrets(address: string): void {
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  if (!fields.has("token") && !fields.has("watch")) return;
  if (isToken(fields.get("token") ?? "")) token.value = fields.get("token")!;
  watchKey.value = fields.get("watch") ?? watchKey.value;
  for (const name of ["token", "watch"]) fields.delete(name);
  history.replaceState(null, "", hashOf(fields));
}

export const hashOf = (fields: URLSearchParams): string => `#${fields}`.replace(/^#live=/, "#live");
