// The file beside a replay that holds its later analysis: diagnoses, each step's credit, and DARS's graph.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { z } from "zod";
import { writeAtomically } from "../../scenarios/disk/write.js";
import { InputError, InvalidDocument, parseWith } from "../../sim/errors.js";
import type { Replay } from "../../sim/replay/format.js";
import { checkFormat } from "../../sim/validation/define.js";
import { readDocument } from "../disk/files.js";
import { REPLAY_ENDING } from "./replay-files.js";

const ANALYSIS_FORMAT = "cohabit-analysis";
const ANALYSIS_VERSION = 1;
/** The extension is not .json, so that nothing that lists replays mistakes the file for one. */
export const ANALYSIS_ENDING = ".analysis";
const MAX_BYTES = 16_000_000;
const MAX_NODES = 2000;

const index = z.int().min(0);
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();

const partsSchema = z.object({
  diagnoses: z
    .object({
      analyst: z.string(),
      /** `step` is an index into the replay's decisions. */
      claims: listOf(z.object({ class: z.string(), step: index, evidence: z.string() })),
      /** How many further claims were dropped because the replay did not support them. */
      dropped: index,
    })
    .optional(),
  credit: z
    .object({
      method: z.string(),
      steps: listOf(z.object({ decision: index, reward: z.number(), advantage: z.number() })),
    })
    .optional(),
  /** DARS's graph. Nodes are referred to by index, and start as unestablished. An edge starts at a prerequisite. */
  graph: z
    .object({
      nodes: z.array(z.string()).max(MAX_NODES).readonly(),
      edges: listOf(z.tuple([index, index]).readonly()),
      changes: listOf(z.object({ tick: index, node: index, state: z.enum(["unestablished", "verified", "broken"]) })),
      potential: listOf(z.object({ tick: index, value: z.number() })),
    })
    .optional(),
});

export type Analysis = z.output<typeof partsSchema>;

/** The path of a replay's analysis. For a symbolic link, it lies beside the link's target. */
export function analysisFileOf(replayFile: string): string {
  const isLink = existsSync(replayFile) && lstatSync(replayFile).isSymbolicLink();
  return `${(isLink ? realpathSync(replayFile) : replayFile).replace(REPLAY_ENDING, "")}${ANALYSIS_ENDING}`;
}

function parseParts(data: unknown, { decisions }: Replay): Analysis {
  const parts = parseWith(partsSchema, data);
  const { diagnoses, credit, graph } = parts;
  const requireBelow = (limit: number, part: keyof Analysis, what: string, indices: readonly number[] = []): void => {
    const stray = indices.find((value) => value >= limit);
    if (stray !== undefined) throw new InvalidDocument([{ path: [part], message: `There is no ${what} ${stray}.` }]);
  };
  const diagnosed = diagnoses?.claims.map(({ step }) => step);
  const credited = credit?.steps.map(({ decision }) => decision);
  const linked = graph && [...graph.edges.flat(), ...graph.changes.map(({ node }) => node)];
  requireBelow(decisions.length, "diagnoses", "decision", diagnosed);
  requireBelow(decisions.length, "credit", "decision", credited);
  requireBelow(graph?.nodes.length ?? 0, "graph", "node", linked);
  return parts;
}

/** Reads a replay's analysis. Throws an InputError if the file is damaged, or belongs to another episode. */
export function readAnalysis(file: string, replay: Replay): Analysis {
  const check = (data: unknown): Analysis => {
    checkFormat(data, ANALYSIS_FORMAT, ANALYSIS_VERSION);
    if ((data as { hash?: unknown }).hash !== replay.result.hash) {
      throw new InputError("It is of another episode than the replay beside it. Run cohabit why again, or delete it.");
    }
    return parseParts(data, replay);
  };
  return readDocument(file, check, MAX_BYTES);
}

/** The parts of an existing file to keep: none if it is stale or damaged. Throws for a foreign or newer format. */
function partsToKeep(file: string, replay: Replay): Analysis {
  if (!existsSync(file)) return {};
  const unlessDamaged = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
  if (unlessDamaged(() => readDocument(file, () => true, MAX_BYTES))) {
    readDocument(file, (data) => checkFormat(data, ANALYSIS_FORMAT, ANALYSIS_VERSION), MAX_BYTES);
  }
  return unlessDamaged(() => readAnalysis(file, replay)) ?? {};
}

/** Writes these parts beside the replay, and keeps the others that are there. */
export function writeAnalysis(replayFile: string, replay: Replay, parts: Analysis): void {
  const file = analysisFileOf(replayFile);
  const given = Object.entries(parseParts(parts, replay)).filter(([, part]) => part !== undefined);
  const head = { format: ANALYSIS_FORMAT, version: ANALYSIS_VERSION, hash: replay.result.hash };
  const whole = { ...head, ...partsToKeep(file, replay), ...Object.fromEntries(given) };
  writeAtomically(file, `${JSON.stringify(whole)}\n`, { flag: "folder" });
}
