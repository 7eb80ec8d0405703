// A replay's analysis file (diagnoses, credit and subgoal graph), indexed by agent and tick.
import type { Analysis } from "../../server/formats/analysis-file.js";
import type { AnalysisResult } from "../../server/viewer/listing.js";
import type { Replay } from "../../sim/replay/format.js";
import { groupBy, latestAt } from "../common/lookup.js";
import { capitalised, spaced } from "../common/text.js";

export type SubgoalGraph = NonNullable<Analysis["graph"]>;
export type SubgoalState = SubgoalGraph["changes"][number]["state"];

interface DecisionRef {
  readonly tick: number;
  readonly agent: number;
  /** An index into the replay's decisions. */
  readonly decision: number;
}

export interface DiagnosedError extends DecisionRef {
  readonly name: string;
  readonly evidence: string;
}

export interface DecisionCredit extends DecisionRef {
  /** The tick of the agent's next decision, or of the episode's end. */
  readonly until: number;
  readonly reward: number;
  readonly advantage: number;
}

const inOrder = <Entry extends { tick: number }>(entries: readonly Entry[]): Entry[] =>
  entries.toSorted((a, b) => a.tick - b.tick);

export const signed = (value: number): string => `${value > 0 ? "+" : ""}${Number(value.toPrecision(3))}`;

export const creditInWords = ({ advantage, reward }: DecisionCredit): string =>
  `advantage ${signed(advantage)}, reward ${signed(reward)}`;

export class AnalysisIndex {
  readonly file: Analysis;
  /** Why the analysis file cannot be shown, if there is one and it could not be read. */
  readonly problem: string | undefined;
  readonly isEmpty: boolean;
  readonly errors: readonly DiagnosedError[];
  /** Each agent's errors and credits, in the scenario's order of agents. */
  readonly lanes: readonly {
    readonly errors: readonly DiagnosedError[];
    readonly credits: readonly DecisionCredit[];
  }[];
  readonly largestAdvantage: number;
  readonly graph: SubgoalGraph | undefined;
  private readonly changesOf: ReadonlyMap<number, SubgoalGraph["changes"]>;

  constructor({ decisions, scenario, result }: Replay, { analysis = {}, problem }: AnalysisResult = {}) {
    const { diagnoses, credit, graph } = analysis;
    const names = scenario.agents.map(({ name }) => name);
    const ofDecision = (decision: number): DecisionRef => {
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
    this.file = analysis;
    this.problem = problem;
    this.isEmpty = !(diagnoses || credit || graph || problem);
    this.errors = inOrder(
      (diagnoses?.claims ?? []).map(({ class: kind, step, evidence }) => ({
        ...ofDecision(step),
        name: capitalised(spaced(kind)),
        evidence,
      })),
    );
    this.lanes = names.map((_, seat) => ({
      errors: this.errors.filter(({ agent }) => agent === seat),
      credits: credits.filter(({ agent }) => agent === seat),
    }));
    this.largestAdvantage = credits.reduce((largest, { advantage }) => Math.max(largest, Math.abs(advantage)), 0);
    this.graph = graph && { ...graph, changes: inOrder(graph.changes), potential: inOrder(graph.potential) };
    this.changesOf = groupBy(this.graph?.changes ?? [], ({ node }) => node);
  }

  stateAt(node: number, tick: number): SubgoalState {
    return latestAt(this.changesOf.get(node), tick)?.state ?? "unestablished";
  }

  potentialAt(tick: number): number {
    return latestAt(this.graph?.potential, tick)?.value ?? 0;
  }
}
