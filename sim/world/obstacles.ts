// What stands in an agent's way besides walls and furniture: forbidden rooms, closed doors, and boxes such as loads.
import type { Box } from "../house/box.js";
import type { Layout } from "../house/layout.js";
import { MappedTerrain } from "../house/mapped-terrain.js";
import { ObstructedTerrain } from "../house/obstructed-terrain.js";
import { doorBox, type Passage, passagesOf } from "../house/passages.js";
import { boxOf } from "../house/placement.js";
import { Rays } from "../house/rays.js";
import type { Terrain } from "../house/terrain.js";
import { Territory } from "../house/territory.js";
import type { Door, Scenario } from "../scenario/schema.js";
import { knownLayoutOf, knownTerritory } from "./known-house.js";
import type { AgentState, MapKnowledge, ObstacleState, WorldState } from "./state.js";

/** An agent this near a box may be on a straight stretch, walked without checks, that runs into it. */
const CRUISE_RANGE = 0.7;

export interface PlacedDoor extends Door {
  readonly index: number;
  readonly passage: Passage;
  readonly box: Box;
}

type DoorStates = readonly { readonly isOpen: boolean }[];

/** Gives each agent its terrain. With nothing in an agent's way that is the house's own layout, which costs nothing. */
export class Obstacles {
  readonly doors: readonly PlacedDoor[];
  readonly territories: readonly Territory[];
  /** Sight lines, which walls, furniture and the doors that are now closed block. */
  rays: Rays;
  private readonly raysByDoors = new Map<string, Rays>();
  private readonly actual: (Terrain | undefined)[];
  private readonly believed: (Terrain | undefined)[];

  constructor(
    private readonly scenario: Scenario,
    private readonly layout: Layout,
    private readonly state: WorldState,
  ) {
    const { agents, doors = [] } = scenario;
    this.doors = doors.map((door, index) => {
      const passage = passagesOf(layout.plan)[door.doorway]!;
      return { ...door, index, passage, box: doorBox(passage) };
    });
    this.territories = Array.from(agents, ({ territory }) => new Territory(layout, territory));
    this.actual = state.agents.map(() => undefined);
    this.believed = state.agents.map(() => undefined);
    this.rays = this.raysWith(this.closedIn(state.doors));
  }

  /** What an agent's body meets. Use it for collisions. */
  terrainOf(agent: AgentState): Terrain {
    this.actual[agent.index] ??= this.obstructed(agent, this.state.doors);
    return this.actual[agent.index]!;
  }

  /** The terrain with the doors as the agent last saw them. Use it for routes and standing points, so that nothing leaks. */
  believedTerrainOf(agent: AgentState): Terrain {
    // An agent that is done looks no more, but may still have to give way.
    if (agent.done) return this.terrainOf(agent);
    if (agent.knowledge.map) return this.mappedTerrainOf(agent, agent.knowledge.map);
    this.believed[agent.index] ??= this.obstructed(agent, agent.knowledge.doors);
    return this.believed[agent.index]!;
  }

  /** As `believedTerrainOf`, but able to plan round further boxes even if the agent has nothing else in its way. */
  detourTerrainOf(agent: AgentState): ObstructedTerrain {
    const terrain = this.believedTerrainOf(agent);
    if (terrain instanceof ObstructedTerrain) return terrain;
    return new ObstructedTerrain(this.layout, this.territories[agent.index]!, [], [], this.layout.rays);
  }

  /**
   * Adds a box that no agent can enter and that routes go round, or moves the one with the same key. It is kept in
   * snapshots. It does not block sight or loose objects, and the caller must not put it over a body.
   */
  set(obstacle: ObstacleState): void {
    this.state.obstacles = [...this.state.obstacles.filter(({ key }) => key !== obstacle.key), obstacle];
    this.changedAt(boxOf(obstacle));
  }

  remove(key: string): void {
    const obstacle = this.state.obstacles.find((each) => each.key === key);
    if (!obstacle) return;
    this.state.obstacles = this.state.obstacles.filter((each) => each !== obstacle);
    this.changedAt(boxOf(obstacle));
  }

  /** The boxes that `set` has added. */
  boxes(): Box[] {
    return this.state.obstacles.map(boxOf);
  }

  /** Call it after a door has opened or closed. */
  doorMoved({ box }: PlacedDoor): void {
    this.rays = this.raysWith(this.closedIn(this.state.doors));
    this.changedAt(box);
  }

  /** Call it after an agent has seen that a door has opened or closed, or that a load on its map has moved. */
  beliefChanged(agent: AgentState): void {
    this.believed[agent.index] = undefined;
  }

  private mappedTerrainOf(agent: AgentState, map: MapKnowledge): Terrain {
    const { scenario, layout } = this;
    const known = knownLayoutOf({ scenario, layout }, agent);
    const last = this.believed[agent.index];
    if (last?.navmesh === known.navmesh) return last;
    const territory = new Territory(known, knownTerritory(known.house.rooms, scenario.agents[agent.index]!.territory));
    const doors = this.closedIn(agent.knowledge.doors).flatMap(({ doorway, box }) =>
      map.doorways.includes(doorway) ? box : [],
    );
    const rays = doors.length > 0 ? new Rays([...known.solids.boxes, ...doors]) : known.rays;
    this.believed[agent.index] = new MappedTerrain(known, territory, doors, map.loads.map(boxOf), rays);
    return this.believed[agent.index]!;
  }

  private changedAt(box: Box): void {
    this.actual.fill(undefined);
    this.believed.fill(undefined);
    for (const { x, z, walk } of this.state.agents) {
      if (walk && box.distanceTo(x, z) < CRUISE_RANGE) walk.cruiseTicks = 0;
    }
  }

  private closedIn(states: DoorStates): PlacedDoor[] {
    return this.doors.filter(({ index }) => !states[index]!.isOpen);
  }

  private raysWith(closed: readonly PlacedDoor[]): Rays {
    if (closed.length === 0) return this.layout.rays;
    const key = closed.map(({ index }) => index).join();
    let rays = this.raysByDoors.get(key);
    if (!rays) {
      rays = new Rays([...this.layout.solids.boxes, ...closed.map(({ box }) => box)]);
      this.raysByDoors.set(key, rays);
    }
    return rays;
  }

  private obstructed(agent: AgentState, doorStates: DoorStates): Terrain {
    const territory = this.territories[agent.index]!;
    const closed = this.closedIn(doorStates);
    if (territory.barriers.length + closed.length + this.state.obstacles.length === 0) return this.layout;
    const doors = closed.map(({ box }) => box);
    return new ObstructedTerrain(this.layout, territory, doors, this.boxes(), this.raysWith(closed));
  }
}
