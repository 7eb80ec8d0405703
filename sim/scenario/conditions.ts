// The conditions of a study: what may be varied about any scenario without making it another task.
import { z } from "zod";
import { InputError, quote } from "../errors.js";
import type { Scenario, SceneAgent } from "./schema.js";
import { withSecretsTold } from "./secrets.js";

export const conditionsSchema = z
  .strictObject({
    /** `full` shows every agent every object and partner at all times. */
    sight: z.enum(["full", "partial"]).optional(),
    /** Whatever one agent sees of objects and furniture, all know at once. */
    shareSightings: z.boolean().optional(),
    /** Every agent knows every secret from the start. Centralised control implies it. */
    shareSecrets: z.boolean().optional(),
    /** `off` takes the Talk skill away. `scrambled` messages arrive with their characters shuffled. */
    talk: z.enum(["on", "off", "scrambled"]).optional(),
    /** `centralised` has one controller hold every seat, with sightings shared. */
    control: z.enum(["decentralised", "centralised"]).optional(),
  })
  .refine(({ control, shareSightings }) => control !== "centralised" || shareSightings !== false, {
    path: ["shareSightings"],
    error: "Centralised control always shares sightings. Leave this out.",
  });

/** A study's conditions. Any that is left out keeps the scenario's own setting. */
export type Conditions = Readonly<z.output<typeof conditionsSchema>>;

/** The conditions in words, such as "full sight, talk off". Empty if there are none. */
export function describeConditions({ sight, shareSightings, shareSecrets, talk, control }: Conditions = {}): string {
  return [
    sight && `${sight} sight`,
    shareSightings !== undefined && `${shareSightings ? "shared" : "unshared"} sightings`,
    shareSecrets && "shared secrets",
    talk && `talk ${talk}`,
    control && `${control} control`,
  ]
    .filter(Boolean)
    .join(", ");
}

function skillsUnder({ name, skills }: SceneAgent, { talk }: Conditions): readonly string[] {
  if (talk === undefined || skills.includes("Talk") === (talk !== "off")) return skills;
  const changed = talk === "off" ? skills.filter((skill) => skill !== "Talk") : [...skills, "Talk"];
  if (changed.length > 0) return Object.freeze(changed);
  throw new InputError(`With talk off, ${quote(name)} has no skill left. Give it another, such as Wait.`);
}

/** The scenario under the conditions. Applying them again changes nothing, so a replay's scenario can be given. */
export function withConditions(scenario: Scenario, conditions: Conditions): Scenario {
  const { sight, shareSightings = scenario.senses.sharedSightings, talk, control } = conditions;
  const knowAll = conditions.shareSecrets || control === "centralised" ? scenario.agents.map(({ name }) => name) : [];
  const told = withSecretsTold(scenario, knowAll);
  const agents = told.agents.map((agent) =>
    Object.freeze({
      ...agent,
      skills: skillsUnder(agent, conditions),
      sight: sight === "partial" ? "own" : (sight ?? agent.sight),
    }),
  );
  return Object.freeze({
    ...told,
    agents: Object.freeze(agents),
    senses: Object.freeze({ ...scenario.senses, sharedSightings: shareSightings || control === "centralised" }),
    talk: talk === undefined ? scenario.talk : Object.freeze({ ...scenario.talk, scrambled: talk === "scrambled" }),
  });
}
