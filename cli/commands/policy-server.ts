import { once } from "node:events";
import { Command } from "commander";
import { WorkError } from "../../scenarios/disk/errors.js";
import { DEFAULT_MODEL_TIMEOUT } from "../../server/network/devices.js";
import { DEFAULT_LIMITS, MAX_DECISIONS_IN_A_FRAME } from "../../server/policy-server/limits.js";
import type { PolicyServer, PolicyServerRequest } from "../../server/policy-server/server.js";
import { InputError } from "../../sim/errors.js";
import { numberFrom, somePath, wholeNumber } from "../flags/common.js";
import { deviceOption } from "../flags/device.js";
import { withAddressFlags } from "../flags/server.js";
import { interruptibly } from "../terminal/interrupt.js";
import { note, oneLine, print, printJson } from "../terminal/output.js";

interface PolicyServerFlags extends Omit<PolicyServerRequest, "files"> {
  json?: boolean;
  untilStdinCloses?: boolean;
}

const describe = (name: string, version: string): string => `${oneLine(name)} is version ${version}`;

function announce({ url, device, models, devices }: PolicyServer, { json }: PolicyServerFlags): void {
  if (json) printJson({ url, device, models, devices });
  else {
    print(
      `Scoring on ${device} at ${url}`,
      ...Object.entries(models).map(([name, version]) => `${describe(name, version)}, on ${devices[name]}`),
    );
    note(`Use it with --policy-server ${url}. Press Ctrl-C to stop.`);
  }
}

function noteError(error: unknown): void {
  note(`error: ${error instanceof InputError || error instanceof WorkError ? error.message : (error as Error).stack}`);
}

async function serveUntilStopped(files: string[], flags: PolicyServerFlags): Promise<void> {
  if (flags.watch && files.length === 0) throw new InputError("--watch follows files. Name one, as in policy.onnx.");
  const { servePolicies } = await import("../../server/policy-server/server.js");
  await interruptibly(async (signal) => {
    const stopped = [once(signal, "abort"), ...(flags.untilStdinCloses ? [once(process.stdin.resume(), "end")] : [])];
    const server = await servePolicies(
      { files, ...flags },
      { onSwap: (name, version) => note(describe(name, version)), onError: noteError },
    );
    announce(server, flags);
    const ending = await Promise.race([...stopped, server.broken]);
    await server.close();
    if (ending instanceof WorkError) throw ending;
  }).finally(() => flags.untilStdinCloses && process.stdin.destroy());
  // Ctrl-C is the normal way to stop a server, so it counts as success.
  process.exitCode = 0;
}

export function policyServerCommand(): Command {
  const { maxBatch, maxQueue } = DEFAULT_LIMITS;
  const command = new Command("policy-server")
    .description("run networks for many clients, in shared batches")
    .argument(
      "[models...]",
      "the networks to serve, each FILE, NAME=FILE or trained; clients may upload more",
      (file, earlier: string[] = []) => [...earlier, somePath(file)],
    )
    .option("--watch", "swap in a file's new weights whenever it changes")
    .option("--allow-graph-uploads", "let clients upload ONNX graphs of their own, which this machine then runs")
    .option(
      "--model-timeout <s>",
      `the seconds that such a graph may take to load, or for one call (default: ${DEFAULT_MODEL_TIMEOUT})`,
      numberFrom(0.1, 86_400),
    )
    .addOption(deviceOption("auto, which is the CPU for Cohabit's networks and the fastest device for any other"))
    .option("--threads <n>", "how many cores compute a batch (default: 1)", wholeNumber(1, 256))
    .option(
      "--max-batch <n>",
      `the most decisions in a batch (default: ${maxBatch})`,
      wholeNumber(1, MAX_DECISIONS_IN_A_FRAME),
    )
    .option(
      "--max-queue <n>",
      `the most decisions that may await an answer (default: ${maxQueue})`,
      wholeNumber(1, 1_000_000),
    )
    .option("--until-stdin-closes", "also stop when standard input closes, as it does when a parent process dies")
    .option("--json", 'print {"url": …} as the first line')
    .action(serveUntilStopped);
  return withAddressFlags(command, "Listening:");
}
