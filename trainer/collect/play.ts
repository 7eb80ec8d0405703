// Plays one episode for the trainer.
import { join } from "node:path";
import { type Driver, drive } from "../../agents/drive.js";
import { Match } from "../../agents/match.js";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { fileNameOf } from "../../server/disk/names.js";
import { textOf } from "../../server/formats/replay-text.js";
import { episodeSeed } from "../../server/formats/run-terms.js";
import { recordsOf } from "../../server/plugins/load.js";
import { scenarioOf } from "../../server/tasks/find.js";
import { membersOf } from "../../server/team/members.js";
import { usesCooperation } from "../../sim/cooperation.js";
import type { Replay } from "../../sim/replay/format.js";
import { Tracer } from "../analyst/trace.js";
import type { EpisodeJob, JobSettings } from "../core/jobs.js";
import type { Rollout } from "../core/trajectory.js";
import { daggerIn } from "../methods/dagger.js";
import { activeMethods, needs, settingsIn } from "../methods/index.js";
import type { Actor } from "./actor.js";
import { Advisor } from "./advisor.js";
import { planter } from "./planting.js";
import { Tracker } from "./tracker.js";

/** The name of the learner's seats in replays. Each decision also records the version of the weights. */
const LEARNER = "learner";

/** What the recipe's methods work out from a whole episode, in the thread that has its replay. */
export function annotationsOf(replay: Replay, { recipe }: JobSettings): Rollout["annotations"] {
  return Object.fromEntries(
    activeMethods(recipe).flatMap((method) =>
      method.annotate ? [[method.name, method.annotate(replay, settingsIn(recipe, method))]] : [],
    ),
  );
}

export function saveEpisode({ saveIn, repeat }: EpisodeJob, replay: Replay): void {
  const name = fileNameOf(replay.scenario.id) + (repeat > 0 ? `.r${repeat}` : "");
  writeAtomically(join(saveIn!, `${name}.json`), textOf(replay));
}

export async function playEpisode(
  job: EpisodeJob,
  terms: JobSettings,
  actor: Actor,
  scenarioFor = scenarioOf,
): Promise<Rollout> {
  const { partner, mostSteps, saveIn, harness = terms.harness, keeps = {} } = job;
  const { recipe } = terms;
  const scenario = scenarioFor(job.task);
  const size = Math.min(usesCooperation(scenario) ? Infinity : job.teamSize, scenario.agents.length);
  const isOwn = (seat: number): boolean => !partner || seat === Math.floor(partner.lot * size);
  const [imitated] = await membersOf(job.teacher ? [{ ...job.teacher, harness }] : [], terms.models);
  const teacher = daggerIn(recipe) ? undefined : imitated;
  const own = teacher ?? { name: LEARNER, policy: actor.policy, harness };
  const [other] = await membersOf(partner ? [partner.seat] : [], terms.models);
  const team = Array.from({ length: size }, (_, seat) => (isOwn(seat) ? own : other!));
  const seed = episodeSeed(job.seed, scenario, job.repeat);
  const isTraining = mostSteps !== undefined;
  const tracer = keeps.trace || (isTraining && needs(recipe, "traces")) ? new Tracer() : undefined;
  const isAnnotated = isTraining && activeMethods(recipe).some(({ annotate }) => annotate);
  const record = Boolean(saveIn || keeps.replay || tracer || isAnnotated);
  const match = Match.start(scenario, team, { seed, conditions: terms.conditions, record });
  const tracker = new Tracker(match.episode, recipe);
  const advisor = imitated && !teacher ? new Advisor(imitated.policy, seed) : undefined;
  const plant = planter(job.planted ?? []);
  const decide: Driver["decide"] = async (decision, seat, askPolicy) => {
    let choice = await askPolicy();
    if (isTraining && isOwn(seat)) {
      const error = plant(decision, seat);
      const taken = teacher
        ? actor.shown(decision, choice.command, choice.reasoning)
        : actor.drawn(decision, error?.chosen);
      if (taken && error) choice = { ...choice, command: taken.command };
      const record = taken && advisor ? { ...taken, advised: await advisor.advise(decision, seat) } : taken;
      if (record) tracker.decided(decision, seat, record, teacher ? undefined : choice.policyVersion, error?.isFatal);
    }
    tracer?.observe(decision, seat, choice);
    return choice;
  };
  await drive(match, { decide, afterStep: () => tracker.stepped(), until: (steps) => steps === mostSteps });
  const played = tracker.finish(job.group);
  if (!record) return played;
  const replay = { ...match.replay(), plugins: recordsOf(terms.plugins) };
  if (saveIn) saveEpisode(job, replay);
  const annotations = isAnnotated ? annotationsOf(replay, terms) : undefined;
  return { ...played, annotations, trace: tracer?.finish(replay), replay: keeps.replay ? replay : undefined };
}
