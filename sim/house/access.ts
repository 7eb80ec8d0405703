import type { Vector } from "../math.js";
import type { Layout } from "./layout.js";
import { sightPoint } from "./placement.js";
import { HIGHEST_SURFACE } from "./spots.js";

const OFF_FACE = 0.03;
const HANDLE_HEIGHT = 1;
/** The directions of a piece's faces in its own frame, in the order tried: front, sides, back. */
const FACES = [
  [0, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
] as const;

/** Whether an agent handles a piece from a side instead of from above, because it has doors or is too tall. */
export function isHandledAtFace({ house, furniture }: Layout, index: number): boolean {
  return house.furniture[index]!.opens === true || furniture[index]!.top > HIGHEST_SURFACE;
}

function findAccessPoint(layout: Layout, index: number): Vector {
  const box = layout.furniture[index]!;
  if (!isHandledAtFace(layout, index)) return sightPoint(box.x, box.top, box.z);
  const y = Math.max(box.bottom, Math.min(HANDLE_HEIGHT, box.top - OFF_FACE));
  const points = FACES.map(([across, ahead]): Vector => {
    const [x, z] = box.pointAt(across * (box.halfWidth + OFF_FACE), ahead * (box.halfDepth + OFF_FACE));
    return [x, y, z];
  });
  // A piece that stands with its front to a wall is still usable from a side.
  return points.find((point) => layout.vantagePoint(point, 1.2)) ?? points[0]!;
}

const known = new WeakMap<Layout, (Vector | undefined)[]>();

/** The point of a piece of furniture that must be in sight for it, and what is within it, to be seen or handled. */
export function accessPoint(layout: Layout, index: number): Vector {
  let points = known.get(layout);
  if (!points) {
    points = layout.furniture.map(() => undefined);
    known.set(layout, points);
  }
  points[index] ??= findAccessPoint(layout, index);
  return points[index];
}
