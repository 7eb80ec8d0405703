// Everything that a training needs, checked and loaded. training/plan.ts builds it from a request.
import type { Pool } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Resuming } from "../../server/disk/output-folder.js";
import type { TrainingManifest } from "../../server/formats/training-folder.js";
import type { LanguageModel } from "../../server/lm/adapter.js";
import type { Network } from "../../server/network/network.js";
import type { PluginFile } from "../../server/plugins/load.js";
import type { Tasks } from "../../server/tasks/find.js";
import type { Seat } from "../../server/team/seat.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { ProbeJob } from "./jobs.js";
import type { Recipe } from "./recipe.js";

export interface ProbeSet {
  readonly record: { readonly name: string; readonly digest: string };
  readonly probes: readonly Pick<ProbeJob, "episode" | "probe">[];
}

export interface ProbePlan {
  readonly sources: readonly ProbeSet[];
  readonly validation: readonly ProbeSet[];
}

export interface TrainingPlan extends Resuming {
  readonly folder: string;
  readonly manifest: TrainingManifest;
  readonly recipe: Recipe;
  readonly sources: readonly Tasks[];
  readonly validation: readonly Tasks[];
  /** Who the learner plays with, and how often. An undefined seat means the learner itself. The shares add up to 1. */
  readonly partners: readonly { readonly seat: Seat | undefined; readonly share: number }[];
  readonly teacher: Seat | undefined;
  readonly from: readonly string[];
  /** Set when training on probes, which then replace `sources` and `validation`. */
  readonly probes: ProbePlan | undefined;
  readonly start: Network | LanguageModel;
  readonly pool: Pool | undefined;
  readonly harness: Harness;
  readonly conditions: Conditions | undefined;
  readonly plugins: readonly PluginFile[];
  readonly seed: number;
}

/** The seats of the teacher and of the partners other than the learner itself. */
export function otherSeats({ teacher, partners }: Pick<TrainingPlan, "teacher" | "partners">): Seat[] {
  return [teacher, ...partners.map(({ seat }) => seat)].flatMap((seat) => seat ?? []);
}
