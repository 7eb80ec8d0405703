// The small round badges for states. Each has a shape as well as a colour, for colour-blind users.

import type { States } from "../../../sim/goal/scene.js";
import type { Point } from "../../../sim/math.js";
import { DARK } from "../../common/palette.js";
import type { Context2D } from "../gpu.js";
import { fillBox } from "./drawing.js";

export const BADGE_SIDE = 13;

/** Each badge's colour, and its SVG path in a 12 × 12 box. */
export const BADGES = {
  dirty: {
    colour: "#7a5a2e",
    path: "M4.6 2.4a2.2 2.2 0 1 0 .01 0zM8.4 5.6a1.4 1.4 0 1 0 .01 0zM5.2 7.8a1 1 0 1 0 .01 0z",
  },
  filled: { colour: "#1478c8", path: "M6 1.6C7.6 4 9 5.4 9 7a3 3 0 0 1-6 0C3 5.4 4.4 4 6 1.6z" },
  on: { colour: "#c77700", path: "M7.2 1.4 3 6.8h2.5L4.8 10.6 9 5.2H6.5z" },
  shut: { colour: DARK, path: "M3 5.4h1V4.2a2 2 0 0 1 4 0v1.2h1v4H3zM5 5.4h2V4.2a1 1 0 0 0-2 0z" },
  faucet: {
    colour: "#5b6478",
    path: "M2.4 9.6V5a2.4 2.4 0 0 1 2.4-2.4h2A2.4 2.4 0 0 1 9.2 5v1H7.4V5a.6.6 0 0 0-.6-.6h-2a.6.6 0 0 0-.6.6v4.6zM8.3 7a1.1 1.1 0 1 0 .01 0z",
  },
};
export type Badge = keyof typeof BADGES;

export function badgesOf({ is_clean, is_filled, is_powered_on }: States): Badge[] {
  const shown = { dirty: is_clean === false, filled: is_filled, on: is_powered_on };
  return (["dirty", "filled", "on"] as const).filter((badge) => shown[badge]);
}

export function drawBadge(ctx: Context2D, badge: Badge, [left, top]: Point, side = BADGE_SIDE): void {
  const { colour, path } = BADGES[badge];
  ctx.save();
  ctx.translate(left, top);
  ctx.scale(side / 12, side / 12);
  fillBox(ctx, [0, 0, 12, 12], 6, colour);
  ctx.fillStyle = "#ffffff";
  ctx.fill(new Path2D(path), "evenodd");
  ctx.restore();
}
