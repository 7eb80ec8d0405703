// The parts of a prompt that can grow, as lines ranked by importance so that the least important can be cut.
import pluralize from "pluralize-esm";
import { floorPoint } from "../../sim/math.js";
import type { Briefing } from "../../sim/observation.js";
import { parseCommand } from "../../sim/skills/command.js";
import type { Facts } from "../facts/facts.js";
import { type HeardPlace, heardPlacesIn } from "../hearsay.js";
import type { Decision } from "../policy.js";
import { whereabouts } from "../talk/statements.js";
import { attemptLine, furnitureWords, messageLine, objectLine } from "./words.js";

/** The ranks of lines, from the first to be cut to the last. Within a rank, the farthest or oldest goes first. */
const RANKS = ["scenery", "clutter", "old", "furniture", "spareOption", "needed", "recent"] as const;
type Rank = (typeof RANKS)[number];

export const RECENT_COMMANDS = 3;
export const RECENT_MESSAGES = 4;
/** A menu is never cut below this, nor below one option for each skill. */
const MIN_OPTIONS = 8;

export interface Line {
  readonly text: string;
  /** Lines with a lower worth are cut first. A line with Infinity is never cut. */
  readonly worth: number;
}

export interface Knowledge {
  readonly furniture: readonly (Line & { readonly room: string })[];
  readonly objects: readonly Line[];
  /** What the agent has been told of, and has not seen or has lost. The released harnesses do not show these lines. */
  readonly hearsay: readonly Line[];
  readonly dialogue: readonly Line[];
  readonly history: readonly Line[];
  readonly options: readonly Line[];
}

export const worthOf = (rank: Rank, remoteness: number): number => RANKS.indexOf(rank) + 1 / (2 + remoteness);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Tells the things that may matter: those that the instruction mentions and, if partners know more of the goal, every object. */
export function mentionedIn({
  instruction,
  cooperation,
}: Briefing): (thing: { name: string; class: string }) => boolean {
  const words = new Set(wordsOf(instruction).flatMap((word) => [word, pluralize.singular(word)]));
  const mayBeTold = (thing: object): boolean => Boolean(cooperation?.informants.length) && !("isSurface" in thing);
  return (thing) => mayBeTold(thing) || wordsOf(`${thing.name} ${thing.class}`).some((word) => words.has(word));
}

/**
 * Ranks an option for a short menu. Distance alone would keep the rooms just searched, and cut the move that is needed.
 */
function usefulness({ skill, searched, wanted, fitsGoal, breaksOrder }: Facts): number {
  if (skill === "Explore") return Number(!searched);
  return fitsGoal && !breaksOrder ? 2 : Number(wanted);
}

/** Ranks options by taking the best of each skill in turn, so that one skill's many options do not crowd out the rest. */
function optionLines(options: readonly string[], { facts }: Decision): Line[] {
  const taken = new Map<string, number>();
  const places = new Map<string, number>();
  const bestFirst = options
    .map((option) => ({ option, known: facts(option) }))
    .sort((a, b) => usefulness(b.known) - usefulness(a.known) || a.known.distance - b.known.distance);
  for (const { option } of bestFirst) {
    const skill = parseCommand(option)!.skill;
    places.set(option, taken.get(skill) ?? 0);
    taken.set(skill, places.get(option)! + 1);
  }
  const order = options.toSorted((a, b) => places.get(a)! - places.get(b)!);
  return options.map((text) => {
    const place = order.indexOf(text);
    return { text, worth: place < Math.max(MIN_OPTIONS, taken.size) ? Infinity : worthOf("spareOption", place) };
  });
}

export function knowledgeOf(decision: Decision, menu: readonly string[]): Knowledge {
  const { observation, situation, seat } = decision;
  const { self, briefing } = observation;
  const isMentioned = mentionedIn(briefing);
  const metresTo = ({ position, room }: Pick<(typeof observation.objects)[number], "position" | "room">): number =>
    situation.distanceTo(floorPoint(position), situation.plan.indexOf(room)!);
  const byAge = (texts: readonly string[], recent: number): Line[] =>
    texts.map((text, index) => {
      const age = texts.length - 1 - index;
      return { text, worth: worthOf(age < recent ? "recent" : "old", age) };
    });
  return {
    furniture: observation.furniture.map((piece) => {
      const isNeeded = piece.isDropOff || piece.faucet || isMentioned(piece);
      const rank = isNeeded ? "needed" : piece.isSurface || piece.opens ? "furniture" : "scenery";
      return { room: piece.room, text: furnitureWords(piece), worth: worthOf(rank, metresTo(piece)) };
    }),
    objects: observation.objects.map((sighting) => {
      const isNeeded = sighting.heldBy === self.name || sighting.capacity > 0 || isMentioned(sighting);
      const metres = metresTo(sighting);
      return { text: objectLine(sighting, self.name, metres), worth: worthOf(isNeeded ? "needed" : "clutter", metres) };
    }),
    hearsay: heardPlacesIn(situation.memory, observation).map((heard, age) => {
      const text = `- ${heard.name}: ${hearsayWords(heard)}`;
      return { text, worth: worthOf(isMentioned(heard) ? "needed" : "clutter", age) };
    }),
    dialogue: byAge(
      situation.memory.transcript.map((message) => messageLine(message, self.name)),
      RECENT_MESSAGES,
    ),
    history: byAge(seat.history.map(attemptLine), RECENT_COMMANDS),
    options: optionLines(menu, decision),
  };
}

export function hearsayWords({ placement, room }: HeardPlace): string {
  return ["said to be", placement && whereabouts(placement), room && `in ${room}`].filter(Boolean).join(" ");
}
