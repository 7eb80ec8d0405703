import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { flat, folderWith } from "../../cli/support.js";
import { describeWith } from "../../support/needs.js";
import { FOR_MODELS, modulesMissing, PYTHON, pythonNeed } from "../../support/python.js";

export function describeWithModels(title: string, suite: () => void) {
  const missing = modulesMissing(FOR_MODELS);
  // A model this small gains nothing from threads, and other tests need the cores.
  process.env.OMP_NUM_THREADS = "1";
  return describeWith(title, pythonNeed(missing), missing.length > 0 ? undefined : PYTHON, suite);
}

/** Makes a tiny model, and holds it in a learner. One process does both, since importing PyTorch is what takes the time. */
export async function startTiny() {
  process.env.COHABIT_TOKEN = "a-token-for-the-tests";
  const model = join(folderWith(), "tiny");
  const script = `import sys, runpy; runpy.run_path("python/tests/tiny.py")["make"](sys.argv[1]); runpy.run_module("cohabit.learner", run_name="__main__")`;
  const child = spawn(PYTHON, ["-c", script, model, "--until-stdin-closes"], { stdio: ["pipe", "pipe", "inherit"] });
  const [line] = await once(createInterface(child.stdout), "line");
  return { model, url: JSON.parse(line).url as string, stop: () => child.stdin.end() };
}

/** The apple is in sight, so choosing at random from a short menu sometimes succeeds. */
export const FLATS = Object.fromEntries(
  [1, 2, 3].map((number) => [
    `flats/${number}.yaml`,
    flat(`flat-${number}`).replace("[8, 0, 1]", "[5.4, 0, 2]").replace("900", "300"),
  ]),
);

export const SHORT_MENU = {
  extends: "compact",
  memory: { messages: 1, commands: 1 },
  tools: { without: ["Wander", "Talk", "Wait", "PutDown", "WalkTo"], say: [] },
  limits: { decisions: 8 },
};
