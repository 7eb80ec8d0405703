// A name that could be mistaken for part of a sentence is spoken in quotation marks.

const ONE_WORD = /^[\p{L}\p{M}\p{N}_-]+$/u;
const GRAMMAR = /^(?:an?|the|and|then|in|on|at|of|to|within|inside|next|beside|nothing)$/i;
const NAMES_KEPT = 10_000;

/** A cache, since the same few names are spoken at every decision. */
const known = new Map<string, string>();

export const quoted = (name: string): string => `"${name.replace(/["\\]/g, "\\$&")}"`;

export function spoken(name: string): string {
  let words = known.get(name);
  if (words === undefined) {
    words = ONE_WORD.test(name) && !GRAMMAR.test(name) ? name : quoted(name);
    if (known.size >= NAMES_KEPT) known.clear();
    known.set(name, words);
  }
  return words;
}
