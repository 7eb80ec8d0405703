// The charts of the training page, in order.
import type { Axis, Curves } from "../../server/viewer/curves.js";

export interface ChartMetric {
  readonly name: string;
  readonly title: string;
  readonly means: string;
  /** Whether the metric is a share from 0 to 1, which is shown as a percentage. */
  readonly isShare?: boolean;
  /** The name of the same metric on validation tasks, which is drawn in the same chart. */
  readonly validation?: string;
}

export interface ChartSection {
  readonly title: string;
  readonly measures: readonly ChartMetric[];
}

export const AXES = { seconds: "Time", episodes: "Episodes", iteration: "Iterations" } satisfies Record<Axis, string>;

const measure = (name: string, title: string, means: string, more?: Partial<ChartMetric>): ChartMetric => ({
  name,
  title,
  means,
  ...more,
});
const isShare = true;

const SECTIONS: readonly ChartSection[] = [
  {
    title: "Results",
    measures: [
      measure("progress", "Progress", "The share of the goal that is met when an episode ends.", {
        isShare,
        validation: "valProgress",
      }),
      measure("success", "Success", "The share of episodes in which the whole goal is met.", {
        isShare,
        validation: "valSuccess",
      }),
    ],
  },
  {
    title: "Play",
    measures: [
      measure("ticks", "Ticks", "How long an episode lasts, at 30 ticks a second.", { validation: "valTicks" }),
      measure("messages", "Messages", "How many the team sends in an episode.", { validation: "valMessages" }),
      measure("reward", "Reward", "What an episode earns under the recipe."),
    ],
  },
  {
    title: "Learning",
    measures: [
      measure("policyLoss", "Policy loss", "What the update minimises. It need not fall."),
      measure("valueLoss", "Value loss", "The critic's error in predicting returns."),
      measure("adviceLoss", "Advice loss", "How unlikely it finds what its teacher advises."),
      measure("imitationLoss", "Imitation loss", "How unlikely it finds the demonstrated choices."),
      measure("entropy", "Entropy", "How spread its choices are. At 0 it explores no more."),
      measure("kl", "KL divergence", "How far an update moves the policy."),
      measure("clipped", "Clipped", "The share of decisions at the update's limit.", { isShare }),
      measure("gradientNorm", "Gradient norm", "The gradient's size. Spikes are unstable updates."),
      measure("explainedVariance", "Explained variance", "How much of the returns the critic predicts; 1 is all."),
    ],
  },
  {
    title: "Signal",
    measures: [
      measure("signalCoverage", "Signal coverage", "Groups with an advantage other than 0.", { isShare }),
      measure("sameOutcomeGroups", "Same outcome", "Groups whose episodes all succeed, or all fail.", { isShare }),
      measure("sharedAnchors", "Shared anchors", "Decisions in a state that their group meets again.", { isShare }),
      measure("offPolicyEpisodes", "Off-policy episodes", "Episodes that the present weights did not play."),
    ],
  },
  {
    title: "Where the time goes",
    measures: [
      measure("collectSeconds", "Collecting", "Seconds of an iteration spent playing episodes."),
      measure("advantageSeconds", "Advantages", "Seconds spent on rewards and advantages."),
      measure("updateSeconds", "Updating", "Seconds spent changing the weights."),
      measure("evaluateSeconds", "Validating", "Seconds spent playing the validation tasks."),
    ],
  },
];

const KNOWN = new Set([
  ...Object.keys(AXES),
  "decisions",
  ...SECTIONS.flatMap(({ measures }) => measures.flatMap(({ name, validation = name }) => [name, validation])),
]);

/** The charts for which these trainings have data. A metric not in `SECTIONS` gets a chart under its own name. */
export function sectionsOf(all: readonly Curves[]): ChartSection[] {
  const namesIn = (part: "points" | "validations") => new Set(all.flatMap((each) => each[part].flatMap(Object.keys)));
  const validated = namesIn("validations");
  const present = new Set([...namesIn("points"), ...validated]);
  const others = [...present]
    .filter((name) => !KNOWN.has(name))
    .map((name) =>
      measure(name, name, "As written in metrics.jsonl.", validated.has(name) ? { validation: name } : {}),
    );
  const isPresent = ({ name, validation = name }: ChartMetric): boolean => present.has(name) || present.has(validation);
  return [...SECTIONS, { title: "Other measures", measures: others }]
    .map(({ title, measures }) => ({ title, measures: measures.filter(isPresent) }))
    .filter(({ measures }) => measures.length > 0);
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const PLAIN = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size > 0 && size < 0.001) return Number(value.toPrecision(3)).toExponential();
  return (size >= 10_000 ? COMPACT : PLAIN).format(size >= 100 ? Math.round(value) : value || 0);
}

export function formatDuration(seconds: number): string {
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))} s`;
  const whole = Math.round(seconds < 3600 ? seconds : seconds / 60);
  const [large, small] = seconds < 3600 ? ["min", "s"] : ["h", "min"];
  return `${Math.floor(whole / 60)} ${large}${whole % 60 ? ` ${whole % 60} ${small}` : ""}`;
}
