import { World as RapierWorld } from "@dimforge/rapier3d-deterministic-compat";
import { boxOf, isFree, isSupported } from "../house/placement.js";
import { norm, type Quaternion, type Vector } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS, TICKS_PER_SECOND } from "../scenario/schema.js";
import { deliverIfThere } from "../world/drop-off.js";
import { isInOpenSpace } from "../world/pose.js";
import { type AgentState, isLoose, type ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { addAgent, addObject, addSolid, emptyWorld, placeBody, stepWorld } from "./bodies.js";

const CALM_TICKS = 2;
/** Less than this in a tick, in metres or in a quaternion's parts, is lying still. */
const CALM_SHIFT = 0.002;
const CALM_TURN = 0.005;
/** The solver can rock a thin, upright thing for ever. What stays this near one place for this long is lying still. */
const ROCKING_SHIFT = 0.01;
const ROCKING_TICKS = 30;
/** What is this near a moving body, plus the ground that it covers in two ticks, joins the burst. */
const NEARBY = 0.05;

interface Member {
  object: number;
  handle: number;
  calmTicks: number;
  speed: number;
  /** Where it has been, give or take ROCKING_SHIFT, for `anchoredTicks`. */
  anchor: Vector;
  anchoredTicks: number;
}

interface Cast {
  members: Member[];
  solids: number[];
  agents: { agent: number; handle: number }[];
}

export type PhysicsSnapshot = (Cast & { rapier: Uint8Array }) | null;

/** An episode that is dropped in mid-burst would otherwise keep its WASM memory for ever. */
const abandoned = new FinalizationRegistry<RapierWorld>((rapier) => rapier.free());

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

function largestChange(from: readonly number[], to: readonly number[]): number {
  let largest = 0;
  for (let i = 0; i < from.length; i++) largest = Math.max(largest, Math.abs(from[i]! - to[i]!));
  return largest;
}

/**
 * Rigid-body physics, in bursts. While everything lies still there is no Rapier world at all. A disturbance makes one,
 * walls, furniture, agents and other objects join it as moving bodies come near them, and it is freed once all is calm.
 */
export class Physics {
  private rapier: RapierWorld | undefined;
  private cast: Cast = { members: [], solids: [], agents: [] };

  constructor(
    private readonly world: World,
    snapshot?: PhysicsSnapshot,
  ) {
    if (!snapshot) return;
    const { rapier, ...cast } = snapshot;
    this.cast = structuredClone(cast);
    this.adopt(RapierWorld.restoreSnapshot(rapier));
  }

  snapshot(): PhysicsSnapshot {
    return this.rapier ? { ...structuredClone(this.cast), rapier: this.rapier.takeSnapshot() } : null;
  }

  /** Sets going every object that a scenario starts in the air, over an edge or against another. */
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
    const member = this.memberFor(object);
    if (member) {
      member.calmTicks = 0;
      member.anchoredTicks = 0;
      return;
    }
    const rapier = this.rapier ?? this.adopt(emptyWorld());
    const { handle } = addObject(rapier, this.world.scenario.objects[object.index]!, object);
    this.cast.members.push({
      object: object.index,
      handle,
      calmTicks: 0,
      speed: 0,
      anchor: object.position,
      anchoredTicks: 0,
    });
  }

  /** Takes an object that has been picked up out of the world. Whatever lay on it falls. */
  lift(object: ObjectState): void {
    const member = this.memberFor(object);
    if (member && this.rapier) {
      this.rapier.removeRigidBody(this.rapier.getRigidBody(member.handle));
      this.cast.members.splice(this.cast.members.indexOf(member), 1);
    }
    const bottom = object.position[1] - object.extent[1];
    for (const other of this.world.state.objects) {
      if (!isLoose(other) || !areNear(object, other, 0.01)) continue;
      const mayLean = other.position[1] - other.extent[1] > bottom + 0.002 || other.revision > 0;
      if (mayLean) this.disturb(other);
    }
  }

  isMoving(object: ObjectState): boolean {
    return (this.memberFor(object)?.calmTicks ?? CALM_TICKS) < CALM_TICKS;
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
    // Members that join here are reached by the same loop.
    for (const member of this.cast.members) if (member.calmTicks === 0) this.gatherAround(rapier, member);
    for (const { agent, handle } of this.cast.agents) {
      const { x, z, lastX, lastZ } = agents[agent]!;
      const body = rapier.getRigidBody(handle);
      body.setTranslation({ x: lastX, y: 0, z: lastZ }, true);
      body.setLinvel({ x: (x - lastX) * TICKS_PER_SECOND, y: 0, z: (z - lastZ) * TICKS_PER_SECOND }, true);
    }
    stepWorld(rapier);
    for (const member of this.cast.members) this.readBack(rapier, member);
    if (this.cast.members.every(({ calmTicks }) => calmTicks >= CALM_TICKS)) this.stop();
  }

  /** Frees the Rapier world, leaving every object where it is. */
  stop(): void {
    if (!this.rapier) return;
    abandoned.unregister(this);
    this.rapier.free();
    this.rapier = undefined;
    this.cast = { members: [], solids: [], agents: [] };
  }

  private adopt(rapier: RapierWorld): RapierWorld {
    abandoned.register(this, rapier, this);
    this.rapier = rapier;
    return rapier;
  }

  private memberFor(object: ObjectState): Member | undefined {
    return this.cast.members.find((member) => member.object === object.index);
  }

  private gatherAround(rapier: RapierWorld, member: Member): void {
    const { layout, state } = this.world;
    const object = state.objects[member.object]!;
    const { 0: x, 2: z } = object.position;
    const margin = NEARBY + 2 * member.speed;
    // A body at rest can be given an agent's speed, or more, within one step.
    const span = object.radius + margin + AGENT_RADIUS;
    const { boxes } = layout.solids;
    for (let index = 0; index < boxes.length; index++) {
      const box = boxes[index]!;
      if (x < box.minX - span || x > box.maxX + span || z < box.minZ - span || z > box.maxZ + span) continue;
      if (this.cast.solids.includes(index)) continue;
      this.cast.solids.push(index);
      addSolid(rapier, box);
    }
    for (const other of state.objects) {
      if (isLoose(other) && areNear(object, other, margin) && !this.memberFor(other)) this.disturb(other);
    }
    for (const agent of state.agents) {
      if (!touches(agent, object, margin) || this.cast.agents.some((known) => known.agent === agent.index)) continue;
      this.cast.agents.push({ agent: agent.index, handle: addAgent(rapier).handle });
    }
  }

  private readBack(rapier: RapierWorld, member: Member): void {
    const { world } = this;
    const object = world.state.objects[member.object]!;
    const body = rapier.getRigidBody(member.handle);
    const { x, y, z } = body.translation();
    const turned = body.rotation();
    const position: Vector = [x, y, z];
    const rotation: Quaternion = [turned.x, turned.y, turned.z, turned.w];
    member.speed = largestChange(object.position, position);
    if (largestChange(member.anchor, position) > ROCKING_SHIFT) {
      member.anchor = position;
      member.anchoredTicks = 0;
    }
    const isStill = member.speed < CALM_SHIFT && largestChange(object.rotation, rotation) < CALM_TURN;
    if (++member.anchoredTicks > ROCKING_TICKS || isStill) {
      member.calmTicks++;
    } else if (isInOpenSpace(world.layout, position)) {
      member.calmTicks = 0;
      world.moveObject(object, position, rotation);
      deliverIfThere(world, object);
    } else {
      // The solver can force a thin object into a wall. It is stopped where it last was.
      member.calmTicks++;
      placeBody(body, object);
    }
  }
}
