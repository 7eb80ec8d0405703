// The one place where users' files are read, so that every command reports a bad one in the same way.

import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { JSONParser } from "@streamparser/json";
import { codeOf, reading } from "../../scenarios/disk/errors.js";
import { describeProblem, InputError, InvalidDocument, type Problem } from "../../sim/errors.js";
import { parseReplay, type Replay } from "../../sim/replay/format.js";
import type { LineOf, Parsed } from "./yaml.js";
import { MAX_NESTING, parseYaml, TOO_DEEP } from "./yaml.js";

const MEGABYTE = 1_000_000;
const MAX_JSON_BYTES = 256 * MEGABYTE;
/** YAML files have a lower limit, because the parser is about a hundred times slower than JSON's. */
const MAX_YAML_BYTES = 2 * MEGABYTE;
const PROBLEMS_SHOWN = 5;
/** How gzip and zip files start. */
const ZIPPED = /^(1f8b|504b0304)/;

export function isFolder(path: string): boolean {
  return reading(path, () => statSync(path)).isDirectory();
}

export function readBytes(path: string, maxBytes = MAX_JSON_BYTES): Buffer {
  const stats = reading(path, () => statSync(path));
  if (stats.isDirectory()) throw new InputError(`${path} is a folder. Give a file.`);
  if (!stats.isFile()) throw new InputError(`${path} is not an ordinary file. Save its contents to one.`);
  if (stats.size > maxBytes) {
    const sizes = `${Math.ceil(stats.size / MEGABYTE)} MB, and the limit is ${maxBytes / MEGABYTE} MB`;
    throw new InputError(`${path} is too large: it has ${sizes}. Check that it is the right file.`);
  }
  return reading(path, () => readFileSync(path));
}

export const isGzip = (bytes: Buffer): boolean => bytes.toString("hex", 0, 2) === "1f8b";

/** A replay file's JSON, decompressed if it is gzip. The contents decide, since a browser may unzip a download. */
export function readReplayBytes(path: string): Buffer {
  const bytes = readBytes(path);
  try {
    return isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_JSON_BYTES }) : bytes;
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE")
      throw new InputError(`${path} is too large: unzipped, it has over ${MAX_JSON_BYTES / MEGABYTE} MB.`);
    throw new InputError(`${path} is cut short or damaged: it cannot be unzipped. Copy or write it again.`);
  }
}

function decodeText(path: string, bytes: Buffer): string {
  if (ZIPPED.test(bytes.toString("hex", 0, 4))) throw new InputError(`${path} is zipped. Unzip it first.`);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  // The decoder drops a byte-order mark.
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") throw new InputError(`${path} is empty. Check that it was saved or copied whole.`);
  if (text.startsWith("```")) throw new InputError(`${path} starts with a Markdown fence. Remove the \`\`\` lines.`);
  return text;
}

/** Finds line numbers in JSON with the YAML parser (JSON is valid YAML). That is slow, so it parses on demand. */
function linesOfJson(path: string, text: string): LineOf {
  if (text.length > MAX_YAML_BYTES || !text.trim().includes("\n")) return () => undefined;
  let lineOf: LineOf | undefined;
  return (problem) => {
    try {
      lineOf ??= parseYaml(path, text).lineOf;
    } catch (error) {
      // Valid JSON may exceed the limits on YAML. Problems are then reported without a line.
      if (!(error instanceof InputError)) throw error;
      lineOf = () => undefined;
    }
    return lineOf(problem);
  };
}

/** JSON.parse gives no position for a stray word such as NaN, so a streaming parser is fed lines until it fails. */
function firstBadLine(text: string): number | undefined {
  if (text.length > MAX_YAML_BYTES) return undefined;
  const parser = new JSONParser({ paths: [], keepStack: false });
  parser.onValue = () => {};
  for (const [index, line] of text.split("\n").entries()) {
    try {
      parser.write(`${line}\n`);
    } catch {
      return index + 1;
    }
  }
  return undefined;
}

/** The index of the quote that closes the JSON string that opens at `start`, or the end of the text. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

/** Refuses deep nesting. JSON.parse accepts any depth, but code that walks the result would overflow the stack. */
function checkNesting(path: string, text: string): void {
  for (let index = 0, depth = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_NESTING) {
      throw new InputError(`${path}:${lineAt(text, index)}: ${TOO_DEEP}`);
    }
  }
}

const lineAt = (text: string, position: number): number => text.slice(0, position).split("\n").length;

function parseJson(path: string, text: string): Parsed {
  checkNesting(path, text);
  try {
    return { data: JSON.parse(text), lineOf: linesOfJson(path, text) };
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/at position (\d+)/.exec(message)?.[1]);
    if (message.includes("end of JSON input") || position >= text.trimEnd().length) {
      throw new InputError(`${path} is cut short: its JSON stops in the middle. Copy or write it again.`);
    }
    const line = Number.isNaN(position) ? firstBadLine(text) : lineAt(text, position);
    const place = line ? `${path}:${line}` : path;
    const advice = /\.json(\.gz)?$/i.test(path) ? "" : " If it is YAML, end its name in .yaml.";
    throw new InputError(`${place}: This is not valid JSON: ${message.replace(/\s+/g, " ")}.${advice}`);
  }
}

const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

/** Reads a `.yaml` or `.yml` file as YAML, and any other as JSON. */
export function parseFile(path: string, maxBytes = MAX_JSON_BYTES): Parsed {
  if (isYaml(path)) return parseYaml(path, decodeText(path, readBytes(path, Math.min(maxBytes, MAX_YAML_BYTES))));
  return parseJson(path, decodeText(path, readBytes(path, maxBytes)));
}

/** Formats a problem with its file and line, as in `flat.yaml:12: goal[0].on: …`. */
export function describeInFile(path: string, problem: Problem, lineOf?: LineOf): string {
  const line = lineOf?.(problem);
  return `${path}${line ? `:${line}` : ""}: ${describeProblem(problem)}`;
}

/** Runs `work`, and puts the file's name in front of any InputError that it throws. */
export function inFile<Result>(path: string, work: () => Result, lineOf?: LineOf): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!(error instanceof InvalidDocument)) throw new InputError(`${path}: ${error.message}`);
    const lines = error.problems.slice(0, PROBLEMS_SHOWN).map((problem) => describeInFile(path, problem, lineOf));
    const more = error.problems.length - lines.length;
    throw new InputError([...lines, ...(more > 0 ? [`…and ${more} more`] : [])].join("\n"));
  }
}

/** Parses a file and passes its data to `check`. Problems that `check` throws are given the file and their line. */
export function readDocument<Document>(path: string, check: (data: unknown) => Document, maxBytes?: number): Document {
  const { data, lineOf } = parseFile(path, maxBytes);
  return inFile(path, () => check(data), lineOf);
}

/** Reads a replay file, plain or compressed. */
export function readReplay(path: string, check: (data: unknown) => Replay = parseReplay): Replay {
  const { data, lineOf } = isYaml(path) ? parseFile(path) : parseJson(path, decodeText(path, readReplayBytes(path)));
  return inFile(path, () => check(data), lineOf);
}

/** The names in a folder, in order, without hidden ones. */
export function namesIn(folder: string): string[] {
  return reading(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith("."))
    .sort();
}
