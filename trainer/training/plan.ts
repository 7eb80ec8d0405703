// Turns a request into a checked training plan, without writing anything.

import { basename, resolve } from "node:path";
import type { Pool } from "../../agents/harness/pool.js";
import type { Harness } from "../../agents/harness/schema.js";
import { conditionsFor } from "../../agents/team.js";
import { digestOf } from "../../server/disk/names.js";
import { isExternal, loadedName, nameSince, TRAINED } from "../../server/formats/agent-names.js";
import {
  isTraining,
  readTrainingManifest,
  TRAINING_FORMAT,
  TRAINING_VERSION,
  type TrainingManifest,
} from "../../server/formats/training-folder.js";
import { adapterVersion, type LanguageModel } from "../../server/lm/adapter.js";
import { type Network, versionOf } from "../../server/network/network.js";
import { loadPlugins, recordsOf } from "../../server/plugins/load.js";
import { VERSION } from "../../server/process/version.js";
import { conditionsOf } from "../../server/runs/plan.js";
import { findTasks, type Tasks } from "../../server/tasks/find.js";
import { findHarness, readLaws, withLaws } from "../../server/team/harness.js";
import { checkSeats } from "../../server/team/members.js";
import { readPool } from "../../server/team/routing.js";
import type { Seat } from "../../server/team/seat.js";
import { seatsOf, type TeamRequest } from "../../server/team/seats.js";
import { harnessAsStored, unverifiable } from "../../server/team/stored.js";
import { episodeFiles } from "../../server/viewer/replay-index.js";
import { InputError } from "../../sim/errors.js";
import { ENGINE_VERSION } from "../../sim/replay/format.js";
import type { Conditions } from "../../sim/scenario/conditions.js";
import type { TrainingPlan } from "../core/plan.js";
import { otherSeats } from "../core/plan.js";
import { type Recipe, SELF } from "../core/recipe.js";
import { identityOf as harnessIdentity } from "../harnesses/edit.js";
import { isHeldOut, withoutTasksOf } from "../held-out.js";
import { defaultMethod, needs } from "../methods/index.js";
import { sumOf } from "../statistics.js";
import { planProbes } from "./probes.js";
import { findRecipe } from "./recipe.js";
import { inputsFor, startingModel, startingNetwork } from "./start.js";

export interface TrainingRequest extends Conditions {
  readonly scenarios: readonly string[];
  readonly out: string;
  readonly resume?: boolean;
  /** `network` or `lm:MODEL`. */
  readonly learner?: string;
  readonly method?: string;
  /** A whole recipe for a network, in place of `method`. */
  readonly recipe?: Recipe;
  readonly reward?: string;
  readonly partners?: readonly string[];
  readonly teacher?: string;
  readonly from?: readonly string[];
  readonly val?: string;
  readonly pool?: string;
  readonly analyst?: string;
  readonly harness?: string;
  readonly laws?: string;
  readonly init?: string;
  readonly plugin?: readonly string[];
  readonly seed?: number;
  readonly llmUrl?: string;
  readonly temperature?: number;
  readonly maxTokens?: number;
}

async function seatFor(policy: string, flags: TeamRequest, conditions: Conditions | undefined): Promise<Seat> {
  if (isExternal({ policy })) {
    throw new InputError(
      `${policy} cannot play in the trainer's workers. Run or serve it, and give that folder to --from.`,
    );
  }
  const seats = seatsOf({ ...flags, team: [policy] });
  if (seats.length > 1) throw new InputError(`${policy} is a whole team. Name one agent.`);
  await checkSeats(seats, "guided", conditions);
  return seats[0]!;
}

async function tasksToLearnFrom(name: string, split: "train" | "val"): Promise<Tasks> {
  const tasks = await findTasks(name, split, 1);
  const held = "files" in tasks.source && tasks.source.files.find(({ id }) => isHeldOut(id));
  if (held)
    throw new InputError(`${held.name} is a task of a test split, which is never trained on. Take it out of ${name}.`);
  return tasks;
}

function poolUnder(harness: Harness, file: string): Pool {
  const pool = readPool(file);
  if (harnessIdentity({ ...pool.base, laws: [] }) !== harnessIdentity({ ...harness, laws: [] }))
    throw new InputError(`${file} was evolved from another harness, ${pool.base.name}. Give that one to --harness.`);
  const hiding = ({ hooks }: Harness): number => hooks.filter(({ action }) => action === "hide").length;
  if (pool.siblings.every((sibling) => hiding(sibling.harness) <= hiding(pool.base))) return pool;
  throw new InputError(
    `${file} hides options, which then get no gradient. Evolve it with a network or a model as the team.`,
  );
}

function recordOf({ source, title }: Tasks): TrainingManifest["scenarios"][number] {
  return "family" in source
    ? { name: source.family }
    : { name: title, digest: digestOf(source.files.map(({ digest }) => digest)) };
}

function identityOf(start: Network | LanguageModel, { init, learner }: TrainingRequest): Partial<TrainingManifest> {
  if ("base" in start) return { learner, init: start.adapter && adapterVersion(start.adapter.weights) };
  return { features: [...start.features], init: init && versionOf(start) };
}

/** The episode files that the --from folders hold now. */
export const savedFiles = ({ from }: Pick<TrainingPlan, "from">): string[] => from.flatMap(episodeFiles);

/** The manifest of a training that an earlier version of Cohabit began in this folder, if any. Such a training resumes with its stored defaults. */
export function earlierVersionsTraining(folder: string): TrainingManifest | undefined {
  const stored = isTraining(folder) ? readTrainingManifest(folder) : undefined;
  return stored?.cohabit === VERSION ? undefined : stored;
}

export async function planTraining(request: TrainingRequest): Promise<TrainingPlan> {
  const { out: folder, reward, init, from = [], seed = 0, temperature, maxTokens } = request;
  const plugins = await loadPlugins(request.plugin);
  const model = loadedName({ policy: request.learner ?? "" });
  const changes = { reward, partners: request.partners, teacher: request.teacher };
  const stored = earlierVersionsTraining(folder);
  const asked =
    model === undefined
      ? (request.recipe ?? findRecipe(request.method ?? defaultMethod(false), changes, stored?.recipe))
      : findRecipe(
          request.method ?? defaultMethod(true),
          { ...changes, lm: { temperature, maxTokens } },
          stored?.recipe,
        );
  const probes = planProbes(request.scenarios, request.val, asked);
  const [scenarios, val] = probes ? [[]] : [request.scenarios, request.val];
  const sources = await Promise.all(scenarios.map((name) => tasksToLearnFrom(name, "train")));
  const start =
    model === undefined
      ? startingNetwork(
          init && nameSince(stored?.cohabit, init),
          asked,
          seed,
          await inputsFor(sources, request, stored?.features),
        )
      : startingModel(model, init);
  const needsTeacher = asked.advantage === "none" && from.length === 0;
  const recipe = {
    ...asked,
    hidden: "hidden" in start ? start.hidden : asked.hidden,
    teacher: asked.teacher ?? (needsTeacher ? "scripted" : undefined),
  };
  const named = withLaws(
    findHarness(request.harness ?? "base"),
    request.laws === undefined ? [] : readLaws(request.laws),
  );
  const harness = stored ? harnessAsStored(named, stored.harness) : named;
  const conditions = conditionsFor([{ harness }], conditionsOf(request));
  const saved = savedFiles({ from });
  const isFitted = needs(recipe, "validation");
  const validation = await Promise.all(
    (val === undefined ? scenarios : [val]).map(async (name) =>
      withoutTasksOf(saved, await (isFitted ? tasksToLearnFrom(name, "val") : findTasks(name, "val", 1))),
    ),
  );
  // When a language model is trained, --temperature and --max-tokens are for its own rollouts.
  const modelFlags = { llmUrl: request.llmUrl, ...(model === undefined && { temperature, maxTokens }) };
  const storedSeatFor = async (name: string): Promise<Seat> => {
    const seat = await seatFor(nameSince(stored?.cohabit, name), modelFlags, conditions);
    return name === TRAINED ? { ...seat, policy: name } : seat;
  };
  const total = sumOf(Object.values(recipe.partners));
  const partners = await Promise.all(
    Object.entries(recipe.partners).map(async ([name, weight]) => ({
      seat: name === SELF ? undefined : await storedSeatFor(name),
      share: weight / total,
    })),
  );
  const teacher =
    recipe.teacher === undefined || recipe.teacher === SELF
      ? undefined
      : { ...(await storedSeatFor(recipe.teacher)), harness };
  if (from.length > 0 && saved.length === 0) {
    throw new InputError(
      `There is no episode in ${from.join(" or ")}. Play some first, with cohabit run or cohabit serve.`,
    );
  }
  const others = otherSeats({ teacher, partners }).flatMap(({ policy, digest, sampling }) =>
    sampling ? [[policy, digestOf([digest, sampling])]] : digest ? [[policy, digest]] : [],
  );
  if (request.pool !== undefined && !needs(recipe, "pool"))
    throw new InputError("--pool is for a method that rescues. Give --method harness-s.");
  const pool = request.pool === undefined ? undefined : poolUnder(harness, request.pool);
  const manifest: TrainingManifest = {
    format: TRAINING_FORMAT,
    version: TRAINING_VERSION,
    cohabit: VERSION,
    engine: ENGINE_VERSION,
    scenarios: probes?.sources.map(({ record }) => record) ?? sources.map(recordOf),
    validation:
      request.val === undefined
        ? undefined
        : (probes?.validation.map(({ record }) => record) ?? validation.map(recordOf)),
    recipe,
    harness,
    conditions,
    ...identityOf(start, request),
    pool: pool && digestOf(pool),
    analyst: needs(recipe, "analyst") ? (request.analyst ?? (recipe.lm ? SELF : "rules")) : undefined,
    agents: others.length > 0 ? Object.fromEntries(others) : undefined,
    from: from.length > 0 ? from.map((path) => basename(resolve(path))) : undefined,
    plugins: recordsOf(plugins),
    seed,
  };
  // The seats are used, and not the recipe's names, since a name may be that of a team file with one seat.
  const agents = [request.learner, manifest.analyst, ...otherSeats({ teacher, partners }).map(({ policy }) => policy)];
  return {
    folder,
    unverifiable: unverifiable(agents, request.plugin),
    resume: request.resume,
    manifest,
    recipe,
    sources,
    validation,
    partners,
    teacher,
    from,
    probes,
    start,
    pool,
    harness,
    conditions,
    plugins,
    seed,
  };
}
