import { useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { clamp, type Point } from "../../../../sim/math.js";
import { indexAt, latestAt, nearest } from "../../../common/lookup.js";
import { shortened } from "../../../common/text.js";
import { goalCountAt } from "../../../replay/checklist.js";
import { wentWrong } from "../../../replay/command-spans.js";
import * as state from "../../../state/app.js";
import { agentStyle, useSize } from "../../components/widgets.js";
import { hitCredit, hitError, hitPotential, type TimelineHit } from "./analysis-rows.js";
import { drawTimeline } from "./drawing.js";
import { RULER_HEIGHT, rowsOf, type TimelineRow } from "./rows.js";
import { hitSecrets } from "./secrets-row.js";

const MIN_SPAN = 20;
/** The pointer snaps to a mark within this many pixels. */
const REACH = 5;
/** The height in pixels of the strip above a lane's bars, where messages and errors are marked. */
const MARKS_HEIGHT = 12;
const ROW_NAMES = { errors: "", credit: "Credit", secrets: "Secrets", goal: "Goal", potential: "Potential" };

/** What lies under the pointer, and the tick that a click there goes to. */
function hitAt(row: TimelineRow | undefined, y: number, tick: number, reach: number): TimelineHit {
  const plain = { tick: Math.round(tick), text: "" };
  if (!row) return plain;
  const { kind, timeline, agent } = row;
  if (kind === "errors") return hitError(row, tick, reach) ?? plain;
  if (kind === "credit") return hitCredit(row, tick) ?? plain;
  if (kind === "secrets") return hitSecrets(row, tick, reach) ?? plain;
  if (kind === "potential") return hitPotential(row, tick, reach);
  if (agent === undefined) {
    const at = nearest(timeline.all("progress"), tick, reach)?.tick ?? plain.tick;
    const { met, total } = goalCountAt(timeline, at);
    return { tick: at, text: `${met} of ${total} done` };
  }
  const { said, commands } = timeline.agents[agent]!;
  if (y - row.top < MARKS_HEIGHT) {
    const recent = commands.slice(
      Math.max(0, indexAt(commands, tick - reach) - 1),
      indexAt(commands, tick + reach) + 1,
    );
    const wrong = recent.find((bar) => wentWrong(bar) && Math.abs(bar.until - tick) <= reach);
    if (wrong) return { tick: wrong.tick, text: `${wrong.command}: ${wrong.outcome!.feedback}` };
    const message = nearest(said, tick, reach);
    if (message) return { tick: message.tick, text: `“${message.text}”` };
  }
  const bar = tick <= timeline.ticks ? latestAt(timeline.agents[agent]!.lane, tick) : undefined;
  return bar && tick <= bar.until
    ? { ...plain, text: `${bar.command}: ${bar.outcome?.feedback ?? "unfinished"}` }
    : plain;
}

function Playhead({ span: [from, to], width }: { span: Point; width: number }) {
  const x = ((state.tick.value - from) / (to - from)) * width;
  return (
    <div
      class="playhead"
      role="slider"
      tabIndex={0}
      aria-label="Tick"
      aria-valuemin={0}
      aria-valuemax={state.lastTick.value}
      aria-valuenow={state.wholeTick.value}
      style={{ transform: `translateX(${x}px)`, visibility: x < 0 || x > width ? "hidden" : "visible" }}
    />
  );
}

export function Timeline() {
  const timelines = state.timelines.value;
  const end = Math.max(1, state.lastTick.value);
  const rows = useMemo(() => rowsOf(timelines), [timelines]);
  const [ref, size] = useSize<HTMLCanvasElement>();
  /** The range of ticks that is zoomed in on. Undefined shows the whole episode, even as it grows. */
  const span = useSignal<Point>();
  const tip = useSignal<{ x: number; text: string }>();
  const [from, to] = span.value ?? [0, end];
  const theme = state.theme.value;

  const showSpan = (start: number, length: number): void => {
    const last = state.lastTick.peek();
    const left = clamp(start, 0, last - length);
    span.value = length < last ? [left, left + length] : undefined;
  };
  useSignalEffect(() => {
    const [tick, [left, right]] = [state.tick.value, span.peek() ?? [0, Infinity]];
    if (tick < left || tick > right + 1e-6) showSpan(tick - (right - left) / 10, right - left);
  });
  useLayoutEffect(() => {
    if (size[0] === 0) return;
    const canvas = Object.assign(ref.current!, {
      width: size[0] * devicePixelRatio,
      height: size[1] * devicePixelRatio,
    });
    const ctx = canvas.getContext("2d")!;
    ctx.scale(devicePixelRatio, devicePixelRatio);
    drawTimeline(ctx, rows, [from, to], size, theme);
  }, [rows, size, from, to, theme]);

  const tickAt = (x: number): number => clamp(from + (x / size[0]) * (to - from), from, to);
  const point = (event: PointerEvent): void => {
    const { offsetX: x, offsetY: y } = event;
    const row = rows.find(({ top, height }) => y >= top && y < top + height);
    const found = hitAt(row, y, tickAt(x), (REACH * (to - from)) / size[0]);
    tip.value = {
      x: clamp(x, 0, size[0]),
      text: shortened([found.tick, found.text].filter((part) => part !== "").join(" · "), 240),
    };
    if (event.type === "pointerdown") {
      ref.current!.setPointerCapture(event.pointerId);
      if (row) state.side.value = row.side;
      if (row?.agent !== undefined) state.chosenAgent.value = row.agent;
      if (row?.kind === "secrets") state.tab.value = "secrets";
      if (row?.kind === "potential") state.tab.value = "analysis";
      if (found.text && (row?.kind === "errors" || row?.kind === "credit")) state.showDecision(row.agent!, found.tick);
      else state.seek(found.tick);
    } else if (ref.current!.hasPointerCapture(event.pointerId)) state.seek(Math.round(tickAt(x)));
  };
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    const length = clamp((to - from) * 1.002 ** event.deltaY, Math.min(MIN_SPAN, end), end);
    showSpan(tickAt(event.offsetX) + ((event.deltaX - event.offsetX) / size[0]) * length, length);
  };

  return (
    <div class="timeline">
      <div class="lane-names" style={{ paddingTop: `${RULER_HEIGHT}px` }}>
        {rows.map(({ kind, timeline, side, agent = 0, top, height }) => (
          <div key={top} class={kind === "lane" ? "who" : "faint"} style={`height: ${height}px; ${agentStyle(agent)}`}>
            <span>
              {timelines.length > 1 && (kind === "lane" || kind === "goal") && `${"AB"[side]} · `}
              {kind === "lane" ? timeline.agents[agent]!.name : ROW_NAMES[kind]}
            </span>
          </div>
        ))}
      </div>
      <div class="lanes">
        <canvas
          ref={ref}
          aria-label="Timeline"
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={() => {
            tip.value = undefined;
          }}
          onWheel={zoom}
        />
        <Playhead span={[from, to]} width={size[0]} />
        {tip.value && (
          <div
            class="tip"
            role="tooltip"
            style={{ left: `${tip.value.x}px`, translate: `${(-100 * tip.value.x) / size[0]}% 0` }}
          >
            {tip.value.text}
          </div>
        )}
      </div>
    </div>
  );
}
