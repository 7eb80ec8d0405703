import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { distanceToRect } from "../../sim/math.js";
import { contextGeneration } from "../scene/gpu.js";
import type { PlacedLabel } from "../scene/labels/layout.js";
import { Stage } from "../scene/stage.js";
import { reframings, view } from "../state.js";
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

/** One episode's scene. It is drawn when something changes, and never in between. */
export function Pane({ story }: { story: Story }) {
  const [ref, [width, height]] = useSize<HTMLCanvasElement>();
  const drawn = useSignal<Drawn>({ labels: [] });
  const generation = contextGeneration.value;
  const stage = useMemo(() => new Stage(story), [story, generation]);

  useLayoutEffect(() => {
    onScreen.set(story, { stage, canvas: ref.current! });
    return () => {
      if (onScreen.get(story)?.stage === stage) onScreen.delete(story);
      stage.dispose();
    };
  }, [stage]);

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

  const name = ({ offsetX: x, offsetY: y, buttons }: PointerEvent): void => {
    if (buttons) return;
    const over = drawn.peek().labels.find(({ box }) => distanceToRect(x, y, box) === 0);
    ref.current!.title = over?.label.text ?? stage.describe(x / width, y / height, view.peek()) ?? "";
  };
  return (
    <canvas ref={ref} class="scene" aria-label="The house" onPointerMove={name}>
      <Description drawn={drawn} />
    </canvas>
  );
}
