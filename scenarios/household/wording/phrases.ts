import type { Random } from "../../../sim/random.js";
import type { Split } from "../../family.js";

/** The ways to say one thing. `testOnly` ones appear only in the test split, to expose agents that memorised the others. */
export interface Phrasings {
  readonly usual: readonly string[];
  readonly testOnly: readonly string[];
}

export const choice = (usual: string[], testOnly: string[] = []): Phrasings => ({ usual, testOnly });

/** `#` stands for what the phrase is about, and `@` for where it goes. */
export const PHRASES = {
  on: choice(
    ["put # on @", "place # on @", "set # on @", "move # onto @", "leave # on @"],
    ["deposit # on @", "transfer # onto @"],
  ),
  inside: choice(
    ["put # in @", "put # inside @", "place # inside @", "store # in @"],
    ["stow # in @", "tuck # inside @"],
  ),
  toRoom: choice(
    ["take # to @", "bring # to @", "move # to @", "carry # to @"],
    ["relocate # to @", "get # over to @"],
  ),
  put: choice(["put # @", "place # @", "set # @"], ["position # @"]),
  nextTo: choice(["next to #", "next to #", "beside #"], ["alongside #"]),
  together: choice(["next to each other", "side by side"], ["adjacent to one another"]),
  clustered: choice(["close together in one group", "grouped together"], ["bunched together"]),
  wash: choice(["wash #", "wash #", "clean #"], ["rinse #"]),
  wipe: choice(["clean #", "wipe #", "wipe # down"], ["give # a good wipe"]),
  fill: choice(["fill #", "fill # with water", "fill # up"], ["run water into #"]),
  empty: choice(["empty #", "pour the water out of #"], ["drain #"]),
  switchOn: choice(["turn # on", "switch # on"], ["power # up"]),
  switchOff: choice(["turn # off", "switch # off"], ["shut # down"]),
  opening: choice(
    ["#.", "#.", "#.", "please #.", "could you #?", "can you #?", "I need you to #.", "help me #.", "let's #."],
    ["kindly #.", "your job is to #.", "would you be able to #?"],
  ),
  also: choice(["#.", "also, #.", "please also #.", "in addition, #."], ["on top of that, #.", "remember to #."]),
  apart: choice(["separately, #.", "independently of that, #."], ["as a job of its own, #."]),
  anyTime: choice(["at any point, #.", "whenever you like, #."], ["at a time of your choosing, #."]),
  first: choice(["first, #.", "first #.", "to start, #.", "please first #."], ["to begin with, #."]),
  next: choice(
    ["then #.", "after that, #.", "next, #.", "once that is done, #."],
    ["afterwards, #.", "following that, #."],
  ),
  last: choice(["finally, #.", "last of all, #."], ["to finish, #."]),
  andThen: choice([", then ", ", and then ", ", and after that "], [", and subsequently "]),
} satisfies Record<string, Phrasings>;

export type Phrase = keyof typeof PHRASES;

/** Says a phrase in one of its ways. */
export type Say<Key = Phrase> = (phrase: Key, about?: string, where?: string) => string;

const PARTICLE = /^(\w+) # (on|off|up|down)$/;

export function speaker<Key extends string>(
  phrases: Readonly<Record<Key, Phrasings>>,
  random: Random,
  split: Split,
): Say<Key> {
  return (phrase, about = "", where = "") => {
    const { usual, testOnly } = phrases[phrase];
    const template = random.pick(split === "test" ? [...usual, ...testOnly] : usual);
    // A particle follows a pronoun ("turn it on") but precedes a noun ("turn on the lamp in the office").
    const ordered = about === "it" || about === "them" ? template : template.replace(PARTICLE, "$1 $2 #");
    return ordered.replace(/[#@]/g, (mark) => (mark === "#" ? about : where));
  };
}

export function listed(items: readonly string[], conjunction = "and"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}` : items.join("");
}
