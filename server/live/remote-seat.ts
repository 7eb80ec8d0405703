// A seat of a live episode that a client plays: its player, current turn and timeouts. It has no networking.
import type { Choice, Decision } from "../../agents/policy.js";
import { quote } from "../../sim/errors.js";
import type { Message } from "../../sim/observation.js";
import type { Interruption } from "../../sim/replay/format.js";
import type { LiveLimits } from "./limits.js";
import type { Ending, Player } from "./protocol.js";
import { Refused } from "./refused.js";
import type { Absence } from "./seat-history.js";

const MESSAGES_KEPT = 200;

/** The callbacks of the client that is connected to a seat. */
export interface SeatConnection {
  onTurn(decision: Decision, turn: number): void;
  onEnd(ending: Ending): void;
  /** Another connection has resumed the seat. */
  onDisplaced?(): void;
}

export class RemoteSeat {
  /** The player that has claimed the seat. Undefined while the seat is free. */
  player: Player | undefined = undefined;
  connection: SeatConnection | undefined = undefined;
  /** The number of the turn that awaits a command, or else of the next turn. */
  turn = 0;
  /** The latest messages from answered turns, for a client that reconnects without its memory. */
  readonly heard: Message[] = [];
  absence: Absence | undefined = undefined;
  /** The last command that the player gave, and its tick. The episode takes it only when every due seat has answered. */
  answered: { readonly tick: number; readonly command: string } | undefined = undefined;
  private pending: { readonly decision: Decision; answer(choice: Choice): void } | undefined = undefined;
  private hasEnded = false;
  private turnTimer: NodeJS.Timeout | undefined = undefined;
  private absenceTimer: NodeJS.Timeout | undefined = undefined;

  constructor(
    readonly seat: number,
    readonly agent: string,
    private readonly limits: LiveLimits,
    private readonly interrupt: (reason: Interruption["reason"]) => void,
  ) {}

  /** The decision that awaits this seat's command, if any. */
  get decision(): Decision | undefined {
    return this.pending?.decision;
  }

  ask(decision: Decision): Promise<Choice> {
    return new Promise((answer) => {
      // A step that was under way when the episode ended may still ask. It must not start a timer.
      if (this.hasEnded) return;
      this.pending = { decision, answer };
      if (this.absence === "left") return this.interrupt("left");
      this.timeTurn();
      this.timeAbsence();
      this.connection?.onTurn(decision, this.turn);
    });
  }

  claim(player: Player): void {
    this.player = player;
    this.timeTurn();
  }

  /** Connects a client and sends it any pending turn. Reconnecting does not restart that turn's timer. */
  attach(connection: SeatConnection): void {
    this.connection?.onDisplaced?.();
    this.connection = connection;
    if (this.absence === "disconnected") this.absence = undefined;
    this.timeAbsence();
    if (this.pending) connection.onTurn(this.pending.decision, this.turn);
  }

  detach(connection: SeatConnection): void {
    if (this.connection !== connection) return;
    this.connection = undefined;
    this.absence ??= "disconnected";
    this.timeAbsence();
  }

  /** The player leaves. The episode is cut off only if this seat is asked again, so a finished agent may go. */
  leave(): void {
    this.absence = "left";
    this.connection = undefined;
    if (this.pending) this.interrupt("left");
  }

  /** The decision that a command for this turn answers, or undefined if that very command has been taken already. */
  check(turn: number, command: string): Decision | undefined {
    if (turn === this.turn && this.pending) return this.pending.decision;
    if (turn === this.turn - 1 && command === this.answered?.command) return undefined;
    if (turn < this.turn) throw new Refused("stale", `Turn ${turn} of ${quote(this.agent)} has been answered.`);
    const now = this.pending ? `Answer turn ${this.turn}.` : `Wait for turn ${this.turn}.`;
    throw new Refused("out_of_turn", `Turn ${turn} of ${quote(this.agent)} has not come. ${now}`);
  }

  answer(choice: Choice): void {
    const { decision, answer } = this.pending!;
    this.heard.push(...decision.observation.messages);
    if (this.heard.length > MESSAGES_KEPT) this.heard.splice(0, this.heard.length - MESSAGES_KEPT);
    this.answered = { tick: decision.observation.tick, command: choice.command };
    this.turn++;
    this.clearTurn();
    answer(choice);
  }

  end(ending: Ending): void {
    const { connection } = this;
    this.hasEnded = true;
    this.clearTurn();
    this.connection = undefined;
    connection?.onEnd(ending);
  }

  private clearTurn(): void {
    this.pending = undefined;
    clearTimeout(this.turnTimer);
    clearTimeout(this.absenceTimer);
  }

  private after(seconds: number, reason: Interruption["reason"]): NodeJS.Timeout | undefined {
    return this.pending && seconds > 0 ? setTimeout(this.interrupt, seconds * 1000, reason) : undefined;
  }

  private timeTurn(): void {
    clearTimeout(this.turnTimer);
    const { turnTimeout, seatTimeout } = this.limits;
    this.turnTimer = this.player ? this.after(turnTimeout, "timeout") : this.after(seatTimeout, "no_player");
  }

  private timeAbsence(): void {
    clearTimeout(this.absenceTimer);
    if (this.player && !this.connection) this.absenceTimer = this.after(this.limits.returnTimeout, "disconnected");
  }
}
