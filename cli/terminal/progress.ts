import { SingleBar } from "cli-progress";

/** The bar's timer would count as pending work, and so hide that an agent's promise can never settle. */
class UnrefBar extends SingleBar {
  declare private readonly timer: NodeJS.Timeout;

  override render(): void {
    super.render();
    this.timer.unref();
  }
}

/** A bar on standard error, which draws nothing unless that is a terminal. Stop it before printing. */
export function progressBar(noun: string): SingleBar {
  return new UnrefBar({
    format: `{bar} {value}/{total} ${noun}, {eta_formatted} left`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    etaBuffer: 50,
    clearOnComplete: true,
    // Without this, cli-progress turns line wrapping off, and a killed run leaves the terminal that way.
    linewrap: true,
  });
}
