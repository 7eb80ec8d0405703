// Reads a message against what its listener knows. docs/dialogue.md describes the steps.
import { clausesOf } from "./clauses.js";
import { withCooperativePhrases } from "./cooperative-phrases.js";
import { Listener } from "./listener.js";
import { statementsOf } from "./meaning.js";
import { namesOf } from "./reading.js";
import { References } from "./references.js";
import type { Statement } from "./statements.js";
import { readTemplates } from "./templates.js";
import { tokensOf } from "./tokens.js";

const STRANGER = new Listener();

/** The statements in any English text, without the shortcut for built-in agents' sentences. */
export function readEnglish(text: string, listener: Listener): Statement[] {
  const tokens = tokensOf(text, listener);
  const phrases = listener.isCooperative ? withCooperativePhrases(tokens, listener) : tokens;
  return statementsOf(clausesOf(phrases, listener), listener);
}

/** The coloured objects that a message of a cooperative task speaks of, whether or not its sentences can be read. */
export function colouredObjectsIn(text: string, listener: Listener): string[] {
  const references = new References(listener);
  const tokens = withCooperativePhrases(tokensOf(text, listener), listener);
  const things = tokens.flatMap(({ mention }, at) => {
    const isRuledOut =
      /^(?:not|except)$/.test(tokens[at - 1]?.tag ?? "") && !/^(?:about|with)$/.test(tokens[at - 1]!.text);
    return mention?.sort === "object" && !isRuledOut ? references.resolve(mention) : [];
  });
  return namesOf(things.filter(({ colour }) => colour));
}

/** The statements in a message. Empty if it could not be read. Without a listener, only numbered names are known. */
export function understand(text: string, listener = STRANGER): readonly Statement[] {
  return readTemplates(text, listener) ?? readEnglish(text, listener);
}
