// What the training page remembers, and how it keeps up with the folder.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Axis, Curves, Point } from "../../server/viewer/curves.js";
import type { Entry, Training, TrainingListing } from "../../server/viewer/listing.js";
import { CURVE_COLOURS } from "../agreed.js";
import { readCheckpoint, readCurves, readTrainings } from "../library.js";
import { AXES } from "./measures.js";

const POLL_MS = 2000;
export const MOST_SHOWN = CURVE_COLOURS.length;

export interface Shown extends Curves {
  readonly name: string;
  readonly colour: string;
}

export interface Checkpoint {
  readonly training: Shown;
  readonly point: Point;
}

export const folder = signal<TrainingListing>();
export const faults = signal<readonly string[]>([]);
export const axis = signal<Axis>("seconds");
/** Undefined until the person chooses: those that changed last are shown. */
const chosen = signal<readonly string[]>();
/** Without an iteration it is the latest, and moves on with training. */
export const picked = signal<{ name?: string; iteration?: number }>({});
/** The iteration whose replay of the same task is put beside the picked one's. */
export const baseline = signal(0);
export const replays = signal<{ name: string; iteration: number; entries: readonly Entry[] }>();
const loaded = signal<ReadonlyMap<string, { training: Training; curves: Curves }>>(new Map());

export const shownNames = computed(() => {
  const trainings = folder.value?.trainings ?? [];
  const latest = trainings.toSorted((a, b) => b.changed - a.changed).slice(0, MOST_SHOWN);
  const names = trainings.filter((each) => latest.includes(each)).map(({ name }) => name);
  return chosen.value?.filter((wanted) => trainings.some(({ name }) => name === wanted)).slice(0, MOST_SHOWN) ?? names;
});

export const shown = computed(() => {
  const { trainings = [] } = folder.value ?? {};
  return shownNames.value.flatMap((name, place): Shown[] => {
    const { curves } = loaded.value.get(name) ?? {};
    // Where there are colours enough, a training keeps its own as others come and go.
    const index = trainings.length > MOST_SHOWN ? place : trainings.findIndex((each) => each.name === name);
    return curves ? [{ ...curves, name, colour: CURVE_COLOURS[index]! }] : [];
  });
});

export const checkpoint = computed((): Checkpoint | undefined => {
  const validated = shown.value.filter(({ validations }) => validations.length > 0);
  const training = validated.find(({ name }) => name === picked.value.name) ?? validated[0];
  if (!training) return undefined;
  const { name = training.name, iteration } = picked.value;
  const point = training.validations.find((each) => name === training.name && each.iteration === iteration);
  return { training, point: point ?? training.validations.at(-1)! };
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

/** A signal is set only when there is news, so that a finished training is not drawn again. */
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
      const { entries = [], problems = [] } = (await readCheckpoint(name, iteration).catch(note)) ?? {};
      found.push(...problems);
      if (differs({ name, iteration, entries }, replays.value)) replays.value = { name, iteration, entries };
    }
  }
  if (differs(found, faults.value)) faults.value = found;
}

let underWay = Promise.resolve();

/** Refreshes at once when the person chooses something, and otherwise now and then. Returns the way to stop. */
export function keepUp(): () => void {
  return effect(() => {
    void [chosen.value, picked.value];
    let isWanted = true;
    let timer = 0;
    const poll = (): void => {
      // One at a time, so that an old answer never replaces a newer one.
      underWay = underWay.then(async () => {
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
