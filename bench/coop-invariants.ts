// Plays many coop episodes with random and mixed teams, and counts what must never happen.
// Usage: npm run measure:invariants -- [first episode] [episodes]. Each line of output adds up on its own, so a run can be split.
import { Match, member } from "../agents/index.js";
import { COOP_KINDS } from "../scenarios/coop/family.js";
import { findFamily } from "../scenarios/families.js";
import { init, parseReplay, type Replay, verifyReplay } from "../sim/index.js";
import { Random } from "../sim/random.js";
import { faultIn } from "./replay-faults.js";

const AGENTS = ["random", "random", "scripted", "scripted", "silent", "oracle", "greedy", "idle"];
/** A team of only these has all that it needs, so it fails a task with time to spare only if it is stuck. */
const ABLE = ["scripted", "oracle"];
const FAMILIES = Object.keys(COOP_KINDS);
/** Episodes in a row that share a house of the `train` split, since building one takes as long as many episodes. */
const EPISODES_IN_A_HOUSE = 100;
const HOUSES = 200;
const VERIFY_EVERY = 50;
const REPORT_EVERY = 1000;

function stallIn({ team, result, events, scenario }: Replay): string | undefined {
  const isAble = team.every(({ policy }) => ABLE.includes(policy));
  if (isAble && !result.success && !scenario.id.startsWith("coop-hard")) return "an able team failed";
  const blocked = events.find((event) => event.type === "result" && event.code === "blocked");
  // A load that was dropped in a doorway does block it, until it is lifted again.
  const lastDown = events.findLast((event) => event.type === "set_down" && blocked && event.tick <= blocked.tick);
  const isDropped = lastDown?.type === "set_down" && lastDown.isDropped;
  return blocked && !isDropped ? `a walk stayed blocked at tick ${blocked.tick}` : undefined;
}

await init();
const [first = 0, count = 20_000] = process.argv.slice(2).map(Number);
let totals = { episodes: 0, ticks: 0, faults: 0, stalls: 0, verified: 0, unverified: 0 };
for (let episode = first; episode < first + count; episode++) {
  const random = Random.of("invariants", episode);
  const index = (Math.floor(episode / EPISODES_IN_A_HOUSE) % HOUSES) + HOUSES * episode;
  const scenario = findFamily(FAMILIES[episode % FAMILIES.length]!)!.scenario("train", index);
  const names = scenario.agents.map(() => random.pick(AGENTS));
  const replay = await Match.start(
    scenario,
    names.map((name) => member(name)),
    { seed: episode },
  ).play();
  const [fault, stall] = [faultIn(replay), stallIn(replay)];
  const isSampled = episode % VERIFY_EVERY === 0;
  const difference = isSampled && verifyReplay(parseReplay(JSON.parse(JSON.stringify(replay))));
  for (const problem of [fault, stall, difference && "it does not verify"])
    if (problem) console.log(`${episode} ${scenario.id} ${names}: ${problem}`);
  totals.episodes++;
  totals.ticks += replay.result.ticks;
  totals.faults += Number(Boolean(fault));
  totals.stalls += Number(Boolean(stall));
  totals[difference ? "unverified" : "verified"] += Number(isSampled);
  if (totals.episodes < REPORT_EVERY && episode < first + count - 1) continue;
  console.log(`Up to episode ${episode}: ${JSON.stringify(totals)}`);
  totals = { episodes: 0, ticks: 0, faults: 0, stalls: 0, verified: 0, unverified: 0 };
}
