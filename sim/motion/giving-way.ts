// When two agents cannot slide past each other, one backs off to the nearest place clear of the other's route.

import { usesLaterWalking } from "../cooperation.js";
import { distanceBetween, distanceToSegment, minBy, norm, type Point } from "../math.js";
import { AGENT_RADIUS } from "../scenario/schema.js";
import { hasHold, releaseHold } from "../world/holds.js";
import { isUnderWay } from "../world/loads.js";
import type { AgentState } from "../world/state.js";
import type { World } from "../world/world.js";
import { searchPath } from "./grid-search.js";
import { agentAt, stride } from "./stride.js";

/** A refuge is where an agent stands aside. It is at least this many metres from the other agent's route. */
const ROUTE_CLEARANCE = 2 * AGENT_RADIUS + 0.1;
const MAX_WAIT_TICKS = 120;
/** Ticks for which the way to a refuge may be blocked before it is given up. */
const MAX_BLOCKED_TICKS = 20;
/** How many times letOut looks for a place to swap. Each try backs about a metre farther out of the dead end. */
const MAX_SWAP_TRIES = 16;
/** Another agent this near may be the reason for a stall. */
const BLOCKING_DISTANCE = 2 * AGENT_RADIUS + 0.5;

/** After this many stalled ticks, an agent that touches the walker may be the reason, even from behind. */
const WEDGED_TICKS = 20;
const TOUCHING_DISTANCE = 2 * AGENT_RADIUS + 0.05;

const positionOf = ({ x, z }: AgentState): Point => [x, z];

function routeOf(agent: AgentState): Point[] {
  return [positionOf(agent), ...(agent.givingWay?.trail ?? agent.walk?.corners ?? [])];
}

function distanceToRoute([x, z]: Point, route: readonly Point[]): number {
  let least = distanceBetween([x, z], route[0]!);
  for (let i = 1; i < route.length; i++) least = Math.min(least, distanceToSegment(x, z, route[i - 1]!, route[i]!));
  return least;
}

/** The path to a refuge clear of all `routes`, avoiding the agents in `around`. */
function findRefuge(
  world: World,
  agent: AgentState,
  routes: readonly (readonly Point[])[],
  around: readonly AgentState[],
): Point[] | undefined {
  const terrain = world.obstacles.believedTerrainOf(agent);
  return searchPath(
    terrain.solids,
    positionOf(agent),
    (point) => routes.every((route) => distanceToRoute(point, route) >= ROUTE_CLEARANCE) && terrain.canStandAt(point),
    ([x, z]) => around.every((other) => norm(other.x - x, other.z - z) >= 2 * AGENT_RADIUS + 0.005),
  );
}

export function beginGivingWay(
  world: World,
  agent: AgentState,
  to: AgentState,
  trail: Point[],
  isLettingOut = false,
): void {
  // A load on its way has the right of way, and asks others to step aside.
  if (isUnderWay(world, agent)) return;
  if (hasHold(agent) && trail.length > 0) {
    releaseHold(world, agent);
    world.wake(agent, "sighting");
  }
  agent.givingWay = { to: to.index, trail, waitedTicks: 0, isLettingOut };
  world.emit({ type: "give_way", agent: world.agentName(agent), to: world.agentName(to) });
}

/** Has `blocker` stand clear of the straight line from `passer` to a point, if there is room. */
export function askForWay(world: World, passer: AgentState, blocker: AgentState, to: Point): void {
  const others = world.state.agents.filter((agent) => agent !== blocker);
  const trail = findRefuge(world, blocker, [[positionOf(passer), to]], others);
  if (trail) beginGivingWay(world, blocker, passer, trail);
}

/** What a new refuge must keep clear of: the route of `passer`, and those of others who already give way to it. */
function routesToClear(world: World, passer: AgentState, except: AgentState): Point[][] {
  const yielders = world.state.agents.filter((agent) => agent !== except && agent.givingWay?.to === passer.index);
  return [passer, ...yielders].map(routeOf);
}

/** The blocker is in the dead end that the walker is bound for. Both back out to where they can swap places. */
function letOut(world: World, walker: AgentState, blocker: AgentState, around: readonly AgentState[]): boolean {
  const routes = routesToClear(world, walker, blocker);
  for (let tries = 0; tries < MAX_SWAP_TRIES; tries++) {
    const exit = findRefuge(world, blocker, routes, around);
    const retreat = exit && findRefuge(world, walker, [[positionOf(blocker), ...exit]], [blocker, ...around]);
    if (!exit || !retreat) return false;
    const wayBack = [positionOf(walker), ...retreat];
    if (distanceToRoute(exit.at(-1) ?? positionOf(blocker), wayBack) >= ROUTE_CLEARANCE) {
      beginGivingWay(world, walker, blocker, retreat, true);
      beginGivingWay(world, blocker, walker, exit);
      return true;
    }
    routes.push(wayBack);
  }
  return false;
}

/** The nearest agent ahead that is on the walker's route or, with none on it, beside it. */
export function blockerOf(world: World, walker: AgentState): AgentState | undefined {
  const route = routeOf(walker);
  // Agents that wait in doorways can wedge a walker against the jamb from behind. Released tasks must play without this rule.
  const mayBeWedged = (walker.walk?.lostTicks ?? 0) > WEDGED_TICKS && usesLaterWalking(world.scenario);
  return minBy(world.state.agents, (other) => {
    const distance = norm(other.x - walker.x, other.z - walker.z);
    if (other === walker || distance >= BLOCKING_DISTANCE) return Infinity;
    const offRoute = distanceToRoute(positionOf(other), route);
    const isAhead = offRoute < distance || (mayBeWedged && distance < TOUCHING_DISTANCE);
    return isAhead ? distance + (offRoute < ROUTE_CLEARANCE ? 0 : BLOCKING_DISTANCE) : Infinity;
  });
}

/** If someone holds a walker up, one of the two gives way: the one that is not walking, or else the nearer to a refuge. */
export function settleRightOfWay(world: World, walker: AgentState): void {
  const blocker = blockerOf(world, walker);
  if (!blocker) return;
  // If the blocker is giving way to a third agent, the walker does too. Yielding to two would push the blocker to and fro.
  const third = blocker.givingWay && world.state.agents[blocker.givingWay.to];
  const pairs: [yielder: AgentState, passer: AgentState][] =
    third && third !== walker ? [[walker, third]] : [[blocker, walker]];
  if (blocker.walk && !blocker.givingWay) pairs.push([walker, blocker]);

  // First look for a path around all other agents. Failing that, ignore bystanders, who will give way in their turn.
  for (const avoidsAll of [true, false]) {
    const plans = pairs.flatMap(([yielder, passer]) => {
      const others = world.state.agents.filter((agent) => agent !== yielder);
      const trail = findRefuge(world, yielder, routesToClear(world, passer, yielder), avoidsAll ? others : [passer]);
      return trail ? [{ yielder, passer, trail }] : [];
    });
    const best = minBy(plans, ({ trail }) => (trail.length === 0 && plans.length > 1 ? 1e9 : trail.length));
    if (best) {
      beginGivingWay(world, best.yielder, best.passer, best.trail);
      return;
    }
  }
  const bystanders = world.state.agents.filter((agent) => agent !== walker && agent !== blocker);
  if (!letOut(world, walker, blocker, bystanders)) letOut(world, walker, blocker, []);
}

function hasPassed(agent: AgentState, passer: AgentState): boolean {
  if (agent.givingWay!.isLettingOut) return passer.givingWay?.to !== agent.index || passer.givingWay.trail.length === 0;
  if (!passer.walk && !passer.givingWay) return true;
  // The passer is about to set out again, on a route that is not yet known.
  if (passer.givingWay ? passer.givingWay.isLettingOut : passer.walk!.corners.length === 0) return false;
  const here = positionOf(agent);
  const distance = distanceBetween(here, positionOf(passer));
  return distance > ROUTE_CLEARANCE && distanceToRoute(here, routeOf(passer)) >= distance - 0.01;
}

/** One tick of giving way. Any agent does this, even one that is busy, idle or done. */
export function giveWay(world: World, agent: AgentState): void {
  const state = agent.givingWay!;
  const passer = world.state.agents[state.to]!;
  const next = state.trail[0];
  if (!next) {
    if (++state.waitedTicks > MAX_WAIT_TICKS || (!isUnderWay(world, passer) && hasPassed(agent, passer)))
      stopGivingWay(agent);
    return;
  }
  const distance = distanceBetween(positionOf(agent), next);
  const share = Math.min(1, world.scenario.costs.walkSpeed / distance);
  const [dx, dz] = [(next[0] - agent.x) * share, (next[1] - agent.z) * share];
  const moved = stride(world, agent, dx, dz);
  if (moved && share === 1) {
    state.trail.shift();
    state.waitedTicks = 0;
    return;
  }
  const behind = moved ? undefined : agentAt(world, agent.x + dx, agent.z + dz, agent);
  if (behind && behind !== passer && (behind.givingWay?.trail.length ?? 0) === 0) {
    const trail = findRefuge(world, behind, routesToClear(world, passer, behind), [passer, agent]);
    if (trail) beginGivingWay(world, behind, passer, trail);
  }
  if (++state.waitedTicks > MAX_BLOCKED_TICKS) stopGivingWay(agent);
}

export function stopGivingWay(agent: AgentState): void {
  agent.givingWay = null;
  // Clearing the route makes the walk plan a new one from where the agent now stands.
  if (agent.walk) agent.walk.corners = [];
}

/** Whether someone close by is still backing off for this agent, who should hold still and not crowd them. */
export function isBeingLetThrough(world: World, agent: AgentState): boolean {
  for (const other of world.state.agents) {
    if (other.givingWay?.to !== agent.index || other.givingWay.trail.length === 0) continue;
    if (norm(other.x - agent.x, other.z - agent.z) < 2 * ROUTE_CLEARANCE) return true;
  }
  return false;
}
