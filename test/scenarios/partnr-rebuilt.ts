import { rebuildEpisode } from "../../scenarios/partnr/rebuild.js";
import { boxOf } from "../../sim/house/placement.js";
import { floorPoint } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { reseeded } from "./partnr-fixture.js";

/** A rebuilt episode, with its stand-ins looked up as a reader would: in the note. */
export function rebuilt(data: unknown) {
  const warnings: string[] = [];
  const scenario = rebuildEpisode(data, 0, (warning) => warnings.push(warning));
  const pairs = scenario.note!.split("Stand-ins: ")[1]!.split("; ");
  const names = new Map(pairs.map((pair) => pair.split(" for ").reverse() as [string, string]));
  const name = (source: string): string => names.get(source)!;
  return {
    scenario,
    warnings,
    names,
    name,
    piece: (source: string) => scenario.house.furniture.find((each) => each.name === name(source))!,
    object: (source: string) => scenario.objects.find((each) => each.name === name(source))!,
  };
}

export const inManyHouses = (data: Record<string, unknown>) =>
  Array.from({ length: 12 }, (_, seed) => rebuilt(reseeded(data, seed)));

export function standsOn(object: Scenario["objects"][number], piece: Scenario["house"]["furniture"][number]): boolean {
  const top = boxOf(piece);
  return top.distanceTo(...floorPoint(object.position)) === 0 && Math.abs(top.top - object.position[1]) < 0.002;
}
