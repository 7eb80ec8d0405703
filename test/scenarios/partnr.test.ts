import { beforeAll, describe, expect, it } from "vitest";
import { CATALOGUE } from "../../scenarios/partnr/objects.js";
import { rebuildEpisode } from "../../scenarios/partnr/rebuild.js";
import { InputError } from "../../sim/errors.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, isFree, isReachable, isSupported } from "../../sim/house/placement.js";
import { init } from "../../sim/init.js";
import { floorPoint } from "../../sim/math.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { roomOf } from "./faults.js";
import * as partnr from "./partnr-fixture.js";
import { atFaucet, change, faultsInPlaying, move, shelve } from "./partnr-play.js";
import { inManyHouses, rebuilt, standsOn } from "./partnr-rebuilt.js";

const { A, B, C, D, F, G, H, DEMANDING } = partnr;
const { call, compare, episode, gate, handle, inRoom, inside, is, nextTo, onTop, order, rigid, terminal } = partnr;

beforeAll(init);

describe("the goal of a PARTNR episode", () => {
  it("keeps all 12 predicates, with their counts, thresholds and alternatives", () => {
    const { scenario, name } = rebuilt(
      episode(
        [
          onTop([A, B], [F, G], { number: 2, is_same_receptacle: true, colour: "red" }),
          inside(C, H),
          inRoom([A, B], ["living room", "bedroom.001"], { number: "2", is_same_room: true }),
          is("on_floor", D),
          nextTo([A, B], [F], { number: 2, is_same_b: true, l2_threshold: 0.8 }),
          call("is_clustered", { "*args": [[A], [B, C]] }),
          ...["clean", "filled", "powered_on"].map((state) => is(state, A)),
          ...["dirty", "empty", "powered_off"].map((state) => is(state, [B, C], { number: null })),
        ],
        { evaluation_constraints: [] },
      ),
    );
    const plain = (predicate: string, objects: string[], targets: string[] = [], rest = {}) => ({
      predicate,
      objects: objects.map(name),
      targets: targets.map(name),
      number: 1,
      same: false,
      ...rest,
    });
    const both = { number: 2, same: true };
    const groups = [[A], [B, C]].map((objects) => ({ objects: objects.map(name), number: 1 }));
    expect(scenario.goal.propositions).toEqual([
      plain("is_on_top", [A, B], [F, G], both),
      plain("is_inside", [C], [H]),
      plain("is_in_room", [A, B], ["living room", "bedroom.001"], both),
      plain("is_on_floor", [D]),
      plain("is_next_to", [A, B], [F], { ...both, threshold: 0.8 }),
      plain("is_clustered", [], [], { groups, threshold: 0.5 }),
      ...["is_clean", "is_filled", "is_powered_on"].map((state) => plain(state, [A])),
      ...["is_dirty", "is_empty", "is_powered_off"].map((state) => plain(state, [B, C])),
    ]);
    expect(scenario.goal.constraints).toEqual([]);
  });

  it("keeps the 4 relations and the 4 constraints", () => {
    const { goal } = rebuildEpisode(
      episode([onTop(A, [F, G]), nextTo(A, [B, C]), onTop(D, [F, G]), inRoom([A, B], "office"), is("clean", C)], {
        evaluation_proposition_dependencies: [
          gate([1], "while_satisfied", [0]),
          gate([2], "after_satisfied", [0, 1], { dependency_mode: "any" }),
          gate([3], "after_unsatisfied", [0]),
          gate([4], "before_satisfied", [3]),
        ],
        evaluation_constraints: [
          order([0, 2]),
          terminal(2, 3),
          compare("Same", [1, 3], ["entity_handles_a", "object_handles"]),
          compare("Different", [0, 2], ["receptacle_handles", "receptacle_handles"]),
        ],
      }),
      0,
    );
    expect(goal.dependencies).toEqual([
      { propositions: [1], on: [0], relation: "while_satisfied", mode: "all" },
      { propositions: [2], on: [0, 1], relation: "after_satisfied", mode: "any" },
      { propositions: [3], on: [0], relation: "after_unsatisfied", mode: "all" },
      { propositions: [4], on: [3], relation: "before_satisfied", mode: "all" },
    ]);
    expect(goal.constraints).toEqual([
      { type: "order", edges: [[0, 2]] },
      { type: "terminal", propositions: [2, 3] },
      { type: "same", propositions: [1, 3], args: ["objects", "objects"] },
      { type: "different", propositions: [0, 2], args: ["targets", "targets"] },
    ]);
  });

  it("needs only propositions, which are then all terminal", () => {
    const { goal, objects } = rebuildEpisode({ evaluation_propositions: [onTop(A, F), is("clean", [F])] }, 0);
    expect(goal.constraints).toEqual([{ type: "terminal", propositions: [0, 1] }]);
    expect(objects).toHaveLength(1);
  });

  it("gets a new instruction, a task type, and a note with the original", () => {
    const { scenario, object } = rebuilt(episode([inRoom(A, "kitchen")], { rigid_objs: rigid("a1f0") }));
    expect(scenario.instruction).toMatch(new RegExp(`${object(A).class.split("_")[0]}.*kitchen`));
    expect(scenario.note).toMatch(/Tidy up the café\.\n.*not comparable/);
    const { besideALandmark, thereAndOn, insideAndOnTop, fillThenEmpty } = DEMANDING;
    const others = [besideALandmark, thereAndOn, insideAndOnTop, fillThenEmpty].map((data) => rebuildEpisode(data, 0));
    const tasks = [scenario, ...others].map(({ tags }) => tags.task);
    expect(tasks).toEqual(["rearrange", "spatial", "temporal", "heterogeneous", "temporal+heterogeneous"]);
  });
});

describe("the house of a PARTNR episode", () => {
  it.each(Object.entries(DEMANDING))("has a stand-in of its own for each name, and sound starts: %s", (_, data) => {
    for (const { scenario, names } of inManyHouses(data)) {
      const layout = Layout.of(scenario.house);
      const boxes = scenario.objects.map(boxOf);
      expect(boxes).toHaveLength(4);
      expect(new Set(names.values()).size).toBe(names.size);
      for (const box of boxes) {
        expect([isFree(layout, box), isSupported(layout, box), isReachable(layout, box, 2)]).not.toContain(false);
        expect(boxes.filter((other) => other.overlaps(box))).toEqual([box]);
      }
      expect(scenario.agents.map(({ position }) => layout.canStandAt(position))).toEqual([true, true]);
    }
  });

  it("puts furniture in the room that its objects must be in, and starts them elsewhere", () => {
    for (const { scenario, piece, name, object } of inManyHouses(DEMANDING.onFurnitureInARoom)) {
      expect([piece(F).room, piece(G).room]).toEqual([name("bedroom.001"), name("kitchen")]);
      expect(name("bedroom.001")).toMatch(/^bedroom/);
      expect(roomOf(scenario, floorPoint(object(A).position)).name).not.toBe(name("bedroom.001"));
    }
    for (const { piece, name } of inManyHouses(DEMANDING.thereAndOn)) {
      expect([piece(F).room, piece(G).room]).toEqual([name("garage"), name("tv")]);
    }
    for (const { piece, name } of inManyHouses(DEMANDING.samePiece)) expect(piece(G).room).toBe(name("bedroom"));
    for (const { piece, name } of inManyHouses(DEMANDING.differentPieces)) {
      expect([piece(F).room, piece(G).room]).toEqual([name("living room"), name("living room")]);
    }
    for (const { piece, name } of inManyHouses(DEMANDING.onTheFloorBesideFurniture)) {
      expect(piece(F).room).toBe(name("office"));
    }
  });

  it("puts pieces side by side, and level, where things on them must be neighbours", () => {
    for (const { piece } of inManyHouses(DEMANDING.onOneBesideAnother)) {
      const [under, beside] = [boxOf(piece(F)), boxOf(piece(G))];
      expect(under.overlaps(beside, 0.4)).toBe(true);
      expect(beside.top).toBeGreaterThan(under.top - 0.1);
    }
    for (const { piece } of inManyHouses(DEMANDING.neighboursOnTwoPieces)) {
      expect(boxOf(piece(F)).overlaps(boxOf(piece(G)), 0.3)).toBe(true);
      expect(Math.abs(piece(F).size[1] - piece(G).size[1])).toBeLessThan(0.1);
    }
  });

  it("starts a landmark where others are to join it, and leaves room for a cluster", () => {
    for (const { piece, object } of inManyHouses(DEMANDING.besideALandmark)) {
      expect([standsOn(object(B), piece(F)), standsOn(object(A), piece(F))]).toEqual([true, false]);
    }
    for (const { piece } of inManyHouses(DEMANDING.cluster)) {
      expect(piece(F).size[0] * piece(F).size[2]).toBeGreaterThanOrEqual(4 * 0.3 * 0.3);
    }
  });

  it("has furniture that opens, a faucet, and classes and states that leave the work to be done", () => {
    for (const { scenario, piece, object, name } of inManyHouses(DEMANDING.insideAndOnTop)) {
      expect(piece(F).opens).toBe(true);
      expect(scenario.house.furniture.some(({ faucet }) => faucet)).toBe(true);
      expect(CATALOGUE.get(object(A).class)!.states).toContain("is_filled");
      expect([scenario.states[name(A)]!.is_filled, scenario.states[name(F)]!.is_clean]).toEqual([false, false]);
    }
    const { scenario, name } = rebuilt(DEMANDING.fillThenEmpty);
    expect([scenario.states[name(A)]!.is_filled, scenario.states[name(B)]!.is_powered_on]).toEqual([false, true]);
  });

  const twin = handle("a1f0", 1);
  const described = episode([inRoom([A, twin], "bedroom", { number: 2 }), is("powered_off", [B, C], { number: 2 })], {
    rigid_objs: rigid("a1f0", "a1f0", "b2e1", "c3d2"),
    name_to_receptacle: { [A]: `${F}|top`, [twin]: `${F}|top`, [B]: "floor", [C]: `${G}|shelf` },
    object_states: { is_powered_on: { [B]: true }, is_clean: { [F]: true } },
    info: {
      initial_state: [
        { name: "common sense", number: "5" },
        { number: "2", object_classes: ["jug"], furniture_names: ["counter_3"], allowed_regions: ["kitchen_0"] },
        { number: 1, object_classes: [] },
        { object_classes: ["laptop"], furniture_names: ["floor"], allowed_regions: ["office_1"] },
      ],
    },
  });

  it("takes classes, starts and states from the episode where it has them", () => {
    for (const { scenario, object, piece, name } of inManyHouses(described)) {
      expect([A, twin, B].map((source) => object(source).class)).toEqual(["jug", "jug", "laptop"]);
      expect(piece(F)).toMatchObject({ class: "counter", room: "kitchen_1" });
      expect([A, twin].map((source) => standsOn(object(source), piece(F)))).toEqual([true, true]);
      expect(standsOn(object(C), piece(G))).toBe(true);
      expect([object(B).position[1], roomOf(scenario, floorPoint(object(B).position)).type]).toEqual([0, "office"]);
      const { states } = scenario;
      expect([B, C].map((source) => states[name(source)]!.is_powered_on)).toEqual([true, false]);
      expect(states[name(F)]).toEqual({ is_clean: true });
    }
  });

  it("is the same whatever the order of the episode's keys", () => {
    const reversed = (_: string, value: unknown): unknown =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    for (const data of [described, { ...described, info: undefined, rigid_objs: undefined }]) {
      expect(rebuildEpisode(JSON.parse(JSON.stringify(data), reversed), 0)).toEqual(rebuildEpisode(data, 0));
    }
  });

  it.each([
    ["jug", "ｊｕｇ"],
    ["jug", " jug "],
    ["counter_3", "ｃｏｕｎｔｅｒ＿３"],
    ["office_1", "ｏｆｆｉｃｅ＿１"],
    ["bedroom", "ｂｅｄｒｏｏｍ"],
  ])("reads %j typed as %j", (clean, typed) => {
    const retyped = JSON.parse(JSON.stringify(described).replace(`"${clean}"`, `"${typed}"`));
    expect(rebuildEpisode(retyped, 0)).toEqual(rebuildEpisode(described, 0));
  });

  it("is the same wherever the episode stands in its file", () => {
    expect({ ...rebuildEpisode(DEMANDING.cluster, 5), id: "" }).toEqual({
      ...rebuildEpisode(DEMANDING.cluster, 0),
      id: "",
    });
  });
});

describe("a rebuilt PARTNR episode", () => {
  type Names = Record<"a" | "b" | "c" | "d" | "f" | "g", string>;
  const PLANS: Record<keyof typeof DEMANDING, (names: Names, scenario: Scenario) => string[]> = {
    onFurnitureInARoom: ({ a, b, f, g }) => [move(a, f), move(b, g)],
    onOneBesideAnother: ({ a, f, g }) => [move(a, f, g)],
    onTheFloorBesideFurniture: ({ a, f }) => [move(a, "floor_office_1", f)],
    besideALandmark: ({ a, b, f }) => [move(a, f, b)],
    // The first is put at the edge that faces the other piece.
    neighboursOnTwoPieces: ({ a, b, f, g }) => [move(a, f, g), move(b, g, a)],
    cluster: ({ a, b, c, d, f }) => [move(a, f), move(b, f, a), move(c, f, b), move(d, f, c)],
    insideAndOnTop: ({ a, b, f }, scenario) => [
      ...atFaucet(scenario, "Fill", a),
      ...shelve(a, f),
      ...change("Clean", f),
      move(b, f),
    ],
    thereAndOn: ({ a, f, g }) => [move(a, f), move(a, g)],
    fillThenEmpty: ({ a, b }, scenario) => [
      ...atFaucet(scenario, "Fill", a),
      `Pour[${scenario.house.furniture.find(({ faucet }) => faucet)!.name}]`,
      ...change("PowerOff", b),
    ],
    differentPieces: ({ a, b, f, g }) => [move(a, f), move(b, g)],
    samePiece: ({ a, b, g }) => [move(a, g), move(b, g)],
  };

  it.each(Object.keys(PLANS) as (keyof typeof PLANS)[])("starts unmet, and can be played to success: %s", (key) => {
    for (const { scenario, name } of inManyHouses(DEMANDING[key])) {
      const names = { a: name(A), b: name(B), c: name(C), d: name(D), f: name(F), g: name(G) };
      expect(faultsInPlaying(scenario, PLANS[key](names, scenario))).toEqual([]);
    }
  });
});

describe("a PARTNR episode that cannot be rebuilt", () => {
  const constrained = (...evaluation_constraints: unknown[]) =>
    episode([onTop(A, F), onTop(B, F)], { evaluation_constraints });
  const rooms = Array.from({ length: 17 }, (_, i) => `closet.${i}`);
  it.each<[RegExp, unknown]>([
    [/Give keys with values/, null],
    [/^evaluation_propositions: /, episode([])],
    [/^evaluation_propositions\[0\]\.function_name/, episode([is("levitating", A)])],
    [/^evaluation_propositions\[0\]\.args\.receptacle_handles/, episode([is("on_top", A)])],
    [/asks for 2 of 1/, episode([onTop([A, A], F, { number: 2 })])],
    [/evaluation_constraints\[0\]: There is no proposition 2/, constrained(order([0, 2]))],
    [/circle/, constrained(order([0, 1], [1, 0]))],
    [/Proposition 1 has no "room_ids"/, constrained(compare("Same", [0, 1], ["object_handles", "room_ids"]))],
    [/No way was found/, constrained(compare("Different", [0, 1], ["receptacle_handles", "receptacle_handles"]))],
    [/No way was found/, episode([onTop(A, F), onTop(A, G)])],
    [/No way was found/, episode([onTop(A, F), is("on_floor", B), nextTo(A, B)])],
    [/No way was found/, episode([is("dirty", A)], { object_states: { is_clean: { [A]: true } } })],
    [/Containers do not nest/, episode([inside(A, B), onTop(B, C)])],
    [/No way was found/, episode([inside(A, B), inside(A, C)])],
    [/No way was found/, episode([inside(A, B), inRoom(A, "kitchen"), inRoom(B, "office")])],
    [/args\.negate: Write the opposite predicate/, episode([is("clean", A, { negate: true })])],
    [/already met/, episode([is("clean", A)], { object_states: { is_clean: { [A]: true } } })],
    [
      /more than 80 pieces/,
      episode([
        onTop(
          A,
          Array.from({ length: 81 }, (_, i) => handle("f00d", i)),
        ),
      ]),
    ],
    [/No house has space for its 17 rooms/, episode([inRoom(A, rooms)])],
  ])("gives the reason %s", (reason, data) => {
    expect(() => rebuildEpisode(data, 0)).toThrow(InputError);
    expect(() => rebuildEpisode(data, 0)).toThrow(reason);
  });
});
