// The goal as an agent believes it to be: what its briefing says, and what it has been told since.

import type { GoalBrief, PropositionBrief } from "../../sim/goal/brief.js";
import { AttachedMap } from "../../sim/memoise.js";
import { type Briefing, isMapUnknown, type Observation } from "../../sim/observation.js";
import { OptionLister } from "../../sim/skills/option-lister.js";
import { SKILLS } from "../../sim/skills/registry.js";
import type { Memory } from "../memory.js";
import { classInName, type GoalStatement } from "../talk/statements.js";
import type { ToldGoal } from "../teamwork.js";
import { propositionKey, propositionsOf, subjectsIn } from "./goal-statements.js";

/** The most that are kept, so that a partner cannot slow the agent down without limit. Older ones give way. */
const MAX_TOLD_GOALS = 200;
const PLACES = ["is_on_top", "is_inside", "is_in_room", "is_on_floor"];

/** With the map unknown, a goal may have been told before its place was found. This gives it the places found since. */
function withFoundPlaces(proposition: PropositionBrief, { briefing, rooms, furniture }: Observation): PropositionBrief {
  const { targetClasses } = proposition;
  if (!isMapUnknown(briefing)) return proposition;
  const found = [
    ...rooms.filter(({ type }) => targetClasses.includes(type)),
    ...furniture.filter((piece) => targetClasses.includes(piece.class)),
  ];
  return found.length > 0 ? { ...proposition, targets: found.map(({ name }) => name) } : proposition;
}

function goalWith(own: GoalBrief, told: readonly ToldGoal[], observation: Observation): GoalBrief {
  const propositions = [...own.propositions, ...told.map(({ proposition }) => proposition)];
  const keys = propositions.map(propositionKey);
  const edges: [number, number][] = [];
  const terminal: number[] = [];
  told.forEach(({ after, isErrand, proposition, tick }, place) => {
    const index = own.propositions.length + place;
    const first = after === undefined ? -1 : keys.indexOf(after);
    if (first >= 0 && first < index) edges.push([first, index]);
    // In "first on the desk, then on the bed", the object need not stay on the desk.
    const isUndone = told
      .slice(place + 1)
      .some((later) => later.after && later.tick === tick && conflicts(later.proposition, proposition));
    if (!isErrand && !isUndone) terminal.push(index);
  });
  const added = [{ type: "order", edges } as const, { type: "terminal", propositions: terminal } as const];
  const placed = [...own.propositions, ...told.map(({ proposition }) => withFoundPlaces(proposition, observation))];
  return { ...own, propositions: placed, constraints: [...own.constraints, ...added.slice(edges.length > 0 ? 0 : 1)] };
}

const briefings = new AttachedMap<readonly ToldGoal[], { own: Briefing; pieces: number; believed: Briefing }>();
const observations = new AttachedMap<readonly ToldGoal[], { own: Observation; believed: Observation }>();

/** An observation whose goal and options take in what the agent has been told. Facts and planners work from it. */
export function withToldGoals(observation: Observation, { teamwork: { goals } }: Memory): Observation {
  const own = observation.briefing;
  if (goals.length === 0 || !own.goal) return observation;
  if (observations.get(goals)?.own === observation) return observations.get(goals)!.believed;
  const pieces = isMapUnknown(own) ? observation.furniture.length : 0;
  if (briefings.get(goals)?.own !== own || briefings.get(goals)!.pieces !== pieces)
    briefings.set(goals, { own, pieces, believed: { ...own, goal: goalWith(own.goal, goals, observation) } });
  const believed = { ...observation, briefing: briefings.get(goals)!.believed };
  believed.options = new OptionLister(own.skills).optionsFor(believed);
  observations.set(goals, { own: observation, believed });
  return believed;
}

/** Whether a proposition is about an object, by its name or by its class. */
export const isAbout = (proposition: PropositionBrief, word: string): boolean =>
  subjectsIn(proposition).includes(word) || proposition.classes.includes(classInName(word));

const sharesSubject = (a: PropositionBrief, b: PropositionBrief): boolean =>
  subjectsIn(a).some((word) => isAbout(b, word)) || subjectsIn(b).some((word) => isAbout(a, word));

/** Whether two propositions are about the same aspect of the same object: where it goes, or one of its states. */
export function conflicts(a: PropositionBrief, b: PropositionBrief): boolean {
  const aspectOf = ({ predicate }: PropositionBrief): string | undefined =>
    PLACES.includes(predicate)
      ? "place"
      : ([...SKILLS.values()].find(({ effect }) => effect?.predicate === predicate)?.effect?.state ?? predicate);
  return aspectOf(a) === aspectOf(b) && sharesSubject(a, b);
}

/** Whether the agent knows that a partner has a part of the goal that nobody has yet told it. */
export function isUninformed({ briefing, self }: Observation, { teamwork }: Memory): boolean {
  const informants = briefing.cooperation?.informants ?? [];
  if (informants.length === 0) return false;
  const told = teamwork.goals.filter(({ isErrand }) => !isErrand);
  // A message that was passed on does not say whose secret it is, so it counts for every informant that the agent cannot hear.
  const { hears } = briefing.cooperation!.agents.find(({ name }) => name === self.name)!;
  return (
    told.length === 0 ||
    informants.some((name) => hears?.includes(name) !== false && !told.some(({ from }) => from === name))
  );
}

export function propositionsIn(
  statement: GoalStatement,
  { rooms, furniture, objects }: Observation,
): PropositionBrief[] {
  const isName = (word: string): boolean =>
    [rooms, furniture, objects].some((things) => things.some(({ name }) => name === word));
  // "We need red_mug on cabinet": the planner takes a class for something that it has yet to find, so it is given the pieces.
  const withPieces = (proposition: PropositionBrief): PropositionBrief => {
    const targets = furniture
      .filter((piece) => proposition.targetClasses.includes(piece.class))
      .map(({ name }) => name);
    return targets.length > 0 ? { ...proposition, targets } : proposition;
  };
  if (!statement.isEvery) return propositionsOf(statement, isName).map(withPieces);
  // Nobody can tell how many "all the books" are, so they are taken to be those that the agent has seen, or else one.
  const seen = objects.filter((object) => statement.subjects.includes(object.class)).map(({ name }) => name);
  return propositionsOf(seen.length > 0 ? { ...statement, subjects: seen } : { ...statement, count: 1 }, isName).map(
    withPieces,
  );
}

/**
 * Adds propositions to the believed goal, and returns those that were new. What the briefing says of an object stands, and a
 * later message corrects an earlier one. `observation` is the agent's own, without told goals.
 */
export function noteGoals(
  memory: Memory,
  { briefing }: Observation,
  propositions: readonly PropositionBrief[],
  source: Omit<ToldGoal, "proposition">,
): PropositionBrief[] {
  const { teamwork } = memory;
  const own = briefing.goal?.propositions ?? [];
  const isKnown = (proposition: PropositionBrief): boolean =>
    own.some(
      (other) =>
        conflicts(other, proposition) && (!source.after || propositionKey(other) === propositionKey(proposition)),
    ) ||
    teamwork.goals.some(
      (told) =>
        (source.isErrand || !told.isErrand) &&
        (source.isErrand
          ? conflicts(told.proposition, proposition)
          : propositionKey(told.proposition) === propositionKey(proposition) &&
            told.proposition.number === proposition.number),
    );
  const fresh = propositions.filter((proposition) => !isKnown(proposition));
  if (fresh.length === 0) return fresh;
  const isCorrected = (told: ToldGoal): boolean =>
    told.tick < source.tick &&
    fresh.some((proposition) => conflicts(told.proposition, proposition)) &&
    !propositions.some((proposition) => propositionKey(proposition) === propositionKey(told.proposition)) &&
    propositionKey(told.proposition) !== source.after;
  const goals = [
    ...teamwork.goals.filter((told) => !isCorrected(told)),
    ...fresh.map((proposition) => ({ proposition, ...source })),
  ];
  // The histories of steps go by index, so those of told goals start again if any has been dropped.
  if (goals.length > MAX_TOLD_GOALS || goals.length < teamwork.goals.length + fresh.length)
    memory.steps = memory.steps?.slice(0, own.length);
  teamwork.goals = goals.slice(-MAX_TOLD_GOALS);
  memory.revision++;
  return fresh;
}
