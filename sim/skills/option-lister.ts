import type { Observation } from "../observation.js";
import { CONTINUE, SKILLS } from "./registry.js";
import type { Skill } from "./skill.js";

/** One skill, with the arguments that it offered at the last decision and the command for each. */
interface Listed extends Pick<Skill, "name" | "options"> {
  args: readonly string[];
  commands: readonly string[];
}

/**
 * Updates a skill's commands. Most arguments come again in the same order, and keep their strings: building a string is
 * cheap, but each new one must be hashed when a replay or a network looks it up.
 */
function reword(listed: Listed, args: readonly string[]): void {
  const commands: string[] = [];
  for (let index = 0, last = 0; index < args.length; index++) {
    // Skip an option that has gone since the last decision.
    if (last + 1 < listed.args.length && listed.args[last] !== args[index] && listed.args[last + 1] === args[index])
      last++;
    const isKept = last < listed.args.length && listed.args[last] === args[index];
    commands.push(isKept ? listed.commands[last++]! : `${listed.name}[${args[index]}]`);
  }
  listed.args = args;
  listed.commands = commands;
}

/** Lists the guided track's options for one agent. */
export class OptionLister {
  private readonly skills: Listed[] = [];

  constructor(skills: readonly string[]) {
    for (const name of skills) this.skills.push({ name, options: SKILLS.get(name)!.options, args: [], commands: [] });
  }

  optionsFor(observation: Observation): string[] {
    const options = observation.doing === null ? [] : [CONTINUE];
    for (const listed of this.skills) {
      const args = listed.options(observation);
      if (args.length === 0) continue;
      if (args !== listed.args) reword(listed, args);
      for (let index = 0; index < args.length; index++) options.push(listed.commands[index]!);
    }
    return options;
  }
}
