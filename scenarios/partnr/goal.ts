// PARTNR's goal logic in Cohabit's terms, index for index. It still names handles and PARTNR's room ids.
import { z } from "zod";
import { InvalidDocument, type Problem, quote } from "../../sim/errors.js";
import type { Goal, Proposition } from "../../sim/scenario/schema.js";

export type Logic = Pick<Goal, "propositions" | "dependencies" | "constraints">;

/** Python writes what is unset as null. */
export const orElse = <Schema extends z.ZodType>(schema: Schema, fallback: z.output<Schema>) =>
  schema.nullish().transform((value) => value ?? fallback);

/** A whole number, which PARTNR sometimes writes as text. */
export const whole = z.preprocess(
  (value) => (typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
  z.int().min(0),
);

const handles = z
  .array(z.string().normalize("NFKC").min(1).max(500))
  .min(1)
  .max(1000)
  .transform((list) => [...new Set(list)]);
const count = whole.pipe(z.int().min(1).max(1000));
const number = orElse(count, 1);
const same = orElse(z.boolean(), false);
const threshold = orElse(z.number().min(0.001).max(20), 0.5);
const index = whole;
const indices = z.array(index).max(200);

const call = <const Names extends string[], Shape extends z.ZodRawShape>(names: Names, args: Shape) =>
  z.object({ function_name: z.literal(names), args: z.object(args) });

const propositionSchema = z.discriminatedUnion("function_name", [
  call(["is_on_top", "is_inside"], {
    object_handles: handles,
    receptacle_handles: handles,
    number,
    is_same_receptacle: same,
  }),
  call(["is_in_room"], { object_handles: handles, room_ids: handles, number, is_same_room: same }),
  call(["is_next_to"], {
    entity_handles_a: handles,
    entity_handles_b: handles,
    number,
    is_same_b: same,
    l2_threshold: threshold,
  }),
  call(["is_clustered"], {
    "*args": z.array(handles).min(1).max(50),
    number: z.union([z.array(count), count]).nullish(),
    l2_threshold: threshold,
  }),
  call(["is_on_floor", "is_clean", "is_dirty", "is_filled", "is_empty", "is_powered_on", "is_powered_off"], {
    object_handles: handles,
    number,
    negate: z.literal(false, "Write the opposite predicate, such as is_dirty for is_clean, instead.").nullish(),
  }),
]);

/** The names of the arguments that are read for one of the 12 predicates. */
export function argumentsOf(predicate: string): string[] {
  const { shape } = propositionSchema.options.find((each) => each.shape.function_name.safeParse(predicate).success)!;
  return Object.keys(shape.args.shape);
}

const ARGUMENTS = {
  object_handles: "objects",
  entity_handles_a: "objects",
  receptacle_handles: "targets",
  room_ids: "targets",
  entity_handles_b: "targets",
} as const;
const argumentName = z.enum(Object.keys(ARGUMENTS) as (keyof typeof ARGUMENTS)[]);

const constraintSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("TemporalConstraint"),
    args: z.object({ dag_edges: orElse(z.array(z.tuple([index, index])).max(5000), []) }).prefault({}),
  }),
  z.object({
    type: z.literal("TerminalSatisfactionConstraint"),
    args: z.object({ proposition_indices: indices }),
  }),
  z.object({
    type: z.literal(["SameArgConstraint", "DifferentArgConstraint"]),
    args: z
      .object({ proposition_indices: indices, arg_names: z.array(argumentName) })
      .refine((args) => args.arg_names.length === args.proposition_indices.length, {
        message: "It needs one of arg_names for each of proposition_indices.",
      }),
  }),
]);

const dependencySchema = z.object({
  proposition_indices: indices,
  depends_on: indices.min(1),
  relation_type: z.enum(["while_satisfied", "after_satisfied", "after_unsatisfied", "before_satisfied"]),
  dependency_mode: orElse(z.enum(["all", "any"]), "all"),
});

export const logicSchema = z.object({
  evaluation_propositions: z.array(propositionSchema).min(1).max(200),
  evaluation_proposition_dependencies: orElse(z.array(dependencySchema).max(400), []),
  evaluation_constraints: z.array(constraintSchema).max(400).nullish(),
});

type Written = z.output<typeof logicSchema>;

function propositionOf({ function_name: predicate, args }: z.output<typeof propositionSchema>): Proposition {
  const plain = { predicate, objects: [], targets: [], number: 1, same: false };
  if ("*args" in args) {
    const numberAt = (i: number): number => (Array.isArray(args.number) ? args.number[i] : args.number) ?? 1;
    const groups = args["*args"].map((objects, i) => ({ objects, number: numberAt(i) }));
    return { ...plain, groups, threshold: args.l2_threshold };
  }
  if ("entity_handles_a" in args) {
    const { entity_handles_a: objects, entity_handles_b: targets, number, is_same_b: same } = args;
    return { predicate, objects, targets, number, same, threshold: args.l2_threshold };
  }
  const counted = { ...plain, objects: args.object_handles, number: args.number };
  if ("room_ids" in args) return { ...counted, targets: args.room_ids, same: args.is_same_room };
  if ("receptacle_handles" in args) {
    return { ...counted, targets: args.receptacle_handles, same: args.is_same_receptacle };
  }
  return counted;
}

/** A constraint with no propositions or edges is left out. */
function constraintsOf({ type, args }: z.output<typeof constraintSchema>): Logic["constraints"] {
  if ("dag_edges" in args) return args.dag_edges.length > 0 ? [{ type: "order", edges: args.dag_edges }] : [];
  const propositions = args.proposition_indices;
  if (propositions.length === 0) return [];
  if (!("arg_names" in args)) return [{ type: "terminal", propositions }];
  const lists = args.arg_names.map((name) => ARGUMENTS[name]);
  return [{ type: type === "SameArgConstraint" ? "same" : "different", propositions, args: lists }];
}

/** Finds counts larger than their lists, and references to propositions or arguments that do not exist. */
function problemsIn(written: Written, propositions: readonly Proposition[]): Problem[] {
  const problems: Problem[] = [];
  const checkIndices = (list: readonly number[], ...path: Problem["path"]): void => {
    const stray = list.find((index) => index >= propositions.length);
    if (stray !== undefined) problems.push({ path, message: `There is no proposition ${stray}.` });
  };
  propositions.forEach((proposition, i) => {
    for (const { number, objects } of proposition.groups ?? [proposition]) {
      if (number <= objects.length) continue;
      problems.push({ path: ["evaluation_propositions", i], message: `It asks for ${number} of ${objects.length}.` });
    }
  });
  written.evaluation_proposition_dependencies.forEach(({ proposition_indices, depends_on }, i) => {
    checkIndices([...proposition_indices, ...depends_on], "evaluation_proposition_dependencies", i);
  });
  written.evaluation_constraints?.forEach(({ args }, i) => {
    const path = ["evaluation_constraints", i];
    checkIndices("dag_edges" in args ? args.dag_edges.flat() : args.proposition_indices, ...path);
    if (!("arg_names" in args)) return;
    args.arg_names.forEach((name, j) => {
      const index = args.proposition_indices[j]!;
      const given = written.evaluation_propositions[index]?.args;
      if (given && !(name in given)) problems.push({ path, message: `Proposition ${index} has no ${quote(name)}.` });
    });
  });
  return problems;
}

export function logicOf(written: Written): Logic {
  const propositions = written.evaluation_propositions.map(propositionOf);
  const problems = problemsIn(written, propositions);
  if (problems.length > 0) throw new InvalidDocument(problems);
  return {
    propositions,
    dependencies: written.evaluation_proposition_dependencies
      .filter(({ proposition_indices }) => proposition_indices.length > 0)
      .map(({ proposition_indices, depends_on, relation_type, dependency_mode }) => ({
        propositions: proposition_indices,
        on: depends_on,
        relation: relation_type,
        mode: dependency_mode,
      })),
    constraints: written.evaluation_constraints?.flatMap(constraintsOf) ?? [
      { type: "terminal", propositions: [...propositions.keys()] },
    ],
  };
}

/** The objects or furniture that a proposition is about, whichever way it lists them. */
export function subjectsOf({ objects, groups }: Proposition): readonly string[] {
  return groups ? groups.flatMap((group) => group.objects) : objects;
}

/** A copy of the goal logic in which handles and room ids are replaced by the names of their stand-ins. */
export function renamed(logic: Logic, thing: (handle: string) => string, room: (id: string) => string): Logic {
  const propositions = logic.propositions.map((proposition) => ({
    ...proposition,
    objects: proposition.objects.map(thing),
    targets: proposition.targets.map(proposition.predicate === "is_in_room" ? room : thing),
    ...(proposition.groups && {
      groups: proposition.groups.map(({ objects, number }) => ({ objects: objects.map(thing), number })),
    }),
  }));
  return { ...logic, propositions };
}
