// DARS pays for movement through a graph of the task's parts, in which a broken part devalues all that rests on it.
import type { Payment } from "../../scenarios/plugin/stages.js";

export type NodeState = "unestablished" | "verified" | "broken";

export interface TaskGraph {
  readonly nodes: readonly string[];
  /** From a prerequisite to what needs it. */
  readonly edges: readonly (readonly [number, number])[];
  /** In order of time. A node is unestablished until its first. */
  readonly changes: readonly { readonly tick: number; readonly node: number; readonly state: NodeState }[];
}

export interface DarsSettings {
  readonly edges: "goal" | "none" | "chain";
  readonly decay: number;
  readonly clip: number;
  readonly weight: number;
}

/** Φ: the share of the nodes that are verified, each less for being near below a broken one. */
export function potentialOf(states: readonly NodeState[], edges: TaskGraph["edges"], decay: number): number {
  const distances = new Map(states.flatMap((state, node) => (state === "broken" ? [[node, 0]] : [])));
  for (const [node, distance] of distances) {
    for (const [from, to] of edges) if (from === node && !distances.has(to)) distances.set(to, distance + 1);
  }
  const worthOf = (node: number): number => Math.exp(-decay * (distances.get(node) ?? 0));
  return states.reduce((sum, state, node) => sum + (state === "verified" ? worthOf(node) : 0), 0) / states.length;
}

/** The ablations keep the nodes, and take no edges or a chain in the order in which this episode verified them. */
export function withEdges(graph: TaskGraph, kind: DarsSettings["edges"]): TaskGraph {
  if (kind === "goal") return graph;
  const order = kind === "chain" ? [...new Set(graph.changes.map(({ node }) => node))] : [];
  return { ...graph, edges: order.slice(1).map((node, last) => [order[last]!, node]) };
}

/** At tick 0, and after each tick with a change. */
export function potentialsOf({ nodes, edges, changes }: TaskGraph, decay: number): Payment[] {
  const states = nodes.map((): NodeState => "unestablished");
  const byTick = new Map([[0, 0]]);
  for (const [index, { tick, node, state }] of changes.entries()) {
    states[node] = state;
    if (changes[index + 1]?.tick !== tick) byTick.set(tick, potentialOf(states, edges, decay));
  }
  return [...byTick].map(([tick, value]) => ({ tick, value }));
}

/** What the clip holds back is owed at the next change. Otherwise one great break and many small repairs would pay. */
export function darsPayments(
  [start, ...later]: readonly Payment[],
  { clip, weight }: Pick<DarsSettings, "clip" | "weight">,
): Payment[] {
  let paidUpTo = start!.value;
  return later.map(({ tick, value }) => {
    const change = Math.max(-clip, Math.min(clip, value - paidUpTo));
    paidUpTo += change;
    return { tick, value: weight * change };
  });
}
