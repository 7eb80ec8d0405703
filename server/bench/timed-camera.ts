// A script that draws the views of the replay files that its arguments name, and prints the frames a second.
import { Camera } from "../../sim/camera/camera.js";
import { readReplay } from "../disk/files.js";
import { viewsOf } from "./views.js";

const WARM_UP_FRAMES = 2000;
const TIMED_FRAMES = 4000;

const views = viewsOf(process.argv.slice(2).map((path) => readReplay(path)));
const camera = new Camera();

/** Draws all the views as many times as it takes to make this many frames. */
function framesPerSecond(least: number): number {
  const passes = Math.ceil(least / views.length);
  const began = performance.now();
  for (let pass = 0; pass < passes; pass++) {
    for (const { replay, agent, tick } of views) camera.viewReplay(replay, agent, tick);
  }
  return (1000 * passes * views.length) / (performance.now() - began);
}

framesPerSecond(WARM_UP_FRAMES);
console.log(framesPerSecond(TIMED_FRAMES));
