import { expect, it } from "vitest";
import { frontiersOf, wallsOnMap } from "../../viewer/scene/map-model.js";
import { describePlaying, serving, washingUp } from "./player.js";

it("draws a frontier along each edge of the seen floor that has no wall, and thickens walls away from the floor", () => {
  const map = {
    floor: [[0, 0, 2, 1]],
    walls: [
      [0, -0.02, 2, 0],
      [2, 0, 2.02, 1],
      [-0.02, 0, 0, 1],
    ],
  } as const;
  expect(frontiersOf(map)).toEqual([[0, 1, 2, 1]]);
  const [minX, minZ, maxX, maxZ] = wallsOnMap(map)[0];
  expect([minX < 0, minZ < -0.1, maxX > 2, maxZ]).toEqual([true, true, true, 0]);
});

describePlaying("playing with the map unknown", (enter) => {
  it("shows a room only once the player has seen it", async () => {
    const { url } = await serving(washingUp(), { map: "unknown" });
    const { here, press, until, clickIn, photograph } = await enter(`${url}/#live`);
    await press("Play");
    await until("Your turn");
    const rooms = async () => (await here.texts("room")).join("\n");
    expect(await rooms()).toContain("hall");
    expect(await rooms()).not.toContain("kitchen");
    await photograph("unknown-map-start");
    await clickIn("room", "hall", "Search hall");
    await expect.poll(rooms, { timeout: 30_000 }).toContain("kitchen");
    await photograph("unknown-map-later");
  });
});
