// Advances an episode one tick at a time.

import { hashed, mixInteger, mixNumber } from "./digest.js";
import type { EndReason } from "./events.js";
import { PREDICATES } from "./goal/predicates.js";
import { updateObstacle } from "./loads/lifting.js";
import { updateDoors } from "./motion/doors.js";
import { giveWay } from "./motion/giving-way.js";
import { Physics, type PhysicsSnapshot } from "./motion/physics.js";
import { Random } from "./random.js";
import type { Recorder } from "./replay/recorder.js";
import { type Scenario, TICKS_PER_SECOND } from "./scenario/schema.js";
import { hasSecrets, secretsKnownTo } from "./scenario/secrets.js";
import { notice } from "./sight/beliefs.js";
import { isTimeToLook, look } from "./sight/look.js";
import { advance, endWaitOnMessage, enforceRules, interrupt } from "./skills/activity.js";
import { advanceLoads } from "./skills/carrying.js";
import { deliverCarried, deliverIfThere } from "./world/drop-off.js";
import { shelveAtStart } from "./world/handling.js";
import { judge, WorldScene } from "./world/scene.js";
import type { AgentState, WorldState } from "./world/state.js";
import { World } from "./world/world.js";

/** The world together with the parts that act on it: physics, the goal's view of it, and the replay's recorder. */
export class Simulation extends World {
  readonly physics: Physics;
  readonly scene: WorldScene;
  /** Whether the goal depends on where agents are, and so must be judged on every tick. */
  readonly seesAgents: boolean;

  constructor(
    scenario: Scenario,
    state: WorldState,
    readonly recorder: Recorder | undefined,
    physics?: PhysicsSnapshot,
  ) {
    super(scenario, state);
    this.scene = new WorldScene(this);
    this.seesAgents = scenario.goal.propositions.some(({ predicate }) => PREDICATES.get(predicate)?.seesAgents);
    this.physics = new Physics(this, physics);
  }
}

function hashAgents({ state: { agents, digest } }: World): void {
  for (let i = 0; i < agents.length; i++) {
    const { x, z, heading } = agents[i]!;
    mixInteger(digest, hashed(x));
    mixInteger(digest, hashed(z));
    mixInteger(digest, hashed(heading));
  }
}

export function endEpisode(world: Simulation, reason: EndReason): void {
  for (const agent of world.state.agents) {
    interrupt(world, agent);
    agent.wake = [];
  }
  world.state.end = reason;
  world.physics.stop();
  world.emit({ type: "end", reason });
}

function areAllDone(agents: readonly AgentState[]): boolean {
  for (let i = 0; i < agents.length; i++) if (!agents[i]!.done) return false;
  return true;
}

function endIfOver(world: Simulation, isGoalMet: boolean): void {
  const { state, scenario } = world;
  if (isGoalMet && scenario.goal.endsOnSuccess && !hasSecrets(scenario)) endEpisode(world, "success");
  else if (state.tick >= scenario.limits.ticks) endEpisode(world, "deadline");
  else if (areAllDone(state.agents)) endEpisode(world, "agents_done");
}

function noticeKnownPlaces(world: World, agent: AgentState): void {
  for (const { places = [] } of secretsKnownTo(world.scenario, world.agentName(agent))) {
    for (const name of places) notice(world, agent, world.state.objects[world.objectIndex.get(name)!]!);
  }
}

/** Tick 0: what starts in the air begins to fall, and everyone looks. */
export function firstTick(world: Simulation): void {
  const { state } = world;
  hashAgents(world);
  shelveAtStart(world);
  for (const object of state.objects) {
    for (const value of object.position) mixNumber(state.digest, value);
    deliverIfThere(world, object);
  }
  for (const load of world.loads) updateObstacle(world, load);
  world.physics.start();
  for (const agent of state.agents) {
    noticeKnownPlaces(world, agent);
    look(world, agent);
  }
  endIfOver(world, judge(world, world.scene));
}

export function nextTick(world: Simulation): void {
  const { state } = world;
  if (state.tick % TICKS_PER_SECOND === 0) state.order = new Random(state.random.order).shuffled(state.order);
  state.tick++;
  const { agents, order } = state;
  for (let turn = 0; turn < order.length; turn++) {
    const agent = agents[order[turn]!]!;
    agent.lastX = agent.x;
    agent.lastZ = agent.z;
    advance(world, agent);
    // An agent moves once a tick: one that was asked to give way after its own step starts on the next.
    if (agent.givingWay && agent.x === agent.lastX && agent.z === agent.lastZ) giveWay(world, agent);
  }
  if (world.loads.length > 0) advanceLoads(world);
  world.physics.tick();
  if (state.doors.length > 0) updateDoors(world);
  deliverCarried(world);
  if (world.scenario.rules) enforceRules(world);
  for (let i = 0; i < agents.length; i++) {
    const agent = agents[i]!;
    endWaitOnMessage(world, agent);
    if (!agent.done && (agent.wake.length > 0 || isTimeToLook(world, agent))) look(world, agent);
  }
  hashAgents(world);
  world.recorder?.agentsMoved(state.tick, agents);
  endIfOver(world, (state.mustJudge || world.seesAgents) && judge(world, world.scene));
}
