// The app's state, as signals, and the actions that change it.

import { batch, computed, signal } from "@preact/signals";
import type { Listing } from "../../server/viewer/listing.js";
import { clamp } from "../../sim/math.js";
import type { RecordedDecision } from "../../sim/replay/format.js";
import { fileNameOf, readAnalysed, readText } from "../api/http.js";
import { indexAt } from "../common/lookup.js";
import type { ThemeName } from "../common/palette.js";
import { TABS } from "../common/server-constants.js";
import { advance, lastTickOf, type PlaybackSettings } from "../replay/playback-clock.js";
import { readReplay } from "../replay/read.js";
import { secretsOf } from "../replay/secrets.js";
import { ReplayTimeline } from "../replay/timeline.js";
import type { CameraMode, CameraPose } from "../scene/camera-rig.js";
import type { ViewOptions } from "../scene/renderer.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** One frame advances playback by at most this long, so that it does not jump after the tab was hidden. */
const MAX_FRAME_SECONDS = 0.5;

export interface OpenEpisode {
  readonly key: string;
  readonly timeline: ReplayTimeline;
}

export const listing = signal<Listing>();
/** The open episodes: none on other screens, one while watching, and two while comparing. */
export const opened = signal<readonly OpenEpisode[]>([]);
/** With no episode open, whether to show the lobby or the play screen instead of the table of episodes. */
export const isLive = signal(false);
/** Whether the user asked for the table of episodes. If not, a folder with trainings shows their curves. */
export const wantsTable = signal(false);
export const hasTrainings = computed(() => Boolean(listing.value?.trainings));
export const isTraining = computed(
  () => hasTrainings.value && !wantsTable.value && !isLive.value && opened.value.length === 0,
);
export const invitation = signal<{ episode: string; seat: string }>();
export const problem = signal("");
export const isLoading = signal(true);

export const tick = signal(0);
export const hold = signal(0);
export const isPlaying = signal(false);
export const speed = signal(1);
export const pausesOnTalk = signal(true);
export const camera = signal<CameraMode>("top");
/** Which of the open episodes (0 or 1) the side panels describe. */
export const side = signal(0);
export const chosenAgent = signal(0);
export const knows = signal(false);
/** Whether the chosen agent's own view is shown beside the scene. */
export const showsOwnView = signal(false);
export const tab = signal<(typeof TABS)[number]>("why");
export const theme = signal<ThemeName>("dark");
export const isHelpShown = signal(false);
/** Whether to show the scene alone, for a picture or a slide. */
export const isBare = signal(false);
/** For each open episode, where the user has moved its camera, if at all. */
export const cameraPoses = signal<readonly (CameraPose | undefined)[]>([]);
/** A counter: incrementing it puts every camera at its pose, or else back to its default framing. */
export const cameraResets = signal(0);

export const timelines = computed(() => opened.value.map(({ timeline }) => timeline));
export const activeTimeline = computed(() => timelines.value[side.value] ?? timelines.value[0]!);
export const agent = computed(() => Math.min(chosenAgent.value, activeTimeline.value.agents.length - 1));
/** The tabs on offer. Some are left out if the episode gives them nothing to show. */
export const tabs = computed(() => {
  const { hasFailed, analysis, scenario } = activeTimeline.value;
  const isOffered: Partial<Record<string, boolean>> = {
    why: hasFailed,
    secrets:
      secretsOf(activeTimeline.value).length > 0 ||
      scenario.agents.some(({ instruction }) => instruction !== undefined),
    analysis: !analysis.isEmpty,
  };
  return TABS.filter((name) => isOffered[name] ?? true);
});
export const shownTab = computed(() => (tabs.value.includes(tab.value) ? tab.value : "talk"));
export const lastTick = computed(() => lastTickOf(timelines.value));
export const wholeTick = computed(() => Math.floor(tick.value));
export const isHolding = computed(() => hold.value > 0);
export const pace = computed((): PlaybackSettings => ({ speed: speed.value, pausesOnTalk: pausesOnTalk.value }));
export const view = computed(
  (): ViewOptions => ({
    tick: tick.value,
    camera: camera.value,
    agent: chosenAgent.value,
    knows: knows.value,
    theme: theme.value,
  }),
);

export function toggleOwnView(): void {
  showsOwnView.value = !showsOwnView.value;
}

export function report(error: unknown): void {
  problem.value = error instanceof Error ? error.message : String(error);
}

export async function readSaved(key: string): Promise<OpenEpisode> {
  const replay = readReplay(await readText(key), fileNameOf(key));
  return { key, timeline: new ReplayTimeline(replay, { analysed: await readAnalysed(key) }) };
}

let latestRequest = 0;

/** Opens episodes by key or, given none, closes them. If one cannot be read, nothing changes. */
export async function open(
  keys: readonly string[],
  load: (key: string) => Promise<OpenEpisode>,
  then: () => void,
): Promise<void> {
  const request = ++latestRequest;
  const read = async (key: string) => opened.value.find((each) => each.key === key) ?? load(key);
  isLoading.value = true;
  try {
    const episodes = await Promise.all([...new Set(keys)].slice(0, 2).map(read));
    if (request !== latestRequest) return;
    batch(() => {
      pause();
      opened.value = episodes;
      side.value = 0;
      chooseCamera(camera.value);
      tick.value = episodes[0]?.timeline.isRunning ? episodes[0].timeline.ticks : 0;
      problem.value = "";
      then();
    });
  } catch (error) {
    if (request === latestRequest) report(error);
  } finally {
    if (request === latestRequest) isLoading.value = false;
  }
}

export function seek(to: number): void {
  batch(() => {
    tick.value = clamp(to, 0, lastTick.value);
    hold.value = 0;
  });
}

let frameRequest = 0;

export function pause(): void {
  cancelAnimationFrame(frameRequest);
  isPlaying.value = false;
  seek(wholeTick.value);
}

function play(): void {
  if (tick.value >= lastTick.value) seek(0);
  isPlaying.value = true;
  let before = performance.now();
  const frame = (): void => {
    const now = performance.now();
    const seconds = Math.min((now - before) / 1000, MAX_FRAME_SECONDS);
    const next = advance(timelines.value, { tick: tick.value, hold: hold.value }, seconds, pace.value);
    before = now;
    batch(() => {
      tick.value = next.tick;
      hold.value = next.hold;
    });
    if (next.tick >= lastTick.value && next.hold === 0) pause();
    else frameRequest = requestAnimationFrame(frame);
  };
  frameRequest = requestAnimationFrame(frame);
}

/** Replaces a running episode with a longer recording of it. If playback had reached the end, it plays on. */
export function extend(key: string, longer: ReplayTimeline): void {
  const isFollowing = !isPlaying.value && tick.value >= lastTick.value;
  opened.value = opened.value.map((each) => (each.key === key ? { key, timeline: longer } : each));
  if (isFollowing && tick.value < lastTick.value) play();
}

export function togglePlay(): void {
  if (isPlaying.value) pause();
  else play();
}

export function goTo(to: number): void {
  pause();
  seek(to);
}

/** Seeks to the entry after or before the current tick. */
export function stepThrough(entries: readonly { tick: number }[], direction: 1 | -1): void {
  const next = entries[direction > 0 ? indexAt(entries, wholeTick.value) + 1 : indexAt(entries, wholeTick.value - 1)];
  if (next) goTo(next.tick);
}

/** Seeks to the next or previous decision of any agent, including others on the same tick. */
export function stepDecision(direction: 1 | -1): void {
  const { replay, agents } = activeTimeline.value;
  const { decisions } = replay;
  const [first, last] = [indexAt(decisions, wholeTick.value - 1) + 1, indexAt(decisions, wholeTick.value)];
  const here = decisions.slice(first, last + 1).findIndex((each) => each.agent === agents[agent.value]!.name);
  const beyond = direction > 0 ? last + 1 : first - 1;
  const next: RecordedDecision | undefined = decisions[here < 0 ? beyond : first + here + direction];
  if (next) showDecision(activeTimeline.value.agentIndex(next.agent), next.tick);
}

export function showDecision(who: number, at: number): void {
  batch(() => {
    goTo(at);
    chosenAgent.value = who;
    tab.value = "decision";
  });
}

export function changeSpeed(direction: 1 | -1): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + direction] ?? speed.value;
}

export function chooseCamera(mode: CameraMode, poses: readonly (CameraPose | undefined)[] = []): void {
  batch(() => {
    camera.value = mode;
    cameraPoses.value = poses;
    cameraResets.value++;
  });
}

export function notePose(pane: number, pose: CameraPose | undefined): void {
  cameraPoses.value = opened.value.map((_, index) => (index === pane ? pose : cameraPoses.value[index]));
}

export function showKnowledge(isOn: boolean): void {
  batch(() => {
    knows.value = isOn;
    if (isOn) tab.value = "knowledge";
  });
}
