// Delta encoding of observations: `compact` drops what is the same as in the last one, and `expand` restores it.
import { type Briefing, isMapUnknown, type Observation } from "../../sim/observation.js";
import type { CompactObservation } from "./protocol.js";

/** Replaces unchanged items with their index in `last`. The simulator reuses an object until it changes. */
function shortened<Item>(items: readonly Item[], last?: readonly Item[]): readonly (Item | number)[] | undefined {
  if (items === last) return undefined;
  const places = new Map(last?.map((item, index) => [item, index]));
  return items.map((item) => places.get(item) ?? item);
}

function restored<Item>(items: readonly (Item | number)[] | undefined, last: readonly Item[] = []): readonly Item[] {
  return items?.map((item) => (typeof item === "number" ? last[item]! : item)) ?? last;
}

export function compact(
  { briefing, objects, furniture, ...rest }: Observation,
  last?: Observation,
): CompactObservation {
  const hasGrown = isMapUnknown(briefing) && briefing !== last?.briefing;
  return {
    ...rest,
    ...(hasGrown && { briefing }),
    objects: shortened(objects, last?.objects),
    furniture: shortened(furniture, last?.furniture),
  };
}

export function expand(sent: CompactObservation, first: Briefing, last?: Observation): Observation {
  const briefing = sent.briefing ?? last?.briefing ?? first;
  const objects = restored(sent.objects, last?.objects);
  return { ...sent, briefing, objects, furniture: restored(sent.furniture, last?.furniture) };
}
