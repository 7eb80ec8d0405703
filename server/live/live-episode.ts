// One live episode. Clients answer for its RemoteSeats, and the other seats play as in any run.

import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";
import { freshControllerState, isV1Task, nextStep } from "../../agents/controller.js";
import { drive } from "../../agents/drive.js";
import type { Match } from "../../agents/match.js";
import type { Decision } from "../../agents/policy.js";
import { remember } from "../../agents/remember.js";
import { choiceWithNames } from "../../agents/vision/marks.js";
import type { Briefing } from "../../sim/observation.js";
import type { DecisionNotes, Interruption, RecordedDecision, Replay, SeatRecord } from "../../sim/replay/format.js";
import { hasSecrets } from "../../sim/scenario/secrets.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { isCustomAgent, isExternal, isPerson } from "../formats/agent-names.js";
import type { Seat } from "../team/seat.js";
import { type LiveLimits, MAX_NOTE_CHARACTERS, MAX_NOTE_CHARACTERS_IN_ALL } from "./limits.js";
import type { Ending, Results, Seating } from "./protocol.js";
import { Refused } from "./refused.js";
import { RemoteSeat } from "./remote-seat.js";
import type { EpisodeSummary } from "./seat-history.js";
import type { SharedCounts } from "./shared-counts.js";

/** Built-in agents never wait, so an episode yields to the event loop this often to let other episodes run. */
const STEPS_BETWEEN_PAUSES = 32;
/** Listed in place of the task's instruction if some agent is not given that one, since it may then hold secrets. */
const OWN_INSTRUCTIONS = "Each agent has its own instruction.";

export interface EpisodeSetup {
  readonly match: Match;
  readonly seats: readonly Seat[];
  /** Set if the task is played again after an interruption, as in a run. */
  readonly restartsIfInterrupted?: boolean;
  /** Saves the replay before players are told, and returns its file name. `error` is what a server-side agent threw. */
  keep(replay: Replay, episode: string, error: unknown): string | undefined;
}

/**
 * Emits `step` whenever the episode has moved on, its end included, and then `end`. `change` comes with each step, and
 * whenever a seat is taken, asked, answers or loses its player.
 */
export class LiveEpisode extends EventEmitter<{ step: []; change: []; end: [Ending] }> {
  /** An id that sorts by time, and cannot be guessed. */
  readonly id = `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomUUID().slice(-12)}`;
  readonly remoteSeats: readonly RemoteSeat[];
  readonly match: Match;
  readonly seats: readonly Seat[];
  ending: Ending | undefined = undefined;
  /** Built-in agents' coming decisions, with only what they `heard`. The replay has them once everyone has decided. */
  dueDecisions: RecordedDecision[] = [];
  /** The controllers of the built-in agents that have a person for a partner, by agent. */
  private readonly builtIn = new Map<string, Pick<Decision, "seat" | "harness">>();
  private readonly briefings: ReadonlyMap<string, Briefing>;
  private noteCharacters = 0;

  constructor(
    private readonly setup: EpisodeSetup,
    limits: LiveLimits,
    /** It holds the total size of the notes of all running episodes, which share one limit. */
    private readonly counts: SharedCounts,
  ) {
    super();
    this.setMaxListeners(0);
    this.on("step", () => this.emit("change"));
    this.match = setup.match;
    this.seats = setup.seats;
    this.remoteSeats = this.match.episode.scenario.agents.flatMap(({ name }, seat) =>
      isExternal(this.seats[seat]!)
        ? new RemoteSeat(seat, name, limits, (reason) => this.stop({ reason, agent: name }))
        : [],
    );
    // Observe now, so that a plugin that cannot make an observation fails before anyone is given a seat.
    this.briefings = new Map(this.remoteSeats.map(({ agent }) => [agent, this.match.episode.observe(agent).briefing]));
  }

  /** Plays the episode to its end. It never rejects: an error ends only this episode. */
  async play(): Promise<void> {
    const remoteSeatAt = (seat: number): RemoteSeat | undefined =>
      this.remoteSeats.find((remoteSeat) => remoteSeat.seat === seat);
    const hasPerson = this.seats.some(isPerson);
    try {
      await drive(this.match, {
        runsElsewhere: (seat) => Boolean(remoteSeatAt(seat)?.player?.runsHarness),
        decide: (decision, seat, askPolicy) => {
          const remoteSeat = remoteSeatAt(seat);
          if (hasPerson && !isCustomAgent(this.seats[seat]!))
            this.builtIn.set(decision.observation.self.name, decision);
          this.emit("change");
          if (!remoteSeat || nextStep(decision.seat, decision.observation)) return askPolicy();
          // A client that runs its own harness has numbered its own marks.
          const { marked } = decision.seat;
          const asked = remoteSeat.ask(decision);
          return marked ? asked.then((choice) => (choice.recorded ? choice : choiceWithNames(choice, marked))) : asked;
        },
        afterStep: (steps) => {
          if (this.match.episode.status === "running") {
            if (hasPerson) this.readDueMessages();
            this.emit("step");
          }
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

  act(remoteSeat: RemoteSeat, turn: number, text: string, given?: DecisionNotes): Results["act"] {
    // Cut the command to one character over the limit, which is enough for the simulator to refuse it.
    const command = text.slice(0, MAX_COMMAND_LENGTH + 1);
    const decision = remoteSeat.check(turn, command);
    if (!decision) return { repeated: true };
    const { options, heard, harness, laws, macro, ...notes } = given ?? {};
    const runsHarness = remoteSeat.player!.runsHarness;
    const offered = (runsHarness ? (options ?? []) : decision.options).length;
    if ((notes.probabilities?.length ?? offered) !== offered) {
      throw new Refused("invalid", `notes.probabilities: Give one for each of the ${offered} options.`);
    }
    this.emit("change");
    const isKept = !given || this.findRoomFor(given);
    remoteSeat.answer(runsHarness ? { command, recorded: (isKept && given) || {} } : { command, ...(isKept && notes) });
    return isKept ? {} : { notesDropped: true };
  }

  seating({ seat, agent, heard }: RemoteSeat): Omit<Seating, "ticket"> {
    const { episode, conditions } = this.match;
    // A person needs no random numbers, so send seed 0 and keep the episode's seed out of the browser.
    const { seed, random } = freshControllerState(isPerson(this.seats[seat]!) ? 0 : episode.seed, seat);
    return {
      episode: this.id,
      agent,
      seat,
      track: episode.track,
      sight: episode.scenario.agents[seat]!.sight,
      // Swapped talk is a fair control only if the agents do not know of it.
      conditions: conditions?.talk === "swapped" ? { ...conditions, talk: undefined } : conditions,
      briefing: this.briefings.get(agent)!,
      harness: this.seats[seat]!.harness,
      seed,
      random: [...random],
      playsAsV1: isV1Task(episode.scenario.id),
      heard,
    };
  }

  summary(): EpisodeSummary {
    const { scenario, tick } = this.match.episode;
    const seats = scenario.agents.map(({ name: agent, body }, seat) => {
      const remoteSeat = this.remoteSeats.find((each) => each.seat === seat);
      return {
        agent,
        policy: this.seats[seat]!.policy,
        player: remoteSeat?.player?.name,
        body,
        isFree: !!remoteSeat && !remoteSeat.player,
        absence: remoteSeat?.absence,
      };
    });
    const isShared = scenario.agents.every(({ instruction }) => instruction === undefined);
    return { episode: this.id, instruction: isShared ? scenario.instruction : OWN_INSTRUCTIONS, tick, seats };
  }

  /** For each proposition of the goal, how many of its objects count. Undefined while players may not know that. */
  get satisfied(): number[] | undefined {
    return this.ending && !this.keepsSecrets(this.ending.interrupted) ? this.match.episode.satisfied : undefined;
  }

  /** The replay so far. It holds hidden state, so it must not be sent to a player. */
  replay(): Replay {
    const replay = this.match.replay();
    const team = replay.team.map((record, seat): SeatRecord => {
      const player = this.remoteSeats.find((remoteSeat) => remoteSeat.seat === seat)?.player;
      if (!player) return record;
      const own = player.runsHarness ? player.harness : undefined;
      const laws = own?.laws.length ? own.laws : undefined;
      return { ...record, player: player.name, ...(own && { harness: own.name, laws }) };
    });
    return { ...replay, team, interrupted: this.ending?.interrupted };
  }

  /** Reads the messages as each listener is about to, with a copy of its memory. */
  private readDueMessages(): void {
    const { episode } = this.match;
    this.dueDecisions = episode.due.flatMap((agent) => {
      const listener = this.builtIn.get(agent);
      const observation = listener && episode.observe(agent);
      if (!listener || !observation?.messages.length) return [];
      const heard = remember(structuredClone(listener.seat.memory), observation, listener.harness);
      return { tick: episode.tick, agent, heard, command: "", wake: [], sees: [] };
    });
  }

  /** Whether an ending must hide how the team did, or a player could leave to learn a secret for its next attempt. */
  private keepsSecrets(interrupted: Interruption | undefined): boolean {
    return Boolean(interrupted && this.setup.restartsIfInterrupted) && hasSecrets(this.match.episode.scenario);
  }

  private findRoomFor(notes: DecisionNotes): boolean {
    const { length } = JSON.stringify(notes);
    if (this.noteCharacters + length > MAX_NOTE_CHARACTERS) return false;
    if (!this.counts.tryAdd("noteCharacters", length, MAX_NOTE_CHARACTERS_IN_ALL)) return false;
    this.noteCharacters += length;
    return true;
  }

  private finish(interruption?: Interruption, error?: unknown): void {
    if (this.ending) return;
    const { episode } = this.match;
    const interrupted = episode.status === "running" ? interruption : undefined;
    episode.cutOff();
    this.counts.add("noteCharacters", -this.noteCharacters);
    const replay = { ...this.replay(), interrupted };
    const outcome = this.keepsSecrets(interrupted)
      ? { result: { ...replay.result, success: false, progress: 0, hash: "" }, failures: [] }
      : { result: replay.result, failures: replay.failures.map(({ sentence }) => sentence) };
    const file = this.setup.keep(replay, this.id, error);
    this.ending = { episode: this.id, ...outcome, interrupted, replay: file };
    this.emit("step");
    this.emit("end", this.ending);
    for (const remoteSeat of this.remoteSeats) remoteSeat.end(this.ending);
  }
}
