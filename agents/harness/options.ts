import { memoised } from "../../sim/memoise.js";
import { isTakeable, type Observation } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { CONTINUE, kindOf, SKILLS } from "../../sim/skills/registry.js";
import { cooperativeTalk, handoverOptions } from "../cooperation/options.js";
import { fitsBudget, isTalkScarce } from "../cooperation/secrets.js";
import { type FactName, type Facts, factReader, factsOf } from "../facts/facts.js";
import { walkToEdge } from "../goals/delivery/edge.js";
import { deliveryIn } from "../goals/delivery/kind.js";
import type { Situation } from "../situation.js";
import { type PlainStatement, talkCommand } from "../talk/statements.js";
import { passes, type Tester } from "./condition.js";
import { expand, macroOptions, usableMacros } from "./macros.js";
import { FAREWELL, replyOf } from "./replies.js";
import type { Harness, Hook } from "./schema.js";

/** The options of one decision, with what they were worked out from. */
export interface OptionSet {
  readonly observation: Observation;
  readonly options: readonly string[];
  readonly harness: Harness;
  readonly situation: Situation;
}

/** Offered when hooks have hidden everything else. */
const LAST_RESORT = "Wait[]";

const claimOnRoom = memoised((name) => talkCommand([{ kind: "claim", subjects: [name] }], () => true));
const claimOnObject = memoised((name) => talkCommand([{ kind: "claim", subjects: [name] }], () => false));

/** The object that the agent is fetching, or the room that it is searching. */
function currentSubject(situation: Situation): string | undefined {
  const { doing } = situation.observation;
  const command = doing === null ? undefined : parseCommand(doing);
  const skill = command && SKILLS.get(command.skill);
  if (!skill?.walks || skill.takesPoint) return undefined;
  const [subject] = splitArguments(command!.text);
  if (skill.kind !== "move") return subject;
  // An agent without Grasp fetches an object by first walking up to it.
  return !situation.can("Grasp") && situation.locations.some(({ name }) => name === subject) ? subject : undefined;
}

/** Whether the agent has been asked something, and may now be about to stop, since it knows of nothing left to do. */
const isFinishing = (situation: Situation): boolean =>
  situation.memory.conversation.hasBeenAsked && situation.stillNeeded().every((count) => count === 0);

/** The Talk options: the agent's news, its reply to what it was asked, a claim on its current subject, and requests for what only a partner can do. */
function thingsToSay(situation: Situation, { tools }: Harness): string[] {
  const { briefing, self } = situation.observation;
  if (!situation.hasPartners || !briefing.skills.includes("Talk")) return [];
  const options = situation.news.length > 0 ? [talkCommand(situation.news, situation.isRoom)] : [];
  const reply = tools.say.length > 0 ? replyOf(situation) : undefined;
  if (reply) options.push(`Talk[${reply}]`);
  if (tools.say.length > 0 && isFinishing(situation)) options.push(`Talk[${FAREWELL}]`);
  const subject = tools.say.includes("claim") ? currentSubject(situation) : undefined;
  if (subject && !situation.memory.claims.get(self.name)?.subjects.includes(subject)) {
    options.push(talkCommand([{ kind: "claim", subjects: [subject] }], situation.isRoom));
  }
  const requests: PlainStatement[] = [];
  if (tools.say.includes("request")) for (const part of situation.goals) requests.push(...(part.requests?.() ?? []));
  if (requests.length > 0) options.push(talkCommand(requests, situation.isRoom));
  if (!situation.access || tools.say.length === 0) return options;
  return [...cooperativeTalk(situation), ...options].filter((option) => fitsBudget(situation.observation, option));
}

function placesHeardOf(situation: Situation, { tools }: Harness): string[] {
  const places: string[] = [];
  const { memory, goals } = situation;
  if (!tools.goToHeard || memory.reports.size + memory.whereabouts.size === 0) return places;
  for (const { isHearsay, command } of situation.locations) if (isHearsay) places.push(command);
  for (const { destination } of goals) if (destination?.isHearsay) places.push(destination.command);
  return places;
}

/**
 * The claims that the agent could make before setting out: on each room that is left to search, and each object that it
 * could fetch. They are offered only where commands are unlimited, since each takes one.
 */
function claimsAhead(situation: Situation, { tools }: Harness): string[] {
  const { observation, memory, access } = situation;
  const { self, rooms, briefing } = observation;
  const mayClaim = tools.say.includes("claim") && situation.hasPartners && situation.can("Talk");
  if (!tools.claimAhead || !mayClaim || isTalkScarce(observation) || briefing.limits.decisions !== undefined) return [];
  const claims: string[] = [];
  const claimed = memory.claims.get(self.name)?.subjects ?? [];
  for (const { name, seen } of rooms) {
    const isLeft = seen < 1 && situation.partnerSearched(name) < 1 && (access?.canEnter(name) ?? true);
    if (isLeft && !claimed.includes(name)) claims.push(claimOnRoom(name));
  }
  for (const { name } of situation.locations) if (!claimed.includes(name)) claims.push(claimOnObject(name));
  return claims;
}

function edgeOfDropOff(situation: Situation, { tools }: Harness): string[] {
  const dropOff = tools.walkToEdge && situation.can("WalkTo") ? deliveryIn(situation)?.destination : undefined;
  const walk = dropOff && situation.load.owed > 0 && walkToEdge(situation, dropOff);
  return walk ? [walk] : [];
}

function addNew(options: string[], more: readonly string[]): void {
  for (const option of more) if (!options.includes(option)) options.push(option);
}

/** The simulator's options and the harness's own, less those that a hook hides. */
export function optionsUnder(harness: Harness, situation: Situation): string[] {
  const options = situation.observation.options?.slice() ?? [];
  addNew(options, placesHeardOf(situation, harness));
  if (situation.access) addNew(options, handoverOptions(situation));
  addNew(options, edgeOfDropOff(situation, harness));
  addNew(options, thingsToSay(situation, harness));
  addNew(options, claimsAhead(situation, harness));
  const { macros } = harness.tools;
  if (macros.length > 0) {
    options.push(...macroOptions(usableMacros(macros, situation.observation.briefing.skills), options));
  }
  if (!canHide(harness)) return options;
  const shown = options.filter((option) => !isHidden(harness, situation, option));
  return shown.length > 0 || options.length === 0 ? shown : [LAST_RESORT];
}

/** The facts of a command. A macro has those of its first step, with the macro's name as `skill`. */
export function factsUnder({ tools }: Harness, situation: Situation, command: string): Facts {
  const step = expand(tools.macros, command)?.[0];
  return step ? { ...factsOf(situation, step), skill: parseCommand(command)!.skill } : factsOf(situation, command);
}

/** Tests conditions against a command's facts, working out only the facts that a condition names. */
export function testerOf({ tools }: Harness, situation: Situation, command: string): Tester {
  const step = expand(tools.macros, command)?.[0];
  const own = factReader(situation, step ?? command);
  const factAt = (name: FactName): Facts[FactName] =>
    step && name === "skill" ? parseCommand(command)!.skill : own(name);
  return (condition) => Object.entries(condition).every(([name, test]) => passes(factAt(name as FactName), test));
}

const canHide = ({ hooks, tools }: Harness): boolean =>
  tools.without.length > 0 || hooks.some(({ action }) => action === "hide");

/** The first hook with the given action whose condition holds for the command. */
export function hookOn(
  harness: Harness,
  situation: Situation,
  command: string,
  action: Hook["action"],
): Hook | undefined {
  const hooks = harness.hooks.filter((hook) => hook.action === action);
  const holds = hooks.length > 0 && testerOf(harness, situation, command);
  return holds ? hooks.find(({ when }) => holds(when)) : undefined;
}

export function isHidden(harness: Harness, situation: Situation, command: string): boolean {
  if (!canHide(harness)) return false;
  const isLeftOut = harness.tools.without.includes(parseCommand(command)?.skill ?? "");
  return isLeftOut || hookOn(harness, situation, command, "hide") !== undefined;
}

/** The commands that hints and laws compare. The open track has no options, so simple commands are listed for it. */
export function candidatesFor({ observation, options, harness, situation }: OptionSet): readonly string[] {
  if (observation.options) return options;
  const { briefing, rooms, objects, doing } = observation;
  const takeable = objects.filter(isTakeable);
  const subjects: Record<string, readonly { name: string }[]> = { search: rooms, pick: takeable };
  const plain = briefing.skills.flatMap((skill) =>
    SKILLS.get(skill)!.parameters.length === 0
      ? [`${skill}[]`]
      : (subjects[kindOf(skill)!] ?? []).map(({ name }) => `${skill}[${name}]`),
  );
  if (doing !== null) plain.push(CONTINUE);
  return [...options, ...plain.filter((command) => !isHidden(harness, situation, command))];
}
