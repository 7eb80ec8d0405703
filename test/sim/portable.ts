// Plays episodes with nothing that a browser lacks.
import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { init, parseScenario } from "../../sim/index.js";
import { play } from "../support/play.js";
import type { Digest } from "./digests.js";

export async function hashesOf(digests: readonly Digest[]): Promise<{ digests: string[]; matches: string[] }> {
  await init();
  const matches: string[] = [];
  for (const family of ["transport", "household"]) {
    for (const [index, partner] of ["scripted", "silent", "random"].entries()) {
      const match = Match.start(findFamily(family)!.scenario("val", index), [member("scripted"), member(partner)]);
      matches.push((await match.play()).result.hash);
    }
  }
  const replays = digests.map(
    ({ scenario, commands, seed }) => play(parseScenario(scenario), commands, { seed }).replay,
  );
  return { digests: replays.map(({ result }) => result.hash), matches };
}
