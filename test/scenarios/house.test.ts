import { beforeAll, describe, expect, it } from "vitest";
import type { RoomType } from "../../scenarios/catalogue/furniture.js";
import { generateHouse } from "../../scenarios/house/generate.js";
import { Walkway } from "../../scenarios/house/walkway.js";
import { InputError } from "../../sim/errors.js";
import { boxOf } from "../../sim/house/placement.js";
import { init } from "../../sim/init.js";
import { boundingRect, growRect, rectArea } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Furniture, House } from "../../sim/scenario/schema.js";
import { faultsIn, HOUSE_CHECKS } from "./faults.js";

const EXTRA_ROOMS: RoomType[] = [
  "bathroom",
  "bathroom",
  "bedroom",
  "bedroom",
  "dining_room",
  "office",
  "hallway",
  "hallway",
];
const mixOf = (seed: number): RoomType[] => {
  const random = Random.of("room mix", seed);
  return ["bedroom", "kitchen", "living_room", ...random.shuffled(EXTRA_ROOMS).slice(0, random.integer(0, 8))];
};
const houseOf = (seed: number): House =>
  generateHouse({ name: `home-${seed}`, rooms: mixOf(seed), roomSpan: seed % 2 ? [3.4, 5] : [4, 7] });

let houses: House[];
beforeAll(async () => {
  await init();
  houses = Array.from({ length: 80 }, (_, seed) => houseOf(seed));
});

const shareOf = (holds: (house: House) => boolean): number => houses.filter(holds).length / houses.length;
const piecesOf = ({ furniture }: House, ...classes: string[]): Furniture[] =>
  furniture.filter((piece) => classes.includes(piece.class));

/** Whether a line straight ahead of a piece meets another within some metres. */
function faces(piece: Furniture, other: Furniture, within: number): boolean {
  const box = boxOf(piece);
  const target = boxOf(other);
  const centimetres = Array.from({ length: within * 100 + 1 }, (_, step) => step / 100);
  return centimetres.some((ahead) => target.distanceTo(...box.pointAt(0, ahead)) === 0);
}

describe("generated houses", () => {
  it("have no faults, whatever the mix of rooms", () => {
    for (const house of houses) expect(faultsIn(HOUSE_CHECKS, house), house.name).toEqual([]);
  });

  it("have the rooms asked for", () => {
    houses.forEach(({ rooms }, seed) => {
      expect(rooms.map(({ type }) => type).sort()).toEqual(mixOf(seed).sort());
    });
  });

  it("depend on the options alone", () => {
    expect(houseOf(5)).toEqual(houses[5]);
  });

  it("are measured in millimetres, and their floors in decimetres", () => {
    for (const { rooms, doorways, furniture } of houses) {
      expect(JSON.stringify(furniture)).not.toMatch(/\.\d{4}/);
      expect(JSON.stringify([rooms, doorways])).not.toMatch(/\.\d{2}/);
    }
  });

  it("vary: with loops and without, square and not, with wide openings and without", () => {
    const hasLoop = ({ rooms, doorways }: House): boolean => doorways.length >= rooms.length;
    const hasWideOpening = ({ doorways }: House): boolean => doorways.some(({ area }) => rectArea(area) > 1.5 * 0.2);
    const isNotched = ({ rooms }: House): boolean => {
      const plots = rooms.map(({ areas }) => growRect(areas[0]!, 0.1));
      return plots.reduce((sum, plot) => sum + rectArea(plot), 0) < 0.9 * rectArea(boundingRect(plots));
    };
    for (const trait of [hasLoop, hasWideOpening, isNotched]) {
      expect(shareOf(trait), trait.name).toBeGreaterThan(0.15);
      expect(shareOf(trait), trait.name).toBeLessThan(0.95);
    }
  });

  it("are furnished for each room's type", () => {
    const expected: Record<string, string[]> = {
      bedroom: ["bed", "wardrobe"],
      kitchen: ["sink", "stove", "fridge", "counter"],
      living_room: ["sofa", "coffee_table"],
      office: ["desk", "office_chair"],
      dining_room: ["dining_table", "chair"],
      bathroom: ["toilet", "washbasin"],
      hallway: [],
    };
    for (const { rooms, furniture } of houses) {
      for (const { name, type } of rooms) {
        const classes = furniture.filter(({ room }) => room === name).map((piece) => piece.class);
        expect(classes).toEqual(expect.arrayContaining(expected[type]!));
      }
    }
  });

  it("turn every chair to a table, and a sofa to every television", () => {
    expect(shareOf((house) => piecesOf(house, "tv").length > 0)).toBeGreaterThan(0.3);
    for (const house of houses) {
      const tables = piecesOf(house, "dining_table", "desk", "kitchen_island");
      for (const seat of piecesOf(house, "chair", "office_chair", "stool")) {
        expect(
          tables.some((table) => faces(seat, table, 1)),
          `${house.name} ${seat.name}`,
        ).toBe(true);
      }
      for (const tv of piecesOf(house, "tv")) {
        expect(piecesOf(house, "sofa").some((sofa) => faces(sofa, tv, 4.5) && faces(tv, sofa, 4.5))).toBe(true);
      }
    }
  });

  it("refuse rooms too small to furnish", () => {
    expect(() => generateHouse({ name: "hut", rooms: ["bedroom"], roomSpan: [1.5, 2] })).toThrow(InputError);
  });
});

describe("a walkway", () => {
  it("refuses furniture that cuts the room in two, and forgets it", () => {
    const walkway = new Walkway([0, 0, 5, 4]);
    expect(walkway.tryToBlock([[2, 0, 3, 3.4]])).toBe(false);
    expect(walkway.tryToBlock([[2, 0.8, 3, 4]])).toBe(true);
    expect(walkway.tryToBlock([[2, 0, 3, 0.3]])).toBe(false);
  });
});
