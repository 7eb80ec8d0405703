// Agreeing who searches where and who carries what.
import type { Claim } from "../../memory.js";
import type { Situation } from "../../situation.js";
import type { Statement } from "../../talk/statements.js";
import { SETTINGS } from "./settings.js";
import type { Stop } from "./stops.js";

/** The metres that a claimant had to go, when they spoke, before reaching a stop. 0 if they did not say where they were. */
function effort({ plan }: Situation, claim: Claim, stop: Stop): number {
  if (!claim.position) return 0;
  const position = stop.kind === "room" ? plan.centres[stop.room]! : stop.position;
  const walk = plan.distance(claim.position, position, undefined, stop.room);
  return walk + SETTINGS.errandDelay * claim.subjects.indexOf(stop.name);
}

export function isLeftToPartner(
  situation: Situation,
  claims: readonly (Claim & { by: string })[],
  stop: Stop,
): boolean {
  const { tick, self, briefing } = situation.observation;
  const own = situation.memory.claims.get(self.name);
  return claims.some((claim) => {
    if (!claim.subjects.includes(stop.name)) return false;
    const theirs = effort(situation, claim, stop);
    if (own?.subjects.includes(stop.name) && own.tick >= claim.tick) {
      if (own.tick > claim.tick) return false;
      // Both spoke at once. Each works out the same winner from the two messages.
      const mine = effort(situation, own, stop);
      return theirs < mine || (theirs === mine && briefing.team.indexOf(claim.by) < briefing.team.indexOf(self.name));
    }
    const covered = ((tick - claim.tick) * briefing.costs.walkSpeed) / SETTINGS.detour;
    return situation.distanceTo(stop.position, stop.room) + SETTINGS.takeoverMargin >= theirs - covered;
  });
}

/** The trip's errands as far as its first search. What comes after that depends on what the search finds. */
function errandsToClaim(trip: readonly Stop[]): string[] {
  const firstSearch = trip.findIndex(({ kind }) => kind === "room");
  return trip.filter(({ kind }, index) => kind !== "room" || index === firstSearch).map(({ name }) => name);
}

/** What to say before setting out on a trip. Empty if partners already know all that they could use. */
export function announcement(situation: Situation, trip: readonly Stop[], mayClaim: boolean): Statement[] {
  const { observation, memory, news } = situation;
  const subjects = errandsToClaim(trip);
  const promised = memory.claims.get(observation.self.name)?.subjects ?? [];
  const isSeenTo = (name: string): boolean =>
    memory.taken.has(name) ||
    situation.sightingOf(name)?.heldBy != null ||
    observation.rooms.some((room) => room.name === name && room.seen === 1);
  const hasChanged =
    subjects.some((name) => !promised.includes(name)) ||
    promised.some((name) => !subjects.includes(name) && !isSeenTo(name));
  // Picking up what was promised, or seeing part of a room, can wait for the next message.
  const isUrgent = (statement: Statement): boolean =>
    statement.kind === "found" ||
    (statement.kind === "searched" && statement.share === 1) ||
    (statement.kind === "done" && (!mayClaim || subjects.length === 0));
  if (!news.some(isUrgent) && !(mayClaim && hasChanged)) return [];
  const claim: Statement = { kind: "claim", subjects, position: observation.self.position };
  return mayClaim && (hasChanged || subjects.length > 0) ? [...news, claim] : [...news];
}
