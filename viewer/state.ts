// All that the page remembers, and the ways to change it.
import { batch, computed, signal } from "@preact/signals";
import type { Listing } from "../server/viewer/listing.js";
import { clamp } from "../sim/math.js";
import type { RecordedDecision } from "../sim/replay/format.js";
import { TABS } from "./agreed.js";
import { fileNameOf, readAnalysed, readText } from "./library.js";
import type { Theme } from "./palette.js";
import type { CameraMode } from "./scene/rig.js";
import type { View } from "./scene/stage.js";
import { advance, lastTickOf, type Pace } from "./story/clock.js";
import { indexAt } from "./story/history.js";
import { readReplay } from "./story/read.js";
import { Story } from "./story/story.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** After a longer gap between frames, such as a hidden tab, playback goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.5;

export interface Opened {
  readonly key: string;
  readonly story: Story;
}

export const listing = signal<Listing>();
/** Empty while the table of episodes is shown, and two when they are compared. */
export const opened = signal<readonly Opened[]>([]);
/** While nothing is open, the lobby or the person's own seat is shown in place of the table. */
export const isLive = signal(false);
/** While nothing is open, a folder that holds trainings shows their curves, unless the table was asked for. */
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
/** The episode, and the agent in it, that the panels are about. */
export const side = signal(0);
export const chosenAgent = signal(0);
export const knows = signal(false);
export const tab = signal<(typeof TABS)[number]>("why");
export const theme = signal<Theme>("dark");
export const isHelpShown = signal(false);
/** Only the scene is shown, for a picture or a slide. */
export const isBare = signal(false);
/** Goes up to have every camera frame its house again. */
export const reframings = signal(0);

export const stories = computed(() => opened.value.map(({ story }) => story));
export const story = computed(() => stories.value[side.value] ?? stories.value[0]!);
export const agent = computed(() => Math.min(chosenAgent.value, story.value.parts.length - 1));
/** Only a failure has a "why". */
export const tabs = computed(() =>
  TABS.filter((name) => (name === "why" ? story.value.hasFailed : name !== "analysis" || !story.value.review.isEmpty)),
);
export const shownTab = computed(() => (tabs.value.includes(tab.value) ? tab.value : "talk"));
export const lastTick = computed(() => lastTickOf(stories.value));
export const wholeTick = computed(() => Math.floor(tick.value));
export const isHolding = computed(() => hold.value > 0);
export const pace = computed((): Pace => ({ speed: speed.value, pausesOnTalk: pausesOnTalk.value }));
export const view = computed(
  (): View => ({
    tick: tick.value,
    camera: camera.value,
    agent: chosenAgent.value,
    knows: knows.value,
    theme: theme.value,
  }),
);

export function report(error: unknown): void {
  problem.value = error instanceof Error ? error.message : String(error);
}

export async function readSaved(key: string): Promise<Opened> {
  const replay = readReplay(await readText(key), fileNameOf(key));
  return { key, story: new Story(replay, { analysed: await readAnalysed(key) }) };
}

let latestRequest = 0;

/** Shows these episodes, or with none the table. If one cannot be read, what is open stays open. */
export async function open(
  keys: readonly string[],
  load: (key: string) => Promise<Opened>,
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
      tick.value = episodes[0]?.story.isRunning ? episodes[0].story.ticks : 0;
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
    const seconds = Math.min((now - before) / 1000, LONGEST_FRAME_SECONDS);
    const next = advance(stories.value, { tick: tick.value, hold: hold.value }, seconds, pace.value);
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

/** Puts more of a running episode in place of what is open. Whoever had seen all of it is shown the rest. */
export function extend(key: string, longer: Story): void {
  const isFollowing = !isPlaying.value && tick.value >= lastTick.value;
  opened.value = opened.value.map((each) => (each.key === key ? { key, story: longer } : each));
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

/** Goes to the entry after or before the present tick. */
export function stepThrough(entries: readonly { tick: number }[], direction: 1 | -1): void {
  const next = entries[direction > 0 ? indexAt(entries, wholeTick.value) + 1 : indexAt(entries, wholeTick.value - 1)];
  if (next) goTo(next.tick);
}

/** Visits every decision of every agent in turn, those on the same tick too. */
export function stepDecision(direction: 1 | -1): void {
  const { replay, parts } = story.value;
  const { decisions } = replay;
  const [first, last] = [indexAt(decisions, wholeTick.value - 1) + 1, indexAt(decisions, wholeTick.value)];
  const here = decisions.slice(first, last + 1).findIndex((each) => each.agent === parts[agent.value]!.name);
  const beyond = direction > 0 ? last + 1 : first - 1;
  const next: RecordedDecision | undefined = decisions[here < 0 ? beyond : first + here + direction];
  if (next) showDecision(story.value.agentIndex(next.agent), next.tick);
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

export function chooseCamera(mode: CameraMode): void {
  batch(() => {
    camera.value = mode;
    reframings.value++;
  });
}

export function showKnowledge(isOn: boolean): void {
  batch(() => {
    knows.value = isOn;
    if (isOn) tab.value = "knowledge";
  });
}
