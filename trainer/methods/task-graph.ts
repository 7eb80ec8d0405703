// DARS's graph, from the goal: each object is found, held and then placed, after what must come before it.
import { countOf } from "../../sim/goal/evaluator.js";
import { parentsOf } from "../../sim/goal/rules.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import type { NodeState, TaskGraph } from "./dars.js";

const MOVES = ["is_delivered", "is_on_top", "is_inside", "is_in_room", "is_on_floor", "is_next_to", "is_clustered"];

/** What is true at a tick. Whatever anyone has seen is found. */
interface Truth {
  readonly found: Set<string>;
  readonly held: Set<string>;
  satisfied: readonly number[];
}

interface Node {
  readonly name: string;
  readonly parents: number[];
  holds(truth: Truth): boolean;
}

function nodesOf({ goal, objects }: Scenario): Node[] {
  const nodes: Node[] = [];
  const add = (name: string, parents: number[], holds: Node["holds"]): number =>
    nodes.push({ name, parents, holds }) - 1;
  const dropOff = goal.dropOff?.furniture;
  const destination = dropOff === undefined ? [] : [add(`found ${dropOff}`, [], ({ found }) => found.has(dropOff))];
  const subjects = goal.propositions.map((each) =>
    objects.filter(({ name }) => [each, ...(each.groups ?? [])].some((part) => part.objects.includes(name))),
  );
  /** An object in hand is on its way to one part alone, or placing it for one would break the others. */
  const carriedFor = (index: number, { held, satisfied }: Truth): number => {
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
      const met = ({ satisfied }: Truth): number => satisfied[index] ?? 0;
      let before =
        own.length > 0 ? [add(`found ${what}`, [], (truth) => Math.max(among(truth.found), met(truth)) > copy)] : [];
      if (isMove && own.length > 0)
        before = [add(`held ${what}`, before, (truth) => carriedFor(index, truth) + met(truth) > copy), ...destination];
      return add(`${what} ${proposition.predicate.replaceAll("_", " ")}`, before, (truth) => met(truth) > copy);
    });
  });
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

/** The tick at which what event `index` put down comes to count. If it never does, it was dropped by that very step. */
function releaseOf({ events, scenario }: Replay, index: number, load: readonly string[]): number {
  const { tick } = events[index]!;
  const isOwn = scenario.goal.propositions.map((each) =>
    [each, ...(each.groups ?? [])].some(({ objects }) => objects.some((name) => load.includes(name))),
  );
  let before: readonly number[] = [];
  for (const [at, event] of events.entries()) {
    if (event.tick > tick + SETTLING_TICKS) break;
    if (at > index && event.type === "pick_up" && load.includes(event.object)) break;
    if (event.type !== "progress") continue;
    if (at > index && event.satisfied.some((met, part) => isOwn[part] && met > (before[part] ?? 0))) return event.tick;
    before = event.satisfied;
  }
  return tick;
}

/** What happens to the truth, in order of time. */
function happenings(replay: Replay): { tick: number; apply(truth: Truth): void }[] {
  const { events, beliefs } = replay;
  const seen = beliefs.flatMap(({ objects, furniture }) => [...objects, ...furniture]);
  const all = seen.map(({ tick, name }) => ({ tick, apply: ({ found }: Truth): unknown => found.add(name) }));
  const containers = new Map<string, string>();
  for (const [index, event] of events.entries()) {
    const { tick } = event;
    if (event.type === "progress")
      all.push({ tick, apply: (truth) => Object.assign(truth, { satisfied: event.satisfied }) });
    else if (event.type === "put_in") containers.set(event.object, event.container);
    else if (event.type === "delivered") all.push({ tick, apply: ({ held }) => held.delete(event.object) });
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
      all.push({ tick: releaseOf(replay, index, load), apply: ({ held }) => load.map((name) => held.delete(name)) });
    }
  }
  return all.sort((a, b) => a.tick - b.tick);
}

/** A node that stops holding is broken. It is repaired, and so unestablished, once a prerequisite is verified anew. */
export function taskGraphOf(replay: Replay): TaskGraph {
  const nodes = nodesOf(replay.scenario);
  const truth: Truth = { found: new Set(), held: new Set(), satisfied: [] };
  const changes: TaskGraph["changes"][number][] = [];
  let states = nodes.map((): NodeState => "unestablished");
  const all = happenings(replay);
  for (const [index, { tick, apply }] of all.entries()) {
    apply(truth);
    if (all[index + 1]?.tick === tick) continue;
    const [before, holding] = [states, nodes.map((node) => node.holds(truth))];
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
