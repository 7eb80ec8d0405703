// Decides which of the commands in an answer the model means to give now. When in doubt it picks none, since asking
// again costs one call and a wrong command may cost the episode.
import { DONE, type Mention, RANKS, type Sentence } from "./mentions.js";

export type Verdict = Mention | "none" | "undecided" | "several";

interface ModelTurn {
  /** The mentions of commands that the model did not take back. */
  mentions: Mention[];
  /** How many of the mentions came before a sentence of doubt. */
  doubted: number;
  /** How many mentions came before an observation, which the model may have recalled or invented. */
  observed: number;
  /** A command was given firmly, and then taken back. */
  tookBack: boolean;
  /** The model kept writing, and invented the next turn. */
  ranOn: boolean;
  /** The model set its reasoning apart, with a label such as "Thought:". */
  hasThought: boolean;
}

const isFirm = ({ rank, isListed }: Mention): boolean => rank >= RANKS.alone && !isListed;

/** Reads the model's own turn, which ends at an observation after an action, or at a new thought after either. */
function ownTurn(sentences: readonly Sentence[], hasDrafts: boolean): ModelTurn {
  const turn: ModelTurn = { mentions: [], doubted: 0, observed: 0, tookBack: false, ranOn: false, hasThought: false };
  let firm: Mention[] = [];
  let hasActed = false;
  let hasOutcome = false;
  for (const { kind, isAction, isThought, mentions } of sentences) {
    const { hasThought } = turn;
    const only = firm.length === 1 && !hasDrafts ? firm[0] : undefined;
    // A thought after Done[] is the model reconsidering, not a new turn, since no turn follows Done[].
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
    turn.hasThought ||= isThought;
    // A choice made in prose counts as the action, unless it is inside a thought: then the action is still to come.
    const isChosen = !turn.hasThought && mentions.some(({ rank, isListed }) => rank === RANKS.chosen && !isListed);
    hasActed ||= isAction || isChosen || firm.length > 0;
  }
  return turn;
}

/** A mention's rank, lowered inside a list, where models often only enumerate their options. */
const weightOf = ({ rank, isListed }: Mention): number => (isListed && rank >= RANKS.alone ? RANKS.alone - 0.5 : rank);

/** Whether another command competes with the highest-ranked mention, at `place`, and makes the reply ambiguous. */
function hasRival({ mentions, observed, tookBack, hasThought }: ModelTurn, place: number, hasDrafts: boolean): boolean {
  const best = mentions[place]!;
  const isDone = best.command === DONE;
  const drafts = mentions.slice(0, place).filter(isFirm);
  // A final answer after several drafts is the model's decision. After just one, it may be an invented turn.
  const isSettled = (best.isFinal || hasDrafts) && !isDone && drafts.length > 1;
  const isFirstStep = drafts[0]?.command === best.command;
  // A model may write out a whole plan and label only its last step. A list of options would include the one chosen.
  const isNew = mentions.findIndex(({ command }) => command === best.command) === place;
  const mayEndList = (best.isFinal || best.isListed) && isNew && !hasDrafts;
  const mayBeEarlierStep = (other: Mention): boolean =>
    (isDone && !hasThought && (other.isListed || other.rank === RANKS.chosen)) || (mayEndList && other.isListed);
  const isRival = (other: Mention, index: number): boolean => {
    if (other.rank < RANKS.discussed || other.command === best.command) return false;
    if (index < observed && observed <= place) return true;
    const isAfter = index > place;
    if (other.rank < RANKS.offered || (isSettled && !isAfter)) return false;
    if (weightOf(other) >= weightOf(best)) return true;
    if (best.rank === RANKS.labelled)
      return isAfter
        ? isDone && other.rank >= RANKS.chosen
        : (isFirm(other) && !isFirstStep) || mayBeEarlierStep(other);
    if (best.rank === RANKS.alone) return isDone || (isAfter && other.rank === RANKS.chosen);
    return isAfter;
  };
  return (tookBack && isDone) || mentions.some(isRival);
}

/**
 * Whether a command can be trusted although the reply was cut off. A command in prose was only being considered, a
 * labelled one amid other text may be a draft in unmarked thinking, and "1" may be the start of "12".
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
  // A command that no word marks as chosen is accepted only at the very start or end of the reply.
  const isWeak = best.rank === RANKS.offered && (isDone || !(isLast || best.start === 0));
  const isCut = isCutOff && !(turn.ranOn && isFirm(best)) && !survivesCut(best, sentences, isLast);
  return isDoubted || isRejected || isWeak || isCut ? "undecided" : best;
}
