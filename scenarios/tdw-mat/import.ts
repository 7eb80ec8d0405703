import { init } from "../../sim/init.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { importEpisode } from "./episode.js";
import { type ImportedHouse, importHouse } from "./house.js";
import type { ImportReport } from "./report.js";
import { Source, type Split } from "./source.js";

export interface ImportOptions {
  /** The folder that holds the CoELA, tdw and magnebot clones. */
  from: string;
  split: Split;
}

/** Converts every episode of a split. The scenarios' ids sort in TDW-MAT's order. */
export async function importTdwMat({
  from,
  split,
}: ImportOptions): Promise<{ scenarios: Scenario[]; report: ImportReport }> {
  await init();
  const source = new Source(from);
  const episodes = await source.episodes(split);
  const digits = Math.max(2, `${episodes.length - 1}`.length);
  const homes = new Map<string, ImportedHouse>();
  const scenarios: Scenario[] = [];
  const reports: ImportReport["episodes"] = [];
  for (const [index, episode] of episodes.entries()) {
    const key = `${episode.house}_${episode.furnishing}`;
    const home = homes.get(key) ?? (await importHouse(source, episode.house, episode.furnishing));
    homes.set(key, home);
    const id = `tdw-mat-${split}-${`${index}`.padStart(digits, "0")}-${episode.name}-${episode.task}`;
    const { scenario, report } = await importEpisode(source, { id, split, episode, home });
    scenarios.push(scenario);
    reports.push(report);
  }
  return { scenarios, report: { split, houses: [...homes.values()].map(({ report }) => report), episodes: reports } };
}
