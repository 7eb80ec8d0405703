import { InputError, quote } from "../errors.js";
import { minBy } from "../math.js";
import type { Proposition } from "../scenario/schema.js";
import { PREDICATES, type Predicate } from "./predicates.js";
import type { Scene } from "./scene.js";

/** An object and a target with which it qualifies. The keys are those that a constraint's `args` name. */
export interface Match {
  readonly objects: string;
  readonly targets: string;
}

/** A proposition with its predicate looked up and its lists free of repeats. */
export interface Test {
  readonly predicate: Predicate;
  readonly objects: readonly string[];
  readonly targets: readonly string[];
  readonly groups: readonly { readonly members: ReadonlySet<string>; readonly number: number }[];
  readonly number: number;
  readonly same: boolean;
  readonly threshold: number;
}

const NO_TARGET = [""];

/** How many unrolled copies a proposition has: one for each object that it asks for, and one for a cluster. */
export function countOf({ groups, number }: Proposition): number {
  return groups ? 1 : number;
}

export function testOf(proposition: Proposition, predicate = PREDICATES.get(proposition.predicate)): Test {
  const { objects, targets, groups, same, threshold } = proposition;
  if (!predicate) {
    throw new InputError(`There is no predicate named ${quote(proposition.predicate)}. Load the plugin that adds it.`);
  }
  return {
    predicate,
    objects: [...new Set(groups ? groups.flatMap((group) => group.objects) : objects)],
    targets: predicate.targets ? [...new Set(targets)] : NO_TARGET,
    groups: (groups ?? []).map((group) => ({ members: new Set(group.objects), number: group.number })),
    number: countOf(proposition),
    same,
    threshold: threshold ?? predicate.threshold ?? 0,
  };
}

/** Every pair that qualifies now. Nothing is its own target. */
export function matchesOf({ predicate, objects, targets, threshold }: Test, scene: Scene): Match[] {
  const matches: Match[] = [];
  for (const name of objects) {
    const thing = scene.thing(name);
    for (const target of targets) {
      if (target !== name && predicate.holds(thing, target, scene, threshold)) {
        matches.push({ objects: name, targets: target });
      }
    }
  }
  return matches;
}

function talliesByTarget(matches: readonly Match[]): Map<string, number> {
  const tallies = new Map<string, number>();
  for (const { targets } of matches) tallies.set(targets, (tallies.get(targets) ?? 0) + 1);
  return tallies;
}

/** How many distinct objects there are in the matches or, if `same`, the most that share a target. */
export function objectsIn(matches: readonly Match[], same: boolean): number {
  if (same) return Math.max(0, ...talliesByTarget(matches).values());
  // The matches of one object are side by side.
  let count = 0;
  for (let i = 0; i < matches.length; i++) if (i === 0 || matches[i]!.objects !== matches[i - 1]!.objects) count++;
  return count;
}

/** The matches that satisfy a copy: with `same`, those at a target that has too few objects do not. */
export function satisfying(matches: readonly Match[], number: number, same: boolean): readonly Match[] {
  if (!same) return matches;
  const tallies = talliesByTarget(matches);
  return matches.filter(({ targets }) => tallies.get(targets)! >= number);
}

/** The listed things that are placed, split into connected sets. */
function clustersOf({ predicate, objects, threshold }: Test, scene: Scene): string[][] {
  const unvisited = new Set(objects.filter((name) => scene.thing(name).bounds !== null));
  const clusters: string[][] = [];
  for (const seed of unvisited) {
    unvisited.delete(seed);
    const cluster = [seed];
    for (const name of cluster) {
      const thing = scene.thing(name);
      for (const other of unvisited) {
        if (!predicate.holds(thing, other, scene, threshold)) continue;
        unvisited.delete(other);
        cluster.push(other);
      }
    }
    clusters.push(cluster);
  }
  return clusters;
}

/** Whether some connected set of the listed things holds enough of every group. */
export function isClustered(test: Test, scene: Scene): boolean {
  return clustersOf(test, scene).some((cluster) =>
    test.groups.every(({ members, number }) => cluster.filter((name) => members.has(name)).length >= number),
  );
}

/** The listed things that do not count towards a test in a scene. Empty if the test is met. */
export function unmetObjects(test: Test, scene: Scene): string[] {
  const without = (counted: readonly string[]): string[] => test.objects.filter((name) => !counted.includes(name));
  if (test.predicate.grouped) {
    const clusters = clustersOf(test, scene).filter(({ length }) => length > 1);
    return isClustered(test, scene) ? [] : without(minBy(clusters, ({ length }) => -length) ?? []);
  }
  const matches = matchesOf(test, scene);
  const count = objectsIn(matches, test.same);
  if (count >= test.number) return [];
  const best = satisfying(matches, count, test.same);
  return without(
    best.filter(({ targets }) => !test.same || targets === best[0]!.targets).map(({ objects }) => objects),
  );
}

/** The things in the matches that only one of two evaluations has. Targets are included if they can be moved. */
export function changedThings(test: Test, before: readonly Match[], after: readonly Match[]): readonly string[] {
  if (test.predicate.grouped) return test.objects;
  const changed = new Map<string, Match>();
  for (const match of before.concat(after)) {
    const key = `${match.objects} ${match.targets}`;
    if (!changed.delete(key)) changed.set(key, match);
  }
  const names = new Set<string>();
  for (const { objects } of changed.values()) names.add(objects);
  if (test.predicate.targets?.includes("object")) for (const { targets } of changed.values()) names.add(targets);
  return [...names];
}
