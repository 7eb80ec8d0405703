import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../../../sim/math.js";
import { agentColour } from "../../../sim/models/colours.js";
import type { Furniture, SceneObject } from "../../../sim/scenario/schema.js";
import { CAMERAS } from "../../common/server-constants.js";
import { capitalised } from "../../common/text.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import { iconOf } from "../../scene/icons.js";
import {
  activeTimeline,
  agent,
  camera,
  chooseCamera,
  chosenAgent,
  goTo,
  showsOwnView,
  toggleOwnView,
} from "../../state/app.js";

const GLYPHS = {
  play: "M7 4l13 8-13 8z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  previous: "M6 5v14M19 5l-9 7 9 7z",
  next: "M18 5v14M5 5l9 7-9 7z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  video: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  open: "M3 6h6l2 2h10v11H3z",
  theme: "M20 14a8 8 0 1 1-10-10 7 7 0 0 0 10 10z",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18h.01",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4 10-10",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  live: "M12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2zM8 8a5.7 5.7 0 0 0 0 8M16 8a5.7 5.7 0 0 1 0 8M5 5a10 10 0 0 0 0 14M19 5a10 10 0 0 1 0 14",
  list: "M4 6h16M4 12h16M4 18h16",
  curves: "M4 4v16h16M8 15l4-5 3 2 5-6",
  pair: "M3 6h18v12H3zM12 6v12",
  house: "M4 11l8-7 8 7v9H4z",
};

export function Glyph({ name }: { name: keyof typeof GLYPHS }) {
  return (
    <svg class={`glyph ${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={GLYPHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  glyph: keyof typeof GLYPHS;
  label: string;
  /** A caption, shown beside the glyph on wide screens. */
  children?: ComponentChildren;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ glyph, label, children, ...button }: IconButtonProps) {
  return (
    <button type="button" class="tool" aria-label={label} title={label} {...button}>
      <Glyph name={glyph} />
      {children && <span>{children}</span>}
    </button>
  );
}

const iconUrls = new WeakMap<HTMLCanvasElement, string>();

export function ThingIcon({ thing }: { thing: SceneObject | Furniture }) {
  const canvas = iconOf(thing);
  if (!iconUrls.has(canvas)) iconUrls.set(canvas, canvas.toDataURL());
  return <img class="icon" src={iconUrls.get(canvas)} alt="" />;
}

/** The icon of the object or furniture with this name. */
export function Icon({
  of: name = "",
  among: timeline = activeTimeline.value,
}: {
  of: string | undefined;
  among?: ReplayTimeline;
}) {
  const thing = timeline.scenario.objects[timeline.objectIndex(name)] ?? timeline.furnitureNamed(name);
  return thing ? <ThingIcon thing={thing} /> : <span class="icon" />;
}

export function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

export const agentStyle = (index: number): string => `--agent: ${agentColour(index)}`;

interface SwitchProps {
  checked: boolean;
  children: ComponentChildren;
  onChange(isOn: boolean): void;
}

export function Switch({ checked, children, onChange }: SwitchProps) {
  return (
    <label class="switch">
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {children}
    </label>
  );
}

export function CameraChooser() {
  return (
    <div class="choices">
      {CAMERAS.map((mode) => (
        <button key={mode} type="button" aria-pressed={camera.value === mode} onClick={() => chooseCamera(mode)}>
          {capitalised(mode)}
        </button>
      ))}
      <button
        type="button"
        title="Also show the agent's own view"
        aria-pressed={showsOwnView.value}
        onClick={toggleOwnView}
      >
        Eyes
      </button>
    </div>
  );
}

export function AgentChooser() {
  return (
    <div class="choices">
      {activeTimeline.value.agents.map(({ name }, index) => (
        <button
          key={name}
          type="button"
          class="who"
          style={agentStyle(index)}
          aria-pressed={index === agent.value}
          onClick={() => {
            chosenAgent.value = index;
          }}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export function TickLink({ tick }: { tick: number }) {
  return (
    <button type="button" class="tick-link" title={`Go to tick ${tick}`} onClick={() => goTo(tick)}>
      {tick}
    </button>
  );
}

/** A ref for an element, and its size as it changes. */
export function useSize<Target extends HTMLElement>() {
  const ref = useRef<Target>(null);
  const [size, setSize] = useState<Point>([0, 0]);
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = element;
      setSize((old) => (old[0] === width && old[1] === height ? old : [width, height]));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}
