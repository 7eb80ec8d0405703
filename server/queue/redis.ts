// The connection to Redis or Valkey, and what is kept there beside BullMQ's own keys.
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { constants, gunzip, gzip } from "node:zlib";
import { Redis } from "ioredis";
import { InputError } from "../../sim/errors.js";
import { ENGINE_VERSION } from "../../sim/replay/format.js";
import { VERSION } from "../version.js";

export const QUEUE_NAME = "cohabit";
const PASSWORD_VARIABLE = "COHABIT_QUEUE_PASSWORD";
/** A worker plays only what its own version asks for. */
export const BUILD = `${VERSION} (engine ${ENGINE_VERSION})`;
/** What expires is sent or played again if it is still wanted, so this only bounds what a killed command leaves behind. */
export const KEEP_SECONDS = 600;
const RETRY_MILLISECONDS = 500;
const ANSWER_MILLISECONDS = 10_000;
const MOST_UNPACKED_BYTES = 1 << 30;

/** A failure's reason is all that BullMQ hands back, so its first word says what kind it is. */
export const [REFUSED, EXPIRED] = ["refused: ", "expired: "];

export interface Order<Work = unknown> {
  readonly build: string;
  readonly work: Work;
}

export const resultOf = (jobId: string): string => `result:${jobId}`;

export class Store {
  private constructor(
    readonly redis: Redis,
    /** Without any password. */
    readonly address: string,
  ) {}

  /** The first connection must succeed. After it, commands wait for as long as the server is away. */
  static async open(text: string, onNotice?: (text: string) => void): Promise<Store> {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname))
      throw new InputError("--queue is the URL of a Redis or Valkey server, as in redis://127.0.0.1:6379.");
    if (/%(?![\da-f]{2})/i.test(url.username + url.password))
      throw new InputError(`--queue has a stray % in its password. Put the password in ${PASSWORD_VARIABLE}.`);
    const address = `${url.protocol}//${url.host}${url.pathname}`;
    let state: "new" | "up" | "away" = "new";
    const redis = new Redis(url.href, {
      password: process.env[PASSWORD_VARIABLE] || undefined,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      retryStrategy: () => (state === "new" ? null : RETRY_MILLISECONDS),
    });
    await new Promise((resolve, reject) => {
      // Its own timeout ends once the port accepts.
      setTimeout(reject, ANSWER_MILLISECONDS, new Error("it does not answer")).unref();
      redis.on("error", reject).connect().then(resolve, reject);
    }).catch(({ message, code }: NodeJS.ErrnoException) => {
      redis.disconnect();
      const advice = /NOAUTH|WRONGPASS/.test(message)
        ? `Put its password in ${PASSWORD_VARIABLE}.`
        : "Check the URL, and that the server is running.";
      throw new InputError(`The queue at ${address} cannot be used (${code ?? message}). ${advice}`);
    });
    state = "up";
    const turn = (to: typeof state, notice: string) => (): void => {
      if (state !== to) onNotice?.(notice);
      state = to;
    };
    redis.on("reconnecting", turn("away", `The queue at ${address} is away. Waiting for it…`));
    redis.on("ready", turn("up", "The queue is back."));
    return new Store(redis, address);
  }

  async put(name: string, value: unknown): Promise<void> {
    const bytes = await promisify(gzip)(serialize(value), { level: constants.Z_BEST_SPEED });
    await this.redis.set(`${QUEUE_NAME}:${name}`, bytes, "EX", KEEP_SECONDS);
  }

  /** Undefined if it is not there. */
  async get(name: string): Promise<unknown> {
    return unpacked(await this.redis.getBuffer(`${QUEUE_NAME}:${name}`));
  }

  /** As `get`, and it is then gone. */
  async take(name: string): Promise<unknown> {
    return unpacked(await this.redis.getdelBuffer(`${QUEUE_NAME}:${name}`));
  }
}

async function unpacked(bytes: Buffer | null): Promise<unknown> {
  return bytes ? deserialize(await promisify(gunzip)(bytes, { maxOutputLength: MOST_UNPACKED_BYTES })) : undefined;
}
