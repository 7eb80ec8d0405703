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
const FOR_ENVIRONMENTS = ["gymnasium", "pettingzoo", "PIL", "websocket"];
const NEEDS: Readonly<Record<string, readonly string[]>> = {
  "test_chat.py": FOR_ENVIRONMENTS,
  "test_docs.py": FOR_ENVIRONMENTS,
  "test_envs.py": FOR_ENVIRONMENTS,
  "test_inspect.py": [...FOR_ENVIRONMENTS, "inspect_ai", "openai"],
  "test_learner.py": FOR_MODELS,
  "test_local.py": FOR_ENVIRONMENTS,
  "test_onnx.py": [...FOR_ENVIRONMENTS, "torch", "onnxscript", "websockets"],
  "test_openenv.py": ["openenv"],
  "test_pictures.py": FOR_ENVIRONMENTS,
  "test_results.py": ["pandas", "tensorboard"],
  "test_rl_features.py": FOR_ENVIRONMENTS,
  "test_sb3.py": [...FOR_ENVIRONMENTS, "sb3_contrib"],
};

/** verifiers cannot be installed beside Inspect, so its tests may have an interpreter of their own. */
const VERIFIERS_TESTS = "test_verifiers.py";
const VERIFIERS_PYTHON = process.env.COHABIT_VERIFIERS_PYTHON || PYTHON;

function describePytest(files: readonly string[], need: string, found: string | undefined): void {
  describeWith(`Python's ${files.join(", ")}`, need, found, (python) => {
    it("pass", { timeout: PATIENCE_MILLISECONDS }, async () => {
      const pytest = spawn(python, ["-m", "pytest", "-q", ...files.map((file) => `${TESTS}/${file}`)]);
      const { code, stdout, stderr } = await outcomeOf(pytest);
      expect(code, stdout + stderr).toBe(0);
    });
  });
}

const lacking = modulesMissing([...FOR_ALL, ...Object.values(NEEDS).flat()]);

const files = readdirSync(TESTS).filter((name) => /^test_.*\.py$/.test(name) && name !== VERIFIERS_TESTS);
const missingFor = (file: string): string =>
  [...FOR_ALL, ...(NEEDS[file] ?? [])].filter((name) => lacking.includes(name)).join(", ");

// Files that lack the same packages go together, so those that lack none share one pytest and its servers.
for (const missing of new Set(files.map(missingFor))) {
  const group = files.filter((file) => missingFor(file) === missing);
  describePytest(group, pythonNeed([missing]), missing ? undefined : PYTHON);
}

const forVerifiers = modulesMissing([...FOR_ALL, ...FOR_ENVIRONMENTS, "verifiers"], VERIFIERS_PYTHON).join(", ");
describePytest(
  [VERIFIERS_TESTS],
  `${forVerifiers} in the Python that COHABIT_VERIFIERS_PYTHON names`,
  forVerifiers ? undefined : VERIFIERS_PYTHON,
);
