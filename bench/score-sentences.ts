// Has the robot of a small flat hear one message from the human, and compares what it took with the message's labels.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { BASE_HARNESS } from "../agents/harness/schema.js";
import { emptyMemory } from "../agents/memory.js";
import { remember } from "../agents/remember.js";
import { STATEMENT_KINDS } from "../agents/talk/statements.js";
import { defineTask } from "../scenarios/index.js";
import { Episode, type Observation } from "../sim/index.js";
import { init } from "../sim/init.js";
import type { Hearsay } from "../sim/replay/format.js";

/** `says` lists each "kind subject" that must be taken, and `may` those that are allowed. */
export interface LabelledMessage {
  readonly text: string;
  readonly says: readonly string[];
  readonly may?: readonly string[];
}

await init();
const flat = parse(readFileSync(new URL("../test/agents/sentences/flat.yaml", import.meta.url), "utf8"));
flat.agents[0].sight = "full";
const scenario = defineTask(flat);
const [robot, human] = scenario.agents.map(({ name }) => name) as [string, string];

/** What the robot knows at the start. It sees everything. */
export const FLAT: Observation = new Episode(scenario).observe(robot);

export function heardInFlat(text: string): Hearsay[] {
  return remember(emptyMemory(), { ...FLAT, messages: [{ tick: 0, from: human, text }] }, BASE_HARNESS);
}

/** A message is `wrong` if anything false was taken from it, and otherwise `missed` if anything was not taken. */
export function scoreMessage({ text, says, may = [] }: LabelledMessage): {
  verdict: "right" | "missed" | "wrong";
  taken: string[];
} {
  const taken = heardInFlat(text)
    .filter(({ kind }) => STATEMENT_KINDS.some((scored) => scored === kind))
    .map(({ kind, subject }) => `${kind} ${subject}`);
  if (taken.some((each) => !says.includes(each) && !may.includes(each))) return { verdict: "wrong", taken };
  return { verdict: says.every((each) => taken.includes(each)) ? "right" : "missed", taken };
}
