// Goals that are well formed and still cannot be met. Only what is certain is refused: the oracle tries the rest.

import { usesCooperation } from "../../sim/cooperation.js";
import { Episode } from "../../sim/episode.js";
import { InvalidDocument, type Problem, quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { describeProposition } from "../../sim/goal/words.js";
import { accessPoint } from "../../sim/house/access.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, sightPoint } from "../../sim/house/placement.js";
import { surveyOf } from "../../sim/house/spots.js";
import type { Replay } from "../../sim/replay/format.js";
import type { Proposition, Scenario, SceneObject } from "../../sim/scenario/schema.js";
import { knowersOf } from "../../sim/scenario/secrets.js";
import { picksUp } from "../../sim/skills/declaration.js";
import { isBuiltInSkill, skillsWhere } from "../../sim/skills/registry.js";
import { stuckDoors } from "../../sim/validation/stuck-doors.js";
import { type InstructionStep, isDefinite, stepsOf, undoes } from "../household/wording/steps.js";
import { TeamworkChecker, unusedKnowledge } from "./teamwork.js";

const TAKING = skillsWhere(picksUp);
const PLACING = skillsWhere(({ kind }) => kind === "place");
const LEAVING = [...PLACING, ...skillsWhere(({ kind }) => kind === "drop")];

/** For each predicate, lists of skills: someone must have one from each list. */
const SKILLS_NEEDED = new Map([
  ["is_on_top", [TAKING, PLACING]],
  ["is_inside", [TAKING, PLACING]],
  ["is_in_room", [TAKING, LEAVING]],
  ["is_on_floor", [TAKING, LEAVING]],
  ["is_next_to", [TAKING, LEAVING]],
  ["is_clustered", [TAKING, LEAVING]],
  ["is_delivered", [TAKING]],
  ["is_clean", [["Clean"]]],
  ["is_dirty", []],
  ["is_filled", [["Fill", "Pour"]]],
  ["is_empty", [["Pour"]]],
  ["is_powered_on", [["PowerOn"]]],
  ["is_powered_off", [["PowerOff"]]],
]);
const NEGATIONS = ["is_dirty", "is_empty", "is_powered_off"];
const NO_FAUCET = 'no furniture within reach has one. Add a sink, or give a piece "faucet: true".';
const SECRET_MET = " The start is chosen without regard to secrets, or it would give them away. Say how things start.";
const OUT_OF_REACH = "Nobody can get within reach of it. Clear the way, or move it.";

const footprintOf = ({ size }: Pick<SceneObject, "size">): number => size[0] * size[2];
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Whether a scenario has a skill, a predicate or a rule from a plugin, which built-in agents cannot plan with. */
export function usesPlugin({ agents, goal, rules = [] }: Scenario): boolean {
  return (
    rules.length > 0 ||
    agents.some(({ skills }) => skills.some((skill) => !isBuiltInSkill(skill))) ||
    goal.propositions.some(({ predicate }) => !SKILLS_NEEDED.has(predicate))
  );
}

class FeasibilityChecker {
  private readonly layout: Layout;
  private readonly teamwork: TeamworkChecker | undefined;
  private readonly skills: ReadonlySet<string>;
  private readonly objects: ReadonlyMap<string, SceneObject>;

  constructor(private readonly scenario: Scenario) {
    this.layout = Layout.of(scenario.house);
    this.teamwork = usesCooperation(scenario) ? new TeamworkChecker(scenario) : undefined;
    this.skills = new Set(scenario.agents.flatMap(({ skills }) => skills));
    this.objects = new Map(scenario.objects.map((object) => [object.name, object]));
  }

  /** Why a proposition that is false at the start can never become true, if that is certain. */
  faultOf(index: number): string | undefined {
    const proposition = this.scenario.goal.propositions[index]!;
    const { predicate, objects, targets, number } = proposition;
    // A plugin's skill may do anything.
    if ([...this.skills].some((skill) => !isBuiltInSkill(skill))) return undefined;
    if (predicate === "is_dirty") return "Nothing makes a clean thing dirty. Let it start dirty.";
    const needs = SKILLS_NEEDED.get(predicate);
    if (!needs) return undefined;
    const lacking = needs.find((skills) => !skills.some((skill) => this.skills.has(skill)));
    if (lacking && !this.teamwork?.hasOtherMeans(proposition))
      return `No agent has the skill ${lacking.join(" or ")}. Give it to one under "agents".`;
    const limit = this.teamwork?.faultOf(index, needs.at(-1) ?? []);
    if (limit) return limit;
    // Of two things that must be near each other, either can be moved.
    if (predicate === "is_next_to" || predicate === "is_clustered") return undefined;
    const faults = objects.flatMap((name) => this.faultOfThing(name, proposition) ?? []);
    if (objects.length - faults.length < number) return faults[0];
    if (targets.some((name) => this.objects.has(name))) return undefined;
    const barred = targets.flatMap((name) => this.faultOfPlace(name, predicate === "is_inside") ?? []);
    if (targets.length > 0 && barred.length === targets.length) return barred[0];
    return predicate === "is_on_top" ? this.crowding(proposition) : undefined;
  }

  /** Whether nothing can meet both steps at once, because `later` takes it out of every room that `step` allows. */
  parts(later: InstructionStep, step: InstructionStep): boolean {
    const [here, there] = [this.roomsOf(step), this.roomsOf(later)];
    if (!here || !there || !isDefinite(later)) return false;
    return step.objects.every((name) => later.objects.includes(name)) && !here.some((room) => there.includes(room));
  }

  private roomsOf({ predicate, targets }: InstructionStep): readonly string[] | undefined {
    if (predicate === "is_in_room") return targets;
    if (predicate !== "is_on_top" && predicate !== "is_inside") return undefined;
    // A receptacle can be carried to any room.
    if (targets.some((name) => this.objects.has(name))) return undefined;
    return targets.map((name) => this.scenario.house.furniture[this.layout.furnitureIndex.get(name)!]!.room);
  }

  private faultOfThing(name: string, { predicate }: Proposition): string | undefined {
    const { states, senses } = this.scenario;
    const { state } = PREDICATES.get(predicate)!;
    if (state && states[name]![state] !== NEGATIONS.includes(predicate)) return undefined;
    const object = this.objects.get(name);
    const washes = predicate === "is_clean" && object?.needsWashing;
    const canPour = this.skills.has("Pour") && Object.values(states).some(({ is_filled }) => is_filled);
    if ((washes || (predicate === "is_filled" && !canPour)) && !this.hasFaucet()) {
      return `${quote(name)} needs a faucet, and ${NO_FAUCET}`;
    }
    if (!object) return this.faultOfPlace(name, false);
    if (object.within) return this.faultOfPlace(object.within, true);
    const { x, top, z } = boxOf(object);
    // An object that starts in the air will fall, so its reachability cannot be judged from where it starts.
    const mayFall = object.position[1] > 0 && this.layout.solids.near(x, z).every((box) => box.distanceTo(x, z) > 0);
    if (mayFall || this.layout.vantagePoint(sightPoint(x, top, z), senses.reach)) return undefined;
    return `${quote(name)} is unreachable. ${OUT_OF_REACH}`;
  }

  private faultOfPlace(name: string, mustOpen: boolean): string | undefined {
    const { layout, scenario } = this;
    const index = layout.furnitureIndex.get(name);
    const canOpen = this.skills.has("Open") || scenario.controls?.some(({ target }) => target === name);
    if (mustOpen && !scenario.states[name]?.is_open && !canOpen) {
      return `${quote(name)} is closed, and no agent has the skill Open. Give it to one under "agents".`;
    }
    const isReachable =
      index === undefined
        ? surveyOf(layout)[layout.plan.indexOf(name)!]!.middle
        : layout.vantagePoint(accessPoint(layout, index), scenario.senses.reach + layout.furniture[index]!.halfWidth);
    return isReachable ? undefined : `${quote(name)} is unreachable. ${OUT_OF_REACH}`;
  }

  private hasFaucet(): boolean {
    return this.scenario.house.furniture.some(({ name, faucet }) => faucet && !this.faultOfPlace(name, false));
  }

  private crowding({ objects, targets, number, same }: Proposition): string | undefined {
    // One object fits on any surface, because Place balances an oversized object in the middle.
    if (number <= (same ? 1 : targets.length)) return undefined;
    const footprints = objects.map((name) => footprintOf(this.objects.get(name)!)).sort((a, b) => a - b);
    const tops = targets.map((name) =>
      footprintOf(this.scenario.house.furniture[this.layout.furnitureIndex.get(name)!]!),
    );
    const [needed, offered] = [sum(footprints.slice(0, number)), same ? Math.max(...tops) : sum(tops)];
    if (needed <= offered) return undefined;
    return `There is no room: they cover ${needed.toFixed(2)} m², and the surface has ${offered.toFixed(2)} m². Ask for fewer.`;
  }
}

/** A replay of the episode's first tick. Starting an episode also finds faults, such as an agent inside a wall. */
export function openingOf(scenario: Scenario): Replay {
  const episode = new Episode(scenario);
  episode.cutOff();
  return episode.replay();
}

/** A rule that is easy to overlook, and that probably stands in a proposition's way. */
function likelyObstacle(
  { house, states, senses, goal }: Scenario,
  { predicate, objects, targets, groups = [] }: Proposition,
  delivered: readonly string[],
): string | undefined {
  const isMove = SKILLS_NEEDED.get(predicate)?.length === 2;
  const stuck = [...objects, ...groups.flatMap((group) => group.objects)].find((name) => delivered.includes(name));
  if (isMove && stuck)
    return `${quote(stuck)} starts at the drop-off, where it counts as delivered and cannot be picked up. Start it elsewhere.`;
  const hidden = house.furniture.find(
    ({ name }) => targets.includes(name) && !states[name] && name !== goal.dropOff?.furniture,
  );
  if (!hidden || senses.knowsFurniture || senses.map === "unknown") return undefined;
  return `Agents notice ${quote(hidden.name)} only if an object lies on it. Set "knowsFurniture: true" under "senses".`;
}

const pathOf = (index: number): Problem["path"] => ["goal", "propositions", index];

/** Throws if the goal cannot be met. Returns warnings, such as of propositions that already hold at the start. */
export function inspect(scenario: Scenario): Problem[] {
  const { failures, events } = openingOf(scenario);
  // A stuck door is reported alone, since it is the cause of every goal behind it that cannot be met.
  const stuck = stuckDoors(scenario);
  if (stuck.length > 0) throw new InvalidDocument(stuck);
  const satisfied = events.findLast((event) => event.type === "progress")?.satisfied ?? [];
  const delivered = events.flatMap((event) => (event.type === "delivered" ? event.object : []));
  const checker = new FeasibilityChecker(scenario);
  const steps = stepsOf(scenario.goal);
  const line = (index: number): string => JSON.stringify(describeProposition(scenario, index));
  const excludes = (later: InstructionStep, step: InstructionStep): boolean =>
    undoes(later, step) || checker.parts(later, step);
  const problems: Problem[] = [];
  const warnings: Problem[] = [];
  scenario.goal.propositions.forEach((proposition, index) => {
    const has = (kind: string): boolean => failures.some((each) => each.proposition === index && each.fault === kind);
    const step = steps[index]!;
    const isOneObjectSet = step.lasts && step.objects.length > 0;
    const rival = isOneObjectSet
      ? steps.find((other) => other.lasts && other !== step && excludes(other, step))
      : undefined;
    // A gated proposition reads as unmet even while it is true.
    const isGated = scenario.goal.dependencies.some(({ propositions }) => propositions.includes(index));
    let fault: string | undefined;
    if (has("out_of_order"))
      fault =
        "It is met at the start, in whole or part, so it cannot come after another goal. Change how things start.";
    else if (rival && (rival.index > index || !excludes(step, rival))) {
      fault = `It and ${line(rival.index)} cannot both hold at the end. Let the earlier one pass ("lasts: false").`;
    } else if (has("never") && !isGated) fault = checker.faultOf(index);
    const path = pathOf(index);
    const obstacle = likelyObstacle(scenario, proposition, delivered);
    const advice = knowersOf(scenario, { proposition: index }) ? SECRET_MET : "";
    if (fault) problems.push({ path, message: `${line(index)} cannot be done. ${fault}` });
    else if (has("never") && obstacle)
      warnings.push({ path, message: `${line(index)} may be impossible. ${obstacle}` });
    else if (!has("never")) warnings.push({ path, message: `${line(index)} already holds at the start.${advice}` });
    else if (satisfied[index]) warnings.push({ path, message: `${line(index)} is partly met at the start.${advice}` });
  });
  if (problems.length > 0) throw new InvalidDocument(problems);
  return [...warnings, ...unusedKnowledge(scenario)];
}
