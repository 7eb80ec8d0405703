import { existsSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { verifyReplay } from "../../../sim/index.js";
import { cohabit, expectRefusal, flat, folderWith } from "../../cli/support.js";
import { clientOf, started } from "../live/support.js";
import { hosted, overHttp, overStdio, playedByScripted, REVISIONS, savedIn } from "./support.js";

const FAMILY = "coop";
const INDEX = 3;

describe("the official client", () => {
  let played: Awaited<ReturnType<typeof playedByScripted>>;
  beforeAll(async () => {
    played = await playedByScripted(FAMILY, INDEX);
  });

  async function expectToFinish({ client, tools, call, give, received }, revision: string, saved) {
    const { scenario, seed, result } = played.replay;
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(tools.map(({ name }) => name)).toEqual(["observe", ...scenario.agents[0].skills, "Continue"]);
    const { text: first } = await call("observe");
    const isKnown = scenario.secrets.map(({ knownTo }) => knownTo.includes(scenario.agents[0].name));
    expect(isKnown).toContain(false);
    expect(scenario.secrets.map(({ text }) => first.includes(text))).toEqual(isKnown);
    const results = [];
    for (const command of played.commands[0]) results.push(await give(command));
    expect(results.pop()).toMatchObject({ status: "over", result: { success: true, hash: result.hash } });
    for (const { text } of results) for (const { name } of scenario.house.rooms) expect(text).toContain(name);
    const sentWhilePlaying = JSON.stringify(received.slice(0, -1));
    for (const word of [scenario.id, scenario.house.name, `${seed}`, '"progress"', "Progress"])
      expect(sentWhilePlaying).not.toContain(word);
    const [replay, ...others] = saved();
    expect([replay.team, others]).toMatchObject([[{ policy: "remote", player: "mcp" }, { policy: "scripted" }], []]);
    expect(verifyReplay(replay)).toBeUndefined();
  }

  it.each(REVISIONS)("finishes a task over HTTP, speaking %s, as in a run", async (revision) => {
    const server = await hosted({ scenario: FAMILY, index: INDEX });
    await expectToFinish(await overHttp(server.url, revision), revision, server.saved);
  });

  it.each(REVISIONS)("finishes a task over stdio, speaking %s, as in a run", async (revision) => {
    const cwd = folderWith();
    const client = await overStdio(cwd, `${FAMILY} --index ${INDEX}`, revision);
    await expectToFinish(client, revision, () => savedIn(join(cwd, "served")));
  });

  it("can hold each seat, at an address of its own", async () => {
    const server = await hosted({ scenario: FAMILY, index: INDEX, seat: [0, 1] });
    const playing = server.seats.map(async ({ url, seat }) => {
      const { give } = await overHttp(url!);
      let last: unknown;
      for (const command of played.commands[seat]) last = await give(command);
      return last;
    });
    const ending = { status: "over", result: { hash: played.replay.result.hash } };
    expect(await Promise.all(playing)).toMatchObject([ending, ending]);
    expect((await fetch(new URL("/mcp", server.url), { method: "POST" })).status).toBe(404);
  });
});

describe("a seat", () => {
  it("is sent the same in two tasks that differ only in its partner's secret", async () => {
    const sentTo = async (seat: number, secret: string) => {
      const secrets = `secrets: [{ knownTo: [Ben], text: The ${secret} is wanted., propositions: [0] }]\n`;
      const task = flat(`task-${secret}`)
        .replace("Carry the apple", "Carry the right fruit")
        .replace("PutDown, Deliver", "Pick, Place")
        .replace(/is_delivered.*\n.*/, `is_on_top, objects: [${secret}], targets: [bed] }`)
        .replace(/^objects:\n/m, "$&  - { name: pear, class: pear, position: [8, 0, 3], size: [0.08, 0.08, 0.08] }\n");
      const scenario = join(folderWith({ "task.yaml": task + secrets }), "task.yaml");
      const team = seat === 0 ? ["remote", "idle"] : ["idle", "remote"];
      const { give, call, received } = await overHttp((await hosted({ scenario, team })).url);
      for (const command of [
        "Explore[kitchen]",
        "Navigate[apple]",
        "Pick[apple]",
        "Navigate[bed]",
        "Place[apple, on, bed]",
        "Wait[]",
      ]) {
        let { text } = await give(command);
        while (text.includes("in the middle of")) ({ text } = await call("Continue"));
      }
      return JSON.stringify(received);
    };
    const sent = await sentTo(0, "apple");
    expect(sent).toMatch(/- apple: on bed/);
    expect(sent).toBe(await sentTo(0, "pear"));
    expect(await sentTo(1, "pear")).toContain("The pear is wanted.");
  });

  it("is told how to correct a bad call, with its situation", async () => {
    const { call } = await overHttp((await hosted({ seat: [1] })).url);
    const first = await call("observe");
    expect(first).toMatchObject({ status: "turn", isError: false, text: expect.stringContaining("You are Bob") });
    expect(await call("Explore")).toEqual({
      ...first,
      isError: true,
      text: `Explore needs the argument "room", as a string.\n\n${first.text}`,
    });
    expect((await call("Fly")).text).toMatch(/^There is no tool named "Fly"/);
    expect(await call("observe")).toEqual(first);
    const refused = await call("Explore", { room: "attic" });
    expect(refused).toMatchObject({ isError: true, text: expect.stringMatching(/^Explore was refused.*Rooms and/s) });
  });

  it("has its harness's tools, laws and menu", async () => {
    const macro =
      '{ name: Fetch, parameters: [thing], description: Get it., steps: ["Navigate[$thing]", "Grasp[$thing]"] }';
    const text = `name: mine\nprompt: { menu: true }\nlaws: [{ text: Be brief. }]\ntools: { without: [Wander], macros: [${macro}] }`;
    const cwd = folderWith({ "mine.yaml": text, "flat.yaml": flat() });
    const server = await hosted({
      scenario: join(cwd, "flat.yaml"),
      harness: join(cwd, "mine.yaml"),
      team: ["remote"],
    });
    const { tools, call } = await overHttp(server.url);
    expect(tools.map(({ name }) => name).filter((name) => /Wander|Talk|Fetch/.test(name))).toEqual(["Fetch"]);
    expect((await call("Explore", { room: "kitchen" })).text).toMatch(/Law 1: Be brief.*Options:\n1\. /s);
    expect((await call("Fetch", { thing: "apple" })).text).toContain("holding apple");
  });

  it("plays calls that come together one by one, and none after the end", async () => {
    const server = await hosted();
    const { call } = await overHttp(server.url);
    await Promise.all(["One.", "Two.", "Three."].map((text) => call("Talk", { text })));
    const ending = await call("Done");
    expect(await call("Wait")).toEqual(ending);
    const commands = server.saved()[0].decisions.flatMap(({ agent, command }) => (agent === "Alice" ? command : []));
    expect(commands.toSorted()).toEqual(["Done[]", "Talk[One.]", "Talk[Three.]", "Talk[Two.]"]);
  });

  it("gets an answer while a partner keeps it waiting, and goes on once the partner has joined", async () => {
    const server = await hosted({ team: ["remote", "remote"], callTimeout: 0.02 });
    const { call } = await overHttp(server.url);
    expect(await call("Talk", { text: "Hello." })).toMatchObject({ status: "waiting", isError: false });
    expect(await call("Wait")).toMatchObject({ isError: true, text: expect.stringContaining("Wait was not played") });
    const partner = (await clientOf(server.partners!.url)).play(() => "Done[]");
    await expect.poll(async () => (await call("observe")).status).toBe("turn");
    await call("Done");
    await partner;
    expect(server.saved()[0].decisions.map(({ command }) => command)).toEqual(["Talk[Hello.]", "Done[]", "Done[]"]);
  });
});

describe("a client that vanishes is not scored", () => {
  it("over HTTP, once its turn has timed out", async () => {
    const server = await hosted({ turnTimeout: 1000 });
    const { call } = await overHttp(server.url);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    try {
      await call("Wait");
      vi.advanceTimersByTime(1_000_000);
    } finally {
      vi.useRealTimers();
    }
    expect(server.saved()).toMatchObject([{ interrupted: { reason: "timeout", agent: "Alice" } }]);
    const ending = await call("observe");
    expect([ending.text, ending.result]).toEqual([expect.stringContaining("is not scored"), undefined]);
  });

  it("over stdio, where a plugin's skills are tools and its printing stays out of the protocol", async () => {
    const plugin = `import { writeSync } from "node:fs";\nwriteSync(1, "{loud");\n${readFileSync("docs/watering.mjs", "utf8")}`;
    const cwd = folderWith({ "plugin.mjs": plugin });
    const { client, call, tools, faults, stderr } = await overStdio(
      cwd,
      "watering --seat 1 --plugin plugin.mjs",
      "2025-06-18",
    );
    expect(tools.find(({ name }) => name === "Water")!.inputSchema.required).toEqual(["target"]);
    await call("Wait");
    await client.close();
    expect(savedIn(join(cwd, "served"))).toMatchObject([{ interrupted: { reason: "left" } }]);
    expect([faults, stderr()]).toEqual([[], expect.stringMatching(/\{loud.*human left\./s)]);
  });
});

describe("over HTTP", () => {
  const statusOf = (url: string, headers: object, body = "{}") =>
    new Promise((resolve) => {
      const types = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
      const options = { method: "POST", headers: { ...types, ...headers }, agent: false };
      request(url, options, (response) => resolve(response.resume().statusCode)).end(body);
    });

  it("the access rules are those of serve", async () => {
    await expect(hosted({ allowHost: ["lab.example"] })).rejects.toThrow("needs a token");
    vi.stubEnv("COHABIT_TOKEN", "sixteen-letters-long");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { url } = await hosted();
    const bearer = { Authorization: "Bearer sixteen-letters-long" };
    expect(await statusOf(url, {})).toBe(401);
    expect(await statusOf(url, { ...bearer, Origin: "http://other.example" })).toBe(403);
    expect(await statusOf(url, { ...bearer, Host: "other.example" })).toBe(403);
    expect(await statusOf(url, bearer, "{")).toBe(400);
    expect(await statusOf(url, { ...bearer, "Content-Length": 1_000_001 })).toBe(413);
    expect((await (await overHttp(url, undefined, bearer)).call("observe")).status).toBe("turn");
  });

  it("the command says where it listens, and saves the episode when it is stopped", async () => {
    const cwd = folderWith();
    const { child, outcome, url } = await started(cwd, "mcp transport-small --port 0 --json");
    await (await overHttp(`${url}/mcp`)).call("Wait");
    child.kill("SIGTERM");
    const { code, stdout } = await outcome;
    expect([code, JSON.parse(stdout).url]).toEqual([0, `${url}/mcp`]);
    expect(savedIn(join(cwd, "served"))).toMatchObject([{ interrupted: { reason: "shutdown" } }]);
  });
});

it.each([
  [{ team: ["scripted", "scripted"] }, /Put remote in the client's seat/],
  [{ team: ["remote", "scripted"], seat: [1] }, /no remote in seat 1/],
  [{ seat: [0, 1], stdio: {} }, /room for one client/],
  [{ track: "open" }, /scripted needs the options/],
])("%j is refused, and leaves no folder", async (flags, message) => {
  const out = join(folderWith(), "served");
  await expect(hosted({ ...flags, out })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

it("--json is refused over stdio", async () => {
  const cwd = folderWith();
  await expectRefusal(cohabit(cwd, "mcp --json"), /standard output is the protocol's/);
  expect(readdirSync(cwd)).toEqual([]);
});
