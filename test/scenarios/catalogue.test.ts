import { describe, expect, it } from "vitest";
import { FURNITURE } from "../../scenarios/catalogue/furniture.js";
import { countInWords, OBJECTS } from "../../scenarios/catalogue/objects.js";
import { FLOOR_SLOT_RADIUS, SURFACE_SLOT_RADIUS } from "../../scenarios/house/slots.js";
import { norm } from "../../sim/math.js";

describe("the catalogue", () => {
  it("has objects that fit their slots however they are turned", () => {
    for (const [name, { size, capacity }] of Object.entries(OBJECTS)) {
      const radius = capacity > 0 ? FLOOR_SLOT_RADIUS : SURFACE_SLOT_RADIUS;
      expect(norm(size[0], size[2]) / 2, name).toBeLessThan(radius - 0.002);
    }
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
    [4, "apple", "4 apples"],
  ])("counts %i of %s in plain English", (count, objectClass, words) => {
    expect(countInWords(count, objectClass)).toBe(words);
  });
});
