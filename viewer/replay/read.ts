import { InputError, InvalidDocument } from "../../sim/errors.js";
import { parseReplay, REPLAY_FORMAT, type Replay } from "../../sim/replay/format.js";

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text === "") throw new InputError("It is empty. Copy it again, or play the episode again.");
    const opening = `{"format":"${REPLAY_FORMAT}"`;
    if (!opening.startsWith(text) && !(text.startsWith("{") && text.includes(`"${REPLAY_FORMAT}"`))) {
      throw new InputError(`This is not a ${REPLAY_FORMAT} file. Choose a file from a run's replays folder.`);
    }
    throw new InputError("It is truncated or damaged: its JSON breaks off. Copy it again, or play the episode again.");
  }
}

/** Parses a replay's text. An error names the file, and says whether it is truncated, foreign, newer or damaged. */
export function readReplay(text: string, name: string): Replay {
  try {
    // Trimming also drops a byte-order mark.
    return parseReplay(parseJson(text.trim()));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${name}: ${error instanceof InvalidDocument ? "It is damaged.\n" : ""}${error.message}`);
  }
}
