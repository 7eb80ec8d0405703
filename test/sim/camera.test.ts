import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { FURNITURE, traitsOf } from "../../scenarios/catalogue/furniture.js";
import { ITEMS } from "../../scenarios/catalogue/items.js";
import { Camera, MAX_PICTURE_SIDE, type Picture, pointAt } from "../../sim/camera/index.js";
import { Episode, InputError, init, parseReplay } from "../../sim/index.js";
import { basket, flat, type Sketch, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { following, playOn, type Scripts } from "../support/play.js";
import { changedPixels, digestOf, nameAt, namesIn, scriptedMatch, scriptedReplay } from "./camera-support.js";

beforeAll(init);

const camera = new Camera({ width: 128, height: 128 });

/** What Ann sees once the agents have carried out their commands. */
function viewOf(sketch: Sketch, scripts?: Scripts, by = camera): Picture {
  const episode = new Episode(scenarioOf(sketch));
  if (scripts) playOn(episode, following(scripts));
  return by.view(episode, "Ann");
}

function meanColour(picture: Picture, name: string, kind = "object"): number[] {
  const { segment, pixels } = picture.things.find((each) => each.name === name && each.kind === kind)!;
  const sum = (rgb) =>
    picture.segments.reduce((all, own, at) => all + (own === segment) * picture.colour[3 * at + rgb], 0);
  return [0, 1, 2].map((rgb) => sum(rgb) / pixels);
}

/** Ann stands near the table, and faces it. */
const AT_TABLE = { position: [1, 2.6], heading: 0 } as const;
const ON_TABLE = [1, TABLE_TOP, 3.25] as const;
const CUPBOARD = {
  name: "cupboard",
  class: "cabinet",
  room: "kitchen",
  position: [3.5, 0, 1],
  size: [1, 0.9, 0.5],
  yaw: -90,
  opens: true,
};
const DOOR = { name: "door", doorway: 0 };
const APPLE = thing("apple", [-2.3, 0, 1]);

describe("a picture shows", () => {
  it("each state of every object in the catalogue", () => {
    const near = new Camera({ width: 64, height: 64, pitch: -48, fieldOfView: 25 });
    const unseen = Object.entries(ITEMS).flatMap(([kind, { body, states }]) =>
      states.flatMap((state) => {
        const objects = [{ ...body, name: "it", class: kind, position: ON_TABLE, colour: "green" }];
        const [off, on] = [false, true].map((value) =>
          viewOf({ agents: [AT_TABLE], objects, states: { it: { [state]: value } } }, undefined, near),
        );
        return changedPixels(off, on) < 8 ? `${kind} ${state}` : [];
      }),
    );
    expect(unseen).toEqual([]);
  });

  it("each state of every piece of furniture in the catalogue", () => {
    const furnitureOf = (kind, size) => ({
      ...CUPBOARD,
      class: kind,
      size,
      position: [3.4, 0, 1],
      opens: traitsOf(kind).opens,
      solid: false,
    });
    const unseen = Object.entries(FURNITURE).flatMap(([kind, { size }]) => {
      const { opens, cleanable, switchable } = traitsOf(kind);
      const states = [opens && "is_open", cleanable && "is_clean", switchable && "is_powered_on"].filter(Boolean);
      const house = states.length > 0 && flat({ furniture: [furnitureOf(kind, size)] });
      return states.flatMap((state) => {
        const [off, on] = [false, true].map((value) =>
          viewOf({ house, agents: [[1.8, 1]], states: { cupboard: { [state]: value } } }),
        );
        return changedPixels(off, on) < 8 ? `${kind} ${state}` : [];
      });
    });
    expect(unseen).toEqual([]);
  });

  it("the colours that objects are named by, and each room's own", () => {
    const objects = ["red", "green", "blue"].map((colour, index) =>
      thing(`${colour}_mug`, [0.7 + 0.3 * index, TABLE_TOP, 3.25], { class: "mug", colour }),
    );
    const mugs = viewOf({ agents: [AT_TABLE], objects });
    objects.forEach(({ name }, index) => {
      const colour = meanColour(mugs, name);
      expect(colour[index], name).toBeGreaterThan(1.5 * Math.max(...colour.toSpliced(index, 1)));
    });
    const rooms = viewOf({});
    for (const kind of ["wall", "floor"]) {
      const [kitchen, bedroom] = ["kitchen", "bedroom"].map((room) => meanColour(rooms, room, kind));
      expect(kitchen[1] - kitchen[2], kind).toBeGreaterThan(bedroom[1] - bedroom[2] + 15);
    }
  });

  it("a partner, what it holds, and what lies in that, but not the viewer's own body", () => {
    const objects = [basket("basket", [3.3, 0, 1.4]), thing("mug", [3.3, 0, 0.6])];
    const agents = [[1, 1], { position: [2.8, 1], heading: -90, sight: "full" }];
    const picture = viewOf({ agents, objects }, { Bob: ["Grasp[basket]", "Grasp[mug]", "PutIn[]", "WalkTo[2.2, 1]"] });
    expect(namesIn(picture)).toEqual(expect.arrayContaining(["Bob", "basket", "mug"]));
    expect(namesIn(picture)).not.toContain("Ann");
    for (const { kind, anchor } of picture.things) {
      if (kind === "object") expect(pointAt(picture, ...anchor)[1]).toBeGreaterThan(0.6);
    }
  });

  it.each(["bowl", "pot", "basket", "tray"])("a flat object that is put in a %s", (kind) => {
    const container = { ...basket("container", [1.6, 0, 2]), class: kind };
    const objects = [container, thing("phone", [1.6, 0, 2.3], { size: [0.07, 0.01, 0.14] })];
    const agents = [{ position: [1, 2], sight: "full" }];
    const down = new Camera({ width: 128, height: 128, pitch: -55 });
    const picture = viewOf({ agents, objects }, { Ann: ["Grasp[container]", "Grasp[phone]", "PutIn[]"] }, down);
    expect(picture.things.find(({ name }) => name === "phone")?.pixels).toBeGreaterThan(10);
  });

  it("a door, shut or open, and a button, up or pressed", () => {
    const controls = [{ name: "red_button", room: "kitchen", position: [2.5, 1.2], target: "door" }];
    const episode = new Episode(
      scenarioOf({
        agents: [
          [1, 2],
          [3, 0.4],
        ],
        doors: [{ ...DOOR, opensBy: "control" }],
        controls,
      }),
    );
    const before = camera.view(episode, "Ann");
    episode.step({ Ann: "Wait[]", Bob: "Press[red_button]" });
    while (!episode.due.includes("Bob")) episode.step({ Ann: "Wait[]" });
    const after = camera.view(episode, "Ann");
    const pixelsOf = (name) => [before, after].map(({ things }) => things.find((each) => each.name === name).pixels);
    expect([before, after].map((picture) => namesIn(picture).includes("bedroom"))).toEqual([false, true]);
    for (const [first, second] of ["door", "red_button"].map(pixelsOf)) expect(second).toBeLessThan(first);
  });
});

describe("a picture is the same, byte for byte,", () => {
  const expectSame = (a: Picture, b: Picture) => {
    expect(a.things).toEqual(b.things);
    expect(digestOf(a)).toBe(digestOf(b));
  };

  it("whatever is shut in furniture, which shows once that is open", () => {
    const house = flat({ furniture: [CUPBOARD] });
    const objects = [thing("mug", [3.5, 0.1, 1], { within: "cupboard" }), APPLE];
    const agents = [[2, 1]];
    expectSame(viewOf({ house, agents, objects }), viewOf({ house, agents, objects: [APPLE] }));
    expect(namesIn(viewOf({ house, agents, objects }, { Ann: ["Open[cupboard]"] }))).toContain("mug");
  });

  it("whatever is behind a shut door, from any side and height", () => {
    const objects = [thing("mug", [4.3, 0, 2]), APPLE];
    for (const [position, eyeHeight] of [
      [[1, 2], 1.5],
      [[3.75, 2], 0.1],
      [[3.7, 1.3], 2],
      [[3.7, 2.44], 1],
    ]) {
      const by = new Camera({ width: 129, height: 129, pitch: 0, fieldOfView: 150, eyeHeight });
      const full = viewOf(
        { agents: [position, { position: [4.42, 2.3], heading: -90 }], objects, doors: [DOOR] },
        undefined,
        by,
      );
      expectSame(full, viewOf({ agents: [position], objects: [APPLE], doors: [DOOR] }, undefined, by));
      expect(namesIn(full)).toContain("door");
      expect(namesIn(full)).not.toContain("bedroom");
    }
  });

  it("when a partner's hand, or an open shelf, reaches through the wall from the next room", () => {
    const cupboard = { ...CUPBOARD, room: "bedroom", position: [4.46, 0, 0.6] };
    const objects = [thing("mug", [4.46, 0.1, 0.6], { within: "cupboard" }), thing("book", [4.3, 0, 3.7]), APPLE];
    const agents = [[1, 2], { position: [4.41, 3.3], heading: -90, sight: "full" }];
    const sketch = { house: flat({ furniture: [cupboard] }), agents, objects, states: { cupboard: { is_open: true } } };
    const episode = new Episode(scenarioOf(sketch));
    playOn(episode, following({ Bob: ["Grasp[book]"] }));
    // The skill leaves Bob facing the book, so he is turned to the wall by hand.
    Object.assign(episode.state.agents[1], { x: 4.41, z: 3.3, heading: -90 });
    expect(episode.state.agents[1].hands).toContain(1);
    expectSame(camera.view(episode, "Ann"), viewOf({ objects: [APPLE] }));
  });

  it("whatever the goal is, and in whatever order the scenario lists its objects", () => {
    const house = flat({ furniture: [CUPBOARD] });
    const shelved = ["mug", "cup"].map((name) => thing(name, [3.5, 0.1, 1], { within: "cupboard" }));
    const objects = [...shelved, thing("book", [3, 0, 2]), thing("cushion", [3, 0, 2.4]), APPLE];
    const sketch = { house, states: { cupboard: { is_open: true } } };
    const first = viewOf({ ...sketch, objects, targets: ["mug"] });
    expect(namesIn(first)).toEqual(expect.arrayContaining(["mug", "cup", "book", "cushion"]));
    expectSame(first, viewOf({ ...sketch, objects: objects.toReversed(), targets: ["cushion"] }));
  });

  it("whatever is beyond the agent's range of sight, where it is blank", () => {
    const sketch = { objects: [thing("mug", [5, 0, 2], { size: [0.3, 0.3, 0.3] }), APPLE] };
    expect(namesIn(viewOf(sketch))).toContain("mug");
    const senses = { sightRange: 3.1 };
    const picture = viewOf({ ...sketch, senses });
    expectSame(picture, viewOf({ objects: [APPLE], senses }));
    const middle = 50 * 128 + 64;
    expect([picture.segments[middle], picture.depth[middle], picture.colour[3 * middle]]).toEqual([0, 0, 0]);
    expect(namesIn(picture)).toContain("kitchen");
    expect(namesIn(picture)).not.toContain("bedroom");
  });
});

describe("the camera is a layer over the world:", () => {
  it.each([
    ["household", 0],
    ["coop", 2],
    ["coop", 3],
    ["transport-small", 0],
  ])("%s %i has the same hash with it on, and its replay gives the live pictures again", async (family, index) => {
    const small = new Camera({ width: 64, height: 64 });
    const match = scriptedMatch(family, index);
    const live: [string, number, Picture][] = [];
    while (match.episode.status === "running") {
      for (const agent of match.episode.due) live.push([agent, match.episode.tick, small.view(match.episode, agent)]);
      await match.step();
    }
    const unseen = await scriptedReplay(family, index);
    expect(match.replay()).toEqual(unseen);
    const stored = parseReplay(JSON.parse(JSON.stringify(unseen)));
    const differences = live.map(([agent, tick, picture]) => {
      const again = small.viewReplay(stored, agent, tick);
      return picture.segments.filter((_, pixel) => nameAt(picture, pixel) !== nameAt(again, pixel)).length;
    });
    expect(live.length).toBeGreaterThan(10);
    // A replay rounds poses, which moves edges by a fraction of a pixel.
    expect(Math.max(...differences)).toBeLessThan(0.02 * 64 * 64);
  });

  it("nothing loads its models or its rasteriser until a picture is asked for", () => {
    const loadedBy = (...entries: string[]): string[] => {
      const files = new Set(entries);
      for (const file of files) {
        for (const [, path] of readFileSync(file, "utf8").matchAll(
          /^(?:import|export) (?:[^;]*? from )?"(\.[^"]+)"/gm,
        )) {
          files.add(posix.join(posix.dirname(file), path));
        }
      }
      return [...files].filter((file) => /sim\/(models\/|camera\/rasteriser)/.test(file));
    };
    const entries = ["cli/program", "sim/index", "agents/index", "server/runs/run", "server/runs/rollout"];
    expect(loadedBy(...entries.map((entry) => `dist/${entry}.js`))).toEqual([]);
    expect(loadedBy("dist/sim/camera/index.js")).toContain("dist/sim/camera/rasteriser.js");
  });
});

describe("bad input is refused, with its cause:", () => {
  it.each([
    [{ width: MAX_PICTURE_SIDE + 1 }, /camera\.width: Give from 1 to 2048 pixels/],
    [{ width: 1e9, height: 1e9 }, /camera\.height: Give from 1 to 2048 pixels/],
    [{ height: 0 }, /camera\.height: Give from 1 to 2048 pixels/],
    [{ width: 64.5 }, /camera\.width: Give a whole number/],
    [{ pitch: Number.NaN }, /camera\.pitch: Give a number/],
    [{ fieldOfView: 180 }, /camera\.fieldOfView: Give from 10 to 150 degrees/],
    [{ eyeHeight: 150 }, /camera\.eyeHeight: Give from 0.1 to 2 metres/],
    [{ widht: 64 }, /Did you mean "width"/],
  ])("%o", (options, message) => {
    expect(() => new Camera(options)).toThrow(InputError);
    expect(() => new Camera(options)).toThrow(message);
  });

  it("an agent or a tick that there is not", () => {
    const episode = new Episode(scenarioOf());
    expect(() => camera.view(episode, "Zed")).toThrow(/no agent named "Zed"/);
    for (const tick of [-1, 1, Number.NaN, undefined]) {
      expect(() => camera.viewReplay(episode.replay(), "Ann", tick)).toThrow(/has ticks 0 to 0, but not/);
    }
  });
});

it("the largest picture is drawn whole", () => {
  const { things } = viewOf({}, undefined, new Camera({ width: MAX_PICTURE_SIDE, height: MAX_PICTURE_SIDE }));
  expect(things.reduce((sum, { pixels }) => sum + pixels, 0)).toBe(MAX_PICTURE_SIDE ** 2);
});
