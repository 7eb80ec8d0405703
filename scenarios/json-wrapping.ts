const STRINGS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const FENCE = /```|~~~/;
const COMMENT = /\/\/|\/\*|#|<!--/;

/**
 * For text that failed to parse as JSON: the code fence or comment that is the cause, and the remedy, in words that
 * follow the file's name. Undefined if it has neither. The text must not begin in the middle of a string.
 */
export function wrappingFault(text: string): string | undefined {
  const outsideStrings = text.replace(STRINGS, "");
  if (FENCE.test(outsideStrings)) {
    return "has a Markdown code fence (``` or ~~~) round its JSON. Delete the fence lines and any text outside them.";
  }
  return COMMENT.test(outsideStrings) ? "has a comment, which JSON does not allow. Delete the comment." : undefined;
}
