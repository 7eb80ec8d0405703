// The training screen's state, and the polling that keeps it up to date.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Axis, Curves, Point } from "../../server/viewer/curves.js";
import type { Checkpoint, Entry, Training, TrainingListing } from "../../server/viewer/listing.js";
import { readCheckpoint, readCurves, readTrainings } from "../api/http.js";
import { CURVE_COLOURS } from "../common/server-constants.js";
import { AXES } from "./training-metrics.js";

const POLL_MS = 2000;
export const MAX_SHOWN = CURVE_COLOURS.length;

export interface ShownTraining extends Curves {
  readonly name: string;
  readonly colour: string;
}

export interface SelectedCheckpoint {
  readonly training: ShownTraining;
  readonly point: Point;
}

interface CheckpointReplays extends Checkpoint {
  readonly entries: readonly Entry[];
  readonly compared?: { readonly iteration: number; readonly entries: readonly Entry[] };
}

export const folder = signal<TrainingListing>();
export const problems = signal<readonly string[]>([]);
export const axis = signal<Axis>("seconds");
/** The trainings that the user ticked. While it is undefined, the most recently changed ones are shown. */
const chosen = signal<readonly string[]>();
/** The selected checkpoint. Without an iteration, the selection follows the latest checkpoint. */
export const picked = signal<{ name?: string; iteration?: number }>({});
/** The iteration with which Compare pairs the selected checkpoint's replays. */
export const baseline = signal(0);
/** The selected checkpoint's replays, and those of the checkpoint that it is compared with. */
export const replays = signal<CheckpointReplays>();
const loaded = signal<ReadonlyMap<string, { training: Training; curves: Curves }>>(new Map());

export const shownNames = computed(() => {
  const trainings = folder.value?.trainings ?? [];
  const latest = trainings.toSorted((a, b) => b.changed - a.changed).slice(0, MAX_SHOWN);
  const names = trainings.filter((each) => latest.includes(each)).map(({ name }) => name);
  return chosen.value?.filter((wanted) => trainings.some(({ name }) => name === wanted)).slice(0, MAX_SHOWN) ?? names;
});

export const shown = computed(() => {
  const { trainings = [] } = folder.value ?? {};
  return shownNames.value.flatMap((name, place): ShownTraining[] => {
    const { curves } = loaded.value.get(name) ?? {};
    // If there are enough colours, a training keeps its colour when others are ticked or unticked.
    const index = trainings.length > MAX_SHOWN ? place : trainings.findIndex((each) => each.name === name);
    return curves ? [{ ...curves, name, colour: CURVE_COLOURS[index]! }] : [];
  });
});

export const checkpoint = computed((): SelectedCheckpoint | undefined => {
  const validated = shown.value.filter(({ validations }) => validations.length > 0);
  const training = validated.find(({ name }) => name === picked.value.name) ?? validated[0];
  if (!training) return undefined;
  const { name = training.name, iteration } = picked.value;
  const point = training.validations.find((each) => name === training.name && each.iteration === iteration);
  return { training, point: point ?? training.validations.at(-1)! };
});

/** The checkpoint that the selected one is compared with, if its training has another. */
export const comparedPoint = computed((): Point | undefined => {
  const others = checkpoint.value?.training.validations.filter((point) => point !== checkpoint.value?.point);
  return others?.find(({ iteration }) => iteration === baseline.value) ?? others?.[0];
});

export function toggle(name: string): void {
  const names = shownNames.value;
  chosen.value = names.includes(name) ? names.filter((other) => other !== name) : [...names, name];
}

export function describeTraining(fields: URLSearchParams): void {
  for (const name of chosen.value ?? []) fields.append("training", name);
  if (axis.value !== "seconds") fields.set("x", axis.value);
  const { name, iteration } = picked.value;
  if (name !== undefined) fields.set("of", name);
  if (iteration !== undefined) fields.set("checkpoint", String(iteration));
}

export function followTraining(fields: URLSearchParams): void {
  chosen.value = fields.has("training") ? [...new Set(fields.getAll("training"))] : undefined;
  axis.value = (Object.keys(AXES) as Axis[]).find((name) => name === fields.get("x")) ?? "seconds";
  const iteration = /^\d+$/.test(fields.get("checkpoint") ?? "") ? Number(fields.get("checkpoint")) : undefined;
  picked.value = { name: fields.get("of") ?? undefined, iteration };
}

/** Compares by value. Signals are set only on a change, so that polling does not redraw a finished training. */
const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

async function refresh(): Promise<void> {
  const found: string[] = [];
  const note = (error: Error): undefined => void found.push(error.message);
  const listing = await readTrainings().catch(note);
  if (listing) {
    found.push(...listing.problems);
    if (differs(listing, folder.value)) folder.value = listing;
    const stale = listing.trainings.filter(
      (each) => shownNames.value.includes(each.name) && differs(each, loaded.value.get(each.name)?.training),
    );
    const fresh = await Promise.all(stale.map(({ name }) => readCurves(name).catch(note)));
    batch(() => {
      for (const [index, curves] of fresh.entries()) {
        const training = stale[index]!;
        if (curves) loaded.value = new Map(loaded.value).set(training.name, { training, curves });
      }
    });
    if (checkpoint.value) {
      const [{ name }, { iteration }] = [checkpoint.value.training, checkpoint.value.point];
      const read = async (at: number) => {
        const { entries = [], problems = [] } = (await readCheckpoint(name, at).catch(note)) ?? {};
        found.push(...problems);
        return { iteration: at, entries };
      };
      const other = comparedPoint.value;
      const latest = { name, ...(await read(iteration)), compared: other && (await read(other.iteration)) };
      if (differs(latest, replays.value)) replays.value = latest;
    }
  }
  if (differs(found, problems.value)) problems.value = found;
}

let pending = Promise.resolve();

/** Polls the server, and refreshes at once when the selection changes. Returns a function that stops it. */
export function startPolling(): () => void {
  return effect(() => {
    void [chosen.value, picked.value, baseline.value];
    let isWanted = true;
    let timer = 0;
    const poll = (): void => {
      // Refreshes run one at a time, so that an old response never replaces a newer one.
      pending = pending.then(async () => {
        if (isWanted && !(document.hidden && folder.value)) await refresh();
        if (isWanted) timer = window.setTimeout(poll, POLL_MS);
      });
    };
    poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  });
}
