// The proxy variables, read as curl reads them. undici applies NO_PROXY.
import { InputError } from "../../sim/errors.js";

/** Hosts that are never proxied, since a proxy would resolve them to its own machine. */
const LOOPBACK = /^(?:127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|(?:.+\.)?localhost)$/;

export interface ProxySetting {
  readonly variable: string;
  readonly url: string;
}

/** The proxy for a URL, if any. Errors never quote the variable's value, which may hold a password. */
export function proxyFor({ protocol, hostname }: URL): ProxySetting | undefined {
  if (LOOPBACK.test(hostname)) return undefined;
  const names = [`${protocol.slice(0, -1)}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const variable = names.find((name) => process.env[name]?.trim());
  if (!variable) return undefined;
  // undici's SOCKS client always lets the proxy look the host up, which is what socks5h asks for.
  const url = process.env[variable]!.trim()
    .replace(/^(?!\w+:\/\/)/, "http://")
    .replace(/^socks5h:/, "socks5:");
  const hasBarePercent = /%(?![\da-f]{2})/i.test(url);
  if (URL.canParse(url) && !hasBarePercent && /^(?:https?|socks5?):/i.test(url)) return { variable, url };
  throw new InputError(
    `${variable} is not the URL of an HTTP or SOCKS5 proxy, such as http://proxy.example.org:3128. In a password, write % as %25.`,
  );
}
