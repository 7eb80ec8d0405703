// Turns a command's flags into what a search over harnesses needs: a team to try them on, tasks, and an analyst.
import { isDeepStrictEqual } from "node:util";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { Executor, type ExecutorControls } from "../../server/executor/executor.js";
import { isExternal, isModel, isNetwork } from "../../server/formats/agent-names.js";
import type { Usage } from "../../server/models/meter.js";
import { Models } from "../../server/models/models.js";
import type { ModelSettings } from "../../server/models/settings.js";
import { planRun, type RunPlan } from "../../server/runs/plan.js";
import type { RunRequest } from "../../server/runs/request.js";
import { concurrencyFor, EPISODES_WORTH_A_WORKER } from "../../server/runs/run.js";
import { studiedSeats, underHarness } from "../../server/team/routing.js";
import { seatsOf } from "../../server/team/seats.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Analyst } from "../analyst/analyst.js";
import { modelAnalyst, openAnalyst } from "../analyst/open.js";
import type { Steering } from "./repairs.js";
import type { HarnessTrial } from "./trial.js";
import trialBatches from "./trial-batch.js";

export interface SearchRequest
  extends Omit<RunRequest, "failedFrom" | "pool" | "split" | "repeats">,
    ModelSettings,
    ExecutorControls {
  readonly out: string;
  /** The output folder, if the search has one, in which models' replies are cached. */
  readonly folder?: string;
  readonly analyst?: string;
}

export interface SearchSetup {
  /** The plan of a run of the same team. The run itself is never played. */
  readonly plan: RunPlan;
  readonly base: Harness;
  readonly steering: Steering;
  readonly trial: HarnessTrial;
  readonly analyst: Analyst;
  /** The team, the analyst and a judge share one cache and one budget. */
  modelNamed(name: string): Model;
  readonly usage: Usage;
  close(): Promise<void>;
}

export async function openSearchSetup(request: SearchRequest): Promise<SearchSetup> {
  const plan = await planRun({ ...request, split: "train", out: undefined, resume: false });
  await init();
  const { team } = plan;
  const outside = team.find(isExternal);
  if (outside) throw new InputError(`${outside.policy} keeps one harness for a whole run. Change --team.`);
  const studied = studiedSeats(team).map((seat) => team[seat]!);
  const base = studied[0]!.harness;
  if (!studied.every(({ harness }) => isDeepStrictEqual(harness, base))) {
    throw new InputError("The agents under study have different harnesses or laws. Give them the same.");
  }
  const models = new Models(request, request.folder);
  const { llmUrl, temperature, maxTokens, analyst: name = "rules" } = request;
  const modelNamed = (policy: string): Model =>
    models.modelFor(seatsOf({ team: [policy], llmUrl, temperature, maxTokens })[0]!);
  const model = isModel({ policy: name }) ? modelNamed(name) : undefined;
  const concurrency = concurrencyFor(team, request);
  const usefulWorkers = Math.ceil((request.episodes ?? 0) / EPISODES_WORTH_A_WORKER);
  const executor = await Executor.open(trialBatches, { seats: team, usefulWorkers, concurrency }, request);
  const { track, conditions } = plan.manifest;
  const terms = { track, conditions, plugins: plan.plugins, models: team.some(isModel) ? models : undefined };
  const trial: HarnessTrial = (harness, tasks, how) => {
    const shared = { ...terms, ...how, team: underHarness(team, () => harness) };
    return executor.playAll(tasks.map((task) => ({ ...shared, jobs: [{ task, repeat: 0 }] })));
  };
  return {
    plan,
    base,
    steering: studied.every((seat) => isNetwork(seat) || isModel(seat)) ? "bias" : "hide",
    trial,
    analyst: model ? modelAnalyst(name, model) : await openAnalyst(name),
    modelNamed,
    usage: models.usage,
    close: () => models.close().then(() => executor.close()),
  };
}
