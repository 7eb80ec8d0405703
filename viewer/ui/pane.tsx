import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { distanceBetween, distanceToRect, type Point } from "../../sim/math.js";
import { contextGeneration } from "../scene/gpu.js";
import type { PlacedLabel } from "../scene/labels/layout.js";
import { type Picked, Stage, type View } from "../scene/stage.js";
import { reframings } from "../state.js";
import type { Story } from "../story/story.js";
import { useSize } from "./bits.js";
import { onScreen } from "./saving.js";

/** The labels as text, for screen readers. */
function Description({ drawn }: { drawn: { value: Drawn } }) {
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

interface Drawn {
  readonly tick?: number;
  readonly labels: readonly PlacedLabel[];
}

/** A pointer that moves more pixels than this while it is down is moving the camera. */
const STILL = 5;

interface PaneProps {
  /** A later one must be of the same episode. */
  story: Story;
  view: ReadonlySignal<View>;
  onPick?(picked: Picked | undefined, at: Point): void;
}

/** One episode's scene. It is drawn when something changes, and never in between. */
export function Pane({ story, view, onPick }: PaneProps) {
  const [ref, [width, height]] = useSize<HTMLCanvasElement>();
  const drawn = useSignal<Drawn>({ labels: [] });
  const generation = contextGeneration.value;
  const stage = useMemo(() => new Stage(story), [generation]);
  const redrawing = useRef(() => {});
  const pressed = useRef<Point>([0, 0]);

  useLayoutEffect(() => () => stage.dispose(), [stage]);

  useLayoutEffect(() => {
    stage.follow(story);
    redrawing.current();
    onScreen.set(story, { stage, canvas: ref.current! });
    return () => {
      if (onScreen.get(story)?.stage === stage) onScreen.delete(story);
    };
  }, [stage, story]);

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
      drawn.value = { tick: now.tick, labels: stage.draw(canvas.getContext("2d")!, now, scale) };
    };
    const redraw = (): void => {
      if (!isQueued) queueMicrotask(draw);
      isQueued = true;
    };
    redrawing.current = redraw;
    let framing = reframings.peek();
    const stops = [
      view.subscribe(redraw),
      reframings.subscribe((count) => {
        if (count !== framing) stage.rig.reset();
        framing = count;
        redraw();
      }),
      stage.rig.listenTo(canvas, redraw),
    ];
    return () => {
      isShown = false;
      for (const stop of stops) stop();
    };
  }, [stage, width, height]);

  const labelAt = (x: number, y: number) =>
    drawn.peek().labels.find(({ box }) => distanceToRect(x, y, box) === 0)?.label;
  const press = ({ offsetX, offsetY }: PointerEvent): void => {
    pressed.current = [offsetX, offsetY];
  };
  const pickedAt = ([x, y]: Point): Picked | undefined => {
    const { subject, kind, anchor } = labelAt(x, y) ?? {};
    if (subject === undefined) return stage.pick(x / width, y / height);
    return {
      name: subject,
      point: kind === "object" ? stage.pick(anchor![0] / width, anchor![1] / height)?.point : undefined,
    };
  };
  const pick = ({ offsetX, offsetY }: MouseEvent): void => {
    const at: Point = [offsetX, offsetY];
    onPick?.(distanceBetween(pressed.current, at) > STILL ? undefined : pickedAt(at), at);
  };
  const name = ({ offsetX: x, offsetY: y, buttons }: PointerEvent): void => {
    if (buttons) return;
    ref.current!.title = labelAt(x, y)?.text ?? stage.describe(x / width, y / height, view.peek()) ?? "";
  };
  return (
    <canvas ref={ref} class="scene" aria-label="The house" onPointerMove={name} onPointerDown={press} onClick={pick}>
      <Description drawn={drawn} />
    </canvas>
  );
}
