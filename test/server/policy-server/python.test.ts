import { execFile, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { encodeNetwork } from "../../../server/network/model-file.js";
import { versionOf } from "../../../server/network/network.js";
import { folderWith } from "../../cli/support.js";
import { describeWith } from "../../support/needs.js";
import { gap, logitsOf, networkOf, startServer } from "./support.js";

const PYTHON = process.env.COHABIT_PYTHON || (process.platform === "win32" ? "python" : "python3");
const found = spawnSync(PYTHON, ["-c", "import websockets.sync.client"]).status === 0 ? PYTHON : undefined;

describeWith("the manual's Python client", "Python with websockets", found, (python) => {
  it("gets the network's scores", async () => {
    const network = networkOf(1, ["skill=Wait", "distance", "skill=Explore"]);
    const { url } = await startServer(folderWith({ "best.onnx": encodeNetwork(network) }), "best.onnx");
    const [, code] = /^```python\r?\n(.*?)^```/ms.exec(readFileSync("docs/policy-server.md", "utf8"))!;
    const env = { ...process.env, no_proxy: "*" };
    const { stdout } = await promisify(execFile)(python, ["-c", code!, url], { env });
    const [version, ...logits] = stdout.trim().split(/[ (,)]+/, 3);
    expect(version).toBe(versionOf(network));
    expect(gap(logits.map(Number), logitsOf(network, Float32Array.of(0, 0, 1, 1, 0, 0)))).toBeLessThan(1e-4);
  });
});
