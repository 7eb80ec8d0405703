// Projects meshes, and hands their faces to the span buffer. Numbers pass between methods in typed arrays, because V8
// allocates floats that are passed as arguments.
import type { Box } from "../house/box.js";
import type { Mesh } from "../models/mesh.js";
import { MeshBuilder } from "../models/mesh-builder.js";
import type { Transform } from "../models/transform.js";
import { axesOf, type CameraPose, type Intrinsics } from "./picture.js";
import { NO_FACE, SpanBuffer } from "./span-buffer.js";
import type { Part } from "./thing.js";

/** In metres. Depths are compared in double precision, so the near plane can be too near to cut into anything. */
const NEAR = 1e-5;
/** A face is seen edge-on if the camera is this near its plane. */
const EDGE_ON = 1e-7;
/** More than the corners of any face, after the near plane has cut it. */
const MAX_CORNERS = 40;
/** The numbers kept for a point: x, y and z from the camera, and its column and row. */
const POINT = 5;
/** Bits that say where a point is out of view. A face is skipped if all its corners share one. */
const [BEHIND, LEFT, RIGHT, ABOVE, BELOW] = [1, 2, 4, 8, 16] as const;

const CUBE: Mesh = (() => {
  const mesh = new MeshBuilder();
  mesh.box("#000000", [2, 1, 2]);
  return mesh.finish().mesh();
})();

export class Rasteriser {
  readonly buffer: SpanBuffer;
  /** For each face in the buffer, the part and the mesh that it is from, and its index in that mesh. */
  readonly faceParts: (Part | undefined)[] = [];
  readonly faceMeshes: (Mesh | undefined)[] = [];
  readonly faceIndices: number[] = [];
  /** From the world to the camera, whose axes are right, down and forward. */
  private readonly view = new Float64Array(12);
  /** From the mesh being drawn to the camera, and the inverse of its rotation and scale, transposed. */
  private readonly matrix = new Float64Array(12);
  private readonly normalMatrix = new Float64Array(9);
  private points = new Float64Array(POINT * 1024);
  private outside = new Uint8Array(1024);
  /** The columns and rows of the corners of the face being drawn. */
  private readonly outline = new Float64Array(2 * MAX_CORNERS);
  private focal = Number.NaN;
  /** The tangents of half the field of view, and the lengths of the matching side planes' normals. */
  private readonly frustum = new Float64Array(4);

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.buffer = new SpanBuffer(width, height);
  }

  /** Starts an empty picture. Its principal point must be its centre. */
  begin(pose: CameraPose, { fx, cx, cy }: Intrinsics): void {
    const { right, down, forward } = axesOf(pose);
    const { 0: x, 1: y, 2: z } = pose.position;
    [right, down, forward].forEach((axis, row) => {
      this.view.set([axis[0], axis[1], axis[2], -(axis[0] * x + axis[1] * y + axis[2] * z)], 4 * row);
    });
    this.focal = fx;
    const [across, up] = [cx / fx, cy / fx];
    this.frustum.set([across, up, Math.sqrt(1 + across * across), Math.sqrt(1 + up * up)]);
    this.buffer.clear();
    this.faceParts.length = this.faceMeshes.length = this.faceIndices.length = NO_FACE + 1;
  }

  /** Whether anything within `margin` of a box could be in the field of view. */
  mayBeInView({ x, z, bottom, top, halfWidth, halfDepth }: Box, margin: number): boolean {
    const { view, frustum } = this;
    const y = (bottom + top) / 2;
    const radius = margin + Math.sqrt(halfWidth * halfWidth + halfDepth * halfDepth + (top - y) * (top - y));
    const ahead = view[8]! * x + view[9]! * y + view[10]! * z + view[11]!;
    const aside = Math.abs(view[0]! * x + view[1]! * y + view[2]! * z + view[3]!);
    const below = Math.abs(view[4]! * x + view[5]! * y + view[6]! * z + view[7]!);
    return aside - ahead * frustum[0]! < radius * frustum[2]! && below - ahead * frustum[1]! < radius * frustum[3]!;
  }

  /** Whether any of a box would show in front of what has been drawn. The camera must be outside the box. */
  shows({ x, z, bottom, top, halfWidth: w, halfDepth: d, sin, cos }: Box): boolean {
    return this.drawMesh(
      CUBE,
      [w * cos, 0, d * sin, x, 0, top - bottom, 0, bottom, -w * sin, 0, d * cos, z],
      undefined,
    );
  }

  draw(part: Part, mesh: Mesh): void {
    this.drawMesh(mesh, part.transform, part);
  }

  /** Without a part, it draws nothing, and returns whether any face would show. */
  private drawMesh(mesh: Mesh, transform: Transform, part: Part | undefined): boolean {
    this.place(transform);
    if (!this.project(mesh.points)) return false;
    const { matrix, normalMatrix: n, outside, buffer, focal } = this;
    const { planes, starts, corners } = mesh;
    // The camera's position in the mesh's own frame.
    const eyeX = -(n[0]! * matrix[3]! + n[3]! * matrix[7]! + n[6]! * matrix[11]!);
    const eyeY = -(n[1]! * matrix[3]! + n[4]! * matrix[7]! + n[7]! * matrix[11]!);
    const eyeZ = -(n[2]! * matrix[3]! + n[5]! * matrix[7]! + n[8]! * matrix[11]!);
    for (let face = 0; face < starts.length - 1; face++) {
      const x = planes[4 * face]!;
      const y = planes[4 * face + 1]!;
      const z = planes[4 * face + 2]!;
      const offset = planes[4 * face + 3]! - (x * eyeX + y * eyeY + z * eyeZ);
      if (offset > -EDGE_ON) continue;
      const first = starts[face]!;
      const end = starts[face + 1]!;
      let all = -1;
      let any = 0;
      for (let at = first; at < end; at++) {
        all &= outside[corners[at]!]!;
        any |= outside[corners[at]!]!;
      }
      if (all !== 0) continue;
      const rows = this.traceEdges(
        any & BEHIND ? this.cutOutline(corners, first, end) : this.copyOutline(corners, first, end),
      );
      if (rows < 0) continue;
      const at = 3 * buffer.face;
      const scale = 1 / (offset * focal);
      const a = (n[0]! * x + n[1]! * y + n[2]! * z) * scale;
      const b = (n[3]! * x + n[4]! * y + n[5]! * z) * scale;
      const c = (n[6]! * x + n[7]! * y + n[8]! * z) * scale * focal;
      buffer.planes[at] = a;
      buffer.planes[at + 1] = b;
      buffer.planes[at + 2] = c - (a * (this.width - 1) + b * (this.height - 1)) / 2;
      if (!buffer.draw(rows >> 12, rows & 4095, part === undefined)) continue;
      if (part === undefined) return true;
      this.faceParts.push(part);
      this.faceMeshes.push(mesh);
      this.faceIndices.push(face);
    }
    return false;
  }

  /** Sets the matrices for a transform whose axes are at right angles. */
  private place(by: Transform): void {
    const { view, matrix, normalMatrix } = this;
    for (let column = 0; column < 4; column++) {
      const x = by[column]!;
      const y = by[4 + column]!;
      const z = by[8 + column]!;
      const shrink = 1 / (x * x + y * y + z * z);
      for (let row = 0; row < 3; row++) {
        const value = view[4 * row]! * x + view[4 * row + 1]! * y + view[4 * row + 2]! * z;
        matrix[4 * row + column] = column < 3 ? value : value + view[4 * row + 3]!;
        if (column < 3) normalMatrix[3 * row + column] = value * shrink;
      }
    }
  }

  /** Fills `points` and `outside` for a mesh. Returns false if all of it is out of view on one side. */
  private project(given: Float64Array): boolean {
    const count = given.length / 3;
    if (count > this.outside.length) {
      this.outside = new Uint8Array(2 * count);
      this.points = new Float64Array(2 * count * POINT);
    }
    const { matrix: m, points, outside, focal, width, height } = this;
    // Columns and rows are counted so that the centres of pixels lie on whole numbers.
    const middleColumn = (width - 1) / 2;
    const middleRow = (height - 1) / 2;
    let all = -1;
    for (let point = 0; point < count; point++) {
      const u = given[3 * point]!;
      const v = given[3 * point + 1]!;
      const w = given[3 * point + 2]!;
      const x = (m[0]! * u + m[1]! * v + m[2]! * w + m[3]!) * focal;
      const y = (m[4]! * u + m[5]! * v + m[6]! * w + m[7]!) * focal;
      const z = m[8]! * u + m[9]! * v + m[10]! * w + m[11]!;
      const nearness = 1 / z;
      points[POINT * point] = x;
      points[POINT * point + 1] = y;
      points[POINT * point + 2] = z;
      points[POINT * point + 3] = x * nearness + middleColumn;
      points[POINT * point + 4] = y * nearness + middleRow;
      const across = z * width * 0.5;
      const up = z * height * 0.5;
      const sides = (x < -across ? LEFT : 0) | (x > across ? RIGHT : 0) | (y < -up ? ABOVE : 0) | (y > up ? BELOW : 0);
      outside[point] = sides | (z < NEAR ? BEHIND : 0);
      all &= outside[point]!;
    }
    return all === 0;
  }

  /** Puts a face's corners in `outline`, and returns their number. */
  private copyOutline(corners: Int32Array, first: number, end: number): number {
    const { points, outline } = this;
    for (let at = first; at < end; at++) {
      outline[2 * (at - first)] = points[POINT * corners[at]! + 3]!;
      outline[2 * (at - first) + 1] = points[POINT * corners[at]! + 4]!;
    }
    return end - first;
  }

  /** As `copyOutline`, for the part of a face that is beyond the near plane. */
  private cutOutline(corners: Int32Array, first: number, end: number): number {
    const { points, outline } = this;
    let length = 0;
    for (let at = first, before = end - 1; at < end; before = at++) {
      const from = POINT * corners[before]!;
      const to = POINT * corners[at]!;
      const isAhead = points[to + 2]! >= NEAR;
      if (isAhead !== points[from + 2]! >= NEAR) {
        // An edge is always cut from its far end, so that the two faces that share it get the very same point.
        const far = isAhead ? to : from;
        const near = isAhead ? from : to;
        const share = (points[far + 2]! - NEAR) / (points[far + 2]! - points[near + 2]!);
        outline[length++] = (points[far]! + share * (points[near]! - points[far]!)) / NEAR + (this.width - 1) / 2;
        outline[length++] =
          (points[far + 1]! + share * (points[near + 1]! - points[far + 1]!)) / NEAR + (this.height - 1) / 2;
      }
      if (!isAhead) continue;
      outline[length++] = points[to + 3]!;
      outline[length++] = points[to + 4]!;
    }
    return length >> 1;
  }

  /** Sets the buffer's `left` and `right` from `outline`. Returns top row × 4096 + the row past the last, or −1 if none. */
  private traceEdges(count: number): number {
    const { outline, width, height } = this;
    const { left, right } = this.buffer;
    let top = height;
    let bottom = 0;
    let fromX = outline[2 * count - 2]!;
    let fromY = outline[2 * count - 1]!;
    let fromRow = fromY <= 0 ? 0 : fromY >= height ? height : Math.ceil(fromY) | 0;
    for (let corner = 0; corner < count; corner++) {
      const toX = outline[2 * corner]!;
      const toY = outline[2 * corner + 1]!;
      const toRow = toY <= 0 ? 0 : toY >= height ? height : Math.ceil(toY) | 0;
      if (toRow !== fromRow) {
        // Corners run anticlockwise, so the left edges go down. Each edge is followed from its upper end, so that faces
        // that share it leave no gap.
        const isLeft = toRow > fromRow;
        const side = isLeft ? left : right;
        const first = isLeft ? fromRow : toRow;
        const end = isLeft ? toRow : fromRow;
        const slope = (toX - fromX) / (toY - fromY);
        let x = isLeft ? fromX + slope * (first - fromY) : toX + slope * (first - toY);
        for (let row = first; row < end; row++, x += slope) side[row] = x <= 0 ? 0 : x >= width ? width : Math.ceil(x);
        if (first < top) top = first;
        if (end > bottom) bottom = end;
      }
      fromX = toX;
      fromY = toY;
      fromRow = toRow;
    }
    return top < bottom ? (top << 12) | bottom : -1;
  }
}
