// The houses that all coop families share. No two rooms of one have the same type, so that "the bedroom" is never ambiguous.
import { Random } from "../../sim/random.js";
import { Home } from "../household/home.js";
import { heldRoomsOf } from "./plans.js";

const POOL = "coop-v1";
const HALLWAY_CHANCE = 0.7;
const homes = new Map<string, Home>();

/** A house that can be divided with a held door on one side suits every family. Others are passed over. */
function drawHome(name: string): Home {
  for (let attempt = 0; ; attempt++) {
    const hasHallway = Random.of("coop", name, "rooms", attempt).chance(HALLWAY_CHANCE);
    const home = new Home(attempt > 0 ? `${name}-${attempt}` : name, [
      "dining_room",
      "office",
      ...(hasHallway ? ["hallway" as const] : []),
    ]);
    if (heldRoomsOf(home).length > 0) return home;
  }
}

/** The house that a family means by one of its own names for houses. */
export function coopHome(family: string, ownName: string): Home {
  const shared = ownName.replace(family, POOL);
  if (!homes.has(shared)) homes.set(shared, drawHome(shared));
  return homes.get(shared)!;
}
