// Decides when a command gives up on jobs that workers refuse. Any worker may take any job, so one that lacks a job's code
// can refuse it many times while another is able to play it.
import QuickLRU from "quick-lru";

/** A failure's reason is all that BullMQ hands back, so it also carries the refusal's mark and the worker's name. */
const REFUSAL = /^refused by (\S+): (.*)$/s;
/**
 * For how many checks in a row refusals are tolerated: once every connected worker has refused, and where the server does
 * not list its clients, as some hosted ones do not.
 */
const CHECKS_TOLERATED = { listed: 2, unlisted: 60 };
const MAX_REMEMBERED = 10_000;

/** The reason with which a worker fails a job that it is not set up for. */
export const refusalBy = (worker: string, cause: string): string => `refused by ${worker}: ${cause}`;

export class Refusals {
  /** The workers that have refused one of the command's jobs since one last finished. */
  private readonly refusers = new Set<string>();
  private readonly knownCauses = new QuickLRU<string, true>({ maxSize: MAX_REMEMBERED });
  private readonly unreportedCauses: string[] = [];
  private checks = { listed: 0, unlisted: 0 };

  constructor(private readonly onNotice?: (text: string) => void) {}

  /** Whether the command should stop, and no longer send refused jobs again. */
  get areFinal(): boolean {
    return this.checks.listed >= CHECKS_TOLERATED.listed || this.checks.unlisted >= CHECKS_TOLERATED.unlisted;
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
    this.checks = { listed: 0, unlisted: 0 };
  }

  /** Called at each of the client's checks. `listWorkers` gives the connected workers' names, and is called only if needed. */
  async check(listWorkers: () => Promise<readonly string[] | undefined>): Promise<void> {
    const workers = (this.refusers.size > 0 && (await listWorkers())) || [];
    // A list without any worker that has just refused cannot be trusted to have the others.
    const isListed = workers.some((name) => this.refusers.has(name));
    const haveAllRefused = isListed && workers.every((name) => this.refusers.has(name));
    this.checks = {
      listed: haveAllRefused ? this.checks.listed + 1 : 0,
      unlisted: this.refusers.size > 0 && !isListed ? this.checks.unlisted + 1 : 0,
    };
    if (haveAllRefused) return;
    for (const cause of this.unreportedCauses.splice(0))
      this.onNotice?.(`A job was refused, and goes to the other workers. ${cause}`);
  }
}
