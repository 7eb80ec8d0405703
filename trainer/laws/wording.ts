// Words a law's condition as a plain sentence. A fact or skill that is not listed here is called by its name.

import { isDeepStrictEqual } from "node:util";
import type { FactName } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import { SKILLS } from "../../sim/skills/registry.js";

/** What using a skill is called in a law, such as "fetch something". */
function actionOf(skill: string): string {
  const { action, verb } = SKILLS.get(skill)?.words ?? {};
  return action ?? (verb ? `${verb} something` : `use ${skill}`);
}

/** The wording of each boolean fact. In brackets, the words before the bar are for false and those after it for true. */
const FLAGS: Partial<Record<FactName, string>> = {
  wanted: "the goal [does not need|needs] it",
  container: "it is [not ]a container",
  held: "you are [not ]holding it",
  hearsay: "you have [not ]only a partner's word for where it is",
  underway: "you are [not ]doing so already",
  here: "it is [not ]in the room that you are in",
  searched: "you have [not |already ]seen all of that room",
  partnerSearched: "your partner has [not ]searched that room",
  partnerClaimed: "your partner has [not ]claimed it",
  claimed: "you have [not ]claimed it",
  requested: "your partner has [not ]asked you to",
  justFailed: "that has [not ]just failed",
  everFailed: "that has [not ]failed before",
  brokenOff: "you have [not ]just broken that off",
  saysClaim: "it [does not claim|claims] an errand",
  saysRequest: "it [does not ask|asks] for help",
  toDropOff: "it [does not lead|leads] to the drop-off",
  dropOffRoom: "that room is [not ]where the drop-off should be",
  fitsGoal: "that would [not ]meet a part of the goal",
  breaksOrder: "that would [not ]break the goal's order",
  early: "its turn has [|not ]come",
  undoesGoal: "that would [not ]undo a part of the goal",
  closed: "the furniture is [not ]shut",
  due: "the goal [does not need|needs] it now",
  unplaced: "it is [not ]waiting to be put in its place",
  besideUnplaced: "it would [not ]go beside something that has yet to be moved",
  unchanged: "it is [not ]waiting to be cleaned, filled, emptied or switched",
  needsFaucet: "it [does not need|needs] a faucet",
  faucet: "it has [no|a] faucet",
  destination: "[nothing|something] has yet to be put there",
  busy: "you are [not ]in the middle of something",
  partnerInSight: "your partner is [not ]in sight",
  knowsDropOff: "you [do not ]know where the drop-off is",
  goalMet: "[something|nothing] is left to do",
  holdsForFaucet: "you hold [nothing|something] that needs a faucet",
  byFaucet: "you are [not ]by a faucet",
  told: "your partner has [not ]told you that the task needs it",
  outsideTerritory: "it is [inside|outside] the rooms that you may enter",
  behindDoor: "it is [not ]behind a closed door",
  heavy: "it is [not ]too heavy for you alone",
  handsOver: "it [does not hand|hands] your partner something that they need",
  opensDoor: "it [does not open|opens] a door",
  awaited: "your partner is [not ]waiting for you there",
  asksSecret: "it [does not ask|asks] for what only your partner knows",
  uninformed: "your partner has [already told|yet to tell] you their part of the task",
  bearing: "you [do not ]have hold of a heavy object",
  pressing: "you are [not ]keeping a control pressed",
  partnerWaits: "your partner is [not ]waiting for your help",
};

/** `#` stands for a count, `%` for a share, and `@` for how long ago a fading fact happened. */
const AMOUNTS: Partial<Record<FactName, string>> = {
  distance: "the way is # metres long",
  roomSeen: "you have seen % of that room",
  searches: "you have searched that room # times",
  unseenArea: "that room has # square metres that you have not seen",
  promise: "the promise of that place for what you seek is #",
  targetsThere: "you know of # wanted objects in that room",
  partnerLooked: "your partner has searched % of it",
  partnerWasThere: "you have [not ]seen your partner in that room @",
  repeats: "you have lately done the same # times",
  news: "it tells # new things",
  saysFound: "it reports # finds",
  saysDone: "it reports # deeds",
  onward: "the drop-off is # metres further on",
  spareSeconds: "it would leave # seconds to spare",
  visited: "you have [not ]been to it @",
  partners: "you have # partners",
  heard: "you have [not ]heard a message @",
  spoke: "you have [not ]spoken @",
  carrying: "you carry # wanted objects",
  freeHands: "you have # free hands",
  freeSlots: "your container has room for # more",
  stillNeeded: "the goal still needs # things",
  timeLeft: "you have % of the time left",
  commandsSpent: "you have used % of your decisions",
  ownSteps: "you have the skills for # remaining steps",
  sought: "you have # kinds of object still to find",
  saysSecret: "it tells # secrets",
  secretsUntold: "you have # secrets still to tell",
  talkSpent: "you have used % of your budget of talk",
};

/** Facts that say what a command does better than its skill's name, with the skills whose name they replace. */
const DEEDS: readonly { fact: FactName; skills: readonly string[]; words: string }[] = [
  { fact: "saysSecret", skills: ["Talk"], words: "tell your partner what only you know" },
  { fact: "asksSecret", skills: ["Talk"], words: "ask your partner what only they know" },
  { fact: "handsOver", skills: [], words: "hand your partner what they need" },
  { fact: "awaited", skills: [], words: "help where your partner is waiting" },
];

/** Whether a test only asks that a flag be true, or that a count be above 0. */
const isPresence = (test: unknown): boolean => test === true || isDeepStrictEqual(test, { min: 1 });

const FADING_SECONDS = 30;

const said = (words: string, isSo: boolean): string =>
  words.replace(/\[([^|\]]*)\|?([^\]]*)\]/g, (_, no: string, yes: string) => (isSo ? yes : no));

function clauseFor(name: FactName, test: NonNullable<Condition[FactName]>): string {
  if (typeof test === "boolean") return said(FLAGS[name] ?? `${name} [does not hold|holds]`, test);
  const { min, max } = test as { min?: number; max?: number };
  const [bound, value] = min === undefined ? ["at most", max!] : ["at least", min];
  const isNone = max === 0 && AMOUNTS[name] !== undefined;
  const words = said(AMOUNTS[name] ?? `${name} is #`, min !== undefined)
    .replace("@", `in the last ${Math.max(1, Math.round((1 - value) * FADING_SECONDS))} seconds`)
    .replace("%", isNone ? "none" : min === 1 ? "all" : `${bound} ${Number((100 * value).toPrecision(2))}%`)
    .replace(/#( ?)/, (_, space: string) => (isNone ? (space ? "no " : "0") : `${bound} ${value}${space}`));
  return value === 1 ? words.replace(/( 1 (?:\w+ )?\w+)s\b/, "$1") : words;
}

/** Words a condition of the shape that the search produces: at most one skill, and one bound on each number. */
export function sentenceFor(kind: "avoid" | "prefer", { skill, ...facts }: Condition): string {
  const deed = DEEDS.find(
    ({ fact, skills }) =>
      isPresence((facts as Condition)[fact]) && (skill === undefined || skills.includes(`${skill}`)),
  );
  const action = deed?.words ?? (skill === undefined ? "go for something" : actionOf(`${skill}`));
  const clauses = Object.entries(facts)
    .filter(([name]) => name !== deed?.fact)
    .map(([name, test]) => clauseFor(name as FactName, test));
  const cases = clauses.length > 0 ? ` if ${new Intl.ListFormat("en-GB").format(clauses)}` : "";
  return kind === "avoid" ? `Do not ${action}${cases}.` : `Whenever you can, ${action}${cases}.`;
}
