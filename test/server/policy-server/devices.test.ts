import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { featureNames } from "../../../agents/features/encoder.js";
import { gradientName } from "../../../server/network/graph.js";
import { encodeNetwork } from "../../../server/network/model-file.js";
import { policyGraph } from "../../../server/network/network.js";
import { remoteScorer } from "../../../server/policy-server/client.js";
import { PolicyConnection } from "../../../server/policy-server/connection.js";
import { findChromium } from "../../../server/viewer/picture.js";
import { folderWith, MAIN, outcomeOf } from "../../cli/support.js";
import { describeWith } from "../../support/needs.js";
import { RECURRENT } from "./graphs.js";
import { decisionOf, gap, logitsOf, networkOf, startServer } from "./support.js";

const ADAPTER = "vk_swiftshader_icd.json";

function findAdapter(): string | undefined {
  if (process.platform !== "linux" || process.arch !== "x64") return undefined;
  const browser = findChromium();
  const folders = ["/usr/lib/chromium", ...(browser && existsSync(browser) ? [dirname(realpathSync(browser))] : [])];
  return folders.find((folder) => existsSync(join(folder, ADAPTER)));
}

describeWith("the webgpu device", `Chromium's ${ADAPTER}, on Linux x64`, findAdapter(), (folder) => {
  const env = {
    VK_ICD_FILENAMES: join(folder, ADAPTER),
    // Chromium has a Vulkan loader of its own there.
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
  };
  type Pair = [cpu: Record<string, number[]>, webgpu: Record<string, number[]>];
  let results: { inference: Pair; gradients: Pair; fallback: unknown };
  beforeAll(async () => {
    const script = ["--import", "tsx", "test/server/policy-server/on-device.ts"];
    const { stdout } = await promisify(execFile)(process.execPath, script, { env: { ...process.env, ...env } });
    results = JSON.parse(stdout);
  });

  function expectAgreement([cpu, webgpu]: Pair, name: string): void {
    const size = Math.max(...cpu[name]!.map(Math.abs));
    expect(size).toBeGreaterThan(0.01);
    expect(gap(cpu[name]!, webgpu[name]!) / size).toBeLessThan(1e-4);
  }

  it("gives the CPU's scores", () => expectAgreement(results.inference, "logits"));

  it.each(policyGraph(networkOf(1)).parameters)("gives the CPU's gradient for $name", ({ name }) =>
    expectAgreement(results.gradients, gradientName(name)),
  );

  it("refuses a graph that it would have to share with the CPU", () => {
    expect(results.fallback).toMatch(/^The device webgpu cannot be used: part of the network would run on the CPU/);
  });

  it("runs a custom network with a mask and a state", async () => {
    const { url } = await startServer(folderWith({ "net.onnx": RECURRENT }), "net.onnx --device webgpu", env);
    const connection = await PolicyConnection.open(url);
    expect(await connection.hold("net")).toMatchObject({ device: "webgpu" });
    const { logits } = await connection.score("net", Float32Array.of(1, 0, 0, 0, 1, 0, -2));
    expect(gap(logits, [2, 1, 0])).toBeLessThan(1e-3);
    await connection.close();
  });

  it("serves, and stops cleanly", async () => {
    const server = await startServer(folderWith(), "--device webgpu", env);
    const network = networkOf(1);
    const scorer = await remoteScorer(server.url, network);
    const decisions = [3, 4, 30].map((seed) => decisionOf(seed));
    const scores = await Promise.all(decisions.map(scorer.score));
    for (const [at, { logits }] of scores.entries())
      expect(gap(logits, logitsOf(network, decisions[at]!))).toBeLessThan(1e-3);
    expect(await server.metrics()).toMatchObject({ device: "webgpu", decisions: 3 });
    server.child.kill();
    expect(await server.outcome).toMatchObject({ code: 0 });
  });
});

// Only on Linux can the environment hide a GPU that is there.
describe.runIf(process.platform === "linux")("a device that is missing", () => {
  const cwd = folderWith({ "net.onnx": encodeNetwork(networkOf(1, featureNames())) });
  const none = join(cwd, "none.json");
  const env = { ...process.env, VK_ICD_FILENAMES: none, VK_DRIVER_FILES: none, CUDA_VISIBLE_DEVICES: "-1" };

  it.each([
    ["policy-server --device webgpu", /webgpu cannot be used: .* Vulkan loader .* --device cpu\.$/m],
    ["policy-server net.onnx --device cuda", /cuda cannot be used: .* NVIDIA .* --device cpu\.$/m],
    // Only ONNX Runtime's log names the library that it could not load.
    ["run transport-small --team onnx:net.onnx --device cuda", /libonnxruntime_providers_\w+\.so.*used: .* CUDA 13,/s],
    ["policy-server net.onnx --device mps", /mps is for lm: models/],
    ["bench --devices cuda", /cuda cannot be used/],
  ])("stops %s", async (line, message) => {
    const outcome = await outcomeOf(spawn(process.execPath, [MAIN, ...line.split(" ")], { cwd, env }));
    expect(outcome).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});

it("keeps npm from fetching the CUDA provider unasked", () => {
  const read = (file: string) => JSON.parse(readFileSync(file, "utf8"));
  expect(read("package.json").allowScripts).toMatchObject({ "onnxruntime-node": false });
  // npm 10 knows no allowScripts, and runs only the scripts that the lock file marks. After an upgrade, take the mark out.
  expect(read("package-lock.json").packages["node_modules/onnxruntime-node"]).not.toHaveProperty("hasInstallScript");
});
