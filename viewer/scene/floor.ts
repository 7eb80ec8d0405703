// The floor is one canvas texture, with boards, tiles, and soft shadows under walls and furniture.
import { CanvasTexture, Mesh, MeshLambertMaterial, PlaneGeometry, SRGBColorSpace } from "three";
import { Box } from "../../sim/house/box.js";
import { floorAreas } from "../../sim/house/walls.js";
import { type Rect, rectCentre } from "../../sim/math.js";
import { type Flooring, flooringOf, THRESHOLD } from "../../sim/models/rooms.js";
import type { House, Scenario } from "../../sim/scenario/schema.js";
import { type Context2D, canvasOf } from "./gpu.js";

const PIXELS_PER_METRE = 90;
const MAX_PIXELS = 3072;

function lay(ctx: Context2D, { length, width, stagger, shades }: Flooring, [minX, minZ, maxX, maxZ]: Rect): void {
  for (let row = Math.floor(minZ / width); row * width < maxZ; row++) {
    const shift = row * stagger * length;
    for (let column = Math.floor((minX - shift) / length); column * length + shift < maxX; column++) {
      ctx.fillStyle = shades.at((row + column) % shades.length)!;
      ctx.fillRect(column * length + shift, row * width, length, width);
    }
  }
}

function trace(ctx: Context2D, areas: readonly Rect[]): void {
  ctx.beginPath();
  for (const [minX, minZ, maxX, maxZ] of areas) ctx.rect(minX, minZ, maxX - minX, maxZ - minZ);
}

/** A horizontal plane over `bounds`, with a texture that `draw` paints in metres. */
function texturedPlane(bounds: Rect, height: number, draw: (ctx: Context2D, scale: number) => void) {
  const [width, depth] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
  const scale = Math.min(PIXELS_PER_METRE, MAX_PIXELS / Math.max(width, depth));
  const ctx = canvasOf(Math.ceil(width * scale), Math.ceil(depth * scale));
  ctx.scale(ctx.canvas.width / width, ctx.canvas.height / depth);
  ctx.translate(-bounds[0], -bounds[1]);
  draw(ctx, scale);
  const map = new CanvasTexture(ctx.canvas);
  map.colorSpace = SRGBColorSpace;
  const [x, z] = rectCentre(bounds);
  const plane = new PlaneGeometry(width, depth).rotateX(-Math.PI / 2).translate(x, height, z);
  return new Mesh(plane, new MeshLambertMaterial({ map }));
}

export function floorOf(house: House, walls: readonly Rect[], bounds: Rect): Mesh {
  const floor = texturedPlane(bounds, 0, (ctx, scale) => {
    trace(ctx, [...floorAreas(house), ...walls]);
    ctx.fillStyle = THRESHOLD;
    ctx.fill();
    for (const { type, areas } of house.rooms) {
      for (const area of areas) {
        ctx.save();
        trace(ctx, [area]);
        ctx.clip();
        lay(ctx, flooringOf(type), area);
        ctx.restore();
      }
    }
    trace(ctx, walls);
    for (const { position, size, yaw, solid } of house.furniture) {
      if (!solid || position[1] > 0.1) continue;
      const corners = new Box(position, [size[0] * 0.9, size[1], size[2] * 0.9], yaw).corners();
      ctx.moveTo(...corners[0]!);
      for (const corner of corners) ctx.lineTo(...corner);
    }
    ctx.globalCompositeOperation = "source-atop";
    ctx.filter = `blur(${0.1 * scale}px)`;
    ctx.fillStyle = "rgb(60 35 30 / 0.4)";
    ctx.fill();
  });
  floor.material.alphaTest = 0.5;
  floor.receiveShadow = true;
  return floor;
}

/** Marks the floor where objects count as delivered: a circle round the drop-off, clipped to its room. */
export function dropOffZone({ goal: { dropOff }, house }: Scenario): Mesh | undefined {
  if (!dropOff) return undefined;
  const { position, room } = house.furniture.find(({ name }) => name === dropOff.furniture)!;
  const [[x, , z], { radius }] = [position, dropOff];
  const zone = texturedPlane([x - radius - 0.1, z - radius - 0.1, x + radius + 0.1, z + radius + 0.1], 0.022, (ctx) => {
    trace(ctx, house.rooms.find(({ name }) => name === room)!.areas);
    ctx.clip();
    ctx.beginPath();
    ctx.arc(x, z, radius, 0, 2 * Math.PI);
    ctx.fillStyle = "rgb(255 226 70 / 0.3)";
    ctx.fill();
    ctx.setLineDash([0.22, 0.14]);
    ctx.lineWidth = 0.06;
    ctx.strokeStyle = "#a57c00";
    ctx.stroke();
  });
  Object.assign(zone.material, { transparent: true, depthWrite: false });
  return zone;
}
