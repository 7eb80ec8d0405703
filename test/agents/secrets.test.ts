import { beforeAll, describe, expect, it } from "vitest";
import { drive } from "../../agents/drive.js";
import { encoderFor, featureNames } from "../../agents/features/encoder.js";
import { SHIPPED_HARNESSES, shippedHarness } from "../../agents/harness/shipped.js";
import { Match } from "../../agents/index.js";
import { promptFor } from "../../agents/prompt/prompt.js";
import { episodeSeed } from "../../server/formats/run-terms.js";
import { init } from "../../sim/index.js";
import { withSecretsTold } from "../../sim/scenario/secrets.js";
import { guesser, twins, uninformedSeat } from "../support/twins.js";

beforeAll(init);

const FAMILIES = ["coop-v1", "coop-secret-v1", "coop-v1", "coop-hard-v1", "coop-v1", "coop-relay-v1"];
const encode = encoderFor(featureNames());

const playing = (harness, choose) => ({
  name: "test",
  harness,
  policy: { decide: async (decisions) => decisions.map((decision) => ({ command: choose(decision) })) },
});

/** A partner that looks into each room in turn, whatever it knows. */
function walker(task) {
  const plan = task.house.rooms.map(({ name }) => `Explore[${name}]`);
  return playing(shippedHarness("base"), ({ observation }) =>
    observation.doing ? "Continue[]" : (plan.shift() ?? "Done[]"),
  );
}

/** All that a seat reads at each of its turns, while it tries the answers of `guessed`. */
async function readBy(seat: number, task, guessed, harnessName: string, track = "guided") {
  const harness = shippedHarness(harnessName);
  const choose = guesser(guessed, seat);
  const read: string[] = [];
  const own = playing(harness, (decision) => {
    const { observation, options, facts, random } = decision;
    const numbers = [random.state, decision.seat.seed, [...encode(decision)]];
    read.push(JSON.stringify([observation, options, options.map(facts), numbers, promptFor(decision)]));
    return choose({ doing: observation.doing, options });
  });
  const team = task.agents.map((_, index) => (index === seat ? own : walker(task)));
  await drive(Match.start(task, team, { seed: episodeSeed(0, task, 0), track, record: false }), {});
  return read;
}

describe("in two tasks that differ only in what its partners know, a seat", () => {
  // Under centralised control there are no secrets to keep.
  const harnesses = SHIPPED_HARNESSES.filter((name) => !shippedHarness(name).control);
  const cases = harnesses.map((harness, index) => [harness, FAMILIES[index % FAMILIES.length], index, "guided"]);

  it.each([...cases, ["base", "coop-secret-v1", 100, "open"]])(
    "reads the same under %s, in %s %i on the %s track",
    async (harness, family, index, track) => {
      const seat = uninformedSeat(family, index);
      const [first, second] = twins(family, index, seat);
      const read = await readBy(seat, first, first, harness, track);
      expect(read.length).toBeGreaterThan(10);
      expect(await readBy(seat, second, first, harness, track)).toEqual(read);
    },
  );

  it("does not read the same once it is told the secrets", async () => {
    const [first, second] = twins("coop-secret-v1", 0, 0);
    const told = (task) => readBy(0, withSecretsTold(task, ["robot"]), first, "base");
    expect(await told(second)).not.toEqual(await told(first));
  });
});
