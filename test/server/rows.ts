import type { EpisodeRow } from "../../server/formats/run-folder.js";

/** A row for task `index`, in a house of its own unless `fields` says otherwise. */
export function row(index: number, fields: Partial<EpisodeRow> = {}): EpisodeRow {
  const id = `task-${index}.r${fields.repeat ?? 0}`;
  return {
    id,
    scenario: `task-${index}`,
    index,
    repeat: 0,
    seed: 0,
    house: `house-${index}`,
    tags: {},
    status: "ended",
    reason: "deadline",
    success: false,
    progress: 0,
    halfwayProgress: 0,
    ticks: 100,
    decisions: 10,
    messages: 0,
    hash: "0",
    replay: `replays/${id}.json`,
    bytes: 1,
    ...fields,
  };
}
