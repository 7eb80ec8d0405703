import { readdirSync } from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import { policyGraph } from "../../../server/network/network.js";
import { openSession, PLATFORMS } from "../../../server/network/runtime.js";

vi.mock("onnxruntime-node", () => {
  throw new Error("It cannot be loaded.");
});
afterEach(() => void vi.unstubAllGlobals());

it("knows the platforms that the installed ONNX Runtime has binaries for", () => {
  const files = readdirSync("node_modules/onnxruntime-node/bin/napi-v6", { recursive: true, encoding: "utf8" });
  const bindings = files.filter((file) => file.endsWith("onnxruntime_binding.node"));
  expect(bindings.map((file) => file.split(/[/\\]/, 2).join("/")).sort()).toEqual(PLATFORMS);
});

it.each([
  ["darwin", "x64", /no binary for Intel Macs.*arm64 build of Node/],
  ["freebsd", "x64", /no binary for freebsd\/x64, only for darwin\/arm64, /],
  ["linux", "x64", /cannot be loaded: .*npm install --include=optional/s],
])("says why ONNX Runtime does not load on %s/%s", async (platform, arch, message) => {
  vi.stubGlobal("process", Object.create(process, { platform: { value: platform }, arch: { value: arch } }));
  await expect(openSession(policyGraph({ features: ["a"], hidden: 1 }).model(), {})).rejects.toThrow(message);
});
