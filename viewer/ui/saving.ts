import { signal } from "@preact/signals";
import { pictureOf } from "../save/picture.js";
import { videoOf } from "../save/video.js";
import { Stage } from "../scene/stage.js";
import { pace, pause, report, stories, view, wholeTick } from "../state.js";
import type { Story } from "../story/story.js";

/** The stage of each episode on screen, and the canvas that shows it. */
export const onScreen = new Map<Story, { stage: Stage; canvas: HTMLCanvasElement }>();
export const recording = signal<{ share: number; stop(): void }>();

function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const fileStem = (): string => stories.value.map(({ scenario }) => scenario.id).join("-vs-");

export function savePicture(): void {
  pause();
  const panes = stories.value.flatMap((story) => onScreen.get(story) ?? []);
  if (panes.length === 0) return;
  const { clientWidth, clientHeight } = panes[0]!.canvas;
  const name = `${fileStem()}-tick-${wholeTick.value}.png`;
  pictureOf(
    panes.map(({ stage }) => stage),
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
  // Stages of its own, so that the page can be used meanwhile.
  const stages: Stage[] = [];
  try {
    for (const story of stories.value) {
      const stage = new Stage(story);
      const shown = onScreen.get(story)?.stage;
      if (shown) stage.rig.copy(shown.rig);
      stages.push(stage);
    }
    const video = await videoOf(stages, view.value, pace.value, controller.signal, onProgress);
    if (video) download(video, name);
  } catch (error) {
    report(error);
  } finally {
    recording.value = undefined;
    for (const stage of stages) stage.dispose();
  }
}
