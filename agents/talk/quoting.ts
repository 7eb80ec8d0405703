// A name that could be mistaken for part of a sentence is spoken in quotation marks.
import { memoised } from "../../sim/memoise.js";

const ONE_WORD = /^[\p{L}\p{M}\p{N}_-]+$/u;
const GRAMMAR = /^(?:an?|the|and|then|in|on|at|of|to|within|inside|next|beside|nothing)$/i;

export const quoted = (name: string): string => `"${name.replace(/["\\]/g, "\\$&")}"`;

export const spoken = memoised((name) => (ONE_WORD.test(name) && !GRAMMAR.test(name) ? name : quoted(name)));
