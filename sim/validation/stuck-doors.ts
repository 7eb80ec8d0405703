// Finds doors that can never be opened. It reasons on the floor plan alone and assumes the best of the agents, so a door
// that it reports is certainly stuck.
import { type Problem, quote } from "../errors.js";
import { FloorPlan } from "../house/floor-plan.js";
import { type Passage, passagesOf, roomsReachedFrom } from "../house/passages.js";
import { distanceBetween, floorPoint, type Point } from "../math.js";
import type { Door, Scenario, SceneAgent } from "../scenario/schema.js";
import { picksUp } from "../skills/declaration.js";
import { SKILLS } from "../skills/registry.js";

/** Where the agents can get to, given the doors that they have been found able to open. */
export class Reachability {
  readonly plan: FloorPlan;
  /** For each door, the agents that can open it or hold it open. */
  readonly openers = new Map<Door, SceneAgent[]>();
  /** For each closed door that nobody can open, the reason. */
  readonly stuck = new Map<Door, string>();
  /** The rooms that each agent can enter, kept until another door opens. */
  private readonly rooms = new Map<SceneAgent, Set<number>>();

  constructor(readonly scenario: Scenario) {
    this.plan = FloorPlan.of(scenario.house);
    // Each door that opens may give access to the keys and controls of others, so repeat until nothing is gained.
    for (let hasGained = true; hasGained; ) {
      hasGained = false;
      this.stuck.clear();
      for (const door of scenario.doors?.filter(({ isOpen }) => !isOpen) ?? []) {
        const found = whoCanOpen(this, door);
        if (typeof found === "string") this.stuck.set(door, found);
        else if (this.gain(door, found)) hasGained = true;
      }
    }
  }

  /** Whether a passage is open for an agent. Nobody can pass a door that it must hold open itself. */
  private isOpenFor(agent: SceneAgent, passage: number): boolean {
    const door = this.scenario.doors?.find(({ doorway }) => doorway === passage);
    if (!door || door.isOpen) return true;
    return this.openers.get(door)?.some((opener) => door.opensBy !== "control" || opener !== agent) ?? false;
  }

  /** Records who can open a door, and says whether they are more than before. */
  private gain(door: Door, agents: SceneAgent[]): boolean {
    if (agents.length <= (this.openers.get(door)?.length ?? 0)) return false;
    this.openers.set(door, agents);
    this.rooms.clear();
    return true;
  }

  /** The rooms that an agent can enter, by index. */
  roomsOf(agent: SceneAgent): Set<number> {
    const { plan } = this;
    const isOwn = (room: number): boolean => agent.territory?.includes(plan.rooms[room]!.name) ?? true;
    const isOpen = ({ rooms }: Passage, index: number): boolean => rooms.every(isOwn) && this.isOpenFor(agent, index);
    if (!this.rooms.has(agent)) this.rooms.set(agent, roomsReachedFrom(plan, [plan.roomAt(...agent.position)], isOpen));
    return this.rooms.get(agent)!;
  }

  /** Whether an agent can enter a room, or reach through a passage to within `radius` of a point in it. */
  canReach(agent: SceneAgent, room: number, point: Point, radius = 0): boolean {
    const { plan } = this;
    const entered = this.roomsOf(agent);
    return (
      entered.has(room) ||
      passagesOf(plan).some(
        ({ rooms, centre, width }, index) =>
          rooms.includes(room) &&
          rooms.some((each) => entered.has(each)) &&
          this.isOpenFor(agent, index) &&
          distanceBetween(centre, point) <= this.scenario.senses.reach + width / 2 + radius,
      )
    );
  }

  /** Why none of some agents can reach a room. */
  explain(agents: readonly SceneAgent[], room: string): string {
    return agents.some(({ territory }) => territory?.includes(room) ?? true)
      ? `in ${quote(room)}, behind a door that stays closed`
      : `in ${quote(room)}, outside the territory of everyone who could use it`;
  }
}

const withSkill = ({ agents }: Scenario, skill: string): SceneAgent[] =>
  agents.filter(({ skills }) => skills.includes(skill));

function whoCanHold(access: Reachability, door: Door): SceneAgent[] | string {
  const { scenario, plan } = access;
  const controls = (scenario.controls ?? []).filter(({ target }) => target === door.name);
  const able = withSkill(scenario, "Press");
  if (controls.length === 0) return "no control has it as its target";
  if (able.length === 0) return "no agent has the skill Press";
  if (scenario.agents.length === 1) return "it is open only while its control is pressed, which takes a second agent";
  const pressers = able.filter((agent) =>
    controls.some(({ room, position }) => access.canReach(agent, plan.indexOf(room)!, position)),
  );
  if (pressers.length > 0) return pressers;
  return controls.map(({ name, room }) => `its control ${quote(name)} is ${access.explain(able, room)}`).join(", and ");
}

function whyNoKey(access: Reachability, name: string): string | undefined {
  const { scenario, plan } = access;
  const key = scenario.objects.find((object) => object.name === name)!;
  const piece = scenario.house.furniture.find((each) => each.name === key.within);
  const point = floorPoint(key.position);
  const room = piece ? plan.indexOf(piece.room)! : plan.roomAt(...point);
  const able = scenario.agents.filter(
    ({ skills, strength = Infinity }) => strength >= key.mass && skills.some((skill) => picksUp(SKILLS.get(skill))),
  );
  if (able.length === 0) return `no agent can pick up its key ${quote(name)}`;
  if (able.some((agent) => access.canReach(agent, room, point))) return undefined;
  return `its key ${quote(name)} is ${access.explain(able, plan.rooms[room]!.name)}`;
}

/** The agents that can open a door, or why there are none. */
function whoCanOpen(access: Reachability, door: Door): SceneAgent[] | string {
  if (door.opensBy === "control") return whoCanHold(access, door);
  const able = withSkill(access.scenario, "Open");
  if (able.length === 0) return "no agent has the skill Open";
  const { rooms, centre } = passagesOf(access.plan)[door.doorway]!;
  const near = able.filter((agent) => rooms.some((room) => access.canReach(agent, room, centre)));
  if (near.length === 0) return "no agent with the skill Open can get to it";
  return (door.key !== undefined && whyNoKey(access, door.key)) || near;
}

/** The closed doors of a checked scenario that nobody can open, each with the reason. It needs no `init()`. */
export function stuckDoors(scenario: Scenario): Problem[] {
  const { doors = [] } = scenario;
  return [...new Reachability(scenario).stuck].map(([door, reason]) => ({
    path: ["doors", doors.indexOf(door)],
    message: `Nobody can open ${quote(door.name)}: ${reason}.`,
  }));
}
