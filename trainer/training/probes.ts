// Reads files of probes, on which a language model can be trained in place of scenarios.

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isFolder, readDocument } from "../../server/disk/files.js";
import { digestOf } from "../../server/disk/names.js";
import { InputError } from "../../sim/errors.js";
import type { ProbePlan, ProbeSet } from "../core/plan.js";
import type { Recipe } from "../core/recipe.js";
import { isHeldOut } from "../held-out.js";
import { activeMethods } from "../methods/index.js";
import { PROBES_FORMAT, parseProbes } from "../probe/format.js";

function probesIn(path: string): ProbeSet | undefined {
  if (!/\.json$/i.test(path) || !existsSync(path) || isFolder(path)) return undefined;
  return readDocument(path, (data) => {
    if ((data as { format?: unknown } | null)?.format !== PROBES_FORMAT) return undefined;
    const probes = parseProbes(data).episodes.flatMap((episode) => episode.probes.map((probe) => ({ episode, probe })));
    return { record: { name: basename(path), digest: digestOf(data) }, probes };
  });
}

/** Undefined if `names` are scenarios, and not files of probes. */
export function planProbes(names: readonly string[], val: string | undefined, recipe: Recipe): ProbePlan | undefined {
  const sources = names.flatMap((name) => probesIn(name) ?? []);
  if (sources.length === 0) return undefined;
  if (!recipe.lm) throw new InputError("Probes train a model's deliberation. Give --learner lm:MODEL.");
  const held = val === undefined ? undefined : probesIn(val);
  if (sources.length < names.length || (val !== undefined && !held))
    throw new InputError("Probes and scenarios cannot be mixed. Give files of probes alone, to --val too.");
  if (recipe.advantage === "none" || activeMethods(recipe).some(({ key }) => key))
    throw new InputError("A probe is one decision with a reward. Train on probes with --method grpo or gspo.");
  const tested = sources.find(({ probes }) => probes.some(({ episode }) => isHeldOut(episode.scenario.id)));
  if (tested) throw new InputError(`${tested.record.name} has probes of a test split, which is never trained on.`);
  return { sources, validation: held ? [held] : sources };
}
