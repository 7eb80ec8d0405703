// The nouns for the catalogue's classes: their own names, their plurals and their everyday synonyms.
import { FURNITURE, type RoomType } from "../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../scenarios/catalogue/items.js";
import { LOADS } from "../../scenarios/catalogue/loads.js";
import { OBJECTS } from "../../scenarios/catalogue/objects.js";
import { PARTNR_FURNITURE, PARTNR_ITEMS } from "../../scenarios/catalogue/partnr.js";
import { pluralOf, singularOf } from "../../scenarios/catalogue/words.js";
import { customNouns } from "../../scenarios/plugin/vocabulary.js";
import { CATEGORY_NOUNS, FIXTURE_NOUNS } from "./cooperative-words.js";
import { phrasesIn } from "./vocabulary.js";

export type Sort = "room" | "furniture" | "object";

const ROOMS: Readonly<Record<RoomType, string>> = {
  kitchen: "kitchenette",
  living_room: "lounge|sitting room|front room|family room|lounge room|living area|tv room|den|living",
  bedroom: "bed room",
  office: "study|home office|workroom",
  dining_room: "dining area|dining",
  bathroom: "bath room|restroom|washroom|loo|wc|toilet|lavatory|bath",
  hallway: "hall|corridor|entryway|entrance|foyer",
};

/** A class also answers to its last word, so "table" and "lamp" need no entry. */
const SYNONYMS: Readonly<Record<string, string>> = {
  ...ROOMS,
  sofa: "couch|settee",
  couch: "sofa|settee",
  fridge: "refrigerator|icebox",
  counter: "countertop|counter top|worktop|work top|worksurface",
  cabinet: "cupboard",
  wardrobe: "closet|cupboard",
  dresser: "chest of drawers|drawers|drawer|bureau",
  chest_of_drawers: "dresser|drawers",
  nightstand: "night stand|bedside table|night table",
  side_table: "end table",
  bookshelf: "bookcase|book shelf|shelf",
  shelves: "shelf|bookshelf",
  sink: "basin|tap|faucet",
  washbasin: "sink|basin|wash basin|tap|faucet",
  stove: "oven|cooker|hob",
  bathtub: "tub|bath",
  washing_machine: "washer",
  tv: "television|telly",
  armchair: "chair",
  floor_lamp: "light",
  table_lamp: "light",
  rug: "carpet",
  mug: "cup|coffee cup|coffee mug",
  cup: "mug|teacup",
  jug: "pitcher",
  pan: "frying pan|skillet",
  pot: "saucepan",
  kettle: "tea kettle|teakettle",
  vase: "flower vase",
  phone: "cellphone|cell phone|mobile|mobile phone|smartphone|telephone|iphone|cell",
  cellphone: "phone|cell phone|mobile",
  laptop: "computer",
  tablet: "ipad",
  remote_control: "remote|tv remote",
  book: "novel|paperback",
  newspaper: "paper",
  cushion: "pillow",
  teddy_bear: "teddy",
  flashlight: "torch",
  sweater: "jumper",
  purse: "handbag",
  loaf: "bread|loaf of bread",
  burger: "hamburger",
  milk_carton: "milk",
  cereal_box: "cereal",
  cutting_board: "chopping board",
  toilet_roll: "toilet paper",
  photo_frame: "picture frame|photo",
  sunglasses: "glasses|shades",
  keys: "key",
  apple: "fruit",
  banana: "fruit",
  orange: "fruit",
};

/** The sort of each class in the catalogue. */
export const SORTS: ReadonlyMap<string, Sort> = new Map([
  ...Object.keys({ ...ITEMS, ...OBJECTS, ...PARTNR_ITEMS }).map((kind) => [kind, "object"] as const),
  ...Object.keys({ ...FURNITURE, ...PARTNR_FURNITURE }).map((kind) => [kind, "furniture"] as const),
  ...Object.keys(ROOMS).map((kind) => [kind, "room"] as const),
]);

/** The classes of loads. Some are also classes of furniture, which nobody can move. */
export const LOAD_CLASSES: ReadonlySet<string> = new Set(Object.keys(LOADS));

export interface Noun {
  /** The class that has this very name, if any, and the classes for which it is a looser word. */
  own?: string;
  readonly loose: string[];
  readonly isPlural: boolean;
  /** Set for a word such as "toys", whose `loose` classes are those of a category. */
  readonly isCategory?: boolean;
}

export const classesOf = ({ own, loose }: Noun): string[] => [...new Set(own ? [own, ...loose] : loose)];

const classesIn = (category: string): string[] =>
  Object.entries(ITEMS).flatMap(([kind, item]) => (item.category === category ? kind : []));

export const FOOD_CLASSES: ReadonlySet<string> = new Set(classesIn("food"));

/** The lower-case words and numbers of a name or noun: "living_room_1" gives "living", "room" and "1". */
export const wordsOf = (name: string): string[] =>
  name
    .toLowerCase()
    .replaceAll("'", "")
    .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];

/** Adds the nouns for a class to a table of nouns by phrase. */
export function addNouns(
  nouns: Map<string, Noun>,
  kind: string,
  synonyms = Object.hasOwn(SYNONYMS, kind) ? SYNONYMS[kind] : undefined,
): void {
  const add = (singular: string, isOwn: boolean): void => {
    for (const [text, isPlural] of [
      [singular, false],
      [pluralOf(singular), true],
    ] as const) {
      const phrase = wordsOf(text).join(" ");
      const noun = nouns.get(phrase) ?? { loose: [], isPlural };
      nouns.set(phrase, noun);
      if (isOwn) noun.own ??= kind;
      else noun.loose.push(kind);
    }
  };
  const words = wordsOf(kind);
  for (const singular of [words.join(" "), words.join(""), singularOf(kind)]) add(singular, true);
  if (words.length > 1 && words.at(-1) !== "room") add(words.at(-1)!, false);
  if (synonyms) for (const synonym of phrasesIn(synonyms)) add(synonym, false);
  for (const synonym of customNouns.get(kind) ?? []) add(synonym, false);
}

/** Adds the nouns for loads, doors, controls and categories of items. */
export function addCooperativeNouns(nouns: Map<string, Noun>): void {
  for (const kind of LOAD_CLASSES) if (nouns.get(kind)?.own !== kind) addNouns(nouns, kind);
  // "The red cup" may be a cup that the listener has not seen, though it knows only mugs.
  for (const kind of Object.keys(ITEMS))
    if (nouns.get(kind)?.loose.length && !nouns.get(kind)!.own) addNouns(nouns, kind, "");
  for (const [kind, synonyms] of Object.entries(FIXTURE_NOUNS)) addNouns(nouns, kind, synonyms);
  for (const [category, lists] of Object.entries(CATEGORY_NOUNS))
    for (const [at, list] of lists.entries())
      for (const phrase of phrasesIn(list))
        if (phrase && !nouns.has(phrase))
          nouns.set(phrase, { loose: classesIn(category), isPlural: at > 0, isCategory: true });
}
