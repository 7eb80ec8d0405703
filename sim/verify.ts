import { Episode } from "./episode.js";
import { InputError, InvalidDocument } from "./errors.js";
import { minBy } from "./math.js";
import { AGENT_ROW, ENGINE_VERSION, OBJECT_ROW, type Replay, rowsOf } from "./replay/format.js";
import { Playback } from "./replay/playback.js";
import { registryProblems } from "./validation/references.js";

/** The first place where a replay is not what its scenario, seed and commands give. */
export interface Difference {
  readonly tick: number;
  readonly description: string;
}

/** Plays the recorded commands for as long as they fit the agents that are due. */
function resimulate(replay: Replay): Replay {
  const episode = new Episode(replay.scenario, { seed: replay.seed, track: replay.track });
  // A replay that was cut off, or saved while running, may stop between two decisions.
  const untilTick = replay.result.status === "ended" ? Infinity : replay.result.ticks;
  let next = 0;
  while (episode.status === "running" && episode.tick < untilTick) {
    const given = replay.decisions.slice(next, next + episode.due.length);
    const fits = given.every(({ tick, agent }, index) => tick === episode.tick && agent === episode.due[index]);
    if (!fits || given.length < episode.due.length) break;
    next += given.length;
    episode.step(Object.fromEntries(given.map(({ agent, command }) => [agent, command])), { untilTick });
  }
  if (episode.status === "running" && replay.result.reason === "cut_off") episode.cutOff();
  return episode.replay();
}

/** The order of keys in a file means nothing, and feedback is only wording, which a later version may improve. */
function show(value: object | undefined): string {
  if (value === undefined) return "nothing";
  return JSON.stringify(value, (key, part) => {
    if (key === "feedback") return undefined;
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Two beliefs about one thing are long and mostly alike, so only the fields that differ are shown. */
function contrast(what: string, found: object | undefined, expected: object | undefined): string {
  const [a, b] = [found, expected] as (Record<string, unknown> | undefined)[];
  if (!a || !b || a.name === undefined || a.name !== b.name) {
    return `${what}: the replay has ${show(a)}, the simulation ${show(b)}`;
  }
  const keys = Object.keys({ ...a, ...b }).filter((key) => show([a[key]]) !== show([b[key]]));
  const part = (whole: typeof a): string => show(Object.fromEntries(keys.map((key) => [key, whole[key]])));
  return `${what} about ${a.name}: the replay has ${part(a)}, the simulation ${part(b)}`;
}

function firstInLists(
  what: string,
  recorded: readonly { tick: number }[],
  simulated: readonly { tick: number }[],
): Difference[] {
  for (let index = 0; index < Math.max(recorded.length, simulated.length); index++) {
    const [found, expected] = [recorded[index], simulated[index]];
    if (JSON.stringify(found) === JSON.stringify(expected) || show(found) === show(expected)) continue;
    const tick = Math.min(found?.tick ?? Infinity, expected?.tick ?? Infinity);
    return [{ tick, description: contrast(what, found, expected) }];
  }
  return [];
}

function firstInPoses(recorded: Replay, simulated: Replay): Difference[] {
  if (JSON.stringify(recorded.poses) === JSON.stringify(simulated.poses)) return [];
  const [found, expected] = [new Playback(recorded), new Playback(simulated)];
  const { agents, objects } = recorded.scenario;
  for (let tick = 0; tick <= Math.min(recorded.result.ticks, simulated.result.ticks); tick++) {
    const poses = [
      ...agents.map(({ name }, i) => ({ name, a: found.agentAt(i, tick), b: expected.agentAt(i, tick) })),
      ...objects.map(({ name }, i) => ({ name, a: found.objectAt(i, tick), b: expected.objectAt(i, tick) })),
    ];
    const odd = poses.find(({ a, b }) => !isSamePose(a, b));
    if (odd) {
      return [
        { tick, description: `pose of ${odd.name}: the replay has ${show(odd.a)}, the simulation ${show(odd.b)}` },
      ];
    }
  }
  return [];
}

/** The first row that differs in each track, for a change that is too small to show in a pose. */
function firstInTracks({ poses, scenario }: Replay, simulated: Replay): Difference[] {
  return (["agents", "objects"] as const).flatMap((kind) =>
    poses[kind].flatMap((track, index) => {
      if (track.join() === simulated.poses[kind][index]!.join()) return [];
      const width = kind === "agents" ? AGENT_ROW : OBJECT_ROW;
      return firstInLists(
        `pose of ${scenario[kind][index]!.name}`,
        rowsOf(track, width),
        rowsOf(simulated.poses[kind][index]!, width),
      );
    }),
  );
}

/** Compare to within a track's rounding, since two tracks that diverge later can differ by that much beforehand. */
function isSamePose(a: object, b: object): boolean {
  const numbers = (pose: object): number[] =>
    Object.values(pose).flatMap((value) => (Array.isArray(value) ? value : []));
  const turn = "heading" in a && "heading" in b ? Math.abs(Number(a.heading) - Number(b.heading)) : 0;
  const others = numbers(b);
  return Math.min(turn, 360 - turn) <= 0.11 && numbers(a).every((value, i) => Math.abs(value - others[i]!) <= 0.0015);
}

/** Simulates a replay's commands again. Returns the first difference, or undefined if there is none. */
export function verifyReplay(replay: Replay): Difference | undefined {
  if (replay.engine !== ENGINE_VERSION) {
    throw new InputError(
      `This replay was made by engine ${replay.engine}, and this is engine ${ENGINE_VERSION}. It can be watched but not verified.`,
    );
  }
  // Reading a replay does not ask for its skills and predicates, since watching needs none.
  const unplayable = registryProblems(replay.scenario);
  if (unplayable.length > 0) throw new InvalidDocument(unplayable);
  const simulated = resimulate(replay);
  const turns = ({ decisions }: Replay): { tick: number }[] =>
    decisions.map(({ tick, agent, wake, sees }) => ({ tick, agent, wake, sees }));
  const differences = [
    ...firstInLists("event", replay.events, simulated.events),
    ...firstInPoses(replay, simulated),
    ...firstInLists("decision", turns(replay), turns(simulated)),
    ...replay.beliefs.flatMap((beliefs, index) =>
      (["objects", "furniture", "rooms", "doors", "map"] as const).flatMap((kind) =>
        firstInLists(
          `belief of ${replay.scenario.agents[index]!.name}`,
          beliefs[kind] ?? [],
          simulated.beliefs[index]![kind] ?? [],
        ),
      ),
    ),
  ];
  // Tracks that diverge also differ in the row before they do, so they are compared only if nothing else differs.
  if (differences.length === 0) differences.push(...firstInTracks(replay, simulated));
  if (show(replay.result) !== show(simulated.result)) {
    const description = `result: the replay has ${show(replay.result)}, the simulation ${show(simulated.result)}`;
    differences.push({ tick: simulated.result.ticks, description });
  }
  return minBy(differences, ({ tick }) => tick);
}
