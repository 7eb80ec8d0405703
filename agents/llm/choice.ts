// Decides which of the commands in an answer the model means to give now. In doubt it takes none, since asking again
// costs one call and a wrong command may cost the episode.
import { DONE, type Mention, RANKS, type Sentence } from "./mentions.js";

export type Verdict = Mention | "none" | "undecided" | "several";

interface Turn {
  /** Those that were not taken back. */
  mentions: Mention[];
  /** How many of the mentions came before a sentence of doubt. */
  doubted: number;
  /** How many came before an observation, which the model may have recalled or invented. */
  observed: number;
  /** A command was given firmly, and then taken back. */
  tookBack: boolean;
  /** The model went on to invent the next turn. */
  ranOn: boolean;
}

const isFirm = ({ rank, isListed }: Mention): boolean => rank >= RANKS.alone && !isListed;

/** The model's own turn ends at an observation that follows an action, or at a fresh thought that follows either. */
function ownTurn(sentences: readonly Sentence[], hasDrafts: boolean): Turn {
  const turn: Turn = { mentions: [], doubted: 0, observed: 0, tookBack: false, ranOn: false };
  let firm: Mention[] = [];
  let hasThought = false;
  let hasActed = false;
  let hasOutcome = false;
  for (const { kind, isAction, mentions } of sentences) {
    const only = firm.length === 1 && !hasDrafts ? firm[0] : undefined;
    // A model that thinks on after Done[] is having second thoughts, since no turn follows that.
    const isTurnOver = only && only.command !== DONE && (hasThought || only.rank === RANKS.labelled);
    if (kind === "thought" ? isTurnOver || hasOutcome : kind === "observation" && hasActed) {
      return { ...turn, ranOn: true };
    }
    if (kind === "observation") turn.observed = turn.mentions.length;
    if (kind === "doubt") turn.doubted = turn.mentions.length;
    if (kind === "correction") {
      Object.assign(turn, { mentions: [], doubted: 0, observed: 0, tookBack: turn.tookBack || firm.length > 0 });
      firm = [];
    }
    for (const mention of mentions) {
      turn.mentions.push(mention);
      if (isFirm(mention)) firm.push(mention);
    }
    hasOutcome ||= hasThought && kind === "observation";
    hasThought ||= kind === "thought";
    // A choice in prose is the action, unless it is part of a thought, which an action is still to follow.
    const isChosen = !hasThought && mentions.some(({ rank, isListed }) => rank === RANKS.chosen && !isListed);
    hasActed ||= isAction || isChosen || firm.length > 0;
  }
  return turn;
}

/** A label inside a list counts for less than one outside it. */
const weightOf = ({ rank, isListed }: Mention): number => (isListed && rank >= RANKS.alone ? RANKS.alone - 0.5 : rank);

/** Whether another command stands beside the one at `place`, which is given most firmly. */
function hasRival({ mentions, observed, tookBack }: Turn, place: number, hasDrafts: boolean): boolean {
  const best = mentions[place]!;
  const isDone = best.command === DONE;
  const drafts = mentions.slice(0, place).filter(isFirm);
  // A final answer settles several drafts. After just one, it may belong to an invented turn.
  const isSettled = (best.isFinal || hasDrafts) && !isDone && drafts.length > 1;
  const isFirstStep = drafts[0]?.command === best.command;
  const isRival = (other: Mention, index: number): boolean => {
    if (other.rank < RANKS.discussed || other.command === best.command) return false;
    if (index < observed && observed <= place) return true;
    const isAfter = index > place;
    if (other.rank < RANKS.offered || (isSettled && !isAfter)) return false;
    if (weightOf(other) >= weightOf(best)) return true;
    if (best.rank === RANKS.labelled)
      return isAfter ? isDone && other.rank >= RANKS.chosen : isFirm(other) && !isFirstStep;
    if (best.rank === RANKS.alone) return isDone || (isAfter && other.rank === RANKS.chosen);
    return isAfter;
  };
  return (tookBack && isDone) || mentions.some(isRival);
}

/**
 * In a reply that breaks off, a command in prose was only being considered, a label amid other text may be a draft in
 * thinking that has no markers, and "1" may be the start of "12".
 */
function survivesCut(best: Mention, [first]: readonly Sentence[], isLast: boolean): boolean {
  if (!isFirm(best) || (best.isBare && isLast)) return false;
  const isInForm = first!.kind === "thought" || first!.mentions[0]?.command === best.command;
  return best.rank === RANKS.labelled ? isInForm || isLast : isInForm && !isLast;
}

export function choose(
  sentences: readonly Sentence[],
  { isCutOff, hasDrafts }: { isCutOff: boolean; hasDrafts: boolean },
): Verdict {
  const turn = ownTurn(sentences, hasDrafts);
  const { mentions } = turn;
  const firmest = mentions.reduce((most, each) => Math.max(most, weightOf(each)), 0);
  const place = mentions.findLastIndex((each) => weightOf(each) === firmest);
  const best = mentions[place];
  if (best?.command === undefined) return sentences.some((each) => each.mentions[0]?.command) ? "undecided" : "none";
  if (best.rank < RANKS.offered) return "undecided";
  if (hasRival(turn, place, hasDrafts)) return "several";
  const isDone = best.command === DONE;
  const isLast = sentences.at(-1)!.mentions.includes(best);
  const isDoubted = place < turn.doubted && (best.rank < RANKS.alone || isDone);
  const isRejected = mentions
    .slice(place)
    .some(({ command, rank }) => command === best.command && rank === RANKS.rejected);
  // With no word to say that it is chosen, a command must open or close the reply.
  const isWeak = best.rank === RANKS.offered && (isDone || !(isLast || best.start === 0));
  const isCut = isCutOff && !(turn.ranOn && isFirm(best)) && !survivesCut(best, sentences, isLast);
  return isDoubted || isRejected || isWeak || isCut ? "undecided" : best;
}
