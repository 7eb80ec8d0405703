import { floorAreas, wallsOf } from "../../sim/house/walls.js";
import { growRect, type Rect, rectCentre, round } from "../../sim/math.js";
import type { House } from "../../sim/scenario/schema.js";
import { sharedArea } from "./labels/layout.js";
import { Kit, SIDES } from "./models/kit.js";

/** Walls are cut off at this height, so that they hide little. */
export const CUTAWAY = 1;
const WIDEST_CRACK = 0.45;

/** The simulator's walls, with the cracks between back-to-back ones filled, so that a thick wall looks like one. */
export function shownWalls(house: House): Rect[] {
  const walls = wallsOf(house);
  const taken = [...floorAreas(house), ...walls];
  const isEmpty = (gap: Rect): boolean => taken.every((area) => round(sharedArea(area, gap)) === 0);
  for (const a of [...walls]) {
    for (const b of [...walls]) {
      const gaps: Rect[] = [
        [a[2], Math.max(a[1], b[1]), b[0], Math.min(a[3], b[3])],
        [Math.max(a[0], b[0]), a[3], Math.min(a[2], b[2]), b[1]],
      ];
      gaps.forEach((gap, axis) => {
        const sides = [gap[2] - gap[0], gap[3] - gap[1]];
        if (Math.min(...sides) <= 0 || sides[axis]! > WIDEST_CRACK || !isEmpty(gap)) return;
        walls.push(gap);
        taken.push(gap);
      });
    }
  }
  return walls;
}

export function slab(kit: Kit, colour: string, area: Rect, bottom: number, height: number): void {
  const [x, z] = rectCentre(area);
  kit.box(colour, [area[2] - area[0], height, area[3] - area[1]], [x, bottom, z]);
}

/** The walls, their footing and the posts of each doorway. */
export function shell({ doorways }: House, walls: readonly Rect[]): Kit {
  const kit = new Kit();
  for (const wall of walls) {
    slab(kit, "#8d8579", wall, -0.25, 0.25);
    slab(kit, "#fffaf0", wall, 0, CUTAWAY - 0.07);
    // The caps overlap, or the joints between walls would show.
    slab(kit, "#566076", growRect(wall, 0.012), CUTAWAY - 0.07, 0.07);
  }
  for (const { area } of doorways) {
    const [x, z] = rectCentre(area);
    const [width, depth] = [area[2] - area[0], area[3] - area[1]];
    const [span, thickness] = [Math.max(width, depth), Math.min(width, depth)];
    kit.turned([0, width > depth ? 0 : 90, 0], [x, 0, z], () => {
      for (const side of SIDES)
        kit.box("#e0b47c", [0.09, CUTAWAY + 0.03, thickness + 0.07], [side * (span / 2 + 0.03), 0, 0]);
    });
  }
  return kit;
}
