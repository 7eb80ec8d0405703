// Agreeing on a plan before anyone moves. It goes through Talk, so the partner may be any agent, or a person.
import type { Observation } from "../../sim/observation.js";

const AGREEMENT = /^\W*(?:I )?agreed?\b/i;

export interface Planning {
  /** The latest proposal. */
  plan: string | undefined;
  /** The agent that made the latest proposal, and the agents that have agreed to it. */
  backers: string[];
  lastSpeaker: string | undefined;
  /** How often the agent has spoken. */
  turns: number;
  isOver: boolean;
}

export function startPlanning(): Planning {
  return { plan: undefined, backers: [], lastSpeaker: undefined, turns: 0, isOver: false };
}

function hear(planning: Planning, team: readonly string[], from: string, text: string): void {
  if (planning.isOver) return;
  if (!AGREEMENT.test(text)) Object.assign(planning, { plan: text, backers: [] });
  planning.backers.push(from);
  planning.lastSpeaker = from;
  planning.isOver = team.every((name) => planning.backers.includes(name));
}

const waitedInVain = ({ result, messages }: Observation): boolean =>
  result?.command === "Wait[]" && messages.length === 0;

/** Agents speak in the team's order. An agent that has waited and heard nothing may speak out of turn. */
export function isTurnToSpeak({ lastSpeaker }: Planning, observation: Observation): boolean {
  const { team } = observation.briefing;
  const next = team[(team.indexOf(lastSpeaker ?? "") + 1) % team.length];
  return next === observation.self.name || waitedInVain(observation);
}

export function followPlanning(planning: Planning, observation: Observation, rounds: number): void {
  const { briefing, messages, self } = observation;
  for (const { from, text } of messages) hear(planning, briefing.team, from, text);
  planning.isOver ||=
    briefing.team.length === 1 ||
    !briefing.skills.includes("Talk") ||
    (planning.lastSpeaker === self.name && waitedInVain(observation)) ||
    (planning.turns >= rounds && isTurnToSpeak(planning, observation));
}

/** Records the agent's own command. Any skill other than Talk and Wait ends the planning. */
export function notePlanningCommand(planning: Planning, { briefing, self }: Observation, skill = "", text = ""): void {
  if (skill === "Talk") {
    planning.turns++;
    hear(planning, briefing.team, self.name, text);
  } else if (skill !== "Wait" && skill !== "Continue") planning.isOver = true;
}
