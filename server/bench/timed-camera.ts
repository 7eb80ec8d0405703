// A script that draws the views of the replay files that its arguments name, and prints the frames a second.
import { Camera } from "../../sim/camera/camera.js";
import { readReplay } from "../disk/files.js";
import { viewsOf } from "./views.js";

/** How many times each view is drawn: first to build the models and compile the code, and then timed. */
const WARM_UP_PASSES = 10;
const TIMED_PASSES = 20;

const views = viewsOf(process.argv.slice(2).map((path) => readReplay(path)));
const camera = new Camera();

function framesPerSecond(passes: number): number {
  const began = performance.now();
  for (let pass = 0; pass < passes; pass++) {
    for (const { replay, agent, tick } of views) camera.viewReplay(replay, agent, tick);
  }
  return (1000 * passes * views.length) / (performance.now() - began);
}

framesPerSecond(WARM_UP_PASSES);
console.log(framesPerSecond(TIMED_PASSES));
