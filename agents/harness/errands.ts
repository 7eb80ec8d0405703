// Whether the agent can do what a partner has asked, and if not, why.
import { SKILLS } from "../../sim/skills/registry.js";
import type { Errand } from "../conversation.js";
import { factReader } from "../facts/facts.js";
import { HouseholdPart } from "../goals/household/kind.js";
import { canPlace } from "../goals/household/steps.js";
import type { Situation } from "../situation.js";
import { spoken } from "../talk/quoting.js";
import { classInName } from "../talk/statements.js";

const NO_SKILL = "I lack the skill";
export const CANNOT_CARRY = "I cannot pick things up";
const TOO_EARLY = "an earlier step must come first";

/** Why the agent will not do an errand, in words that follow "because". Undefined if it will. */
export function obstacleTo(situation: Situation, errand: Errand): string | undefined {
  const { subject, skill, placement, room, isPlaceUnknown } = errand;
  const { observation, memory, goals } = situation;
  const { briefing, furniture, partners } = observation;
  const { access } = situation;
  const roomOf = (name = ""): string | undefined =>
    situation.isRoom(name)
      ? name
      : (furniture.find((piece) => piece.name === name) ?? situation.sightingOf(name))?.room;
  const barred =
    access && [roomOf(subject), roomOf(placement?.site)].find((each) => each && !access.isInTerritory(each));
  if (barred && !observation.self.hands.includes(subject)) return `I may not enter ${spoken(barred)}`;
  if (access?.doorNamed(subject)) return situation.can(skill ?? "Open") ? undefined : NO_SKILL;
  if (situation.isRoom(subject)) return situation.can("Explore") ? undefined : NO_SKILL;
  if (skill && !situation.can(skill)) return NO_SKILL;
  if (skill && factReader(situation, `${skill}[${subject}]`)("breaksOrder")) return TOO_EARLY;
  const sighting = situation.sightingOf(subject);
  const piece = furniture.find(({ name }) => name === subject);
  const effect = SKILLS.get(skill ?? "")?.effect;
  const states = sighting?.states ?? piece?.states;
  if (effect && (sighting ?? states) && states?.[effect.state] === undefined) return "that does not apply to it";
  if (piece) return undefined;
  if (partners.some(({ hands }) => hands.includes(subject))) return "it is in someone's hand";
  if (access && !skill && !access.canMoveThings(observation.self.name)) return CANNOT_CARRY;
  const kind = sighting?.class ?? memory.reports.get(subject)?.class ?? classInName(subject);
  const isWanted = situation.isWanted(kind, subject);
  const isKnown = (sighting && !sighting.missing) || memory.reports.has(subject);
  if (!isKnown && !isWanted) return "I do not know where it is";
  if (skill) return undefined;
  if (!["Grasp", "Pick", "Rearrange"].some((each) => situation.can(each))) return NO_SKILL;
  const housework = goals.find((part) => part instanceof HouseholdPart);
  if (!housework) {
    if (!isWanted && !sighting?.capacity) return "the task does not need it";
    const isDropOff = briefing.goal?.dropOff?.class === classInName(placement?.site ?? "");
    return placement && !isDropOff ? "I can only bring things to the drop-off" : undefined;
  }
  if (isPlaceUnknown) return "I do not understand where it should go";
  if (placement || room) {
    if (!canPlace(briefing.skills)) return NO_SKILL;
    const command = placement && `Rearrange[${subject}, ${placement.relation}, ${placement.site}]`;
    return command && factReader(situation, command)("breaksOrder") ? TOO_EARLY : undefined;
  }
  return isWanted ? undefined : "I do not know where you want it";
}

/** The errands that the agent has taken on, oldest first. */
export function errandsOf(situation: Situation): readonly Errand[] {
  const { errands } = situation.memory.conversation;
  return errands.length === 0 ? errands : errands.filter((errand) => !obstacleTo(situation, errand));
}
