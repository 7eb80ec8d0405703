// The part of `cohabit bench` that times the camera beside three.js.
import type { BenchRequest } from "../../server/bench/bench.js";
import { note, plural, print } from "../terminal/output.js";
import { type BenchPart, whole } from "./bench-networks.js";

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export async function cameraPart(request: BenchRequest, signal: AbortSignal): Promise<BenchPart> {
  const result = await (await import("../../server/bench/camera.js")).benchCamera(request, { signal, onNotice: note });
  const { width, height, views, episodes, pinned, framesPerSecond, three } = result;
  const rows = [
    ["", "frames a second", "the camera is this many times as fast"],
    ["the camera", whole(framesPerSecond), ""],
  ];
  if (three) {
    const range = `from ${Math.min(...three.ratios).toFixed(1)} to ${Math.max(...three.ratios).toFixed(1)}`;
    rows.push([
      `three.js r${three.version} in Chromium`,
      whole(three.framesPerSecond),
      `${three.ratio.toFixed(1)}, ${range}`,
    ]);
  }
  return {
    json: { camera: result },
    async print() {
      print(
        `${plural(views, "view")} from ${plural(episodes, "episode")} of ${request.scenario}: colour, depth and segments at ${width} × ${height}`,
        `No GPU, and ${pinned ? "pinned" : "not pinned"} to one CPU`,
        "",
        (await import("../terminal/tables.js")).textTable(rows, [1]),
      );
      if (!three) return;
      print(
        "",
        `The segments agree on ${percent(three.agreement)} of pixels, and ${percent(three.leastAgreement)} in the worst view.`,
      );
    },
  };
}
