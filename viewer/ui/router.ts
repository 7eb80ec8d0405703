// The address always describes what is on screen, so any moment can be bookmarked or sent.
import { effect } from "@preact/signals";
import { hashOf, host, lacksToken, takeSecrets } from "../api/credentials.js";
import { readListing, registerFile } from "../api/http.js";
import { ANALYSIS_ENDING, CAMERAS, TABS } from "../common/server-constants.js";
import { isSeatedIn, resumeSeat } from "../live/player-session.js";
import { episodeOf, watch } from "../live/spectating.js";
import type { CameraPose } from "../scene/camera-rig.js";
import * as state from "../state/app.js";
import { describeTraining, followTraining } from "../state/training.js";

/** The address is updated after this delay, because browsers limit how often it may change. */
const DEBOUNCE_MS = 200;

export function currentLink(): string {
  const fields = new URLSearchParams(state.opened.value.map(({ key }) => ["episode", key]));
  const add = (name: string, value: string | number, defaultValue: string | number): void => {
    if (value !== defaultValue) fields.set(name, String(value));
  };
  if (fields.size > 0) {
    if (!state.activeTimeline.value.isRunning) add("tick", state.wholeTick.value, 0);
    add("camera", state.camera.value, "top");
    for (const pose of state.cameraPoses.value) fields.append("pose", pose?.join() ?? "");
    add("side", state.side.value, 0);
    add(
      "agent",
      state.activeTimeline.value.agents[state.agent.value]!.name,
      state.activeTimeline.value.agents[0]!.name,
    );
    add("knows", Number(state.knows.value), 0);
    add("eyes", Number(state.showsOwnView.value), 0);
    add("tab", state.tab.value, "why");
    add("bare", Number(state.isBare.value), 0);
  } else if (state.isLive.value) {
    fields.set("live", "");
    add("join", state.invitation.value?.episode ?? "", "");
    add("seat", state.invitation.value?.seat ?? "", "");
  } else if (state.isTraining.value) describeTraining(fields);
  else if (state.hasTrainings.value) fields.set("table", "1");
  add("theme", state.theme.value, "dark");
  return hashOf(fields);
}

function parsePose(text: string): CameraPose | undefined {
  const numbers = text.split(",").map(Number.parseFloat);
  const [x = 0, z = 0, distance = 0, tilt = 0, turn = 0] = numbers;
  return numbers.length === 5 && numbers.every(Number.isFinite) ? [x, z, distance, tilt, turn] : undefined;
}

async function load(key: string): Promise<state.OpenEpisode> {
  const episode = host && episodeOf(key);
  if (!episode) return state.readSaved(key);
  if (isSeatedIn(episode)) throw new Error("You are playing this episode, so you cannot watch it from above.");
  return watch(episode);
}

/** Loads the list of episodes: once, or every time on a live server, which keeps saving new ones. */
async function refreshListing(): Promise<void> {
  if (host || !state.listing.value) state.listing.value = await readListing();
}

async function follow(address: string): Promise<void> {
  takeSecrets(address);
  if (lacksToken()) return;
  state.isLoading.value = true;
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  const isLive = host !== undefined && fields.has("live");
  // The lobby needs no listing, and listing a large folder would stall the server's running episodes.
  if (!isLive || fields.has("episode")) await refreshListing();
  resumeSeat();
  const entries = state.listing.value?.entries ?? [];
  const only = entries.length === 1 && !host && !state.hasTrainings.value ? [entries[0]!.key] : [];
  const keys = fields.has("episode") ? fields.getAll("episode") : only;
  state.theme.value = fields.get("theme") === "light" ? "light" : "dark";
  return state.open(keys, load, () => {
    const [episode, seat] = [fields.get("join"), fields.get("seat") ?? ""];
    state.isLive.value = isLive;
    state.invitation.value = episode ? { episode, seat } : undefined;
    state.wantsTable.value = fields.has("table");
    if (state.isTraining.value) followTraining(fields);
    if (keys.length === 0) return;
    if (fields.has("tick")) state.seek(Math.floor(Number(fields.get("tick"))) || 0);
    const mode = CAMERAS.find((each) => each === fields.get("camera")) ?? "top";
    state.chooseCamera(mode, fields.getAll("pose").slice(0, keys.length).map(parsePose));
    state.side.value = fields.get("side") === "1" && keys.length > 1 ? 1 : 0;
    state.chosenAgent.value = Math.max(0, state.activeTimeline.value.agentIndex(fields.get("agent")));
    state.knows.value = fields.get("knows") === "1";
    state.showsOwnView.value = fields.get("eyes") === "1";
    state.tab.value = TABS.find((name) => name === fields.get("tab")) ?? "why";
    state.isBare.value = fields.get("bare") === "1";
  });
}

/** Opens episodes as a new page in the history, so that Back returns. */
export function navigate(keys: readonly string[], { isLive = false, wantsTable = false } = {}): Promise<void> {
  const leaving = currentLink();
  return state.open(keys, load, () => {
    state.isLive.value = isLive;
    state.wantsTable.value = wantsTable;
    history.replaceState(null, "", leaving);
    history.pushState(null, "", currentLink());
  });
}

/** Opens saved episodes by key or, given none, the table of episodes. */
export function showSaved(keys: readonly string[] = []): Promise<void> {
  return refreshListing().then(() => navigate(keys, { wantsTable: true }), state.report);
}

/** Opens files that were dropped or picked. */
export function openFiles(given: readonly File[]): void {
  const files = given.filter(({ name }) => !name.endsWith(ANALYSIS_ENDING));
  const explain = (): void => {
    if (files.length < given.length)
      state.problem.value ||= "To see a replay's analysis, open the replay with cohabit view.";
  };
  if (files.length > 2) {
    state.report(
      `That is ${files.length} files. Open one, or two to compare; for more, give cohabit view their folder.`,
    );
  } else if (files.length > 0) navigate(files.map(registerFile)).then(explain);
  else explain();
}

export function followAddress(address = location.href): Promise<void> {
  return follow(address).catch((error) => {
    state.report(error);
    state.isLoading.value = false;
  });
}

export async function startLinking(): Promise<void> {
  await followAddress();
  let timer = 0;
  addEventListener("hashchange", ({ newURL }) => {
    clearTimeout(timer);
    // Uses the event's URL, because on a busy page the timer below may already have overwritten `location`.
    followAddress(newURL);
  });
  effect(() => {
    const link = currentLink();
    clearTimeout(timer);
    if (state.isLoading.value || lacksToken() || link === (location.hash || "#")) return;
    timer = window.setTimeout(() => history.replaceState(null, "", link), DEBOUNCE_MS);
  });
}
