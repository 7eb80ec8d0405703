import { Writable } from "node:stream";
import { Command } from "commander";
import { MAX_INDEX } from "../../scenarios/family.js";
import type { McpRequest, McpServed } from "../../server/hosting/mcp.js";
import { DEFAULT_CALL_TIMEOUT } from "../../server/live/limits.js";
import { InputError } from "../../sim/errors.js";
import { numberFrom, seatOption, wholeNumber, withConditionFlags } from "../flags/common.js";
import { withScoringFlags } from "../flags/executor.js";
import { noteUsage, withModelFlags } from "../flags/model.js";
import { withHostingFlags, withServerFlags } from "../flags/server.js";
import { note, printJson } from "../terminal/output.js";
import { noteEnd, noteError, serveUntilStopped } from "../terminal/serving.js";

interface McpFlags extends Omit<McpRequest, "scenario" | "stdio"> {
  http?: boolean;
  json?: boolean;
}

/** The protocol's messages go through printJson, which keeps them apart from whatever an agent or a plugin prints. */
function protocolOutput(): Writable {
  return new Writable({
    write(message: Buffer, _encoding, done) {
      printJson(JSON.parse(message.toString()));
      done();
    },
  });
}

function announce({ seats, partners, folder }: McpServed, json: boolean | undefined): void {
  if (json) printJson({ url: seats[0]!.url, seats, partnerUrl: partners?.url, folder });
  for (const { seat, agent, url } of seats)
    note(`An MCP client plays ${agent} (seat ${seat}) ${url ? `at ${url}` : "over standard input and output"}`);
  if (partners) {
    const page = `${partners.url}/#live${partners.token ? "&token=…" : ""}`;
    note(`Once the client has made its first call, agents join at ${partners.url} and people at ${page}`);
  }
  note(folder ? `The episode is saved in ${folder}.` : "Nothing is saved.");
}

async function mcp(scenario: string | undefined, { http, json, ...flags }: McpFlags): Promise<void> {
  const isHttp = http || (flags.port ?? flags.host ?? flags.allowHost) !== undefined;
  if (json && !isHttp)
    throw new InputError("Over stdio, standard output is the protocol's. Add --http, or drop --json.");
  const { serveMcp } = await import("../../server/hosting/mcp.js");
  const meter = new (await import("../../server/models/meter.js")).Meter(flags);
  const stdio = isHttp ? undefined : { input: process.stdin, output: protocolOutput() };
  await serveUntilStopped(async () => {
    const served = await serveMcp({ scenario, ...flags, meter, stdio }, { onEnd: noteEnd, onError: noteError });
    announce(served, json);
    return served;
  });
  noteUsage(meter.usage);
}

export function mcpCommand(): Command {
  const command = withHostingFlags(new Command("mcp"))
    .description("let an MCP client play a seat of one episode, with the seat's skills as tools")
    .option(
      "--index <n>",
      "which task, counted from 0 (default: 0, or a random one of tasks with secrets)",
      wholeNumber(0, MAX_INDEX),
    )
    .addOption(seatOption("the client's seat, from 0; repeatable with --http (default: the first remote seat)"))
    .option(
      "--call-timeout <seconds>",
      `how long a call waits for partners before it returns (default: ${DEFAULT_CALL_TIMEOUT})`,
      numberFrom(0.01, 86_400),
    )
    .option("--http", "serve streamable HTTP in place of stdio; --port and --host imply it")
    .option("--json", 'with --http, print {"url": …} as the first line')
    .action(mcp);
  return withModelFlags(withConditionFlags(withServerFlags(withScoringFlags(command), "Listening:")));
}
