// Released tasks keep their rules, and released agents play them as they did. The hashes were made by the release and
// are never made again, except those of `trained` when the shipped network is retrained.
import { beforeAll, describe, expect, it } from "vitest";
import { init } from "../../sim/index.js";
import pins from "./fixtures/0.1.0/pins.json";
import { FAMILIES, playHashes, taskHashes } from "./pins.js";

beforeAll(init);

describe.each(FAMILIES)("%s", (family) => {
  it("has the tasks that were released", () => {
    expect(taskHashes(family)).toEqual(pins[family].tasks);
  });

  it("is played as it was released, by every built-in agent and by stored networks", async () => {
    expect(await playHashes(family)).toEqual(pins[family].play);
  });
});
