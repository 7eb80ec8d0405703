import { expect } from "vitest";
import type { Replay } from "../../sim/index.js";
import { expectNoPiles } from "./chromium.js";
import type { Visitor } from "./visitor.js";

export type DrawnScene = Pick<Visitor, "drawnAt" | "labels" | "texts" | "pixels">;

const isBlue = ([red, , blue]: number[]): boolean => blue! > red! + 70;
const isOrange = ([red, green, blue]: number[]): boolean => red! > green! + 60 && red! > blue! + 110;

/** The smoke test: the first frame has every room and target labelled, and both agents painted in their colours. */
export async function expectDrawn(here: DrawnScene, { scenario, events }: Replay): Promise<void> {
  await here.drawnAt(0);
  expect(await here.texts("room")).toEqual(scenario.house.rooms.map(({ name }) => name).sort());
  const given = events.flatMap((event) => (event.type === "delivered" && event.tick === 0 ? event.object : []));
  const targets = scenario.goal.propositions.flatMap(({ objects }) => objects).filter((name) => !given.includes(name));
  expect(await here.texts("object")).toEqual(expect.arrayContaining(targets));
  expectNoPiles(await here.labels());
  const [first, second] = await here.labels("agent");
  expect((await here.pixels(".scene", first!.anchor, 7)).filter(isBlue).length).toBeGreaterThan(20);
  expect((await here.pixels(".scene", second!.anchor, 7)).filter(isOrange).length).toBeGreaterThan(20);
}
