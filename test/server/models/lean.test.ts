// The harnesses `notes` and `lean`: true costs, a stable start of the prompt, and calls only where they matter.
import { beforeAll, describe, expect, it } from "vitest";
import { Match, member, modelMember, parseHarness, promptFor } from "../../../agents/index.js";
import { tokensOf } from "../../../agents/prompt/prompt.js";
import { findFamily } from "../../../scenarios/families.js";
import { seatCountsOf } from "../../../server/formats/seat-counts.js";
import { seatsOf } from "../../../server/team/seats.js";
import { init } from "../../../sim/init.js";
import { defineScenario } from "../../../sim/validation/define.js";
import { readerReply } from "./reader.js";

beforeAll(init);

const task = (family = "household", index = 0) => findFamily(family).scenario("train", index);
const under = (name, data = {}) => parseHarness({ name, extends: name, ...data });
const reader = async (request) => ({ text: readerReply(request) });
const textOf = ({ system, prompt }) => `${system}\n\n${prompt}`;

/** A model that gives these commands and then stops. In the middle of a command it carries on. */
function giving(commands, harness = under("lean")) {
  const left = [...commands];
  const model = async ({ messages }) => ({
    text: `Action: ${messages.at(-1).content.includes("in the middle of") ? "Continue[]" : (left.shift() ?? "Done[]")}`,
  });
  return modelMember("llm:m", model, harness);
}

/** Shows `look` every decision of the first seat of a scripted team. */
function watch(scenario, harness, look) {
  const { policy } = member("scripted");
  const decide = (decisions) => {
    decisions.forEach(look);
    return policy.decide(decisions);
  };
  return Match.start(scenario, [{ name: "watched", harness, policy: { decide } }, member("scripted")]).play();
}

function prefixShare(texts) {
  const shares = texts
    .slice(1)
    .map((text, index) => [...text].findIndex((c, at) => c !== texts[index][at]) / text.length);
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

it("is the default of llm: seats alone", () => {
  const seats = seatsOf({ team: ["llm:m", "lm:owner/model", "scripted"], llmUrl: "http://127.0.0.1:1" });
  expect(seats.map(({ harness }) => harness.name)).toEqual(["lean", "dialog", "base"]);
});

it("does not ask for a command's form when it asks for a plan", async () => {
  const planner = giving([], under("lean", { deliberation: { planRounds: 1 } }));
  const match = Match.start(task(), [planner, member("idle")]);
  await match.step();
  expect(textOf(match.replay().decisions[0])).not.toContain("Action:");
});

it.each([{}, { prompt: { situation: "{{hearsay}}" } }])(
  "lists where partners said that things are: %j",
  async (own) => {
    const shown = [];
    await watch(task(), under("lean", own), (each) => shown.push(promptFor(each).user));
    expect(shown.join("\n")).toMatch(/^[-\w, ]+: said to be .*in \w+$/m);
  },
);

describe("the costs in a prompt", () => {
  it.each([
    [{ wait: 300 }, 1.26],
    [{ wait: 45, walkSpeed: 0.1, open: 90 }, 3],
  ])("are what the simulator charges under %o", async (costs, speed) => {
    const scenario = defineScenario({ ...task(), costs });
    const { decisions } = await Match.start(scenario, [giving(["Wait[]"])]).play();
    const { system } = decisions[0];
    expect(system).toContain(`Wait[]: Stand still for ${decisions.at(-1).tick / 30} s,`);
    expect(system).toContain(`you cover ${speed} m a second`);
    expect(system).toMatch(costs.open ? /^- Open\[.*\(3 s\)$/m : /^- Open\[.*\(0\.67 s\)$/m);
  });
});

describe("the notes", () => {
  it("list each object that has been seen once, where it was last seen, and no other", async () => {
    const scenario = task();
    let moves = 0;
    const places = new Map();
    await watch(scenario, under("notes"), (decision) => {
      const sightings = promptFor(decision)
        .user.split("as you last saw it:\n")[1]
        .split("\n\n")[0]
        .split("\n")
        .filter((line) => !/["[]/.test(line));
      for (const { name } of scenario.objects) {
        const seen = decision.observation.objects.find((object) => object.name === name);
        const lines = sightings.filter(
          (line) => !line.includes("said to be") && RegExp(`\\b${name}\\b`).test(line.split(": ")[0]),
        );
        expect(lines).toHaveLength(seen ? 1 : 0);
        if (!seen) continue;
        const place = seen.heldBy ? "held by" : (seen.within ?? seen.on ?? "the floor");
        expect(lines[0].split(": ")[1]).toContain(place);
        moves += Number((places.get(name) ?? place) !== place);
        places.set(name, place);
      }
    });
    expect(moves).toBeGreaterThan(0);
  });

  it("say that a receptacle can be filled where it stands", async () => {
    const prompts = [];
    await watch(task(), under("notes"), ({ observation, seat, ...decision }) => {
      const objects = observation.objects.map((object) => ({ ...object, capacity: 4, receptacle: "within" }));
      const changed = { ...decision, observation: { ...observation, objects }, seat: { ...seat, notes: undefined } };
      prompts.push(promptFor(changed).user);
    });
    expect(prompts.at(-1)).toMatch(/container for 4.*you can Place things within it/);
  });

  it.each([
    [3000, 0.85],
    [1200, 0.7],
  ])("keep the start of the prompt, within a budget of %i tokens", async (tokens, share) => {
    const prompts = [];
    const harness = under("notes", { memory: { tokens } });
    await watch(task("household", 2), harness, (decision) => prompts.push(promptFor(decision)));
    const longest = Math.max(...prompts.map(tokensOf));
    expect(longest).toBeLessThanOrEqual(tokens);
    expect(longest > 1200).toBe(tokens > 1200);
    expect(prefixShare(prompts.map(({ system, user }) => system + user))).toBeGreaterThan(share);
  });

  it("forget old commands half at a time", async () => {
    const harness = under("notes", { memory: { commands: 4 } });
    const { decisions } = await Match.start(task(), [giving(Array(8).fill("Wait[]"), harness)]).play();
    const counts = decisions.map(({ prompt }) => prompt.split("You did Wait[]").length - 1);
    expect(counts).toEqual([0, 1, 2, 3, 4, 2, 3, 4, 2]);
  });
});

describe("wake rules", () => {
  const farRoom = () => task().house.rooms.at(-1).name;

  /** The first seat's decisions, as it explores a room while its partner says these things. */
  async function hearing(messages, harness) {
    const team = [giving([`Explore[${farRoom()}]`], harness), giving(messages.map((text) => `Talk[${text}]`))];
    const { decisions } = await Match.start(task(), team).play();
    return decisions.filter(({ agent }) => agent === "robot");
  }

  it.each([
    ["I will take mug_9.", false],
    ["I found mug_9 on table_9 in attic_9 at (1.5, 2). I searched attic_9.", false],
    ["I searched ROOM.", true],
    ["Please open fridge_9.", true],
    ["where is the vase", true],
    ["I will wait here until you bring the mug.", true],
    ["I put mug_9 on table_9. Stop!", true],
  ])("after %j, whether the model is asked is %s, and it reads the message at its next call", async (said, isAsked) => {
    const text = said.replace("ROOM", farRoom());
    const decisions = await hearing([text]);
    const woken = decisions.findIndex(({ wake }) => wake.includes("message"));
    expect(decisions[woken].command).toBe("Continue[]");
    expect(decisions[woken].prompt !== undefined).toBe(isAsked);
    expect(decisions.slice(woken).find(({ prompt }) => prompt).prompt).toContain(text);
  });

  it.each(["lean", "dialog"])("lose no message under %s, however short the memory", async (name) => {
    const messages = Array.from({ length: 9 }, (_, index) => `I will take mug_${index}0.`);
    const decisions = await hearing(messages, under(name, { wake: [], memory: { messages: 4 } }));
    const prompts = decisions.flatMap(({ prompt }) => prompt ?? []);
    expect(messages.filter((text) => !prompts.some((prompt) => prompt.includes(text)))).toEqual([]);
    expect(prompts.length).toBeLessThan(messages.length);
  });

  it("record a waking without a call as a decision, and do not count it as a call", async () => {
    let calls = 0;
    const counted = (request) => ++calls && reader(request);
    const replay = await Match.start(task(), [modelMember("llm:m", counted, under("lean")), member("scripted")]).play();
    const own = replay.decisions.filter(({ agent }) => agent === "robot");
    const unasked = own.filter(({ prompt }) => prompt === undefined);
    expect(new Set(unasked.map(({ command }) => command))).toEqual(new Set(["Continue[]"]));
    expect([seatCountsOf(replay)[0].calls, own.length - unasked.length]).toEqual([calls, calls]);
    expect(prefixShare(own.filter(({ prompt }) => prompt).map(textOf))).toBeGreaterThan(0.85);
  });

  it("refuse an unknown cause or skill", () => {
    expect(() => under("lean", { wake: [{ for: "noise" }] })).toThrow(/wake/);
    expect(() => under("lean", { wake: [{ for: "sighting", when: { skill: "Explor" } }] })).toThrow(/Explore/);
  });
});
