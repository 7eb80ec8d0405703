// /preference: reads and writes which of two listed replays is the better.
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { TokenBucket } from "limiter";
import { codeOf } from "../../scenarios/disk/errors.js";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import type { HttpResponse } from "../http/responses.js";
import { appendMark, type Mark, markSchema, PREFERENCES_FILE, verdictOn } from "./preferences.js";
import type { ReplayIndex } from "./replay-index.js";

export const MARKING_PATH = "/preference";
const MAX_BODY_BYTES = 8000;
const REQUESTS = { bucketSize: 30, tokensPerInterval: 5, interval: "second" } as const;

const UNWRITABLE: Readonly<Record<string, string>> = {
  EACCES: "is read-only",
  EPERM: "is read-only",
  EROFS: "is read-only",
  ELOOP: "is a symbolic link",
  EISDIR: "is a folder",
  ENOSPC: "is on a full disk",
};

const refusal = (status: number, why: string): HttpResponse => [status, "text/plain", why];
const verdict = (better: Mark["better"]): HttpResponse => [200, "application/json", JSON.stringify({ better })];

/** Checks a POST's origin, type and size. Another site can send JSON only after a preflight, which is never granted. */
function postRefusal({ headers }: IncomingMessage): HttpResponse | undefined {
  const { origin, host } = headers;
  if (
    origin !== undefined &&
    !(URL.canParse(origin) && new URL(origin).host === host?.toLowerCase().replace(/:(80|443)$/, ""))
  )
    return refusal(403, "This server takes no request from a page of another Origin.");
  if (!/^application\/json\b/i.test(headers["content-type"] ?? "")) return refusal(415, "Send application/json.");
  // Checking Content-Length is enough, since Node reads no more of a body than it states.
  const isSmall = Number(headers["content-length"]) <= MAX_BODY_BYTES;
  return isSmall ? undefined : refusal(413, `Give a Content-Length of at most ${MAX_BODY_BYTES} bytes.`);
}

export class Marking {
  private readonly rateLimiter = new TokenBucket(REQUESTS);

  constructor(private readonly replayIndex: ReplayIndex) {
    this.rateLimiter.content = REQUESTS.bucketSize;
  }

  /** Answers a request for /preference. Undefined for any other path. */
  async answer(request: IncomingMessage): Promise<HttpResponse | undefined> {
    const [path, query] = (request.url ?? "").split("?");
    if (path !== MARKING_PATH) return undefined;
    if (request.method !== "GET" && request.method !== "POST") return refusal(405, "Use GET or POST.");
    const refused = request.method === "POST" && postRefusal(request);
    if (refused) return refused;
    if (!this.rateLimiter.tryRemoveTokens(1)) return refusal(429, "That is too many marks at once. Wait a second.");
    try {
      if (request.method === "GET") return this.read(new URLSearchParams(query));
      return this.write(parseWith(markSchema, await json(request).catch(() => undefined)));
    } catch (error) {
      if (error instanceof InputError) return refusal(400, error.message);
      throw error;
    }
  }

  private listed(key: string): Mark["a"] {
    const entry = this.replayIndex.entry(key);
    if (!entry) throw new InputError(`${quote(key)} is not among these episodes. Reload the page.`);
    if (entry.interrupted) throw new InputError(`${quote(key)} was interrupted, so it cannot be judged.`);
    return { key, hash: entry.hash };
  }

  private read(query: URLSearchParams): HttpResponse {
    const pair = { a: this.listed(query.get("a") ?? ""), b: this.listed(query.get("b") ?? "") };
    return verdict(verdictOn(this.replayIndex.marks([pair.a.key, pair.b.key]), pair));
  }

  private write(mark: Mark): HttpResponse {
    const changed = [mark.a, mark.b].find(({ key, hash }) => this.listed(key).hash !== hash);
    if (changed) throw new InputError(`${quote(changed.key)} has changed since it was opened. Reload the page.`);
    if (mark.a.key === mark.b.key) throw new InputError("Give two different replays.");
    try {
      appendMark(this.replayIndex.marksFile(), mark);
    } catch (error) {
      const why = UNWRITABLE[codeOf(error) ?? ""];
      if (!why) throw error;
      const remedy = "View a copy of the folder that you can write to.";
      return refusal(409, `Your mark was not saved: ${PREFERENCES_FILE}, beside the replays, ${why}. ${remedy}`);
    }
    return verdict(mark.better);
  }
}
