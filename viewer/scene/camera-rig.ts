import { MathUtils, MOUSE, PerspectiveCamera, Spherical, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { clamp, type Rect, rectCentre, round, type Vector } from "../../sim/math.js";
import type { CAMERAS } from "../common/server-constants.js";
import { CUTAWAY } from "./walls.js";

export type CameraMode = (typeof CAMERAS)[number];

/** Where the user has moved a camera: the point that it looks at and its distance, in metres, and angles as in ANGLES. */
export type CameraPose = readonly [x: number, z: number, distance: number, tilt: number, turn: number];

/** Each camera's tilt from straight down and its turn, in degrees. The top view tilts to show the fronts of things. */
const ANGLES = { top: [18, 0], orbit: [50, 24], follow: [42, 0] } as const;
const FIELD_OF_VIEW = 14;
const FOLLOW_METRES = 8.5;
/** The margin in pixels that is left round the house for labels. */
const MARGIN = { x: 14, y: 22 };
/** The camera turns by 90° only if that shows the house this many times larger. */
const MIN_TURN_GAIN = 1.12;

/** The camera and its controls. It fits the house into the view until the user moves it. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly controls = new OrbitControls(this.camera);
  private mode: CameraMode = "top";
  private isMoved = false;

  /** `mayTurn` is false for bounds that will grow, since a view that turned in mid-play would be confusing. */
  constructor(
    public bounds: Rect,
    private readonly mayTurn = true,
  ) {
    Object.assign(this.controls, { maxPolarAngle: 1.45, minDistance: 4, maxDistance: 3000, screenSpacePanning: false });
  }

  /** Lets the pointer move the camera over `element`. Returns a function that removes the listeners. */
  listenTo(element: HTMLElement, onMove: () => void): () => void {
    const { controls } = this;
    const moved = (): void => {
      this.isMoved = true;
      onMove();
    };
    controls.connect(element);
    controls.addEventListener("change", moved);
    return () => {
      controls.removeEventListener("change", moved);
      controls.disconnect();
    };
  }

  get distance(): number {
    return this.camera.position.distanceTo(this.controls.target);
  }

  /** Undefined until the user moves the camera. */
  get pose(): CameraPose | undefined {
    if (!this.isMoved) return undefined;
    const { target } = this.controls;
    const { radius, phi, theta } = new Spherical().setFromVector3(this.camera.position.clone().sub(target));
    const [tilt, turn] = [MathUtils.radToDeg(phi), MathUtils.radToDeg(theta)];
    return [round(target.x), round(target.z), round(radius), round(tilt), round(turn)];
  }

  /** Moves the camera to a pose, within the limits of the controls. Without one, it fits the house into the view. */
  place(mode: CameraMode, pose?: CameraPose): void {
    this.mode = mode;
    this.isMoved = pose !== undefined;
    if (!pose) return;
    const [x, z, distance, tilt, turn] = pose;
    const { target, minDistance, maxDistance, maxPolarAngle } = this.controls;
    const offset = new Spherical(
      clamp(distance, minDistance, maxDistance),
      clamp(MathUtils.degToRad(tilt), 0, maxPolarAngle),
      MathUtils.degToRad(turn),
    );
    this.camera.position.setFromSpherical(offset.makeSafe()).add(target.set(x, CUTAWAY / 2, z));
  }

  frame(mode: CameraMode, followed: Vector, width: number, height: number): void {
    const { camera, controls } = this;
    if (mode !== this.mode) this.place(mode);
    controls.enablePan = mode !== "follow";
    controls.zoomToCursor = mode === "top";
    controls.mouseButtons.LEFT = mode === "top" ? MOUSE.PAN : MOUSE.ROTATE;
    controls.touches.ONE = mode === "top" ? TOUCH.PAN : TOUCH.ROTATE;
    camera.aspect = width / height;
    if (!this.isMoved) this.fit(width, height);
    if (mode === "follow") {
      const shift = new Vector3(followed[0], 0.7, followed[2]).sub(controls.target);
      controls.target.add(shift);
      camera.position.add(shift);
    }
    camera.near = this.distance / 8;
    camera.far = this.distance * 2 + 300;
    camera.lookAt(controls.target);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  private fit(width: number, height: number): void {
    const [tilt, turn] = ANGLES[this.mode];
    const [x, z] = rectCentre(this.bounds);
    const centre = this.controls.target.set(x, CUTAWAY / 2, z);
    const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const slopeX = (slope * Math.max(width - 2 * MARGIN.x, width / 2)) / height;
    const slopeY = (slope * Math.max(height - 2 * MARGIN.y, height / 2)) / height;
    const [minX, minZ, maxX, maxZ] = this.bounds;
    const corners = [minX, maxX].flatMap((cornerX) =>
      [minZ, maxZ].flatMap((cornerZ) => [0, CUTAWAY].map((y) => new Vector3(cornerX, y, cornerZ).sub(centre))),
    );
    const [straight, turned] = [turn, turn + 90].map((degrees) => {
      const back = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(tilt), MathUtils.degToRad(degrees));
      const right = new Vector3(0, 1, 0).cross(back).normalize();
      const up = back.clone().cross(right);
      const needs = (corner: Vector3): number =>
        corner.dot(back) + Math.max(Math.abs(corner.dot(right)) / slopeX, Math.abs(corner.dot(up)) / slopeY);
      return back.multiplyScalar(Math.max(...corners.map(needs)));
    }) as [Vector3, Vector3];
    const offset = this.mayTurn && straight.length() > turned.length() * MIN_TURN_GAIN ? turned : straight;
    if (this.mode === "follow") offset.setLength(FOLLOW_METRES / 2 / Math.min(slope, slopeX));
    this.camera.position.copy(centre).add(offset);
  }
}
