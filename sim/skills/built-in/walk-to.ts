import { quote } from "../../errors.js";
import { HIGHEST_SURFACE } from "../../house/spots.js";
import { isInRect, type Point, type Vector } from "../../math.js";
import { aimWalk, startWalk } from "../../motion/walking.js";
import { EXTENT } from "../../scenario/schema.js";
import { knownLayoutOf, knownPlanOf } from "../../world/known-house.js";
import { advanceToHalt, type Halt } from "../approach.js";
import { startWalkToBorder } from "../borders.js";
import { knownRoom } from "../rooms.js";
import { Refusal, type Skill } from "../skill.js";

/** How many metres from the point the agent may stop, if it cannot stand on it. */
const MAX_DISTANCE = 2;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;

export const walkTo: Skill<Halt> = {
  name: "WalkTo",
  kind: "move",
  walks: true,
  takesPoint: true,
  words: { action: "walk to a point" },
  parameters: ["x", "z"],
  description: "Walk as near as you can to a point of the floor plan, in metres, and face it.",
  start(world, agent, args) {
    const bad = args.find((text) => !DECIMAL.test(text));
    if (bad !== undefined) throw new Refusal("bad_arguments", `${quote(bad)} is not a number. Write WalkTo[2.5, -1].`);
    const point: Point = [Number(args[0]), Number(args[1])];
    const layout = knownLayoutOf(world, agent);
    const isOverFloor = layout.isOverFloor(...point);
    const room = knownRoom(world, agent, layout.plan.rooms[layout.plan.roomAt(...point)]!.name);
    const border = isOverFloor && room !== undefined && startWalkToBorder(world, agent, point, room);
    if (border) return border;
    // A point on furniture is walked up to from a side that shows its top.
    const under = layout.solids.near(...point).filter((box) => box.distanceTo(...point) === 0);
    const height = Math.max(0, ...under.map(({ top }) => top)) + 0.05;
    const target: Vector = [point[0], height, point[1]];
    // Where an agent has not looked there may be floor, so it sets out and finds out.
    const goal = isOverFloor
      ? (world.obstacles.believedTerrainOf(agent).vantagePoint(target, MAX_DISTANCE) ??
        layout.standingPointNear(point, MAX_DISTANCE))
      : agent.knowledge.map && point.every((value) => Math.abs(value) <= EXTENT) && point;
    if (!goal) throw new Refusal("unreachable", "There is no floor at that point. Choose one inside a room.");
    startWalk(world, agent, goal);
    if (isOverFloor) aimWalk(agent, target, MAX_DISTANCE);
    return { facing: point, feedback: "You are there." };
  },
  advance(world, agent, halt) {
    const { walk, knowledge } = agent;
    // Once the point has been seen, the walk is for a place in view of it, as with a known map.
    if (walk && !walk.aim && knowledge.map && knowledge.lastLook.tick === world.state.tick - 1) {
      const isSeen = knownPlanOf(world, knowledge.map).floor.some((area) => isInRect(...halt.facing, area));
      if (isSeen) aimWalk(agent, [halt.facing[0], HIGHEST_SURFACE, halt.facing[1]], MAX_DISTANCE);
    }
    return advanceToHalt(world, agent, halt);
  },
  options: () => [],
};
