// LLawCo learns laws from the policy's own failures, and then has it imitate those of its successes that keep them.
import { LAW_FEATURES, markLaws, SKILL } from "../../agents/facts/extras.js";
import { FACTS } from "../../agents/facts/facts.js";
import type { Law } from "../../agents/harness/laws.js";
import { withLaws } from "../../server/team/harness.js";
import type { Random } from "../../sim/random.js";
import { tasksFrom } from "../collect/schedule.js";
import type { Experience, PickedStep, Step } from "../collect/trajectory.js";
import { learnLaws } from "../laws/learn.js";
import { groupBy } from "../statistics.js";
import { type Context, trialOf } from "../training/context.js";

export interface LlawcoSettings {
  readonly filter: boolean;
  readonly tolerance: number;
}

export async function prepareLaws(context: Context): Promise<void> {
  const { plan, analyst, memory } = context;
  const { episodes, most } = plan.recipe.llawco!;
  memory.laws = plan.harness.laws;
  if (most === 0) return;
  const tracesOf = async (sources: typeof plan.sources, count: number) =>
    (await trialOf(context)(plan.harness, tasksFrom(sources, count), { seed: plan.seed, traces: true })).map(
      ({ trace }) => trace!,
    );
  const [traces, validation] = [
    await tracesOf(plan.sources, episodes),
    await tracesOf(plan.validation, Math.ceil(episodes / 2)),
  ];
  memory.laws = withLaws(plan.harness, (await learnLaws({ traces, validation, analyst, most })).laws).laws;
}

/** The team is judged as a whole: a seat that stopped at once breaks no law, and is not to be imitated alone for that. */
function teamsIn<Own extends Step>(successes: readonly Experience<Own>[], abides: (step: Own) => boolean) {
  return [...groupBy(successes, ({ result }) => result).values()].map((seats) => {
    const steps = seats.flatMap(({ steps }) => steps);
    return { seats, breaking: steps.filter((step) => !abides(step)).length / Math.max(1, steps.length) };
  });
}

/** The episodes in which at most this share of the steps broke a law, without those steps. */
export function abidingIn<Own extends Step>(
  successes: readonly Experience<Own>[],
  abides: (step: Own) => boolean,
  tolerance: number,
): Experience<Own>[] {
  return teamsIn(successes, abides)
    .flatMap(({ seats, breaking }) => (breaking <= tolerance ? seats : []))
    .map((own) => ({ ...own, steps: own.steps.filter(abides) }))
    .filter(({ steps }) => steps.length > 0);
}

type Own = Experience<PickedStep>;

const chosenRow = ({ features, chosen }: PickedStep, width: number): Float32Array =>
  features.subarray(chosen * width, (chosen + 1) * width);

/** A law about a skill and one flag that holds of it, both from an option that this episode was offered. */
function inventedLaw({ steps }: Own, names: readonly string[], random: Random): Law {
  const step = random.pick(steps);
  const kind = random.chance(0.5) ? "avoid" : "prefer";
  const option = random.chance(0.5) ? step.chosen : random.integer(0, step.features.length / names.length - 1);
  const holding = names.filter((_, column) => step.features[option * names.length + column]);
  const skill = holding.findLast((name) => name.startsWith(SKILL))?.slice(SKILL.length);
  const flags = holding.filter((name) => FACTS[name as keyof typeof FACTS]?.type === "boolean");
  return { text: "", [kind]: { skill, ...(flags.length > 0 && random.chance(0.5) && { [random.pick(flags)]: true }) } };
}

/**
 * The network's form. An episode that is kept is also shown under some of the laws and one that is made up, less the steps
 * that break that, so that the only way to fit every example is to read an option's standing.
 */
export function lawAbiding(
  successes: readonly Own[],
  laws: readonly Law[],
  names: readonly string[],
  settings: LlawcoSettings,
  random: Random,
): Own[] {
  if (!settings.filter) return [...successes];
  const broken = names.indexOf(LAW_FEATURES[0]);
  const abides = (step: PickedStep): boolean => chosenRow(step, names.length)[broken] === 0;
  // A network cannot read laws before it is trained on them, so without one episode to start from it would never change.
  const nearest = Math.min(...teamsIn(successes, abides).map(({ breaking }) => breaking));
  return abidingIn(successes, abides, Math.max(settings.tolerance, nearest)).flatMap((experience) => {
    const { steps: kept } = experience;
    const shown = [...laws.filter(() => random.chance(0.5)), inventedLaw(experience, names, random)];
    const steps = kept.map((step) => ({ ...step, features: step.features.slice() }));
    for (const { features } of steps) markLaws(features, names, shown);
    return [kept, steps.filter(abides)].flatMap((own) => (own.length > 0 ? { ...experience, steps: own } : []));
  });
}
