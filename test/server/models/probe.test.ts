import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { Match, type Model, member, parseHarness } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/families.js";
import { Layout } from "../../../sim/house/layout.js";
import { init } from "../../../sim/init.js";
import { Random } from "../../../sim/random.js";
import type { Replay } from "../../../sim/replay/format.js";
import type { SceneObject } from "../../../sim/scenario/schema.js";
import { askProbes, probingHarness } from "../../../trainer/probe/ask.js";
import { type ProbeFile, parseProbes } from "../../../trainer/probe/format.js";
import { Scatterer } from "../../../trainer/probe/scatter.js";
import { playersFor, worldsAt } from "../../../trainer/probe/worlds.js";
import { cohabit, expectRefusal, flat, folderWith, json, readJson } from "../../cli/support.js";
import { standIn } from "./stand-in.js";

beforeAll(init);

describe.each(["transport", "household"])("the worlds of a decision in %s", (family) => {
  let replay: Replay;
  beforeAll(async () => {
    replay = await Match.start(findFamily(family)!.scenario("train", 0), [
      member("scripted"),
      member("scripted"),
    ]).play();
  });

  it("look the same to every agent, and differ in where unseen things are", async () => {
    const { scenario, decisions } = replay;
    const { tick } = decisions.find((decision) => decision.tick > 60)!;
    const real = Match.start(scenario, playersFor(scenario));
    while (real.episode.tick < tick) await real.step();
    const viewsOf = ({ episode }: Match) => scenario.agents.map(({ name }) => episode.observe(name));
    const worlds = await worldsAt(replay, decisions, { tick, count: 4, random: Random.of(1) });
    for (const world of worlds) expect(viewsOf(Match.restore(world, playersFor(scenario)))).toEqual(viewsOf(real));
    const layouts = [scenario, ...worlds.map(({ episode }) => episode.scenario)].map(({ objects }) =>
      JSON.stringify(objects),
    );
    expect(new Set(layouts).size).toBe(5);
  });
});

it("keeps an unseen object in its type of room only if the instruction says that it is there", () => {
  const scenario = findFamily("household")!.scenario("train", 0);
  const { rooms } = scenario.house;
  const { plan } = Layout.of(scenario.house);
  const typeAt = ({ position: [x, , z] }: SceneObject) => rooms.find((_, room) => plan.contains(room, x, z))!.type;
  const object = scenario.objects.find(({ within }) => !within)!;
  const room = typeAt(object).replaceAll("_", " ");
  const typesUnder = (instruction: string) => {
    const scatterer = new Scatterer({ ...scenario, instruction });
    const draws = Array.from({ length: 30 }, (_, seed) => scatterer.moved(object, [], rooms, Random.of(seed)));
    return new Set(draws.map(typeAt)).size;
  };
  expect(typesUnder(`Take it from the ${room} to the sofa.`)).toBe(1);
  expect(typesUnder(`Take it to the ${room}.`)).toBeGreaterThan(1);
});

describe("probe", () => {
  let cwd: string;
  let file: ProbeFile;
  beforeAll(async () => {
    cwd = folderWith({ "flat.yaml": flat() });
    await json(cwd, "run flat.yaml --team silent --out run");
    await json(cwd, "probe run --probes 10 --worlds 2 --out probes.json");
    file = parseProbes(readJson(cwd, "probes.json"));
  });
  const deliveryProbe = () => {
    const episode = file.episodes[0]!;
    return {
      ...episode,
      probes: episode.probes.filter(({ options }) => options.some(({ command }) => command === "Deliver[]")),
    };
  };

  it("finds that an agent with the apple in hand should deliver it, and not wait, stop or put it down", () => {
    const verdicts = Object.fromEntries(
      deliveryProbe().probes[0]!.options.map(({ command, isGood }) => [command, isGood]),
    );
    expect(verdicts).toMatchObject({ "Deliver[]": true, "Wait[]": false, "Done[]": false, "PutDown[apple]": false });
  });

  it("scores thinkers and deliberations apart, with their tokens", async () => {
    const sent: string[] = [];
    // Of the thinkers, only the first is right. Of the deliberations, all but the first.
    const model: Model = async ({ messages }) => {
      const count = sent.push(JSON.stringify(messages));
      const isDeliberating = sent.at(-1)!.includes("Several thinkers");
      const isRight = isDeliberating ? count > 5 : count === 1;
      return { text: isRight ? "Deliver[]" : "Wait[]", tokens: { prompt: isDeliberating ? 190 : 90, reply: 10 } };
    };
    const harness = probingHarness(parseHarness({ name: "test" }), { thinkers: 4, deliberations: 4 });
    const [result] = await askProbes(model, harness, [deliveryProbe()], { concurrency: 1 });
    expect(result!.scores).toEqual({
      mean: { score: 0.25, tokens: 100 },
      vote: { score: 0, tokens: 400 },
      pass: { score: 1, tokens: 400 },
      heavyMean: { score: 0.75, tokens: 600 },
      heavyVote: { score: 1, tokens: 1200 },
      heavyPass: { score: 1, tokens: 1200 },
      equalVote: { score: 0, tokens: 1200 },
    });
    expect(sent.join()).not.toMatch(/regret|isGood/);
  });

  it("gives chance on the menu that the harness showed", async () => {
    const hooks = [{ when: { skill: ["Wait", "Done"] }, action: "hide" }];
    const harness = probingHarness(parseHarness({ name: "test", hooks }), {});
    const [result] = await askProbes(async () => ({ text: "1" }), harness, [deliveryProbe()], { concurrency: 1 });
    const { options } = deliveryProbe().probes[0]!;
    expect(result!.menuChance).toBe(options.filter(({ isGood }) => isGood).length / (options.length - 2));
  });

  it("finds a wrong model name or --out before it grades anything", async () => {
    const server = await standIn(() => "OK");
    onTestFinished(server.close);
    await expectRefusal(cohabit(cwd, `probe run --model n --llm-url ${server.url} --out late.json`), /no model named/);
    expect(existsSync(join(cwd, "late.json"))).toBe(false);
    await expectRefusal(cohabit(cwd, "probe run --out run"), /is a folder. Give --out a file/);
  });

  it("puts saved probes to a served model", async () => {
    const server = await standIn(() => "Done[]");
    onTestFinished(server.close);
    const { stdout } = await cohabit(cwd, `probe probes.json --model m --llm-url ${server.url}`);
    expect(stdout).toMatch(/^Mean@8 +0\.000 .* 110$/m);
    expect(stdout).toMatch(/^Heavy-Pass@4 +0\.000 .* 1320$/m);
    await expectRefusal(cohabit(cwd, "probe probes.json --worlds 4"), /--worlds is for building probes/);
  });
});
