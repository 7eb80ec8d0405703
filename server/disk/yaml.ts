// Parses YAML with limits on size and nesting, and finds the line of any value for error messages.
import {
  Composer,
  type CST,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type YAMLMap,
} from "yaml";
import { InputError, type Problem, quote } from "../../sim/errors.js";

/** The deepest nesting allowed in a YAML or JSON file. */
export const MAX_NESTING = 64;
export const TOO_DEEP = `This is nested more than ${MAX_NESTING} deep. Look for a bracket that is not closed.`;
const MAX_ALIASES = 1000;
/** The largest document allowed, measured with every alias expanded. */
const MAX_SIZE = { values: 200_000, characters: 8_000_000 };

const REMEDIES: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: ' Put text that holds ": " in quotes, and line up the keys of one entry.',
  BAD_DQ_ESCAPE: " Put text that holds a backslash in single quotes.",
};

type Refuse = (offset: number, message: string) => never;
type Size = typeof MAX_SIZE;

const startOf = (node: unknown): number => (isNode(node) && node.range ? node.range[0] : 0);
/** A key as text, normalised because an accented letter may be saved in either of Unicode's forms. */
const textOf = (key: unknown): string => String(isScalar(key) ? key.value : key).normalize("NFC");

/** Feeds the parser token by token to stop deep nesting before the stack overflows, as the library has no limit. */
function* tokensOf(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // Allow 2 more, since the parser's stack also holds the document and the value that is being read.
    if (parser.stack.length > MAX_NESTING + 2) refuse(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** Refuses duplicate keys. The library's own check takes quadratic time in the number of keys. */
function checkKeys({ items }: YAMLMap, lines: LineCounter, refuse: Refuse): void {
  const starts = new Map<string, number>();
  for (const { key } of items) {
    if (isCollection(key)) refuse(startOf(key), "This is not valid YAML here: a key must be plain text.");
    const earlier = starts.get(textOf(key));
    if (earlier !== undefined) {
      const place = `${quote(textOf(key))} is already on line ${lines.linePos(earlier).line}`;
      refuse(startOf(key), `This is not valid YAML: the key ${place}. Keep one.`);
    }
    starts.set(textOf(key), startOf(key));
  }
}

/** Measures the document as if its aliases were written out, without doing so. */
function checkContents(root: Node, lines: LineCounter, refuse: Refuse): void {
  const total: Size = { values: 0, characters: 0 };
  /** Null while an anchor's own value is being measured. */
  const anchors = new Map<string, (Size & { depth: number }) | null>();
  let aliases = 0;
  const add = (node: Node, size: Size): void => {
    for (const unit of ["values", "characters"] as const) {
      total[unit] += size[unit];
      if (total[unit] <= MAX_SIZE[unit]) continue;
      refuse(
        startOf(node),
        `With its aliases written out, this file has more than ${MAX_SIZE[unit]} ${unit}. Split it.`,
      );
    }
  };
  /** Returns how deep the node's value is nested. */
  const visit = (node: unknown): number => {
    if (isPair(node)) return Math.max(visit(node.key), visit(node.value));
    if (isAlias(node)) {
      const [size, at] = [anchors.get(node.source), startOf(node)];
      if (size === null) refuse(at, `The alias *${node.source} is inside its own anchor, so it has no end. Remove it.`);
      if (!size) refuse(at, `There is no anchor &${node.source} before this. Put text that starts with * in quotes.`);
      if (++aliases > MAX_ALIASES) refuse(at, `This file has more than ${MAX_ALIASES} aliases. Write some out.`);
      add(node, size);
      return size.depth;
    }
    if (!isNode(node)) return 0;
    const { values, characters } = total;
    if (node.anchor) anchors.set(node.anchor, null);
    add(node, { values: 1, characters: isScalar(node) ? (node.source?.length ?? 0) : 0 });
    if (isMap(node)) checkKeys(node, lines, refuse);
    const depth = isCollection(node) ? 1 + node.items.map(visit).reduce((most, each) => Math.max(most, each), 0) : 0;
    if (depth > MAX_NESTING) {
      refuse(startOf(node), `With its aliases written out, this is nested more than ${MAX_NESTING} deep.`);
    }
    if (node.anchor) {
      anchors.set(node.anchor, { values: total.values - values, characters: total.characters - characters, depth });
    }
    return depth;
  };
  visit(root);
}

/** The offset of the value at `path`. If that is missing, the offset of its nearest existing parent. */
function offsetOf(root: Node, path: Problem["path"]): number {
  let [node, offset]: [unknown, number] = [root, startOf(root)];
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => textOf(key) === textOf(step)) : undefined;
    node = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.value;
    if (!pair && !node) break;
    offset = startOf(pair ? pair.key : node);
  }
  return offset;
}

export function parseYaml(path: string, saved: string): Parsed {
  // YAML allows a lone CR as a line end, but the parser does not.
  const text = saved.replace(/\r\n?/g, "\n");
  const lines = new LineCounter();
  const refuse: Refuse = (offset, message) => {
    throw new InputError(`${path}:${lines.linePos(offset).line}: ${message}`);
  };
  // Without a schema, a "%YAML 1.1" line would turn the key "on" into true.
  const composer = new Composer({ schema: "core", merge: true, uniqueKeys: false, logLevel: "error" });
  const [document, second] = composer.compose(tokensOf(text, lines, refuse), true, text.length);
  const { errors, contents } = document!;
  if (errors[0]) {
    const oddSpace = text.search(/[:-]\u00a0|^ *\u00a0/m);
    if (oddSpace >= 0) refuse(oddSpace, "There is a no-break space here. Type an ordinary one.");
    refuse(errors[0].pos[0], `This is not valid YAML: ${errors[0].message}.${REMEDIES[errors[0].code] ?? ""}`);
  }
  if (second) refuse(second.range[0], "This file holds several documents. Keep one to a file.");
  if (!contents) throw new InputError(`${path} is empty but for comments. Check that it was saved.`);
  checkContents(contents, lines, refuse);
  const lineOf = (problem: Problem): number => lines.linePos(offsetOf(contents, problem.path)).line;
  try {
    return { data: document!.toJS({ maxAliasCount: -1 }), lineOf };
  } catch (error) {
    throw new InputError(`${path}: This is not valid YAML: ${(error as Error).message}.`);
  }
}

/** A file's data, and the line of any place in it. */
export interface Parsed {
  readonly data: unknown;
  readonly lineOf: LineOf;
}

export type LineOf = (problem: Problem) => number | undefined;
