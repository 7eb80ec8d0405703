// Shares out OpenEnv's environments among a server's threads.
import { isExternal } from "../formats/agent-names.js";
import type { Reset, State } from "../openenv/messages.js";
import type { EnvironmentReply, EnvironmentRequest, EnvironmentRunner } from "../openenv/runner.js";
import type { Thread, Threads } from "./threads.js";

interface Placement {
  thread: Thread;
  /** During a reset on another thread: the former one, which keeps its episode in case the reset is refused. */
  former?: Thread;
  isRunning: boolean;
}

/** Other clients find open seats in the main thread's lobby, so an episode that has any must play there. */
const hasOpenSeats = ({ partner }: Reset): boolean => partner !== undefined && isExternal({ policy: partner });

export class ThreadedRunner implements EnvironmentRunner {
  private readonly placements = new Map<number, Placement>();
  private closing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly threads: Threads,
    private readonly local: EnvironmentRunner,
  ) {}

  async answer(requests: readonly EnvironmentRequest[]): Promise<EnvironmentReply[]> {
    const { main } = this.threads;
    const placed = requests.map((request, index) => ({ request, index, thread: this.place(request)?.thread ?? main }));
    // The main thread goes last, so that the workers simulate while it does.
    const busy = [...new Set(placed.map(({ thread }) => thread))].sort(
      (a, b) => Number(a === main) - Number(b === main),
    );
    const replies = Array<EnvironmentReply>(requests.length);
    const answered = busy.map(async (thread) => {
      const share = placed.filter((each) => each.thread === thread);
      const own = await this.runnerOf(thread).answer(share.map(({ request }) => request));
      for (const [at, { request, index }] of share.entries()) {
        replies[index] = own[at]!;
        this.settle(request.id, own[at]!);
      }
    });
    await Promise.all(answered);
    return replies;
  }

  state(id: number, withMap: boolean): Promise<State | undefined> {
    return this.runnerOf(this.placements.get(id)?.thread ?? this.threads.main).state(id, withMap);
  }

  async close(ids: readonly number[]): Promise<void> {
    const closed = ids.flatMap((id) => {
      const { thread, former } = this.placements.get(id) ?? {};
      this.placements.delete(id);
      if (thread) thread.load--;
      return [thread, former].map((each) => each && this.runnerOf(each).close([id]));
    });
    if (closed.length > 0) this.closing = Promise.all([this.closing, ...closed]).then(() => {});
    await this.closing;
  }

  private runnerOf({ worker }: Thread): EnvironmentRunner {
    return worker ?? this.local;
  }

  /** Chooses the thread for a request. Between two episodes, an environment moves if that evens out the load. */
  private place(request: EnvironmentRequest): Placement | undefined {
    const current = this.placements.get(request.id);
    if (!("reset" in request)) return current;
    const least = this.threads.leastLoaded();
    const stays = current && (current.isRunning || current.thread.load <= least.load + 1);
    const thread = hasOpenSeats(request.reset) ? this.threads.main : stays ? current.thread : least;
    if (thread === current?.thread) return current;
    if (current) current.thread.load--;
    thread.load++;
    const placement = { thread, former: current?.thread, isRunning: current?.isRunning ?? false };
    this.placements.set(request.id, placement);
    return placement;
  }

  private settle(id: number, reply: EnvironmentReply): void {
    const placement = this.placements.get(id);
    if (!placement) return;
    const { thread, former } = placement;
    placement.former = undefined;
    if (!("refusal" in reply)) {
      placement.isRunning = !reply.done;
      if (former) void this.runnerOf(former).close([id]);
    } else if (former) {
      thread.load--;
      former.load++;
      placement.thread = former;
    }
  }
}
