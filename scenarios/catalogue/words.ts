/** The nouns for classes whose name cannot be counted, such as "pair of socks" for socks. */
const NOUNS = new Map([
  ["bottle", "water bottle"],
  ["can", "tin can"],
  ["cheese", "piece of cheese"],
  ["scissors", "pair of scissors"],
  ["headphones", "pair of headphones"],
  ["toothpaste", "tube of toothpaste"],
  ["soap", "bar of soap"],
  ["shampoo", "bottle of shampoo"],
  ["socks", "pair of socks"],
  ["keys", "bunch of keys"],
  ["sunglasses", "pair of sunglasses"],
  ["detergent", "box of detergent"],
  ["bread", "piece of bread"],
  ["baseballbat", "baseball bat"],
  ["c_clamp", "C-clamp"],
  ["shelves", "set of shelves"],
  ["spectacles", "pair of spectacles"],
  ["spicemill", "spice mill"],
  ["toy_fruits", "set of toy fruits"],
  ["tv", "TV"],
  ["tv_stand", "TV stand"],
]);

const PLURAL_ENDINGS: readonly (readonly [RegExp, string])[] = [
  [/\bmouse$/, "mice"],
  [/(kni)fe$|(loa|shel|scar)f$/, "$1$2ves"],
  [/(tomato|potato|s|x|ch|sh)$/, "$1es"],
  [/([^aeiou])y$/, "$1ies"],
  [/$/, "s"],
];

/** The singular noun for a class or a type of room, such as "teddy bear" or "pair of socks". */
export function singularOf(kind: string): string {
  return NOUNS.get(kind) ?? kind.replaceAll("_", " ");
}

/** The plural of a class or a type of room, such as "teddy bears" or "pairs of socks". */
export function pluralOf(kind: string): string {
  const [head, ...rest] = singularOf(kind).split(" of ") as [string, ...string[]];
  const [ending, plural] = PLURAL_ENDINGS.find(([pattern]) => pattern.test(head))!;
  return [head.replace(ending, plural), ...rest].join(" of ");
}
