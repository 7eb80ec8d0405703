// Plays one episode for the trainer.
import { join } from "node:path";
import { nextStep } from "../../agents/controller.js";
import { encoderFor } from "../../agents/facts/features.js";
import { biasesOf } from "../../agents/harness/biases.js";
import { Match } from "../../agents/match.js";
import { networkPolicy, type Sampled, type Scorer } from "../../agents/network.js";
import type { Decision, Policy } from "../../agents/policy.js";
import { recordsOf } from "../../server/plugins.js";
import { textOf } from "../../server/replay-text.js";
import { episodeSeed } from "../../server/run-terms.js";
import { writeAtomically } from "../../server/save.js";
import { fileNameOf, scenarioOf } from "../../server/tasks.js";
import { membersOf } from "../../server/team/members.js";
import type { Replay } from "../../sim/replay/format.js";
import { Tracer } from "../analyst/trace.js";
import { withEdges } from "../methods/dars.js";
import { taskGraphOf } from "../methods/task-graph.js";
import type { EpisodeJob, Terms } from "./jobs.js";
import { nearestOption } from "./nearest-option.js";
import { planter } from "./planting.js";
import { Tracker } from "./tracker.js";
import type { Played } from "./trajectory.js";

/** As replays name the seat. Each decision has the version of the weights. */
const LEARNER = "learner";
const WAIT = "Wait[]";

/** The learner's side of a worker, for one version of the weights. */
export class Actor {
  readonly policy: Policy;
  private readonly sampled = new WeakMap<Decision, Sampled>();
  private readonly encode: (decision: Decision) => Float32Array;

  constructor(
    readonly scorer: Scorer,
    readonly version: string,
  ) {
    this.policy = networkPolicy(scorer, (decision, sampled) => this.sampled.set(decision, sampled));
    this.encode = encoderFor(scorer.features);
  }

  /** What went into its own choice. */
  drawn(decision: Decision): Sampled | undefined {
    return this.sampled.get(decision);
  }

  /** Another's command, as if it were its own. Undefined if it could not have given it. */
  shown(decision: Decision, command: string, given?: readonly number[]): Sampled | undefined {
    const { options, seat, observation, situation } = decision;
    // From a long wait, a pupil would learn that whoever has waited goes on waiting.
    if (!given && command === WAIT && situation.history.at(-1)?.command === WAIT) return undefined;
    const chosen = command === nextStep(seat, observation) ? -1 : nearestOption(decision, command);
    if (chosen < 0) return undefined;
    const probabilities = given ?? options.map(() => 1 / options.length);
    const features = this.encode(decision);
    // A teacher announces an errand and then does it. The claim would give the answer away, and a pupil has none to go by.
    const { features: names } = this.scorer;
    if (!given)
      for (let at = names.indexOf("claimed"); at >= 0 && at < features.length; at += names.length) features[at] = 0;
    return { features, chosen, probabilities, biases: biasesOf(decision) };
  }
}

/** What the recipe's methods need of a whole episode. */
export function notesOn(
  replay: Replay,
  { recipe: { dars } }: Terms,
  tracer: Tracer | undefined,
): Pick<Played, "trace" | "graph"> {
  return { trace: tracer?.finish(replay), graph: dars && withEdges(taskGraphOf(replay), dars.edges) };
}

export async function playEpisode(job: EpisodeJob, terms: Terms, actor: Actor): Promise<Played> {
  const { partner, teacher, mostSteps, saveIn, harness = terms.harness, keeps = {} } = job;
  const { recipe } = terms;
  const scenario = scenarioOf(job.task);
  const size = Math.min(job.teamSize, scenario.agents.length);
  const isOwn = (seat: number): boolean => !partner || seat === Math.floor(partner.lot * size);
  const [own = { name: LEARNER, policy: actor.policy, harness }] = await membersOf(
    teacher ? [{ ...teacher, harness }] : [],
  );
  const [other] = await membersOf(partner ? [partner.seat] : []);
  const team = Array.from({ length: size }, (_, seat) => (isOwn(seat) ? own : other!));
  const seed = episodeSeed(job.seed, scenario.id, job.repeat);
  const isTraining = mostSteps !== undefined;
  const tracer = keeps.trace || (isTraining && recipe.fault) ? new Tracer() : undefined;
  const record = Boolean(saveIn || keeps.replay || tracer || (isTraining && recipe.dars));
  const match = Match.start(scenario, team, { seed, conditions: terms.conditions, record });
  const tracker = new Tracker(match.episode, recipe);
  const plant = planter(job.planted ?? []);
  match.intercept = async (decision, seat, usual) => {
    let choice = await usual();
    const sampled =
      isTraining && isOwn(seat) && (teacher ? actor.shown(decision, choice.command) : actor.drawn(decision));
    if (sampled) {
      const error = plant(decision, seat);
      if (error) choice = { ...choice, command: decision.options[error.chosen]! };
      const version = teacher ? undefined : choice.policyVersion;
      tracker.decided(decision, seat, { ...sampled, chosen: error?.chosen ?? sampled.chosen }, version, error?.isFatal);
    }
    tracer?.decided(decision, seat, choice.command);
    return choice;
  };
  try {
    for (let steps = 0; match.episode.status === "running" && steps < (mostSteps ?? Infinity); steps++) {
      await match.step();
      tracker.stepped();
    }
  } finally {
    match.episode.cutOff();
  }
  const played = tracker.finish(job.group);
  if (!record) return played;
  const replay = { ...match.replay(), plugins: recordsOf(terms.plugins) };
  const name = fileNameOf(scenario.id) + (job.repeat > 0 ? `.r${job.repeat}` : "");
  if (saveIn) writeAtomically(join(saveIn, `${name}.json`), textOf(replay));
  return { ...played, ...notesOn(replay, terms, tracer), replay: keeps.replay ? replay : undefined };
}
