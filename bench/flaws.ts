// Plants each flaw of a file in `scripted`, learns laws from its episodes, and counts the flaws that a law names.
// Usage: npm run measure:flaws -- FILE [EPISODES]
// FILE is a YAML list. A habit is { family, takes: CONDITION, chance }, and an omission is { family, never: CONDITION }.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { conditionSchema } from "../agents/harness/condition.js";
import { lapsesIn, namesFlaw, overlapOf, tracesOf, withHabit, withOmission } from "../test/trainer/laws/teams.js";
import { learnLaws } from "../trainer/laws/learn.js";

const flawsSchema = z.array(
  z.union([
    z.strictObject({ family: z.string(), takes: conditionSchema, chance: z.number().positive().max(1) }),
    z.strictObject({ family: z.string(), never: conditionSchema }),
  ]),
);

const [file = "bench/flaws.yaml", count = "200"] = process.argv.slice(2);
const flaws = flawsSchema.parse(parse(readFileSync(file, "utf8")));
// As `cohabit laws learn` does by default: three laws, and a third of the episodes for validation.
const heldOut = Math.round(Number(count) / 3);
let named = 0;
for (const flaw of flaws) {
  const team = "takes" in flaw ? withHabit(flaw.takes, flaw.chance) : withOmission(flaw.never);
  const traces = await tracesOf(team, flaw.family, "train", Number(count) - heldOut);
  const validation = await tracesOf(team, flaw.family, "val", heldOut);
  const { laws } = await learnLaws({ traces, validation, analyst: {}, most: 3 });
  const all = [...traces, ...validation];
  const isNamed = laws.some((law) => namesFlaw(law, "takes" in flaw ? "avoid" : "prefer", all));
  named += Number(isNamed);
  console.log(`${isNamed ? "named" : "missed"}: ${JSON.stringify(flaw)}, with ${lapsesIn(all)} lapses`);
  for (const law of laws) {
    const { recall, precision } = overlapOf(law, all);
    console.log(`  recall ${recall.toFixed(2)}, precision ${precision.toFixed(2)}: ${law.text}`);
  }
}
console.log(`${named} of ${flaws.length} flaws are named.`);
