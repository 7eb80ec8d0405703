import type { AnalysisResult } from "../../server/viewer/listing.js";
import type { EpisodeEvent } from "../../sim/events.js";
import type { States } from "../../sim/goal/scene.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import type { Vector } from "../../sim/math.js";
import type { DoorView } from "../../sim/observation.js";
import type { RecordedDecision, Replay } from "../../sim/replay/format.js";
import {
  containmentHistories,
  doorChanges,
  doorHistory,
  type Hold,
  holdHistory,
  stateHistories,
} from "../../sim/replay/histories.js";
import { Playback } from "../../sim/replay/playback.js";
import { type Furniture, lacksMap, type Scenario, type SceneObject } from "../../sim/scenario/schema.js";
import type { SkillDeclaration } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { groupBy, latestAt } from "../common/lookup.js";
import { AnalysisIndex } from "./analysis-index.js";
import { BeliefHistory } from "./belief-history.js";
import { type CommandSpan, commandsOf, laneOf } from "./command-spans.js";
import { type GoalLine, goalLinesOf } from "./goal-lines.js";

export type EventOf<Type extends EpisodeEvent["type"]> = Extract<EpisodeEvent, { type: Type }>;

/** One agent's commands, decisions, messages and beliefs over an episode. */
export interface AgentTimeline {
  readonly name: string;
  readonly commands: readonly CommandSpan[];
  readonly lane: readonly CommandSpan[];
  readonly decisions: readonly RecordedDecision[];
  readonly said: readonly EventOf<"message">[];
  readonly heard: readonly EventOf<"message">[];
  readonly beliefs: BeliefHistory;
  readonly holds: readonly Hold[];
  /** The history of each door, as the agent saw it. */
  readonly doors: ReadonlyMap<string, readonly DoorView[]>;
}

/** A replay, indexed once so that any question about a tick is a binary search. */
export class ReplayTimeline {
  readonly scenario: Scenario;
  readonly ticks: number;
  readonly playback: Playback;
  readonly agents: readonly AgentTimeline[];
  readonly goal: readonly GoalLine[];
  /** The names of the objects that the goal mentions. */
  readonly wanted: ReadonlySet<string>;
  /** Whether some of the goal was met and then undone. */
  readonly hasRegression: boolean;
  readonly isRunning: boolean;
  /** Whether the episode ended without success. One that a server interrupted does not count. */
  readonly hasFailed: boolean;
  /** Whether the replay holds only one agent's knowledge (live play), so that stale beliefs cannot be detected. */
  readonly isPartial: boolean;
  readonly analysis: AnalysisIndex;
  private readonly doors: AgentTimeline["doors"];
  private readonly eventsByType: ReadonlyMap<string, EpisodeEvent[]>;
  private readonly objectIndices: ReadonlyMap<string, number>;
  private readonly furniture: ReadonlyMap<string, Furniture>;
  private readonly states: ReturnType<typeof stateHistories>;
  private readonly containment: ReturnType<typeof containmentHistories>;
  private readonly consumedAt: ReadonlyMap<string, number>;

  constructor(
    readonly replay: Replay,
    { isPartial = false, analysed }: { isPartial?: boolean; analysed?: AnalysisResult } = {},
  ) {
    const { scenario, events, decisions } = replay;
    this.scenario = scenario;
    this.ticks = replay.result.ticks;
    this.isRunning = replay.result.status === "running";
    this.hasFailed = !(this.isRunning || replay.result.success || replay.interrupted);
    this.isPartial = isPartial;
    this.analysis = new AnalysisIndex(replay, analysed);
    this.playback = new Playback(replay);
    this.goal = goalLinesOf(scenario);
    this.eventsByType = groupBy(events, ({ type }) => type);
    this.hasRegression = this.all("progress").some(({ tick, progress }) => progress < this.progressAt(tick - 1));
    this.objectIndices = new Map(scenario.objects.map(({ name }, index) => [name, index]));
    const mentioned = this.goal.flatMap(({ subjects, targets }) => [...subjects, ...targets]);
    this.wanted = new Set(mentioned.filter((name) => this.objectIndices.has(name)));
    this.furniture = new Map(scenario.house.furniture.map((piece) => [piece.name, piece]));
    this.states = stateHistories(replay);
    this.containment = containmentHistories(replay);
    this.consumedAt = new Map([...this.all("delivered"), ...this.all("used_up")].map((e) => [e.object, e.tick]));
    const doorsAfter = (changes: readonly DoorView[] = []): AgentTimeline["doors"] =>
      new Map(scenario.doors?.map((door) => [door.name, doorHistory(door, changes)]));
    this.doors = doorsAfter(doorChanges(replay));
    this.agents = scenario.agents.map(({ name }, index) => {
      const commands = commandsOf(replay, name);
      const own = decisions.filter(({ agent }) => agent === name);
      return {
        name,
        commands,
        lane: laneOf(commands),
        decisions: own,
        said: this.all("message").filter(({ agent }) => agent === name),
        heard: this.all("message").filter(({ heardBy }) => heardBy.includes(name)),
        beliefs: new BeliefHistory(replay.beliefs[index]!, own),
        holds: holdHistory(replay, name),
        doors: doorsAfter(replay.beliefs[index]!.doors),
      };
    });
  }

  /** A skill's kind and words. The page loads no plugins, so their skills are described by the replay. */
  skill(name: string): Pick<SkillDeclaration, "kind" | "words"> | undefined {
    return SKILLS.get(name) ?? this.replay.skills?.find((skill) => skill.name === name);
  }

  /** The verb for what a statement says was done or is to be done. One without a skill is about taking things. */
  verbOf({ skill }: { skill?: string }, tense: "verb" | "past"): string {
    return skill ? (this.skill(skill)?.words[tense] ?? skill) : "take";
  }

  all<Type extends EpisodeEvent["type"]>(type: Type): readonly EventOf<Type>[] {
    return (this.eventsByType.get(type) ?? []) as EventOf<Type>[];
  }

  agentIndex(name: string | null | undefined): number {
    return this.scenario.agents.findIndex((agent) => agent.name === name);
  }

  objectIndex(name: string): number {
    return this.objectIndices.get(name) ?? -1;
  }

  furnitureNamed(name: string | undefined): Furniture | undefined {
    return this.furniture.get(name ?? "");
  }

  statesOf(thing: string, tick: number): States {
    return latestAt(this.states.get(thing), tick)?.states ?? {};
  }

  /** Whether an agent knows where a piece of furniture stands. Without an observer, all furniture is known. */
  knowsFurniture(observer: number | undefined, name: string, tick: number): boolean {
    if (observer === undefined || this.isPartial) return true;
    const { senses, agents } = this.scenario;
    if (senses.knowsFurniture && !lacksMap(senses, agents[observer]!)) return true;
    return this.agents[observer]!.beliefs.hasSeenFurniture(name, tick);
  }

  /** The container that an object is in, or the receptacle (such as a tray) that it lies on. */
  containerOf(object: number, tick: number): SceneObject | undefined {
    const { custody } = this.playback.objectAt(object, tick);
    return custody && "container" in custody ? this.scenario.objects[custody.container] : undefined;
  }

  /** The furniture that an object is in, by itself or in its container. */
  within(name: string, tick: number): string | undefined {
    const object = this.objectIndex(name);
    const outer = object < 0 ? undefined : this.containerOf(object, tick);
    return latestAt(this.containment.get(outer?.name ?? name), tick)?.within;
  }

  roomAt([x, , z]: Vector): string {
    const { house } = this.scenario;
    return house.rooms[FloorPlan.of(house).roomAt(x, z)]!.name;
  }

  /** Whether an object has been delivered or used up, so that nobody need fetch it. */
  isConsumed(object: string, tick: number): boolean {
    return (this.consumedAt.get(object) ?? Infinity) <= tick;
  }

  /** The index of the agent that carries an object, in a hand or in a held container, or −1. */
  carrierOf(object: number, tick: number): number {
    const { custody } = this.playback.objectAt(object, tick);
    const outer = custody && "container" in custody ? this.playback.objectAt(custody.container, tick).custody : custody;
    return outer && "holder" in outer ? outer.holder : -1;
  }

  loadOf(agent: number, tick: number): number[] {
    return [...this.scenario.objects.keys()].filter((object) => this.carrierOf(object, tick) === agent);
  }

  holdOf(agent: number, tick: number): Hold {
    return latestAt(this.agents[agent]!.holds, tick) ?? { tick: 0 };
  }

  /** The agents that have hold of a load, lifted or not. */
  bearersOf(load: string | undefined, tick: number): number[] {
    return [...this.agents.keys()].filter((agent) => load !== undefined && this.holdOf(agent, tick).bearing === load);
  }

  /** The names of the agents that press a control. An observer is sure only of itself. */
  pressersOf(control: string, tick: number, observer?: number): string[] {
    return this.agents
      .filter((_, agent) => agent === (observer ?? agent) && this.holdOf(agent, tick).pressing === control)
      .map(({ name }) => name);
  }

  /** A door as it is, or as an observer last saw it. */
  doorAt(door: string, tick: number, observer?: number): DoorView {
    return latestAt((this.agents[observer ?? -1] ?? { doors: this.doors }).doors.get(door), tick)!;
  }

  doing(agent: number, tick: number): CommandSpan | undefined {
    const span = latestAt(this.agents[agent]!.lane, tick);
    return span && tick <= span.until ? span : undefined;
  }

  progressAt(tick: number): number {
    return latestAt(this.all("progress"), tick)?.progress ?? 0;
  }
}
