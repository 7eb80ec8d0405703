// Times a large transformer on the CPU and on each GPU device, alone and behind a policy server.
// Usage: npm run measure:gpu [-- WIDTH LAYERS SECONDS]
import { execFileSync, spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { python } from "../server/process/python.js";
import { scratch } from "./support.js";

const [width = "1024", layers = "4", seconds = "5"] = process.argv.slice(2);
const MAIN = resolve("dist/cli/main.js");
const MODEL = "transformer.onnx";

const bench = (flags: string, stdio: "inherit" | "pipe") =>
  spawnSync(
    process.execPath,
    [MAIN, "bench", "--model", MODEL, `--threads=${availableParallelism()}`, ...flags.split(" ")],
    {
      cwd: scratch,
      encoding: "utf8",
      stdio,
    },
  );

function isUsable(device: string): boolean {
  const { status, stderr } = bench(`--devices ${device} --batches 1 --seconds 0.01`, "pipe");
  if (status !== 0) console.log(`${device} is left out. ${stderr.trim().split("\n").at(-1)}`);
  return status === 0;
}

const exportFlags = ["--updates", "0", "--width", width, "--layers", layers, "--out", MODEL];
execFileSync(python(), [resolve("docs/torch_policy.py"), ...exportFlags], { cwd: scratch, stdio: "inherit" });
const devices = ["cpu", "webgpu", "cuda"].filter(isUsable);
const timings = [
  `--devices ${devices} --batches 1,16,64,256`,
  ...devices.map((device) => `--device ${device} --connections 2`),
];
for (const flags of timings) if (bench(`${flags} --seconds ${seconds}`, "inherit").status !== 0) process.exit(1);
