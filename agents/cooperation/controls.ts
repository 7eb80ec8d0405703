// Who can switch a device, or open furniture, by a control, as far as one agent knows.
import { goalEffectOf } from "../../sim/skills/registry.js";
import type { Belief } from "../goals/household/beliefs.js";
import type { Step } from "../goals/household/steps.js";
import type { Situation } from "../situation.js";

/** The agents that can press a control which may work a thing, in the order of the team. */
function operatorsOf({ access, observation }: Situation, name: string): string[] {
  const controls = access?.controlsFor(name) ?? [];
  if (!access || controls.length === 0) return [];
  return observation.briefing.team.filter(
    (agent) => access.skillsOf(agent).includes("Press") && controls.some(({ room }) => access.canEnter(room, agent)),
  );
}

export const canOperate = (situation: Situation, name: string): boolean =>
  operatorsOf(situation, name).includes(situation.observation.self.name);

const isSwitching = ({ skill }: Step): boolean => goalEffectOf(skill)?.state === "is_powered_on";

/** Whether a control may meet a step. */
export function hasControlFor({ access }: Situation, step: Step): boolean {
  return !!access && isSwitching(step) && access.cooperation.controls.some((each) => access.targetOf(each) !== null);
}

/**
 * Whether the agent should switch a thing by its control, since nobody can do so by hand. Two presses would cancel out, so
 * it falls to the first agent that can.
 */
export function mustSwitchByControl(situation: Situation, step: Step, thing: Belief): boolean {
  const { access, observation } = situation;
  if (!access || !isSwitching(step) || operatorsOf(situation, thing.name)[0] !== observation.self.name) return false;
  return !observation.briefing.team.some(
    (agent) => access.skillsOf(agent).includes(step.skill!) && access.canEnter(thing.room, agent),
  );
}
