// The parts of `cohabit bench` that time networks.
import { availableParallelism, cpus } from "node:os";
import { type Command, Option } from "commander";
import type { DeviceCase } from "../../server/bench/devices.js";
import type { Subject } from "../../server/bench/networks.js";
import type { Load, ServerCase } from "../../server/bench/policy-server.js";
import { DEVICES, type Device } from "../../server/network/devices.js";
import { numberFrom, oneOf, somePath, wholeNumber } from "../flags/common.js";
import { deviceOption } from "../flags/device.js";
import { note, oneLine, plural, print } from "../terminal/output.js";

export interface NetworkFlags {
  readonly rounds: number;
  readonly clients: number;
  readonly connections: readonly number[];
  readonly hidden?: readonly number[];
  readonly model?: string;
  readonly threads: number;
  readonly batches: readonly number[];
  readonly seconds: number;
  readonly device?: Device;
  readonly devices: readonly Device[];
}

export interface BenchPart {
  readonly json: object;
  print(): Promise<void>;
}

const DEFAULT_HIDDEN = 64;
const DEVICE_HIDDEN = [64, 256, 1024];

export const whole = (value: number): string => Math.round(value).toLocaleString("en");

const subjectsOf = ({ model, hidden }: NetworkFlags, defaultHidden: readonly number[]): Subject[] =>
  model === undefined ? (hidden ?? defaultHidden).map((hidden) => ({ hidden })) : [{ model }];

const labelOf = ({ hidden, model }: Subject): string => (model === undefined ? `${hidden} hidden` : oneLine(model));

async function setting(subject: Subject) {
  const { MIN_OPTIONS, MAX_OPTIONS } = await import("../../server/network/trial.js");
  const features = (await import("../../server/bench/networks.js")).networkOf(subject).features.length;
  const [cores, processor] = [availableParallelism(), cpus()[0]?.model ?? "unknown"];
  const text = `${MIN_OPTIONS} to ${MAX_OPTIONS} options of ${features} features; ${plural(cores, "core")} of ${processor}`;
  return { text, json: { options: [MIN_OPTIONS, MAX_OPTIONS], features, cores, processor } };
}

function loadCells({ decisionsPerSecond, meanBatch, latencyMilliseconds: { p50, p90, p99 } }: Load): string[] {
  return [whole(decisionsPerSecond), ...[meanBatch, p50, p90, p99].map((value) => value.toFixed(1))];
}

function serverRows({ connections, single, batched, ratio, rounds, ...subject }: ServerCase): string[][] {
  const ratios = rounds.map((round) => round.ratio);
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  return [
    [labelOf(subject), `${connections}`, "of one", ...loadCells(single), "", ""],
    ["", "", "dynamic", ...loadCells(batched), ratio.toFixed(2), range],
  ];
}

export async function serverPart(flags: NetworkFlags, signal: AbortSignal): Promise<BenchPart> {
  const { benchServer } = await import("../../server/bench/policy-server.js");
  const subjects = subjectsOf(flags, [DEFAULT_HIDDEN]);
  const { text, json } = await setting(subjects[0]!);
  const cases = await benchServer(
    { ...flags, subjects },
    {
      signal,
      onRound: ({ connections, ...subject }, { single, batched }) =>
        note(
          `Policy server, ${labelOf(subject)}, ${plural(connections, "connection")}: ${whole(batched.decisionsPerSecond)} decisions a second, in batches of one ${whole(single.decisionsPerSecond)}`,
        ),
    },
  );
  const { clients } = flags;
  const device = cases[0]!.batched.device;
  const head = [
    "network",
    "connections",
    "batches",
    "decisions a second",
    "mean batch",
    "p50 ms",
    "p90 ms",
    "p99 ms",
    "ratio",
    "over rounds",
  ];
  return {
    json: { policyServer: { ...json, clients, device, cases } },
    async print() {
      const table = (await import("../terminal/tables.js")).textTable(
        [head, ...cases.flatMap(serverRows)],
        [1, 3, 4, 5, 6, 7, 8],
      );
      print(
        `Policy server on ${device}: ${plural(clients, "client")}, each with one decision in flight`,
        text,
        "",
        table,
      );
    },
  };
}

export async function devicesPart(flags: NetworkFlags, signal: AbortSignal): Promise<BenchPart> {
  const { benchDevices } = await import("../../server/bench/devices.js");
  const subjects = subjectsOf(flags, DEVICE_HIDDEN);
  const { text, json } = await setting(subjects[0]!);
  const cases = await benchDevices({ ...flags, subjects }, signal);
  const { batches, threads } = flags;
  const rows = cases.flatMap(({ device, ...subject }: DeviceCase, at) =>
    at % batches.length > 0
      ? []
      : [
          [
            labelOf(subject),
            device,
            ...cases.slice(at, at + batches.length).map((each) => whole(each.decisionsPerSecond)),
          ],
        ],
  );
  return {
    json: { devices: { ...json, cases } },
    async print() {
      const head = ["network", "device", ...batches.map((batch) => `batch ${batch}`)];
      const table = (await import("../terminal/tables.js")).textTable(
        [head, ...rows],
        batches.map((_, at) => at + 2),
      );
      print(`Decisions a second of the network alone, with ${plural(threads, "thread")} on the CPU`, text, "", table);
    },
  };
}

/** An option whose value is a comma-separated list. */
export function listOption(
  flags: string,
  description: string,
  parse: (text: string) => unknown,
  defaults?: readonly unknown[],
): Option {
  const option = new Option(flags, description).argParser((text) => text.split(",").map((each) => parse(each.trim())));
  return defaults ? option.default(defaults, defaults.join(",")) : option;
}

export function withNetworkFlags(command: Command): Command {
  const hidden = `the networks' widths (default: ${DEFAULT_HIDDEN}, or ${DEVICE_HIDDEN} for devices)`;
  return command
    .optionsGroup("For the parts server and devices:")
    .addOption(listOption("--hidden <n,n>", hidden, wholeNumber(1, 1024)))
    .addOption(new Option("--model <file>", "an ONNX file to time instead").argParser(somePath).conflicts("hidden"))
    .option("--threads <n>", "how many cores compute on the CPU", wholeNumber(1, 256), 1)
    .option("--seconds <s>", "how long each timing lasts", numberFrom(0.01, 600), 2)
    .option("--clients <n>", "how many clients send requests to the server at once", wholeNumber(1, 4096), 256)
    .addOption(listOption("--connections <n,n>", "how many sockets the clients share", wholeNumber(1, 1024), [2, 256]))
    .addOption(deviceOption())
    .addOption(listOption("--devices <a,b>", "the devices to compare", oneOf(DEVICES), ["cpu"]))
    .addOption(
      listOption("--batches <n,n>", "the batch sizes to compare them at", wholeNumber(1, 16_384), [1, 16, 256, 4096]),
    );
}
