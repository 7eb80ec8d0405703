import { beforeAll, describe, expect, it } from "vitest";
import { Episode, init, Playback, type Scenario, type ScenarioInput, verifyReplay } from "../../sim/index.js";
import { stuckDoors } from "../../sim/validation/stuck-doors.js";
import { barrierFaultsOf, positionAtEnd } from "../support/barriers.js";
import { flat, type Sketch, scenarioOf, thing } from "../support/build.js";
import { codesOf, eventsOf, following, play, playOn, resultsOf } from "../support/play.js";

beforeAll(init);

type DoorInput = Partial<NonNullable<ScenarioInput["doors"]>[number]>;

const button = (target?: string, more = {}) => ({
  name: "button",
  room: "kitchen",
  position: [2, 0] as const,
  target,
  ...more,
});
const waits = (count: number): string[] => Array(count).fill("Wait[]");

/** The flat with a door between its rooms. Ann and Bob are in the kitchen, with the key. */
function withDoor(door: DoorInput = {}, more: Sketch = {}): Scenario {
  return scenarioOf({
    agents: [
      [1, 2],
      [1, 1],
    ],
    objects: [thing("key", [3, 0, 1]), thing("mug", [5, 0, 2])],
    doors: [{ name: "door", doorway: 0, ...door }],
    goal: { propositions: [{ predicate: "is_on_top", objects: ["mug"], targets: ["table"] }] },
    ...more,
  });
}

const held = (more: Sketch = {}): Scenario => withDoor({ opensBy: "control" }, { controls: [button("door")], ...more });

describe("a door", () => {
  it("blocks bodies and sight until it is opened", () => {
    const played = play(withDoor(), { Ann: ["Open[door]", "Navigate[bedroom]", "Open[door]", "Navigate[bedroom]"] });
    const { replay, observations } = played;
    expect(codesOf(replay)).toEqual(["too_far", "door_closed", "ok", "ok"]);
    expect(resultsOf(replay)[1]!.feedback).toBe("door is closed. It opens by hand, with Open[door].");
    const [opened] = eventsOf(replay, "door");
    expect(opened).toMatchObject({ door: "door", isOpen: true, agent: "Ann" });
    expect(observations.find(({ objects }) => objects.some(({ name }) => name === "mug"))!.tick).toBe(opened!.tick);
    expect(observations.find(({ result }) => result?.code === "door_closed")!.options).toContain("Open[door]");
    expect(replay.beliefs[0]!.doors).toEqual([{ name: "door", isOpen: true, isLocked: false, tick: opened!.tick }]);
    expect(barrierFaultsOf(played)).toEqual([]);
  });

  it("needs its key the first time only", () => {
    const open = ["Navigate[door]", "Open[door]"];
    const { replay } = play(withDoor({ opensBy: "key", key: "key" }), {
      Ann: [...open, "Grasp[key]", ...open, "PutDown[key]", "Close[door]", "Open[door]"],
    });
    expect(codesOf(replay)).toEqual(["ok", "locked", ...Array(6).fill("ok")]);
    expect(eventsOf(replay, "door").map(({ isOpen }) => isOpen)).toEqual([true, false, true]);
  });

  it("is believed closed until it is seen open, and a walk then goes through", () => {
    const scenario = withDoor({}, { agents: [[3, 2], { position: [9, 1], heading: 90 }] });
    const { replay, observations } = play(scenario, { Ann: ["Open[door]"], Bob: ["Wait[]", "Navigate[kitchen]"] });
    const views = observations.filter(({ self }) => self.name === "Bob");
    expect(views[1]).toMatchObject({ tick: 30, doors: [{ isOpen: false, tick: 0 }] });
    expect(views[2]).toMatchObject({ wake: ["sighting"], doors: [{ isOpen: true }] });
    expect(codesOf(replay, "Bob")).toEqual(["ok", "ok"]);
  });

  it("is walked round if there is another way", () => {
    const house = flat();
    const doorways = [...house.doorways, { rooms: ["kitchen", "bedroom"], area: [4, 0.1, 4.2, 1] } as const];
    const { replay } = play(withDoor({}, { house: { ...house, doorways } }), { Ann: ["WalkTo[6, 2]"] });
    expect(codesOf(replay)).toEqual(["ok"]);
    expect(positionAtEnd(replay, 0)[0]).toBeCloseTo(6, 0);
  });

  it("waits for its doorway to be clear", () => {
    const played = play(
      withDoor(
        { isOpen: true },
        {
          agents: [
            [3, 3],
            [4.1, 2],
          ],
        },
      ),
      {
        Ann: ["Close[door]"],
        Bob: [...waits(2), "WalkTo[7, 1]"],
      },
    );
    expect(resultsOf(played.replay)[0]!.feedback).toBe("door will close once its doorway is clear.");
    const [closed] = eventsOf(played.replay, "door");
    expect(closed).toMatchObject({ isOpen: false, agent: "Ann" });
    expect(closed!.tick).toBeGreaterThan(60);
    expect(barrierFaultsOf(played)).toEqual([]);
  });

  it.each([
    [false, false],
    [true, true],
  ])("that has isOpen: %s lets a ball roll through: %s", (isOpen, passes) => {
    // The ball lands on the edge of a block, which sends it towards the doorway.
    const ball = thing("mug", [3.86, 1, 2], { shape: "ball", size: [0.2, 0.2, 0.2] });
    const block = thing("block", [3.6, 0, 2], { size: [0.4, 0.4, 0.4], mass: 50 });
    const { replay } = play(withDoor({ isOpen }, { objects: [ball, block] }), { Ann: waits(3) });
    expect(new Playback(replay).objectAt(0, 90).position[0] > 4).toBe(passes);
  });

  it("stops a handover across it", () => {
    const scenario = withDoor({}, { agents: [{ position: [1, 2], territory: ["kitchen"] }] });
    const { replay } = play(scenario, { Ann: ["Rearrange[key, on, floor_bedroom]"] });
    expect(codesOf(replay)).toEqual(["door_closed"]);
  });
});

describe("a control", () => {
  const through = {
    Ann: ["Navigate[door]", "Open[door]", ...waits(2), "Navigate[bedroom]"],
    Bob: ["Press[button]", "Talk[Go]", "Nonsense", "Press[button]", ...waits(9), "Release[]"],
  };

  it("holds its door open through talk, waiting, refusals and a second press", () => {
    const { replay, observations } = play(held(), through);
    expect(codesOf(replay)).toEqual(["ok", "needs_control", "ok", "ok", "ok"]);
    const presses = eventsOf(replay, "press");
    expect(eventsOf(replay, "door")).toMatchObject([
      { isOpen: true, agent: "Bob", tick: presses[0]!.tick },
      { isOpen: false, agent: null, tick: presses.at(-1)!.tick + 1 },
    ]);
    const { options } = observations.find(({ self }) => self.pressing === "button")!;
    expect(options).toContain("Release[]");
    expect(options).not.toContain("Press[button]");
    expect(verifyReplay(replay)).toBeUndefined();
  });

  it("stays pressed after Done, and is let go by a walk", () => {
    expect(
      codesOf(play(held(), { Ann: [...waits(3), "Navigate[bedroom]"], Bob: ["Press[button]"] }).replay).at(-1),
    ).toBe("ok");
    expect(codesOf(play(held(), { Ann: ["Press[button]", "Navigate[bedroom]"] }).replay)).toEqual([
      "ok",
      "door_closed",
    ]);
  });

  it.each([
    ["key", "is_powered_on"],
    ["chest", "is_open"],
  ])("toggles %s once for each press", (target, state) => {
    const chest = {
      name: "chest",
      class: "chest",
      room: "bedroom",
      position: [7, 0, 0.4],
      size: [1, 1, 0.5],
      opens: true,
    } as const;
    const scenario = withDoor(
      {},
      { house: flat({ furniture: [chest] }), controls: [button(target)], states: { key: { is_powered_on: false } } },
    );
    const { replay } = play(scenario, { Ann: ["Press[button]", "Wait[]", "Release[]", "Press[button]"] });
    expect(eventsOf(replay, "state")).toMatchObject([true, false].map((value) => ({ thing: target, state, value })));
  });

  it.each([
    [
      "stays if there is room to pass",
      [3, 2],
      [
        [1, 2],
        [2, 2],
      ],
      "Navigate[door]",
      false,
    ],
    [
      "lets go and is woken if there is none",
      [-1.5, 0.65],
      [
        [-2.2, 1],
        [1, 1],
      ],
      "WalkTo[3, 3]",
      true,
    ],
  ] as const)("has a presser who %s", (_, position, agents, walk, letsGo) => {
    const scenario = held({ agents, controls: [button("door", { position })] });
    const { replay, observations } = play(scenario, { Ann: [...waits(4), walk], Bob: ["Press[button]", ...waits(15)] });
    expect(codesOf(replay).at(-1)).toBe("ok");
    const release = eventsOf(replay, "press").find(({ isPressed }) => !isPressed);
    expect(observations.some(({ self, tick }) => self.name === "Bob" && tick === release?.tick)).toBe(letsGo);
    expect(release !== undefined).toBe(letsGo);
  });

  it("goes on exactly from a snapshot while it is pressed", () => {
    const decide = following(through);
    const episode = new Episode(held());
    while (episode.tick < 150)
      episode.step(Object.fromEntries(episode.due.map((name) => [name, decide(episode.observe(name))])));
    expect(episode.observe("Bob").self.pressing).toBe("button");
    const restored = Episode.restore(structuredClone(episode.snapshot()));
    playOn(restored, decide);
    expect(restored.replay()).toEqual(play(held(), through).replay);
  });
});

describe("a scenario is refused, with the place and the cause,", () => {
  const ann = (more: object): Sketch => ({ agents: [{ position: [1, 2], ...more }] });
  const annex = { name: "annex", type: "office", areas: [[10.4, 0, 13, 4]] } as const;
  const three = {
    ...flat(),
    rooms: [...flat().rooms, annex],
    doorways: [...flat().doorways, { rooms: ["bedroom", "annex"], area: [10.2, 0.5, 10.4, 1.5] } as const],
  };
  const wardrobe = {
    name: "wardrobe",
    class: "wardrobe",
    room: "kitchen",
    position: [2, 0, 0.3],
    size: [1, 2, 0.6],
  } as const;
  it.each<[DoorInput, Sketch, RegExp]>([
    [
      {},
      ann({ territory: ["kitchn"] }),
      /^agents\[0\]\.territory\[0\]: There is no room named "kitchn"\. Did you mean/,
    ],
    [{}, ann({ territory: ["kitchen", "kitchen"] }), /^agents\[0\]\.territory\[1\]: "kitchen" is listed twice/],
    [{}, ann({ territory: ["bedroom"] }), /^agents\[0\]\.position: "Ann" starts in "kitchen", which is outside/],
    [
      {},
      { ...ann({ territory: ["kitchen", "annex"] }), house: three },
      /^agents\[0\]\.territory\[1\]: "Ann" cannot get from/,
    ],
    [{}, ann({ position: [3.9, 2] }), /^agents\[0\]\.position: "Ann" starts in "door", which is closed/],
    [{}, { objects: [thing("mug", [4.1, 0, 2])] }, /^objects\[0\]\.position: "mug" starts in "door"/],
    [{ name: "table" }, {}, /^doors\[0\]\.name: The name "table" is used twice/],
    [{ doorway: 1 }, {}, /^doors\[0\]\.doorway: The house has no doorway 1/],
    [{}, { doors: ["a", "b"].map((name) => ({ name, doorway: 0 })) }, /^doors\[1\]\.doorway: "a" is already in/],
    [{ opensBy: "key" }, {}, /^doors\[0\]\.key: "door" opens by key\. Name the object/],
    [{ opensBy: "key", key: "kye" }, {}, /^doors\[0\]\.key: There is no object named "kye"/],
    [{ key: "key" }, {}, /^doors\[0\]\.key: "door" opens by hand, so it takes no key/],
    [{ opensBy: "control", isOpen: true }, {}, /^doors\[0\]\.isOpen: Only a door that opens by hand/],
    [{}, { controls: [button("door")] }, /^controls\[0\]\.target: "door" opens by hand/],
    [{}, { controls: [button("dor")] }, /^controls\[0\]\.target: There is no door, object or furniture named "dor"/],
    [{}, { controls: [button("table")] }, /^controls\[0\]\.target: A control cannot work "table"/],
    [{}, { controls: [button(), button()] }, /^controls\[1\]\.name: The name "button" is used twice/],
    [{}, { controls: [button(undefined, { room: "attic" })] }, /^controls\[0\]\.room: There is no room named "attic"/],
    [
      {},
      { controls: [button(undefined, { room: "bedroom" })] },
      /^controls\[0\]\.position: "button" is not in "bedroom"/,
    ],
    [
      {},
      { controls: [button()], house: flat({ furniture: [wardrobe] }) },
      /^controls\[0\]\.position: There is nowhere to stand/,
    ],
  ])("in case %#", (door, more, message) => {
    expect(() => new Episode(withDoor(door, more))).toThrow(message);
  });
});

describe("stuckDoors", () => {
  const inBedroom = button("door", { room: "bedroom", position: [8, 0] });
  const keepsTo = (room: string, position: [number, number], more = {}) => ({ position, territory: [room], ...more });
  it.each<[string, DoorInput, Sketch]>([
    ["no control has it as its target", { opensBy: "control" }, {}],
    ["which takes a second agent", { opensBy: "control" }, { controls: [button("door")], agents: [[1, 2]] }],
    ['its control "button" is in "bedroom", behind a door', { opensBy: "control" }, { controls: [inBedroom] }],
    [
      "outside the territory of everyone",
      { opensBy: "control" },
      { controls: [inBedroom], agents: [keepsTo("kitchen", [1, 2]), keepsTo("bedroom", [6, 1], { skills: ["Wait"] })] },
    ],
    [
      "no agent has the skill Press",
      { opensBy: "control" },
      { controls: [button("door")], agents: [{ position: [1, 2], skills: ["Open"] }] },
    ],
    ['its key "mug" is in "bedroom", behind a door', { opensBy: "key", key: "mug" }, {}],
    [
      'no agent can pick up its key "key"',
      { opensBy: "key", key: "key" },
      { agents: [{ position: [1, 2], skills: ["Open"] }] },
    ],
    ["no agent has the skill Open", {}, { agents: [{ position: [1, 2], skills: ["Grasp"] }] }],
  ])("says: %s", (reason, door, more) => {
    expect(stuckDoors(withDoor(door, more))).toEqual([
      { path: ["doors", 0], message: expect.stringContaining(reason) },
    ]);
  });

  it("passes doors that can be opened", () => {
    const fromBehind = held({
      controls: [inBedroom],
      agents: [
        [1, 2],
        [6, 1],
      ],
    });
    const scenarios = [withDoor(), withDoor({ opensBy: "key", key: "key" }), held(), fromBehind];
    expect(scenarios.flatMap(stuckDoors)).toEqual([]);
  });
});
