// What to do when a server refuses a field of a request: drop one that Cohabit added, or use a field's other name.
import type { FieldChanges } from "../../sim/replay/format.js";
import type { Body } from "./chat.js";

/** OpenAI's reasoning models take only the second name for the token cap, and some other servers only the first. */
const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ["max_tokens", "max_completion_tokens"],
  ["max_completion_tokens", "max_tokens"],
]);
/** Tells a refusal of the token cap's name from a refusal of its value, which another name would not mend. */
const UNKNOWN_FIELD = /unsupported|not (?:supported|permitted|allowed)|unknown|unrecogni[sz]ed|unexpected|deprecated/i;

export function withChanges(body: Body, changes: FieldChanges): Body {
  const fields = Object.entries(body).flatMap(([field, value]) => {
    const name = Object.hasOwn(changes, field) ? changes[field] : field;
    return name ? [[name, value]] : [];
  });
  return Object.fromEntries(fields);
}

/** Where a refusal mentions a field, or -1. It matches spellings such as maxTokens, but not the model seed-1.6. */
function placeOfMention(refusal: string, field: string): number {
  const spelling =
    field === "response_format" ? "(?:response|json)[_ ]?(?:format|schema)" : field.replaceAll("_", "_?");
  return refusal.search(new RegExp(`(?<![\\w/-])${spelling}(?![\\w-])`, "i"));
}

/**
 * The next change to try, after `made`, for the text of a refusal. Only the `added` fields may be dropped.
 * A refusal may quote the whole request after its cause, so only the first field that it mentions is changed.
 */
export function changeFor(
  refusal: string,
  body: Body,
  added: readonly string[],
  made: FieldChanges,
): FieldChanges | undefined {
  const renamable = [...OTHER_NAMES].filter(
    ([field, other]) => field in body && !(other in body) && UNKNOWN_FIELD.test(refusal),
  );
  const [first] = [...added.map((field) => [field, null] as const), ...renamable]
    .map(([field, name]) => ({ field, name, place: placeOfMention(refusal, field) }))
    .filter(({ field, place }) => place >= 0 && !(field in made))
    .sort((a, b) => a.place - b.place);
  return first && { [first.field]: first.name };
}

/** The changes that are allowed for this body. Seats share a model, and a field that a user set is never dropped. */
export function allowedChanges(changes: FieldChanges, body: Body, added: readonly string[]): FieldChanges {
  return Object.fromEntries(
    Object.entries(changes).filter(([field, name]) =>
      name ? field in body && !(name in body) : added.includes(field),
    ),
  );
}

/** Describes each change in words, as in "seed was dropped". */
export function describeChanges(changes: FieldChanges): string[] {
  return Object.entries(changes).map(([field, name]) => `${field} was ${name ? `sent as ${name}` : "dropped"}`);
}
