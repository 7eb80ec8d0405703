// Every place where an episode can give its starting state is read, or is named in a warning.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { PARTNR_FURNITURE, PARTNR_ITEMS } from "../../scenarios/catalogue/partnr.js";
import { readEpisode } from "../../scenarios/partnr/episode.js";
import { init } from "../../sim/init.js";
import { Random } from "../../sim/random.js";
import * as partnr from "./partnr-fixture.js";
import { faultsInPlaying, move } from "./partnr-play.js";
import { rebuilt, standsOn } from "./partnr-rebuilt.js";

const { A, B, C, D, F, G, H, episode, handle, inRoom, inside, is, onTop, order, rigid, terminal } = partnr;

beforeAll(init);

const caseNamed = (name: string) =>
  JSON.parse(readFileSync(new URL(`partnr-cases/${name}.json`, import.meta.url), "utf8")).episodes[0];

const entry = (kind: string | string[], furniture = "counter_0", rest = {}) => ({
  number: 1,
  object_classes: [kind].flat(),
  furniture_names: [furniture],
  allowed_regions: ["kitchen_0"],
  ...rest,
});
const CLUTTER = { name: "common sense", number: "2", common_sense_object_classes: true };
const placed = { name_to_receptacle: Object.fromEntries([A, B, C, D].map((each) => [each, `${F}|top`])) };
const withEntries = (initial_state: unknown, rest = {}) =>
  episode([onTop([A, B, C, D], G)], { ...placed, info: { extra_info: { initial_state } }, ...rest });

function read(data: unknown) {
  const warnings: string[] = [];
  const source = readEpisode(data, (warning) => warnings.push(warning));
  return { ...source, warnings, classes: [A, B, C, D].map((each) => source.objects.get(each)?.class) };
}

describe("the starting state of a PARTNR episode", () => {
  it("is read from info.extra_info", () => {
    const { object, piece, warnings } = rebuilt(caseNamed("extra-info"));
    const [jug, lamp] = [object(handle("h1")), object(handle("h2"))];
    const [counter, chest] = [piece(handle("f1")), piece(handle("f2"))];
    expect([jug.class, lamp.class, counter.class, chest.class]).toEqual(["jug", "lamp", "counter", "chest_of_drawers"]);
    expect([standsOn(jug, counter), standsOn(lamp, chest)]).toEqual([true, true]);
    expect(warnings).toEqual([]);
  });

  const entries = [entry("jug"), entry("c-clamp", "counter_0", { number: "2" }), { template_task_number: 3 }];
  it.each([
    { info: { initial_state: entries } },
    { info: { initial_state: [], extra_info: { initial_state: entries } } },
    { info: { initial_state: entries, extra_info: { initial_state: entries } } },
    { info: { sample_configs: { ...entries } } },
    { initial_state: entries },
  ])("is read wherever the list is: %#", (where) => {
    const { classes, warnings } = read(episode([onTop(A, G)], { ...placed, ...where }));
    expect([classes, warnings]).toEqual([["jug", "c_clamp", "c_clamp", undefined], []]);
  });

  it("is read from name_to_receptacle alone, and from the entries alone", () => {
    const unlisted = rebuilt(episode([onTop(A, G)], { name_to_receptacle: { [A]: `${F}|top`, [B]: "floor" } }));
    expect([standsOn(unlisted.object(A), unlisted.piece(F)), unlisted.object(B).position[1]]).toEqual([true, 0]);
    const { object, piece } = rebuilt(withEntries([entry("jug")], { name_to_receptacle: undefined }));
    expect([piece("counter_0").class, standsOn(object(A), piece("counter_0"))]).toEqual(["counter", true]);
  });

  it("does not take furniture whose asset is called floor_… for the floor", () => {
    const name_to_receptacle = { [A]: "floor_cabinet_:0000|top" };
    expect(read(episode([onTop(A, G)], { name_to_receptacle })).objects.get(A)!.start).toBe("floor_cabinet_:0000");
  });

  it("starts an object inside furniture only if the episode says so", () => {
    const data = (start: object) =>
      episode([inside(B, F), onTop(A, G)], { name_to_receptacle: { [A]: `${F}|x` }, initial_state: [start] });
    for (const start of [entry("jug", "cabinet_0", { location: "within" }), entry("jug", "fridge_0")]) {
      const { object, name } = rebuilt(data(start));
      expect(object(A).within).toBe(name(F));
    }
    const { object, piece } = rebuilt(data(entry("jug", "cabinet_0", { location: "on" })));
    expect(standsOn(object(A), piece(F))).toBe(true);
  });

  it("takes states from the entries, unless object_states has them", () => {
    const list = [entry("jug", "counter_0", { number: 2, object_states: { is_filled: true } })];
    const { states } = read(withEntries(list, { object_states: { is_filled: { [B]: false } } }));
    expect([...states!.get("is_filled")!]).toEqual([
      [A, true],
      [B, false],
    ]);
  });

  it("pairs entries with objects as the generator made them", () => {
    const classesOf = (...list: unknown[]) => read(withEntries(list)).classes;
    expect(classesOf(entry("jug"), CLUTTER, entry("cup"))).toEqual(["jug", undefined, undefined, "cup"]);
    expect(classesOf(entry("jug", "floor", { number: [1, 2, 3] }), entry("cup"))).toEqual([
      "jug",
      "jug",
      "cup",
      undefined,
    ]);
    expect(classesOf(entry("jug", "floor", { object_instances: ["b2e1"] }), entry("cup")).slice(0, 2)).toEqual([
      "cup",
      "jug",
    ]);
  });

  it("pairs any entries that name their assets, however the objects are ordered", () => {
    for (let seed = 0; seed < 100; seed++) {
      const random = Random.of("pairing", seed);
      const assets = Array.from({ length: random.integer(1, 8) }, (_, i) => `asset${i}`);
      const initial_state = assets.map((asset) => entry(`class_${asset}`, "floor", { object_instances: [asset] }));
      const rigid_objs = rigid(...random.shuffled([...assets, "clutter"]));
      const { objects } = read(episode([onTop(handle("asset0"), G)], { rigid_objs, initial_state }));
      expect(assets.map((asset) => objects.get(handle(asset))!.class)).toEqual(assets.map((asset) => `class_${asset}`));
    }
  });

  it("tells which of an entry's classes an object has, and reads the editor's labels", () => {
    const info = { extra_info: { initial_state: [entry(["toy_bee", "toy_sofa"])], obj_info: { toy_sofa: A } } };
    const labelled = onTop(B, G, { object_names: ["lamp_0"], receptacle_names: ["couch_12"] });
    const { classes, furniture, warnings } = read(episode([labelled], { info }));
    expect([classes.slice(0, 2), furniture.get(G), warnings]).toEqual([["toy_sofa", "lamp"], ["couch"], []]);
  });

  it.each<[RegExp, object]>([
    [/"ao_states" is not read/, { ao_states: { [F]: { 1: 0.4 } } }],
    [/"targets" is not read/, { targets: { [A]: [[1]] } }],
    [/"object_state" is not read/, { object_state: { is_clean: { [A]: true } } }],
    [/"start_position" is not read/, { start_position: [1, 0, 2] }],
    [/"info.extra_info.initial_furniture_state" is not/, { info: { extra_info: { initial_furniture_state: [{}] } } }],
    [/"info.extra_info" is not read/, { info: { extra_info: '{"initial_state": []}' } }],
    [/"is_heated" is not read/, { object_states: { is_heated: { [A]: true } } }],
    [
      /info.initial_state is not read: .*"number"/,
      { info: { initial_state: [entry("jug", "floor", { number: "a" })] } },
    ],
    [
      /^initial_state is not read: it differs/,
      { info: { initial_state: [entry("jug")] }, initial_state: [entry("cup")] },
    ],
    [/range for "number"/, { initial_state: [entry("jug", "floor", { number: [1, 3] }), entry("cup")] }],
    [/several classes/, { initial_state: [entry(["hammer", "tape"])] }],
    [/more objects than/, { initial_state: [entry("jug", "floor", { number: 5 })] }],
    [/location "under"/, { initial_state: [entry("jug", "counter_0", { location: "under" })] }],
    [/"plant" is not in the catalogue/, { initial_state: [entry("plant")] }],
    [/class "piano" has a stand-in of another/, { initial_state: [entry("jug", "piano_0")] }],
    [/starts an object on or in another/, { name_to_receptacle: { [A]: `${B}|top` } }],
    [/"is_same_room" of is_on_top/, { evaluation_propositions: [onTop(A, G, { is_same_room: true })] }],
  ])("is otherwise named in a warning: %s", (warning, rest) => {
    const { warnings, scenario } = rebuilt(episode([onTop(A, G)], rest));
    expect(warnings).toEqual([expect.stringMatching(warning)]);
    expect(scenario.note).toContain(warnings[0]);
  });
});

describe("PARTNR's own classes", () => {
  it("are kept for objects, which can all be carried to a table", () => {
    const kinds = Object.keys(PARTNR_ITEMS);
    for (let first = 0; first < kinds.length; first += 4) {
      const some = kinds.slice(first, first + 4);
      const handles = [A, B, C, D].slice(0, some.length);
      const initial_state = some.map((kind) => ({ object_classes: [kind] }));
      const { scenario, object, name } = rebuilt(
        episode([onTop(handles, G, { number: some.length })], { initial_state }),
      );
      expect(handles.map((each) => object(each).class)).toEqual(some);
      expect(
        faultsInPlaying(
          scenario,
          handles.map((each) => move(name(each), name(G))),
        ),
      ).toEqual([]);
    }
  });

  it.each(Object.keys(PARTNR_FURNITURE))("are kept for furniture, which objects can be put on: %s", (kind) => {
    const { scenario, piece, name } = rebuilt(episode([onTop(A, G, { receptacle_names: [`${kind}_0`] })]));
    expect(piece(G).class).toBe(kind);
    expect(faultsInPlaying(scenario, [move(name(A), name(G))])).toEqual([]);
  });
});

describe("a PARTNR goal with a receptacle that can be carried", () => {
  const putIn = (object: string, receptacle: string): string => `Rearrange[${object}, within, ${receptacle}]`;

  it("has fruit put in a basket", () => {
    const { scenario, name, object } = rebuilt(caseNamed("basket"));
    const [basket, counter] = [name(handle("h4")), name(handle("f1"))];
    expect(object(handle("h4"))).toMatchObject({ class: "basket", receptacle: "within" });
    const commands = [
      ...["Apple_26", "Apple_4", "017_orange"].map((asset) => putIn(name(handle(asset)), basket)),
      ...["h5", "h6"].map((asset) => move(name(handle(asset)), counter)),
    ];
    // The episode starts with the basket where its goal wants it.
    expect(faultsInPlaying(scenario, commands)).toEqual(["Part of the goal was met at the start."]);
  });

  it("has a tray loaded and taken to furniture in the room that its load must be in", () => {
    const data = episode([onTop([A, B], C, { number: 2 }), onTop(C, F), inRoom(A, "office")]);
    const { scenario, name, object, piece } = rebuilt(data);
    expect([object(C).receptacle, piece(F).room]).toEqual(["on", name("office")]);
    const commands = [move(name(A), name(C)), move(name(B), name(C)), move(name(C), name(F))];
    expect(faultsInPlaying(scenario, commands)).toEqual([]);
  });

  it("has an object put in a box and then taken out", () => {
    const data = episode([inside(A, B), onTop(A, H), is("on_floor", B)], {
      evaluation_constraints: [order([0, 1]), terminal(1, 2)],
    });
    const { scenario, name, piece } = rebuilt(data);
    const commands = [putIn(name(A), name(B)), move(name(A), name(H)), move(name(B), `floor_${piece(H).room}`)];
    expect(faultsInPlaying(scenario, commands)).toEqual([]);
  });
});
