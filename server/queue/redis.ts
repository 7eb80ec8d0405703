// The connection to Redis or Valkey, and what is kept there beside BullMQ's own keys.
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { constants, gunzip, gzip } from "node:zlib";
import { Cluster, Redis } from "ioredis";
import { InputError } from "../../sim/errors.js";
import { ENGINE_VERSION } from "../../sim/replay/format.js";
import { VERSION } from "../process/version.js";

/**
 * The braces are a hash tag, which puts every key in one slot of a Redis Cluster. BullMQ's scripts need that, and it keeps
 * our own commands in order with BullMQ's.
 */
export const QUEUE_NAME = "{cohabit}";
const PASSWORD_VARIABLE = "COHABIT_QUEUE_PASSWORD";
/** This build's identity. A worker plays only jobs from the same build. */
export const BUILD = `${VERSION} (engine ${ENGINE_VERSION})`;
/** How long blobs and results are kept. One that is still needed is made again, so this only bounds a killed command's leftovers. */
export const KEEP_SECONDS = 600;
const RETRY_MILLISECONDS = 500;
const RECONNECT_AND_RESEND = 2;
const ANSWER_MILLISECONDS = 10_000;
const MAX_UNPACKED_BYTES = 1 << 30;

export interface JobData<Work = unknown> {
  readonly build: string;
  readonly work: Work;
  /**
   * The sending command's id, if the job needs a js: agent or a plugin. Files that those import may be edited between
   * two commands, so neither results nor threads that loaded them may be reused for the next command.
   */
  readonly command?: string;
}

export const resultKey = (jobId: string): string => `result:${jobId}`;

function connect(redis: Redis | Cluster): Promise<unknown> {
  return new Promise((resolve, reject) => {
    // The timeout of ioredis covers only the opening of the socket.
    setTimeout(reject, ANSWER_MILLISECONDS, new Error("it does not answer")).unref();
    redis.on("error", reject).connect().then(resolve, reject);
  });
}

/**
 * Whether the server is one of several nodes of a cluster. A lone node counts as a plain server: it never redirects, and it
 * does not know its own address, without which a cluster client cannot connect.
 */
async function hasPeers(server: Redis): Promise<boolean> {
  if (!/^cluster_enabled:1/m.test(await server.info())) return false;
  const info = await server.cluster("INFO");
  if (/^cluster_state:fail/m.test(info)) throw new Error("the cluster is down");
  return !/^cluster_known_nodes:1\b/m.test(info);
}

/** A client for the whole cluster that `node` belongs to. It follows the queue's slot when that moves or fails over. */
function clusterOf(node: Redis): Cluster {
  const { host, port, username, password, tls, family, retryStrategy } = node.options;
  return new Cluster([{ host, port }], {
    redisOptions: { username, password, tls, family, maxRetriesPerRequest: null },
    lazyConnect: true,
    clusterRetryStrategy: retryStrategy,
    slotsRefreshTimeout: ANSWER_MILLISECONDS,
    // A retry during a failover counts as a redirection, and commands must wait however long that takes.
    maxRedirections: Infinity,
    // By default, names are replaced by addresses, which a TLS certificate does not match.
    dnsLookup: (name, done) => done(null, name),
  });
}

function adviceFor(failure: string, redis: Redis | Cluster): string {
  if (/NOAUTH|WRONGPASS/.test(failure)) return `Put its password in ${PASSWORD_VARIABLE}.`;
  if (/SELECT .* cluster mode/.test(failure))
    return "A cluster has only database 0, so leave the number out of the URL.";
  if (redis.isCluster || /cluster is down/.test(failure))
    return "It is a cluster: check that all its slots are served, by nodes that this machine can reach.";
  return "Check the URL, and that the server is running.";
}

export class RedisStore {
  private constructor(
    readonly redis: Redis | Cluster,
    /** The server's URL, without any password. */
    readonly address: string,
  ) {}

  /** The first connection must succeed. After it, commands wait for as long as the server is away. */
  static async open(text: string, onNotice?: (text: string) => void): Promise<RedisStore> {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname))
      throw new InputError("--queue is the URL of a Redis or Valkey server, as in redis://127.0.0.1:6379.");
    if (/%(?![\da-f]{2})/i.test(url.username + url.password))
      throw new InputError(`--queue has a stray % in its password. Put the password in ${PASSWORD_VARIABLE}.`);
    const address = `${url.protocol}//${url.host}${url.pathname}`;
    let state: "new" | "up" | "away" = "new";
    let redis: Redis | Cluster = new Redis(url.href, {
      password: process.env[PASSWORD_VARIABLE] || undefined,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      retryStrategy: () => (state === "new" ? null : RETRY_MILLISECONDS),
      // A cluster's lone node refuses commands for a moment after it restarts.
      reconnectOnError: ({ message }) => message.startsWith("CLUSTERDOWN") && RECONNECT_AND_RESEND,
    });
    try {
      await connect(redis);
      if (await hasPeers(redis)) {
        redis.disconnect();
        redis = clusterOf(redis);
        await connect(redis);
      }
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      redis.disconnect();
      throw new InputError(`The queue at ${address} cannot be used (${code ?? message}). ${adviceFor(message, redis)}`);
    }
    state = "up";
    const turn = (to: typeof state, notice: string) => (): void => {
      if (state !== to) onNotice?.(notice);
      state = to;
    };
    redis.on("reconnecting", turn("away", `The queue at ${address} is away. Waiting for it…`));
    redis.on("ready", turn("up", "The queue is back."));
    return new RedisStore(redis, address);
  }

  /** The number of the server's database. A cluster has only 0. */
  get database(): number {
    return this.redis instanceof Cluster ? 0 : (this.redis.options.db ?? 0);
  }

  async put(name: string, value: unknown): Promise<void> {
    const bytes = await promisify(gzip)(serialize(value), { level: constants.Z_BEST_SPEED });
    await this.redis.set(`${QUEUE_NAME}:${name}`, bytes, "EX", KEEP_SECONDS);
  }

  /** Returns undefined if nothing is stored under the name. */
  async get(name: string): Promise<unknown> {
    return unpacked(await this.redis.getBuffer(`${QUEUE_NAME}:${name}`));
  }

  /** Gets a value and deletes it. */
  async take(name: string): Promise<unknown> {
    return unpacked(await this.redis.getdelBuffer(`${QUEUE_NAME}:${name}`));
  }
}

async function unpacked(bytes: Buffer | null): Promise<unknown> {
  return bytes ? deserialize(await promisify(gunzip)(bytes, { maxOutputLength: MAX_UNPACKED_BYTES })) : undefined;
}
