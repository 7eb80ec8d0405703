// What the words around a command say of it: that the model chooses it, rejects it, or only speaks of it.

/**
 * "aside" is a command that is past, hypothetical, quoted, someone else's, or planned for later. "discussed" is one
 * that no word speaks for or against, and "offered" one that is put forward without being plainly chosen.
 */
export type Stance = "rejected" | "aside" | "discussed" | "offered" | "chosen";

const anyOf = (words: string): RegExp => new RegExp(String.raw`(?<![\p{L}_])(?:${words})(?![\p{L}_])`, "iu");

const NEGATION = new RegExp(
  `${
    anyOf(
      String.raw`not|no|never|nor|neither|cannot|\p{L}{2,6}n'?t(?<=n't|dont|cant|wont)|avoid(?:ing)?|without|instead of|rather than|(?:better|worse) than|over|against|too \p{L}{2,12}|premature|wrong|mistake|doubt|hardly|skip|reject(?:ed|ing)?|ruled? out|unable|pointless|useless|nicht|kein\p{L}{0,2}|pas|non|não|niet|nie|не|нельзя`,
    ).source
  }|不|没|别|未|ない|ません|않`,
  "iu",
);
const PAST_OR_HYPOTHETICAL = anyOf(
  "already|previous(?:ly)?|earlier|last|finished|prior|ago|so far|history|recap|was|were|had|did|done|tried|used|ran|chose|gave|called|issued|executed|performed|completed|attempted|considered|thought about|doing|could|might|may|maybe|perhaps|possibl[ey]|consider(?:ing)?|tempt(?:ed|ing)|alternative(?:s|ly)?|either|whether|or|one option|another|options|candidates?|available|normally|usually|before|until|such as|like(?<!(?:would|'d) like)|e\\.g|examples?|format",
);
/** Words of condition or quotation. Commands after one count as "aside", up to a word such as "but" or "so". */
const CONDITION_OR_QUOTE = anyOf(
  "if|once|when(?:ever)?|unless|suppose|assuming|otherwise|in case|as soon as|after(?:wards?)?(?! (?:consider|weigh|review|analy|think|careful))|later|then|eventually|finally|subsequently|followed by|following that|at the (?:very )?end|final step|future|next (?:turn|time)|so that|so (?:I|we) can|said|says?(?<!(?:I|'ll|'d|will) say)|told|tells?|ask(?:s|ed)|suggest(?:s|ed)|wrote|wants|instructions?|wenn|danach|dann|si|luego|después|puis|ensuite|если|потом|затем",
);
const CJK_CONDITION = /如果|然后|之后|以后|最后|已经|後で|もし/;
const OTHER_AGENT = anyOf("partner|teammate|he|she|they|agent[ _]?\\d");
const CHOICE = anyOf(
  "(?:I|we|you)(?:'ll|'d|'m going|(?:'m| am) (?:calling|using|issuing)| (?:\\p{L}{2,9} )?(?:will|shall|should|must|would|need|have to|am going|want to|pick|call|use))|let(?:'s| us| me)|choos(?:e|ing)|select(?:ing)?|go(?:ing)? with|decided?|recommend|prefer|best|(?:action|command|answer|choice|move|step|decision|option|thing to do) (?:is|will be|should be|would be)|time (?:to|for)|now|first|^ ?(?:use|call|try|run|execute|executing|calling|start)|wähle|elijo|choisis|scelgo|escolho|выбираю",
);
const CJK_CHOICE = /(?:选择|执行|我要|我将) ?$/;
/** Words that may stand between a phrase of choice ("I will") and the command without changing the meaning. */
const FILLERS = new Set(
  `to the a an my is be would will next now first just simply therefore go ahead and with by start begin proceed use using
  call calling issue give run try do take execute perform choose select say send action command option move step choice
  here right course of thing that it safely clearly i think believe ich`.split(/\s+/),
);
const INTRODUCTION = /(?:^|[:(,—–-]|\b(?:with|using|via|by|is|I can(?: use| call)?)) ?$/;
const CONCLUSION = anyOf(
  "but|however|therefore|thus|hence|so(?! that| far| (?:I|we) can)|for now|right now|instead(?! of)",
);
const CLAUSE_START = /[;—–]|(?:,| and| -) (?=(?:I|we|let|the|my|it|now)\b)|，/i;
const REASON = /^(?:since|as|because|given)\b[^,]{0,200},/i;

const VERB = String.raw`^[\s,)]{0,4}(?:(?:which|that|command|action|option|also|still|just|now|here|really|probably) ){0,2}`;
const REJECTED_AFTER = new RegExp(
  String.raw`^[\s,(:—–-]{0,4}(?:no\b(?! \w)|nope|not (?:yet|now|possible|needed)|too \w|wrong|invalid|rejected|refused|failed|already|❌|✗)|${VERB}(?:(?:is|are|was|would|will|does|did|can|could|should|must|has|seems|makes|might|may)(?:n't|not| not| no| never|(?: be)?(?: \w{1,9})? (?:too|premature|wrong|pointless|useless|impossible|unnecessary|invalid|refused|already|out|a (?:mistake|waste|bad)|fail|waste))\b|won't|can't|fail|wastes)|^\s{0,2}[はも]?(?:还|まだ|不|太)|^ (?:ist|wäre|es|sería|est|serait) (?:\S{1,9} )?(?:zu|nicht|demasiado|trop)`,
  "i",
);
const ASIDE_AFTER = new RegExp(
  String.raw`^[\s,(:—–-]{0,4}(?:\?|(?:or|vs|if|only|once|when|unless|after|later|earlier|previous(?:ly)?|last|done|next turn|as soon as|at the (?:very )?end|eventually)\b)|^\s{0,2}/|${VERB}(?:was|were|had|did|found|gave|took|showed|came|comes|follows|can wait|has (?:been|to wait)|is for|could|might|may|[a-z]{2,12}ed)\b`,
  "i",
);
const CHOSEN_AFTER = new RegExp(
  String.raw`${VERB}(?:(?:is|seems|looks|would be|will be|should be|remains)(?: \w{1,9}){0,3} (?:best|right|correct|good|better|sensible|logical|obvious|choice|answer|way to go)|makes(?: \w{1,5}){0,2} sense|it is|wins|(?:first|now|next)(?! (?!because|since|and|to|as)))\b`,
  "i",
);
const PREDICATE = new RegExp(
  String.raw`^(?= )${VERB}(?!plus|this|unless)(?:is|are|would|will|can|should|must|has|[a-z]{2,12}s)\b`,
  "i",
);
const JOINING = /^[\s,;]{0,3}(?:and )?$/;
const SEQUEL = /^\s{0,2}(?:->|→|=>)|\b(?:to|and|and \w{1,8}) $/;
const OBJECTION = anyOf(
  "but(?! (?:not|I (?:will|'ll) (?:not|then)))|however|(?:al)?though|except|later|eventually|afterwards?",
);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];

/** "I will use X" chooses X, and "I will find it and call X" does not. */
function isChosenBy(clause: string): boolean {
  const parts = clause.split(CHOICE);
  return (parts.length > 1 && wordsOf(parts.at(-1)!).every((word) => FILLERS.has(word))) || CJK_CHOICE.test(clause);
}

/** The stances of the commands in one sentence. `gaps` are the words before, between and after them. */
export function stancesIn(gaps: readonly string[], partners: readonly string[], isLabelled: boolean): Stance[] {
  let isConditional = false;
  let previous: Stance | undefined;
  const stanceOf = (before: string, after: string, isLast: boolean): Stance => {
    const parts = before.split(CONCLUSION);
    const conclusion = parts.at(-1)!;
    const clause = conclusion.replace(REASON, "").split(CLAUSE_START).at(-1)!;
    if (parts.length > 1) isConditional = false;
    isConditional ||= CONDITION_OR_QUOTE.test(conclusion) || CJK_CONDITION.test(conclusion);
    const isAnothers = OTHER_AGENT.test(clause) || wordsOf(clause).some((word) => partners.includes(word));
    if (NEGATION.test(clause) || REJECTED_AFTER.test(after)) return "rejected";
    if (isConditional || isAnothers || PAST_OR_HYPOTHETICAL.test(clause) || gaps.at(-1)!.endsWith("?")) return "aside";
    if (previous && JOINING.test(before)) return previous;
    if (previous && SEQUEL.test(before) && !CHOICE.test(clause)) return "aside";
    if (!isLabelled && isLast && OBJECTION.test(after.split(/\b(?:and|then)\b/)[0]!)) return "aside";
    if (CHOSEN_AFTER.test(after)) return "chosen";
    if (ASIDE_AFTER.test(after)) return "aside";
    if (PREDICATE.test(after)) return "discussed";
    const isConcluded = parts.length > 1 && wordsOf(conclusion).length === 0;
    if (isChosenBy(clause) || isConcluded) return "chosen";
    return INTRODUCTION.test(clause) || (isLabelled && !previous && !SEQUEL.test(before)) ? "offered" : "discussed";
  };
  return gaps.slice(1).map((after, index) => {
    previous = stanceOf(gaps[index]!, after, index === gaps.length - 2);
    return previous;
  });
}

const PLAIN_ENDING =
  /^[\s,.!;)(—–-]{0,4}(?:now[\s,.!]{0,2})?(?:$|(?:because|since|as(?! soon)|to (?:finish|end|complete|signal)|is the (?:best|right|correct)|it is)\b)/i;

/** Whether a clause only chooses a command. Any word outside FILLERS could change its meaning, so none may appear. */
export function isPlainChoice(before: string, after: string): boolean {
  const clause = before.split(CONCLUSION).at(-1)!.replace(REASON, "").split(CLAUSE_START).at(-1)!;
  return wordsOf(clause.split(CHOICE).join(" ")).every((word) => FILLERS.has(word)) && PLAIN_ENDING.test(after);
}

const ASIDE_HEADING = anyOf(
  "previous(?:ly)?|earlier|last|past|history|so far|recap|already|tried|did|done|examples?|e\\.g|like|such as|options|alternatives?|candidates|considered|could|rejected|(?:not|never|\\p{L}{2,5}n't) (?:use|do|call|choose|say|give)|avoid|if|once|otherwise|fallback|then|later|after (?:that|this|it)|afterwards?|next steps|future|said|says",
);

/** Whether a heading, such as "Previous steps:" or "If that fails:", makes the commands below it "aside". */
export const isAsideHeading = (heading: string): boolean =>
  ASIDE_HEADING.test(heading.split(CONCLUSION).at(-1)!.replace(REASON, ""));

/** A sentence that, if it names no command, casts doubt on one that was chosen in prose. */
export const DOUBT = /^(?:but|however|yet|though|unfortunately|hmm|or|maybe|perhaps)\b|\b(?:instead|is better)\b/i;

/** A sentence that takes back what was chosen before it. */
export const CORRECTION =
  /^(?:(?:but|oh|hmm{1,3}|ah|no),? )?(?:wait(?:[,.!…:—-]| no| -)|actually\b|no[,.!]|nope\b|oops\b|hmm{1,3},? but|sorry,|hold on|correct(?:ion|ed)\b|revised\b|scratch that|never ?mind|on (?:second thought|reflection)|I changed? my mind|let me (?:re|think again)|but (?:first|let me|maybe|no\b)|instead,)/i;

/** A sentence that, if it names no command, rejects the one before it. */
export const REJECTION =
  /^(?:however, |but )?(?:that|this|it)(?:'s| is| would be| would| will| was)? (?:too (?:early|soon|far)|wrong|premature|a mistake|fail|(?:not|won't) (?:work|right|possible))/i;
