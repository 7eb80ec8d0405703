// A person in a seat. The server runs on to the seat's next turn at once, and the page shows the way there at its own pace.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Ending, Request, Seating, Turn } from "../../server/live/protocol.js";
import type { Recollection } from "../../server/live/recollection.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { AUTOMATIC } from "../agreed.js";
import type { View } from "../scene/stage.js";
import { camera, invitation, problem, report, theme } from "../state.js";
import { Story } from "../story/story.js";
import { kept } from "./access.js";
import { type Habits, type Intention, intend, nextAnswer } from "./intentions.js";
import { replayOf, withExactShares } from "./known.js";
import { hasCode, Line } from "./line.js";

type Claim = Pick<Request<"join">, "ticket" | "episode" | "open" | "seat">;

/** A pace of 0 jumps to each turn. */
export const pace = kept("pace", matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 2);
export const habits = kept<Habits>("habits", { stopsForFinds: true, stopsForTalk: false });
export const playerName = kept("name", "");
export const sitting = signal<Sitting>();
const held = kept<Claim | undefined>("seat", undefined);

/** A lost connection and an episode's end are each told in their own way. */
function reportUnlessOver(error: unknown): void {
  if (!hasCode(error, "away", "no_episode", "not_your_seat")) report(error);
}

export class Sitting {
  readonly line = new Line(
    () => this.join(),
    (error) => this.fail(error),
  );
  readonly seating = signal<Seating>();
  readonly known = signal<Recollection>();
  readonly ending = signal<Ending>();
  readonly queue = signal<readonly Intention[]>([]);
  /** The tick on screen. */
  readonly tick = signal(0);
  readonly wholeTick = computed(() => Math.floor(this.tick.value));
  readonly story = computed(() => this.known.value && new Story(replayOf(this.known.value), { isPartial: true }));
  readonly isCaughtUp = computed(() => this.tick.value >= (this.known.value?.observation.tick ?? 0));
  /** The last turn that the screen has reached, and whether the person has yet to answer it. */
  readonly shownTurn = signal<Turn>();
  readonly isAsked = signal(false);
  readonly view = computed((): View => {
    const agent = this.seating.value?.seat ?? 0;
    return {
      tick: this.tick.value,
      camera: camera.value,
      theme: theme.value,
      agent,
      knows: true,
      isQuiet: this.isAsked.value,
    };
  });
  private readonly turn = signal<Turn>();
  private sent: Request<"act"> | undefined;
  private frame = 0;
  private readonly stops: (() => void)[];

  constructor(private claim: Claim) {
    const { socket } = this.line;
    socket.on("seat", (seating) => this.sit(seating));
    socket.on("turn", (turn) => {
      // After a lost connection, the answer may not have arrived.
      if (turn.turn === this.sent?.turn) this.deliver(this.sent);
      else this.turn.value = turn as Turn;
    });
    socket.on("end", (ending) => {
      batch(() => {
        this.ending.value = ending;
        this.turn.value = undefined;
      });
    });
    socket.on("lost", () => this.fail("This seat has been opened in another tab. Play on there."));
    const animate = (): void => this.animate();
    document.addEventListener("visibilitychange", animate);
    this.stops = [
      effect(animate),
      effect(() => this.consider()),
      () => document.removeEventListener("visibilitychange", animate),
    ];
  }

  /** The first is given at the seat's next turn, and each other when the one before it has been done. */
  ask(commands: readonly string[], { repeats = false } = {}): void {
    const more = commands.map((command, index) => ({ command, follows: index > 0, repeats }));
    this.queue.value = intend(this.queue.value, more);
  }

  /** Gives up the seat. */
  async leave(): Promise<void> {
    if (!this.ending.value) await this.line.ask("leave", { ticket: this.claim.ticket }).catch(() => {});
    this.close();
  }

  private close(): void {
    for (const stop of this.stops) stop();
    cancelAnimationFrame(this.frame);
    this.line.close();
    held.value = sitting.value = undefined;
  }

  private fail(error: unknown): void {
    this.close();
    report(error);
  }

  private async join(): Promise<void> {
    const player = { name: playerName.value.trim() || "Guest", isPerson: true };
    if (!this.ending.value) await this.line.ask("join", { ...this.claim, player });
  }

  private sit(seating: Seating): void {
    const { ticket, episode, agent } = seating;
    // With the terms, a server that had been restarted would open another episode.
    this.claim = held.value = { ticket, episode, seat: agent };
    this.seating.value = seating;
    this.keepRecalling(seating).catch(reportUnlessOver);
  }

  private async keepRecalling({ episode, agent }: Seating): Promise<void> {
    for (let after: string | undefined; !this.ending.value; ) {
      const known = await this.line.ask("recall", { episode, agent, after });
      batch(() => {
        if (!this.known.value) this.tick.value = known.observation.tick;
        this.known.value = withExactShares(known, this.known.value);
      });
      after = known.stamp;
    }
  }

  /** A hidden tab gets no frames, and must not keep its partners waiting. */
  private animate(): void {
    const [target = 0, speed] = [this.known.value?.observation.tick, pace.value];
    cancelAnimationFrame(this.frame);
    if (speed === 0 || document.hidden) this.tick.value = target;
    let before = performance.now();
    const step = (): void => {
      const now = performance.now();
      // Once the agent has stopped for good, it sees nothing more.
      const isOver = !this.story.peek()!.doing(this.view.peek().agent, this.tick.peek());
      const tick = isOver
        ? target
        : Math.min(target, this.tick.peek() + ((now - before) / 1000) * TICKS_PER_SECOND * speed);
      before = now;
      if (tick < target) this.frame = requestAnimationFrame(step);
      this.tick.value = tick;
    };
    if (this.tick.peek() < target) this.frame = requestAnimationFrame(step);
  }

  private consider(): void {
    const [turn, planned, wishes] = [this.turn.value, this.queue.value, habits.value];
    const isReached =
      turn !== undefined && this.known.value !== undefined && this.wholeTick.value >= turn.observation.tick;
    untracked(() => {
      const { answer, queue = planned } = isReached ? nextAnswer(turn.observation, planned, wishes) : {};
      if (isReached) this.shownTurn.value = turn;
      this.isAsked.value = isReached && !answer;
      if (answer || queue.length !== planned.length) this.queue.value = queue;
      if (!answer) return;
      const notes = answer.isAutomatic ? { policyVersion: AUTOMATIC } : undefined;
      this.turn.value = undefined;
      this.sent = { episode: turn!.episode, agent: turn!.agent, turn: turn!.turn, command: answer.command, notes };
      this.deliver(this.sent);
    });
  }

  private deliver(request: Request<"act">): void {
    this.line.ask("act", request).catch(reportUnlessOver);
  }
}

export function takeSeat(where: Omit<Claim, "ticket">): void {
  // randomUUID is missing from a page that another machine reaches without TLS.
  const ticket = [...crypto.getRandomValues(new Uint32Array(4))]
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");
  problem.value = "";
  invitation.value = undefined;
  sitting.value ??= new Sitting({ ticket, ...where });
}

/** Goes back to the seat that this tab held before it was reloaded. */
export function resumeSeat(): void {
  if (held.value) sitting.value ??= new Sitting(held.value);
}

export const isSeatedIn = (episode: string): boolean => held.value?.episode === episode;
