// A name that could be mistaken for part of a sentence is spoken in quotation marks.

const ONE_WORD = /^[\p{L}\p{M}\p{N}_-]+$/u;
const GRAMMAR = /^(?:an?|the|and|then|in|on|at|of|to|within|inside|next|beside|nothing)$/i;
/** Matches a quoted name. A name has at most 80 characters, and a floor's name a few more. */
const QUOTED = /"((?:[^"\\\n]|\\["\\]){1,100})"|“([^“”\n]{1,100})”/g;
/** Placeholders use a control character, which no name can contain. */
const MARK = "\0";
const NAMES_KEPT = 10_000;

/** A cache, since the same few names are spoken at every decision. */
const known = new Map<string, string>();

export function spoken(name: string): string {
  let words = known.get(name);
  if (words === undefined) {
    words = ONE_WORD.test(name) && !GRAMMAR.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
    if (known.size >= NAMES_KEPT) known.clear();
    known.set(name, words);
  }
  return words;
}

/** Replaces each quoted name with a placeholder word. Also returns a function that turns a placeholder back. */
export function masked(text: string): { text: string; unmask(word: string): string } {
  const names = new Map<string, string>();
  const mask = (_: string, straight: string | undefined, curly: string): string => {
    const word = MARK + names.size;
    names.set(word, straight?.replace(/\\(["\\])/g, "$1") ?? curly);
    return word;
  };
  return { text: text.replaceAll(MARK, "").replace(QUOTED, mask), unmask: (word) => names.get(word) ?? word };
}
