import { quote } from "../../errors.js";
import type { Point } from "../../math.js";
import { startWalk } from "../../motion/walking.js";
import { advanceToHalt, type Halt } from "../approach.js";
import { startWalkToBorder } from "../borders.js";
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
    const { layout } = world;
    const border = layout.isOverFloor(...point) && startWalkToBorder(world, agent, point, layout.plan.roomAt(...point));
    if (border) return border;
    // A point on furniture is walked up to from a side that shows its top.
    const under = layout.solids.near(...point).filter((box) => box.distanceTo(...point) === 0);
    const height = Math.max(0, ...under.map(({ top }) => top)) + 0.05;
    const goal =
      layout.isOverFloor(...point) &&
      (world.obstacles.believedTerrainOf(agent).vantagePoint([point[0], height, point[1]], MAX_DISTANCE) ??
        layout.standingPointNear(point, MAX_DISTANCE));
    if (!goal) throw new Refusal("unreachable", "There is no floor at that point. Choose one inside a room.");
    startWalk(world, agent, goal);
    return { facing: point, feedback: "You are there." };
  },
  advance: advanceToHalt,
  options: () => [],
};
