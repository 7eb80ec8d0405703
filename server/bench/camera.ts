// Times the camera beside three.js in Chromium, on the same views and the same CPU.
import { join } from "node:path";
import { WorkError } from "../../scenarios/disk/errors.js";
import { Camera } from "../../sim/camera/camera.js";
import { readReplay } from "../disk/files.js";
import type { BenchRequest } from "./bench.js";
import { inScratch, lastLineOf, pinning, script } from "./child.js";
import { firstReplays } from "./first-replays.js";
import { median } from "./median.js";
import { stageInThree, type ThreeResult, whatThreeLacks } from "./three.js";
import { viewsOf } from "./views.js";

export interface CameraResult {
  readonly width: number;
  readonly height: number;
  readonly episodes: number;
  readonly views: number;
  readonly pinned: boolean;
  readonly framesPerSecond: number;
  /** Left out where three.js or Chromium is missing. */
  readonly three?: {
    readonly version: string;
    readonly framesPerSecond: number;
    /** The camera's frames a second divided by those of three.js: the median, and each round's. */
    readonly ratio: number;
    readonly ratios: readonly number[];
    /** The share of pixels in which the two show the same thing: over all views, and in the view where it is least. */
    readonly agreement: number;
    readonly leastAgreement: number;
  };
}

function compared(own: readonly number[], rounds: readonly ThreeResult[]): CameraResult["three"] {
  const { version, agreements } = rounds[0]!;
  const speeds = rounds.map(({ framesPerSecond }) => framesPerSecond);
  const ratios = speeds.map((speed, round) => own[round]! / speed);
  const agreement = agreements.reduce((sum, share) => sum + share) / agreements.length;
  const leastAgreement = Math.min(...agreements);
  return { version, framesPerSecond: median(speeds), ratio: median(ratios), ratios, agreement, leastAgreement };
}

export function benchCamera(
  request: BenchRequest,
  { signal, onNotice }: { signal: AbortSignal; onNotice(text: string): void },
): Promise<CameraResult> {
  return inScratch(async (folder) => {
    const child = { pin: pinning(), signal };
    const paths = await firstReplays(request, join(folder, "run"), signal);
    const [camera, views] = [new Camera(), viewsOf(paths.map((path) => readReplay(path)))];
    const lack = whatThreeLacks();
    if (lack) onNotice(`three.js is left out. ${lack}`);
    const drawInThree = lack ? undefined : stageInThree(camera, views, folder);
    const own: number[] = [];
    const theirs: ThreeResult[] = [];
    while (own.length < request.rounds) {
      onNotice(`Round ${own.length + 1} of ${request.rounds}…`);
      const words = [...script("timed-camera.js"), ...paths];
      own.push(Number(await lastLineOf(words, child, (why) => new WorkError(`The timed camera failed: ${why}`))));
      if (drawInThree) theirs.push(await drawInThree(child));
    }
    const { width, height } = camera.settings;
    const counts = { width, height, episodes: paths.length, views: views.length, pinned: child.pin.length > 0 };
    return { ...counts, framesPerSecond: median(own), ...(drawInThree && { three: compared(own, theirs) }) };
  });
}
