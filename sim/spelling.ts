// Suggests the name that a user probably meant. It prefers no suggestion to a wrong one, and never suggests an opposite.
import { distance } from "fastest-levenshtein";

const WORDS_FOR_OFF = ["off", "no", "n", "false", "0", "none", "never", "disable", "disabled"];
const WORDS_FOR_ON = ["on", "yes", "y", "true", "1", "always", "enable", "enabled"];
/** Pairs that are spelt much alike, so that names which differ only in them would pass for typing mistakes. */
const OPPOSITES = [
  ["on", "off"],
  ["in", "out"],
  ["min", "max"],
  ["up", "down"],
  ["cpu", "gpu"],
  ["enable", "disable"],
  ["import", "export"],
  ["include", "exclude"],
  ["inside", "outside"],
] as const;
const NEGATIONS = ["un", "de", "dis", "non", "not", "no", "in", "im"];

/** `powerOn`, `power_on` and `Power on` all give `["power", "on"]`. */
function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .split(/[\s_-]+/);
}

/** The number of letters to add, drop or change. Swapping two neighbours counts as one. */
function typos(a: string, b: string): number {
  let fewest = distance(a, b);
  for (let i = 1; i < a.length && fewest > 1; i++) {
    fewest = Math.min(fewest, 1 + distance(a.slice(0, i - 1) + a[i] + a[i - 1] + a.slice(i + 1), b));
  }
  return fewest;
}

/** Whether `other` is `one` with a word negated, or exchanged for its opposite. */
function opposes(one: readonly string[], other: readonly string[]): boolean {
  if (OPPOSITES.some(([a, b]) => one.includes(a) && other.includes(b) && !other.includes(a))) return true;
  const [plain, negated] = [one.join(""), other.join("")];
  return other.some((word, at) =>
    NEGATIONS.some((prefix) => {
      if (!word.startsWith(prefix) || one.some((own) => own.startsWith(prefix))) return false;
      // Words are compared by edit distance, so that "centralized" and "decentralised" also count as opposites.
      const without = other.with(at, word.slice(prefix.length)).join("");
      return distance(plain, without) + prefix.length === distance(plain, negated);
    }),
  );
}

/** The known name that the user probably meant to type, if there is one. */
export function likelyMeant(given: string, known: readonly string[]): string | undefined {
  const words = wordsOf(given);
  const typed = words.join("");
  const synonyms = [WORDS_FOR_OFF, WORDS_FOR_ON].find((group) => group.includes(typed));
  if (synonyms) return known.find((name) => synonyms.includes(name.toLowerCase()));
  // Any two short words are a few letters apart, so the allowance grows with the length.
  const allowed = Math.floor(given.length / 3);
  let best: { name: string; cost: number } | undefined;
  for (const name of known) {
    const nameWords = wordsOf(name);
    const spelt = nameWords.join("");
    if (distance(typed, spelt) > allowed + 1) continue;
    // A missing last letter is the likeliest mistake: "of" is "off", and not "on".
    const isCutShort = typed.length > 1 && spelt.slice(0, -1) === typed;
    const cost = isCutShort ? 0.5 : typos(typed, spelt);
    if ((cost > allowed && !isCutShort) || (best && cost >= best.cost)) continue;
    if (!opposes(words, nameWords) && !opposes(nameWords, words)) best = { name, cost };
  }
  return best?.name;
}
