// The life of a command: it is read, it starts or is refused, it advances, and it ends or is interrupted.

import { quote, suggestion } from "../errors.js";
import type { Outcome } from "../events.js";
import { hasHold, releaseHold } from "../world/holds.js";
import { type Activity, type AgentState, NONE } from "../world/state.js";
import type { World } from "../world/world.js";
import { MAX_COMMAND_LENGTH, type ParsedCommand, parseCommand, splitArguments } from "./command.js";
import type { SkillKind } from "./declaration.js";
import { closedDoorOutcome } from "./doors.js";
import { kindOf, SKILLS } from "./registry.js";
import { ruleRefusal } from "./rules.js";
import { BLOCKED, done, failed, Refusal, type Skill } from "./skill.js";

const INTERRUPTED: Outcome = { status: "interrupted", code: "interrupted", feedback: "You stopped before the end." };
const NO_ROUTE = failed("unreachable", "What you have seen leaves no way there. Choose somewhere else.");

/** The kinds of skill that neither walk nor handle anything, so that the agent keeps its hold on a control or a load. */
const HANDS_FREE: readonly SkillKind[] = ["talk", "wait", "stop"];

function usageOf({ name, parameters }: Skill): string {
  return `${name}[${parameters.join(", ")}]`;
}

const argumentsOf = ({ kind }: Skill, { text }: ParsedCommand): readonly string[] =>
  kind === "talk" ? [text] : splitArguments(text);

function start(world: World, agent: AgentState, command: string, parsed: ParsedCommand | undefined): Activity {
  if (command.length > MAX_COMMAND_LENGTH) {
    throw new Refusal("too_long", `A command has at most ${MAX_COMMAND_LENGTH} characters. Shorten it.`);
  }
  const { skills } = world.scenario.agents[agent.index]!;
  if (!parsed)
    throw new Refusal("bad_syntax", `Write a command as Skill[arguments], with one of: ${skills.join(", ")}.`);
  if (parsed.skill === "Continue") {
    throw new Refusal("nothing_to_continue", "Continue[] only carries on with a command in progress. Give a new one.");
  }
  const skill = skills.includes(parsed.skill) && SKILLS.get(parsed.skill);
  if (!skill) {
    const advice = suggestion(parsed.skill, skills) || ` Use one of: ${skills.join(", ")}.`;
    throw new Refusal("unknown_skill", `You have no skill named ${quote(parsed.skill)}.${advice}`);
  }
  const args = argumentsOf(skill, parsed);
  const leftOut = skill.parameters.length - args.length;
  if (leftOut < 0 || leftOut > (skill.optionalParameters ?? 0))
    throw new Refusal("bad_arguments", `Write it as ${usageOf(skill)}.`);
  const refusal = world.scenario.rules && ruleRefusal(world, agent, { skill: skill.name, args, isStarting: true });
  if (refusal) throw refusal;
  const ticks = typeof skill.cost === "string" ? world.scenario.costs[skill.cost] : (skill.cost ?? 0);
  const progress = skill.start(world, agent, args, ticks);
  if (hasHold(agent) && !HANDS_FREE.includes(skill.kind) && !skill.keepsHold?.(agent, progress))
    releaseHold(world, agent);
  return { command, since: world.state.tick, skill: skill.name, progress };
}

function end(world: World, agent: AgentState, { status, code, feedback }: Outcome): void {
  const { command, since } = agent.activity!;
  agent.activity = null;
  agent.walk = null;
  agent.result = { command, status, code, feedback };
  world.emit({ type: "result", agent: world.agentName(agent), command, since, status, code, feedback });
}

export function interrupt(world: World, agent: AgentState): void {
  if (agent.activity) end(world, agent, INTERRUPTED);
}

/** Gives an agent its next command. A bad one is refused on the next tick; nothing that an agent writes throws. */
export function command(world: World, agent: AgentState, text: string): void {
  const parsed = text.length <= MAX_COMMAND_LENGTH ? parseCommand(text) : undefined;
  if (!agent.activity || parsed?.skill !== "Continue" || parsed.text !== "") {
    interrupt(world, agent);
    agent.decisions++;
    try {
      agent.activity = start(world, agent, text, parsed);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const outcome: Outcome = { status: "refused", code: error.code, feedback: error.feedback };
      agent.activity = { command: text, since: world.state.tick, skill: null, progress: outcome };
    }
  }
  agent.wake = [];
  agent.inbox = [];
  agent.result = null;
}

/** Ends the agent's command, and makes it decide again. */
export function conclude(world: World, agent: AgentState, outcome: Outcome): void {
  end(world, agent, outcome);
  agent.done ||= !world.hasDecisionsLeft(agent);
  if (agent.done) agent.wake = [];
  world.wake(agent, "result");
}

/** The skill that each seat last used. Skills differ in shape, so looking one up and reading it on every tick is slow. */
const lastSkills: (Pick<Skill, "name" | "advance"> | undefined)[] = [];

function skillOf({ index }: AgentState, name: string): Pick<Skill, "advance"> {
  if (lastSkills[index]?.name !== name) lastSkills[index] = { name, advance: SKILLS.get(name)!.advance };
  return lastSkills[index]!;
}

/** One tick of whatever the agent is doing. */
export function advance(world: World, agent: AgentState): void {
  const { activity } = agent;
  if (!activity) return;
  const { skill, progress } = activity;
  const outcome = skill === null ? (progress as Outcome) : skillOf(agent, skill).advance(world, agent, progress);
  if (!outcome) return;
  // Skills know only that their walk was blocked, and the walk knows whether a door did it.
  const door = outcome.status === "failed" ? world.obstacles.doors[agent.walk?.closedDoor ?? NONE] : undefined;
  const hasNoRoute = outcome === BLOCKED && agent.walk?.hasNoRoute;
  conclude(world, agent, door ? closedDoorOutcome(agent, door) : hasNoRoute ? NO_ROUTE : outcome);
}

/** Asks the scenario's rules again about each command that has just taken its agent into another room. */
export function enforceRules(world: World): void {
  const { plan } = world.layout;
  for (const agent of world.state.agents) {
    const { activity } = agent;
    if (!activity?.skill || plan.roomAt(agent.x, agent.z) === plan.roomAt(agent.lastX, agent.lastZ)) continue;
    const args = argumentsOf(SKILLS.get(activity.skill)!, parseCommand(activity.command)!);
    const refusal = ruleRefusal(world, agent, { skill: activity.skill, args, isStarting: false });
    if (refusal) conclude(world, agent, failed(refusal.code, refusal.feedback));
  }
}

/** Ends an agent's wait if it has a message. This runs after all agents have acted, so that their order does not matter. */
export function endWaitOnMessage(world: World, agent: AgentState): void {
  if (agent.inbox.length > 0 && kindOf(agent.activity?.skill) === "wait")
    conclude(world, agent, done("A message came."));
}
