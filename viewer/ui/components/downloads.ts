import { signal } from "@preact/signals";
import { pictureOf } from "../../export/picture.js";
import { videoOf } from "../../export/video.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import { SceneRenderer } from "../../scene/renderer.js";
import { pace, pause, report, timelines, view, wholeTick } from "../../state/app.js";

/** The renderer and canvas of each episode on screen, so that saved pictures use the same camera. */
export const onScreen = new Map<ReplayTimeline, { renderer: SceneRenderer; canvas: HTMLCanvasElement }>();
export const recording = signal<{ share: number; stop(): void }>();

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const fileStem = (): string => timelines.value.map(({ scenario }) => scenario.id).join("-vs-");

export function savePicture(): void {
  pause();
  const panes = timelines.value.flatMap((timeline) => onScreen.get(timeline) ?? []);
  if (panes.length === 0) return;
  const { clientWidth, clientHeight } = panes[0]!.canvas;
  const name = `${fileStem()}-tick-${wholeTick.value}.png`;
  pictureOf(
    panes.map(({ renderer }) => renderer),
    view.value,
    [clientWidth, clientHeight],
  ).then((blob) => download(blob, name), report);
}

export async function saveVideo(): Promise<void> {
  pause();
  const name = `${fileStem()}.mp4`;
  const controller = new AbortController();
  const onProgress = (share: number): void => {
    recording.value = { share, stop: () => controller.abort() };
  };
  onProgress(0);
  // The video has its own renderers, so that the page stays usable while it is encoded.
  const renderers: SceneRenderer[] = [];
  try {
    for (const timeline of timelines.value) {
      const renderer = new SceneRenderer(timeline);
      const shown = onScreen.get(timeline)?.renderer;
      if (shown) renderer.rig.copy(shown.rig);
      renderers.push(renderer);
    }
    const video = await videoOf(renderers, view.value, pace.value, controller.signal, onProgress);
    if (video) download(video, name);
  } catch (error) {
    report(error);
  } finally {
    recording.value = undefined;
    for (const renderer of renderers) renderer.dispose();
  }
}
