// Reads a message against what its listener knows. docs/dialogue.md describes the steps.
import { clausesOf } from "./clauses.js";
import { withCooperativePhrases } from "./cooperative-phrases.js";
import { Listener } from "./listener.js";
import { statementsOf } from "./meaning.js";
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

/** The statements in a message. Empty if it could not be read. Without a listener, only numbered names are known. */
export function understand(text: string, listener = STRANGER): readonly Statement[] {
  return readTemplates(text, listener) ?? readEnglish(text, listener);
}
