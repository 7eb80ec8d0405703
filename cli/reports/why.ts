import { CLASSES } from "../../trainer/analyst/classes.js";
import type { RankedClass } from "../../trainer/analyst/ranking.js";
import type { WhyReport } from "../../trainer/analyst/why.js";
import { oneLine, plural } from "../terminal/output.js";
import { figure, textTable } from "../terminal/tables.js";

/** With fewer failures or successes than this, the report warns that its ranking may be chance. */
const MIN_RELIABLE_EPISODES = 10;
const MAX_COMMAND_SHOWN = 80;

const SPLITS: Readonly<Record<WhyReport["split"], { sides: readonly string[]; order: string }>> = {
  outcome: {
    sides: ["in failures", "in successes"],
    order: "The errors that most set failures apart from successes come first.",
  },
  progress: {
    sides: ["with less progress", "with more progress"],
    order:
      "With no success to compare with, the errors that most set apart the episodes with less progress come first.",
  },
  all_failed: {
    sides: ["in failures"],
    order: "There is no better episode to compare with, so the commonest errors come first.",
  },
  none_failed: { sides: ["in successes"], order: "These errors cost no success. The commonest come first." },
};

function tableOf({ classes, split }: WhyReport): string {
  const { sides } = SPLITS[split];
  const head = ["error", ...(sides.length > 1 ? ["contrast"] : []), ...sides.flatMap((side) => [side, "per episode"])];
  const rows = classes.map(({ class: kind, contrast, worse, better }) => [
    kind,
    ...(contrast === null ? [] : [figure(contrast, 2, true)]),
    ...[worse, better].flatMap((side) => (side ? [`${figure(side.share * 100, 0)}%`, figure(side.perEpisode, 2)] : [])),
  ]);
  return textTable([head, ...rows], [1, 2, 3, 4, 5]);
}

function exampleOf({ class: kind, example: { replay, decision, tick, command, evidence } }: RankedClass): string[] {
  const shown = command.length > MAX_COMMAND_SHOWN ? `${[...command].slice(0, MAX_COMMAND_SHOWN).join("")}…` : command;
  const lines = [`${replay}, decision ${decision}, tick ${tick}: ${shown}`, evidence];
  return ["", `${kind}: an agent ${CLASSES[kind].meaning}.`, ...lines.map((line) => `  ${oneLine(line)}`)];
}

function cautionsOf({ teams, worse, better, unexplained, unreadable, interrupted, classes }: WhyReport): string[] {
  const isCompared = worse > 0 && better > 0 && classes.length > 0;
  return [
    isCompared &&
      Math.min(worse, better) < MIN_RELIABLE_EPISODES &&
      `This compares ${plural(worse, "episode")} with ${better}, so the order may be chance.`,
    teams.length > 1 && "These episodes are of several teams. Give one run to hear of one.",
    unexplained > 0 &&
      `No error was found in ${unexplained} of the ${plural(worse, better > 0 ? "worse episode" : "episode")}.`,
    unreadable > 0 && `Left out: ${plural(unreadable, "episode")} on which the analyst's reply could not be read.`,
    interrupted > 0 && `Left out: ${plural(interrupted, "episode")} that a server cut off.`,
  ].filter((line) => line !== false);
}

export function whyAsText(report: WhyReport): string[] {
  const { teams, episodes, failed, analyst, diagnoses, dropped, classes, split } = report;
  if (episodes === 0) return ["No episode was diagnosed.", ...cautionsOf(report)];
  const claims =
    dropped > 0 || analyst !== "rules" ? ` Dropped: ${plural(dropped, "claim")} that the record did not bear out.` : "";
  return [
    oneLine(`${teams.join(", ") || "The team"} failed ${failed || "none"} of ${plural(episodes, "episode")}.`),
    oneLine(`The analyst ${analyst} found ${plural(diagnoses, "error")}.${claims}`),
    ...cautionsOf(report),
    ...(classes.length > 0 ? ["", SPLITS[split].order, tableOf(report), ...classes.flatMap(exampleOf)] : []),
  ];
}
