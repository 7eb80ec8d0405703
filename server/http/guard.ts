// Access control for a server: checks the Host, Origin and token of every request and WebSocket upgrade.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { InputError, quote } from "../../sim/errors.js";

export const TOKEN_VARIABLE = "COHABIT_TOKEN";
const MIN_TOKEN_LENGTH = 16;
const LOOPBACK = /^(?:127(?:\.\d{1,3}){3}|localhost|\[::1\])$/;

export interface Address {
  readonly host?: string;
  /** The port to listen on. By default, any free one. */
  readonly port?: number;
  /** Other host names by which clients reach the server, as through a proxy. */
  readonly allowHost?: readonly string[];
}

export function isSameSecret(given: unknown, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return typeof given === "string" && timingSafeEqual(digest(given), digest(secret));
}

export function tokenInEnvironment(): string | undefined {
  return process.env[TOKEN_VARIABLE]?.trim() || undefined;
}

/** A host's name as a URL normalises it, without the port. Undefined if the text is not a valid host. */
export function hostName(host: string): string | undefined {
  const url = `http://${isIPv6(host) ? `[${host}]` : host}`;
  return /[/@?#\\]/.test(host) || !URL.canParse(url) ? undefined : new URL(url).hostname;
}

function ownNames(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  return [hostname(), ...addresses];
}

export class Guard {
  private readonly names: ReadonlySet<string | undefined>;

  constructor(
    host: string,
    allowed: readonly string[],
    private readonly token: string | undefined,
  ) {
    const invalid = [host, ...allowed].find((name) => !hostName(name));
    if (invalid !== undefined)
      throw new InputError(`${quote(invalid)} is no host. Give a name or an address, not a URL.`);
    const isLocal = LOOPBACK.test(hostName(host)!);
    const advice = `Put ${MIN_TOKEN_LENGTH} or more random letters and digits in ${TOKEN_VARIABLE}, here and for each client.`;
    if (!token && !(isLocal && allowed.length === 0)) {
      throw new InputError(`A server that other machines can reach needs a token. ${advice}`);
    }
    if (token && !/^[\w.~-]{16,200}$/.test(token))
      throw new InputError(`The token is short or has odd characters. ${advice}`);
    this.names = new Set([host, ...allowed, ...(isLocal ? [] : ownNames())].map(hostName));
  }

  /** Why a request is refused as cross-site, if it is. Host may have any port, since a tunnel may change it. */
  crossSiteReason({ headers }: IncomingMessage): string | undefined {
    const { host = "", origin } = headers;
    const name = hostName(host);
    if (!name || !(LOOPBACK.test(name) || this.names.has(name))) {
      return "This server does not answer to that Host. Use its own address, or start it with --allow-host.";
    }
    const isOtherPage =
      origin === undefined
        ? /-site$/.test(`${headers["sec-fetch-site"]}`) && headers["sec-fetch-dest"] !== "document"
        : !URL.canParse(origin) ||
          ![host, host.replace(/:(?:80|443)$/, "")].some((own) => own.toLowerCase() === new URL(origin).host);
    return isOtherPage ? "This server takes no request from a page of another Origin." : undefined;
  }

  admits(token: unknown): boolean {
    return this.token === undefined || isSameSecret(token, this.token);
  }

  /** Checks the Authorization header. Basic is for clients that cannot set one, and use http://cohabit:TOKEN@host. */
  admitsHeader({ headers }: IncomingMessage): boolean {
    const [scheme = "", value = ""] = headers.authorization?.split(" ") ?? [];
    const isBasic = scheme.toLowerCase() === "basic";
    return this.admits(
      isBasic
        ? Buffer.from(value, "base64")
            .toString()
            .replace(/^[^:]*:/, "")
        : value,
    );
  }
}

export const NEEDS_TOKEN = `This server needs its token. Put it in ${TOKEN_VARIABLE}.`;
