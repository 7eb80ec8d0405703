import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { Decision } from "../policy.js";

const CLAIMING_SKILLS = ["Explore", "Navigate", "Grasp", "Pick", "Place", "Rearrange", "Open"];

/** Under centralised control, copies the other seats' claims and searched rooms into memory, in place of talk. */
export function readTeammates({ team = [], situation: { memory }, observation: { tick } }: Decision): void {
  for (const { observation, command } of team) {
    const { name: by, hands } = observation.self;
    const { skill, text } = parseCommand(command ?? "") ?? { skill: "", text: "" };
    const target =
      CLAIMING_SKILLS.includes(skill) || /^(Clean|Fill|Power)/.test(skill) ? splitArguments(text).slice(0, 1) : [];
    const subjects = [...target, ...hands.filter((held) => held !== null)];
    memory.claims.set(by, { by, tick, subjects, position: undefined });
    for (const { name, seen: share } of observation.rooms) {
      if (share > (memory.searched.get(name)?.share ?? 0)) memory.searched.set(name, { by, share });
    }
  }
}
