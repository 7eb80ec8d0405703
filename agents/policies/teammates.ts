import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { SkillDeclaration } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Decision } from "../policy.js";

/** Whether using a skill claims its first argument: the place that it goes to, or the thing that it takes or works on. */
function claimsArgument({ kind, takesPoint, words, effect }: SkillDeclaration): boolean {
  if (effect) return words.verb !== undefined && !effect.onHeld;
  return !takesPoint && (kind === "move" || kind === "search" || kind === "pick" || kind === "place");
}

/** Under centralised control, copies the other seats' claims and searched rooms into memory, in place of talk. */
export function readTeammates({ team = [], situation: { memory }, observation: { tick } }: Decision): void {
  for (const { observation, command } of team) {
    const { name: by, hands } = observation.self;
    const { skill, text } = parseCommand(command ?? "") ?? { skill: "", text: "" };
    const target = SKILLS.has(skill) && claimsArgument(SKILLS.get(skill)!) ? splitArguments(text).slice(0, 1) : [];
    const subjects = [...target, ...hands.filter((held) => held !== null)];
    memory.claims.set(by, { by, tick, subjects, position: undefined });
    for (const { name, seen: share } of observation.rooms) {
      if (share > (memory.searched.get(name)?.share ?? 0)) memory.searched.set(name, { by, share });
    }
  }
}
