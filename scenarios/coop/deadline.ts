// The deadline of a coop-hard task. Agents are told it, so it is worked out from all possible answers and not from the real ones.
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint } from "../../sim/math.js";
import { type Scenario, TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import type { Home } from "../household/home.js";
import type { JobDraw } from "./jobs.js";
import type { Plan } from "./plans.js";

export function deadlineFor(draw: JobDraw, plan: Plan, { house }: Home, { walkSpeed }: Scenario["costs"]): number {
  const floorPlan = FloorPlan.of(house);
  const walks = draw
    .movesAlong(plan.routes!)
    .map(({ thing, to }) =>
      floorPlan.distance(floorPoint(thing.object.position), floorPoint(to.sites[0]!.piece.position)),
    );
  const mean = walks.reduce((sum, metres) => sum + metres, 0) / walks.length;
  return TICKS_PER_SECOND * Math.ceil((6000 + mean / walkSpeed) / TICKS_PER_SECOND);
}
