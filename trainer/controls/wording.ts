// The verdicts of the controls, in words.
import { listOf } from "../../sim/goal/words.js";
import type { Reference } from "./plan.js";
import { type ControlFigures, LEVELS, type LevelVerdict, type NeedVerdict, type RecoveryVerdict } from "./verdicts.js";

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const capitalised = (text: string): string => text.replace(/^./u, (first) => first.toUpperCase());

const TOO_FEW = "There are too few tasks to tell";
const TEAM_FAILS = "The team itself fails too often to tell";

const successOf = ({ scores }: ControlFigures): string => percent(scores.success.mean);
const ticksOf = ({ extraTicks }: ControlFigures): string =>
  `${Math.abs(Math.round(extraTicks!.mean))} ticks an episode`;

/** For a row that takes away a seat or talk. `without` says which. */
function needSentence(row: ControlFigures, team: ControlFigures, without: string): string {
  const { subject, verdict, speed } = row;
  const change = `${without}, success is ${successOf(row)}, against ${successOf(team)}`;
  const sentences: Record<NeedVerdict, string> = {
    needed: `${subject} is needed for success: ${change}.`,
    partly_needed: `${subject} is needed for success in some tasks: ${change}.`,
    not_needed: `${subject} is not needed for success: ${change}.`,
    harmful: `${subject} harms this team: ${change}.`,
    team_fails: `${TEAM_FAILS} whether ${subject} is needed for success.`,
    too_few: `${TOO_FEW} whether ${subject} is needed for success.`,
  };
  const sentence = capitalised(sentences[verdict as NeedVerdict]);
  if (verdict === "needed" || speed === "unclear") return sentence;
  return `${sentence} It makes the team ${speed === "slower" ? "faster" : "slower"}, by ${ticksOf(row)}.`;
}

/** A drop shows only that listeners act on the words: wrong ones can mislead a team that would do well in silence. */
function swappedSentence(row: ControlFigures, team: ControlFigures): string {
  const change = `with the names in messages swapped, success is ${successOf(row)}, against ${successOf(team)}`;
  const sentences: Record<NeedVerdict, string> = {
    needed: `Listeners use what is said: ${change}.`,
    partly_needed: `Listeners use what is said: ${change}.`,
    not_needed: `Success does not depend on what is said: ${change}.`,
    harmful: `What is said harms this team: ${change}.`,
    team_fails: `${TEAM_FAILS} whether success depends on what is said.`,
    too_few: `${TOO_FEW} whether success depends on what is said.`,
  };
  const sentence = sentences[row.verdict as NeedVerdict];
  if (row.verdict === "needed" || row.speed === "unclear") return sentence;
  return `${sentence} Swapping makes the team ${row.speed}, by ${ticksOf(row)}.`;
}

const RECOVERIES: Readonly<Record<RecoveryVerdict, string>> = {
  recovered:
    "Missing knowledge is why talk is needed: with the secrets shared, a silent team does about as well as one that talks.",
  partly_recovered:
    "Missing knowledge is one reason why talk is needed: sharing the secrets wins back some of the loss, but is not shown to win back all.",
  not_recovered: "Missing knowledge is not why talk is needed: sharing the secrets wins back little or nothing.",
  no_drop: "Turning talk off showed no loss, so there is none for shared secrets to win back.",
  too_few: `${TOO_FEW} whether missing knowledge is why talk is needed.`,
};

const REFERENCES: Readonly<Record<Reference, Record<Exclude<LevelVerdict, "too_few">, string>>> = {
  oracle: { above: "The tasks can be done", below: "Some tasks may be impossible, or beyond the built-in planner" },
  random: { above: "Some tasks can be solved by luck", below: "Luck does not solve the tasks" },
  greedy: {
    above: "Most tasks can be solved by reading the answer off the facts",
    below: "Most tasks cannot be solved by reading the answer off the facts",
  },
};

export function sentenceOf(row: ControlFigures, team: ControlFigures): string {
  const { kind, verdict } = row;
  const success = `succeeds in ${successOf(row)} of episodes`;
  if (kind === "team") return `The team ${success}.`;
  if (kind === "idle") return needSentence(row, team, "with that seat idle");
  if (kind === "talk_off") return needSentence(row, team, "with talk off");
  if (kind === "talk_swapped") return swappedSentence(row, team);
  if (kind === "secrets_shared") return RECOVERIES[verdict as RecoveryVerdict];
  if (verdict === "above" || verdict === "below") return `${REFERENCES[kind][verdict]}: ${kind} ${success}.`;
  return `${TOO_FEW} whether ${kind} succeeds in more than ${percent(LEVELS[kind])} of episodes. Here it solved ${successOf(row)}.`;
}

/** Which seats the tasks need, and whether they need talk. */
export function conclusionOf(rows: readonly ControlFigures[]): string {
  const subjects = (...verdicts: NeedVerdict[]): string[] =>
    rows.flatMap(({ subject, verdict }) => (subject && verdicts.includes(verdict as NeedVerdict) ? subject : []));
  const spare = subjects("not_needed", "harmful");
  const faster = rows.flatMap(({ subject = "", speed }) =>
    spare.includes(subject) && speed === "slower" ? subject : [],
  );
  const about = (list: string[], sentence: (list: string[]) => string): string[] =>
    list.length > 0 ? [sentence(list)] : [];
  const idle = rows.filter(({ kind, subject = "" }) => kind === "idle" && spare.includes(subject));
  return [
    about(subjects("needed"), (list) => `These tasks need ${listOf(list, "and")}.`),
    about(subjects("partly_needed"), (list) => `Some of these tasks need ${listOf(list, "and")}.`),
    about(spare, (list) =>
      list.length > 1 ? `These tasks need neither ${list.join(" nor ")}.` : `These tasks do not need ${list[0]}.`,
    ),
    idle.length > 1 ? ["Only one seat was idle at a time."] : [],
    about(faster, (list) =>
      capitalised(`${listOf(list, "and")} only ${list.length > 1 ? "make" : "makes"} the team faster.`),
    ),
    about(
      subjects("team_fails"),
      (list) => `${TEAM_FAILS} whether the tasks need ${listOf(list, "or")}. Try a stronger --team.`,
    ),
    about(
      subjects("too_few"),
      (list) => `${TOO_FEW} whether they need ${listOf(list, "or")}. Play more, with --episodes or --repeats.`,
    ),
  ]
    .flat()
    .join(" ");
}
