import pluralize from "pluralize-esm";
import type { Scenario } from "../scenario/schema.js";
import { selectionOf } from "./brief.js";
import { PREDICATES } from "./predicates.js";

const MAX_LISTED = 5;

/** "a, b or c". A long list ends in a count. */
export function listOf(items: readonly string[], joint: "and" | "or"): string {
  const shown = items.slice(0, items.length > MAX_LISTED ? MAX_LISTED - 1 : MAX_LISTED);
  if (shown.length < items.length) shown.push(`${items.length - shown.length} more`);
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${joint} ${shown.at(-1)}`;
}

export const spaced = (name: string): string => name.replaceAll("_", " ");
export const pluralOf = (noun: string): string => noun.replace(/^.+?(?= of |$)/, (head) => pluralize.plural(head));

/** "any counter", for three or more pieces that are all of their class. */
function anyFurniture({ house }: Scenario, list: readonly string[]): string | undefined {
  const kind = house.furniture.find(({ name }) => name === list[0])?.class;
  const alike = house.furniture.filter((piece) => piece.class === kind);
  const isWhole = alike.length === list.length && alike.every(({ name }) => list.includes(name));
  return kind && isWhole && list.length > 2 ? `any ${spaced(kind)}` : undefined;
}

/** `number` of a list, by class wherever the instruction would speak of classes. */
function phraseOf(scenario: Scenario, list: readonly string[], number: number): string {
  const { classes, names } = selectionOf(scenario, list);
  const listed = [...new Set(list)];
  const isAll = number === listed.length;
  if (names.length > 0) {
    if (number === 1) return anyFurniture(scenario, listed) ?? listOf(listed, "or");
    return isAll ? listOf(listed, "and") : `${number} of ${listOf(listed, "and")}`;
  }
  const nouns = classes.map(spaced);
  if (isAll && number === nouns.length) return `the ${listOf(nouns, "and")}`;
  if (number === 1) return `any ${listOf(nouns, "or")}`;
  if (!isAll) return `${number} ${listOf(nouns.map(pluralOf), "or")}`;
  const groups = classes.map((kind) => {
    const { length } = scenario.objects.filter((object) => object.class === kind);
    return length === 1 ? `the ${spaced(kind)}` : `${length} ${pluralOf(spaced(kind))}`;
  });
  return listOf(groups, "and");
}

/** A line for a checklist, such as "2 cups on table_1 or table_2". It works without the predicate's plugin. */
export function describeProposition(scenario: Scenario, index: number): string {
  const { predicate, objects, targets, number, same, threshold, groups } = scenario.goal.propositions[index]!;
  const known = PREDICATES.get(predicate);
  const subjects = (groups ?? [{ objects, number }]).map((group) => phraseOf(scenario, group.objects, group.number));
  let line = `${listOf(subjects, "and")} ${known?.words ?? spaced(predicate.replace(/^is_/, ""))}`;
  if (targets.length > 0) line += ` ${phraseOf(scenario, targets, 1)}`;
  if (same && number > 1 && new Set(targets).size > 1) line += " (the same one)";
  if (threshold !== undefined && threshold !== known?.threshold) line += ` (within ${threshold} m)`;
  return line;
}
