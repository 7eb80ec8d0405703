// A macro is a named list of commands. The harness gives them one by one, so the simulator sees only its own skills.
import { z } from "zod";
import { quote } from "../../sim/errors.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { SKILLS } from "../../sim/skills/registry.js";

const PARAMETER = /\$(\w+)/g;

export const macroSchema = z
  .strictObject({
    name: z.string().regex(/^[A-Z][A-Za-z\d]{0,39}$/, "Use letters and digits, starting with a capital."),
    parameters: z
      .array(z.string().regex(/^\w{1,40}$/, "Use letters, digits and underscores."))
      .max(8)
      .default([]),
    description: z.string().min(1).max(500),
    steps: z.array(z.string().max(500)).min(1).max(20),
  })
  .superRefine(({ name, parameters, steps }, context) => {
    const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: "custom", path, message });
    if (SKILLS.has(name) || name === "Continue") refuse(["name"], `${name} is a skill. Choose another name.`);
    steps.forEach((step, index) => {
      const skill = parseCommand(step)?.skill;
      const stray = [...step.matchAll(PARAMETER)].find(([, parameter]) => !parameters.includes(parameter!));
      if (skill === undefined)
        refuse(["steps", index], "Write a step as Skill[arguments], in quotes if it has commas.");
      else if (!SKILLS.has(skill)) refuse(["steps", index], `There is no skill named ${quote(skill)}.`);
      else if (stray) refuse(["steps", index], `${stray[0]} is not among the macro's parameters.`);
    });
  });

export type Macro = z.output<typeof macroSchema>;

export function usableMacros(macros: readonly Macro[], skills: readonly string[]): Macro[] {
  return macros.filter(({ steps }) => steps.every((step) => skills.includes(parseCommand(step)!.skill)));
}

/** The steps of a call of one of the macros. Undefined for any other command. */
export function expand(macros: readonly Macro[], command: string): string[] | undefined {
  if (macros.length === 0) return undefined;
  const parsed = parseCommand(command);
  const macro = parsed && macros.find(({ name }) => name === parsed.skill);
  const args = splitArguments(parsed?.text ?? "");
  if (!macro || args.length !== macro.parameters.length) return undefined;
  return macro.steps.map((step) => step.replace(PARAMETER, (_, name) => args[macro.parameters.indexOf(name)]!));
}

/** The macro calls to offer: those whose first step is an option, and gives every parameter a value. */
export function macroOptions(macros: readonly Macro[], options: readonly string[]): string[] {
  return macros.flatMap(({ name, parameters, steps }) => {
    const pattern = splitArguments(parseCommand(steps[0]!)!.text);
    const places = parameters.map((parameter) => pattern.indexOf(`$${parameter}`));
    if (places.includes(-1)) return [];
    return options.flatMap((option) => {
      const args = splitArguments(parseCommand(option)!.text);
      const call = `${name}[${places.map((place) => args[place]).join(", ")}]`;
      return expand(macros, call)?.[0] === option ? [call] : [];
    });
  });
}
