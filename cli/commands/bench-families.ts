// The part of `cohabit bench` that times a run of each main family.
import type { BenchRequest } from "../../server/bench/bench.js";
import { note, plural, print } from "../terminal/output.js";
import { type BenchPart, whole } from "./bench-networks.js";

const FAMILIES = ["transport", "household", "coop"];

export async function familiesPart({ episodes }: BenchRequest, signal: AbortSignal): Promise<BenchPart> {
  const { pinning, timeRun } = await import("../../server/bench/child.js");
  const families = [];
  for (const family of FAMILIES) {
    note(`Playing ${family}…`);
    families.push({ family, ...(await timeRun({ scenario: family, episodes }, { pin: pinning(), signal })) });
  }
  const head = ["family", "ticks a second", "decisions a second", "episodes a second", "peak MB"];
  const rows = families.map(({ family, ticks, decisions, episodes, seconds, peakMegabytes }) => [
    family,
    whole(ticks / seconds),
    whole(decisions / seconds),
    (episodes / seconds).toFixed(1),
    whole(peakMegabytes),
  ]);
  const title = `Scripted agents on one thread: one run of ${plural(families[0]!.episodes, "episode")} for each family`;
  return {
    json: { families },
    async print() {
      print(title, "", (await import("../terminal/tables.js")).textTable([head, ...rows], [1, 2, 3, 4]));
    },
  };
}
