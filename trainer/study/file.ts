// A study as its YAML file gives it: rows to train or play, seeds, and evaluations.

import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { z } from "zod";
import { shippedHarness } from "../../agents/harness/shipped.js";
import { findFamily } from "../../scenarios/families.js";
import { readDocument } from "../../server/disk/files.js";
import { expandHome } from "../../server/disk/home-path.js";
import { SHIPPED_NETWORKS } from "../../server/formats/agent-names.js";
import { pricesSchema } from "../../server/models/prices.js";
import { MODEL_FIELDS, type SeatRequest, seatRequestOf } from "../../server/team/team-file.js";
import { InputError, InvalidDocument, type Problem, parseWith, quote, suggestion } from "../../sim/errors.js";
import { type Conditions, conditionsSchema } from "../../sim/scenario/conditions.js";
import { checkFormat } from "../../sim/validation/define.js";
import type { Recipe } from "../core/recipe.js";
import { defaultMethod, findMethod } from "../methods/index.js";
import { findRecipe } from "../training/recipe.js";

const STUDY_FORMAT = "cohabit-study";
const STUDY_VERSION = 1;
const MAX_BYTES = 100_000;
const MAX_ROWS = 24;
const MAX_SEEDS = 100;
const MAX_EVALUATIONS = 24;

const text = z.string().trim().min(1).max(1000);
const name = z.string().trim().min(1).max(60);
const rollouts = z.int().min(0).max(1_000_000_000);
const texts = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(text, "Give a name, or a list of names.").min(1).max(100),
);

/** The settings that a study gives to every row, and that a row may override. */
const TERMS = {
  init: text.optional(),
  harness: text.optional(),
  laws: text.optional(),
  recipe: z.looseObject({}).optional(),
};

const fullRow = z.strictObject({
  name,
  baseline: name.optional(),
  method: text.optional(),
  episodes: rollouts.optional(),
  ...TERMS,
  from: texts.optional(),
  pool: text.optional(),
  agent: text.optional(),
  ...MODEL_FIELDS,
  partner: text.optional(),
  conditions: conditionsSchema.optional(),
});

const evaluation = z.strictObject({
  name,
  scenario: text.optional(),
  split: z.enum(["train", "val", "test"]).default("val"),
  episodes: z.int().min(1).max(10_000).optional(),
  repeats: z.int().min(1).max(100).default(3),
  harness: text.optional(),
  partner: text.optional(),
  routed: z.boolean().optional(),
  conditions: conditionsSchema.optional(),
});

const seeds = z.preprocess(
  (given) => (Number.isInteger(given) ? [...Array(Math.max(0, Math.min(Number(given), MAX_SEEDS + 1))).keys()] : given),
  z
    .array(z.int().min(0), "Give how many, as in 5, or a list, as in [0, 1, 2].")
    .min(1, "Give at least one seed.")
    .max(MAX_SEEDS, `Give at most ${MAX_SEEDS} seeds.`),
);

const studySchema = z.strictObject({
  format: z.literal(STUDY_FORMAT).optional(),
  version: z.literal(STUDY_VERSION).optional(),
  title: text.optional(),
  scenarios: texts,
  val: text.optional(),
  conditions: conditionsSchema.optional(),
  episodes: rollouts.optional(),
  prices: pricesSchema.optional(),
  ...TERMS,
  seeds,
  baseline: name.optional(),
  rows: z
    .array(z.preprocess((given) => (typeof given === "string" ? { name: given } : given), fullRow))
    .min(1)
    .max(MAX_ROWS),
  evaluations: z.array(evaluation).min(1).max(MAX_EVALUATIONS),
});

type StudyDocument = z.output<typeof studySchema>;

export interface StudyRow
  extends Omit<z.output<typeof fullRow>, "method" | "recipe" | "episodes" | keyof typeof MODEL_FIELDS> {
  /** For a row with an `agent`: its server, key and sampling. */
  readonly seat?: Partial<SeatRequest>;
  /** The complete recipe. A row with an `agent` has none, and is not trained. */
  readonly recipe?: Recipe;
  /** The recipe for going on with a training that an earlier version stored. */
  recipeAfter?(stored: object): Recipe;
  /** The budget, in rollouts. */
  readonly episodes: number;
}

export type Evaluation = z.output<typeof evaluation> & {
  readonly scenario: string;
  /** The study file's folder, in which `py:` modules and `lm:` folders are looked for. */
  readonly folder: string;
  /** `conditions` includes the study's. These are the evaluation's alone, which also override a row's. */
  readonly ownConditions?: Conditions;
};

/** A checked study. Its paths have been resolved against the study file's folder. */
export interface Study extends Pick<StudyDocument, "scenarios" | "val" | "conditions" | "seeds" | "prices"> {
  readonly title: string;
  readonly baseline: string;
  readonly rows: readonly StudyRow[];
  readonly evaluations: readonly Evaluation[];
}

const fault = (path: Problem["path"], message: string): Error => new InvalidDocument([{ path, message }]);

function requireDistinct(key: string, values: readonly (string | number)[]): void {
  // Some file systems do not tell capitals from small letters.
  const keys = values.map((value) => `${value}`.toLowerCase());
  const again = keys.findIndex((each, index) => keys.indexOf(each) < index);
  if (again >= 0) throw fault([key, again], `${quote(`${values[again]}`)} is here twice. Make them differ.`);
}

/**
 * Resolves paths against the study's folder. A name that is neither built in nor a file is left unchanged, so that the later
 * error quotes what the user wrote.
 */
function pathResolvers(folder: string) {
  const file = (path: string): string => resolve(folder, expandHome(path));
  const unless = (isBuiltIn: (given: string) => unknown) => (given: string) =>
    isBuiltIn(given) || !(existsSync(file(given)) || existsSync(given)) ? given : file(given);
  return {
    file,
    scenario: unless(findFamily),
    method: unless(findMethod),
    harness: unless(shippedHarness),
    init: (given: string) => (SHIPPED_NETWORKS.includes(given) ? given : file(given)),
    agent: (given: string) => given.replace(/^(onnx:|js:)(.+)/, (_, kind: string, path: string) => kind + file(path)),
  };
}

type PathResolvers = ReturnType<typeof pathResolvers>;

const optional = (given: string | undefined, place: (given: string) => string): string | undefined =>
  given === undefined ? undefined : place(given);

function recipeOf(study: StudyDocument, index: number, places: PathResolvers, stored?: object): Recipe {
  const row = study.rows[index]!;
  try {
    const recipe = findRecipe(
      places.method(row.method ?? row.name),
      {
        ...study.recipe,
        ...row.recipe,
        name: row.name,
      },
      stored,
    );
    const partners = Object.entries(recipe.partners).map(([agent, weight]) => [places.agent(agent), weight]);
    return { ...recipe, partners: Object.fromEntries(partners), teacher: optional(recipe.teacher, places.agent) };
  } catch (error) {
    if (!(error instanceof InvalidDocument))
      throw error instanceof InputError ? fault(["rows", index], error.message) : error;
    const isShared = (key: string): boolean => key in (study.recipe ?? {}) && !(key in (row.recipe ?? {}));
    throw new InvalidDocument(
      error.problems.map(({ path, message }) => ({
        path: [...(isShared(String(path[0])) ? [] : ["rows", index]), "recipe", ...path],
        message,
      })),
    );
  }
}

function rowOf(study: StudyDocument, index: number, places: PathResolvers): StudyRow {
  const row = study.rows[index]!;
  const { name, agent, episodes = study.episodes, init = study.init, harness = study.harness, laws = study.laws } = row;
  const terms = {
    name,
    baseline: row.baseline,
    harness: optional(harness, places.harness),
    laws: optional(laws, places.file),
    partner: optional(row.partner, places.agent),
    conditions: row.conditions,
  };
  if (agent !== undefined) {
    const idle = (["method", "recipe", "episodes", "init", "from", "pool"] as const).find((key) => row[key]);
    if (idle) throw fault(["rows", index, idle], "A row with an agent is not trained. Leave one of the two out.");
    const entry = { agent, url: row.url, keyEnv: row.keyEnv, sampling: row.sampling };
    const { url, keyEnv, sampling } = seatRequestOf(entry, ["rows", index], places.file("."));
    return { ...terms, agent: places.agent(agent), seat: { url, keyEnv, sampling }, episodes: 0 };
  }
  const unused = Object.keys(MODEL_FIELDS).find((key) => key in row);
  if (unused) throw fault(["rows", index, unused], "This is for a language model. Add agent: llm:MODEL.");
  if (episodes === undefined)
    throw fault(["rows", index], "Give the study or this row `episodes`, its training's budget, or name an `agent`.");
  if (row.partner !== undefined && study.evaluations.some(({ routed }) => routed))
    throw fault(["rows", index, "partner"], "The router sets every seat's harness, so a routed row has no partner.");
  // An untrained control row needs no method, so its name is free text.
  const isControl = row.episodes === 0 && row.method === undefined && !findMethod(name);
  const rows = isControl ? study.rows.with(index, { ...row, method: defaultMethod(false) }) : study.rows;
  const recipeAfter = (stored?: object): Recipe => recipeOf({ ...study, rows }, index, places, stored);
  const [from, pool] = [row.from?.map(places.file), optional(row.pool, places.file)];
  return { ...terms, recipe: recipeAfter(), recipeAfter, episodes, init: optional(init, places.init), from, pool };
}

/** Checks the contents of the study file at `path`. */
export function parseStudy(data: unknown, path: string): Study {
  checkFormat({ format: STUDY_FORMAT, ...(data as object) }, STUDY_FORMAT, STUDY_VERSION);
  const study = parseWith(studySchema, data);
  const names = study.rows.map((row) => row.name);
  const { title = parse(path).name, baseline = names[0]!, seeds, conditions, prices } = study;
  requireDistinct("rows", names);
  requireDistinct("seeds", seeds);
  requireDistinct(
    "evaluations",
    study.evaluations.map((each) => each.name),
  );
  const requireRow = (given: string, key: Problem["path"]): void => {
    if (names.includes(given)) return;
    throw fault(key, `No row has this name.${suggestion(given, names)} Choose from: ${names.join(", ")}.`);
  };
  requireRow(baseline, ["baseline"]);
  for (const [index, row] of study.rows.entries()) requireRow(row.baseline ?? baseline, ["rows", index, "baseline"]);
  const places = pathResolvers(dirname(path));
  const evaluations = study.evaluations.map((each, index) => {
    if (each.scenario === undefined && study.scenarios.length > 1) {
      throw fault(["evaluations", index], "The study trains on several scenarios. Name the one to evaluate on.");
    }
    if (each.routed && (each.harness ?? each.partner) !== undefined) {
      throw fault(
        ["evaluations", index, "routed"],
        "The router sets every seat's harness. Give no harness or partner.",
      );
    }
    return {
      ...each,
      folder: places.file("."),
      scenario: places.scenario(each.scenario ?? study.scenarios[0]!),
      harness: optional(each.harness, places.harness),
      partner: optional(each.partner, places.agent),
      ownConditions: each.conditions,
      conditions: { ...conditions, ...each.conditions },
    };
  });
  const rows = study.rows.map((_, index) => rowOf(study, index, places));
  const [scenarios, val] = [study.scenarios.map(places.scenario), optional(study.val, places.scenario)];
  return { title, scenarios, val, conditions, seeds, prices, baseline, rows, evaluations };
}

export const readStudy = (path: string): Study => readDocument(path, (data) => parseStudy(data, path), MAX_BYTES);
