// Measures how often each load has a way between rooms of household houses, and what planning costs: tsx bench/loads.ts [HOUSES]
// A load starts at one random standing pose in each room that has any, against a wall if it can.
import { LOADS } from "../scenarios/catalogue/loads.js";
import { findFamily } from "../scenarios/index.js";
import { Layout } from "../sim/house/layout.js";
import { init } from "../sim/index.js";
import { formationOf } from "../sim/loads/formation.js";
import { PoseGrid } from "../sim/loads/pose-grid.js";
import { routeForLoad } from "../sim/loads/route.js";
import { standingPoses } from "../sim/loads/standing.js";
import { round } from "../sim/math.js";
import { Random } from "../sim/random.js";

/** Runs some work, and adds the milliseconds of processor time that it took to a list. */
function timed<Result>(times: number[], work: () => Result): Result {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  times.push((user + system) / 1000);
  return result;
}

const mean = (values: readonly number[]): number =>
  round(values.reduce((sum, value) => sum + value, 0) / values.length, 100);

await init();
const layouts = Array.from({ length: Number(process.argv[2] ?? 50) }, (_, index) =>
  Layout.of(findFamily("household")!.scenario("train", index).house),
);
const rows = Object.entries(LOADS).map(([load, { size }]) => {
  const formation = formationOf(size);
  const [stands, ways, gridTimes, routeTimes]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (const layout of layouts) {
    timed(gridTimes, () => new PoseGrid(layout, formation));
    const rooms = [...layout.house.rooms.keys()];
    for (const from of rooms) {
      const poses = standingPoses(layout, formation, from);
      stands.push(Number(poses.length > 0));
      if (poses.length === 0) continue;
      const best = poses.filter(({ isAgainstWall }) => isAgainstWall === poses[0]!.isAgainstWall);
      const start = Random.of("load", layout.house.name, from).pick(best);
      for (const room of rooms.filter((each) => each !== from)) {
        ways.push(Number(timed(routeTimes, () => routeForLoad(layout, formation, start, { room })) !== undefined));
      }
    }
  }
  return {
    load,
    canStand: mean(stands),
    trips: ways.length,
    hasWay: mean(ways),
    gridMs: mean(gridTimes),
    routeMs: mean(routeTimes),
  };
});
console.table(rows);
