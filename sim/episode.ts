import { digestHex } from "./digest.js";
import { InputError, quote } from "./errors.js";
import { progressOf } from "./goal/evaluator.js";
import { explainGoal } from "./goal/explain.js";
import { Layout } from "./house/layout.js";
import type { PhysicsSnapshot } from "./motion/physics.js";
import { type Observation, TRACKS, type Track } from "./observation.js";
import { Observer } from "./observer.js";
import {
  type DecisionNotes,
  ENGINE_VERSION,
  type EpisodeResult,
  REPLAY_FORMAT,
  REPLAY_VERSION,
  type Replay,
  type SeatRecord,
} from "./replay/format.js";
import { emptyRecording, Recorder, type Recording } from "./replay/recorder.js";
import { SCENARIO_FORMAT, type Scenario } from "./scenario/schema.js";
import { endEpisode, firstTick, nextTick, Simulation } from "./simulation.js";
import { command } from "./skills/activity.js";
import { MAX_COMMAND_LENGTH } from "./skills/command.js";
import { declarationOf, isBuiltInSkill } from "./skills/registry.js";
import { startState } from "./world/start.js";
import type { AgentState, WorldState } from "./world/state.js";

export interface EpisodeOptions {
  /**
   * The episode's seed, a whole number. It decides who wins a conflict, which messages are lost and where Wander goes.
   * Default 0.
   */
  readonly seed?: number;
  /** How much help observations give. Default `guided`. */
  readonly track?: Track;
  /** Whether to record a replay. Default true; false is faster. */
  readonly record?: boolean;
}

/** A moment of an episode. It survives structuredClone and can be restored many times, by the same version of Cohabit. */
export interface EpisodeSnapshot {
  readonly scenario: Scenario;
  readonly seed: number;
  readonly track: Track;
  /** The simulator's internal state. Do not read it: its shape may change. */
  readonly data: unknown;
}

/** @internal One agent's command, and what goes into the replay beside it. */
export interface AgentCommand {
  readonly command: string;
  readonly notes?: DecisionNotes;
}

interface SnapshotData {
  state: WorldState;
  physics: PhysicsSnapshot;
  recording: Recording | undefined;
}

/** One play of a scenario: a pure function of the scenario, the seed and the commands. Call `await init()` first. */
export class Episode {
  readonly seed: number;
  readonly track: Track;
  private readonly world: Simulation;
  private readonly observer: Observer;

  constructor(scenario: Scenario, options?: EpisodeOptions);
  /** @internal */
  constructor(scenario: Scenario, options: EpisodeOptions, saved: SnapshotData);
  constructor(
    readonly scenario: Scenario,
    { seed = 0, track = "guided", record = true }: EpisodeOptions = {},
    saved?: SnapshotData,
  ) {
    if (!Number.isSafeInteger(seed)) throw new InputError(`A seed is a whole number, not ${seed}.`);
    if (!TRACKS.includes(track))
      throw new InputError(`The track is ${TRACKS.join(" or ")}, not ${quote(String(track))}.`);
    if (scenario?.format !== SCENARIO_FORMAT || !scenario.senses) {
      throw new InputError("This is not a checked scenario. Pass it through defineScenario or parseScenario first.");
    }
    this.seed = seed;
    this.track = track;
    const recording = saved ? saved.recording : record ? emptyRecording(scenario) : undefined;
    const state = saved?.state ?? startState(scenario, Layout.of(scenario.house), seed);
    this.world = new Simulation(scenario, state, recording && new Recorder(scenario, recording), saved?.physics);
    this.observer = new Observer(this.world, track);
    if (!saved) firstTick(this.world);
  }

  static restore({ scenario, seed, track, data }: EpisodeSnapshot): Episode {
    return new Episode(scenario, { seed, track }, structuredClone(data as SnapshotData));
  }

  get tick(): number {
    return this.world.state.tick;
  }

  get status(): EpisodeResult["status"] {
    const { end } = this.world.state;
    return end === null ? "running" : end === "cut_off" ? "truncated" : "ended";
  }

  /** The agents that must decide now, in the scenario's order. Empty once the episode is over. */
  get due(): string[] {
    const names: string[] = [];
    for (const agent of this.world.state.agents) if (isDue(agent)) names.push(this.world.agentName(agent));
    return names;
  }

  /** The score and hash so far. They reveal hidden state, so do not show them to agents. */
  get result(): EpisodeResult {
    const { state } = this.world;
    const { progress } = this;
    return {
      status: this.status,
      reason: state.end,
      success: progress === 1,
      progress,
      ticks: state.tick,
      decisions: state.agents.reduce((sum, agent) => sum + agent.decisions, 0),
      messages: state.messages,
      hash: digestHex(state.digest),
    };
  }

  /** @internal The result's `progress`, without the cost of the rest. */
  get progress(): number {
    return progressOf(this.scenario.goal, this.world.state.satisfied);
  }

  /** @internal For each proposition of the goal, how many of the objects that it asks for count now. */
  get satisfied(): number[] {
    return [...this.world.state.satisfied];
  }

  /** @internal The world as it is, for the camera. Do not change it. */
  get state(): Readonly<WorldState> {
    return this.world.state;
  }

  /** What one agent knows. Calling this does not change the episode. */
  observe(agentName: string): Observation {
    const index = this.world.agentNames.indexOf(agentName);
    if (index < 0) throw new InputError(`There is no agent named ${quote(agentName)}.`);
    return this.observer.observe(this.world.state.agents[index]!);
  }

  /**
   * Takes a command from every due agent and from no other, and runs until someone has to decide or the episode ends.
   * A bad command is refused in the agent's next observation. A wrong set of agents, or a step after the end, is the
   * caller's mistake: it throws and changes nothing. `notes` go into the replay beside each agent's command.
   *
   * `untilTick` returns at that tick even if nobody is due; go on with `step({})`.
   */
  step(
    commands: Readonly<Record<string, string>>,
    { notes, untilTick }: { notes?: Readonly<Record<string, DecisionNotes>>; untilTick?: number } = {},
  ): void {
    this.requireRunning();
    const { due } = this;
    if (Object.keys(commands).length !== due.length || due.some((name) => typeof commands[name] !== "string")) {
      throw new InputError(`Give one command, as text, for each due agent and no other. Due: ${due.join(", ")}.`);
    }
    this.stepInOrder(
      due.map((name) => ({ command: commands[name]!, notes: notes?.[name] })),
      untilTick,
    );
  }

  /** @internal As `step`, with an order for each of `due` in turn. */
  stepInOrder(orders: readonly AgentCommand[], untilTick = Infinity): void {
    this.requireRunning();
    const { world } = this;
    const { state } = world;
    let next = 0;
    for (const agent of state.agents.filter(isDue)) {
      const order = orders[next++]!;
      // A long command is cut to one character over the limit, so that it is still refused when the replay is verified.
      const text = order.command.slice(0, MAX_COMMAND_LENGTH + 1);
      world.recorder?.decided(state.tick, agent, text, order.notes);
      command(world, agent, text);
    }
    do nextTick(world);
    while (state.end === null && state.tick < untilTick && !isAnyDue(state.agents));
  }

  /** Stops a running episode from outside. Its status becomes `truncated`. */
  cutOff(): void {
    if (this.world.state.end === null) endEpisode(this.world, "cut_off");
  }

  snapshot(): EpisodeSnapshot {
    const { state, physics, recorder } = this.world;
    const data: SnapshotData = {
      ...structuredClone({ state, recording: recorder?.recording }),
      physics: physics.snapshot(),
    };
    return { scenario: this.scenario, seed: this.seed, track: this.track, data };
  }

  /** The episode so far, ready for JSON.stringify. `team` says who played each agent. */
  replay(team: readonly SeatRecord[] = []): Replay {
    const { recorder, scene, state } = this.world;
    if (!recorder) throw new InputError("This episode keeps no replay. Start it without `record: false`.");
    const added = new Set(this.scenario.agents.flatMap(({ skills }) => skills.filter((name) => !isBuiltInSkill(name))));
    const skills = [...added].map(declarationOf).map(({ name, kind, words }) => ({ name, kind, words }));
    return {
      format: REPLAY_FORMAT,
      version: REPLAY_VERSION,
      engine: ENGINE_VERSION,
      seed: this.seed,
      track: this.track,
      team: [...team],
      ...(skills.length > 0 && { skills }),
      result: this.result,
      failures: explainGoal(this.scenario, state.goal, { scene, events: recorder.recording.events, tick: this.tick }),
      scenario: this.scenario,
      ...recorder.upTo(this.tick),
    };
  }

  private requireRunning(): void {
    if (this.world.state.end !== null) throw new InputError("The episode is over. Start another.");
  }
}

function isAnyDue(agents: readonly AgentState[]): boolean {
  for (let i = 0; i < agents.length; i++) if (isDue(agents[i]!)) return true;
  return false;
}

function isDue(agent: AgentState): boolean {
  return agent.wake.length > 0;
}
