// The places that a search must see when the map is unknown. Unlike those of spots.ts, each depends on only one patch of
// floor or one piece of furniture, so an agent's search says nothing of what it has yet to see.
import { distanceToRect } from "../math.js";
import { AGENT_HEIGHT, AGENT_RADIUS } from "../scenario/schema.js";
import type { Layout } from "./layout.js";
import { patchesOf } from "./patches.js";
import { HEIGHT_ABOVE_SURFACE, pointsOnSurface } from "./spots.js";

export interface MapSpot {
  /** Numbers the spots of the whole house. */
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** What the spot lies on, and so what an agent must have seen to know of it. */
  readonly on: { readonly patch: number } | { readonly furniture: number };
  /** For a spot on the floor: the furniture that leaves no room to stand there. An agent that has seen any skips it. */
  readonly coveredBy: readonly number[];
}

type Unnumbered = Omit<MapSpot, "index">;

function floorSpots(layout: Layout, room: number): Unnumbered[] {
  const { patches, byRoom } = patchesOf(layout);
  const solid = [...layout.furniture.keys()].filter(
    (piece) => layout.house.furniture[piece]!.solid && layout.furniture[piece]!.bottom < AGENT_HEIGHT,
  );
  return byRoom[room]!.flatMap((patch) => {
    const { centre, column, row, walls } = patches[patch]!;
    const [x, z] = centre;
    // Every other patch, as on a chessboard, spaces the spots about as a known map's are.
    if ((column + row) % 2 !== 0 || walls.some((wall) => distanceToRect(x, z, wall) < AGENT_RADIUS)) return [];
    const coveredBy = solid.filter((piece) => layout.furniture[piece]!.distanceTo(x, z) < AGENT_RADIUS);
    return { x, y: HEIGHT_ABOVE_SURFACE, z, on: { patch }, coveredBy };
  });
}

function surfaceSpots(layout: Layout, room: number): Unnumbered[] {
  const spots = layout.house.furniture.flatMap((piece, furniture) =>
    layout.plan.indexOf(piece.room) === room
      ? pointsOnSurface(layout, furniture).map(([x, y, z]) => ({ x, y, z, on: { furniture }, coveredBy: [] }))
      : [],
  );
  return spots.sort((a, b) => a.z - b.z || a.x - b.x);
}

const cache = new WeakMap<Layout, readonly (readonly MapSpot[])[]>();

/** Each room's spots. */
export function mapSpotsOf(layout: Layout): readonly (readonly MapSpot[])[] {
  if (!cache.has(layout)) {
    let index = 0;
    const byRoom = layout.house.rooms.map((_, room) =>
      [...floorSpots(layout, room), ...surfaceSpots(layout, room)].map((spot) => ({ ...spot, index: index++ })),
    );
    cache.set(layout, byRoom);
  }
  return cache.get(layout)!;
}
