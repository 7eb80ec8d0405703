// Meaningful colours are from Okabe and Ito's colour-blind-safe set, and each also comes with a name or a shape.
import { pickBy } from "../../sim/models/colours.js";
import type { SkillKind } from "../../sim/skills/declaration.js";

export const TARGET = "#f5d327";
export const DARK = "#20242e";
export const WARNING = "#d0342c";
export const DIAGNOSIS = "#ee9ccb";
export const POSITIVE = "#12a37c";
export const NEGATIVE = "#e0661a";

export const THEMES = {
  dark: { backdrop: "#1c212d", text: "#e9ecf2", faint: "#98a1b5", line: "#333b4d" },
  light: { backdrop: "#ffffff", text: "#20242e", faint: "#5f687a", line: "#dcdfe6" },
};
export type ThemeName = keyof typeof THEMES;

const SKILL_COLOURS: Readonly<Record<SkillKind, string>> = {
  move: "#b4b0e6",
  search: "#8ecbf0",
  pick: "#f0b84d",
  place: "#4fc4a1",
  stow: "#f3e58a",
  drop: "#86d3b4",
  deliver: "#4fc4a1",
  open: "#d9b99b",
  change: "#e5a9c8",
  carry: "#c9a227",
  talk: "#dfe3ea",
  wait: "#9aa1af",
  stop: "#9aa1af",
  give: "#f2b5a0",
  press: "#c5d68f",
  release: "#a9d6c9",
};

export function skillColour(skill: string, kind: SkillKind | undefined): string {
  return kind ? SKILL_COLOURS[kind] : pickBy(skill, ["#d9b99b", "#a9d6c9", "#cdb4db", "#c5d68f", "#f2b5a0"]);
}
