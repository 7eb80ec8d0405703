import { Box3, Mesh, Raycaster, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { FURNITURE } from "../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../scenarios/catalogue/items.js";
import { countInWords, OBJECTS } from "../../scenarios/catalogue/objects.js";
import { PARTNR_FURNITURE, PARTNR_ITEMS } from "../../scenarios/catalogue/partnr.js";
import { singularOf } from "../../scenarios/catalogue/words.js";
import { FLOOR_SLOT_RADIUS, SURFACE_SLOT_RADIUS } from "../../scenarios/house/slots.js";
import { norm } from "../../sim/math.js";
import { FURNITURE_MODELS, furnitureModel } from "../../sim/models/furniture.js";
import { OBJECT_MODELS, objectModel } from "../../sim/models/objects.js";
import { geometryOf } from "../../viewer/scene/geometry.js";

describe("the catalogue", () => {
  it("has objects that fit their slots however they are turned", () => {
    for (const [name, { size, capacity }] of Object.entries(OBJECTS)) {
      const radius = capacity > 0 ? FLOOR_SLOT_RADIUS : SURFACE_SLOT_RADIUS;
      expect(norm(size[0], size[2]) / 2, name).toBeLessThan(radius - 0.002);
    }
  });

  it("has at least 60 household items, which fit on furniture and are never called the same", () => {
    expect(new Set(Object.keys(ITEMS).map(singularOf)).size).toBe(Object.keys(ITEMS).length);
    expect(Object.keys(ITEMS).length).toBeGreaterThanOrEqual(60);
    for (const [name, { body }] of Object.entries(ITEMS)) {
      expect(norm(body.size[0], body.size[2]) / 2, name).toBeLessThan(SURFACE_SLOT_RADIUS - 0.002);
      expect(body.capacity, name).toBe(0);
    }
  });

  it("has PARTNR's items apart from the main ones, and they fit on furniture too", () => {
    for (const [name, { body }] of Object.entries(PARTNR_ITEMS)) {
      expect(name in ITEMS, name).toBe(false);
      expect(norm(body.size[0], body.size[2]) / 2, name).toBeLessThan(SURFACE_SLOT_RADIUS - 0.002);
    }
  });

  it("has a model in the viewer for each of PARTNR's classes", () => {
    expect(Object.keys(PARTNR_ITEMS).filter((kind) => !OBJECT_MODELS.get(kind))).toEqual([]);
    for (const [kind, { body }] of Object.entries(PARTNR_ITEMS)) {
      const geometry = geometryOf(objectModel({ class: kind, ...body }));
      expect(new Box3().setFromObject(new Mesh(geometry)).getSize(new Vector3()).length(), kind).toBeGreaterThan(0.9);
    }
  });

  it.each(Object.entries(PARTNR_FURNITURE))("draws the top of PARTNR's %s where objects rest", (kind, piece) => {
    const [width, height, depth] = FURNITURE[piece.replaces[0]!].size;
    const size = [width, piece.height ?? height, depth] as const;
    expect(FURNITURE_MODELS.has(kind)).toBe(true);
    const mesh = new Mesh(geometryOf(furnitureModel({ class: kind, size, room: "room" })));
    const [hit] = new Raycaster(new Vector3(0.08, 5, 0.013), new Vector3(0, -1, 0)).intersectObject(mesh);
    expect(Math.abs(hit!.point.y - size[1])).toBeLessThan(0.02);
  });

  it("offers only solid, low tops as surfaces", () => {
    const unfit = Object.entries(FURNITURE).filter(([, kind]) => kind.isSurface && (!kind.solid || kind.size[1] > 1.2));
    expect(unfit).toEqual([]);
  });

  it.each([
    [1, "loaf", "1 loaf"],
    [2, "loaf", "2 loaves"],
    [3, "mouse", "3 mice"],
    [1, "bread", "1 piece of bread"],
    [2, "bread", "2 pieces of bread"],
    [2, "knife", "2 knives"],
    [2, "glass", "2 glasses"],
    [3, "cereal_box", "3 cereal boxes"],
    [2, "socks", "2 pairs of socks"],
    [2, "battery", "2 batteries"],
    [4, "apple", "4 apples"],
  ])("counts %i of %s in plain English", (count, objectClass, words) => {
    expect(countInWords(count, objectClass)).toBe(words);
  });
});
