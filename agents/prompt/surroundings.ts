// What changes with every step that the agent takes. It is kept short, since no prefix cache can hold it.
import { floorPoint } from "../../sim/math.js";
import { isTakeable } from "../../sim/observation.js";
import type { Decision } from "../policy.js";
import { mentionedIn } from "./knowledge.js";
import { passedLine } from "./words.js";

const NEAREST_OBJECTS = 2;
/** An agent glimpses most rooms through their doors, which saves too little of a search to be worth the tokens. */
const MIN_SHARE_SHOWN = 0.5;

const listed = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`${title}: ${items.join(", ")}.`] : [];

const away = (metres: number): string => (Number.isFinite(metres) ? ` ${Math.round(metres)} m` : "");

/** The walk to each room and to the nearest objects worth picking up, and the partners that are no longer in sight. */
export function surroundingLines({ observation, situation, seat }: Decision): string[] {
  const { rooms, objects, partners, briefing, self } = observation;
  const roomsWhere = (isSearched: boolean): string[] =>
    rooms.flatMap(({ name, seen }, index) => {
      if ((seen === 1) !== isSearched || situation.access?.isInTerritory(name) === false) return [];
      const walk = index === situation.room ? "" : away(situation.distanceTo(situation.plan.centres[index]!, index));
      return `${name}${walk}${seen >= MIN_SHARE_SHOWN && seen < 1 ? ` (${Math.round(seen * 100)}% seen)` : ""}`;
    });
  const isMentioned = mentionedIn(briefing);
  const nearest = objects
    .filter((sighting) => isTakeable(sighting) && (sighting.capacity > 0 || isMentioned(sighting)))
    .map(({ name, position, room }) => ({
      name,
      metres: situation.distanceTo(floorPoint(position), situation.plan.indexOf(room)!),
    }))
    .sort((a, b) => a.metres - b.metres)
    .slice(0, NEAREST_OBJECTS)
    .map(({ name, metres }) => name + away(metres));
  const passed = [...(seat.notes?.passed.values() ?? [])].filter(
    ({ name }) => !partners.some((seen) => seen.name === name),
  );
  return [
    ...listed("Searched", roomsWhere(true)),
    ...listed("Still to search", roomsWhere(false)),
    ...(self.hands.includes(null) ? listed("Nearest objects", nearest) : []),
    ...passed.map(passedLine),
  ];
}
