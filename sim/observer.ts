import { briefOf } from "./goal.js";
import { round, wrapAngle } from "./math.js";
import type { AgentView, Briefing, KnownFurniture, Observation, Track } from "./observation.js";
import type { Room } from "./scenario/schema.js";
import { seenShare } from "./sight/coverage.js";
import { optionsFor } from "./skills/registry.js";
import { type AgentState, NONE } from "./world/state.js";
import type { World } from "./world/world.js";

/** Indices in order of name, since the scenario's own order might give something away. */
function byName(items: readonly { name: string }[]): number[] {
  const names = Array.from(items, ({ name }) => name);
  return names.map((_, index) => index).sort((a, b) => (names[a]! < names[b]! ? -1 : 1));
}

/** Builds observations. Nothing else hands the world to an agent, and this reads only the agent's own knowledge. */
export class Observer {
  private readonly briefings: readonly Briefing[];
  /** Each agent's lists as last built. They are handed out again until its knowledge changes. */
  private readonly lists: (Pick<Observation, "objects" | "furniture"> & { version: number })[] = [];
  private readonly pieces: readonly KnownFurniture[];
  private readonly rooms: readonly Room[];
  private readonly objectOrder: readonly number[];
  private readonly furnitureOrder: readonly number[];

  constructor(
    private readonly world: World,
    private readonly track: Track,
  ) {
    const { scenario, layout } = world;
    const { instruction, agents, limits, costs, senses } = scenario;
    const { rooms, doorways } = layout.house;
    const team = agents.map(({ name }) => name);
    const guidance = track === "guided" ? { goal: briefOf(scenario) } : {};
    this.briefings = agents.map(({ skills }) => ({
      instruction,
      team,
      skills: [...skills],
      rooms,
      doorways,
      limits,
      costs,
      senses,
      ...guidance,
    }));
    this.rooms = [...rooms];
    this.objectOrder = byName(scenario.objects);
    this.furnitureOrder = byName(scenario.house.furniture);
    this.pieces = Array.from(scenario.house.furniture, ({ name, class: kind, room, position }, index) => ({
      name,
      class: kind,
      room,
      position,
      isDropOff: index === world.dropOff?.furniture,
    }));
  }

  observe(agent: AgentState): Observation {
    const { state } = this.world;
    const { knowledge } = agent;
    const { objects, furniture } = this.listsOf(agent);
    const observation: Observation & { options?: readonly string[] } = {
      tick: state.tick,
      briefing: this.briefings[agent.index]!,
      wake: [...agent.wake],
      self: this.viewOf(agent),
      doing: agent.activity?.command ?? null,
      result: agent.result,
      messages: [...agent.inbox],
      partners: knowledge.partnersInSight.map((index) => this.viewOf(state.agents[index]!)),
      objects,
      furniture,
      rooms: this.rooms.map(({ name, type }, room) => ({
        name,
        type,
        seen: round(seenShare(this.world, agent, room), 100),
        searches: knowledge.searches[room]!,
      })),
    };
    if (this.track === "guided") observation.options = optionsFor(observation);
    return observation;
  }

  private viewOf(agent: AgentState): AgentView {
    const { world } = this;
    return {
      name: world.agentName(agent),
      position: [round(agent.x), round(agent.z)],
      heading: round(wrapAngle(agent.heading), 10),
      room: world.roomName(world.layout.plan.roomAt(agent.x, agent.z)),
      hands: agent.hands.map((held) => (held === NONE ? null : world.scenario.objects[held]!.name)),
    };
  }

  private listsOf({ index, knowledge: { version, sightings, furniture } }: AgentState): Observer["lists"][number] {
    if (this.lists[index]?.version !== version) {
      this.lists[index] = {
        version,
        objects: this.objectOrder.map((object) => sightings[object]!).filter((sighting) => sighting !== null),
        furniture: this.furnitureOrder.filter((piece) => furniture[piece]).map((piece) => this.pieces[piece]!),
      };
    }
    return this.lists[index]!;
  }
}
