const STRINGS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

/** What people and programs commonly put in JSON that does not belong there. */
const FAULTS: readonly (readonly [RegExp, string])[] = [
  [/```|~~~/, "It has a Markdown code fence round the JSON. Delete the fence lines and any text outside them."],
  [/\/\/|\/\*|#|<!--/, "It has a comment, which JSON does not allow. Delete the comment."],
  [/\b(NaN|Infinity)\b/, "It has NaN or Infinity, which JSON does not allow. Write a number or null instead."],
  [/,\s*[\]}]/, "It has a comma before a closing bracket, which JSON does not allow. Delete the comma."],
];

/**
 * The cause and the remedy for text that failed to parse as JSON, if the cause is a common one.
 * The text must not begin in the middle of a string.
 */
export function commonJsonFault(text: string): string | undefined {
  const outsideStrings = text.replace(STRINGS, '""');
  return FAULTS.find(([pattern]) => pattern.test(outsideStrings))?.[1];
}
