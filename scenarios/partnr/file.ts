// An episode file can be longer than Node's longest string, so it is only ever read as a stream.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { JSONParser, TokenizerError, TokenParserError, TokenType } from "@streamparser/json";
import { InputError } from "../../sim/errors.js";
import { commonJsonFault } from "../json-faults.js";

const MEGABYTE = 1_000_000;
export const LIMITS = { unzippedBytes: 2000 * MEGABYTE, episodeBytes: 4 * MEGABYTE, nesting: 64, episodes: 1_000_000 };
type Limits = typeof LIMITS;

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
/** A file in which none of this many first episodes has a goal is some other data set. */
const EPISODES_TO_FIND_A_GOAL = 1000;
/** How much text from the last good tokens on is searched for the cause of a syntax error. */
const BYTES_TO_EXPLAIN = 2000;
const CUT_SHORT = "is cut short: it stops in the middle. Copy or download it again.";
const FOREIGN = 'is not a PARTNR episode file, which is {"episodes": [...]} with "evaluation_propositions" in each.';
const CHECK_THE_FILE = "Check that it is the right file.";

function readError(path: string, error: unknown): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  if (code === "Z_BUF_ERROR") return new InputError(`${path} ${CUT_SHORT}`);
  if (code.startsWith("Z_")) return new InputError(`${path} is a damaged gzip file (${message}). Download it again.`);
  return new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "there is no such file" : code}. Check the path.`);
}

/** The file's bytes, unzipped if they are gzip's, whatever its name. */
async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  try {
    if (!(await stat(path)).isFile()) throw new InputError(`${path} is not a file. Give a .json or .json.gz file.`);
    const isZipped = GZIP_MAGIC.equals(await buffer(createReadStream(path, { end: 1 })));
    const stored = createReadStream(path);
    // The callback is empty because an error in either stream is also thrown by the iteration.
    yield* isZipped ? pipeline(stored, createGunzip({ chunkSize: 65_536 }), () => {}) : stored;
  } catch (error) {
    throw readError(path, error);
  }
}

/** Each entry of `episodes`, unchecked. */
export async function* episodesIn(path: string, limits: Limits = LIMITS): AsyncGenerator<unknown> {
  const parser = new JSONParser({ paths: ["$.episodes.*"], keepStack: false });
  // TextDecoder drops a byte-order mark.
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const ready: unknown[] = [];
  let [count, depth, previousToken, lastToken, sinceEpisode] = [0, 0, -1, -1, 0];
  /** The last two chunks, and the offset in the text at which they start, for explaining a syntax error. */
  let recent = { previous: "", current: "", offset: 0 };
  const place = (): string => `near byte ${lastToken + 1}${count > 0 ? `, after episode number ${count}` : ""}`;
  const syntaxError = (): string => {
    const text = Buffer.from(recent.previous + recent.current).subarray(Math.max(0, previousToken - recent.offset));
    const fault = commonJsonFault(text.toString("utf8", 0, BYTES_TO_EXPLAIN));
    if (lastToken < 0) return fault ? `is not valid JSON. ${fault}` : FOREIGN;
    return `is not valid JSON, ${place()}. ${fault ?? "Mend it there, or download it again."}`;
  };

  parser.onToken = ({ token, offset }) => {
    if (lastToken < 0 && token !== TokenType.LEFT_BRACE) throw new InputError(`${path} ${FOREIGN}`);
    [previousToken, lastToken] = [lastToken, offset];
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > limits.nesting) {
      throw new InputError(`${path} is nested more than ${limits.nesting} deep, ${place()}. ${CHECK_THE_FILE}`);
    }
  };
  parser.onValue = ({ key, value }) => {
    if (typeof key !== "number") throw new InputError(`${path} ${FOREIGN}`);
    if (++count > limits.episodes) throw new InputError(`${path} has more than ${limits.episodes} episodes. Split it.`);
    ready.push(value);
    sinceEpisode = 0;
  };

  for await (const bytes of bytesOf(path)) {
    sinceEpisode += bytes.length;
    try {
      const current = decoder.decode(bytes, { stream: true });
      recent = { previous: recent.current, current, offset: recent.offset + Buffer.byteLength(recent.previous) };
      parser.write(current);
    } catch (error) {
      if (error instanceof TokenizerError || error instanceof TokenParserError) {
        throw new InputError(`${path} ${syntaxError()}`);
      }
      if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
      throw new InputError(`${path} is neither UTF-8 text nor a gzip of it. Save it as UTF-8 JSON.`);
    }
    if (sinceEpisode > limits.episodeBytes) {
      const most = `${limits.episodeBytes / MEGABYTE} MB`;
      throw new InputError(`${path} goes on for over ${most} with no end of an episode, ${place()}. ${CHECK_THE_FILE}`);
    }
    yield* ready.splice(0);
  }
  if (lastToken < 0) throw new InputError(`${path} is empty. Check that it was saved or copied whole.`);
  if (depth > 0) throw new InputError(`${path} ${CUT_SHORT}`);
}

async function digestOf(path: string, limits: Limits): Promise<string> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const bytes of bytesOf(path)) {
    size += bytes.length;
    if (size > limits.unzippedBytes) {
      throw new InputError(`${path} holds more than ${limits.unzippedBytes / MEGABYTE} MB unzipped. Split it.`);
    }
    hash.update(bytes);
  }
  return hash.digest("hex");
}

async function findAGoal(path: string, limits: Limits): Promise<void> {
  let count = 0;
  for await (const episode of episodesIn(path, limits)) {
    if (Object.hasOwn(Object(episode), "evaluation_propositions")) return;
    if (++count === EPISODES_TO_FIND_A_GOAL) break;
  }
  throw new InputError(`${path} ${FOREIGN}`);
}

/** Reads the file through, with the quickest checks first, so that a bad one is refused before anything is written. */
export async function checkFile(path: string, limits: Limits = LIMITS): Promise<{ episodes: number; digest: string }> {
  await findAGoal(path, limits);
  const digest = await digestOf(path, limits);
  let episodes = 0;
  for await (const _ of episodesIn(path, limits)) episodes++;
  return { episodes, digest };
}
