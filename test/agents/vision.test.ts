// Seats with a camera, the marks that models are shown, and what `sightings: false` withholds.

import fc from "fast-check";
import { decode } from "fast-png";
import { beforeAll, describe, expect, it } from "vitest";
import { shippedHarness } from "../../agents/harness/shipped.js";
import { Match, member, modelMember, parseHarness, promptFor } from "../../agents/index.js";
import { rehearsalMember } from "../../agents/llm/rehearsal.js";
import { withNames } from "../../agents/vision/marks.js";
import { recordedImage } from "../../agents/vision/view.js";
import { findFamily } from "../../scenarios/index.js";
import { Camera } from "../../sim/camera/camera.js";
import { init, parseReplay, verifyReplay } from "../../sim/index.js";

const SMALL = { width: 128, height: 96 };
const vision = (prompt = {}) => parseHarness({ name: "v", extends: "vision", camera: SMALL, prompt });
const task = (family = "household", index = 0) => findFamily(family)!.scenario("val", index);
const pixelsOf = (url: string) => decode(Buffer.from(url.split(",")[1], "base64"));

/** `scripted` under a harness, with a look at each of its decisions. */
function watched(harness, look) {
  const { policy } = member("scripted");
  const decide = (decisions) => {
    decisions.forEach(look);
    return policy.decide(decisions);
  };
  return { name: "watched", harness, policy: { decide } };
}

/** A model that gives these replies in turn, each a function of its request, and then Done[]. */
async function playReplies(harness, ...replies) {
  const requests = [];
  const model = async (request) => {
    requests.push(request);
    return { text: `Action: ${replies[requests.length - 1]?.(request) ?? "Done[]"}` };
  };
  const match = Match.start(task(), [modelMember("m", model, harness), member("idle")], { conditions: { ticks: 600 } });
  const replay = await match.play();
  return { requests, replay, own: replay.decisions.filter(({ prompt }) => prompt) };
}

const firstMark = ({ messages }) => /marks: #(\d+)/.exec(messages[1].content)![1];

beforeAll(init);

describe("a harness with a camera", () => {
  it("gives only its own seat pictures, of that seat's view, and leaves the hash as it was", async () => {
    const camera = new Camera({ width: 16, height: 12 });
    const pictures = [0, 0];
    const lookAs = (seat) => (decision) => {
      if (!decision.picture) return;
      pictures[seat]++;
      expect(decision.picture).toEqual(camera.view(match.episode, decision.observation.self.name));
    };
    const withCamera = parseHarness({ name: "eyes", camera: { width: 16, height: 12 } });
    const team = [watched(member("scripted").harness, lookAs(0)), watched(withCamera, lookAs(1))];
    const match = Match.start(task("transport-small"), team);
    const plain = Match.start(task("transport-small"), [member("scripted"), member("scripted")]);
    expect((await match.play()).result).toEqual((await plain.play()).result);
    expect(pictures[0]).toBe(0);
    expect(pictures[1]).toBeGreaterThan(3);
  });

  it("refuses a size past the limit, and withholding without pictures or with a menu", () => {
    expect(() => parseHarness({ name: "x", camera: { width: 1e9 } })).toThrow(/camera\.width/);
    expect(() => parseHarness({ name: "x", prompt: { sightings: false } })).toThrow(/needs pictures/);
    expect(() => vision({ sightings: false, menu: true })).toThrow(/A menu would list/);
  });
});

describe("marks", () => {
  it("keep their numbers, and are on things that the picture shows and the agent knows", async () => {
    const numbers = new Map();
    const look = ({ marks, picture, observation }) => {
      for (const { name, number } of marks) {
        expect(numbers.get(name) ?? number).toBe(number);
        numbers.set(name, number);
        expect(picture.things.map((thing) => thing.name)).toContain(name);
        expect(JSON.stringify(observation)).toContain(`"${name}"`);
      }
    };
    await Match.start(task("coop"), [watched(vision(), look), member("scripted")]).play();
    expect(new Set(numbers.values()).size).toBe(numbers.size);
    expect(numbers.size).toBeGreaterThan(5);
  });

  it.each([
    ["Pick[#2]", "Pick[cup_1]"],
    ["Pick[2]", "Pick[cup_1]"],
    ["Place[mark 2, on, # 1]", "Place[cup_1, on, table_1]"],
    ["WalkTo[1, 2]", "WalkTo[1, 2]"],
    ["Pick[#0]", "Pick[#0]"],
    ["Pick[#3]", "Pick[#3]"],
    ["Talk[I put #2 on #1, 2 m from #30.]", "Talk[I put cup_1 on table_1, 2 m from #30.]"],
  ])("in %s give %s", (command, named) => {
    expect(withNames(command, ["table_1", "cup_1"])).toBe(named);
  });

  it("leave any text without digits as it is", () => {
    const text = fc.string({ unit: fc.constantFrom(..."#[], mark_") });
    const check = (skill, inside) => withNames(`${skill}[${inside}]`, ["a"]) === `${skill}[${inside}]`;
    fc.assert(fc.property(fc.constantFrom("Pick", "Talk", "Nothing", ""), text, check), { seed: 1 });
  });

  it("can be named by a model, whose replay verifies and draws its picture again without storing it", async () => {
    const { requests, replay, own } = await playReplies(
      vision(),
      () => "Navigate[#999]",
      (request) => `Navigate[#${firstMark(request)}]`,
    );
    expect(requests[1].messages.at(-1).content).toMatch(/No thing has the mark "#999"/);
    expect(own[0].command).toBe(`Navigate[${own[0].picture.marks[0].name}]`);
    const text = JSON.stringify(replay);
    expect(text).not.toContain("base64");
    const stored = parseReplay(JSON.parse(text));
    expect(verifyReplay(stored)).toBeUndefined();
    const [sent, again] = [requests[0].image.url, recordedImage(stored, own[0])].map(pixelsOf);
    expect(sent).toMatchObject(SMALL);
    expect(sent.data.filter((byte, at) => byte !== again.data[at]).length).toBeLessThan(sent.data.length / 50);
    const unmarked = new Camera(SMALL).viewReplay(stored, own[0].agent, 0).colour;
    expect(again.data).not.toEqual(unmarked);
  });

  it("count towards a dry run's tokens by the picture's size", async () => {
    const tokensUnder = async (harness) => {
      const match = Match.start(task(), [rehearsalMember("m", harness)]);
      await match.step();
      return match.replay().decisions[0].tokens.prompt;
    };
    const [seeing, lean] = [await tokensUnder(shippedHarness("vision")), await tokensUnder(shippedHarness("lean"))];
    expect(seeing - lean).toBeGreaterThan(19 * 14);
  });
});

describe("sightings: false", () => {
  it.each([
    ["vision", "coop"],
    ["vision", "transport-small"],
    ["dialog", "household"],
  ])("keeps every name that was not told out of the prompts of %s in %s", async (parent, family) => {
    const harness = parseHarness({ name: "v", extends: parent, camera: SMALL, prompt: { sightings: false } });
    const scenario = task(family);
    let told = "";
    let all = "";
    const look = (decision) => {
      const { briefing, messages, objects, furniture } = decision.observation;
      const names = [...objects, ...furniture].map(({ name }) => name);
      told += JSON.stringify([briefing.instruction, briefing.cooperation?.doors, messages]);
      const { system, user } = promptFor(decision);
      const words = new Set(`${system} ${user}`.split(/\W+/));
      expect(names.filter((name) => words.has(name) && !told.includes(name))).toEqual([]);
      all += user;
    };
    await Match.start(scenario, [watched(harness, look), member("scripted")]).play();
    expect(all).toMatch(/(\[|found )(#\d+|something)/);
    expect(all).not.toMatch(/You see \w+ in|Nearest objects|Doors, as/);
  });

  it("answers a guess alike whether or not the thing is there, and takes its mark", async () => {
    const seen = (await playReplies(vision())).own[0].picture.marks.find(({ name }) => /_\d/.test(name));
    const { requests, own } = await playReplies(
      vision({ sightings: false }),
      () => `Navigate[${seen.name}]`,
      () => "Talk[Is it unicorn_1?]",
      () => `Navigate[${seen.number}]`,
    );
    const [real, invented] = [1, 2].map((index) => requests[index].messages.at(-1).content);
    expect(real.replace(seen.name, "unicorn_1")).toBe(invented);
    expect(own[0].command).toBe(`Navigate[${seen.name}]`);
    expect(JSON.stringify(requests.slice(3).map(({ messages }) => messages))).not.toContain(seen.name);
  });
});
