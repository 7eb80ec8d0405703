import { signal } from "@preact/signals";
import { describeConditions } from "../../../sim/scenario/conditions.js";
import { originOf } from "../../api/http.js";
import { type Pane, pictureOf } from "../../export/picture.js";
import { videoOf } from "../../export/video.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import { SceneRenderer } from "../../scene/renderer.js";
import { type OpenEpisode, opened, pace, pause, report, view, wholeTick } from "../../state/app.js";

/** The renderer and canvas of each episode on screen, so that saved pictures use the same camera. */
export const onScreen = new Map<ReplayTimeline, { renderer: SceneRenderer; canvas: HTMLCanvasElement }>();
export const recording = signal<{ share: number; stop(): void }>();

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fileStem(): string {
  const names = opened.value.map(({ key, timeline: { scenario } }) => {
    const origin = originOf(key);
    return origin ? `${scenario.id}-iteration-${origin.iteration}` : scenario.id;
  });
  return names.join("-vs-");
}

/** Names an episode in a caption, with all that may tell it from another of the same task. */
function titleOf({ key, timeline: { scenario, replay } }: OpenEpisode): string {
  const origin = originOf(key);
  const team = replay.team.map(({ policy }) => policy).join(" + ");
  return [
    origin && `${origin.name}, iteration ${origin.iteration}`,
    scenario.id,
    team,
    describeConditions(replay.conditions),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function savePicture(): void {
  pause();
  const panes = opened.value.flatMap((episode) => {
    const shown = onScreen.get(episode.timeline);
    return shown ? { ...shown, title: titleOf(episode) } : [];
  });
  if (panes.length === 0) return;
  const { clientWidth, clientHeight } = panes[0]!.canvas;
  const name = `${fileStem()}-tick-${wholeTick.value}.png`;
  pictureOf(panes, view.value, [clientWidth, clientHeight]).then((blob) => download(blob, name), report);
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
  const panes: Pane[] = [];
  try {
    for (const episode of opened.value) {
      const renderer = new SceneRenderer(episode.timeline);
      renderer.rig.place(view.value.camera, onScreen.get(episode.timeline)?.renderer.rig.pose);
      panes.push({ renderer, title: titleOf(episode) });
    }
    const video = await videoOf(panes, view.value, pace.value, controller.signal, onProgress);
    if (video) download(video, name);
  } catch (error) {
    report(error);
  } finally {
    recording.value = undefined;
    for (const { renderer } of panes) renderer.dispose();
  }
}
