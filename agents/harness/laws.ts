import { z } from "zod";
import { parseWith } from "../../sim/errors.js";
import { checkFormat } from "../../sim/validation/define.js";
import { type Condition, conditionSchema, type Tester } from "./condition.js";

const LAWS_FORMAT = "cohabit-laws";
const LAWS_VERSION = 1;
export const MAX_LAWS = 50;

const checkable = conditionSchema.refine((condition) => Object.keys(condition).length > 0, {
  error: "Name at least one fact, or leave this out.",
});

const fullLaw = z
  .strictObject({
    text: z.string().trim().min(1).max(500),
    /** The law is broken by choosing a command that matches this condition. */
    avoid: checkable.optional(),
    /** The law is broken if some option matches this condition and the chosen command does not. */
    prefer: checkable.optional(),
  })
  .refine(({ avoid, prefer }) => !(avoid && prefer), { error: "Give avoid or prefer, not both. Make it two laws." });

const law = z.preprocess((given, context) => {
  if (typeof given === "string") return { text: given };
  const [key = ""] = Object.keys(given ?? {});
  if (key.includes(" ")) {
    context.addIssue({ code: "custom", message: "YAML reads the colon in this law as a key. Put the law in quotes." });
  }
  return given;
}, fullLaw);

export const lawsSchema = z.array(law).max(MAX_LAWS);

export type Law = z.output<typeof fullLaw>;

const fileSchema = z.strictObject({
  format: z.literal(LAWS_FORMAT).optional(),
  version: z.literal(LAWS_VERSION).optional(),
  laws: lawsSchema,
});

/** Checks the contents of a laws file: `laws` with a list, or the list alone. */
export function parseLaws(data: unknown): Law[] {
  if (Array.isArray(data)) return parseWith(lawsSchema, data);
  checkFormat({ format: LAWS_FORMAT, ...(data as object) }, LAWS_FORMAT, LAWS_VERSION);
  return parseWith(fileSchema, data).laws;
}

export const isCheckable = ({ avoid, prefer }: Law): boolean => Boolean(avoid ?? prefer);

/** The indices of the laws that a decision kept or broke. A law counts only if the options allowed both. */
export function judge(
  laws: readonly Law[],
  chosen: Tester,
  candidates: readonly Tester[],
): { kept: number[]; broken: number[] } | undefined {
  const verdict = { kept: [] as number[], broken: [] as number[] };
  const isOnOffer = (condition: Condition): boolean => candidates.some((holds) => holds(condition));
  laws.forEach(({ avoid, prefer }, index) => {
    const condition = avoid ?? prefer;
    if (!condition) return;
    const isTaken = chosen(condition);
    if (isTaken || isOnOffer(condition)) verdict[isTaken === Boolean(prefer) ? "kept" : "broken"].push(index);
  });
  return verdict.kept.length + verdict.broken.length > 0 ? verdict : undefined;
}
