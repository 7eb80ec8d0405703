// The judges of a harness refinement. Each compares a revision's episodes only with those of the harness before it, on
// the same seeds.
import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Model } from "../../../agents/llm/model.js";
import { writing } from "../../../scenarios/disk/errors.js";
import { writeAtomically } from "../../../scenarios/disk/write.js";
import { fileNameOf } from "../../../server/disk/names.js";
import { textOf } from "../../../server/formats/replay-text.js";
import { Random } from "../../../sim/random.js";
import { ownInstructions } from "../../analyst/secrets.js";
import { readPreferences } from "../../preferences.js";
import { askFor } from "../ask.js";
import type { TrialResult } from "../trial.js";
import { compareScores, harnessScoresOf, type JudgeVerdict } from "./record.js";

const SIDES = ["previous", "revision"] as const;
const STEPS_SHOWN = 120;
const MAX_REASON_LENGTH = 300;
const PAIRS_FOR_PEOPLE = 5;

/** One task's episodes under the previous and the revised harness, both with traces. */
export type EpisodePair = { readonly task: string } & Readonly<Record<(typeof SIDES)[number], TrialResult>>;

/** The pairs of replays in the folder that people have yet to mark. */
export interface Unjudged {
  readonly folder: string;
  readonly pairs: readonly (readonly string[])[];
}

export type Judge = (pairs: readonly EpisodePair[], iteration: number) => Promise<JudgeVerdict[] | Unjudged>;

/** The share of the decided pairs that the revision won, or 0 if none was decided. */
export function winRateOf(verdicts: readonly JudgeVerdict[]): number {
  const [losses, wins] = SIDES.map((side) => verdicts.filter(({ better }) => better === side).length);
  return wins! / (wins! + losses! || 1);
}

export const pairedJudge: Judge = async (pairs) =>
  pairs.map(({ task, previous, revision }) => {
    const lead = compareScores(harnessScoresOf([revision]), harnessScoresOf([previous]));
    return { task, better: lead > 0 ? "revision" : lead < 0 ? "previous" : "tie" };
  });

const isSame = ({ previous, revision }: EpisodePair): boolean => previous.result.hash === revision.result.hash;

/** Varies which episode is shown first, so that a judge's bias for one position favours neither harness. */
const orderOf = ({ task }: EpisodePair, iteration: number) => Random.of("sides", task, iteration).shuffled(SIDES);

const JUDGING = `Two teams of agents, A and B, played the same task in a house. Say which did better: first by how much of the task it did, then by how well it cooperated and how little it wasted.
Reply in JSON alone: {"better": "A", "B" or "tie", "reason": a sentence, "cite": {"team": "A" or "B", "step": the number of a step that shows it, "command": what was given at that step}}`;

const replySchema = z.object({
  better: z.enum(["A", "B", "tie"]),
  reason: z.string().optional(),
  cite: z.object({ team: z.enum(["A", "B"]), step: z.int(), command: z.string() }).optional(),
});

function accountOf(label: string, tried: TrialResult): string {
  const { success, progress, ticks, messages, tokens } = harnessScoresOf([tried]);
  const steps = tried.trace!.replay.decisions.flatMap(({ tick, agent, command }, step) =>
    command === "Continue[]" ? [] : JSON.stringify({ step, tick, agent, command }),
  );
  const more = steps.length > STEPS_SHOWN ? [`…and ${steps.length - STEPS_SHOWN} more`] : [];
  const outcome = JSON.stringify({ success: success === 1, progress, ticks, messages, tokens });
  return [`Team ${label}: ${outcome}`, ...steps.slice(0, STEPS_SHOWN), ...more].join("\n");
}

export function modelJudge(model: Model): Judge {
  const verdictOn = async (pair: EpisodePair, iteration: number): Promise<JudgeVerdict> => {
    const { task } = pair;
    if (isSame(pair)) return { task, better: "tie" };
    const order = orderOf(pair, iteration);
    const sides = { A: order[0]!, B: order[1]! };
    const accounts = Object.entries(sides).map(([label, side]) => accountOf(label, pair[side]));
    const { scenario } = pair.previous.trace!.replay;
    const told = [scenario.instruction, ...ownInstructions(scenario)].join("\n");
    const user = [`The task: ${JSON.stringify(told)}`, ...accounts].join("\n\n");
    const reply = await askFor(replySchema, model, { system: JUDGING, user, seed: iteration });
    if (reply?.better === "tie") return { task, better: "tie" };
    const cite = reply?.cite;
    const isBorneOut =
      cite && pair[sides[cite.team]].trace!.replay.decisions[cite.step]?.command === cite.command.trim();
    if (!isBorneOut) return { task, better: "dropped" };
    return { task, better: sides[reply.better], reason: reply.reason?.slice(0, MAX_REASON_LENGTH) };
  };
  return (pairs, iteration) => Promise.all(pairs.map((pair) => verdictOn(pair, iteration)));
}

/** A judge that saves the first few differing pairs for people to mark in the viewer, and gives verdicts once all are marked. */
export function peopleJudge(folderOf: (iteration: number) => string): Judge {
  return async (pairs, iteration) => {
    const folder = folderOf(iteration);
    writing(folder, () => mkdirSync(folder, { recursive: true }));
    const shown = pairs
      .filter((pair) => !isSame(pair))
      .slice(0, PAIRS_FOR_PEOPLE)
      .map((pair) => {
        const order = orderOf(pair, iteration);
        const names = ["a", "b"].map((label) => `${fileNameOf(pair.task)}-${label}.json`);
        names.forEach((name, place) => {
          // An existing replay is never overwritten, since someone may already have marked it.
          if (!existsSync(join(folder, name)))
            writeAtomically(join(folder, name), textOf(pair[order[place]!].trace!.replay));
        });
        return { task: pair.task, order, names };
      });
    const { preferences } = readPreferences(folder);
    const marks = shown.map(({ names }) =>
      preferences.find(({ better, worse }) => [better, worse].every((file) => names.includes(basename(file)))),
    );
    const unmarked = shown.filter((_, index) => !marks[index]).map(({ names }) => names);
    if (unmarked.length > 0) return { folder, pairs: unmarked };
    return shown.map(({ task, order, names }, index) => {
      const { better, isTie } = marks[index]!;
      return { task, better: isTie ? "tie" : order[names.indexOf(basename(better))]! };
    });
  };
}
