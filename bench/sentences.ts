// Scores the reader on a file of labelled messages: tsx bench/sentences.ts FILE [--verbose]
// docs/dialogue.md describes the file and the score.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type LabelledMessage, scoreMessage } from "./score-sentences.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { verbose: { type: "boolean" } } });
if (positionals.length !== 1) throw new Error("Give one file: tsx bench/sentences.ts FILE [--verbose]");
const messages: LabelledMessage[] = JSON.parse(readFileSync(positionals[0]!, "utf8"));
const counts = { right: 0, missed: 0, wrong: 0 };
for (const message of messages) {
  const { verdict, taken } = scoreMessage(message);
  counts[verdict]++;
  if (values.verbose && verdict !== "right")
    console.log(
      `${verdict}: ${JSON.stringify(message.text)}\n  says: ${message.says.join(", ")}\n  took: ${taken.join(", ")}`,
    );
}
console.log(`${messages.length} messages: ${counts.right} right, ${counts.missed} missed, ${counts.wrong} wrong`);
