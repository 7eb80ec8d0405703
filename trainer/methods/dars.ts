// DARS rewards progress through a graph of the task's subgoals. When a subgoal is undone, those that depend on it lose value too.

import { z } from "zod";
import type { Payment } from "../../scenarios/plugin/stages.js";
import { countOf } from "../../sim/goal/matching.js";
import { parentsOf } from "../../sim/goal/rules.js";
import type { Replay } from "../../sim/replay/format.js";
import { isHandover, MOVES, objectsOf, roomOf, roomOfAgent, roomsBehind } from "../analyst/places.js";
import { weight } from "../core/recipe.js";
import type { Rollout } from "../core/trajectory.js";
import type { Method } from "./method.js";

export type GraphNodeState = "unestablished" | "verified" | "broken";

export interface TaskGraph {
  readonly nodes: readonly string[];
  /** Each edge leads from a prerequisite to the node that needs it. */
  readonly edges: readonly (readonly [number, number])[];
  /** The nodes' changes of status, in order of time. A node is unestablished until its first change. */
  readonly changes: readonly { readonly tick: number; readonly node: number; readonly state: GraphNodeState }[];
}

const settings = z.strictObject({
  edges: z.enum(["goal", "none", "chain"]).default("goal"),
  decay: weight.default(1),
  clip: weight.default(1),
  weight: weight.default(1),
});
type DarsSettings = z.output<typeof settings>;

/** The potential Φ: the share of nodes that are verified, each weighted by exp(−decay × its distance from a broken ancestor). */
export function potentialOf(states: readonly GraphNodeState[], edges: TaskGraph["edges"], decay: number): number {
  const distances = new Map(states.flatMap((state, node) => (state === "broken" ? [[node, 0]] : [])));
  for (const [node, distance] of distances) {
    for (const [from, to] of edges) if (from === node && !distances.has(to)) distances.set(to, distance + 1);
  }
  const worthOf = (node: number): number => Math.exp(-decay * (distances.get(node) ?? 0));
  return states.reduce((sum, state, node) => sum + (state === "verified" ? worthOf(node) : 0), 0) / states.length;
}

/** Replaces the edges for an ablation: with none, or with a chain in the order in which this episode verified the nodes. */
export function withEdges(graph: TaskGraph, kind: DarsSettings["edges"]): TaskGraph {
  if (kind === "goal") return graph;
  const order = kind === "chain" ? [...new Set(graph.changes.map(({ node }) => node))] : [];
  return { ...graph, edges: order.slice(1).map((node, last) => [order[last]!, node]) };
}

/** The potential at tick 0, and after each tick at which a node changed. */
export function potentialsOf({ nodes, edges, changes }: TaskGraph, decay: number): Payment[] {
  const states = nodes.map((): GraphNodeState => "unestablished");
  const byTick = new Map([[0, 0]]);
  for (const [index, { tick, node, state }] of changes.entries()) {
    states[node] = state;
    if (changes[index + 1]?.tick !== tick) byTick.set(tick, potentialOf(states, edges, decay));
  }
  return [...byTick].map(([tick, value]) => ({ tick, value }));
}

/**
 * Pays each change in potential, clipped. The remainder is carried to the next change, or one large loss and many small
 * repairs would make a profit.
 */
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

/** The state of the episode at a tick. An object is `found` once any agent has seen it. */
interface Achieved {
  readonly found: Set<string>;
  readonly held: Set<string>;
  /** The doors that have been open at some time. */
  readonly opened: Set<string>;
  satisfied: readonly number[];
}

interface GraphNode {
  readonly name: string;
  readonly parents: number[];
  holds(world: Achieved): boolean;
}

/** The doors that take a key or a control, each with the parts of the goal that have something behind it. */
function doorsInTheWay(replay: Replay): { door: string; parts: number[] }[] {
  const { scenario } = replay;
  return (scenario.doors ?? []).flatMap((door) => {
    if (door.opensBy === "hand") return [];
    const behind = roomsBehind(scenario, door, roomOfAgent(replay, 0, 0));
    const parts = scenario.goal.propositions.flatMap((part, index) =>
      [...objectsOf(part), ...part.targets].some((name) => behind.includes(roomOf(replay, name) ?? "")) ? index : [],
    );
    return parts.length > 0 ? { door: door.name, parts } : [];
  });
}

function nodesOf(replay: Replay): GraphNode[] {
  const { goal, objects } = replay.scenario;
  const nodes: GraphNode[] = [];
  const add = (name: string, parents: number[], holds: GraphNode["holds"]): number =>
    nodes.push({ name, parents, holds }) - 1;
  const dropOff = goal.dropOff?.furniture;
  const destination = dropOff === undefined ? [] : [add(`found ${dropOff}`, [], ({ found }) => found.has(dropOff))];
  const subjects = goal.propositions.map((each) =>
    objects.filter(({ name }) => [each, ...(each.groups ?? [])].some((part) => part.objects.includes(name))),
  );
  /** How many held objects count towards proposition `index`. Each counts towards only one, or placing it would break the others' nodes. */
  const carriedFor = (index: number, { held, satisfied }: Achieved): number => {
    const lacking = goal.propositions.map((each, at) =>
      MOVES.includes(each.predicate) ? countOf(each) - (satisfied[at] ?? 0) : 0,
    );
    const before = lacking[index]!;
    for (const name of held) {
      const owner = subjects.findIndex((own, at) => lacking[at]! > 0 && own.some((object) => object.name === name));
      if (owner >= 0) lacking[owner]!--;
    }
    return before - lacking[index]!;
  };
  const lastNodes = goal.propositions.map((proposition, index) => {
    const own = subjects[index]!;
    const among = (names: Set<string>): number => own.filter(({ name }) => names.has(name)).length;
    const isMove = MOVES.includes(proposition.predicate);
    const kind = [...new Set(own.map((object) => object.class))].join(" or ") || proposition.objects.join(" or ");
    return Array.from({ length: countOf(proposition) }, (_, copy) => {
      const what = countOf(proposition) > 1 ? `${kind} ${copy + 1}` : kind;
      const met = ({ satisfied }: Achieved): number => satisfied[index] ?? 0;
      let before =
        own.length > 0 ? [add(`found ${what}`, [], (world) => Math.max(among(world.found), met(world)) > copy)] : [];
      if (isMove && own.length > 0)
        before = [add(`held ${what}`, before, (world) => carriedFor(index, world) + met(world) > copy), ...destination];
      return add(`${what} ${proposition.predicate.replaceAll("_", " ")}`, before, (world) => met(world) > copy);
    });
  });
  for (const { door, parts } of doorsInTheWay(replay)) {
    const opening = add(`opened ${door}`, [], ({ opened }) => opened.has(door));
    for (const node of parts.flatMap((part) => lastNodes[part]!)) nodes[node]!.parents.push(opening);
  }
  const earlier = parentsOf(goal);
  for (const { propositions, on, relation } of goal.dependencies) {
    if (relation !== "before_satisfied")
      for (const later of propositions) for (const first of on) earlier[later]!.add(first);
  }
  goal.propositions.forEach(({ predicate }, index) => {
    const isChangeFirst = (other: number): boolean =>
      MOVES.includes(predicate) &&
      !MOVES.includes(goal.propositions[other]!.predicate) &&
      !earlier[other]!.has(index) &&
      subjects[other]!.some((object) => subjects[index]!.includes(object));
    const firsts = [...goal.propositions.keys()].filter((other) => earlier[index]!.has(other) || isChangeFirst(other));
    for (const node of lastNodes[index]!) nodes[node]!.parents.push(...firsts.flatMap((other) => lastNodes[other]!));
  });
  return nodes;
}

/** An object that has been let go of may fall for this long before it counts as placed. */
const SETTLING_TICKS = 45;

/**
 * The tick at which the objects put down by event `index` satisfy the goal. If they never do, it is the event's own tick, so
 * the drop is blamed on that step.
 */
function releaseOf({ events, scenario }: Replay, index: number, load: readonly string[]): number {
  const { tick } = events[index]!;
  const isOwn = scenario.goal.propositions.map((each) =>
    [each, ...(each.groups ?? [])].some(({ objects }) => objects.some((name) => load.includes(name))),
  );
  let before: readonly number[] = [];
  for (const [at, event] of events.entries()) {
    if (event.tick > tick + SETTLING_TICKS) break;
    if (at > index && (event.type === "pick_up" || event.type === "lift") && load.includes(event.object)) break;
    if (event.type !== "progress") continue;
    if (at > index && event.satisfied.some((met, part) => isOwn[part] && met > (before[part] ?? 0))) return event.tick;
    before = event.satisfied;
  }
  return tick;
}

/** The replay's events as updates to what is `Achieved`, in order of time. */
function worldUpdates(replay: Replay): { tick: number; apply(world: Achieved): void }[] {
  const { events, beliefs } = replay;
  const seen = beliefs.flatMap(({ objects, furniture }) => [...objects, ...furniture]);
  const all = seen.map(({ tick, name }) => ({ tick, apply: ({ found }: Achieved): unknown => found.add(name) }));
  const containers = new Map<string, string>();
  for (const [index, event] of events.entries()) {
    const { tick } = event;
    if (event.type === "progress")
      all.push({ tick, apply: (world) => Object.assign(world, { satisfied: event.satisfied }) });
    else if (event.type === "put_in") containers.set(event.object, event.container);
    else if (event.type === "delivered") all.push({ tick, apply: ({ held }) => held.delete(event.object) });
    else if (event.type === "door" && event.isOpen) all.push({ tick, apply: ({ opened }) => opened.add(event.door) });
    else if (event.type === "lift") all.push({ tick, apply: ({ held }) => held.add(event.object) });
    else if (event.type === "set_down")
      all.push({ tick: releaseOf(replay, index, [event.object]), apply: ({ held }) => held.delete(event.object) });
    else if (event.type === "pick_up" || event.type === "put_down") {
      containers.delete(event.object);
      const load = [
        event.object,
        ...[...containers].flatMap(([name, container]) => (container === event.object ? name : [])),
      ];
      if (event.type === "pick_up") {
        all.push({ tick, apply: ({ held }) => load.map((name) => held.add(name)) });
        continue;
      }
      // An object that is left for a partner stays with the team, like one that is given from hand to hand.
      if (isHandover(replay, event)) continue;
      all.push({ tick: releaseOf(replay, index, load), apply: ({ held }) => load.map((name) => held.delete(name)) });
    }
  }
  return all.sort((a, b) => a.tick - b.tick);
}

/**
 * Builds the graph from the goal: each object is found, held and then placed. A node that stops holding is broken, and
 * becomes unestablished again when a prerequisite is verified anew.
 */
export function taskGraphOf(replay: Replay): TaskGraph {
  const nodes = nodesOf(replay);
  const world: Achieved = { found: new Set(), held: new Set(), opened: new Set(), satisfied: [] };
  const changes: TaskGraph["changes"][number][] = [];
  let states = nodes.map((): GraphNodeState => "unestablished");
  const all = worldUpdates(replay);
  for (const [index, { tick, apply }] of all.entries()) {
    apply(world);
    if (all[index + 1]?.tick === tick) continue;
    const [before, holding] = [states, nodes.map((node) => node.holds(world))];
    states = nodes.map(({ parents }, node) => {
      if (holding[node]) return "verified";
      if (before[node] === "verified") return "broken";
      return parents.some((parent) => holding[parent] && before[parent] !== "verified")
        ? "unestablished"
        : before[node]!;
    });
    changes.push(...states.flatMap((state, node) => (state === before[node] ? [] : { tick, node, state })));
  }
  const edges = nodes.flatMap(({ parents }, node) => parents.map((parent) => [parent, node] as const));
  return { nodes: nodes.map(({ name }) => name), edges, changes };
}

const graphOf = ({ annotations }: Rollout): TaskGraph => annotations!.dars as TaskGraph;

export const dars: Method<DarsSettings> = {
  name: "dars",
  extends: "gigpo",
  recipe: { reward: "outcome" },
  key: "dars",
  settings,
  isShaping: true,
  check({ advantage }) {
    const message =
      "This pays steps, and the advantage group has one number for an episode. Extend dars, or set advantage: gigpo.";
    return advantage === "group" ? { key: "dars", message } : undefined;
  },
  annotate: (replay, { edges }) => withEdges(taskGraphOf(replay), edges),
  reward: (batch, { settings }) =>
    batch.map(({ episode }) => darsPayments(potentialsOf(graphOf(episode!), settings.decay), settings)),
  analysis: (episode, { settings }) => ({
    graph: { ...graphOf(episode), potential: potentialsOf(graphOf(episode), settings.decay) },
  }),
};
