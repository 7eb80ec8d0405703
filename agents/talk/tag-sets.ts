// The groups of tags that play one part in a clause.
import type { Token } from "./tokens.js";

export type Tag = Token["tag"];

export const setOf = (...tags: Tag[]): ReadonlySet<Tag> => new Set(tags);
export const AUXILIARIES = setOf("will", "can", "have", "be", "was", "do", "did");
/** What may stand between a subject and its verb. */
export const BEFORE_VERB = setOf(...AUXILIARIES, "not", "please", "now", "begun", "stop", "hedge", "part", "too");
export const JOINERS = setOf("and", "or", ",", ":");
export const STARTERS = setOf("but", "break", "if", "when", "retract", "wanted");
export const SUBJECTS = setOf("i", "iWill", "you", "we", "someone");
export const PREDICATES = setOf("verb", "state", "finished", "be", "was", "have", "mine", "yours");
export const INTERJECTIONS = setOf("agree", "decline", "courtesy", "wait", "ready", "confused", "unknowing", "status");
export const PREPOSITIONS = setOf("in", "on", "at", "to", "into", "onto", "from", "beside", "for", "of", "except");
