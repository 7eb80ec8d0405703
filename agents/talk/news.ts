import { floorPoint } from "../../sim/math.js";
import { isTakeable } from "../../sim/observation.js";
import { householdNews } from "../household/news.js";
import type { Situation } from "../situation.js";
import { CONTAINER, type Statement } from "./statements.js";

/** A partly seen room is worth mentioning once this much more of it has been seen than anyone has said. */
const WORTHWHILE_SHARE = 0.3;

function transportNews(situation: Situation): Statement[] {
  const { observation, memory } = situation;
  const { self, objects, furniture } = observation;
  const news: Statement[] = [];
  for (const { name, class: kind, room, position, isDropOff } of furniture) {
    if (isDropOff && !memory.told.has(name)) {
      news.push({ kind: "found", subject: name, class: kind, room, position: floorPoint(position) });
    }
  }
  const taken: string[] = [];
  for (const sighting of objects) {
    const { name, room, position, capacity } = sighting;
    const isWanted = situation.isWanted(sighting.class, name);
    if (capacity === 0 && !isWanted) continue;
    if (sighting.heldBy === self.name) {
      if (!memory.taken.has(name)) taken.push(name);
    } else if (isTakeable(sighting) && !memory.told.has(name) && !memory.taken.has(name)) {
      const kind = isWanted ? sighting.class : CONTAINER;
      news.push({ kind: "found", subject: name, class: kind, room, position: floorPoint(position) });
    }
  }
  if (taken.length > 0) news.push({ kind: "done", subjects: taken });
  return news;
}

/** What the agent has seen or done that matters to the task and that nobody has yet said. */
export function newsOf(situation: Situation): Statement[] {
  const { observation, memory, standing } = situation;
  const news = standing ? householdNews(situation, standing) : transportNews(situation);
  for (const { name, seen, searches } of observation.rooms) {
    // A room that cannot be reached has nothing left to see, but nobody has searched it.
    if (seen === 1 && searches === 0) continue;
    const said = memory.searched.get(name)?.share ?? 0;
    if (seen > said && (seen === 1 || seen >= said + WORTHWHILE_SHARE)) {
      news.push({ kind: "searched", subject: name, share: seen });
    }
  }
  return news;
}
