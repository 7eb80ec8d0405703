// What the file beside a replay says of it, indexed by agent and tick.
import type { Analysis } from "../../server/analysis-file.js";
import type { Analysed } from "../../server/viewer/listing.js";
import type { Replay } from "../../sim/replay/format.js";
import { groupBy, latestAt } from "./history.js";
import { capitalised, spaced } from "./words.js";

export type Graph = NonNullable<Analysis["graph"]>;
export type NodeState = Graph["changes"][number]["state"];

interface OfDecision {
  readonly tick: number;
  readonly agent: number;
  /** An index into the replay's decisions. */
  readonly decision: number;
}

export interface Flaw extends OfDecision {
  readonly name: string;
  readonly evidence: string;
}

export interface Credit extends OfDecision {
  /** The agent's next decision, or the end. */
  readonly until: number;
  readonly reward: number;
  readonly advantage: number;
}

const inOrder = <Entry extends { tick: number }>(entries: readonly Entry[]): Entry[] =>
  entries.toSorted((a, b) => a.tick - b.tick);

export const signed = (value: number): string => `${value > 0 ? "+" : ""}${Number(value.toPrecision(3))}`;

export const creditInWords = ({ advantage, reward }: Credit): string =>
  `advantage ${signed(advantage)}, reward ${signed(reward)}`;

export class Review {
  readonly analysis: Analysis;
  /** Why the file that is there is not shown. */
  readonly problem: string | undefined;
  readonly isEmpty: boolean;
  readonly flaws: readonly Flaw[];
  /** For each agent. */
  readonly lanes: readonly { readonly flaws: readonly Flaw[]; readonly credits: readonly Credit[] }[];
  readonly largestAdvantage: number;
  readonly graph: Graph | undefined;
  private readonly changesOf: ReadonlyMap<number, Graph["changes"]>;

  constructor({ decisions, scenario, result }: Replay, { analysis = {}, problem }: Analysed = {}) {
    const { diagnoses, credit, graph } = analysis;
    const names = scenario.agents.map(({ name }) => name);
    const ofDecision = (decision: number): OfDecision => {
      const { tick, agent } = decisions[decision]!;
      return { tick, agent: names.indexOf(agent), decision };
    };
    const untilOf = (decision: number): number => {
      let next = decision + 1;
      while (decisions[next] && decisions[next]!.agent !== decisions[decision]!.agent) next++;
      return decisions[next]?.tick ?? result.ticks;
    };
    const credits = inOrder(
      (credit?.steps ?? []).map((step) => ({ ...step, ...ofDecision(step.decision), until: untilOf(step.decision) })),
    );
    this.analysis = analysis;
    this.problem = problem;
    this.isEmpty = !(diagnoses || credit || graph || problem);
    this.flaws = inOrder(
      (diagnoses?.claims ?? []).map(({ class: kind, step, evidence }) => ({
        ...ofDecision(step),
        name: capitalised(spaced(kind)),
        evidence,
      })),
    );
    this.lanes = names.map((_, seat) => ({
      flaws: this.flaws.filter(({ agent }) => agent === seat),
      credits: credits.filter(({ agent }) => agent === seat),
    }));
    this.largestAdvantage = credits.reduce((largest, { advantage }) => Math.max(largest, Math.abs(advantage)), 0);
    this.graph = graph && { ...graph, changes: inOrder(graph.changes), potential: inOrder(graph.potential) };
    this.changesOf = groupBy(this.graph?.changes ?? [], ({ node }) => node);
  }

  stateAt(node: number, tick: number): NodeState {
    return latestAt(this.changesOf.get(node), tick)?.state ?? "unestablished";
  }

  potentialAt(tick: number): number {
    return latestAt(this.graph?.potential, tick)?.value ?? 0;
  }
}
