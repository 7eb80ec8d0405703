import type { Point } from "../math.js";
import { AGENT_RADIUS, WALL_HEIGHT } from "../scenario/schema.js";
import { Box } from "./box.js";
import type { Layout } from "./layout.js";
import { boxAcross, PASSAGE_STANDOFF, type Passage, passagesOf, pointBefore } from "./passages.js";
import type { Solids } from "./solids.js";

/** A passage that leads out of a territory. */
export interface Border {
  readonly passage: Passage;
  readonly inside: number;
  readonly outside: number;
  /** Where the agent stands to face through it. */
  readonly point: Point;
}

/** Keeps an agent's centre on its own half of a deep doorway, so that the room nearest to it is always its own. */
function farHalfOf({ passage, outside }: Border): Box[] {
  const thickness = passage.depth / 2 - AGENT_RADIUS + 0.01;
  if (thickness <= 0) return [];
  return [boxAcross(passage, pointBefore(passage, outside, (passage.depth - thickness) / 2), thickness)];
}

/** The rooms that an agent may enter, and the boxes that keep it out of the others. */
export class Territory {
  readonly borders: readonly Border[];
  readonly barriers: readonly Box[];
  /** The house's solids and the barriers. */
  readonly solids: Solids;
  private readonly isAllowed: readonly boolean[];

  /** Without `rooms`, the territory is the whole house. */
  constructor(layout: Layout, rooms?: readonly string[]) {
    const { plan } = layout;
    this.isAllowed = plan.rooms.map(({ name }) => rooms?.includes(name) ?? true);
    this.borders = (rooms ? passagesOf(plan) : []).flatMap((passage) => {
      const [first, second] = passage.rooms;
      if (this.has(first) === this.has(second)) return [];
      const [inside, outside] = this.has(first) ? [first, second] : [second, first];
      const before = pointBefore(passage, inside, PASSAGE_STANDOFF);
      return [{ passage, inside, outside, point: layout.solids.slideOut(...before) ?? before }];
    });
    const forbidden = plan.rooms.flatMap(({ areas }, room) => (this.has(room) ? [] : areas));
    this.barriers = [...forbidden.map((area) => Box.over(area, WALL_HEIGHT)), ...this.borders.flatMap(farHalfOf)];
    this.solids = layout.solids.with(this.barriers);
  }

  has(room: number): boolean {
    return this.isAllowed[room]!;
  }
}
