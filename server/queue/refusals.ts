// Decides when a command gives up on jobs that workers refuse. Any worker may take any job, so one that lacks a job's code
// can refuse it many times while another is able to play it.
import QuickLRU from "quick-lru";

/** A failure's reason is all that BullMQ hands back, so it also carries the refusal's mark and the worker's name. */
const REFUSAL = /^refused by (\S+): (.*)$/s;
/**
 * For how many checks in a row refusals are tolerated: once every connected worker has refused, and while it is unknown who
 * is connected, as on hosted servers that do not list their clients.
 */
const CHECKS_TOLERATED = { all: 2, unknown: 60 };
/** After this many checks in a row at which only some workers have refused, the user is told what the command waits for. */
const CHECKS_BEFORE_NOTICE = 3;
const MAX_REMEMBERED = 10_000;

/** The reason with which a worker fails a job that it is not set up for. */
export const refusalBy = (worker: string, cause: string): string => `refused by ${worker}: ${cause}`;

type WhichRefused = "none" | "some" | "all" | "unknown";

export class Refusals {
  /** The workers that have refused one of the command's jobs since one last finished. */
  private readonly refusers = new Set<string>();
  private readonly knownCauses = new QuickLRU<string, true>({ maxSize: MAX_REMEMBERED });
  private readonly unreportedCauses: string[] = [];
  /** Which of the connected workers had refused at the last check, and for how many checks in a row that has held. */
  private streak: { refused: WhichRefused; checks: number } = { refused: "none", checks: 0 };

  constructor(private readonly onNotice?: (text: string) => void) {}

  /** Whether the command should stop, and no longer send refused jobs again. */
  get areFinal(): boolean {
    const { refused, checks } = this.streak;
    return (refused === "all" || refused === "unknown") && checks >= CHECKS_TOLERATED[refused];
  }

  /** Records a job's failure and returns its cause, if the failure is a refusal. */
  record(failure: string): string | undefined {
    const [, worker, cause] = REFUSAL.exec(failure) ?? [];
    if (worker === undefined || cause === undefined) return undefined;
    this.refusers.add(worker);
    if (!this.knownCauses.has(cause)) this.unreportedCauses.push(cause);
    this.knownCauses.set(cause, true);
    return cause;
  }

  onJobFinished(): void {
    this.refusers.clear();
    this.streak = { refused: "none", checks: 0 };
  }

  /** Called at each of the client's checks. `listWorkers` gives the connected workers' names, and is called only if needed. */
  async check(listWorkers: () => Promise<readonly string[] | undefined>): Promise<void> {
    const workers = (this.refusers.size > 0 && (await listWorkers())) || [];
    const refused = this.whichRefused(workers);
    this.streak = { refused, checks: refused === this.streak.refused ? this.streak.checks + 1 : 1 };
    if (refused === "all") return;
    for (const cause of this.unreportedCauses.splice(0))
      this.onNotice?.(`A job was refused, and goes to the other workers. ${cause}`);
    if (refused === "some" && this.streak.checks === CHECKS_BEFORE_NOTICE) {
      const others = workers.filter((name) => !this.refusers.has(name)).length;
      this.onNotice?.(
        `Waiting for the workers that have not refused (${others} of ${workers.length}), which may be busy.`,
      );
    }
  }

  private whichRefused(workers: readonly string[]): WhichRefused {
    if (this.refusers.size === 0) return "none";
    // A list without any worker that has just refused cannot be trusted to have the others.
    if (!workers.some((name) => this.refusers.has(name))) return "unknown";
    return workers.every((name) => this.refusers.has(name)) ? "all" : "some";
  }
}
