// Plays episodes with nothing that a browser lacks.
import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { Camera } from "../../sim/camera/index.js";
import { init, parseScenario } from "../../sim/index.js";
import { play } from "../support/play.js";
import { digestOf } from "./camera-support.js";
import type { Digest } from "./digests.js";

export async function hashesOf(
  digests: readonly Digest[],
): Promise<{ digests: string[]; matches: string[]; pictures: number[] }> {
  await init();
  const matches: string[] = [];
  const pictures: number[] = [];
  const camera = new Camera({ fieldOfView: 83, pitch: -17 });
  for (const family of ["transport", "household"]) {
    for (const [index, partner] of ["scripted", "silent", "random"].entries()) {
      const match = Match.start(findFamily(family)!.scenario("val", index), [member("scripted"), member(partner)]);
      const replay = await match.play();
      matches.push(replay.result.hash);
      for (const [seat, { name }] of replay.scenario.agents.entries()) {
        pictures.push(digestOf(camera.viewReplay(replay, name, replay.result.ticks >> (seat + 1))));
      }
    }
  }
  const replays = digests.map(
    ({ scenario, commands, seed }) => play(parseScenario(scenario), commands, { seed }).replay,
  );
  return { digests: replays.map(({ result }) => result.hash), matches, pictures };
}
