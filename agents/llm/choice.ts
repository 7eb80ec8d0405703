// Decides which of the commands in an answer the model means to give now. In doubt it takes none, since asking again
// costs one call and a wrong command may cost the episode.
import { type Mention, RANKS, type Sentence } from "./mentions.js";

export type Verdict = Mention | "none" | "undecided" | "several";

const DONE = "Done[]";

const isFirm = ({ rank, isListed }: Mention): boolean => rank >= RANKS.alone && !isListed;

/** The mentions that stand when the model's own turn ends: it may take some back, or run on into the next turn. */
function ownTurn(sentences: readonly Sentence[]): { mentions: Mention[]; ranOn: boolean; tookBack: boolean } {
  let mentions: Mention[] = [];
  let firm: Mention[] = [];
  /** How many of the mentions came before a sentence of doubt. */
  let doubted = 0;
  /** How many of the mentions came before an observation, which may as well have been recalled as invented. */
  let observed = 0;
  let hasThought = false;
  /** An observation has followed a thought. */
  let hasOutcome = false;
  let tookBack = false;
  let ranOn = false;
  for (const { kind, mentions: own } of sentences) {
    const hasActed = firm.length === 1 && (hasThought || firm[0]!.rank === RANKS.labelled);
    ranOn = kind === "thought" ? hasActed || hasOutcome : kind === "observation" && (firm.length > 0 || tookBack);
    if (ranOn) break;
    if (kind === "observation") observed = mentions.length;
    tookBack ||= kind === "correction" && firm.length > 0;
    if (kind === "correction") [mentions, firm, observed, doubted] = [[], [], 0, 0];
    if (kind === "doubt") doubted = mentions.length;
    hasOutcome ||= hasThought && kind === "observation";
    hasThought ||= kind === "thought";
    for (const mention of own) {
      mentions.push(mention);
      if (isFirm(mention)) firm.push(mention);
    }
  }
  const revised = mentions.map((mention, index): Mention => {
    if (mention.rank < RANKS.offered) return mention;
    if (index < doubted && mention.rank < RANKS.alone) return { ...mention, rank: RANKS.aside };
    // A command that was observed to run is a rival to any that follows, however it was worded.
    const wasObserved = index < observed && observed < mentions.length;
    return wasObserved ? { ...mention, rank: RANKS.labelled, isListed: false } : mention;
  });
  return { mentions: revised, ranOn, tookBack };
}

/** A label inside a list counts for less than one outside it. */
const weightOf = ({ rank, isListed }: Mention): number => (isListed && rank >= RANKS.alone ? RANKS.alone - 0.5 : rank);

/** Whether another command leaves doubt about the one that is given most firmly. */
function isRival(other: Mention, best: Mention, isAfter: boolean): boolean {
  if (other.rank < RANKS.offered || other.command === best.command) return false;
  if (weightOf(other) >= weightOf(best)) return true;
  if (best.rank === RANKS.labelled) return !isAfter && isFirm(other);
  if (best.rank === RANKS.alone) return best.command === DONE || (isAfter && other.rank === RANKS.chosen);
  return isAfter;
}

export function choose(sentences: readonly Sentence[], isCutOff: boolean): Verdict {
  const { mentions, ranOn, tookBack } = ownTurn(sentences);
  const firmest = mentions.reduce((most, each) => Math.max(most, weightOf(each)), 0);
  const place = mentions.findLastIndex((each) => weightOf(each) === firmest);
  const best = mentions[place];
  if (best?.command === undefined) return sentences.some((each) => each.mentions[0]?.command) ? "undecided" : "none";
  if (best.rank < RANKS.offered) return "undecided";
  // A final answer settles several drafts, as in heavy thinking. After just one, it may belong to an invented turn.
  const isSettled = best.isFinal && best.command !== DONE && mentions.slice(0, place).filter(isFirm).length > 1;
  if (!isSettled && mentions.some((other, index) => isRival(other, best, index > place))) return "several";
  if (tookBack && best.command === DONE) return "several";
  const later = mentions.slice(place + 1);
  if (later.some(({ command, rank }) => command === best.command && rank === RANKS.rejected)) return "undecided";
  const isLast = sentences.at(-1)!.mentions.includes(best);
  // With no word to say that it is chosen, a command must open or close the reply, and must not end the episode.
  if (best.rank === RANKS.offered && (best.command === DONE || !(isLast || best.start === 0))) return "undecided";
  if (isCutOff && !ranOn) {
    // In a reply that breaks off, a command in prose was only being considered, and "1" may be the start of "12".
    // A label in the midst of other text may be a draft, in thinking that has no markers.
    const isInForm = sentences[0]!.kind === "thought" || sentences[0]!.mentions[0]?.command === best.command;
    const isGiven =
      best.rank === RANKS.labelled ? isInForm || isLast : best.rank === RANKS.alone && isInForm && !isLast;
    if (!isGiven || best.isListed || (best.isBare && isLast)) return "undecided";
  }
  return best;
}
