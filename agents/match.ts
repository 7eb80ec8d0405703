import { Episode, type EpisodeOptions, type EpisodeSnapshot } from "../sim/episode.js";
import { InputError } from "../sim/errors.js";
import type { Replay } from "../sim/replay/format.js";
import { withSeats } from "../sim/scenario/define.js";
import type { Scenario } from "../sim/scenario/schema.js";
import { ask } from "./batching.js";
import { beginTurn, type ControllerState, freshControllerState } from "./controller.js";
import { checkTrack, type Member } from "./team.js";

export interface MatchSnapshot {
  readonly episode: EpisodeSnapshot;
  /** Not for reading: its shape may change. */
  readonly seats: unknown;
}

/** An episode with a team in its seats. Play many at once, and each policy gets their decisions in batches. */
export class Match {
  private constructor(
    readonly episode: Episode,
    private readonly team: readonly Member[],
    private readonly seats: readonly ControllerState[],
  ) {
    checkTrack(team, episode.track);
  }

  /** The members take the scenario's first agents, in order. */
  static start(scenario: Scenario, team: readonly Member[], options: EpisodeOptions = {}): Match {
    const episode = new Episode(withSeats(scenario, team), options);
    const seats = team.map((_, seat) => freshControllerState(episode.seed, seat));
    return new Match(episode, team, seats);
  }

  static restore(snapshot: MatchSnapshot, team: readonly Member[]): Match {
    const seats = structuredClone(snapshot.seats as ControllerState[]);
    if (team.length !== seats.length) throw new InputError(`This snapshot needs a team of ${seats.length}.`);
    return new Match(Episode.restore(snapshot.episode), team, seats);
  }

  /** Take it between steps. */
  snapshot(): MatchSnapshot {
    return { episode: this.episode.snapshot(), seats: structuredClone(this.seats) };
  }

  /** Has every due agent decide, and runs on to the next decision, or to `untilTick` if that comes first. */
  async step(untilTick?: number): Promise<void> {
    const { episode, team, seats } = this;
    const turns = episode.due.map((name) => {
      const seat = episode.scenario.agents.findIndex((agent) => agent.name === name);
      const { policy, harness } = team[seat]!;
      return { name, policy, turn: beginTurn(seats[seat]!, harness, episode.observe(name)) };
    });
    const choices = await Promise.all(turns.map(({ policy, turn }) => ask(policy, turn.decision)));
    const commands = Object.fromEntries(turns.map(({ name }, index) => [name, choices[index]!.command]));
    const notes = Object.fromEntries(turns.map(({ name, turn }, index) => [name, turn.conclude(choices[index]!)]));
    episode.step(commands, { notes, untilTick });
  }

  /** Plays to the end. */
  async play(): Promise<Replay> {
    while (this.episode.status === "running") await this.step();
    return this.episode.replay(this.team.map(({ name, harness }) => ({ policy: name, harness: harness.name })));
  }
}
