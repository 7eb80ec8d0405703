import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { distanceBetween, distanceToRect, type Point } from "../../../sim/math.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import { contextGeneration } from "../../scene/gpu.js";
import type { PlacedLabel } from "../../scene/labels/layout.js";
import { type PickResult, SceneRenderer, type ViewOptions } from "../../scene/renderer.js";
import { camera, cameraPoses, cameraResets, notePose } from "../../state/app.js";
import { onScreen } from "./downloads.js";
import { useSize } from "./widgets.js";

/** The labels as text, for screen readers. */
function Description({ drawn }: { drawn: { value: DrawnFrame } }) {
  return (
    <ul data-tick={drawn.value.tick}>
      {drawn.value.labels.map(({ label, box }, index) => (
        <li key={index} data-kind={label.kind} data-box={box.join()} data-anchor={label.anchor.map(Math.round).join()}>
          {label.text}
        </li>
      ))}
    </ul>
  );
}

interface DrawnFrame {
  readonly tick?: number;
  readonly labels: readonly PlacedLabel[];
}

/** A press that moves more pixels than this is a drag of the camera, not a click. */
const MAX_CLICK_DRIFT = 5;

interface SceneViewProps {
  /** The episode to draw. A new value must be a longer recording of the same episode. */
  timeline: ReplayTimeline;
  view: ReadonlySignal<ViewOptions>;
  /** Which of the open episodes this is. If it is given, the camera's pose is kept in the link. */
  pane?: number;
  onPick?(picked: PickResult | undefined, at: Point): void;
}

/** The canvas for one episode's scene. It redraws only when the view changes, and has no animation loop. */
export function SceneView({ timeline, view, pane, onPick }: SceneViewProps) {
  const [ref, [width, height]] = useSize<HTMLCanvasElement>();
  const drawn = useSignal<DrawnFrame>({ labels: [] });
  const generation = contextGeneration.value;
  const renderer = useMemo(() => new SceneRenderer(timeline), [generation]);
  const redrawing = useRef(() => {});
  const pressed = useRef<Point>([0, 0]);

  useLayoutEffect(() => () => renderer.dispose(), [renderer]);

  useLayoutEffect(() => {
    renderer.follow(timeline);
    redrawing.current();
    onScreen.set(timeline, { renderer, canvas: ref.current! });
    return () => {
      if (onScreen.get(timeline)?.renderer === renderer) onScreen.delete(timeline);
    };
  }, [renderer, timeline]);

  useLayoutEffect(
    () =>
      cameraResets.subscribe(() => {
        renderer.rig.place(camera.peek(), cameraPoses.peek()[pane ?? -1]);
        redrawing.current();
      }),
    [renderer],
  );

  useLayoutEffect(() => {
    if (width === 0 || height === 0) return undefined;
    const canvas = ref.current!;
    const scale = Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    let isQueued = false;
    let isShown = true;
    const draw = (): void => {
      isQueued = false;
      if (!isShown) return;
      const now = view.peek();
      drawn.value = { tick: now.tick, labels: renderer.draw(canvas.getContext("2d")!, now, scale) };
    };
    const redraw = (): void => {
      if (!isQueued) queueMicrotask(draw);
      isQueued = true;
    };
    redrawing.current = redraw;
    const onMove = (): void => {
      if (pane !== undefined) notePose(pane, renderer.rig.pose);
      redraw();
    };
    const stops = [view.subscribe(redraw), renderer.rig.listenTo(canvas, onMove)];
    return () => {
      isShown = false;
      for (const stop of stops) stop();
    };
  }, [renderer, width, height]);

  const labelAt = (x: number, y: number) =>
    drawn.peek().labels.find(({ box }) => distanceToRect(x, y, box) === 0)?.label;
  const press = ({ offsetX, offsetY }: PointerEvent): void => {
    pressed.current = [offsetX, offsetY];
  };
  const pickedAt = ([x, y]: Point): PickResult | undefined => {
    const { subject, kind, anchor } = labelAt(x, y) ?? {};
    if (subject === undefined) return renderer.pick(x / width, y / height);
    return {
      name: subject,
      point: kind === "object" ? renderer.pick(anchor![0] / width, anchor![1] / height)?.point : undefined,
    };
  };
  const pick = ({ offsetX, offsetY }: MouseEvent): void => {
    const at: Point = [offsetX, offsetY];
    onPick?.(distanceBetween(pressed.current, at) > MAX_CLICK_DRIFT ? undefined : pickedAt(at), at);
  };
  const name = ({ offsetX: x, offsetY: y, buttons }: PointerEvent): void => {
    if (buttons) return;
    ref.current!.title = labelAt(x, y)?.text ?? renderer.describe(x / width, y / height, view.peek()) ?? "";
  };
  return (
    <canvas ref={ref} class="scene" aria-label="The house" onPointerMove={name} onPointerDown={press} onClick={pick}>
      <Description drawn={drawn} />
    </canvas>
  );
}
