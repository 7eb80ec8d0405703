// Low-level moves: a step forward, and a turn to either side. They plan nothing, so the agent finds its own way.
import type { Outcome } from "../../events.js";
import { cos, norm, type Point, round, sin } from "../../math.js";
import { askForWay } from "../../motion/giving-way.js";
import { agentAt, stride, turnTowards } from "../../motion/stride.js";
import { MOVE_DISTANCE, TURN_ANGLE } from "../../scenario/moves.js";
import { AGENT_RADIUS } from "../../scenario/schema.js";
import { noticeDoor } from "../../sight/beliefs.js";
import { hasHold } from "../../world/holds.js";
import type { AgentState } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { territoryOf } from "../borders.js";
import { closedDoorOutcome } from "../doors.js";
import { done, failed, offerIf, type Skill } from "../skill.js";

/** A body slides along what it meets at an angle. It is blocked once it covers less than this share of its stride. */
const MIN_HEADWAY = 0.1;
/** A partner that makes way keeps clear of this many metres of the line ahead. */
const WAY_AHEAD = 1.5;
const TOLERANCE = 1e-6;

interface Step {
  /** The metres of the step that remain. */
  left: number;
  /** The metres that the body has covered, which are fewer than those taken if it has slid. */
  covered: number;
}

const movedWords = ({ covered }: Step): string => `You moved ${round(covered, 100)} m`;

const pointAhead = ({ x, z, heading }: AgentState, metres: number): Point => [
  x + metres * sin(heading),
  z + metres * cos(heading),
];

/** Ends a step whose next stride, to (x, z), has no room. The agent learns only of what it has walked into. */
function stopAt(world: World, agent: AgentState, [x, z]: Point, step: Step): Outcome {
  const door = world.obstacles.doors.find(
    ({ index, box }) => !world.state.doors[index]!.isOpen && box.distanceTo(x, z) < AGENT_RADIUS,
  );
  if (door) {
    noticeDoor(world, agent, door.index);
    return closedDoorOutcome(agent, door);
  }
  if (world.layout.solids.hasRoomAt(x, z) && !territoryOf(world, agent).solids.hasRoomAt(x, z)) {
    return failed("territory", `${movedWords(step)}. You may not enter the room ahead.`);
  }
  const partner = agentAt(world, x, z, agent);
  // A partner that is at work will move on by itself, and an idle one would stand in a doorway for ever.
  if (partner && (partner.done || partner.activity?.skill === "Wait") && !hasHold(partner) && !partner.givingWay) {
    askForWay(world, agent, partner, pointAhead(agent, WAY_AHEAD));
  }
  return failed("blocked", `${movedWords(step)}, and ${partner ? "someone" : "something"} is in the way. Turn first.`);
}

const moveForward: Skill<Step> = {
  name: "MoveForward",
  kind: "move",
  words: { action: "step forward", label: "Step forward" },
  parameters: [],
  description: `Take one step of ${MOVE_DISTANCE} m straight ahead.`,
  start: () => ({ left: MOVE_DISTANCE, covered: 0 }),
  advance(world, agent, step) {
    if (agent.givingWay) return undefined;
    const { x, z } = agent;
    const length = Math.min(world.scenario.costs.walkSpeed, step.left);
    const next = pointAhead(agent, length);
    stride(world, agent, next[0] - x, next[1] - z);
    const headway = norm(agent.x - x, agent.z - z);
    step.covered += headway;
    if (headway < MIN_HEADWAY * length) return stopAt(world, agent, next, step);
    step.left -= length;
    return step.left > TOLERANCE ? undefined : done(`${movedWords(step)}.`);
  },
  options: () => offerIf(true),
};

/** Headings grow to the left, since y is up and coordinates are right-handed. */
function turn(name: string, side: "left" | "right"): Skill<{ heading: number }> {
  return {
    name,
    kind: "move",
    words: { action: `turn ${side}` },
    parameters: [],
    description: `Turn ${TURN_ANGLE}° to your ${side}, on the spot.`,
    start: (_world, { heading }) => ({ heading: heading + (side === "left" ? TURN_ANGLE : -TURN_ANGLE) }),
    advance: (world, agent, { heading }) =>
      turnTowards(world, agent, heading) > world.scenario.costs.turnSpeed + TOLERANCE
        ? undefined
        : done(`You turned ${side}.`),
    options: () => offerIf(true),
  };
}

export const MOVES: readonly Skill[] = [moveForward, turn("TurnLeft", "left"), turn("TurnRight", "right")];
