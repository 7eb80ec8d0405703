// Several runs of the same tasks, in one folder, as `controls` and `cross-play` play them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../sim/errors.js";
import { isFolder } from "../disk/files.js";
import { digestOf, fileNameOf } from "../disk/names.js";
import { storedWork } from "../disk/output-folder.js";
import { isRun } from "../formats/run-folder.js";
import { termsOf } from "../formats/run-terms.js";
import { RUNS_FOLDER } from "./place.js";
import { planRun, type RunPlan, recordOfSeat } from "./plan.js";
import type { RunRequest } from "./request.js";
import { runOutput } from "./writer.js";

/** A family's default number of tasks. With `run`'s 20, an interval could not show that something makes no difference. */
const GROUP_EPISODES = 100;

export type GroupRequest = Omit<RunRequest, "failedFrom" | "pool" | "shard" | "stored">;

/** One run of a group: the name of its folder, and what it changes in the group's request. */
export interface GroupMember extends Partial<GroupRequest> {
  readonly name: string;
}

export interface RunGroup {
  readonly folder: string;
  /** In the order of the members. */
  readonly plans: readonly RunPlan[];
}

/** Plans the request as one run, to learn its tasks and its team. The plan's folder is not to be used. */
export async function planTasks(request: GroupRequest): Promise<RunPlan> {
  const plan = await planRun({ ...request, out: undefined, resume: false });
  if (plan.tasks.count < Infinity || request.index || request.episodes !== undefined) return plan;
  return { ...plan, manifest: { ...plan.manifest, episodes: GROUP_EPISODES } };
}

/**
 * Plans every run, and checks what each one's folder holds, so that a mistake is found before anything is played. `base`
 * comes from `planTasks`, and `kind` begins the default folder's name.
 */
export async function planGroup(
  kind: string,
  request: GroupRequest,
  base: RunPlan,
  members: readonly GroupMember[],
): Promise<RunGroup> {
  const teams = members.map(({ seats = [] }) => seats.map((seat) => ({ ...recordOfSeat(seat), url: undefined })));
  const mark = digestOf([termsOf(base.manifest), request.track ?? "guided", teams]).slice(0, 6);
  const folder = request.out ?? join(RUNS_FOLDER, fileNameOf(`${kind}_${base.tasks.title}_${mark}`));
  if (existsSync(folder) && (!isFolder(folder) || isRun(folder))) {
    throw new InputError(
      `${folder} is ${isFolder(folder) ? "one run" : "a file"}. Give --out a folder for several runs.`,
    );
  }
  const episodes = request.index ? undefined : base.manifest.episodes;
  const plans: RunPlan[] = [];
  for (const { name, ...changes } of members) {
    const plan = await planRun({ ...request, episodes, ...changes, out: join(folder, fileNameOf(name)) });
    storedWork(runOutput(plan.folder, plan.manifest, plan));
    plans.push(plan);
  }
  return { folder, plans };
}
