import fc from "fast-check";
import { Box3, Mesh, Raycaster, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { FURNITURE } from "../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../scenarios/catalogue/items.js";
import { OBJECTS } from "../../scenarios/catalogue/objects.js";
import { Box } from "../../sim/house/box.js";
import { distanceBetween, rectArea } from "../../sim/math.js";
import { FURNITURE_MODELS, furnitureModel } from "../../sim/models/furniture.js";
import { MeshBuilder } from "../../sim/models/mesh-builder.js";
import { OBJECT_MODELS } from "../../sim/models/objects.js";
import { geometryOf } from "../../viewer/scene/geometry.js";
import { around, type Label, layOut, roomAnchor } from "../../viewer/scene/labels/layout.js";
import { SightCone } from "../../viewer/scene/sight-cone.js";
import { outlineOf, sharedArea } from "../../viewer/scene/walls.js";

describe("models", () => {
  it("exist for every class in the catalogue", () => {
    expect(Object.keys(FURNITURE).filter((kind) => !FURNITURE_MODELS.has(kind))).toEqual([]);
    expect(Object.keys({ ...OBJECTS, ...ITEMS }).filter((kind) => !OBJECT_MODELS.has(kind))).toEqual([]);
  });

  it.each(Object.entries(FURNITURE).filter(([, { isSurface }]) => isSurface))(
    "put the top of a %s where the simulator rests objects",
    (kind, { size }) => {
      const mesh = new Mesh(geometryOf(furnitureModel({ class: kind, size, room: "room" })));
      const [hit] = new Raycaster(new Vector3(0.08, 5, 0.013), new Vector3(0, -1, 0)).intersectObject(mesh);
      expect(Math.abs(hit!.point.y - size[1])).toBeLessThan(0.02);
    },
  );

  it("have wedges that reach their point", () => {
    const kit = new MeshBuilder();
    kit.wedge("#ffff00", 1, 0.5, 60, [0, 0, 0], -30);
    expect(new Box3().setFromObject(new Mesh(geometryOf(kit.finish()))).min.z).toBeCloseTo(0);
  });

  it("can be made at any size, and for a class that has none", () => {
    for (const kind of [...FURNITURE_MODELS.keys(), "harmonium", "constructor"]) {
      for (const side of [0.001, 0.3, 4]) {
        const mesh = new Mesh(geometryOf(furnitureModel({ class: kind, size: [side, side, side], room: "room" })));
        expect(new Box3().setFromObject(mesh).getSize(new Vector3()).length(), kind).toBeGreaterThan(0);
      }
    }
  });
});

describe("walls", () => {
  it("have no faces where they touch or overlap", () => {
    const { cells, edges } = outlineOf([
      [0, 0, 4, 1],
      [0, 1, 4, 2],
      [3, 0, 4, 5],
    ]);
    expect(cells.reduce((sum, cell) => sum + rectArea(cell), 0)).toBe(11);
    expect(edges.reduce((sum, edge) => sum + distanceBetween(...edge), 0)).toBe(18);
  });
});

describe("the view cone", () => {
  it("opens by the field of view about the heading, and stops at a wall", () => {
    const senses = { fieldOfView: 90, reach: 2, knowsFurniture: true };
    const cone = new SightCone("red", senses, [Box.over([3, -9, 3.2, 9], 2)]);
    cone.aim({ position: [1, 0, 0], heading: 90 });
    const { min, max } = new Box3().setFromObject(cone.mesh);
    expect([min.x, max.x, min.z, max.z].map((value) => Number(value.toFixed(2)))).toEqual([1, 3, -2, 2]);
  });
});

describe("labels", () => {
  it("name a room on its far wall, or at the edge of the view while part of the room shows", () => {
    const roomAt = (x: number, y: number) =>
      roomAnchor(
        [
          [x, y],
          [x + 200, y],
          [x + 200, y + 200],
          [x, y + 200],
        ],
        [400, 400],
      );
    expect(roomAt(50, 50)).toEqual([150, 50]);
    expect(roomAt(50, -100)).toEqual([150, 14]);
    expect(roomAt(-150, 50)).toEqual([14, 50]);
    expect(roomAt(50, -300)).toEqual([150, -300]);
  });

  it("never overlap or leave the view, however many crowd together", () => {
    const between = (min: number, max: number) => fc.integer({ min, max });
    const label = fc
      .tuple(between(0, 200), between(0, 150), between(10, 150), between(10, 60), fc.boolean())
      .map(([x, y, width, height, isEssential]): Label => {
        const [anchor, size] = [
          [x, y],
          [width, height],
        ] as const;
        return {
          kind: "object",
          text: "",
          anchor,
          size,
          places: around(anchor, size, [5, 30]),
          isEssential,
          draw() {},
        };
      });
    fc.assert(
      fc.property(fc.array(label, { minLength: 1, maxLength: 40, size: "max" }), (labels) => {
        const boxes = layOut(labels, [], [400, 300]).map(({ box }) => box);
        expect(boxes.length).toBeGreaterThan(0);
        boxes.forEach((box, index) => {
          expect(sharedArea(box, [0, 0, 400, 300])).toBe(sharedArea(box, box));
          expect(boxes.slice(0, index).filter((other) => sharedArea(box, other) > 0)).toEqual([]);
        });
      }),
      { seed: 1 },
    );
  });
});
