import type { EpisodeEvent } from "../events.js";
import type { States } from "../goal/scene.js";
import { mergeRects } from "../house/patches.js";
import { type Rect, round } from "../math.js";
import type { DoorView, Sighting } from "../observation.js";
import { lacksMap, type Scenario } from "../scenario/schema.js";
import type { AgentState, ObjectState } from "../world/state.js";
import type { DecisionNotes, RecordedDecision, Replay } from "./format.js";

const STEADY = 1e-7;
const SHARE_STEPS = 4;

/** An agent's pose on the last tick, and how it changed on that tick. */
interface Motion {
  x: number;
  z: number;
  heading: number;
  dx: number;
  dz: number;
  turn: number;
}

type Recorded = Pick<Replay, "decisions" | "optionTexts" | "events" | "poses" | "beliefs">;

/** What has been recorded so far, as plain data, so that a restored episode still gives a whole replay. */
export type Recording = Recorded & { motions: Motion[] };

function addRow(track: number[], tick: number, { x, z, heading }: Motion): number[] {
  track.push(tick, round(x), round(z), round(heading, 10));
  return track;
}

export function emptyRecording({ agents, objects, senses, doors = [] }: Scenario): Recording {
  const motions = agents.map(({ position: [x, z], heading }) => ({ x, z, heading, dx: 0, dz: 0, turn: 0 }));
  return {
    decisions: [],
    optionTexts: [],
    events: [],
    poses: { agents: motions.map((motion) => addRow([], 0, motion)), objects: objects.map(() => []) },
    beliefs: agents.map((agent) => ({
      objects: [],
      furniture: [],
      rooms: [],
      ...(doors.length > 0 && { doors: [] }),
      ...(lacksMap(senses, agent) && { map: [] }),
    })),
    motions,
  };
}

/** Writes down the changes in an episode as they happen. */
export class Recorder {
  private readonly names: readonly string[];
  private readonly optionIndex: Map<string, number>;

  constructor(
    private readonly scenario: Scenario,
    readonly recording: Recording,
  ) {
    this.names = Array.from(scenario.agents, ({ name }) => name);
    this.optionIndex = new Map(recording.optionTexts.map((text, index) => [text, index]));
  }

  happened(event: EpisodeEvent): void {
    this.recording.events.push(event);
  }

  decided(tick: number, agent: AgentState, command: string, notes: DecisionNotes = {}): void {
    const sees: string[] = [];
    for (const index of agent.knowledge.partnersInSight) sees.push(this.names[index]!);
    const decision: RecordedDecision = {
      tick,
      agent: this.names[agent.index]!,
      command,
      wake: agent.wake,
      sees,
    };
    Object.assign(decision, notes);
    if (notes.options) decision.options = this.internAll(notes.options);
    this.recording.decisions.push(decision);
  }

  /** Adds a row only where an agent's speed or rate of turn changes. */
  agentsMoved(tick: number, agents: readonly AgentState[]): void {
    for (let index = 0; index < agents.length; index++) {
      const { x, z, heading } = agents[index]!;
      const motion = this.recording.motions[index]!;
      const dx = x - motion.x;
      const dz = z - motion.z;
      const turn = heading - motion.heading;
      const change = Math.abs(dx - motion.dx) + Math.abs(dz - motion.dz) + Math.abs(turn - motion.turn);
      if (change > STEADY && tick > 1) addRow(this.recording.poses.agents[index]!, tick - 1, motion);
      motion.x = x;
      motion.z = z;
      motion.heading = heading;
      motion.dx = dx;
      motion.dz = dz;
      motion.turn = turn;
    }
  }

  objectMoved(tick: number, { index, position, rotation }: ObjectState): void {
    const track = this.recording.poses.objects[index]!;
    track.push(tick);
    for (const value of position) track.push(round(value));
    for (const value of rotation) track.push(round(value));
  }

  objectSeen(agent: AgentState, sighting: Sighting): void {
    this.recording.beliefs[agent.index]!.objects.push(sighting);
  }

  furnitureSeen(tick: number, agent: AgentState, index: number, states: States | null): void {
    const { name } = this.scenario.house.furniture[index]!;
    this.recording.beliefs[agent.index]!.furniture.push(states ? { tick, name, states } : { tick, name });
  }

  /** What one look shows goes into one entry. */
  floorSeen(tick: number, agent: AgentState, area: Rect, walls: readonly Rect[]): void {
    const entries = this.recording.beliefs[agent.index]!.map!;
    const earlier = entries.at(-1)?.tick === tick ? entries.pop()! : { areas: [], walls: [] };
    entries.push({
      tick,
      areas: mergeRects([...earlier.areas, area]),
      walls: mergeRects([...earlier.walls, ...walls]),
    });
  }

  doorSeen(agent: AgentState, door: DoorView): void {
    this.recording.beliefs[agent.index]!.doors!.push(door);
  }

  roomSeen(tick: number, agent: AgentState, room: number, before: number, after: number): void {
    if (Math.floor(after * SHARE_STEPS) === Math.floor(before * SHARE_STEPS)) return;
    const { name } = this.scenario.house.rooms[room]!;
    this.recording.beliefs[agent.index]!.rooms.push({ tick, name, seen: Math.floor(after * 100) / 100 });
  }

  /** The recording up to `tick`, in lists of its own, so that the episode can go on. */
  upTo(tick: number): Recorded {
    const { decisions, optionTexts, events, poses, beliefs, motions } = this.recording;
    return {
      decisions: [...decisions],
      optionTexts: [...optionTexts],
      events: [...events],
      poses: {
        agents: poses.agents.map((track, index) => (tick > 0 ? addRow([...track], tick, motions[index]!) : [...track])),
        objects: poses.objects.map((track) => [...track]),
      },
      beliefs: beliefs.map(({ objects, furniture, rooms, doors, map }) => ({
        objects: [...objects],
        furniture: [...furniture],
        rooms: [...rooms],
        ...(doors && { doors: [...doors] }),
        ...(map && { map: [...map] }),
      })),
    };
  }

  private internAll(texts: readonly string[]): number[] {
    const indices: number[] = [];
    for (let i = 0; i < texts.length; i++) {
      let index = this.optionIndex.get(texts[i]!);
      if (index === undefined) {
        index = this.recording.optionTexts.push(texts[i]!) - 1;
        this.optionIndex.set(texts[i]!, index);
      }
      indices.push(index);
    }
    return indices;
  }
}
