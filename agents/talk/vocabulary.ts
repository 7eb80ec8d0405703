// The words that the reader knows, apart from nouns. Each list is separated by "|", and the longest phrase wins.
import { SKILLS } from "../../sim/skills/registry.js";
import { COOPERATIVE_TAGS, COOPERATIVE_VERBS, DOOR_VERBS, LINK_VERBS, SPLIT_PHRASES } from "./cooperative-words.js";

/** Contractions and chat spellings, with the words that they stand for. Apostrophes are removed before the look-up. */
export const SPELLINGS: ReadonlyMap<string, readonly string[]> = new Map(
  `ill=i will|im=i am|ive=i have|id=i would|imma=i will|ima=i will|youll=you will|youre=you are|youve=you have|youd=you would
  |weve=we have|theyre=they are|theyve=they have|thatd=that would|itd=it would|itll=it will|thatll=that will|its=it is
  |thats=that is|theres=there is|heres=here is|wheres=where is|whats=what is|hows=how is|whos=who is|dont=do not
  |doesnt=does not|didnt=did not|isnt=is not|arent=are not|aint=is not|wasnt=was not|werent=were not|havent=have not
  |hasnt=has not|hadnt=had not|wont=will not|cant=can not|cannot=can not|couldnt=could not|shouldnt=should not
  |wouldnt=would not|neednt=need not|mustnt=must not|gonna=going to|gunna=going to|gotta=have to|wanna=want to|lemme=let me
  |u=you|ya=you|yu=you|ur=your|r=are|n=and|nd=and|em=them|da=the|rn=now|cud=could|wud=would|shud=should|wat=what|wut=what
  |idk=i do not know|dunno=i do not know|thru=through|b4=before|w=with|wit=with|cuz=because|coz=because|bc=because
  |tho=though|hav=have|cn=can|alr=already|omw=on my way|lmk=let me know|nvm=never mind|nevermind=never mind`
    .split(/\s*\|/)
    .map((entry) => entry.split("=") as [string, string])
    .map(([short, long]) => [short, long.split(" ")]),
);

const TAGS = {
  i: "i",
  you: "you",
  we: "we|lets|let us",
  me: "me|myself",
  someone: "someone|somebody",
  /** Both the subject and the tense of a claim. */
  iWill: `let me|allow me to|my plan is to|my goal is to|my subgoal is to|my next step is to|my next move is to|my task is to
    |my job is to|my next action is to|my next subgoal is to|my next task is to|my current subgoal is to|my plan|my next step
    |i think i will|i guess i will|i suppose i will|i reckon i will|think i will|guess i will|i thought i would
    |my subgoal|my next stop is|next stop|i would like to|i would be happy to|i would be glad to|i would rather`,
  will: `will|shall|plan to|planning to|plan on|planning on|intend to|about to|want to|need to|needs to|have to|has to|have got to
    |ought to|should|must|am to|had better|would better|decided to|volunteer to|trying to|aim to|might as well|may as well`,
  can: "can|could|would|may",
  have: "have|having|has|had|contains|holds",
  be: `is|are|am|be|been|being|remains|remain|sits|lies|turned out to be|turns out to be|ended up|can be found|could be found`,
  was: "was|were",
  do: "do|does",
  did: "did",
  not: `not|never|no longer|no need to|no need for|no need for you to|no point|unable to|failed to|forgot to|yet to|neither|nor|refuse to|avoid
    |no sign of|no trace of|no luck|no idea|no clue|nobody|no one|not able to|refrain from|hold off on`,
  /** Makes a clause a request. */
  please: `please|pls|plz|plx|plse|pleas|kindly|if you could|if you would|if you can|if you do not mind|if you would not mind
    |i need you to|i want you to|i would like you to|need you to|want you to|like you to|i ask you to|may i ask you to
    |can i ask you to|could i ask you to|can i get you to|could i get you to|could i trouble you to|i am asking you to|why do not you
    |how about you|what about you|i suggest you|i suggest that you|i recommend you|i recommend that you|i propose that you
    |i propose you|i request that you|feel free to|be sure to|make sure to|make sure you|remember to|do not forget to
    |would you mind|do you mind|any chance you could|any chance you can|do you think you could|do you think you can
    |your job is to|your task is to|your next task is to|i was hoping you could|i was wondering if you could
    |i wonder if you could|i was wondering whether you could|i wonder whether you could|i would ask you to|maybe you could
    |maybe you can|perhaps you could|perhaps you can|would you like to|do you want to|do me a favour and|do me a favor and
    |best if you|efficient if you|great if you|helpful if you|help if you|appreciate it if you|grateful if you|be so kind as to
    |be kind enough to|help me|i will let you|i will need you to`,
  /** Makes what follows in the sentence, up to a `but`, something that is not known for sure. */
  hedge: `maybe|might|perhaps|probably|possibly|possible|presumably|likely|apparently|supposedly|supposed|suppose|hypothetically
    |if so|if not|otherwise|in that case|imagine|pretend|think|thought|believe|believed|guess|reckon|assume|assumed|assuming|expect|expected|expecting|suspect|doubt
    |wonder|wondering|whether|hope|hoping|hoped|hopefully|wish|sworn|not sure|unsure|not certain|bet|said|says|say|told|mentioned
    |claimed|heard|usually|normally|typically|often|sometimes|used to|seems|seem|appears|almost|nearly|tried to|attempted to|meant to
    |wanted to|for example|either|considering|considered|dreamt|dreamed|yesterday|tomorrow|last week|last time|goal|goals
    |task is|task says|instruction|instructions|objective|we need|we want|we still need|remaining tasks|to do list|todo|i meant to|prob|probs|prolly
    |unlikely|barely|hardly|scarcely|rarely|seldom|allegedly|reportedly|seemingly|potentially|conceivably|theoretically|ideally
    |preferably|originally|formerly|generally|unsuccessfully`,
  /** Starts a clause that is a condition, and makes the rest of the sentence depend on it. */
  if: "if|unless|in case|provided|only if|as long as",
  /** Starts a clause that says when, and tells nothing itself. */
  when: "when|once|after|before|until|till|as soon as|whenever|let me know if|tell me if|see if|check if|rather than|instead of",
  wh: "where|what|which|who|how|why|whereabouts|any sign of|any luck|any idea|any update|any news|any progress",
  but: "but|however|though|although|whereas|yet again",
  break: "so|because|since|while|whilst|meanwhile|in the meantime|therefore|as i|as you",
  and: "and|then|plus|as well as|along with|after that|afterwards|followed by|and then",
  or: "or",
  in: "in|inside|within|inside of|around|throughout|through",
  on: "on|on top of|atop|upon|over",
  at: "at|by|near|under|underneath|behind|beneath|outside|in front of|close to",
  to: "to|towards|toward|over to|back to",
  into: "into",
  onto: "onto",
  from: "from|out of|off|off of",
  beside: "next to|beside|alongside",
  for: "for",
  of: "of",
  except: "except|apart from|other than|besides|without|about|like|with|than",
  there: "there",
  here: "here|this room",
  nothing: `nothing|nothin|nada|zilch|came up empty|no luck in|no targets|no target objects|no objects|no items|no relevant items
    |no relevant objects|no goal objects`,
  anything: "anything|any targets|any target objects",
  /** Says that a place has been searched, or that a thing has been dealt with. */
  finished: `done|finished|complete|completed|clear|cleared|all clear|sorted|covered|handled|taken care of|dealt with|all set
    |a bust|a dead end`,
  mine: "mine",
  yours: "yours|all yours",
  /** Says that the work is under way. */
  begun: "started|begun|began|halfway through|in the middle of|busy",
  part: "part of|half of|half|some of|partly|partially|most of|a bit of",
  now: "now",
  too: "too|as well",
  /** Takes back what was just said. */
  retract: `never mind|scratch that|no wait|wait no|actually no|forget that|forget it|ignore that|cancel that|i mean|i meant|strike that
    |disregard that|just kidding|jk|forget what i said about|belay that`,
  agree: `ok|okay|k|kk|okey|yes|yeah|yep|yup|sure|alright|all right|agreed|i agree|roger|roger that|copy that|got it
    |sounds good|of course|no problem|understood|acknowledged|certainly|deal|fine|noted|good idea|great idea|good plan|gotcha`,
  decline: "no|nope|nah|no way|no can do",
  wait: `wait|wait for me|hold on|hang on|hold up|one sec|one second|one moment|just a sec|just a second|just a moment
    |give me a sec|give me a second|give me a moment|give me a minute|stay there|stay put|stay where you are|stand by`,
  ready: "ready|carry on|you can continue|resume|keep going",
  stop: "stop|quit|stopping|stopped",
  confused: "i did not understand|i do not understand|what do you mean|come again|say that again|huh",
  unknowing: "i do not know",
  need: "need|needs|help|assistance|anything else",
  status: "status|progress|update|plan|plans|up to|going on",
  courtesy: `hi|hello|hey|hiya|yo|howdy|greetings|good morning|good afternoon|good evening|bye|goodbye|see you later|cheers|thanks|thank you
    |thx|ty|thanx|tysm|good job|great job|nice job|well done|good work|great work|nice work|nice one|great|perfect|awesome|excellent
    |nice|cool|brilliant|sorry|i am sorry|i apologize|i apologise|apologies|my bad|my mistake|excuse me|pardon|good luck
    |you are welcome|appreciate it|appreciated|lol|haha|oops|woops|whoops|how are you`,
  /** Words that change nothing. So does any unknown word that ends in "ly". */
  filler: `just|already|also|still|yet|first|next|later|soon|again|ago|even|ever|right|well|oh|ah|um|uh|hmm|anyway|anyways|btw|fyi|brb
    |note|correction|so far|for now|for me|right now|right away|at last|at once|asap|real quick|quick|up|down|out|back|away|all over
    |both of|all of|each of|rest of|the rest of|instead|indeed|very|quite|able to|manage to|managed to|happen to|happened to|try to
    |try and|go ahead and|go ahead|proceed to|continue to|continue|happy to|glad to|willing to|going to be|mind|somewhere|together
    |sitting|lying|laying|resting|standing|waiting|hiding|hidden|draped|perched|tucked|situated|present|visible|available
    |let me know|let you know|just so you know|so you know|just to let you know|to let you know|for your information|heads up
    |by the way|as requested|as you asked|as planned|like you said|like you asked|as agreed|you know what|you know
    |omg|wow|phew|yay|ooh|aha|ugh|dude|mate|buddy|happy to say|glad to say|pleased to say|believe it or not|in case it helps
    |on second thought|on second thoughts|for what it is worth|in fact|after all|as promised|guess what|turns out|it turns out|good news|i am afraid|i can confirm that|i can confirm|happy to report that
    |pleased to report that|if possible|if that is ok|if that is okay|if that is all right|if that is alright|if you like
    |if you want|if you have time|if you have a moment|if you are free|if it is not too much trouble|if you get a chance
    |when you can|when you get a chance|when you have a moment|that|target|targets|object|objects|item|items|following|namely`,
} as const;

export type WordTag = keyof typeof TAGS | keyof typeof COOPERATIVE_TAGS;

/** What a verb says is done. `skill` stands for the verb of any skill. */
export type Act = "find" | "search" | "go" | "take" | "hold" | "put" | "leave" | "handle" | "skip" | "ensure" | "skill";

/** Each verb in its base form, followed by any irregular past forms. */
const VERBS: Readonly<Record<Exclude<Act, "skill">, string>> = {
  find: `find found|see saw seen|spot|locate|discover|notice|identify|observe|detect|come_across came_across|stumble_on
    |stumble_upon|stumble_across|get_eyes_on got_eyes_on|have_eyes_on|track_down|encounter`,
  search: `search|explore|check|check_out|look|look_over|inspect|scan|sweep swept|scout|scour|comb|survey|examine|investigate|try tried
    |have_a_look had_a_look|take_a_look took_a_look taken_a_look|have_a_good_look had_a_good_look|have_a_quick_look had_a_quick_look
    |take_a_quick_look took_a_quick_look|take_a_peek took_a_peek|peek|go_through went_through gone_through been_through|rummage
    |poke_around|hunt|complete_my_search_of|finish_my_search_of|complete_the_search_of|complete_a_search_of
    |complete_my_exploration_of|recheck|double_check`,
  go: `go went gone|head|walk|come came|move_on|run_to|proceed|visit|return_to|navigate|pop_over|pop_into|swing_by|get_to
    |get_back_to|make_my_way|make_your_way|enter`,
  take: `take took taken|get got gotten|pick|grab|fetch|collect|retrieve|bring brought|carry carried|move|transport|deliver|gather
    |relocate|grasp|snag|nab|run ran|haul|transfer|shift|return|rearrange|acquire|obtain|scoop`,
  hold: "hold held",
  put: "put put|place|set set|drop|drop_off|stick stuck|store|stow|throw threw thrown|toss|pop|lay laid|deposit|stash|chuck|shove",
  leave: "leave left",
  handle: `handle|take_care_of took_care_of|deal_with dealt_with|cover|work_on|focus_on|concentrate_on|see_to saw_to seen_to|sort
    |tackle|attend_to|start_with|start_on|begin_with|finish|claim|take_over took_over|take_on|take_responsibility_for|prioritize
    |prioritise|look_after|tidy tidied|manage|do_with done_with finished_with|call_dibs_on|get_started_on`,
  skip: `skip|ignore|forget forgot|forget_about|cancel|disregard|drop_the_search_for`,
  ensure: "ensure|make_sure",
};

/** Verbs that mean something only after "do not": "Don't bother with the book." */
const NEGATED_VERBS = "touch|bother|bother_with|worry_about|trouble_yourself_with|revisit|reach";

/** Phrases that say what the speaker is on its way to. */
const UNDER_WAY = { go: "on my way|off to|en route|headed", handle: "dibs on|dibs" } as const;

export interface Verb {
  readonly act: Act | "touch" | "link" | keyof typeof COOPERATIVE_VERBS;
  /** `either` is a base form that is also a past, such as "put". */
  readonly form: "base" | "past" | "either" | "ing" | "third";
  readonly skill?: string;
}

/** What a phrase means. `state` names the skill whose result it describes: "clean", "full". */
export interface Entry {
  readonly tag: WordTag | "verb" | "state";
  readonly verb?: Verb;
  readonly state?: string;
}

export const phrasesIn = (list: string): string[] => list.split(/\s*\|/);

/** "grab" gives "grabb", and "move" gives "mov". */
function stemOf(word: string): string {
  if (/^[^aeiou]+[aeiou][bgmnpt]$/.test(word) || word === "transfer") return word + word.at(-1);
  return word.replace(/(?<!e)e$/, "");
}

function addVerb(
  entries: Map<string, Entry>,
  base: string,
  pasts: readonly string[],
  meaning: Omit<Verb, "form">,
): void {
  const [head, ...rest] = base.split(" ") as [string, ...string[]];
  const phrase = (word: string): string => [word, ...rest].join(" ");
  const add = (words: string, form: Verb["form"]): void => {
    if (!entries.has(words)) entries.set(words, { tag: "verb", verb: { ...meaning, form } });
  };
  add(base, pasts.includes(base) ? "either" : "base");
  const regular = head.replace(/(?<=[^aeiou])y$/, "i");
  for (const past of pasts.length > 0 ? pasts : [phrase(`${stemOf(regular)}ed`)]) add(past, "past");
  add(phrase(`${stemOf(head)}ing`), "ing");
  add(phrase(/(?:[sxo]|[cs]h)$/.test(head) ? `${head}es` : `${head}s`), "third");
}

/** The skills that are spoken of only in tasks with `briefing.cooperation`. Elsewhere "carry" and "give" are plain verbs. */
export const COOPERATIVE_SKILLS: ReadonlySet<string> = new Set(["Press", "Release", "Give", "Carry"]);

function addVerbs(entries: Map<string, Entry>, list: string, meaning: Omit<Verb, "form">): void {
  for (const forms of phrasesIn(list)) {
    const [base, ...pasts] = forms.split(" ").map((form) => form.replaceAll("_", " "));
    addVerb(entries, base!, pasts, meaning);
  }
}

function cooperativeEntries(): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const [tag, list] of Object.entries(COOPERATIVE_TAGS) as [WordTag, string][])
    for (const phrase of phrasesIn(list)) entries.set(phrase, { tag });
  for (const [form, list] of Object.entries(LINK_VERBS) as [Verb["form"], string][])
    for (const phrase of phrasesIn(list)) entries.set(phrase, { tag: "verb", verb: { act: "link", form } });
  for (const [act, list] of Object.entries(COOPERATIVE_VERBS) as [Verb["act"], string][])
    addVerbs(entries, list, { act });
  for (const [skill, list] of Object.entries(DOOR_VERBS)) addVerbs(entries, list, { act: "skill", skill });
  return entries;
}

function buildEntries(): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const { name: skill, words } of SKILLS.values()) {
    if (!words.verb || COOPERATIVE_SKILLS.has(skill)) continue;
    addVerb(entries, words.verb.toLowerCase(), words.past ? [words.past.toLowerCase()] : [], { act: "skill", skill });
    for (const synonym of words.synonyms ?? []) addVerb(entries, synonym.toLowerCase(), [], { act: "skill", skill });
    for (const word of words.adjectives ?? [])
      entries.set(word.toLowerCase(), { tag: "state", ...entries.get(word.toLowerCase()), state: skill });
  }
  for (const [tag, list] of Object.entries(TAGS) as [WordTag, string][])
    for (const phrase of phrasesIn(list)) if (!entries.has(phrase)) entries.set(phrase, { tag });
  for (const [act, list] of Object.entries(UNDER_WAY) as [Act, string][])
    for (const phrase of phrasesIn(list)) entries.set(phrase, { tag: "verb", verb: { act, form: "ing" } });
  for (const [act, list] of Object.entries({ ...VERBS, touch: NEGATED_VERBS }) as [Verb["act"], string][])
    addVerbs(entries, list, { act });
  entries.set("doing", { tag: "verb", verb: { act: "handle", form: "ing" } });
  return entries;
}

export interface Vocabulary {
  readonly entries: ReadonlyMap<string, Entry>;
  /** Every start of a phrase, so that a look-up knows when to stop. */
  readonly starts: ReadonlySet<string>;
  /** Every word of every phrase. */
  readonly words: ReadonlySet<string>;
}

export function startsOf(phrases: Iterable<string>): Set<string> {
  const starts = new Set<string>();
  for (const phrase of phrases) {
    const words = phrase.split(" ");
    for (let length = 1; length <= words.length; length++) starts.add(words.slice(0, length).join(" "));
  }
  return starts;
}

const built = new Map<boolean, Vocabulary & { skills: number }>();

/** Built on first use, and again when a plugin has added a skill. */
export function vocabulary(isCooperative = false): Vocabulary {
  if (built.get(isCooperative)?.skills !== SKILLS.size) {
    const entries = new Map([...buildEntries(), ...(isCooperative ? cooperativeEntries() : [])]);
    if (isCooperative) for (const phrase of phrasesIn(SPLIT_PHRASES)) entries.delete(phrase);
    const words = new Set([...entries.keys()].flatMap((phrase) => phrase.split(" ")));
    built.set(isCooperative, { entries, starts: startsOf(entries.keys()), words, skills: SKILLS.size });
  }
  return built.get(isCooperative)!;
}
