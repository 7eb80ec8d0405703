import type { Box } from "../house/box.js";
import { boxOf, isFree, isSupported } from "../house/placement.js";
import { norm, type Vector } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, TICKS_PER_SECOND } from "../scenario/schema.js";
import { deliverIfThere } from "../world/drop-off.js";
import { isInOpenSpace } from "../world/pose.js";
import { type AgentState, isLoose, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { addAgent, addObject, addSolid, emptyWorld } from "./bodies.js";
import { RapierWorld } from "./rapier-world.js";

const STILL_TICKS = 2;
/** An object counts as still if its position (in metres) and its quaternion change by less than these in a tick. */
const STILL_SHIFT = 0.002;
const STILL_TURN = 0.005;
/** The solver can rock a thin, upright object for ever, so one that stays this near a point for this long counts as still. */
const ROCKING_SHIFT = 0.01;
const ROCKING_TICKS = 30;
/** Anything within this many metres of a moving body, plus two ticks of its travel, is added to the Rapier world. */
const NEARBY = 0.05;

interface DynamicBody {
  object: number;
  handle: number;
  stillTicks: number;
  speed: number;
  /** The point near which the object has stayed, within ROCKING_SHIFT, for `anchoredTicks`. */
  anchor: Vector;
  anchoredTicks: number;
}

interface ActiveBodies {
  members: DynamicBody[];
  solids: number[];
  /** The closed doors that are in the Rapier world. */
  doors: { door: number; handle: number }[];
  agents: { agent: number; handle: number }[];
}

export type PhysicsSnapshot = (ActiveBodies & { rapier: Uint8Array }) | null;

function areNear(a: ObjectState, b: ObjectState, margin: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (Math.abs(a.position[axis]! - b.position[axis]!) > a.extent[axis]! + b.extent[axis]! + margin) return false;
  }
  return true;
}

function mayTouch({ x, z }: AgentState, { position, radius }: ObjectState): boolean {
  return Math.abs(position[0] - x) <= AGENT_RADIUS + radius && Math.abs(position[2] - z) <= AGENT_RADIUS + radius;
}

function touches(agent: AgentState, { position, extent, radius }: ObjectState, margin: number): boolean {
  const dx = Math.abs(position[0] - agent.x);
  const dz = Math.abs(position[2] - agent.z);
  const body = AGENT_RADIUS + margin;
  if (position[1] - extent[1] > AGENT_HEIGHT) return false;
  return norm(dx, dz) < body + radius && norm(Math.max(0, dx - extent[0]), Math.max(0, dz - extent[2])) < body;
}

function mayHit({ position, radius }: ObjectState, { speed }: DynamicBody, box: Box): boolean {
  return box.distanceTo(position[0], position[2]) <= radius + NEARBY + 2 * speed + AGENT_RADIUS;
}

function largestChange(from: readonly number[], to: readonly number[]): number {
  let largest = 0;
  for (let i = 0; i < from.length; i++) largest = Math.max(largest, Math.abs(from[i]! - to[i]!));
  return largest;
}

/**
 * Rigid-body physics on demand. While all objects lie still there is no Rapier world. Disturbing an object creates one.
 * Walls, furniture, agents and other objects are added as moving bodies come near them, and it is freed once all are still.
 */
export class Physics {
  private rapier: RapierWorld | undefined = undefined;
  private active: ActiveBodies = { members: [], solids: [], doors: [], agents: [] };

  constructor(
    private readonly world: World,
    snapshot?: PhysicsSnapshot,
  ) {
    if (!snapshot) return;
    const { rapier, ...active } = snapshot;
    this.active = structuredClone(active);
    this.rapier = RapierWorld.restore(rapier);
  }

  snapshot(): PhysicsSnapshot {
    return this.rapier ? { ...structuredClone(this.active), rapier: this.rapier.snapshot() } : null;
  }

  /** Starts simulating every object that begins in the air, over an edge or overlapping another. */
  start(): void {
    const { layout, scenario, state } = this.world;
    const boxes = scenario.objects.map(boxOf);
    const isCrowded = boxes.map(() => false);
    for (let a = 0; a < boxes.length; a++) {
      for (let b = 0; b < a; b++) {
        const isLevel = boxes[a]!.minX <= boxes[b]!.maxX && boxes[b]!.minX <= boxes[a]!.maxX;
        if (isLevel && boxes[a]!.overlaps(boxes[b]!)) isCrowded[a] = isCrowded[b] = true;
      }
    }
    boxes.forEach((box, index) => {
      const atRest = !isCrowded[index] && isSupported(layout, box) && isFree(layout, box);
      if (!atRest && isLoose(state.objects[index]!)) this.disturb(state.objects[index]!);
    });
  }

  /** Makes a loose object a dynamic body. */
  disturb(object: ObjectState): void {
    const member = this.bodyFor(object);
    if (member) {
      member.stillTicks = 0;
      member.anchoredTicks = 0;
      return;
    }
    this.rapier ??= emptyWorld();
    const handle = addObject(
      this.rapier,
      this.world.scenario.objects[object.index]!,
      object,
      this.world.loads.includes(object),
    );
    this.active.members.push({
      object: object.index,
      handle,
      stillTicks: 0,
      speed: 0,
      anchor: object.position,
      anchoredTicks: 0,
    });
  }

  /** Takes an object that has been picked up out of the world. Whatever lay on it falls. */
  lift(object: ObjectState): void {
    const member = this.bodyFor(object);
    if (member && this.rapier) {
      this.rapier.removeBody(member.handle);
      this.active.members.splice(this.active.members.indexOf(member), 1);
    }
    const bottom = object.position[1] - object.extent[1];
    for (const other of this.world.state.objects) {
      if (!isLoose(other) || !areNear(object, other, 0.01)) continue;
      const mayLean = other.position[1] - other.extent[1] > bottom + 0.002 || other.revision > 0;
      if (mayLean) this.disturb(other);
    }
  }

  isMoving(object: ObjectState): boolean {
    return (this.bodyFor(object)?.stillTicks ?? STILL_TICKS) < STILL_TICKS;
  }

  /** Runs after the agents have moved. */
  tick(): void {
    const { agents } = this.world.state;
    for (let seat = 0; seat < agents.length; seat++) {
      const agent = agents[seat]!;
      if (agent.x === agent.lastX && agent.z === agent.lastZ) continue;
      const around = this.world.objectsAround(agent);
      for (let i = 0; i < around.length; i++) {
        if (mayTouch(agent, around[i]!) && touches(agent, around[i]!, 0)) this.disturb(around[i]!);
      }
    }
    if (this.rapier) this.step(this.rapier);
  }

  private step(rapier: RapierWorld): void {
    const { agents } = this.world.state;
    // Bodies that gatherAround adds are visited by this same loop.
    for (const member of this.active.members) if (member.stillTicks === 0) this.gatherAround(rapier, member);
    if (this.world.obstacles.doors.length > 0) this.matchDoors(rapier);
    for (const { agent, handle } of this.active.agents) {
      const { x, z, lastX, lastZ } = agents[agent]!;
      rapier.drive(handle, lastX, lastZ, (x - lastX) * TICKS_PER_SECOND, (z - lastZ) * TICKS_PER_SECOND);
    }
    rapier.step();
    for (const member of this.active.members) this.readBack(rapier, member);
    if (this.active.members.every(({ stillTicks }) => stillTicks >= STILL_TICKS)) this.stop();
  }

  /** Frees the Rapier world, leaving every object where it is. */
  stop(): void {
    if (!this.rapier) return;
    this.rapier.free();
    this.rapier = undefined;
    this.active = { members: [], solids: [], doors: [], agents: [] };
  }

  private bodyFor(object: ObjectState): DynamicBody | undefined {
    return this.active.members.find((member) => member.object === object.index);
  }

  private gatherAround(rapier: RapierWorld, member: DynamicBody): void {
    const { layout, state } = this.world;
    const object = state.objects[member.object]!;
    const { 0: x, 2: z } = object.position;
    const margin = NEARBY + 2 * member.speed;
    // The span includes AGENT_RADIUS because a push can accelerate a resting body within one step.
    const span = object.radius + margin + AGENT_RADIUS;
    const { boxes } = layout.solids;
    for (let index = 0; index < boxes.length; index++) {
      const box = boxes[index]!;
      if (x < box.minX - span || x > box.maxX + span || z < box.minZ - span || z > box.maxZ + span) continue;
      if (this.active.solids.includes(index)) continue;
      this.active.solids.push(index);
      addSolid(rapier, box);
    }
    for (const other of state.objects) {
      if (isLoose(other) && areNear(object, other, margin) && !this.bodyFor(other)) this.disturb(other);
    }
    for (const agent of state.agents) {
      if (!touches(agent, object, margin) || this.active.agents.some((known) => known.agent === agent.index)) continue;
      this.active.agents.push({ agent: agent.index, handle: addAgent(rapier) });
    }
  }

  /** Adds the closed doors near a body to the Rapier world, and removes those that have opened. */
  private matchDoors(rapier: RapierWorld): void {
    const { obstacles, state } = this.world;
    const { members, doors } = this.active;
    for (const { index, box } of obstacles.doors) {
      const added = doors.find(({ door }) => door === index);
      if (state.doors[index]!.isOpen) {
        if (!added) continue;
        rapier.removeCollider(added.handle);
        doors.splice(doors.indexOf(added), 1);
      } else if (!added && members.some((member) => mayHit(state.objects[member.object]!, member, box))) {
        doors.push({ door: index, handle: addSolid(rapier, box) });
      }
    }
  }

  private isInClosedDoor([x, , z]: Vector): boolean {
    const { obstacles, state } = this.world;
    return obstacles.doors.some(({ index, box }) => !state.doors[index]!.isOpen && box.distanceTo(x, z) === 0);
  }

  private readBack(rapier: RapierWorld, member: DynamicBody): void {
    const { world } = this;
    const object = world.state.objects[member.object]!;
    const position = rapier.positionOf(member.handle);
    const rotation = rapier.rotationOf(member.handle);
    member.speed = largestChange(object.position, position);
    if (largestChange(member.anchor, position) > ROCKING_SHIFT) {
      member.anchor = position;
      member.anchoredTicks = 0;
    }
    const isStill = member.speed < STILL_SHIFT && largestChange(object.rotation, rotation) < STILL_TURN;
    if (++member.anchoredTicks > ROCKING_TICKS || isStill) {
      member.stillTicks++;
    } else if (isInOpenSpace(world.layout, position) && !this.isInClosedDoor(position)) {
      member.stillTicks = 0;
      world.moveObject(object, position, rotation);
      deliverIfThere(world, object);
    } else {
      // The solver can force a thin object into a wall. It is stopped where it last was.
      member.stillTicks++;
      rapier.place(member.handle, object.position, object.rotation);
    }
  }
}
