// Answers a partner's question from the agent's own memory.
import { isTakeable } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { kindOf, SKILLS } from "../../sim/skills/registry.js";
import { statementOf, statementsFor } from "../cooperation/goal-statements.js";
import { allSecrets } from "../cooperation/secrets.js";
import { isAbout, isUninformed } from "../cooperation/told-goals.js";
import { HouseholdPart } from "../goals/household/kind.js";
import { type Step, stepsOf } from "../goals/household/steps.js";
import { heardPlaceOf } from "../hearsay.js";
import type { Situation } from "../situation.js";
import { spoken } from "../talk/quoting.js";
import { list, type QuestionTopic, type SpokenStatement, sentence, whereabouts } from "../talk/statements.js";
import { CANNOT_CARRY } from "./errands.js";

/** The most things that one answer lists. */
export const MAX_LISTED = 8;

export function say({ isRoom, observation }: Situation, statement: SpokenStatement): string {
  return sentence(statement, (name) => isRoom(name) || observation.furniture.some((piece) => piece.name === name));
}

function whereIs(situation: Situation, name: string): string {
  const { observation, memory } = situation;
  const piece = observation.furniture.find((each) => each.name === name);
  if (piece) return `${spoken(name)} is in ${spoken(piece.room)}.`;
  const heard = heardPlaceOf(memory, observation, name);
  if (heard) {
    const place = [heard.placement && whereabouts(heard.placement), heard.room && `in ${spoken(heard.room)}`];
    return `I heard that ${spoken(name)} is ${place.filter(Boolean).join(" ")}.`;
  }
  const seen = situation.sightingOf(name);
  if (!seen || seen.missing || memory.absences.has(name)) return `I don't know where ${spoken(name)} is.`;
  const { heldBy, within, on, inside, room } = seen;
  if (heldBy === observation.self.name) return `I am holding ${spoken(name)}.`;
  const taken = memory.taken.get(name);
  const holder = heldBy ?? (taken && taken.tick > seen.tick ? taken.by : undefined);
  if (holder) return `I think ${spoken(name)} is with ${spoken(holder)}.`;
  const container = within ?? inside;
  const spot = container ? `within ${spoken(container)}` : on ? `on ${spoken(on)}` : "on the floor";
  return `${spoken(name)} is ${spot} in ${spoken(room)}.`;
}

/** A sentence for each state of a thing that a skill can set, as far as the agent knows. */
function statesOf(situation: Situation, name: string): string[] {
  const { observation, memory } = situation;
  const seen = situation.sightingOf(name);
  const change = memory.changes.get(name);
  const known = seen?.states ?? observation.furniture.find((piece) => piece.name === name)?.states;
  const states = change && change.tick > (seen?.tick ?? -1) ? { ...known, ...change.states } : known;
  return [...SKILLS.values()].flatMap(({ effect, words }) => {
    const value = effect?.value && !effect.onHeld && words.past ? states?.[effect.state] : undefined;
    return value === undefined
      ? []
      : `${spoken(name)} is ${value ? "" : "not "}${words.adjectives?.[0] ?? words.past}.`;
  });
}

function doing(situation: Situation): string[] {
  const { observation, memory } = situation;
  const { self } = observation;
  const { skill = "", text = "" } = parseCommand(observation.doing ?? "") ?? {};
  const isWork = ["search", "pick", "place"].includes(kindOf(skill) ?? "");
  const subjects = isWork ? splitArguments(text).slice(0, 1) : (memory.claims.get(self.name)?.subjects ?? []);
  const held = self.hands.filter((name) => name !== null);
  const rest = subjects.filter((name) => !held.includes(name));
  return [
    `I am in ${spoken(self.room)}.`,
    ...(held.length > 0 ? [`I am holding ${list(held)}.`] : []),
    ...(rest.length > 0 ? [`I am ${activity(situation, subjects)} ${list(subjects)}.`] : []),
    ...(situation.access && activity(situation, subjects) === "searching" ? soughtObjects(situation) : []),
  ];
}

/** What the agent is doing with its subjects. Released tasks keep their wording. */
function activity({ access, observation, isRoom }: Situation, subjects: readonly string[]): string {
  if (!access) return "working on";
  const isPlace = (name: string): boolean =>
    isRoom(name) || observation.furniture.some((piece) => piece.name === name && piece.opens);
  if (subjects.every(isPlace)) return "searching";
  return subjects.every((name) => name === observation.self.pressing) ? "pressing" : "working on";
}

/** The steps of the goal that the agent believes to be unmet. */
const pendingSteps = ({ goals }: Situation): Step[] =>
  goals.flatMap((part) =>
    part instanceof HouseholdPart ? part.progress.steps.filter((step) => part.progress.isPending(step)) : [],
  );

function soughtObjects(situation: Situation): string[] {
  const isUnseen = (name: string): boolean => situation.sightingOf(name)?.missing ?? true;
  const names = pendingSteps(situation).flatMap((step) => step.names.filter(isUnseen));
  return names.length > 0 ? [`I am looking for ${list([...new Set(names)].slice(0, MAX_LISTED))}.`] : [];
}

/** What the agent believes that the task wants of some objects. */
export function goalsFor(situation: Situation, names: readonly string[]): string[] {
  const { goal } = situation.observation.briefing;
  const steps = goal
    ? stepsOf(goal).steps.filter((step) => names.some((name) => isAbout(goal.propositions[step.index]!, name)))
    : [];
  return steps.length > 0 ? statementsFor(goal!, steps).map((statement) => say(situation, statement)) : [];
}

function workLeft(situation: Situation): string[] {
  const { observation, memory } = situation;
  const left = pendingSteps(situation).flatMap((step) => statementOf(step) ?? []);
  const sentences = left.slice(0, MAX_LISTED).map((statement) => say(situation, statement));
  if (isUninformed(observation, memory))
    sentences.push(say(situation, { kind: "question", topic: "goal", subjects: [] }));
  return sentences.length > 0 ? sentences : ["I know of nothing that is left to do."];
}

function needs(situation: Situation): string[] {
  const { goals, observation } = situation;
  const requests = goals.flatMap((part) => part.requests?.() ?? []);
  if (requests.length > 0) return requests.map((request) => say(situation, request));
  const sought = goals.flatMap((part) => (part instanceof HouseholdPart ? part.needs.sought : []));
  const unsearched = observation.rooms.filter(({ name, seen }) => seen < 1 && situation.partnerSearched(name) < 1);
  const isSearching = sought.length > 0 || goals.some((part) => !(part instanceof HouseholdPart));
  return [
    sought.length > 0 ? `I have not found any ${list([...new Set(sought)])} yet.` : "I need nothing just now.",
    ...(isSearching && unsearched[0] ? [`Nobody has searched ${list(unsearched.map(({ name }) => name))}.`] : []),
  ];
}

export function answer(situation: Situation, topic: QuestionTopic, subjects: readonly string[]): string[] {
  const { objects, rooms, furniture, self } = situation.observation;
  const pieces = furniture.filter(({ name }) => subjects.includes(name));
  const orElse = (sentences: string[], other: string): string[] => (sentences.length > 0 ? sentences : [other]);
  const isAsked = (room: string): boolean => subjects.includes(room) || !subjects.some(situation.isRoom);
  switch (topic) {
    case "where":
      return orElse(
        subjects.slice(0, MAX_LISTED).map((name) => whereIs(situation, name)),
        "I don't know.",
      );
    case "done": {
      const about = (name: string): string[] => [...statesOf(situation, name), whereIs(situation, name)];
      return orElse(subjects.slice(0, MAX_LISTED).flatMap(about), "I don't know.");
    }
    case "found": {
      const found = objects.filter((seen) =>
        pieces.length > 0
          ? !seen.missing && pieces.some(({ name }) => name === (seen.within ?? seen.on))
          : isTakeable(seen) && isAsked(seen.room) && situation.isWanted(seen.class, seen.name),
      );
      return orElse(
        found.slice(0, MAX_LISTED).map(({ name }) => whereIs(situation, name)),
        "I have found nothing of use.",
      );
    }
    case "searched": {
      // Searching a room does not show what is inside its furniture.
      const insides = pieces
        .filter(({ opens }) => opens)
        .map(({ name, states }) =>
          states?.is_open || situation.memory.searched.get(name)?.by === self.name
            ? say(situation, { kind: "searched", subject: name, share: 1 })
            : `I have not searched ${spoken(name)}.`,
        );
      if (insides.length > 0) return insides;
      const searched = rooms.filter(({ name, seen }) => seen > 0 && isAsked(name));
      const asked = subjects.filter(situation.isRoom);
      return orElse(
        searched.map(({ name, seen }) => say(situation, { kind: "searched", subject: name, share: seen })),
        asked.length > 0 ? `I have not searched ${list(asked)}.` : "I have searched nothing yet.",
      );
    }
    case "carrying":
      return [situation.access!.canMoveThings(self.name) ? "I can pick things up." : `${CANNOT_CARRY}.`];
    case "needs":
    case "goal":
    case "link": {
      if (topic === "needs" && situation.access) return workLeft(situation);
      const wanted = topic === "goal" ? goalsFor(situation, subjects) : [];
      const isAskedBack = situation.memory.conversation.unanswered.some(({ kind }) => kind === "unplaced");
      if (wanted.length > 0 || (topic === "goal" && subjects.length > 0 && isAskedBack)) return wanted;
      const secrets = allSecrets(situation).filter(({ kind }) => topic !== "link" || kind === "link");
      const sentences = secrets.map((secret) => say(situation, secret));
      return orElse(sentences.length > 0 || topic === "link" ? sentences : needs(situation), "I don't know.");
    }
    default:
      return doing(situation);
  }
}
