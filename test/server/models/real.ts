// A real model on a real server. It needs a download, so `npm run test:model` runs it and `npm test` does not.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { SeatSummary } from "../../../cli/reports/seats.js";
import type { Replay } from "../../../sim/replay/format.js";
import { cohabit, folderWith, json, readJson } from "../../cli/support.js";
import { freePort } from "../../support/ports.js";

const { COHABIT_GGUF: gguf, COHABIT_LLM_URL: given } = process.env;
const model = process.env.COHABIT_LLM_MODEL ?? (gguf ? "model" : "HuggingFaceTB/SmolLM2-135M-Instruct");
/** A small model seldom stops by itself. */
const HARNESS = "extends: compact\nlimits: { decisions: 12, refusals: 3 }\n";

const cwd = folderWith({ "brief.yaml": HARNESS, "calls.yaml": "extends: tool-calls\nlimits: { decisions: 3 }\n" });
let server: ChildProcess | undefined;
let url = given;

beforeAll(async () => {
  if (given) return;
  const port = `${await freePort()}`;
  const [program, ...args] = gguf
    ? ["llama-server", "--model", gguf, "--alias", model, "--ctx-size", "8192", "--jinja"]
    : ["transformers", "serve", model, "--device", "cpu", "--dtype", "float32"];
  server = spawn(program!, [...args, "--host", "127.0.0.1", "--port", port]);
  let log = "";
  for (const stream of [server.stdout!, server.stderr!]) {
    stream.on("data", (piece) => {
      log = (log + piece).slice(-2000);
    });
  }
  await once(server, "spawn").catch(() => {
    throw new Error(`This test needs ${program} on the PATH. See docs/models.md.`);
  });
  while (!(await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`${program} stopped:\n${log}`);
    await setTimeout(500);
  }
  url = `http://127.0.0.1:${port}/v1`;
});

afterAll(() => void server?.kill());

const TEAMS = ["transport-small", "household"].flatMap((family) => [
  [family, "another copy", `llm:${model}`],
  [family, "scripted", "scripted"],
]);

it.each(TEAMS)("a real model plays %s with %s", async (family, _, partner) => {
  const flags = `--episodes 1 --harness brief.yaml --max-tokens 48 --concurrency 2 --llm-url ${url}`;
  const { summary } = await json(cwd, `run ${family} ${flags} --team`, `llm:${model},${partner}`);
  const { calls, replyTokens, unreadable, noCommand } = (summary.seats as SeatSummary[])[0]!;
  console.log(`progress ${summary.progress}; ${calls} calls, ${unreadable} unreadable; ${noCommand} without a command`);
  expect(summary.episodes).toBe(1);
  expect(replyTokens).toBeGreaterThan(0);
  // llama.cpp enforces the schema of a constrained reply.
  if (gguf) expect(noCommand).toBe(0);
});

// The default model was not trained to call tools.
const callsTools = Boolean(gguf ?? given);

it.runIf(callsTools)("a real model plays by tool calls", async () => {
  const flags = `--episodes 1 --harness calls.yaml --max-tokens 96 --temperature 0 --llm-url ${url}`;
  const { episodes } = await json(cwd, `run transport-small ${flags} --team`, `llm:${model},scripted`);
  const { decisions } = readJson<Replay>(episodes[0]!.replay);
  const { conversation } = decisions.findLast((decision) => decision.conversation)!;
  expect(conversation!.filter(({ role }) => role === "tool").length).toBeGreaterThan(0);
});

it("and its episodes verify with the server off", async () => {
  if (server?.kill()) await once(server, "exit");
  const { code, stdout } = await cohabit(cwd, "verify runs --json");
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, replays: TEAMS.length + Number(callsTools) });
});
