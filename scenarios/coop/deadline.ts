// The deadline of a coop-hard task. Agents are told it, so it is worked out from all possible answers and not from the real ones.
import { FloorPlan } from "../../sim/house/floor-plan.js";
import { floorPoint, type Point } from "../../sim/math.js";
import { type Scenario, type SceneAgent, TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import type { JobDraw } from "./jobs.js";
import type { Plan } from "./plans.js";
import type { Scene } from "./scene.js";

/**
 * The ticks that two agents who know and see everything take: `fixed`, plus a share of each kind of walk. The numbers are a
 * least-squares fit to `oracle` on 500 `val` tasks. They are part of the family, and changing one makes a new version.
 */
const WEIGHTS = {
  load: { fixed: 125, together: 1.05, fetch: 0.6, bring: 0.95 },
  door: { fixed: 270, together: 0.8, fetch: 0.85, bring: 0.7 },
} as const;
/** The deadline is this many times that estimate, which leaves such agents enough for nearly every answer. */
const SLACK = 1.3;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** `draw` has the open jobs only. */
export function deadlineFor(
  scene: Scene,
  plan: Plan,
  draw: JobDraw,
  agents: readonly SceneAgent[],
  { walkSpeed }: Scenario["costs"],
): number {
  const floorPlan = FloorPlan.of(scene.home.house);
  const ticks = (from: Point, to: Point): number => floorPlan.distance(from, to) / walkSpeed;
  const removal = draw.jobs.find((job) => job.kind === "load");
  const end = removal && floorPlan.centres[floorPlan.indexOf(removal.to)!]!;
  const legs = plan.routes!.map((route) => {
    const giver = agents.find(({ territory }) => territory!.includes(route.from[0]!))!;
    const moves = draw
      .movesAlong([route])
      .map(({ thing, to }) => [floorPoint(thing.object.position), floorPoint(to.sites[0]!.piece.position)] as const);
    return {
      fetch: mean(moves.map(([from]) => ticks(end ?? giver.position, from))),
      bring: mean(moves.map(([from, to]) => ticks(from, to))),
    };
  });
  const presser = plan.heldDoor && agents[1 - plan.heldDoor.knownTo!]!;
  const load = removal && floorPoint(removal.load.position);
  const meeting = load
    ? Math.max(...agents.map(({ position }) => ticks(position, load)))
    : mean(scene.controls.map(({ position }) => ticks(presser!.position, position)));
  const weights = load ? WEIGHTS.load : WEIGHTS.door;
  const together = meeting + (load ? ticks(load, end!) : 0);
  const own = legs.reduce((sum, { fetch, bring }) => sum + weights.fetch * fetch + weights.bring * bring, 0);
  return TICKS_PER_SECOND * Math.ceil((SLACK * (weights.fixed + weights.together * together + own)) / TICKS_PER_SECOND);
}
