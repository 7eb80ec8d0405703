// A person's session in a live episode. The server jumps to each turn at once, and the page animates up to it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Ending, Request, Seating, Turn } from "../../server/live/protocol.js";
import type { SeatHistory } from "../../server/live/seat-history.js";
import type { Picture } from "../../sim/camera/picture.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { parseCommand } from "../../sim/skills/command.js";
import { kindOf } from "../../sim/skills/registry.js";
import { hasCode, ServerConnection } from "../api/connection.js";
import { storedSignal } from "../api/credentials.js";
import { AUTOMATIC } from "../common/server-constants.js";
import { isContinue } from "../replay/command-spans.js";
import { ReplayTimeline } from "../replay/timeline.js";
import type { ViewOptions } from "../scene/renderer.js";
import { camera, invitation, problem, report, theme } from "../state/app.js";
import { addToQueue, isTalk, nextAnswer, type QueuedCommand, type StopSettings, skillOf } from "./command-queue.js";
import { replayOf, withExactShares } from "./partial-replay.js";

type SeatClaim = Pick<Request<"join">, "ticket" | "episode" | "open" | "seat">;

/** The speed of the animation between turns. At 0 it jumps straight to each turn. */
export const pace = storedSignal("pace", matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 2);
export const stopSettings = storedSignal<StopSettings>("habits", { stopsForFinds: true, stopsForTalk: false });
export const playerName = storedSignal("name", "");
export const playerSession = signal<PlayerSession>();
const savedClaim = storedSignal<SeatClaim | undefined>("seat", undefined);

/** Reports an error, unless it is a lost connection or the episode's end, which the screen shows elsewhere. */
function reportUnlessOver(error: unknown): void {
  if (!hasCode(error, "away", "no_episode", "not_your_seat")) report(error);
}

export class PlayerSession {
  readonly connection = new ServerConnection(
    () => this.join(),
    (error) => this.fail(error),
  );
  readonly seating = signal<Seating>();
  readonly known = signal<SeatHistory>();
  /** How the episode ended. It is set once the last history has been fetched. */
  readonly ending = signal<Ending>();
  /** False if the episode ended while the connection was down, so that `known` lacks its last stretch. */
  readonly knowsEnd = signal(true);
  readonly queue = signal<readonly QueuedCommand[]>([]);
  /** The tick on screen. */
  readonly tick = signal(0);
  readonly wholeTick = computed(() => Math.floor(this.tick.value));
  readonly timeline = computed(
    () => this.known.value && new ReplayTimeline(replayOf(this.known.value), { isPartial: true }),
  );
  readonly isCaughtUp = computed(() => this.tick.value >= (this.known.value?.observation.tick ?? 0));
  /** The last turn that the animation has reached. `isAsked` is true while the player has yet to answer it. */
  readonly shownTurn = signal<Turn>();
  readonly isAsked = signal(false);
  /** Whether the episode has ended, and the animation has reached its end. */
  readonly isOver = computed(() => this.ending.value !== undefined && this.isCaughtUp.value);
  /** The commands that the player has given, without Continue. The last may not have reached the server yet. */
  readonly given = computed(() => {
    const recorded = this.known.value?.moments.flatMap(({ tick, command }) => (command ? { tick, command } : [])) ?? [];
    const sent = this.sent.value;
    const latest =
      sent && sent.tick > (recorded.at(-1)?.tick ?? -1) ? [{ tick: sent.tick, command: sent.request.command }] : [];
    return [...recorded, ...latest].filter(({ command }) => !isContinue(command));
  });
  /** The messages that the player has sent and the agent has yet to say, as of the tick on screen. */
  readonly unsaid = computed(() => {
    const waiting = [...(this.isSaying.value ? this.given.value.slice(-1) : []), ...this.queue.value.filter(isTalk)];
    return waiting.map(({ command }) => parseCommand(command)!.text);
  });
  /** Why the player can give no more commands. Undefined while they can. */
  readonly whyOff = computed(() => {
    const given = this.given.value;
    if (this.ending.value) return "The episode is over.";
    if (this.isAsked.value) return undefined;
    if (kindOf(skillOf(given.at(-1)?.command)) === "stop") return "You have chosen Done, and can do no more.";
    const limit = this.known.value?.observation.briefing.limits.decisions ?? Infinity;
    return given.length >= limit ? "You have used all your commands." : undefined;
  });
  /** The tick on screen when the player last gave a command. An error from then or before has been dealt with. */
  readonly actedAt = signal(-1);
  readonly view = computed((): ViewOptions => {
    const agent = this.seating.value?.seat ?? 0;
    return {
      tick: this.tick.value,
      camera: camera.value,
      theme: theme.value,
      agent,
      knows: true,
      hidesBubbles: this.isAsked.value,
    };
  });
  private readonly turn = signal<Turn>();
  private readonly sent = signal<{ tick: number; request: Request<"act"> }>();
  private readonly isSaying = computed(() => {
    const last = this.given.value.at(-1);
    if (!last || !isTalk(last)) return false;
    const said = this.known.value!.dialogue.findLast(({ from }) => from === this.seating.value!.agent);
    return !said || said.tick <= last.tick || said.tick > this.wholeTick.value;
  });
  private polling = Promise.resolve();
  private hasEnded = false;
  private frame = 0;
  private readonly stops: (() => void)[];

  constructor(private claim: SeatClaim) {
    const { socket } = this.connection;
    socket.on("seat", (seating) => this.onSeated(seating));
    socket.on("turn", (turn) => {
      // The server repeats a turn if its answer was lost with the connection, so the answer is sent again.
      const request = this.sent.value?.request;
      if (turn.turn === request?.turn) this.send(request);
      else this.turn.value = turn as Turn;
    });
    socket.on("end", (ending) => void this.onEnd(ending));
    socket.on("lost", () => this.fail("This seat has been opened in another tab. Play on there."));
    const animate = (): void => this.animate();
    document.addEventListener("visibilitychange", animate);
    this.stops = [
      effect(animate),
      effect(() => this.answerTurn()),
      () => document.removeEventListener("visibilitychange", animate),
    ];
  }

  /** Queues commands, each to be sent when the one before has finished. On the player's turn, the first is sent at once. */
  enqueue(commands: readonly string[], { repeats = false } = {}): void {
    if (this.whyOff.value || commands.length === 0) return;
    const waits = !this.isAsked.value;
    const more = commands.map((command, index) => ({ command, follows: index > 0, waits, repeats }));
    problem.value = "";
    this.actedAt.value = this.wholeTick.value;
    this.queue.value = addToQueue(this.queue.value, more);
  }

  /** What the agent saw at a tick. The server draws it, since the page has only what the agent has noticed. */
  readonly look = async (tick: number): Promise<Pick<Picture, "width" | "height" | "colour"> | undefined> => {
    const { episode, agent } = this.seating.value!;
    const reply = await this.connection.request("look", { episode, agent, tick }).catch(reportUnlessOver);
    return reply ? { ...reply.picture, colour: new Uint8Array(reply.picture.colour!) } : undefined;
  };

  /** Gives up the seat. */
  async leave(): Promise<void> {
    if (!this.hasEnded) await this.connection.request("leave", { ticket: this.claim.ticket }).catch(() => {});
    this.close();
  }

  private close(): void {
    for (const stop of this.stops) stop();
    cancelAnimationFrame(this.frame);
    this.connection.close();
    savedClaim.value = playerSession.value = undefined;
  }

  private fail(error: unknown): void {
    this.close();
    report(error);
  }

  private async join(): Promise<void> {
    const player = { name: playerName.value.trim() || "Guest", isPerson: true };
    if (!this.hasEnded) await this.connection.request("join", { ...this.claim, player });
  }

  private onSeated(seating: Seating): void {
    const { ticket, episode, agent } = seating;
    // The saved claim leaves `open` out, or rejoining a restarted server would start a new episode.
    this.claim = savedClaim.value = { ticket, episode, seat: agent };
    this.seating.value = seating;
    this.polling = this.pollKnowledge().catch(reportUnlessOver);
  }

  private async pollKnowledge(): Promise<void> {
    for (let after: string | undefined; !this.hasEnded; ) after = await this.recall(after);
  }

  /** Fetches the seat's history once its stamp differs from `after`, and returns the new stamp. */
  private async recall(after?: string): Promise<string> {
    const { episode, agent } = this.seating.value!;
    const known = await this.connection.request("recall", { episode, agent, after });
    batch(() => {
      const isFirst = !this.known.value;
      this.known.value = withExactShares(known, this.known.value);
      if (!isFirst) return;
      this.tick.value = known.observation.tick;
      this.actedAt.value = this.given.value.at(-1)?.tick ?? -1;
    });
    return known.stamp;
  }

  /** The server may run to the end between two polls, so the history is fetched once more before the end is shown. */
  private async onEnd(ending: Ending): Promise<void> {
    this.hasEnded = true;
    this.turn.value = undefined;
    await this.polling;
    if (this.known.value?.satisfied === undefined) await this.recall().catch(() => {});
    batch(() => {
      this.knowsEnd.value = this.known.value?.satisfied !== undefined;
      this.ending.value = ending;
    });
  }

  /** Animates up to the latest tick. A hidden tab gets no frames, so it jumps there and keeps no partner waiting. */
  private animate(): void {
    const [target = 0, speed] = [this.known.value?.observation.tick, pace.value];
    cancelAnimationFrame(this.frame);
    if (speed === 0 || document.hidden) this.tick.value = target;
    let before = performance.now();
    const step = (): void => {
      const now = performance.now();
      // An agent with no command in progress has said Done and sees nothing more, so the animation skips ahead.
      const isOver = !this.timeline.peek()!.doing(this.view.peek().agent, this.tick.peek());
      const tick = isOver
        ? target
        : Math.min(target, this.tick.peek() + ((now - before) / 1000) * TICKS_PER_SECOND * speed);
      before = now;
      if (tick < target) this.frame = requestAnimationFrame(step);
      this.tick.value = tick;
    };
    if (this.tick.peek() < target) this.frame = requestAnimationFrame(step);
  }

  private answerTurn(): void {
    const [turn, planned, settings] = [this.turn.value, this.queue.value, stopSettings.value];
    const isReached =
      turn !== undefined && this.known.value !== undefined && this.wholeTick.value >= turn.observation.tick;
    untracked(() => {
      const { answer, queue = planned } = isReached ? nextAnswer(turn.observation, planned, settings) : {};
      if (isReached) this.shownTurn.value = turn;
      this.isAsked.value = isReached && !answer;
      if (answer || queue.length !== planned.length) this.queue.value = queue;
      if (!answer) return;
      const notes = answer.isAutomatic ? { policyVersion: AUTOMATIC } : undefined;
      this.turn.value = undefined;
      const request = { episode: turn!.episode, agent: turn!.agent, turn: turn!.turn, command: answer.command, notes };
      this.sent.value = { tick: turn!.observation.tick, request };
      this.send(request);
    });
  }

  private send(request: Request<"act">): void {
    this.connection.request("act", request).catch(reportUnlessOver);
  }
}

export function takeSeat(where: Omit<SeatClaim, "ticket">): void {
  // randomUUID is missing from a page that another machine reaches without TLS.
  const ticket = [...crypto.getRandomValues(new Uint32Array(4))]
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");
  problem.value = "";
  invitation.value = undefined;
  playerSession.value ??= new PlayerSession({ ticket, ...where });
}

/** Goes back to the seat that this tab held before it was reloaded. */
export function resumeSeat(): void {
  if (savedClaim.value) playerSession.value ??= new PlayerSession(savedClaim.value);
}

export const isSeatedIn = (episode: string): boolean => savedClaim.value?.episode === episode;
