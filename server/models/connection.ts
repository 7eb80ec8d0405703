// HTTP to one model server, with a deadline and size limit on each request, and the key redacted from responses.
import { type Dispatcher, EnvHttpProxyAgent, Pool, request } from "undici";
import { type Key, keyHeaders } from "./address.js";
import { connectionFailure, type Response, Timeout } from "./failures.js";
import { type ProxySetting, proxyFor } from "./proxy.js";

/** undici's own timeouts are off, since each exchange has a deadline. */
const POOL_LIMITS = { maxResponseSize: 4_000_000, headersTimeout: 0, bodyTimeout: 0 };
/**
 * The shortest key that is redacted. A shorter one is a placeholder such as "none", and redacting it would spoil
 * replies.
 */
const MIN_SECRET_LENGTH = 8;

export class ModelConnection {
  private readonly proxy: ProxySetting | undefined;
  private readonly dispatcher: Dispatcher;
  /** The timers of the requests in flight, oldest first. */
  private readonly deadlines: NodeJS.Timeout[] = [];
  private hasAnswered = false;

  constructor(
    readonly url: string,
    readonly key: Key | undefined,
    private readonly timeoutSeconds: number,
  ) {
    this.proxy = proxyFor(new URL(url));
    const proxyUrl = this.proxy?.url ?? "";
    this.dispatcher = new EnvHttpProxyAgent({
      httpProxy: proxyUrl,
      httpsProxy: proxyUrl,
      // Many proxies tunnel only to port 443, so a plain HTTP request is forwarded.
      proxyTunnel: false,
      factory: (origin, options) => new Pool(origin, { ...options, ...POOL_LIMITS }),
    });
  }

  /** Sends a GET, or a POST if there is a body. Redirects are not followed, so the key goes nowhere else. */
  async send(path: string, body?: object): Promise<Response> {
    const { url, key, dispatcher, deadlines } = this;
    const target = new URL(url);
    target.pathname += path;
    const late = new AbortController();
    const deadline = setTimeout(() => late.abort(), this.timeoutSeconds * 1000);
    deadlines.push(deadline);
    try {
      const response = await request(target, {
        dispatcher,
        signal: late.signal,
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...(key && keyHeaders(target, key)) },
        body: body && JSON.stringify(body),
      });
      this.hasAnswered = true;
      const text = await response.body.text();
      // Restart the timers of later requests, which were waiting in the server's queue. Earlier ones keep running.
      if (response.statusCode === 200)
        for (const later of deadlines.slice(deadlines.indexOf(deadline))) later.refresh();
      return {
        status: response.statusCode,
        body: this.redacted(text),
        retryAfter: response.headers["retry-after"]?.toString(),
      };
    } catch (error) {
      if (late.signal.aborted) throw new Timeout(this.timeoutSeconds);
      throw connectionFailure(error as Error, url, this.hasAnswered, this.proxy);
    } finally {
      clearTimeout(deadline);
      deadlines.splice(deadlines.indexOf(deadline), 1);
    }
  }

  /** Closes the connection, which fails the requests in flight. */
  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private redacted(text: string): string {
    const secret = this.key?.secret ?? "";
    if (secret.length < MIN_SECRET_LENGTH) return text;
    const inJson = JSON.stringify(secret).slice(1, -1);
    return [secret, inJson, inJson.replaceAll("/", "\\/")].reduce((rest, form) => rest.replaceAll(form, "[key]"), text);
  }
}
