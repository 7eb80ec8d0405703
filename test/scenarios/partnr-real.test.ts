import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { episodesIn } from "../../scenarios/partnr/file.js";
import { rebuildEpisode } from "../../scenarios/partnr/rebuild.js";
import { Episode } from "../../sim/episode.js";
import { init } from "../../sim/init.js";
import type { Proposition, Scenario } from "../../sim/scenario/schema.js";
import { faultsOf, playAll } from "../agents/household-support.js";
import { describeWith } from "../support/needs.js";
import { atFaucet, change, faultsInPlaying, move, shelve } from "./partnr-play.js";

const folder = process.env.COHABIT_PARTNR;
const need = "PARTNR's sample episodes, in the folder that COHABIT_PARTNR names";

/** States first, then places, and always the first alternative: enough for goals with no order and no neighbours. */
function plainPlan(scenario: Scenario): string[] {
  const sinkRoom = scenario.house.furniture.find(({ faucet }) => faucet)!.room;
  const stepsFor = ({ predicate, objects: [thing = ""], targets: [target = ""] }: Proposition): string[] => {
    if (predicate === "is_on_top") return [move(thing, target)];
    if (predicate === "is_inside") return shelve(thing, target);
    if (predicate === "is_in_room") return [move(thing, `floor_${target}`)];
    if (predicate.startsWith("is_powered"))
      return change(predicate === "is_powered_on" ? "PowerOn" : "PowerOff", thing);
    const skill = predicate === "is_clean" ? "Clean" : "Fill";
    const isDry = skill === "Clean" && !scenario.objects.find(({ name }) => name === thing)?.needsWashing;
    return isDry ? change(skill, thing) : [...atFaucet(scenario, skill, thing), move(thing, `floor_${sinkRoom}`)];
  };
  return scenario.goal.propositions.toSorted((a, b) => a.targets.length - b.targets.length).flatMap(stepsFor);
}

describeWith("PARTNR's real episodes", need, folder && existsSync(folder) ? folder : undefined, (from) => {
  const scenarios: Scenario[] = [];
  beforeAll(async () => {
    await init();
    for (const file of readdirSync(from).filter((name) => /\.json(\.gz)?$/.test(name))) {
      for await (const data of episodesIn(join(from, file))) scenarios.push(rebuildEpisode(data, scenarios.length));
    }
  });

  it("are all rebuilt", () => {
    expect(scenarios).toHaveLength(61);
    expect(scenarios.filter(({ note }) => note!.includes("Warning:")).map(({ id }) => id)).toEqual([]);
  });

  it("all start unmet", () => {
    expect(scenarios.filter((scenario) => new Episode(scenario).result.progress > 0).map(({ id }) => id)).toEqual([]);
  });

  it("are solved by two oracles, at least 98% of them", async () => {
    const faults = faultsOf(await playAll(scenarios, "oracle,oracle"));
    expect(faults.length / scenarios.length, faults.join("\n")).toBeLessThanOrEqual(0.02);
  });

  it("are solved by a plain list of commands, at least 98% of them", () => {
    const failures = scenarios
      .map((scenario) => ({ id: scenario.id, faults: faultsInPlaying(scenario, plainPlan(scenario)) }))
      .filter(({ faults }) => faults.length > 0);
    expect(failures.length / scenarios.length, JSON.stringify(failures)).toBeLessThanOrEqual(0.02);
  });
});
