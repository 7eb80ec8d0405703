// An episode in few words, for a language model. A step keeps its number however many others are left out.
import { estimateTokens, firstTokens } from "../../agents/prompt/tokens.js";
import type { Act, Casebook } from "./casebook.js";
import { objectsOf } from "./checks/goal.js";

const COMMAND_TOKENS = 70;
const REMARK_TOKENS = 30;
const INSTRUCTION_TOKENS = 300;
const FAILURE_TOKENS = 60;
const MOST_FAILURES = 3;
const MOST_SIGHTINGS = 4;
/** From this many times on, the same command with the same result tells little. */
const FAMILIAR = 3;

/** Which lines are kept first. */
const RANKS = { notable: 0, usual: 1, familiar: 2 };

export interface Line {
  readonly step: number;
  /** As it is shown. */
  readonly command: string;
  readonly text: string;
}

export interface Transcript {
  readonly text: string;
  readonly lines: readonly Line[];
}

/** An agent's words stay on their own line. */
const brief = (text: string, tokens: number): string => firstTokens(text.replace(/[\s\p{Cc}]+/gu, " "), tokens);

/** The needed objects that each act's agent had just seen for the first time. */
function sightingsOf({ replay, acts }: Casebook): Map<Act, string[]> {
  const needed = replay.scenario.goal.propositions.flatMap(objectsOf);
  const sightings = new Map<Act, string[]>();
  replay.beliefs.forEach(({ objects }, seat) => {
    const unseen = new Set(needed);
    for (const { name, tick } of objects) {
      const act = unseen.delete(name) && acts.find((each) => each.seat === seat && each.tick >= tick);
      if (act) sightings.set(act, [...(sightings.get(act) ?? []), name]);
    }
  });
  return sightings;
}

/** The share of the goal that was met after each command that changed it. */
function progressOf(book: Casebook): Map<Act | undefined, number> {
  const progress = new Map<Act | undefined, number>();
  let deed: { agent: string; tick: number } | undefined;
  for (const event of book.replay.events) {
    if (("object" in event || "thing" in event) && "agent" in event && event.agent)
      deed = { agent: event.agent, tick: event.tick };
    if (event.type === "progress" && deed) progress.set(book.commandAt(deed.agent, deed.tick), event.progress);
  }
  return progress;
}

function lineOf(book: Casebook, act: Act): Line & { isNotable: boolean } {
  const { step, tick, agent, result, isContinue } = act;
  const seen = book.once(sightingsOf).get(act)?.slice(0, MOST_SIGHTINGS);
  const [load, hands] = [book.fact(act, "carrying"), book.fact(act, "freeHands")];
  const notes = [seen && `sees ${seen.join(", ")}`, load > 0 && `carries ${load}, free hands ${hands}`].filter(Boolean);
  const wentWrong = result?.status === "refused" || result?.status === "failed";
  const progress = book.once(progressOf).get(act);
  const command = brief(isContinue ? "Continue[]" : act.command, COMMAND_TOKENS);
  const parts = [
    `#${step} t${tick} ${agent}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}: ${command}`,
    result && result.status !== "done" && ` -> ${result.status}`,
    wentWrong && `: ${brief(result.feedback, REMARK_TOKENS)}`,
    progress !== undefined && ` => goal ${Math.round(progress * 100)}%`,
  ];
  const isNotable = Boolean(seen || wentWrong) || progress !== undefined || act.skill === "Done";
  return { step, command, text: parts.filter(Boolean).join(""), isNotable };
}

function headOf({ replay: { scenario, result, failures } }: Casebook): string {
  const outcome = `${result.success ? "success" : "failure"}, with ${Math.round(result.progress * 100)}% of the goal met`;
  return [
    `Task: ${brief(scenario.instruction, INSTRUCTION_TOKENS)}`,
    `Rooms: ${brief(scenario.house.rooms.map(({ name }) => name).join(", "), INSTRUCTION_TOKENS / 2)}`,
    `Outcome: ${outcome} at tick ${result.ticks} of ${scenario.limits.ticks}.`,
    ...failures.slice(0, MOST_FAILURES).map(({ sentence }) => brief(sentence, FAILURE_TOKENS)),
  ].join("\n");
}

/** The head always stays. Steps that are over the budget go: first those that repeat others, then the latest plain ones. */
export function transcriptOf(book: Casebook, tokens: number): Transcript {
  const head = headOf(book);
  const times = new Map<string, number>();
  const ranked = book.acts.flatMap((act) => {
    const line = lineOf(book, act);
    if (act.isContinue && !line.isNotable) return [];
    const key = `${act.seat} ${act.result?.status} ${line.command}`;
    times.set(key, (times.get(key) ?? 0) + Number(!act.isContinue));
    const rank = times.get(key)! > FAMILIAR ? RANKS.familiar : line.isNotable ? RANKS.notable : RANKS.usual;
    return { line, rank };
  });
  const omission = (count: number): string => `(${count} more steps are left out.)`;
  let room = tokens - estimateTokens(`${head}\n\n\n${omission(ranked.length)}`);
  const lines: Line[] = [];
  for (const { line } of ranked.toSorted((a, b) => a.rank - b.rank)) {
    room -= estimateTokens(`${line.text}\n`);
    if (room < 0) break;
    lines.push(line);
  }
  lines.sort((a, b) => a.step - b.step);
  const rest = ranked.length > lines.length ? [omission(ranked.length - lines.length)] : [];
  return { text: [head, "", ...lines.map(({ text }) => text), ...rest].join("\n"), lines };
}
