// What a house must offer for some facts to be true together.

/** One pair that makes a proposition true, such as this cup on that table. `target` is "" where there is none. */
export interface Fact {
  readonly predicate: string;
  readonly subject: string;
  readonly target: string;
  /** The index of the proposition. Left out for an object that stays where it starts. */
  readonly proposition?: number;
  readonly threshold?: number | undefined;
}

/** Things that are next to one another. */
export interface Gathering {
  readonly objects: readonly string[];
  /** The furniture that those objects are on or in. With none, they are on the floor. */
  readonly supports: readonly string[];
  /** The furniture that they are next to. */
  readonly anchors: readonly string[];
  readonly threshold: number;
}

export interface Needs {
  /** The room that a piece of furniture must be in. */
  readonly rooms: ReadonlyMap<string, string>;
  readonly gatherings: readonly Gathering[];
}

const FLOOR = "";
const SUPPORTING = new Set(["is_on_top", "is_inside", "is_on_floor"]);
const OPPOSITES = new Map([
  ["is_dirty", "is_clean"],
  ["is_empty", "is_filled"],
  ["is_powered_off", "is_powered_on"],
]);

export const isNearness = ({ predicate }: { predicate: string }): boolean =>
  predicate === "is_next_to" || predicate === "is_clustered";

export const isSupport = ({ predicate }: { predicate: string }): boolean => SUPPORTING.has(predicate);

/** The flag that a state predicate reads, and the value that it wants. */
export function flagOf(predicate: string): [state: string, value: boolean] {
  return [OPPOSITES.get(predicate) ?? predicate, !OPPOSITES.has(predicate)];
}

/** Sets a value, and says whether that agrees with any set before. */
function setOnce<Value>(values: Map<string, Value>, key: string, value: Value): boolean {
  if (!values.has(key)) values.set(key, value);
  return values.get(key) === value;
}

/** Every thing that the facts place, in groups that are linked by being next to one another. */
function linkedGroups(facts: readonly Fact[]): Set<Set<string>> {
  const groups = new Map(facts.map(({ subject }) => [subject, new Set([subject])]));
  for (const { subject, target } of facts.filter(isNearness)) {
    const group = groups.get(subject)!;
    for (const member of groups.get(target) ?? [target]) groups.set(member, group.add(member));
  }
  return new Set(groups.values());
}

/**
 * What is in a receptacle is wherever the receptacle is, so facts about the place of the contents become facts about
 * it. Undefined if an object would be in two receptacles at once.
 */
function withoutContents(facts: readonly Fact[], isObject: (name: string) => boolean): Fact[] | undefined {
  const isContent = (fact: Fact): boolean => isSupport(fact) && isObject(fact.target);
  const receptacleOf = new Map<string, string>();
  if (!facts.filter(isContent).every(({ subject, target }) => setOnce(receptacleOf, subject, target))) return undefined;
  const outer = (name: string): string => receptacleOf.get(name) ?? name;
  return facts
    .filter((fact) => !isContent(fact))
    .map((fact) =>
      isSupport(fact) || isNearness(fact) || fact.predicate === "is_in_room"
        ? { ...fact, subject: outer(fact.subject), target: outer(fact.target) }
        : fact,
    );
}

/** Each moment is a list of facts that hold at once. Undefined if no house could make them all true. */
export function needsOf(moments: readonly (readonly Fact[])[], isObject: (name: string) => boolean): Needs | undefined {
  const rooms = new Map<string, string>();
  const gatherings: Gathering[] = [];
  for (const moment of moments) {
    const facts = moment.some(({ target }) => isObject(target)) ? withoutContents(moment, isObject) : moment;
    if (!facts) return undefined;
    const [supportOf, roomOf, others] = [
      new Map<string, string>(),
      new Map<string, string>(),
      new Map<string, unknown>(),
    ];
    const agrees = ({ predicate, subject, target }: Fact): boolean => {
      if (predicate === "is_in_room") return setOnce(roomOf, subject, target);
      if (SUPPORTING.has(predicate))
        return setOnce(supportOf, subject, target) && setOnce(others, `at ${subject}`, predicate);
      const [state, value] = flagOf(predicate);
      return setOnce(others, `${state} ${subject}`, value);
    };
    if (!facts.every(agrees)) return undefined;

    for (const group of linkedGroups(facts)) {
      const objects = [...group].filter(isObject);
      const under = new Set(objects.flatMap((name) => supportOf.get(name) ?? []));
      const [room, secondRoom] = new Set(objects.flatMap((name) => roomOf.get(name) ?? []));
      if (secondRoom !== undefined || (under.has(FLOOR) && under.size > 1)) return undefined;
      const supports = [...under].filter((name) => name !== FLOOR);
      const anchors = [...group].filter((name) => !isObject(name) && !under.has(name));
      if (room !== undefined && ![...supports, ...anchors].every((name) => setOnce(rooms, name, room)))
        return undefined;
      if (group.size === 1) continue;
      const thresholds = facts.flatMap(({ subject, threshold }) => (group.has(subject) ? (threshold ?? []) : []));
      gatherings.push({ objects, supports, anchors, threshold: Math.min(...thresholds) });
    }
  }
  return { rooms, gatherings };
}
