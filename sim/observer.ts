import { briefOf } from "./goal.js";
import { round, wrapAngle } from "./math.js";
import type { AgentView, Briefing, KnownFurniture, Observation, Track } from "./observation.js";
import { seenShare } from "./sight.js";
import { optionsFor } from "./skills/registry.js";
import { type AgentState, NONE } from "./world/state.js";
import type { World } from "./world/world.js";

/** Indices in order of name, since the scenario's own order might give something away. */
function byName(items: readonly { name: string }[]): number[] {
  return items.map((_, index) => index).sort((a, b) => (items[a]!.name < items[b]!.name ? -1 : 1));
}

/** Builds observations. Nothing else hands the world to an agent, and this reads only the agent's own knowledge. */
export class Observer {
  private readonly briefings: readonly Briefing[];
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
      skills,
      rooms,
      doorways,
      limits,
      costs,
      senses,
      ...guidance,
    }));
    this.objectOrder = byName(scenario.objects);
    this.furnitureOrder = byName(scenario.house.furniture);
  }

  observe(agent: AgentState): Observation {
    const { state, scenario } = this.world;
    const { knowledge } = agent;
    const observation = {
      tick: state.tick,
      briefing: this.briefings[agent.index]!,
      wake: [...agent.wake],
      self: this.viewOf(agent),
      doing: agent.activity?.command ?? null,
      result: agent.result,
      messages: [...agent.inbox],
      partners: knowledge.partnersInSight.map((index) => this.viewOf(state.agents[index]!)),
      objects: this.objectOrder.map((index) => knowledge.sightings[index]!).filter((sighting) => sighting !== null),
      furniture: this.furnitureOrder.filter((index) => knowledge.furniture[index]).map((index) => this.piece(index)),
      rooms: scenario.house.rooms.map(({ name, type }, room) => ({
        name,
        type,
        seen: round(seenShare(this.world, agent, room), 100),
        searches: knowledge.searches[room]!,
      })),
    };
    return this.track === "open" ? observation : Object.assign(observation, { options: optionsFor(observation) });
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

  private piece(index: number): KnownFurniture {
    const { name, class: kind, room, position } = this.world.scenario.house.furniture[index]!;
    return { name, class: kind, room, position, isDropOff: index === this.world.dropOff?.furniture };
  }
}
