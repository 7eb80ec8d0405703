// Claims: how delivery planners agree on who searches which room and who carries which object.
import type { Claim } from "../../memory.js";
import type { Situation } from "../../situation.js";
import type { PlainStatement } from "../../talk/statements.js";
import { SETTINGS } from "./settings.js";
import type { Stop } from "./stop.js";

/**
 * Two agents could take claims from each other for ever. So within this many ticks, an agent stops taking over after
 * MAX_TAKEOVER_TURNS messages, and stops talking after MAX_TALK_TURNS.
 */
const EXCHANGE_TICKS = 30;
const MAX_TAKEOVER_TURNS = 2;
const MAX_TALK_TURNS = 5;

function hasSpoken({ memory, observation }: Situation, times: number): boolean {
  return memory.spokeAt.length >= times && observation.tick - memory.spokeAt[times - 1]! < EXCHANGE_TICKS;
}

/** How far a claimant had to walk to a stop when it made its claim, or 0 if it did not give its position. */
function effort({ plan }: Situation, claim: Claim, stop: Stop): number {
  if (!claim.position) return 0;
  const position = stop.kind === "room" ? plan.centres[stop.room]! : stop.position;
  const walk = plan.distance(claim.position, position, undefined, stop.room);
  return walk + SETTINGS.queueDelay * claim.subjects.indexOf(stop.name);
}

export function isLeftToPartner(situation: Situation, claims: readonly Claim[], stop: Stop): boolean {
  for (const claim of claims) if (claim.subjects.includes(stop.name) && yieldsTo(situation, claim, stop)) return true;
  return false;
}

function yieldsTo(situation: Situation, claim: Claim, stop: Stop): boolean {
  const { tick, self, briefing } = situation.observation;
  const own = situation.memory.claims.get(self.name);
  const theirs = effort(situation, claim, stop);
  if (own?.subjects.includes(stop.name) && own.tick >= claim.tick) {
    if (own.tick > claim.tick) return false;
    // Both agents claimed on the same tick. Each works out the same winner from the two messages.
    const mine = effort(situation, own, stop);
    return theirs < mine || (theirs === mine && briefing.team.indexOf(claim.by) < briefing.team.indexOf(self.name));
  }
  if (hasSpoken(situation, MAX_TAKEOVER_TURNS)) return true;
  const covered = ((tick - claim.tick) * briefing.costs.walkSpeed) / SETTINGS.detour;
  return situation.distanceTo(stop.position, stop.room) + SETTINGS.takeoverMargin >= theirs - covered;
}

/** The names to claim for a trip. Only its first room is claimed, since later ones depend on what that search finds. */
function subjectsToClaim(trip: readonly Stop[]): string[] {
  const firstSearch = trip.findIndex(({ kind }) => kind === "room");
  return trip.filter(({ kind }, index) => kind !== "room" || index === firstSearch).map(({ name }) => name);
}

/** Whether partners, going by the agent's last claim, would now duplicate its work or leave some undone. */
function isClaimStale(situation: Situation, trip: readonly Stop[], subjects: readonly string[]): boolean {
  const { observation, memory } = situation;
  const promised = memory.claims.get(observation.self.name)?.subjects ?? [];
  const next = trip[0];
  // An object needs a claim only if a partner has heard of it, or is near enough to see it.
  const isContested = (name: string): boolean =>
    situation.isRoom(name) ? name === next?.name : memory.told.has(name) || observation.partners.length > 0;
  if (subjects.some((name) => !promised.includes(name) && isContested(name))) return true;
  // While the agent is collecting in this room, its plans change too often to be worth telling.
  if (next?.room === situation.room) return false;
  return promised.some(
    (name) => !subjects.includes(name) && situation.locations.some((location) => location.name === name),
  );
}

/** What to say before setting out on a trip. Empty if partners already know all that they could use. */
export function announcement(situation: Situation, trip: readonly Stop[], mayClaim: boolean): PlainStatement[] {
  if (hasSpoken(situation, MAX_TALK_TURNS)) return [];
  const { observation, news } = situation;
  const subjects = subjectsToClaim(trip);
  const leftOver = news.filter(
    (statement) =>
      statement.kind === "found" &&
      situation.isWanted(statement.class, statement.subject) &&
      !subjects.includes(statement.subject),
  ).length;
  const isFinished = (statement: PlainStatement): boolean =>
    statement.kind === "done" || (statement.kind === "searched" && statement.share === 1);
  // Other news can wait for the next message.
  const isUrgent =
    news.some((statement) => statement.kind === "done" && (statement.placement ?? statement.skill)) ||
    leftOver > (trip[0]?.room === situation.room ? 1 : 0) ||
    ((trip.length === 0 || !mayClaim) && news.some(isFinished));
  if (!isUrgent && !(mayClaim && isClaimStale(situation, trip, subjects))) return [];
  return mayClaim ? [...news, { kind: "claim", subjects: subjects, position: observation.self.position }] : [...news];
}
