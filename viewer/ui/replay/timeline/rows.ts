import type { Point } from "../../../../sim/math.js";
import type { ThemeName } from "../../../common/palette.js";
import { secretsOf } from "../../../replay/secrets.js";
import type { ReplayTimeline } from "../../../replay/timeline.js";
import type { Context2D } from "../../../scene/gpu.js";

export const RULER_HEIGHT = 18;
const HEIGHTS = { lane: 33, errors: 13, credit: 24, secrets: 18, goal: 20, potential: 26 };

/** One row of the timeline. It belongs to an agent or, if `agent` is undefined, to the team. */
export interface TimelineRow {
  readonly kind: keyof typeof HEIGHTS;
  readonly timeline: ReplayTimeline;
  readonly side: number;
  readonly agent?: number;
  readonly top: number;
  readonly height: number;
}

function rowKindsOf(timeline: ReplayTimeline): Pick<TimelineRow, "kind" | "agent">[] {
  const { lanes, graph } = timeline.analysis;
  const own = lanes.flatMap(({ errors, credits }, agent) => {
    const kinds = ["lane", errors.length > 0 && "errors", credits.length > 0 && "credit"] as const;
    return kinds.flatMap((kind) => (kind ? { kind, agent } : []));
  });
  return [
    ...own,
    ...(secretsOf(timeline).length > 0 ? [{ kind: "secrets" } as const] : []),
    { kind: "goal" },
    ...(graph ? [{ kind: "potential" } as const] : []),
  ];
}

export function rowsOf(timelines: readonly ReplayTimeline[]): TimelineRow[] {
  let bottom = RULER_HEIGHT;
  return timelines.flatMap((timeline, side) =>
    rowKindsOf(timeline).map(({ kind, agent }) => {
      const height = HEIGHTS[kind];
      bottom += height;
      return { kind, timeline, side, agent, top: bottom - height, height };
    }),
  );
}

export interface TimelineCanvas {
  readonly ctx: Context2D;
  readonly span: Point;
  readonly theme: ThemeName;
  xOf(tick: number): number;
}
