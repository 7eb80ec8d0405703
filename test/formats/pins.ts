// What pinned.test.ts compares with the hashes that a release stored in its fixtures' pins.json.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { Match } from "../../agents/index.js";
import { findFamily } from "../../scenarios/families.js";
import { membersOf } from "../../server/team/members.js";
import { seatsOf } from "../../server/team/seats.js";

const RELEASE = join(import.meta.dirname, "fixtures", "0.1.0");
const TRANSPORT = ["transport", "transport-small", "transport-large"];
const HOUSEHOLD = ["", "-rearrange", "-spatial", "-temporal", "-heterogeneous"].map((kind) => `household${kind}`);
export const FAMILIES = [...TRANSPORT, ...HOUSEHOLD].map((name) => `${name}-v1`);
export const COOP_FAMILIES = ["", "-secret", "-handover", "-carry", "-doors", "-relay", "-hard"].map(
  (kind) => `coop${kind}-v1`,
);

/** Tasks 20 and 40 of val and test are in the same house as task 0, so few houses have to be built. */
const TASKS = { train: [0, 200], val: [0, 1, 20, 21, 40, 41], test: [0, 20] };

/** `stored` and `tiny` are networks that the release wrote. Its `trained` is now called `trained-v1`. */
const NETWORKS = { stored: "network.onnx", tiny: "training/policy.onnx" };
/** Each team, with the val tasks that it plays. */
const TEAMS = {
  "scripted,scripted": [0, 1, 20],
  "silent,silent": [21],
  "oracle,oracle": [40, 41],
  "oracle,scripted": [1],
  scripted: [20],
  "idle,scripted": [41],
  "random,scripted": [0],
  "random,random": [21],
  "rhp,rhp": [40],
  "stored,stored": [0],
  "scripted,stored": [1],
  "tiny,scripted": [20],
  "trained,trained": [41],
};

/** A cooperative task needs all its seats filled. */
export function coopTeams(family) {
  const team = (name) =>
    findFamily(family)
      .scenario("val", 0)
      .agents.map(() => name)
      .join();
  return { [team("scripted")]: [0, 1, 20], [team("silent")]: [21], [team("oracle")]: [40] };
}

const digestOf = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

export function taskHashes(family) {
  const tasks = Object.entries(TASKS).flatMap(([split, indices]) =>
    indices.map((index) => [`${split} ${index}`, digestOf(findFamily(family).scenario(split, index))]),
  );
  return Object.fromEntries(tasks);
}

/** For each episode, its own hash and a digest of every command with the options that it was chosen from. */
export async function playHashes(family, teams = TEAMS) {
  const hashes = {};
  for (const [names, indices] of Object.entries(teams)) {
    if (names.includes("rhp") && !family.startsWith("transport")) continue;
    const team = names
      .replaceAll("trained", "trained-v1")
      .split(",")
      .map((name) => (name in NETWORKS ? `onnx:${join(RELEASE, NETWORKS[name])}` : name));
    const members = await membersOf(seatsOf({ team }));
    for (const index of indices) {
      const match = Match.start(findFamily(family).scenario("val", index), members, { seed: index + 1 });
      const { result, decisions, optionTexts } = await match.play();
      const choices = decisions.map(({ tick, command, options }) => [
        tick,
        command,
        options?.map((at) => optionTexts[at]),
      ]);
      hashes[`${names} ${index}`] = `${result.hash} ${digestOf(choices)}`;
    }
  }
  return hashes;
}
