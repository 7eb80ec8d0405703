import { type AgentCommand, Episode, type EpisodeOptions, type EpisodeSnapshot } from "../sim/episode.js";
import { InputError, parseWith } from "../sim/errors.js";
import type { Replay } from "../sim/replay/format.js";
import { type Conditions, conditionsSchema, withConditions } from "../sim/scenario/conditions.js";
import type { Scenario } from "../sim/scenario/schema.js";
import { knowsEverySecret } from "../sim/scenario/secrets.js";
import { parseCommand } from "../sim/skills/command.js";
import { withSeats } from "../sim/validation/define.js";
import { ask } from "./batching.js";
import { checked } from "./checked.js";
import { beginTurn, freshControllerState, isV1Task, type Turn } from "./controller.js";
import type { ControllerState } from "./controller-state.js";
import { drive, type SeatHooks } from "./drive.js";
import { atOnce, type Choice, type Decision } from "./policy.js";
import { withSynonyms } from "./synonyms.js";
import { checkMembers, checkTeam, conditionsFor, type Member, recordOf } from "./team.js";
import { loadVision } from "./vision/load.js";

export interface MatchOptions extends EpisodeOptions {
  /** Changes to the scenario's sight, secrets, talk and tick limit, and who controls the seats. The replay records them. */
  readonly conditions?: Conditions;
  /** @internal Set for a replay's scenario, which is already under its conditions. */
  readonly isRecorded?: boolean;
}

export interface MatchSnapshot {
  readonly episode: EpisodeSnapshot;
  readonly conditions?: Conditions;
  /** The seats' internal state. Do not read it: its shape may change. */
  readonly seats: unknown;
}

interface SeatTurn {
  readonly seat: number;
  readonly turn: Turn;
}

/** An episode with a team in its seats. Play many at once, and each policy gets their decisions in batches. */
export class Match {
  /** The seats have taken in observations that they have not yet answered. */
  private isDeciding = false;
  private readonly names: readonly string[];
  /** Synchronous policies by seat; undefined if any policy is asynchronous. */
  private readonly choosers: readonly ReturnType<typeof atOnce>[] | undefined;
  private readonly hasCamera: boolean;

  private constructor(
    readonly episode: Episode,
    private readonly team: readonly Member[],
    private readonly seats: readonly ControllerState[],
    readonly conditions: Conditions | undefined,
  ) {
    checkTeam(team, episode.track, conditions);
    this.names = episode.scenario.agents.map(({ name }) => name);
    this.hasCamera = team.some(({ harness }) => harness.camera);
    const choosers = team.map(({ policy }) => atOnce(policy));
    this.choosers = choosers.includes(undefined) || conditions?.control === "centralised" ? undefined : choosers;
  }

  /** The members take the scenario's first agents, in order. */
  static start(scenario: Scenario, team: readonly Member[], options: MatchOptions = {}): Match {
    checkMembers(team);
    const asked = options.conditions && parseWith(conditionsSchema, options.conditions, ["conditions"]);
    const conditions = conditionsFor(team, asked);
    const seated = withSeats(scenario, team);
    // Of the conditions, only a multiple of the tick limit would change a recorded scenario a second time.
    const applied = conditions && options.isRecorded ? { ...conditions, ticks: undefined } : conditions;
    const played = applied ? withConditions(seated, applied) : seated;
    const episode = new Episode(options.isRecorded ? played : withSynonyms(played), options);
    const seats = team.map((_, seat) => freshControllerState(episode.seed, seat, isV1Task(scenario.id)));
    return new Match(episode, team, seats, conditions);
  }

  static restore(snapshot: MatchSnapshot, team: readonly Member[]): Match {
    checkMembers(team);
    const { scenario } = snapshot.episode;
    const { agents } = scenario;
    if (team.length !== agents.length) throw new InputError(`This snapshot needs a team of ${agents.length}.`);
    const misfit = team.find(({ sight }, seat) => sight && sight !== agents[seat]!.sight);
    if (misfit) throw new InputError(`${misfit.name} needs ${misfit.sight} sight, and sight is fixed for an episode.`);
    const untold = team.find(
      ({ knowsSecrets }, seat) => knowsSecrets && !knowsEverySecret(scenario, agents[seat]!.name),
    );
    if (untold) throw new InputError(`${untold.name} knows every secret, and who knows them is fixed for an episode.`);
    const seats = structuredClone(snapshot.seats as ControllerState[]);
    return new Match(Episode.restore(snapshot.episode), team, seats, snapshot.conditions);
  }

  /** The whole state of the episode and of every seat. It can be taken only between steps. */
  snapshot(): MatchSnapshot {
    this.requireRest();
    return { episode: this.episode.snapshot(), conditions: this.conditions, seats: structuredClone(this.seats) };
  }

  /**
   * Has every due agent decide, and runs on to the next decision, or to `untilTick` if that comes first.
   * If a policy throws, so does this, and the match cannot go on.
   */
  step(untilTick?: number): Promise<void> {
    return this.stepWith({}, untilTick);
  }

  /** @internal Only `drive` calls it. */
  async stepWith(hooks: SeatHooks, untilTick?: number): Promise<void> {
    this.requireRest();
    this.isDeciding = true;
    const turns = this.beginTurns(hooks);
    if (this.hasCamera) await this.addPictures(turns);
    this.conclude(turns, this.decideAtOnce(turns, hooks) ?? (await this.decide(turns, hooks)), untilTick);
  }

  /** Plays to the end. */
  async play(): Promise<Replay> {
    await drive(this, { leaveRunning: true });
    return this.replay();
  }

  /** The episode so far. */
  replay(): Replay {
    const replay = this.episode.replay(this.team.map(recordOf));
    return this.conditions ? { ...replay, conditions: this.conditions } : replay;
  }

  private requireRest(): void {
    if (!this.isDeciding) return;
    throw new InputError(
      "A step of this match is under way, or a policy failed in one. Await it, or restore a snapshot.",
    );
  }

  private beginTurns(hooks: SeatHooks): SeatTurn[] {
    const { episode, team, seats } = this;
    const turns: SeatTurn[] = [];
    for (const name of episode.due) {
      const seat = this.names.indexOf(name);
      const turn = beginTurn(seats[seat]!, team[seat]!.harness, episode.observe(name), hooks.runsElsewhere?.(seat));
      turns.push({ seat, turn });
    }
    return turns;
  }

  private async addPictures(turns: readonly SeatTurn[]): Promise<void> {
    const vision = await loadVision();
    for (const { seat, turn } of turns) {
      const { camera } = this.team[seat]!.harness;
      if (!camera) continue;
      const picture = vision.cameraWith(camera).view(this.episode, this.names[seat]!);
      vision.addPicture(turn.decision, this.seats[seat]!, picture);
    }
  }

  /** Undefined unless every seat can answer without waiting, which spares the cost of a batch. */
  private decideAtOnce(turns: readonly SeatTurn[], hooks: SeatHooks): Choice[] | undefined {
    if (hooks.decide || !this.choosers) return undefined;
    const choices: Choice[] = [];
    for (const { seat, turn } of turns) {
      const choice = turn.automatic ? { command: turn.automatic } : this.choosers[seat]!(turn.decision);
      hooks.observe?.(turn.decision, seat, choice);
      choices.push(choice);
    }
    return choices;
  }

  private decide(turns: readonly SeatTurn[], hooks: SeatHooks): Promise<Choice[]> {
    if (this.conditions?.control === "centralised") return this.decideInTurn(turns, hooks);
    return Promise.all(turns.map((each) => this.answer(each, each.turn.decision, hooks)));
  }

  private conclude(turns: readonly SeatTurn[], choices: readonly Choice[], untilTick: number | undefined): void {
    const orders: AgentCommand[] = [];
    for (let i = 0; i < turns.length; i++) orders.push(turns[i]!.turn.conclude(choices[i]!));
    this.isDeciding = false;
    this.episode.stepInOrder(orders, untilTick);
  }

  private answer(turn: SeatTurn, decision: Decision, hooks: SeatHooks): Promise<Choice> {
    const askPolicy = (): Promise<Choice> => this.askPolicy(turn, decision);
    const answer = hooks.decide ? hooks.decide(decision, turn.seat, askPolicy) : askPolicy();
    if (!hooks.observe) return answer;
    return answer.then((choice) => {
      hooks.observe!(decision, turn.seat, choice);
      return choice;
    });
  }

  private askPolicy({ seat, turn }: SeatTurn, decision: Decision): Promise<Choice> {
    const { name, policy } = this.team[seat]!;
    return turn.automatic ? Promise.resolve({ command: turn.automatic }) : ask(checked(name, policy), decision);
  }

  /** Each seat decides knowing what the others see, and what they are doing or have just been told to do. */
  private async decideInTurn(turns: readonly SeatTurn[], hooks: SeatHooks): Promise<Choice[]> {
    const { episode } = this;
    const everyone = episode.scenario.agents.map(({ name }, index) => {
      const observation = turns.find(({ seat }) => seat === index)?.turn.decision.observation ?? episode.observe(name);
      return { observation, command: observation.doing, history: this.seats[index]!.history };
    });
    const choices: Choice[] = [];
    for (const each of turns) {
      const team = everyone.filter((_, other) => other !== each.seat);
      const choice = await this.answer(each, { ...each.turn.decision, team }, hooks);
      choices.push(choice);
      if (parseCommand(choice.command)?.skill === "Continue") continue;
      everyone[each.seat] = { ...everyone[each.seat]!, command: choice.command };
    }
    return choices;
  }
}
