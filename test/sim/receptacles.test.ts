import { beforeAll, describe, expect, it } from "vitest";
import { init, Playback, parseReplay, verifyReplay } from "../../sim/index.js";
import { flat, scenarioOf, TABLE_TOP, thing } from "../support/build.js";
import { codesOf, play } from "../support/play.js";

beforeAll(init);

const house = flat({
  furniture: [
    { name: "fridge", class: "fridge", room: "kitchen", position: [2, 0, 0.3], size: [0.7, 1.8, 0.6], opens: true },
  ],
});
const inBasket = (name: string) => ({ predicate: "is_inside", objects: [name], targets: ["basket"] });
const onBed = (name: string) => ({ predicate: "is_on_top", objects: [name], targets: ["bed"] });

/** Ann has one hand, and starts facing the table that everything is on. */
function task(propositions: ReturnType<typeof onBed>[], basket: object = { capacity: 1, receptacle: "within" }) {
  return scenarioOf({
    house,
    objects: [
      thing("cup", [0.7, TABLE_TOP, 3.2]),
      thing("jug", [1, TABLE_TOP, 3.2]),
      thing("basket", [1.3, TABLE_TOP, 3.2], basket),
    ],
    agents: [{ position: [1, 2], heading: 0, hands: 1 }],
    goal: {
      propositions,
      constraints: [{ type: "terminal", propositions: [...propositions.keys()] }],
      endsOnSuccess: false,
    },
  });
}

describe("a receptacle", () => {
  it("is filled with one hand, carries its contents, and gives a replay that verifies", () => {
    const { replay } = play(task([inBasket("cup"), onBed("basket")]), {
      Ann: ["Pick[cup]", "Place[cup, within, basket]", "Rearrange[basket, on, bed]"],
    });
    expect(replay.result.success).toBe(true);
    expect(verifyReplay(parseReplay(JSON.parse(JSON.stringify(replay))))).toBeUndefined();
  });

  it("holds no more than its capacity, and gives things up again", () => {
    const { replay } = play(task([inBasket("jug"), onBed("cup")]), {
      Ann: [
        "Rearrange[cup, within, basket]",
        "Rearrange[jug, within, basket]",
        "Place[jug, on, table]",
        "Rearrange[cup, on, bed]",
        "Rearrange[jug, within, basket]",
      ],
    });
    expect(codesOf(replay).slice(0, 5)).toEqual(["ok", "no_room", "ok", "ok", "ok"]);
    expect(replay.result.success).toBe(true);
    expect(new Playback(replay).objectAt(1, replay.result.ticks).custody).toEqual({ container: 2, slot: 0 });
  });

  it("no longer counts what has been taken out", () => {
    const { replay } = play(task([inBasket("cup")]), { Ann: ["Rearrange[cup, within, basket]", "Pick[cup]"] });
    expect([codesOf(replay).slice(0, 2), replay.result.success]).toEqual([["ok", "ok"], false]);
  });

  it("goes in no container, and cannot be reached in closed furniture", () => {
    const { replay } = play(task([inBasket("cup")]), {
      Ann: [
        "Rearrange[basket, within, basket]",
        "Rearrange[cup, within, basket, next_to, jug]",
        "Navigate[fridge]",
        "Open[fridge]",
        "Rearrange[basket, within, fridge]",
        "Close[fridge]",
        "Rearrange[cup, within, basket]",
      ],
    });
    expect(codesOf(replay).slice(0, 7)).toEqual(["is_a_container", "bad_arguments", "ok", "ok", "ok", "ok", "closed"]);
  });

  it("is offered as a destination", () => {
    const { observations } = play(task([inBasket("cup")]), { Ann: ["Pick[cup]"] });
    expect(observations[0]!.options).toContain("Rearrange[cup, within, basket]");
    expect(observations.at(-1)!.options).toContain("Place[cup, within, basket]");
  });

  it("is the only kind of container that Place or a goal can name", () => {
    expect(() => task([inBasket("cup")], { capacity: 1 })).toThrow(/is an object, and is_inside needs furniture/);
    expect(() => task([inBasket("cup")], { receptacle: "on" })).toThrow(/needs a capacity/);
    const { replay } = play(task([onBed("cup")], { capacity: 1 }), { Ann: ["Rearrange[cup, within, basket]"] });
    expect(codesOf(replay)[0]).toBe("unknown_name");
  });
});
