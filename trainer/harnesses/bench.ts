// From a command's flags to what a search over harnesses works with: a team to try them on, tasks, and an analyst.
import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { drive } from "../../agents/drive.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Model } from "../../agents/llm/model.js";
import { Match } from "../../agents/match.js";
import { Models } from "../../server/models/models.js";
import { type ModelSettings, USUAL_SETTINGS, type Usage } from "../../server/models/settings.js";
import { recordsOf } from "../../server/plugins.js";
import { studiedSeats, underHarness } from "../../server/routing.js";
import { planRun, type RunPlan, type RunRequest } from "../../server/run-plan.js";
import { episodeSeed } from "../../server/run-terms.js";
import { scenarioOf, type Task } from "../../server/tasks.js";
import { membersOf } from "../../server/team/members.js";
import { isModel, isNetwork, isOutside } from "../../server/team/seat.js";
import { seatsOf } from "../../server/team/seats.js";
import { InputError } from "../../sim/errors.js";
import { init } from "../../sim/init.js";
import type { Analyst } from "../analyst/analyst.js";
import { modelAnalyst, openAnalyst } from "../analyst/open.js";
import { Tracer } from "../analyst/trace.js";
import type { Steering } from "./repairs.js";
import type { Trial, Tried } from "./trial.js";

export interface BenchRequest extends Omit<RunRequest, "failedFrom" | "pool" | "split" | "repeats">, ModelSettings {
  readonly out: string;
  /** The output folder, if the search has one, in which models' replies are cached. */
  readonly folder?: string;
  readonly analyst?: string;
}

export interface Bench {
  /** Of a run of the same team, which is never played. */
  readonly plan: RunPlan;
  readonly base: Harness;
  readonly steering: Steering;
  readonly trial: Trial;
  readonly analyst: Analyst;
  /** The team, the analyst and a judge share one cache and one budget. */
  modelNamed(name: string): Model;
  readonly usage: Usage;
  close(): Promise<void>;
}

function teamTrial({ team, manifest, plugins }: RunPlan, models: Models, lanes: number): Trial {
  const { track, conditions } = manifest;
  const seats = studiedSeats(team);
  const play = async (
    harness: Harness,
    task: Task,
    { seed: runSeed, traces }: Parameters<Trial>[2],
  ): Promise<Tried> => {
    // Built-in agents never wait, so signals and timers get a turn only here.
    await setImmediate();
    const scenario = scenarioOf(task);
    const members = await membersOf(
      underHarness(team, () => harness),
      models,
    );
    const [seed, record] = [episodeSeed(runSeed, scenario.id, 0), traces || team.some(isModel)];
    const match = Match.start(scenario, members, { seed, track, conditions, record });
    const tracer = traces ? new Tracer() : undefined;
    await drive(match, { observe: tracer?.observe });
    const replay = record ? { ...match.replay(), plugins: recordsOf(plugins) } : undefined;
    const used = replay?.decisions.flatMap(({ tokens }) => tokens ?? []) ?? [];
    const tokens = used.reduce((sum, { prompt, reply }) => sum + prompt + reply, 0);
    return { result: match.episode.result, tokens, seats, trace: tracer?.finish(replay!) };
  };
  return (harness, tasks, how) => pLimit(lanes).map(tasks, (task) => play(harness, task, how));
}

export async function openBench(request: BenchRequest): Promise<Bench> {
  const plan = await planRun({ ...request, split: "train", out: undefined, resume: false });
  await init();
  const { team } = plan;
  const outside = team.find(isOutside);
  if (outside) throw new InputError(`${outside.policy} keeps one harness for a whole run. Change --team.`);
  const studied = studiedSeats(team).map((seat) => team[seat]!);
  const base = studied[0]!.harness;
  if (!studied.every(({ harness }) => isDeepStrictEqual(harness, base))) {
    throw new InputError("The agents under study have different harnesses or laws. Give them the same.");
  }
  const models = new Models(request, request.folder ?? ".");
  const { llmUrl, temperature, maxTokens, analyst: name = "rules", concurrency = USUAL_SETTINGS.concurrency } = request;
  const modelNamed = (policy: string): Model =>
    models.modelFor(seatsOf({ team: [policy], llmUrl, temperature, maxTokens })[0]!);
  const model = isModel({ policy: name }) ? modelNamed(name) : undefined;
  return {
    plan,
    base,
    steering: studied.every((seat) => isNetwork(seat) || isModel(seat)) ? "bias" : "hide",
    trial: teamTrial(plan, models, team.some(isModel) ? concurrency : 1),
    analyst: model ? modelAnalyst(name, model) : openAnalyst(name),
    modelNamed,
    usage: models.usage,
    close: () => models.close(),
  };
}
