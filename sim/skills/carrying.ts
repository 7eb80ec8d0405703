// What the bearers of a load do together: they lift it, carry it, wait for each other, or drop it.
import type { Outcome } from "../events.js";
import { carryOn, letDown, lift, nameHolder, planCarry, updateObstacle } from "../loads/lifting.js";
import { bearersOf, letGoOfLoad, liftOf, strengthOf } from "../world/loads.js";
import type { AgentState, LiftedLoad, ObjectState } from "../world/state.js";
import type { World } from "../world/world.js";
import { conclude } from "./activity.js";
import { carryingOf } from "./built-in/carry.js";
import { BLOCKED, done, failed } from "./skill.js";

function areStrongEnough(world: World, agents: readonly AgentState[], load: ObjectState): boolean {
  return agents.reduce((sum, agent) => sum + strengthOf(world, agent), 0) >= world.scenario.objects[load.index]!.mass;
}

/** Ends the Carry of each of these agents that is in one. The others are woken, to see what has happened. */
function concludeFor(world: World, agents: readonly AgentState[], load: ObjectState, outcome: Outcome): void {
  for (const agent of agents) {
    if (carryingOf(agent, load)) conclude(world, agent, outcome);
    else world.wake(agent, "sighting");
  }
}

const noWay = (name: string, place: string): Outcome =>
  failed(
    "no_way",
    `${name} has no way to a free spot at ${place} that all its bearers can take. You still have hold of it.`,
  );

/** The bearers that are in Carry with one place and can move the load. Once it is in the air, that must be all of them. */
function teamAmong(
  world: World,
  bearers: readonly AgentState[],
  load: ObjectState,
  isLifted: boolean,
): AgentState[] | undefined {
  const placeOf = (agent: AgentState): string | undefined => carryingOf(agent, load)?.place;
  return bearers
    .filter((agent) => placeOf(agent) !== undefined)
    .map((agent) => bearers.filter((other) => placeOf(other) === placeOf(agent)))
    .find((team) => (isLifted ? team.length === bearers.length : areStrongEnough(world, team, load)));
}

/** One tick of holding on in vain. */
function waitForPartners(world: World, bearers: readonly AgentState[], load: ObjectState): void {
  const name = world.objectName(load);
  const commands = bearers.map((agent) => carryingOf(agent, load));
  commands.forEach((own, index) => {
    if (!own || ++own.waitedTicks < world.scenario.costs.wait) return;
    const outcome = commands.some((other) => other && other.place !== own.place)
      ? failed(
          "disagreed",
          `A partner is taking ${name} somewhere else. You still have hold of it. Agree on one place.`,
        )
      : failed(
          "no_partner",
          `Too few partners are carrying ${name} with you. You still have hold of it. Ask for help, or Carry again to wait.`,
        );
    conclude(world, bearers[index]!, outcome);
  });
}

/** Plans the team's route, and lifts the load if it is not yet in the air. Undefined if there is no way. */
function setOut(world: World, load: ObjectState, team: readonly AgentState[]): LiftedLoad | undefined {
  const { place, destination } = carryingOf(team[0]!, load)!;
  const route = planCarry(world, load, team, destination);
  if (!route) return undefined;
  const others = bearersOf(world, load).filter((agent) => !team.includes(agent));
  for (const agent of others) letGoOfLoad(world, agent);
  concludeFor(
    world,
    others,
    load,
    failed("disagreed", `Your partners are taking ${world.objectName(load)} somewhere else.`),
  );
  return Object.assign(liftOf(world, load.index) ?? lift(world, load), { place, route, blockedTicks: 0 });
}

function advanceLoad(world: World, load: ObjectState): void {
  const bearers = bearersOf(world, load);
  const name = world.objectName(load);
  let lifted = liftOf(world, load.index);
  if (lifted && !areStrongEnough(world, bearers, load)) {
    letDown(world, load, true);
    concludeFor(
      world,
      bearers,
      load,
      failed("dropped", `A partner let go, and ${name} fell. Carry it again together.`),
    );
    return;
  }
  if (lifted) nameHolder(world, load, bearers);
  const team = teamAmong(world, bearers, load, lifted !== undefined);
  if (lifted) lifted.haltedTicks = team ? 0 : lifted.haltedTicks + 1;
  if (!team) {
    waitForPartners(world, bearers, load);
    return;
  }
  const { place, destination } = carryingOf(team[0]!, load)!;
  for (const agent of team) {
    carryingOf(agent, load)!.waitedTicks = 0;
    agent.givingWay = null;
  }
  if (lifted?.place !== place) lifted = setOut(world, load, team);
  const status = lifted ? carryOn(world, load, lifted, destination) : "no_way";
  if (status === "moving") return;
  // Forgetting the place makes the next Carry plan afresh.
  if (lifted) lifted.place = "";
  const outcomes = { set_down: done(`You carried ${name} to ${place}.`), no_way: noWay(name, place), blocked: BLOCKED };
  concludeFor(world, team, load, outcomes[status]);
}

/** One tick of every load. It runs after all agents have acted, so that their order does not matter. */
export function advanceLoads(world: World): void {
  for (const load of world.loads) updateObstacle(world, load);
  for (const load of world.loads) {
    if (world.state.lifted.length > 0 || world.state.agents.some(({ bearing }) => bearing === load.index))
      advanceLoad(world, load);
  }
}
