import { Box } from "../../sim/house/box.js";
import { boundingRect, growRect, type Rect, rectArea, rectCentre, round, wrapAngle } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import { FURNITURE, type RoomType } from "../catalogue/furniture.js";
import { FURNISHING_RULES, type FurnishingStep, type Siting } from "./furnishing-rules.js";
import { footprintOf, GAP, type Group, type PlannedPiece, type Space } from "./group.js";
import { Walkway } from "./walkway.js";

/** In metres: the floor kept clear in front of each doorway, and the wall kept bare beside it. */
const DOOR_APPROACH = 1;
const DOOR_SURROUND = 0.15;
const VARIANTS_PER_STEP = 8;
const PLACES_PER_VARIANT = 3;
const TRIES_PER_ROOM = 4;
const TOUCHING = 1e-6;

/** A doorway with the floor that must stay open on both sides of it. */
export function doorApproach([minX, minZ, maxX, maxZ]: Rect): Rect {
  const [x, z] = maxX - minX > maxZ - minZ ? [DOOR_SURROUND, DOOR_APPROACH] : [DOOR_APPROACH, DOOR_SURROUND];
  return [minX - x, minZ - z, maxX + x, maxZ + z];
}

function meets(a: Rect, others: readonly Rect[]): boolean {
  return others.some((b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]);
}

function encloses(outer: Rect, inner: Rect): boolean {
  return inner[0] >= outer[0] && inner[1] >= outer[1] && inner[2] <= outer[2] && inner[3] <= outer[3];
}

/** Where a group's origin goes, along the wall from its middle and out from it. */
function drawOffset(at: Siting, extent: Rect, { width, depth }: Space, random: Random): [x: number, z: number] {
  const slack = Math.max(0, (width - (extent[2] - extent[0])) / 2 - GAP);
  const middle = -rectCentre(extent)[0];
  const nearMiddle = (): number => random.next() - random.next();
  switch (at) {
    case "corner":
      return [middle + (random.chance(0.5) ? slack : -slack), 0];
    case "wall":
      return [middle + random.between(-slack, slack), 0];
    case "centred":
      return [middle + nearMiddle() * slack, 0];
    case "open": {
      const depthSlack = extent[3] - extent[1] < 1 ? 0 : Math.max(0, (depth - (extent[3] - extent[1])) / 2);
      return [middle + nearMiddle() * slack, depth / 2 + nearMiddle() * depthSlack];
    }
  }
}

/** A room while it is being furnished. */
class Interior {
  readonly pieces: PlannedPiece[] = [];
  private readonly taken: Rect[] = [];
  private readonly rugs: Rect[] = [];
  private readonly keptOpen: Rect[];
  private readonly walkway: Walkway;
  /** The room once for each wall, turned so that the wall is at its back. */
  private readonly views: Box[];

  constructor(
    private readonly area: Rect,
    doorways: readonly Rect[],
  ) {
    this.keptOpen = doorways.map(doorApproach);
    this.walkway = new Walkway(area);
    const [x, z] = rectCentre(area);
    const [width, depth] = [area[2] - area[0], area[3] - area[1]];
    this.views = [0, 90, 180, -90].map(
      (yaw) => new Box([x, 0, z], yaw % 180 ? [depth, 0, width] : [width, 0, depth], yaw),
    );
  }

  has(kind: string | undefined): boolean {
    return this.pieces.some((piece) => piece.class === kind);
  }

  follow({ group: make, at }: FurnishingStep, random: Random): void {
    // A group that stands away from the walls is aligned with the room's long side.
    const walls = random.shuffled(this.views.filter((view) => at !== "open" || view.halfWidth >= view.halfDepth));
    for (let variant = 0; variant < VARIANTS_PER_STEP; variant++) {
      const view = walls[variant % walls.length]!;
      const space = { width: 2 * view.halfWidth, depth: 2 * view.halfDepth };
      const group = make(random, space);
      const footprints = group.pieces.map(footprintOf);
      const extent = boundingRect([...footprints, ...group.access]);
      for (let place = 0; place < PLACES_PER_VARIANT; place++) {
        const [x, z] = drawOffset(at, extent, space, random);
        if (this.tryToPlace(group, footprints, view, x, z - view.halfDepth)) return;
      }
    }
  }

  private tryToPlace({ pieces, access }: Group, footprints: Rect[], view: Box, x: number, z: number): boolean {
    const inRoom = (rect: Rect): Rect => {
      const a = view.pointAt(x + rect[0], z + rect[1]);
      const b = view.pointAt(x + rect[2], z + rect[3]);
      return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])];
    };
    const bounds = growRect(this.area, TOUCHING);
    const isVacant = (rect: Rect): boolean => encloses(bounds, rect) && !meets(rect, this.taken);
    const fits = (piece: PlannedPiece, rect: Rect): boolean =>
      isVacant(rect) && !meets(rect, this.rugs) && (piece.class === "rug" || !meets(rect, this.keptOpen));
    if (!pieces.every((piece, i) => fits(piece, inRoom(footprints[i]!)))) return false;
    const aisles = access.map(inRoom);
    if (!aisles.every(isVacant)) return false;
    const rects = footprints.map(inRoom);
    const solids = rects.filter((_, i) => FURNITURE[pieces[i]!.class].solid);
    if (solids.length > 0 && !this.walkway.tryToBlock(solids)) return false;

    this.keptOpen.push(...aisles);
    pieces.forEach(({ class: kind, position, size, yaw }, i) => {
      (kind === "rug" ? this.rugs : this.taken).push(growRect(rects[i]!, GAP / 4));
      const centre = view.pointAt(x + position[0], z + position[2]);
      this.pieces.push({
        class: kind,
        position: [round(centre[0]), round(position[1]), round(centre[1])],
        size: [round(size[0]), round(size[1]), round(size[2])],
        yaw: round(wrapAngle(yaw + view.yaw)),
      });
    });
    return true;
  }
}

/** Furnishes a room for its type, leaving its doors and aisles open. Undefined if what it needs does not fit. */
export function furnish(
  type: RoomType,
  area: Rect,
  doorways: readonly Rect[],
  random: Random,
): PlannedPiece[] | undefined {
  const { needs, steps } = FURNISHING_RULES[type];
  for (let attempt = 0; attempt < TRIES_PER_ROOM; attempt++) {
    const interior = new Interior(area, doorways);
    for (const step of steps) {
      const applies = rectArea(area) >= (step.from ?? 0) && !interior.has(step.unless);
      if (applies && random.chance(step.chance ?? 1)) interior.follow(step, random);
    }
    if (needs.every((kind) => interior.has(kind))) return interior.pieces;
  }
  return undefined;
}
