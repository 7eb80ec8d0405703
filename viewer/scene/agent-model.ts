import {
  CircleGeometry,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
} from "three";
import { Box } from "../../sim/house/box.js";
import { distanceBetween, floorPoint, type Point } from "../../sim/math.js";
import { ARM_TURNS, bodyOf, HIP, SHOULDER } from "../../sim/models/bodies.js";
import { agentColour } from "../../sim/models/colours.js";
import { MeshBuilder, SIDES } from "../../sim/models/mesh-builder.js";
import { WALL_HEIGHT } from "../../sim/scenario/schema.js";
import type { ReplayTimeline } from "../replay/timeline.js";
import { geometryOf } from "./geometry.js";
import { SightCone } from "./sight-cone.js";

const MAX_DOTS = 160;
const DOT_GAP = 0.26;
const TICKS_PER_STRIDE = 24;
/** The height of the shadow and the route's dots, just above rugs so that those do not hide them. */
const MARK_HEIGHT = 0.035;

const disc = (radius: number): CircleGeometry => new CircleGeometry(radius, 20).rotateX(-Math.PI / 2);

/** Points along an agent's recorded path, from the end of its current command back to where it is now. */
export function routeOf(timeline: ReplayTimeline, agent: number, tick: number): Point[] {
  const { until = tick, tick: since = tick } = timeline.doing(agent, tick) ?? {};
  const step = Math.max(1, (until - since) / (MAX_DOTS * 6));
  const points: Point[] = [];
  for (let at = until; at > tick && points.length < MAX_DOTS; at -= step) {
    const point = floorPoint(timeline.playback.agentAt(agent, at).position);
    if (points.length === 0 || distanceBetween(point, points.at(-1)!) >= DOT_GAP) points.push(point);
  }
  return points;
}

/** An agent's 3D model: its body, the ring and arrow at its feet, its view cone and its route. */
export class AgentModel {
  readonly root = new Group();
  private readonly body = new Group();
  private readonly skin = new MeshLambertMaterial({ vertexColors: true });
  /** The right arm comes first, because hand 0 is the right one. */
  private readonly arms: Mesh[];
  private readonly legs: Mesh[];
  private readonly cone: SightCone;
  private readonly route: InstancedMesh;

  constructor(
    { scenario }: ReplayTimeline,
    private readonly agent: number,
    occluders: readonly Box[],
  ) {
    const colour = agentColour(agent);
    const { trunk, arm, leg } = bodyOf(scenario.agents[agent]!.body, agent);
    const pair = (limb: typeof arm, [x, y, z]: readonly [number, number, number]): Mesh[] =>
      SIDES.map((side) =>
        new Mesh(geometryOf(limb), this.skin)
          .translateX(side * x)
          .translateY(y)
          .translateZ(z),
      );
    this.arms = pair(arm, SHOULDER);
    this.legs = leg ? pair(leg, HIP) : [];
    const base = new MeshBuilder();
    base.ring("#ffffff", 0.42, 0.09, [0, -0.01, 0]);
    base.ring(colour, 0.36, 0.1);
    base.turned([90, 0, 0], [0, 0.05, 0.42], () => base.cylinder(colour, 0.13, 0.24, [0, 0, 0], 0));
    const shade = new MeshBasicMaterial({ color: "#1d1410", transparent: true, opacity: 0.35, depthWrite: false });
    const shadow = new Mesh(disc(0.36), shade).translateY(MARK_HEIGHT);
    this.body.add(
      ...[trunk, base.finish()].map((part) => new Mesh(geometryOf(part), this.skin)),
      shadow,
      ...this.arms,
      ...this.legs,
    );
    this.cone = new SightCone(colour, scenario.senses, occluders);
    this.route = new InstancedMesh(disc(0.06), new MeshBasicMaterial({ color: colour }), MAX_DOTS);
    this.route.frustumCulled = false;
    this.root.add(this.body, this.cone.mesh, this.route);
  }

  /** Poses the agent at a tick, or hides it if undefined. `isLastSeen` draws it faintly, as a partner last saw it. */
  show(timeline: ReplayTimeline, tick: number | undefined, isLastSeen: boolean): void {
    this.root.visible = tick !== undefined;
    if (tick === undefined) return;
    const { playback } = timeline;
    const pose = playback.agentAt(this.agent, tick);
    this.body.position.set(...pose.position);
    this.body.rotation.y = MathUtils.degToRad(pose.heading);
    this.swingLimbs(
      timeline,
      tick,
      distanceBetween(floorPoint(pose.position), floorPoint(playback.agentAt(this.agent, tick + 1).position)),
    );
    if (this.skin.transparent !== isLastSeen) {
      Object.assign(this.skin, { transparent: isLastSeen, opacity: isLastSeen ? 0.5 : 1, needsUpdate: true });
    }
    this.cone.mesh.visible = this.route.visible = !isLastSeen;
    if (isLastSeen) return;
    const { doors = [], house } = timeline.scenario;
    const shut = doors.filter(
      ({ name }) => !timeline.doorAt(name, tick, timeline.isPartial ? this.agent : undefined).isOpen,
    );
    this.cone.aim(
      pose,
      shut.map(({ doorway }) => Box.over(house.doorways[doorway]!.area, WALL_HEIGHT)),
    );
    const route = routeOf(timeline, this.agent, tick);
    const place = new Matrix4();
    route.forEach(([x, z], index) => {
      const scale = index === 0 ? 2.4 : 1;
      this.route.setMatrixAt(
        index,
        place.makeScale(scale, 1, scale).setPosition(x, MARK_HEIGHT + this.agent * 0.003, z),
      );
    });
    this.route.count = route.length;
    this.route.instanceMatrix.needsUpdate = true;
  }

  private swingLimbs(timeline: ReplayTimeline, tick: number, speed: number): void {
    const swing =
      0.65 * Math.min(1, speed / timeline.scenario.costs.walkSpeed) * Math.sin((2 * Math.PI * tick) / TICKS_PER_STRIDE);
    const held = timeline.loadOf(this.agent, tick).map((object) => timeline.playback.objectAt(object, tick).custody);
    const { bearing, pressing } = timeline.holdOf(this.agent, tick);
    this.legs.forEach((leg, index) => {
      leg.rotation.x = SIDES[index]! * swing;
    });
    this.arms.forEach((arm, hand) => {
      const isFull = held.some((custody) => custody && "hand" in custody && custody.hand === hand);
      const isPressing = pressing !== undefined && hand === 0;
      const raised = MathUtils.degToRad(isPressing ? ARM_TURNS.pressing : ARM_TURNS.holding);
      arm.rotation.x = isPressing || isFull || bearing ? raised : -SIDES[hand]! * swing;
    });
  }
}
