import type { Scenario } from "../sim/scenario/schema.js";
import { classesIn } from "../sim/skills/talk-swap.js";
import { addNouns, type Noun } from "./talk/nouns.js";

function synonymsOf(kind: string): string[] {
  const nouns = new Map<string, Noun>();
  addNouns(nouns, kind);
  return [...nouns].filter(([, { isPlural }]) => !isPlural).map(([phrase]) => phrase);
}

/** Gives swapped talk the everyday words for the scenario's classes, such as "couch", which the simulator does not know. */
export function withSynonyms(scenario: Scenario): Scenario {
  const { talk } = scenario;
  if (!talk?.swapped || talk.synonyms) return scenario;
  const synonyms = Object.fromEntries(classesIn(scenario).map((kind) => [kind, synonymsOf(kind)]));
  return Object.freeze({ ...scenario, talk: Object.freeze({ ...talk, synonyms }) });
}
