export { type EpisodeRow, type Run, readRun } from "../../server/formats/run-folder.js";
export { type Comparison, compareRuns } from "../compare.js";
export type { Scores } from "../statistics.js";
export { playRun, type RunOptions, readReplay, scoreRun } from "./play.js";
