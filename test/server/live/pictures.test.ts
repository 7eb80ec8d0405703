// Pictures over socket.io, OpenEnv and MCP, to a model's server, and in exports.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { modelMember, parseHarness } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { episodeSeed } from "../../../server/formats/run-terms.js";
import { Camera } from "../../../sim/camera/camera.js";
import { Episode, init } from "../../../sim/index.js";
import { withSeats } from "../../../sim/validation/define.js";
import { cohabit, expectRefusal, folderWith, json } from "../../cli/support.js";
import { hosted as hostedMcp, overHttp } from "../mcp/support.js";
import { standIn } from "../models/stand-in.js";
import { clientOf, frames, hosted, rawClient } from "./support.js";

const SIZE = { width: 33, height: 21 };
const HUGE = { width: 100_000, height: 100_000 };
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** What a seat sees at the start of the first task. */
function firstView(seat: number) {
  const scenario = withSeats(findFamily("transport-small")!.scenario("val", 0), [{}, {}]);
  const episode = new Episode(scenario, { seed: episodeSeed(0, scenario, 0) });
  const picture = new Camera(SIZE).view(episode, scenario.agents[seat].name);
  episode.cutOff();
  return picture;
}

beforeAll(init);

describe("over socket.io", () => {
  const open = { index: 0, split: "val", team: ["idle", "remote"] };

  it.each([1, 2])("a client gets its own seat's view, with %i threads", async (workers) => {
    const client = await clientOf((await hosted({ workers })).url);
    const pictures = [];
    const agent = ({ picture }) => {
      pictures.push(picture);
      return "Done[]";
    };
    const brief = { ...open, conditions: { ticks: 30 } };
    await Promise.all([1, 2, 3].map(() => client.play(agent, { open: brief, camera: SIZE })));
    expect(pictures).toEqual(Array(3).fill(firstView(1)));
    expect(pictures[0].depth).not.toEqual(firstView(0).depth);
  });

  it("gives a member that plays from a client the pictures of its harness", async () => {
    const client = await clientOf((await hosted()).url);
    const images = [];
    const model = async ({ image }) => {
      images.push(image);
      return { text: "Action: Done[]" };
    };
    const harness = parseHarness({ name: "v", extends: "vision", camera: SIZE });
    await client.play(modelMember("m", model, harness), { open: { ...open, conditions: { ticks: 30 } } });
    expect(images).toEqual([{ ...SIZE, url: expect.stringMatching(/^data:image\/png/) }]);
  });

  it("sends only the images asked for, and no more than the agent could see", async () => {
    const client = await rawClient((await hosted()).url);
    const { picture } = await client.sit({ open, camera: { ...SIZE, images: ["depth"], fieldOfView: 150 } });
    expect(picture.depth).toEqual(bytesOf(firstView(1).depth));
    expect(picture.colour).toBeUndefined();
    for (const camera of [HUGE, { eyeHeight: 2.4 }, { images: [] }])
      expect(await client.ask("join", { ticket: randomUUID(), open, camera })).toMatchObject({ code: "invalid" });
  });

  it("does not tilt a client's camera so far that it shows what is behind the agent", async () => {
    const client = await rawClient((await hosted()).url);
    const { pose, intrinsics } = (await client.sit({ open, camera: { width: 16, height: 32, pitch: -90 } })).picture;
    const lowest = -pose.pitch + (Math.atan(intrinsics.cy / intrinsics.fy) * 180) / Math.PI;
    expect(lowest).toBeGreaterThan(89);
    expect(lowest).toBeLessThanOrEqual(90);
  });

  it("sends the marked picture with the text, and takes a mark in a command", async () => {
    const client = await rawClient((await hosted({ scenario: "household" })).url);
    const turn = await client.sit({ open: { ...open, harness: "vision" }, include: ["text"] });
    expect(turn.image).toMatch(/^data:image\/png/);
    const [, number, name] = /marks:.*?#(\d+) (\w+_\d+)/.exec(turn.text)!;
    await client.act(turn, `Navigate[#${number}]`);
    const { doing, result } = (await client.next("turn")).observation;
    expect(doing ?? result.command).toBe(`Navigate[${name}]`);
  });

  it("lets a person look, through their own agent's eyes alone", async () => {
    const client = await rawClient((await hosted()).url);
    const player = { name: "Pat", isPerson: true };
    const { episode, agent, observation } = await client.sit({ open: { ...open, team: ["idle", "person"] }, player });
    const { picture } = await client.ask("look", { episode, agent, tick: 0 });
    expect(picture.pose.position[0]).toBeCloseTo(observation.self.position[0]);
    const partner = observation.briefing.team[0];
    expect(await client.ask("look", { episode, agent: partner, tick: 0 })).toMatchObject({ code: "not_your_seat" });
  });
});

describe("over OpenEnv", () => {
  it("each agent gets its own view, and a model's messages have the marked one", async () => {
    const { ask } = await frames((await hosted()).url);
    const { observation } = await ask("reset", { seed: 0, split: "val", mode: "joint", camera: SIZE });
    for (const [seat, name] of observation.team.entries())
      expect(observation.due[name].picture.segments).toBe(bytesOf(firstView(seat).segments).toString("base64"));
    const { messages } = (await ask("reset", { harness: "vision", chat: true })).observation;
    expect(messages[1].content.map(({ type }) => type)).toEqual(["text", "image_url"]);
  });

  it("refuses a picture or a batch that is too large", async () => {
    const { ask, batch } = await frames((await hosted()).url);
    expect(await ask("reset", { camera: HUGE })).toMatchObject({ code: "VALIDATION_ERROR" });
    const requests = Array.from({ length: 5 }, (_, env) => ({ env, seed: env }));
    const { message } = await batch({ camera: { width: 2048, height: 2048 } }, requests);
    expect(message).toMatch(/smaller pictures, or fewer environments/);
  });
});

it("an MCP client gets an image, and names things by their marks", async () => {
  const { url } = await hostedMcp({ scenario: "household", harness: "vision" });
  const { call, received } = await overHttp(url);
  const [, number, name] = /marks:.*?#(\d+) (\w+_\d+)/.exec((await call("observe")).text)!;
  const { type, mimeType, data } = received.at(-1).content[1];
  expect([type, mimeType]).toEqual(["image", "image/png"]);
  expect(decode(Buffer.from(data, "base64"))).toMatchObject({ width: 512, height: 384 });
  const { text } = await call("Navigate", { target: `#${number}` });
  expect(text).toContain(`Navigate[${name}]`);
});

it("a run sends a model's server pictures, caches by them, and exports them", async () => {
  const server = await standIn(() => "Action: Done[]");
  onTestFinished(server.close);
  const harness = (pitch) => `extends: vision\ncamera: { width: 64, height: 48, pitch: ${pitch} }`;
  const cwd = folderWith({ "a.yaml": harness(-20), "b.yaml": harness(-20.5) });
  const run = (file, out) =>
    json(
      cwd,
      `run household --episodes 1 --team llm:m --llm-url ${server.url} --llm-cache cache --harness ${file} --out ${out}`,
    );
  await run("a.yaml", "first");
  await run("a.yaml", "again");
  expect(server.asked).toHaveLength(1);
  await run("b.yaml", "tilted");
  const [first, tilted] = server.asked.map(({ messages }) => messages[1].content);
  expect(tilted[0]).toEqual(first[0]);
  expect(first[1].image_url.url).toMatch(/^data:image\/png;base64,/);

  await json(cwd, "export first --format sft --out rows.jsonl");
  const { prompt, completion } = JSON.parse(readFileSync(join(cwd, "rows.jsonl"), "utf8"));
  expect(prompt[1].content).toEqual([first[0], { type: "image_url", image_url: { url: expect.any(String) } }]);
  expect(completion[0].content).toEqual([{ type: "text", text: "Action: Done[]" }]);

  await json(cwd, "export first --format view --image depth --size 33x21 --out depth.png");
  const png = decode(readFileSync(join(cwd, "depth.png")));
  await json(cwd, "export first --format replay --out replay.json");
  const replay = JSON.parse(readFileSync(join(cwd, "replay.json"), "utf8"));
  const { depth, things } = new Camera(SIZE).viewReplay(replay, replay.scenario.agents[0].name, 0);
  expect([...png.data]).toEqual([...depth].map((metres) => Math.round(metres * 1000)));
  expect(JSON.parse(png.text.cohabit).things).toEqual(things);
  await expectRefusal(cohabit(cwd, "export first --format view --size 99999x99999 --out x.png"), /2,?048/);
  await expectRefusal(cohabit(cwd, "export first --format view --agent nobody --out x.png"), /nobody/);
  await expectRefusal(cohabit(cwd, "export first --format view --tick 999999 --out x.png"), /tick/);
});
