// Training's progress on standard error: a line for each validation and, on a terminal, a bar below them.
import type { Metrics } from "../../server/formats/training-folder.js";
import type { LoopControls } from "../../trainer/training/loop.js";
import { note } from "../terminal/output.js";
import { progressBar } from "../terminal/progress.js";

const TITLES = ["iteration", "seconds", "episodes", "val progress", "success", "ticks", "messages"];

const lineOf = (cells: readonly string[]): string =>
  cells.map((cell, index) => cell.padStart(TITLES[index]!.length)).join("  ");

export class TrainingDisplay {
  private readonly bar: ReturnType<typeof progressBar>;
  private hasTitles = false;

  private readonly unit: "seconds" | "iteration" | "episodes";
  private readonly total: number;

  constructor({ minutes = 0, iterations, episodes }: Pick<LoopControls, "minutes" | "iterations" | "episodes">) {
    this.unit = iterations !== undefined ? "iteration" : episodes !== undefined ? "episodes" : "seconds";
    this.total = iterations ?? episodes ?? Math.round(minutes * 60);
    this.bar = progressBar(iterations === undefined ? this.unit : "iterations");
  }

  show(row: Metrics): void {
    const { iteration, seconds, episodes, valProgress, valSuccess, valTicks, valMessages } = row;
    const [total, done] = [this.total, Math.round(row[this.unit])];
    if (valProgress !== undefined) {
      this.bar.stop();
      if (!this.hasTitles) note(lineOf(TITLES));
      this.hasTitles = true;
      const scores = [valProgress.toFixed(3), valSuccess!.toFixed(3), valTicks!.toFixed(0), valMessages!.toFixed(1)];
      note(lineOf([String(iteration), seconds.toFixed(0), String(episodes), ...scores]));
    }
    if (this.bar.isActive) this.bar.update(Math.min(done, total));
    else this.bar.start(total, Math.min(done, total));
  }

  stop(): void {
    this.bar.stop();
  }
}
