// Checks what a plugin adds, and turns it into what the simulator takes.
import { z } from "zod";
import { InputError, parseWith, quote } from "../../sim/errors.js";
import { PREDICATES, type Predicate } from "../../sim/goal/predicates.js";
import type { Scene } from "../../sim/goal/scene.js";
import { Random } from "../../sim/random.js";
import { SCENARIO_FORMAT, type Scenario, taskSchema } from "../../sim/scenario/schema.js";
import { WORKING_REACH } from "../../sim/skills/approach.js";
import { type CustomSkill, customSkill, type SkillContext } from "../../sim/skills/custom.js";
import type { Rule } from "../../sim/skills/rules.js";
import type { Skill } from "../../sim/skills/skill.js";
import { copyOfScene, copyOfThing } from "../../sim/world/scene.js";
import { readScenario } from "../authored/read.js";
import { type Family, pooledFamily, type Split } from "../family.js";
import type { CustomFamily, TaskContext } from "./api.js";
import { atOnce, callback, guarded } from "./guard.js";

const name = taskSchema.shape.id;
const words = z.string().trim().min(1).max(1000);

// Listeners match a verb in lower case, and split messages at punctuation.
const verb = z
  .string()
  .max(40)
  .regex(/^\p{Ll}+( \p{Ll}+)*$/u, 'Use small letters and single spaces, as in "switch on".');

const skillSchema = z.strictObject({
  name: z.string().regex(/^[A-Z][A-Za-z\d]{0,39}$/, "Use up to 40 letters and digits, starting with a capital."),
  description: words,
  state: name,
  value: z.boolean(),
  result: words,
  kind: z.enum(["change", "open"]).optional(),
  words: z
    .strictObject({
      verb,
      past: verb,
      synonyms: z.array(verb).max(20),
      adjectives: z.array(verb).max(20),
      action: words,
      label: words,
    })
    .partial()
    .optional(),
  achieves: name.optional(),
  ticks: z.int().min(1).max(10_000).optional(),
  // Navigate may stop this far away, so a skill with a shorter reach could be impossible to use.
  reach: z.number().min(WORKING_REACH).max(5).optional(),
  refuse: callback<CustomSkill["refuse"]>().optional(),
});

const predicateSchema = z.strictObject({
  name,
  words,
  objects: z
    .array(z.enum(["object", "furniture"]))
    .min(1)
    .optional(),
  targets: z
    .array(z.enum(["object", "furniture", "room"]))
    .min(1)
    .optional(),
  grouped: z.boolean().optional(),
  threshold: z.number().positive().optional(),
  state: name.optional(),
  seesAgents: z.boolean().optional(),
  holds: callback<Predicate["holds"]>(),
  unfit: callback<Predicate["unfit"]>().optional(),
  missing: callback<Predicate["missing"]>().optional(),
});

const ruleSchema = z.strictObject({ name, description: words, refuse: callback<Rule["refuse"]>() });

const familySchema = z.strictObject({
  name: z.string().regex(/^[a-z][a-z\d-]{0,49}$/, "Use up to 50 small letters, digits and hyphens, as in laundry-v1."),
  description: words,
  task: callback<CustomFamily["task"]>(),
});

/** Wraps a plugin's function that returns a reason or nothing, so that a wrong result is reported as the plugin's fault. */
function reasonFrom<Subject>(plugin: string, what: string, ask: ((subject: Subject) => unknown) | undefined) {
  if (!ask) return undefined;
  return guarded(plugin, what, (subject: Subject): string | undefined => {
    const reason = atOnce(ask(subject)) || undefined;
    if (reason === undefined || typeof reason === "string") return reason;
    throw new InputError("It must return a sentence, or nothing.");
  });
}

export function skillFrom(plugin: string, given: unknown): Skill {
  const { refuse, ...skill } = parseWith(skillSchema, given, ["addSkill"]);
  if (skill.achieves && PREDICATES.get(skill.achieves)?.state !== skill.state) {
    throw new InputError(
      `addSkill.achieves: No predicate named ${quote(skill.achieves)} has the state ${quote(skill.state)}. Add it before the skill.`,
    );
  }
  return customSkill({ ...skill, refuse: reasonFrom<SkillContext>(plugin, `The skill ${skill.name}`, refuse) });
}

export function ruleFrom(plugin: string, given: unknown): Rule {
  const { refuse, ...rule } = parseWith(ruleSchema, given, ["addRule"]);
  return { ...rule, refuse: reasonFrom(plugin, `The rule ${rule.name}`, refuse)! };
}

/** The scene for a predicate that is not called on every tick, and would therefore go stale if it read the agents. */
function withoutAgents({ thing }: Scene): Scene {
  const get = (): never => {
    throw new InputError('It reads scene.agents, so give it "seesAgents: true".');
  };
  return Object.defineProperty({ thing }, "agents", { get });
}

export function predicateFrom(plugin: string, given: unknown): Predicate {
  const { holds, unfit, missing, ...predicate } = parseWith(predicateSchema, given, ["addPredicate"]);
  const what = `The predicate ${predicate.name}`;
  const onCopies: Predicate["holds"] = (thing, target, scene, threshold) => {
    const copy = copyOfScene(scene);
    return Boolean(
      atOnce(holds(copyOfThing(thing), target, predicate.seesAgents ? copy : withoutAgents(copy), threshold)),
    );
  };
  return {
    ...predicate,
    holds: guarded(plugin, what, onCopies),
    unfit: reasonFrom(plugin, what, unfit),
    missing: reasonFrom(plugin, what, missing),
  };
}

function streamOf(id: string): TaskContext["random"] {
  const random = Random.of("plugin", id, "task");
  return {
    between: (low, high) => random.between(low, high),
    integer: (low, high) => random.integer(low, high),
    chance: (probability) => random.chance(probability),
    pick: (items) => random.pick(items),
    shuffled: (items) => random.shuffled(items),
  };
}

const seedOf = (name: string): number => Random.of("plugin", name, "seed").integer(0, 0x7fffffff);

/** Reads a plugin's task. A short task without seeds gets a seed of its own, and a house from its split's pool. */
function scenarioFrom(document: unknown, id: string, houseName: string): Scenario {
  if (typeof document !== "object" || document === null) {
    throw new InputError("It must return what a scenario file holds, with a house and a goal.");
  }
  const { format, house } = document as { format?: unknown; house?: object };
  const seeded = { seed: seedOf(id), ...document, house: { seed: seedOf(houseName), ...house } };
  return readScenario({ ...(format === SCENARIO_FORMAT ? document : seeded), id }, id, "start").scenario;
}

export function familyFrom(plugin: string, given: unknown): Family {
  const { task, ...family } = parseWith(familySchema, given, ["addFamily"]);
  const scenario = (split: Split, index: number): Scenario => {
    const draw = (id: string, houseName: string): Scenario =>
      scenarioFrom(atOnce(task({ split, index, random: streamOf(id) })), id, houseName);
    const guardedDraw = guarded(plugin, `Task ${index} of ${family.name} (${split})`, draw);
    return pooledFamily({ ...family, home: (houseName) => houseName, task: guardedDraw }).scenario(split, index);
  };
  return { ...family, scenario };
}
