// Replays up to version 0.1.0 of Cohabit have failures without blame. This adds it, by running the goal evaluator over
// the recorded poses and events. It needs no physics, so such a replay can still be watched without simulating.

import type { EpisodeEvent } from "../events.js";
import { type Blame, blameFor } from "../goal/blame.js";
import { evaluateGoal, startGoal, withStandInPredicates } from "../goal/evaluator.js";
import { explainGoal, type GoalFailure } from "../goal/explain.js";
import { RESTING_GAP, type Scene, type States, type Thing } from "../goal/scene.js";
import { Box } from "../house/box.js";
import { FloorPlan } from "../house/floor-plan.js";
import { halfExtents, minBy, type Quaternion, type Vector, yawRotation } from "../math.js";
import type { Scenario, SceneObject } from "../scenario/schema.js";

type Move = { type: "move"; tick: number; object: string; pose: readonly number[] };
type StoredFailure = Omit<GoalFailure, keyof Blame> & Partial<Blame>;

interface RecordedObject {
  readonly spec: SceneObject;
  box: { centre: Vector; half: Vector };
  custody: { isHeld?: boolean; container?: string; within?: string };
  delivered?: boolean;
}

function boxAt({ shape, size }: SceneObject, centre: Vector, rotation: Quaternion): RecordedObject["box"] {
  return { centre, half: shape === "ball" ? [size[1] / 2, size[1] / 2, size[1] / 2] : halfExtents(size, rotation) };
}

function restsOn({ box: upper }: RecordedObject, { box: lower, custody }: RecordedObject): boolean {
  const gap = (axis: 0 | 1 | 2): number =>
    Math.abs(upper.centre[axis] - lower.centre[axis]) - upper.half[axis] - lower.half[axis];
  const isLoose = !custody.isHeld && !custody.container && !custody.within;
  return isLoose && upper.centre[1] > lower.centre[1] && gap(1) < RESTING_GAP && gap(0) < 0 && gap(2) < 0;
}

/** The counterpart of the simulator's `WorldScene`, kept up to date from a recording. */
class RecordedScene implements Scene {
  private readonly objects = new Map<string, RecordedObject>();
  private readonly states: Map<string, States>;
  private readonly furniture;

  constructor(private readonly scenario: Scenario) {
    for (const spec of scenario.objects) {
      const { name, position, size, yaw, within } = spec;
      const box = boxAt(spec, [position[0], position[1] + size[1] / 2, position[2]], yawRotation(yaw));
      this.objects.set(name, { spec, box, custody: { within } });
    }
    this.states = new Map(Object.entries(scenario.states));
    this.furniture = scenario.house.furniture.map((each) => ({
      ...each,
      box: new Box(each.position, each.size, each.yaw),
    }));
  }

  apply(step: EpisodeEvent | Move): void {
    if (step.type === "state")
      this.states.set(step.thing, { ...this.states.get(step.thing), [step.state]: step.value });
    if (!("object" in step)) return;
    const object = this.objects.get(step.object)!;
    if (step.type === "pick_up") object.custody = { isHeld: true };
    else if (step.type === "put_in") object.custody = { container: step.container };
    else if (step.type === "put_down") object.custody = { within: step.within };
    else if (step.type === "delivered") object.delivered = true;
    else if (step.type === "move") {
      const [x = 0, y = 0, z = 0, i = 0, j = 0, k = 0, w = 1] = step.pose;
      object.box = boxAt(object.spec, [x, y, z], [i, j, k, w]);
    }
  }

  thing(name: string): Thing {
    const object = this.objects.get(name);
    const [states, delivered] = [this.states.get(name) ?? {}, object?.delivered ?? false];
    const unplaced = { name, bounds: null, room: null, on: null, within: null, isOnFloor: false, delivered, states };
    if (!object) {
      const piece = this.furniture.find((each) => each.name === name);
      if (!piece) return unplaced;
      const { minX, bottom, minZ, maxX, top, maxZ } = piece.box;
      const bounds = { min: [minX, bottom, minZ], max: [maxX, top, maxZ] } as const;
      return { ...unplaced, bounds, room: piece.room, isOnFloor: bottom < RESTING_GAP };
    }
    const outer = this.objects.get(object.custody.container ?? name)!;
    const receptacle = outer !== object && outer.spec.receptacle ? outer.spec.name : undefined;
    const [{ isHeld, within = null }, [x, y, z], [dx, dy, dz]] = [outer.custody, outer.box.centre, outer.box.half];
    const below = this.furniture.filter(
      ({ solid, box }) => solid && !within && box.top <= y && box.distanceTo(x, z) === 0,
    );
    const support = minBy(below, ({ box }) => -box.top);
    const hasLanded = within || y - dy - (support?.box.top ?? 0) < RESTING_GAP;
    if (isHeld || !(hasLanded || [...this.objects.values()].some((other) => restsOn(outer, other)))) {
      return { ...unplaced, receptacle };
    }
    const { house } = this.scenario;
    const room = house.rooms[FloorPlan.of(house).roomAt(x, z)]!.name;
    const bounds = { min: [x - dx, y - dy, z - dz], max: [x + dx, y + dy, z + dz] } as const;
    return { ...unplaced, receptacle, bounds, room, on: support?.name ?? null, within, isOnFloor: !within && !support };
  }
}

interface Recording {
  readonly scenario: Scenario;
  readonly events: readonly EpisodeEvent[];
  readonly ticks: number;
  /** Each object's recorded poses, in the scenario's order. */
  readonly tracks: readonly (readonly Pick<Move, "tick" | "pose">[])[];
}

/** The blame for a failure that the evaluator does not find again, as when its predicate's plugin is not loaded. */
function approximateBlame({ proposition, fault }: StoredFailure, { scenario, events, ticks }: Recording): Blame {
  const steps = events.filter((event) => event.type === "progress");
  const countAt = (index: number): number => steps[index]?.satisfied[proposition] ?? 0;
  const fall = fault === "undone" ? steps.findLast((_, index) => countAt(index) < countAt(index - 1)) : undefined;
  const subjects = [...(scenario.goal.propositions[proposition]?.objects ?? [])];
  return fall ? blameFor({ tick: fall.tick, causedAt: fall.tick, subjects }, events) : { tick: ticks, subjects };
}

export function upgradeFailures(failures: readonly StoredFailure[], recording: Recording): GoalFailure[] {
  const { scenario, events, ticks, tracks } = recording;
  const goal = withStandInPredicates(scenario.goal);
  const [scene, state] = [new RecordedScene(scenario), startGoal(goal)];
  const moves = tracks.flatMap((track, index) =>
    track.map((row): Move => ({ ...row, type: "move", object: scenario.objects[index]!.name })),
  );
  const steps = [...events.filter((event) => "object" in event || "thing" in event), ...moves];
  steps.sort((a, b) => a.tick - b.tick);
  // A proposition that was never met is explained by the final scene alone, which spares evaluating every tick.
  const needsHistory = failures.some(({ fault }) => fault !== "never");
  for (let [tick, next] = [0, 0]; tick <= ticks; ) {
    while (next < steps.length && steps[next]!.tick <= tick) scene.apply(steps[next++]!);
    tick = needsHistory && evaluateGoal(goal, state, scene, tick) ? tick + 1 : (steps[next]?.tick ?? Infinity);
  }
  const found = explainGoal({ ...scenario, goal }, state, { scene, events, tick: ticks });
  return failures.map((stored) => {
    const same = found.find(({ proposition, fault }) => proposition === stored.proposition && fault === stored.fault);
    return { ...(same ?? approximateBlame(stored, recording)), ...stored };
  });
}
