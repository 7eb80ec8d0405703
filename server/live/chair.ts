// One open seat of a live episode: whose it is, which turn it is at, and how long it may take. It knows no transport.
import type { Choice, Decision } from "../../agents/policy.js";
import { quote } from "../../sim/errors.js";
import type { Message } from "../../sim/observation.js";
import type { Interruption } from "../../sim/replay/format.js";
import type { Limits } from "./limits.js";
import type { Ending, Player } from "./protocol.js";
import { Refused } from "./refused.js";

const MESSAGES_KEPT = 200;

/** Whoever is connected to a seat. */
export interface Occupant {
  onTurn(decision: Decision, turn: number): void;
  onEnd(ending: Ending): void;
  /** Another connection has resumed the seat. */
  onDisplaced?(): void;
}

export class Chair {
  /** Undefined while the seat is free. */
  player: Player | undefined = undefined;
  occupant: Occupant | undefined = undefined;
  /** The turn that is waiting for a command, or else the next. */
  turn = 0;
  /** From the turns that have been answered. */
  readonly heard: Message[] = [];
  private pending: { readonly decision: Decision; answer(choice: Choice): void } | undefined = undefined;
  private lastCommand: string | undefined = undefined;
  private hasLeft = false;
  private hasEnded = false;
  private turnTimer: NodeJS.Timeout | undefined = undefined;
  private absenceTimer: NodeJS.Timeout | undefined = undefined;

  constructor(
    readonly seat: number,
    readonly agent: string,
    private readonly limits: Limits,
    private readonly giveUp: (reason: Interruption["reason"]) => void,
  ) {}

  /** What it has to answer now, if anything. */
  get decision(): Decision | undefined {
    return this.pending?.decision;
  }

  ask(decision: Decision): Promise<Choice> {
    return new Promise((answer) => {
      // A step that was under way at the end may still ask, and must start no clock.
      if (this.hasEnded) return;
      this.pending = { decision, answer };
      if (this.hasLeft) return this.giveUp("left");
      this.timeTurn();
      this.timeAbsence();
      this.occupant?.onTurn(decision, this.turn);
    });
  }

  claim(player: Player): void {
    this.player = player;
    this.timeTurn();
  }

  /** It is sent the turn that is waiting. Coming back does not restart that turn's clock. */
  attach(occupant: Occupant): void {
    this.occupant?.onDisplaced?.();
    this.occupant = occupant;
    this.timeAbsence();
    if (this.pending) occupant.onTurn(this.pending.decision, this.turn);
  }

  detach(occupant: Occupant): void {
    if (this.occupant !== occupant) return;
    this.occupant = undefined;
    this.timeAbsence();
  }

  /** A seat that has finished is asked nothing more, so its partners play on. */
  leave(): void {
    this.hasLeft = true;
    this.occupant = undefined;
    if (this.pending) this.giveUp("left");
  }

  /** The decision that a command for this turn answers, or undefined if that very command has been taken already. */
  check(turn: number, command: string): Decision | undefined {
    if (turn === this.turn && this.pending) return this.pending.decision;
    if (turn === this.turn - 1 && command === this.lastCommand) return undefined;
    if (turn < this.turn) throw new Refused("stale", `Turn ${turn} of ${quote(this.agent)} has been answered.`);
    const now = this.pending ? `Answer turn ${this.turn}.` : `Wait for turn ${this.turn}.`;
    throw new Refused("out_of_turn", `Turn ${turn} of ${quote(this.agent)} has not come. ${now}`);
  }

  answer(choice: Choice): void {
    const { decision, answer } = this.pending!;
    this.heard.push(...decision.observation.messages);
    if (this.heard.length > MESSAGES_KEPT) this.heard.splice(0, this.heard.length - MESSAGES_KEPT);
    this.lastCommand = choice.command;
    this.turn++;
    this.rest();
    answer(choice);
  }

  end(ending: Ending): void {
    const { occupant } = this;
    this.hasEnded = true;
    this.rest();
    this.occupant = undefined;
    occupant?.onEnd(ending);
  }

  private rest(): void {
    this.pending = undefined;
    clearTimeout(this.turnTimer);
    clearTimeout(this.absenceTimer);
  }

  private after(seconds: number, reason: Interruption["reason"]): NodeJS.Timeout | undefined {
    return this.pending && seconds > 0 ? setTimeout(this.giveUp, seconds * 1000, reason) : undefined;
  }

  private timeTurn(): void {
    clearTimeout(this.turnTimer);
    const { turnTimeout, seatTimeout } = this.limits;
    this.turnTimer = this.player ? this.after(turnTimeout, "timeout") : this.after(seatTimeout, "no_player");
  }

  private timeAbsence(): void {
    clearTimeout(this.absenceTimer);
    if (this.player && !this.occupant) this.absenceTimer = this.after(this.limits.returnTimeout, "disconnected");
  }
}
