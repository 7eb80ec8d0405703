// The table of how each agent does beside each other one.
import type { EpisodeRow, Manifest } from "../../server/formats/run-folder.js";
import { Sample, type Scores, scoresOf } from "../statistics.js";

/** `cells[a][b]` has `agents[a]` in the first seat and `agents[b]` in every other, or is null if they did not play. */
export interface CrossPlay {
  readonly agents: readonly string[];
  readonly cells: readonly (readonly ({ readonly run: string; readonly scores: Scores } | null)[])[];
  /** How many episodes all of the runs played. Only those are counted, so that the cells are comparable. */
  readonly episodes: number;
}

interface CrossPlayRun {
  readonly name: string;
  readonly manifest: Manifest;
  readonly byKey: ReadonlyMap<string, EpisodeRow>;
}

type CrossPlaySeat = Manifest["team"][number];

const identityOf = ({ url, ...seat }: CrossPlaySeat): string => JSON.stringify(seat);

/** For each distinct agent, the shortest name that tells it from the others. */
export function namesOf(seats: readonly CrossPlaySeat[]): Map<string, string> {
  const distinct = [...new Map(seats.map((seat) => [identityOf(seat), seat]))];
  const withLaws = ({ harness: { name, laws = [] } }: CrossPlaySeat): string =>
    laws.length > 0 ? `${name}, ${laws.length} laws` : name;
  const kinds = [(seat: CrossPlaySeat) => seat.policy, (seat: CrossPlaySeat) => `${seat.policy} (${withLaws(seat)})`];
  return new Map(
    distinct.map(([identity, seat], index) => {
      const kind = kinds.find((name) => distinct.filter(([, other]) => name(other) === name(seat)).length === 1);
      return [identity, kind ? kind(seat) : `${seat.policy} #${index + 1}`];
    }),
  );
}

/** The cross-play table. Null unless some team is mixed, each pairing has exactly one run, and all runs have the same conditions. */
export function crossPlayOf(runs: readonly CrossPlayRun[]): CrossPlay | null {
  const pairings = runs.filter(({ manifest: { team } }) => new Set(team.slice(1).map(identityOf)).size === 1);
  const size = Math.min(...pairings.map(({ manifest }) => manifest.team.length));
  const pairs = pairings.filter(({ manifest }) => manifest.team.length === size);
  const names = namesOf(pairs.flatMap(({ manifest }) => manifest.team));
  const teams = pairs.map(({ manifest }) => manifest.team.map((seat) => names.get(identityOf(seat))!));
  const settings = new Set(pairs.map(({ manifest }) => JSON.stringify([manifest.track, manifest.conditions])));
  const isRepeated = new Set(teams.map((team) => JSON.stringify(team))).size < teams.length;
  if (pairs.length < 2 || isRepeated || settings.size > 1 || teams.every(([a, b]) => a === b)) return null;
  const shared = [...pairs[0]!.byKey.keys()].filter((key) => pairs.every(({ byKey }) => byKey.has(key)));
  if (shared.length === 0) return null;
  const agents = [...names.values()];
  const cell = (first: string, second: string): CrossPlay["cells"][number][number] => {
    const run = pairs[teams.findIndex(([a, b]) => a === first && b === second)];
    return run ? { run: run.name, scores: scoresOf(new Sample(shared.map((key) => run.byKey.get(key)!))) } : null;
  };
  return { agents, cells: agents.map((first) => agents.map((second) => cell(first, second))), episodes: shared.length };
}
