// Runs the Python package's own tests, as far as the interpreter has the packages for them.
import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { outcomeOf } from "../cli/support.js";
import { describeWith } from "../support/needs.js";
import { FOR_MODELS, modulesMissing, PYTHON, pythonNeed } from "../support/python.js";

const TESTS = "python/tests";
const PATIENCE_MILLISECONDS = 600_000;

const FOR_ALL = ["pytest", "cohabit.agent", "socketio"];
const FOR_ENVIRONMENTS = ["gymnasium", "pettingzoo", "websocket"];
const NEEDS: Readonly<Record<string, readonly string[]>> = {
  "test_docs.py": FOR_ENVIRONMENTS,
  "test_envs.py": FOR_ENVIRONMENTS,
  "test_learner.py": FOR_MODELS,
  "test_local.py": FOR_ENVIRONMENTS,
  "test_openenv.py": ["openenv"],
  "test_results.py": ["pandas", "tensorboard"],
};

const lacking = modulesMissing([...FOR_ALL, ...Object.values(NEEDS).flat()]);

const files = readdirSync(TESTS).filter((name) => /^test_.*\.py$/.test(name));
const missingFor = (file: string): string =>
  [...FOR_ALL, ...(NEEDS[file] ?? [])].filter((name) => lacking.includes(name)).join(", ");

// Files that lack the same packages go together, so those that lack none share one pytest and its servers.
for (const missing of new Set(files.map(missingFor))) {
  const group = files.filter((file) => missingFor(file) === missing);
  const need = pythonNeed([missing]);
  describeWith(`Python's ${group.join(", ")}`, need, missing ? undefined : PYTHON, (python) => {
    it("pass", { timeout: PATIENCE_MILLISECONDS }, async () => {
      const pytest = spawn(python, ["-m", "pytest", "-q", ...group.map((file) => `${TESTS}/${file}`)]);
      const { code, stdout, stderr } = await outcomeOf(pytest);
      expect(code, stdout + stderr).toBe(0);
    });
  });
}
