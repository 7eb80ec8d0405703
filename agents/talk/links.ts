// Reads what a control works: "The blue button opens the door", "Press it to open the door", "It does nothing".
import { type Clause, tokensIn } from "./clauses.js";
import type { Thing } from "./listener.js";
import type { Reading } from "./reading.js";

/** The rooms, furniture, doors and controls that a clause names. */
export function fixturesIn({ references }: Reading, clause: Clause): Thing[] {
  return tokensIn(clause).flatMap(({ mention }) => {
    const things = mention ? references.resolve(mention, {}, true) : [];
    return things.length === 1 && things[0]!.sort !== "room" ? things : [];
  });
}

/** In "it opens the office", the room stands for its door. */
function doorsOfRoom({ references, listener }: Reading, { verb, after: [object] }: Clause): Thing[] {
  const [room] = verb && object?.mention?.sort === "room" ? references.resolve(object.mention) : [];
  return [...listener.things.values()].filter(({ rooms }) => room && rooms?.includes(room.name));
}

/** Whether a clause's verb can say what a control does to something. */
function hasLinkVerb({ verb, tags, before, after }: Clause): boolean {
  // "It holds the door open", "It is for the door", "red button = door" and "red button -> door"
  const isPair = /^(?:thing (?:be|to|:) thing|thing be for thing)$/.test(
    [...before, ...after].map(({ tag }) => tag).join(" "),
  );
  if (!verb) return isPair || (tags.has("have") && tags.has("state"));
  return (
    verb.act === "link" ||
    /^(?:Open|PowerOn|PowerOff)$/.test(verb.skill ?? "") ||
    (verb.act === "hold" && tags.has("state"))
  );
}

/** Reads a sure clause as a link. Returns false if it is none. `previous` and `next` are its neighbours in the sentence. */
export function readLink(
  reading: Reading,
  clause: Clause,
  previous: Clause | undefined,
  next: Clause | undefined,
): boolean {
  const { tags, isNegated, verb } = clause;
  if (tags.has("i") || tags.has("you") || tags.has("we") || tags.has("please")) return false;
  const named = fixturesIn(reading, clause);
  const [own, fixtures] = [named.filter((each) => each.isControl), named.filter((each) => !each.isControl)];
  const targets = fixtures.length > 0 ? fixtures : doorsOfRoom(reading, clause);
  const say = (control: Thing, target?: Thing): void => {
    reading.say({ kind: "link", subject: control.name, ...(target && { target: target.name }) });
    reading.references.note([control]);
  };
  // "It did nothing" is only what the speaker saw.
  if (tags.has(isNegated ? "anything" : "nothing") && !tags.has("did") && own.length > 0 && targets.length === 0) {
    if (!clause.subject && clause.tense !== "past") for (const control of own) say(control);
    return true;
  }
  if (!hasLinkVerb(clause) || targets.length !== 1) return false;
  const isPurpose = clause.links.at(-1)?.text === "to";
  const isOrder = clause.subject !== undefined && verb?.form !== "third";
  if (isOrder && !isPurpose) return false;
  // "Pressing it | opens the door", and "The door opens | while someone holds it".
  const isConditional = /^(?:if|when)$/.test(previous?.link ?? "") && clause.tense === "future";
  const cause =
    clause.subject || isConditional
      ? previous
      : verb?.form === "third" && /^(?:when|break)$/.test(next?.link ?? "") && next;
  const isSure = cause && !cause.isNegated && !cause.tags.has("or") && cause.verb?.act !== "release";
  const controls = own.length > 0 || !isSure ? own : fixturesIn(reading, cause).filter((each) => each.isControl);
  if (controls.length === 0) return false;
  // From one who cannot know the link, "press it to open the door" is a guess.
  const { observation, speaker } = reading.listener;
  const isGuess = (isPurpose || isConditional) && !observation?.briefing.cooperation?.linkInformants.includes(speaker);
  if (!isNegated && !isGuess) for (const control of controls) say(control, targets[0]);
  return true;
}
