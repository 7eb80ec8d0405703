// Runs the Python package's own tests, as far as the interpreter has the packages for them.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { outcomeOf } from "../cli/support.js";
import { describeWith } from "../support/needs.js";

const PYTHON = process.env.COHABIT_PYTHON || (process.platform === "win32" ? "python" : "python3");
const TESTS = "python/tests";
const PATIENCE_MILLISECONDS = 600_000;

const FOR_ALL = ["pytest", "cohabit.agent", "socketio"];
const FOR_ENVIRONMENTS = ["gymnasium", "pettingzoo", "websocket"];
const NEEDS: Readonly<Record<string, readonly string[]>> = {
  "test_docs.py": FOR_ENVIRONMENTS,
  "test_envs.py": FOR_ENVIRONMENTS,
  "test_local.py": FOR_ENVIRONMENTS,
  "test_openenv.py": ["openenv"],
};

const CAN_FIND = `
import importlib.util, sys
for name in sys.argv[1:]:
    if importlib.util.find_spec(name.partition(".")[0]) and importlib.util.find_spec(name): print(name)`;

const wanted = [...FOR_ALL, ...Object.values(NEEDS).flat()];
const found = spawnSync(PYTHON, ["-c", CAN_FIND, ...wanted], { encoding: "utf8" }).stdout?.split(/\s+/) ?? [];

const files = readdirSync(TESTS).filter((name) => /^test_.*\.py$/.test(name));
const missingFor = (file: string): string =>
  [...FOR_ALL, ...(NEEDS[file] ?? [])].filter((name) => !found.includes(name)).join(", ");

// Files that lack the same packages go together, so those that lack none share one pytest and its servers.
for (const missing of new Set(files.map(missingFor))) {
  const group = files.filter((file) => missingFor(file) === missing);
  const need = `${missing} in ${PYTHON}, or in the Python that COHABIT_PYTHON names`;
  describeWith(`Python's ${group.join(", ")}`, need, missing ? undefined : PYTHON, (python) => {
    it("pass", { timeout: PATIENCE_MILLISECONDS }, async () => {
      const pytest = spawn(python, ["-m", "pytest", "-q", ...group.map((file) => `${TESTS}/${file}`)]);
      const { code, stdout, stderr } = await outcomeOf(pytest);
      expect(code, stdout + stderr).toBe(0);
    });
  });
}
