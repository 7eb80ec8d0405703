import type { Vector } from "../../sim/math.js";
import type { Split } from "./source.js";

/** An object or an agent that does not start where TDW-MAT has it. Positions are Cohabit's, in metres. */
export interface Move {
  name: string;
  from: Vector;
  to: Vector;
  distance: number;
  reason:
    | "not at rest"
    | "inside furniture or a wall"
    | "over an edge"
    | "touching another object"
    | "out of reach"
    | "no room to stand";
}

export interface HouseReport {
  name: string;
  /** What was left out or corrected, a sentence each. */
  notes: string[];
  /** Furniture that blocks neither bodies nor sight. */
  notSolid: string[];
}

export interface EpisodeReport {
  id: string;
  house: string;
  objects: number;
  targets: number;
  moves: Move[];
}

export interface ImportReport {
  split: Split;
  houses: HouseReport[];
  episodes: EpisodeReport[];
}

/** The first line of the Markdown report, by which an import knows a report of its own. */
export const reportTitle = (split: Split): string => `# TDW-MAT import: ${split}`;

/** The report's totals, as lines of text. */
export function summarise({ split, houses, episodes }: ImportReport): string[] {
  const total = (key: "objects" | "targets"): number => episodes.reduce((sum, episode) => sum + episode[key], 0);
  const moves = episodes.flatMap((episode) => episode.moves);
  const reasons = [...new Set(moves.map(({ reason }) => reason))].sort();
  return [
    `Split: ${split}. Episodes: ${episodes.length}. Furnished houses: ${houses.length}. Objects: ${total("objects")}. Targets: ${total("targets")}.`,
    ...reasons.map((reason) => {
      const distances = moves.filter((move) => move.reason === reason).map(({ distance }) => distance);
      return `Moved, ${reason}: ${distances.length}, by at most ${Math.max(...distances).toFixed(2)} m.`;
    }),
  ];
}

function houseSection({ name, notes, notSolid }: HouseReport): string {
  const lines = notSolid.length > 0 ? [...notes, `Not solid: ${notSolid.join(", ")}.`] : notes;
  return `## House ${name}\n\n${lines.map((line) => `- ${line}`).join("\n") || "Nothing changed."}`;
}

function episodeSection({ id, moves }: EpisodeReport): string {
  const rows = moves.map(
    ({ name, from, to, distance, reason }) =>
      `| ${name} | ${from.join(", ")} | ${to.join(", ")} | ${distance.toFixed(3)} | ${reason} |`,
  );
  const table = ["| moved | from x, y, z | to x, y, z | metres | why |", "|---|---|---|---|---|", ...rows];
  return `## ${id}\n\n${rows.length > 0 ? table.join("\n") : "Nothing moved."}`;
}

export function reportAsMarkdown(report: ImportReport): string {
  const summary = summarise(report).map((line) => `- ${line}`);
  const sections = [...report.houses.map(houseSection), ...report.episodes.map(episodeSection)];
  return `${[reportTitle(report.split), summary.join("\n"), ...sections].join("\n\n")}\n`;
}
