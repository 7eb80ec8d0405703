// One live episode. Its open seats answer through chairs, and the others play as in any run.
import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";
import { freshControllerState, nextStep } from "../../agents/controller.js";
import { drive } from "../../agents/drive.js";
import type { Match } from "../../agents/match.js";
import type { Briefing } from "../../sim/observation.js";
import type { DecisionNotes, Interruption, Replay, SeatRecord } from "../../sim/replay/format.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { isOutside, isPerson, type Seat } from "../team/seat.js";
import { Chair } from "./chair.js";
import { type Limits, MOST_NOTE_CHARACTERS, MOST_NOTE_CHARACTERS_IN_ALL } from "./limits.js";
import type { Ending, EpisodeSummary, Results, Seating } from "./protocol.js";
import { Refused } from "./refused.js";

/** Built-in agents never wait, so other episodes get a turn only when this one gives way. */
const STEPS_BETWEEN_PAUSES = 32;

export interface Setup {
  readonly match: Match;
  readonly seats: readonly Seat[];
  /** Called once, before the players are told. `error` is what a built-in seat threw. Returns the name of any file. */
  keep(replay: Replay, episode: string, error: unknown): string | undefined;
}

/**
 * Emits `step` whenever the episode has moved on, its end included, and then `end`. `change` comes with each step, and
 * whenever a seat is taken, asked or answers.
 */
export class Table extends EventEmitter<{ step: []; change: []; end: [Ending] }> {
  /** It sorts by time, and cannot be guessed. */
  readonly id = `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomBytes(6).toString("hex")}`;
  readonly chairs: readonly Chair[];
  readonly match: Match;
  readonly seats: readonly Seat[];
  ending: Ending | undefined = undefined;
  private readonly briefings: ReadonlyMap<string, Briefing>;
  private noteCharacters = 0;

  constructor(
    private readonly setup: Setup,
    limits: Limits,
    /** Shared by all the episodes that are running. */
    private readonly allNotes: { characters: number },
  ) {
    super();
    this.setMaxListeners(0);
    this.on("step", () => this.emit("change"));
    this.match = setup.match;
    this.seats = setup.seats;
    this.chairs = this.match.episode.scenario.agents.flatMap(({ name }, seat) =>
      isOutside(this.seats[seat]!) ? new Chair(seat, name, limits, (reason) => this.stop({ reason, agent: name })) : [],
    );
    // If a plugin cannot make an observation, that shows now, before anyone has been given a seat.
    this.briefings = new Map(this.chairs.map(({ agent }) => [agent, this.match.episode.observe(agent).briefing]));
  }

  /** Never rejects: whatever goes wrong ends this episode alone. */
  async play(): Promise<void> {
    const chairAt = (seat: number): Chair | undefined => this.chairs.find((chair) => chair.seat === seat);
    try {
      await drive(this.match, {
        runsElsewhere: (seat) => Boolean(chairAt(seat)?.player?.runsHarness),
        decide: (decision, seat, askPolicy) => {
          const chair = chairAt(seat);
          this.emit("change");
          return chair && !nextStep(decision.seat, decision.observation) ? chair.ask(decision) : askPolicy();
        },
        afterStep: (steps) => {
          if (this.match.episode.status === "running") this.emit("step");
          return steps % STEPS_BETWEEN_PAUSES === 0 && setImmediate();
        },
        leaveRunning: true,
      });
      this.finish();
    } catch (error) {
      this.finish({ reason: "error" }, error);
    }
  }

  /** Cuts the episode off where it stands. Commands that wait for a partner's are not applied. */
  stop(interruption: Interruption): void {
    this.finish(interruption);
  }

  act(chair: Chair, turn: number, text: string, given?: DecisionNotes): Results["act"] {
    // One character over the limit is enough for the simulator to refuse it.
    const command = text.slice(0, MAX_COMMAND_LENGTH + 1);
    const decision = chair.check(turn, command);
    if (!decision) return { repeated: true };
    const { options, heard, harness, laws, macro, ...said } = given ?? {};
    const runsHarness = chair.player!.runsHarness;
    const offered = (runsHarness ? (options ?? []) : decision.options).length;
    if ((said.probabilities?.length ?? offered) !== offered) {
      throw new Refused("invalid", `notes.probabilities: Give one for each of the ${offered} options.`);
    }
    this.emit("change");
    const isKept = !given || this.findRoomFor(given);
    chair.answer(runsHarness ? { command, recorded: (isKept && given) || {} } : { command, ...(isKept && said) });
    return isKept ? {} : { notesDropped: true };
  }

  seating({ seat, agent, heard }: Chair): Omit<Seating, "ticket"> {
    const { episode, conditions } = this.match;
    // A person draws no random numbers, so nothing that comes from the episode's seed need reach a browser.
    const { seed, random } = freshControllerState(isPerson(this.seats[seat]!) ? 0 : episode.seed, seat);
    return {
      episode: this.id,
      agent,
      seat,
      track: episode.track,
      sight: episode.scenario.agents[seat]!.sight,
      conditions,
      briefing: this.briefings.get(agent)!,
      harness: this.seats[seat]!.harness,
      seed,
      random: [...random],
      heard,
    };
  }

  summary(): EpisodeSummary {
    const { scenario, tick } = this.match.episode;
    const seats = scenario.agents.map(({ name: agent }, seat) => {
      const chair = this.chairs.find((each) => each.seat === seat);
      return { agent, policy: this.seats[seat]!.policy, player: chair?.player?.name, isFree: !!chair && !chair.player };
    });
    return { episode: this.id, instruction: scenario.instruction, tick, seats };
  }

  /** The whole truth so far, so it is not for a player. */
  replay(): Replay {
    const replay = this.match.replay();
    const team = replay.team.map((record, seat): SeatRecord => {
      const player = this.chairs.find((chair) => chair.seat === seat)?.player;
      if (!player) return record;
      const own = player.runsHarness ? player.harness : undefined;
      const laws = own?.laws.length ? own.laws : undefined;
      return { ...record, player: player.name, ...(own && { harness: own.name, laws }) };
    });
    return { ...replay, team, interrupted: this.ending?.interrupted };
  }

  private findRoomFor(notes: DecisionNotes): boolean {
    const { length } = JSON.stringify(notes);
    if (this.noteCharacters + length > MOST_NOTE_CHARACTERS) return false;
    if (this.allNotes.characters + length > MOST_NOTE_CHARACTERS_IN_ALL) return false;
    this.noteCharacters += length;
    this.allNotes.characters += length;
    return true;
  }

  private finish(interruption?: Interruption, error?: unknown): void {
    if (this.ending) return;
    const { episode } = this.match;
    const interrupted = episode.status === "running" ? interruption : undefined;
    episode.cutOff();
    this.allNotes.characters -= this.noteCharacters;
    const replay = { ...this.replay(), interrupted };
    const failures = replay.failures.map(({ sentence }) => sentence);
    const file = this.setup.keep(replay, this.id, error);
    this.ending = { episode: this.id, result: replay.result, failures, interrupted, replay: file };
    this.emit("step");
    this.emit("end", this.ending);
    for (const chair of this.chairs) chair.end(this.ending);
  }
}
