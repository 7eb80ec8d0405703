import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { Match, member } from "../../../agents/index.js";
import { findFamily } from "../../../scenarios/index.js";
import { readReplay } from "../../../server/disk/files.js";
import { episodeSeed } from "../../../server/formats/run-terms.js";
import { type McpRequest, serveMcp } from "../../../server/hosting/mcp.js";
import { init } from "../../../sim/index.js";
import { parseCommand, splitArguments } from "../../../sim/skills/command.js";
import { folderWith, MAIN } from "../../cli/support.js";

export const CURRENT = "2026-07-28";
export const REVISIONS = [CURRENT, "2025-06-18"];

export const savedIn = (folder: string) => readdirSync(folder).map((name) => readReplay(join(folder, name)));

/** `cohabit mcp --http` in this process, for one test. */
export async function hosted(request: McpRequest = {}) {
  const out = folderWith();
  const errors: unknown[] = [];
  const listeners = { onEnd: () => {}, onError: (error) => errors.push(error) };
  const served = await serveMcp({ scenario: "transport-small", out, ...request }, listeners);
  onTestFinished(() => served.close());
  return { ...served, url: served.seats[0].url!, errors, saved: () => savedIn(out) };
}

/** The official client. `received` has every message that the server sent it. */
async function connected(transport, revision: string) {
  const options =
    revision === CURRENT
      ? { versionNegotiation: { mode: { pin: revision } } }
      : { supportedProtocolVersions: [revision] };
  const client = new Client({ name: "test", version: "1" }, options);
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const received: unknown[] = [client.getInstructions(), client.getServerVersion(), tools];
  const call = async (name: string, given = {}, requestOptions?) => {
    const result = await client.callTool({ name, arguments: given }, requestOptions);
    received.push(result);
    return { text: result.content[0].text as string, isError: result.isError, ...result._meta["cohabit/state"] };
  };
  /** Gives a command as a call, going only by the tool's schema. */
  const give = (command: string) => {
    const { skill, text } = parseCommand(command)!;
    const args = skill === "Talk" ? [text] : splitArguments(text).filter((each) => each !== "next_to");
    const keys = Object.keys(tools.find(({ name }) => name === skill)!.inputSchema.properties!);
    return call(skill, Object.fromEntries(args.map((each, place) => [keys[place], each])));
  };
  return { client, tools, call, give, received, faults };
}

export function overHttp(url: string, revision = CURRENT, headers = {}) {
  return connected(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), revision);
}

export async function overStdio(cwd: string, line: string, revision = CURRENT) {
  const args = [MAIN, "mcp", ...line.split(" ")];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "pipe" });
  let stderr = "";
  transport.stderr!.on("data", (piece) => {
    stderr += piece;
  });
  return { ...(await connected(transport, revision)), stderr: () => stderr };
}

/** A task as two `scripted` agents play it in a run, with what each seat's policy answered. */
export async function playedByScripted(family: string, index: number) {
  await init();
  const scenario = findFamily(family)!.scenario("val", index);
  const commands: string[][] = [[], []];
  const team = commands.map((own) => {
    const { policy, ...rest } = member("scripted");
    const decide = async (decisions) => {
      const choices = await policy.decide(decisions);
      own.push(...choices.map(({ command }) => command));
      return choices;
    };
    return { ...rest, policy: { ...policy, decide } };
  });
  const replay = await Match.start(scenario, team, { seed: episodeSeed(0, scenario, 0) }).play();
  return { replay, commands };
}
