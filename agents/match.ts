import { Episode, type EpisodeOptions, type EpisodeSnapshot } from "../sim/episode.js";
import { InputError, parseWith } from "../sim/errors.js";
import type { Replay } from "../sim/replay/format.js";
import { type Conditions, conditionsSchema, withConditions } from "../sim/scenario/conditions.js";
import { withSeats } from "../sim/scenario/define.js";
import type { Scenario } from "../sim/scenario/schema.js";
import { parseCommand } from "../sim/skills/command.js";
import { ask } from "./batching.js";
import { beginTurn, type ControllerState, freshControllerState, type Turn } from "./controller.js";
import type { Choice } from "./policy.js";
import { checkTrack, type Member } from "./team.js";

export interface MatchOptions extends EpisodeOptions {
  /** Changes to the scenario's sight and talk, and who controls the seats. The replay records them. */
  readonly conditions?: Conditions;
}

export interface MatchSnapshot {
  readonly episode: EpisodeSnapshot;
  readonly conditions?: Conditions;
  /** Not for reading: its shape may change. */
  readonly seats: unknown;
}

/** Refuses a team that cannot play under the conditions. */
export function checkConditions(team: readonly Member[], { sight, control }: Conditions = {}): void {
  const seer = sight === "partial" && team.find((member) => member.sight === "full");
  if (seer)
    throw new InputError(`${seer.name} sees everything, so it cannot have partial sight. Choose another agent.`);
  if (control !== "centralised") return;
  const first = team[0]!;
  const rule = "Centralised control has one agent hold every seat";
  if (team.some(({ name }) => name !== first.name)) {
    const names = team.map(({ name }) => name);
    throw new InputError(`${rule}, and this team is ${names.join(",")}. Use ${names.fill(first.name).join(",")}.`);
  }
  if (team.some(({ harness }) => JSON.stringify(harness) !== JSON.stringify(first.harness))) {
    throw new InputError(`${rule}, and these seats have different harnesses. Give them the same one.`);
  }
}

/** An episode with a team in its seats. Play many at once, and each policy gets their decisions in batches. */
export class Match {
  private constructor(
    readonly episode: Episode,
    private readonly team: readonly Member[],
    private readonly seats: readonly ControllerState[],
    private readonly conditions: Conditions | undefined,
  ) {
    checkTrack(team, episode.track);
    checkConditions(team, conditions);
  }

  /** The members take the scenario's first agents, in order. */
  static start(scenario: Scenario, team: readonly Member[], options: MatchOptions = {}): Match {
    const conditions = options.conditions && parseWith(conditionsSchema, options.conditions, ["conditions"]);
    const seated = withSeats(scenario, team);
    const episode = new Episode(conditions ? withConditions(seated, conditions) : seated, options);
    const seats = team.map((_, seat) => freshControllerState(episode.seed, seat));
    return new Match(episode, team, seats, conditions);
  }

  static restore(snapshot: MatchSnapshot, team: readonly Member[]): Match {
    const seats = structuredClone(snapshot.seats as ControllerState[]);
    if (team.length !== seats.length) throw new InputError(`This snapshot needs a team of ${seats.length}.`);
    return new Match(Episode.restore(snapshot.episode), team, seats, snapshot.conditions);
  }

  /** Take it between steps. */
  snapshot(): MatchSnapshot {
    return { episode: this.episode.snapshot(), conditions: this.conditions, seats: structuredClone(this.seats) };
  }

  /** Has every due agent decide, and runs on to the next decision, or to `untilTick` if that comes first. */
  async step(untilTick?: number): Promise<void> {
    const { episode, team, seats } = this;
    const turns = episode.due.map((name) => {
      const seat = episode.scenario.agents.findIndex((agent) => agent.name === name);
      const { policy, harness } = team[seat]!;
      return { name, seat, policy, turn: beginTurn(seats[seat]!, harness, episode.observe(name)) };
    });
    const choices = await (this.conditions?.control === "centralised"
      ? this.decideInTurn(turns)
      : Promise.all(turns.map(({ policy, turn }) => ask(policy, turn.decision))));
    const commands = Object.fromEntries(turns.map(({ name }, index) => [name, choices[index]!.command]));
    const notes = Object.fromEntries(turns.map(({ name, turn }, index) => [name, turn.conclude(choices[index]!)]));
    episode.step(commands, { notes, untilTick });
  }

  /** Plays to the end. */
  async play(): Promise<Replay> {
    while (this.episode.status === "running") await this.step();
    const replay = this.episode.replay(this.team.map(({ name, harness }) => ({ policy: name, harness: harness.name })));
    return this.conditions ? { ...replay, conditions: this.conditions } : replay;
  }

  /** Each seat decides knowing what the others see, and what they are doing or have just been told to do. */
  private async decideInTurn(turns: readonly { seat: number; turn: Turn }[]): Promise<Choice[]> {
    const { episode } = this;
    const everyone = episode.scenario.agents.map(({ name }, index) => {
      const observation = turns.find(({ seat }) => seat === index)?.turn.decision.observation ?? episode.observe(name);
      return { observation, command: observation.doing };
    });
    const choices: Choice[] = [];
    for (const { seat, turn } of turns) {
      const decision = { ...turn.decision, team: everyone.filter((_, other) => other !== seat) };
      const choice = await ask(this.team[seat]!.policy, decision);
      choices.push(choice);
      if (parseCommand(choice.command)?.skill === "Continue") continue;
      everyone[seat] = { observation: decision.observation, command: choice.command };
    }
    return choices;
  }
}
