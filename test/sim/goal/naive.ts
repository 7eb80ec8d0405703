// The rules of docs/goals.md done the slow way: real copies, every tick recorded, every subset tried, nothing shared
// with the evaluator.
import type { Scene, Thing } from "../../../sim/goal/scene.js";
import type { Goal, Proposition } from "../../../sim/scenario/schema.js";

type Pair = { objects: string; targets: string };
type Entry = { isTrue: boolean; pairs: Pair[] };
type Copy = { of: number; number: number; record: Entry[] };

const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

function subsets<Item>(items: readonly Item[]): Item[][] {
  if (items.length === 0) return [[]];
  return subsets(items.slice(1)).flatMap((rest) => [rest, [items[0]!, ...rest]]);
}

function near({ bounds: a }: Thing, { bounds: b }: Thing, threshold = 0.5): boolean {
  if (!a || !b) return false;
  const [x, y, z] = ([0, 1, 2] as const).map((i) => {
    const span = Math.max(a.max[i], b.max[i]) - Math.min(a.min[i], b.min[i]);
    return Math.max(0, span - (a.max[i] - a.min[i]) - (b.max[i] - b.min[i]));
  });
  return y! <= 0.1 && x! * x! + z! * z! <= threshold * threshold;
}

function qualifies({ predicate, threshold }: Proposition, thing: Thing, target: string, scene: Scene): boolean {
  const { states } = thing;
  const answers: Record<string, boolean> = {
    is_on_top: thing.on === target,
    is_inside: thing.within === target,
    is_in_room: thing.room === target,
    is_on_floor: thing.isOnFloor,
    is_next_to: thing.name !== target && near(thing, scene.thing(target), threshold),
    is_clean: states.is_clean === true,
    is_dirty: states.is_clean === false,
    is_filled: states.is_filled === true,
    is_empty: states.is_filled === false,
    is_powered_on: states.is_powered_on === true,
    is_powered_off: states.is_powered_on === false,
    is_delivered: thing.delivered,
  };
  return answers[predicate]!;
}

/** Every way to choose `number` of the pairs, with distinct objects and, if asked, one target. */
function choices(pairs: readonly Pair[], number: number, same: boolean): Pair[][] {
  if (number === 0) return [[]];
  return pairs.flatMap((pair, i) => {
    const rest = pairs.slice(i + 1).filter((p) => p.objects !== pair.objects && (!same || p.targets === pair.targets));
    return choices(rest, number - 1, same).map((choice) => [pair, ...choice]);
  });
}

function judge(proposition: Proposition, number: number, scene: Scene): Entry {
  const { objects, targets, same, groups, threshold } = proposition;
  if (groups) {
    const placed = unique(groups.flatMap((group) => group.objects)).filter((name) => scene.thing(name).bounds);
    const isLinked = (a: string, b: string) => near(scene.thing(a), scene.thing(b), threshold);
    const isConnected = (set: string[]) =>
      subsets(set).every((part) => {
        const rest = set.filter((name) => !part.includes(name));
        return part.length === 0 || rest.length === 0 || part.some((a) => rest.some((b) => isLinked(a, b)));
      });
    const isEnough = (set: string[]) =>
      groups.every((g) => set.filter((n) => g.objects.includes(n)).length >= g.number);
    return { isTrue: subsets(placed).some((set) => isEnough(set) && isConnected(set)), pairs: [] };
  }
  const pairs = unique(objects)
    .flatMap((name) => unique(targets.length > 0 ? targets : [""]).map((t) => ({ objects: name, targets: t })))
    .filter((pair) => qualifies(proposition, scene.thing(pair.objects), pair.targets, scene));
  const ways = choices(pairs, number, same);
  return { isTrue: ways.length > 0, pairs: unique(ways.flat()) };
}

const firstTime = ({ record }: Copy): number => record.findIndex(({ isTrue }) => isTrue);

export class NaiveEvaluator {
  private readonly copies: Copy[];

  constructor(private readonly goal: Goal) {
    this.copies = goal.propositions.flatMap(({ number }, of) =>
      Array.from({ length: number }, (_, i) => ({ of, number: i + 1, record: [] })),
    );
  }

  /** Must be given every tick. */
  see(scene: Scene): void {
    const entries = this.copies.map(({ of, number }) =>
      this.isOpen(of) ? judge(this.goal.propositions[of]!, number, scene) : { isTrue: false, pairs: [] },
    );
    for (const [i, copy] of this.copies.entries()) copy.record.push(entries[i]!);
  }

  standing(): number[] {
    return this.goal.propositions.map((_, of) => this.copiesOf(of).filter((copy) => this.counts(copy)).length);
  }

  private copiesOf(of: number): Copy[] {
    return this.copies.filter((copy) => copy.of === of);
  }

  private isOpen(of: number): boolean {
    return this.goal.dependencies.every(({ propositions, on, relation, mode }) => {
      const answers = on.map((other) => {
        const past = this.copiesOf(other).at(-1)!.record;
        const text = past.map(({ isTrue }) => (isTrue ? "T" : "F")).join("");
        if (relation === "while_satisfied") return text.endsWith("T");
        if (relation === "after_unsatisfied") return text.includes("TF");
        return text.includes("T") === (relation === "after_satisfied");
      });
      return !propositions.includes(of) || (mode === "all" ? !answers.includes(false) : answers.includes(true));
    });
  }

  private ancestorsOf(of: number): number[] {
    const edges = this.goal.constraints.flatMap((constraint) => (constraint.type === "order" ? constraint.edges : []));
    return edges.filter(([, second]) => second === of).flatMap(([first]) => [first, ...this.ancestorsOf(first)]);
  }

  /** Each name with which a copy of the proposition was first satisfied, and when. */
  private usesOf(of: number, arg: keyof Pair): { name: string; time: number }[] {
    return this.copiesOf(of).flatMap((copy) => {
      const time = firstTime(copy);
      return time < 0 ? [] : copy.record[time]!.pairs.map((pair) => ({ name: pair[arg], time }));
    });
  }

  private counts(copy: Copy): boolean {
    const time = firstTime(copy);
    if (time < 0) return false;
    const ancestorTimes = this.ancestorsOf(copy.of).flatMap((ancestor) => this.copiesOf(ancestor).map(firstTime));
    if (ancestorTimes.some((other) => other < 0 || other >= time)) return false;
    return this.goal.constraints.every((constraint) => {
      if (constraint.type === "order" || !constraint.propositions.includes(copy.of)) return true;
      if (constraint.type === "terminal") return copy.record.at(-1)!.isTrue;
      const all = constraint.propositions.map((of, i) => {
        const arg = constraint.args[i]!;
        return { of, arg, uses: this.usesOf(of, arg) };
      });
      const own = all.find(({ of }) => of === copy.of)!;
      const others = all.filter((each) => each !== own);
      const standsOn = (number: number, isAllowed: (name: string) => boolean): boolean => {
        const pairs = copy.record[time]!.pairs.filter((pair) => isAllowed(pair[own.arg]));
        return choices(pairs, number, this.goal.propositions[copy.of]!.same).length > 0;
      };
      if (constraint.type === "different") {
        const theirs = others.flatMap(({ uses }) => uses);
        return standsOn(copy.number, (name) =>
          own.uses.some(
            (mine) => mine.name === name && theirs.every((use) => use.name !== name || use.time > mine.time),
          ),
        );
      }
      const start = Math.min(...all.flatMap(({ uses }) => uses.map((use) => use.time)));
      return others
        .filter(({ uses }) => uses.some((use) => use.time === start))
        .every(({ of, uses }) => {
          const number = own.arg === "objects" ? Math.min(copy.number, this.copiesOf(of).length) : copy.number;
          return standsOn(number, (name) => uses.some((use) => use.name === name));
        });
    });
  }
}
