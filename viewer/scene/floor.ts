// The floor is one painted picture: boards, tiles, and the soft darkness where things meet it.
import { CanvasTexture, Mesh, MeshLambertMaterial, PlaneGeometry, SRGBColorSpace } from "three";
import { Box } from "../../sim/house/box.js";
import { floorAreas } from "../../sim/house/walls.js";
import { type Rect, rectCentre } from "../../sim/math.js";
import type { House, Scenario } from "../../sim/scenario/schema.js";
import { pickBy } from "../palette.js";
import { canvasOf } from "./gpu.js";
import { darker, lighter } from "./models/kit.js";

const PIXELS_PER_METRE = 90;
const MOST_PIXELS = 3072;
const THRESHOLD = "#f3e6cc";

type Pen = CanvasRenderingContext2D;
type Flooring = (pen: Pen, area: Rect) => void;

const boards =
  (colour: string): Flooring =>
  (pen, [minX, minZ, maxX, maxZ]) => {
    const [length, width] = [1.7, 0.24];
    const shades = [colour, lighter(colour, 0.05), darker(colour, 0.05)];
    for (let row = Math.floor(minZ / width); row * width < maxZ; row++) {
      const stagger = ((row * 0.38) % 1) * length;
      for (let column = Math.floor(minX / length) - 1; (column - 1) * length < maxX; column++) {
        pen.fillStyle = shades[Math.abs(row * row * 5 + column * 7 + row * column) % shades.length]!;
        pen.fillRect(column * length + stagger, row * width, length, width);
      }
    }
  };

const tiles =
  (first: string, second: string, side: number): Flooring =>
  (pen, [minX, minZ, maxX, maxZ]) => {
    for (let row = Math.floor(minZ / side); row * side < maxZ; row++) {
      for (let column = Math.floor(minX / side); column * side < maxX; column++) {
        pen.fillStyle = (row + column) % 2 ? first : second;
        pen.fillRect(column * side, row * side, side, side);
      }
    }
  };

const FLOORINGS = new Map<string, Flooring>([
  ["living_room", boards("#e4cfae")],
  ["dining_room", boards("#dbc09b")],
  ["hallway", boards("#d8d0c0")],
  ["bedroom", boards("#d8c9d6")],
  ["office", tiles("#bcc8d2", "#b6c2cd", 0.8)],
  ["kitchen", tiles("#ece7d9", "#d0d8cc", 0.55)],
  ["bathroom", tiles("#d9ebec", "#c2dde1", 0.35)],
]);

function trace(pen: Pen, areas: readonly Rect[]): void {
  pen.beginPath();
  for (const [minX, minZ, maxX, maxZ] of areas) pen.rect(minX, minZ, maxX - minX, maxZ - minZ);
}

/** A level sheet over `bounds`, painted in metres. */
function sheet(bounds: Rect, height: number, draw: (pen: Pen, scale: number) => void) {
  const [width, depth] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
  const scale = Math.min(PIXELS_PER_METRE, MOST_PIXELS / Math.max(width, depth));
  const pen = canvasOf(Math.ceil(width * scale), Math.ceil(depth * scale));
  pen.scale(pen.canvas.width / width, pen.canvas.height / depth);
  pen.translate(-bounds[0], -bounds[1]);
  draw(pen, scale);
  const map = new CanvasTexture(pen.canvas);
  map.colorSpace = SRGBColorSpace;
  const [x, z] = rectCentre(bounds);
  const plane = new PlaneGeometry(width, depth).rotateX(-Math.PI / 2).translate(x, height, z);
  return new Mesh(plane, new MeshLambertMaterial({ map }));
}

export function floorOf(house: House, walls: readonly Rect[], bounds: Rect): Mesh {
  const floor = sheet(bounds, 0, (pen, scale) => {
    trace(pen, [...floorAreas(house), ...walls]);
    pen.fillStyle = THRESHOLD;
    pen.fill();
    for (const { type, areas } of house.rooms) {
      const flooring = FLOORINGS.get(type) ?? boards(pickBy(type, ["#d8cbb0", "#c9d0b8", "#d3bfae"]));
      for (const area of areas) {
        pen.save();
        trace(pen, [area]);
        pen.clip();
        flooring(pen, area);
        pen.restore();
      }
    }
    trace(pen, walls);
    for (const { position, size, yaw, solid } of house.furniture) {
      if (!solid || position[1] > 0.1) continue;
      const corners = new Box(position, [size[0] * 0.9, size[1], size[2] * 0.9], yaw).corners();
      pen.moveTo(...corners[0]!);
      for (const corner of corners) pen.lineTo(...corner);
    }
    pen.globalCompositeOperation = "source-atop";
    pen.filter = `blur(${0.1 * scale}px)`;
    pen.fillStyle = "rgb(60 35 30 / 0.4)";
    pen.fill();
  });
  floor.material.alphaTest = 0.5;
  floor.receiveShadow = true;
  return floor;
}

/** The part of its room that is near enough to the drop-off. */
export function dropOffZone({ goal: { dropOff }, house }: Scenario): Mesh | undefined {
  if (!dropOff) return undefined;
  const { position, room } = house.furniture.find(({ name }) => name === dropOff.furniture)!;
  const [[x, , z], { radius }] = [position, dropOff];
  const zone = sheet([x - radius - 0.1, z - radius - 0.1, x + radius + 0.1, z + radius + 0.1], 0.022, (pen) => {
    trace(pen, house.rooms.find(({ name }) => name === room)!.areas);
    pen.clip();
    pen.beginPath();
    pen.arc(x, z, radius, 0, 2 * Math.PI);
    pen.fillStyle = "rgb(255 226 70 / 0.3)";
    pen.fill();
    pen.setLineDash([0.22, 0.14]);
    pen.lineWidth = 0.06;
    pen.strokeStyle = "#a57c00";
    pen.stroke();
  });
  Object.assign(zone.material, { transparent: true, depthWrite: false });
  return zone;
}
