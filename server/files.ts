// The one place where users' files are read, so that every command reports a bad one in the same way.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { isNode, LineCounter, parseDocument } from "yaml";
import { describeProblem, InputError, InvalidDocument, type Problem } from "../sim/errors.js";
import { parseReplay, type Replay } from "../sim/replay/format.js";
import { reading } from "./errors.js";

const MEGABYTE = 1_000_000;
const MAX_JSON_BYTES = 256 * MEGABYTE;
/** The YAML parser is about a hundred times slower than JSON's. */
const MAX_YAML_BYTES = 2 * MEGABYTE;
const PROBLEMS_SHOWN = 5;

interface Parsed {
  readonly data: unknown;
  lineOf?(problem: Problem): number | undefined;
}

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

function readText(path: string, maxBytes: number): string {
  const bytes = readBytes(path, maxBytes);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  // The decoder drops a byte-order mark.
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") throw new InputError(`${path} is empty. Check that it was saved or copied whole.`);
  if (text.startsWith("```")) throw new InputError(`${path} starts with a Markdown fence. Remove the \`\`\` lines.`);
  return text;
}

function parseJson(path: string): Parsed {
  const text = readText(path, MAX_JSON_BYTES);
  try {
    return { data: JSON.parse(text) };
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/at position (\d+)/.exec(message)?.[1]);
    if (message.includes("end of JSON input") || position >= text.trimEnd().length) {
      throw new InputError(`${path} is cut short: its JSON stops in the middle. Copy or write it again.`);
    }
    const place = Number.isNaN(position) ? path : `${path}:${text.slice(0, position).split("\n").length}`;
    throw new InputError(`${place}: This is not valid JSON: ${message.replace(/\s+/g, " ")}.`);
  }
}

function parseYaml(path: string): Parsed {
  const lineCounter = new LineCounter();
  // YAML allows a lone CR as a line end, but the parser does not.
  const text = readText(path, MAX_YAML_BYTES).replace(/\r\n?/g, "\n");
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const [fault] = document.errors;
  if (fault) {
    const oddSpace = text.search(/[:-]\u00a0|^ *\u00a0/m);
    if (oddSpace >= 0) {
      throw new InputError(`${path}:${lineAt(oddSpace)}: There is a no-break space here. Type an ordinary one.`);
    }
    const reason = fault.code === "MULTIPLE_DOCS" ? "It holds several documents. Keep one to a file" : fault.message;
    throw new InputError(`${path}:${lineAt(fault.pos[0])}: This is not valid YAML: ${reason}.`);
  }
  if (document.contents === null) throw new InputError(`${path} is empty but for comments. Check that it was saved.`);
  const lineOf = ({ path: keys, message }: Problem): number | undefined => {
    // An unknown key is reported at its parent, and a missing one has no line but its parent's.
    const unknownKey = /^Unrecognized keys?: "([^"]*)"/.exec(message)?.[1];
    const place = unknownKey === undefined ? keys : [...keys, unknownKey];
    for (let depth = place.length; depth >= 0; depth--) {
      const node = document.getIn(place.slice(0, depth), true);
      if (isNode(node) && node.range) return lineAt(node.range[0]);
    }
    return undefined;
  };
  try {
    return { data: document.toJS(), lineOf };
  } catch (error) {
    throw new InputError(`${path}: This is not valid YAML: ${(error as Error).message}.`);
  }
}

/** Runs `work`, and puts the file's name in front of whatever it finds wrong. */
export function inFile<Result>(path: string, work: () => Result, lineOf?: Parsed["lineOf"]): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!(error instanceof InvalidDocument)) throw new InputError(`${path}: ${error.message}`);
    const lines = error.problems.slice(0, PROBLEMS_SHOWN).map((problem) => {
      const line = lineOf?.(problem);
      return `${path}${line ? `:${line}` : ""}: ${describeProblem(problem)}`;
    });
    const more = error.problems.length - lines.length;
    throw new InputError([...lines, ...(more > 0 ? [`…and ${more} more`] : [])].join("\n"));
  }
}

/** Reads a `.yaml` or `.yml` file as YAML and any other as JSON, and gives the data to `check`. */
export function readDocument<Document>(path: string, check: (data: unknown) => Document): Document {
  const { data, lineOf } = /\.ya?ml$/i.test(path) ? parseYaml(path) : parseJson(path);
  return inFile(path, () => check(data), lineOf);
}

export function readReplay(path: string): Replay {
  return readDocument(path, parseReplay);
}
