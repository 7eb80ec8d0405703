import { beforeAll, expect, it } from "vitest";
import { downloadTdwMat } from "../../scenarios/tdw-mat/download.js";
import { importHouse } from "../../scenarios/tdw-mat/house.js";
import { importTdwMat } from "../../scenarios/tdw-mat/import.js";
import { Settler } from "../../scenarios/tdw-mat/settle.js";
import { Source } from "../../scenarios/tdw-mat/source.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, isFree, isReachable, isSupported } from "../../sim/house/placement.js";
import { init } from "../../sim/init.js";
import { distanceBetween, floorPoint, type Point, type Rect } from "../../sim/math.js";
import { AGENT_RADIUS, type SceneObject } from "../../sim/scenario/schema.js";
import { describeWithTdwMat } from "../support/needs.js";
import { folderWith, serve } from "./tdw-mat-fixture.js";

const HOUSES = ([1, 2, 4, 5] as const).flatMap((house) => [0, 1, 2].map((furnishing) => [house, furnishing] as const));

function misplaced(layout: Layout, objects: readonly SceneObject[]): SceneObject[] {
  const boxes = objects.map(boxOf);
  return objects.filter((_, index) => {
    const box = boxes[index]!;
    const isAlone = boxes.every((other) => other === box || !other.overlaps(box));
    return !(isAlone && isFree(layout, box) && isSupported(layout, box) && isReachable(layout, box, 2));
  });
}

/** Whether two areas overlap or share more than a corner. */
function touch(a: Rect, b: Rect): boolean {
  const shared = [Math.min(a[2], b[2]) - Math.max(a[0], b[0]), Math.min(a[3], b[3]) - Math.max(a[1], b[1])];
  return Math.min(...shared) >= 0 && Math.max(...shared) > 0;
}

function walks(layout: Layout, from: Point, to: Point): boolean {
  return distanceBetween(layout.route(from, to).at(-1) ?? from, to) < AGENT_RADIUS;
}

describeWithTdwMat("the real TDW-MAT", (from) => {
  beforeAll(init);

  it("has 24 train episodes of 10 targets, all at rest and in reach, and a walk from each start to the bed", async () => {
    const { scenarios } = await importTdwMat({ from, split: "train" });
    const ids = scenarios.map(({ id }) => id);
    expect(ids).toHaveLength(24);
    expect(ids.toSorted()).toEqual(ids);
    for (const { id, house, objects, agents, goal } of scenarios) {
      const layout = Layout.of(house);
      expect(
        goal.propositions.flatMap((wanted) => wanted.objects),
        id,
      ).toHaveLength(10);
      expect(misplaced(layout, objects), id).toEqual([]);
      expect(distanceBetween(agents[0]!.position, agents[1]!.position), id).toBeGreaterThan(2 * AGENT_RADIUS);
      const bed = layout.furniture[house.furniture.findIndex(({ name }) => name === goal.dropOff!.furniture)]!;
      const bedside = layout.vantagePoint([bed.x, bed.top + 0.02, bed.z], goal.dropOff!.radius)!;
      for (const { position } of agents) {
        expect(layout.canStandAt(position) && walks(layout, position, bedside), id).toBe(true);
      }
    }
  });

  it.each(HOUSES)(
    "joins all rooms of house %i, layout %i, by doorways that can be walked",
    async (number, furnishing) => {
      const { house } = await importHouse(new Source(from), number, furnishing);
      const layout = Layout.of(house);
      const { plan } = layout;
      expect(house.rooms).toHaveLength({ 1: 6, 2: 8, 4: 7, 5: 6 }[number]);
      const spots = plan.centres.map((centre) => layout.standingPointNear(centre, 3)!);
      house.rooms.forEach((room, index) => {
        expect(plan.roomAt(...spots[index]!), room.name).toBe(index);
        expect(plan.distance(spots[0]!, spots[index]!), room.name).toBeLessThan(Infinity);
        expect(walks(layout, spots[0]!, spots[index]!), room.name).toBe(true);
        const others = house.rooms.filter((other) => other !== room).flatMap(({ areas }) => areas);
        expect(
          room.areas.filter((area) => others.some((other) => touch(area, other))),
          room.name,
        ).toEqual([]);
      });
    },
  );

  it.each(HOUSES)(
    "finds a place for a basket left on any furniture of house %i, layout %i",
    async (number, furnishing) => {
      const { house } = await importHouse(new Source(from), number, furnishing);
      const layout = Layout.of(house);
      const basket = { class: "basket", size: [0.46, 0.3, 0.46], yaw: 20, shape: "box", mass: 1, capacity: 3 } as const;
      for (const { name, position } of house.furniture.filter(({ solid }) => solid)) {
        const [x, z] = floorPoint(position);
        const settled = new Settler(layout).objects([{ ...basket, name, position: [x, 0.45, z] }]);
        expect(misplaced(layout, settled)).toEqual([]);
      }
    },
  );

  it("matches a pinned checksum for every file of the train split", async () => {
    const { mirror } = await serve(from);
    const { fetched, unchecked } = await downloadTdwMat({ to: folderWith(), split: "train", mirror });
    expect(fetched).toHaveLength(39);
    expect(unchecked).toEqual([]);
  });
});
