import type { ControlsResults } from "../../trainer/controls/results.js";
import { oneLine, plural } from "../terminal/output.js";
import { describeUnits, passRows, textTable, withInterval } from "../terminal/tables.js";

export function controlsAsText(results: ControlsResults): string[] {
  const { team, scenario, conditions, episodes, units, rows, conclusion, notes } = results;
  const head = ["", "success", "less the team's", "extra ticks", ...passRows(rows[0]!.passes).map(([title]) => title)];
  const lines = rows.map(({ title, scores, difference, extraTicks, passes }) => [
    title,
    withInterval(scores.success, 3),
    withInterval(difference?.success, 3, true),
    withInterval(extraTicks, 0, true),
    ...passRows(passes).map(([, estimate]) => withInterval(estimate, 3)),
  ]);
  return [
    oneLine(
      `Controls for ${team} on ${scenario}${conditions && `, ${conditions}`}: ${plural(episodes, "episode")} in each row`,
    ),
    `In brackets: ${describeUnits(units)}. Extra ticks count only episodes in which both the row and the team succeeded.`,
    "",
    textTable([head, ...lines]),
    "",
    ...rows.slice(1).map(({ sentence }) => oneLine(sentence)),
    ...notes.map((note) => `Note: ${oneLine(note)}`),
    ...(conclusion ? ["", oneLine(conclusion)] : []),
  ];
}
