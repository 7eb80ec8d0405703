// Released tasks keep their rules, and released agents play them as they did. The hashes were made by the release and
// are never made again.
import { beforeAll, describe, expect, it } from "vitest";
import { init } from "../../sim/index.js";
import coopPins from "./coop-pins.json";
import pins from "./fixtures/0.1.0/pins.json";
import { COOP_FAMILIES, coopTeams, FAMILIES, playHashes, taskHashes } from "./pins.js";

beforeAll(init);

describe.each(FAMILIES)("%s", (family) => {
  it("has the tasks that were released", () => {
    expect(taskHashes(family)).toEqual(pins[family].tasks);
  });

  it("is played as it was released, by every built-in agent and by stored networks", async () => {
    expect(await playHashes(family)).toEqual(pins[family].play);
  });
});

it.each(COOP_FAMILIES)(
  "%s has the tasks that were released, and built-in agents play them as they did",
  async (family) => {
    expect({ tasks: taskHashes(family), play: await playHashes(family, coopTeams(family)) }).toEqual(coopPins[family]);
  },
);
