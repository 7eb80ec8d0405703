import { spawnSync } from "node:child_process";

export const PYTHON = process.env.COHABIT_PYTHON || (process.platform === "win32" ? "python" : "python3");
export const FOR_MODELS = ["cohabit.learner", "torch", "transformers", "peft", "llguidance", "pydantic"];

const CAN_FIND = `
import importlib.util, sys
for name in sys.argv[1:]:
    if importlib.util.find_spec(name.partition(".")[0]) and importlib.util.find_spec(name): print(name)`;

export function modulesMissing(names: readonly string[], python = PYTHON): string[] {
  const found = spawnSync(python, ["-c", CAN_FIND, ...names], { encoding: "utf8" }).stdout?.split(/\s+/) ?? [];
  return names.filter((name) => !found.includes(name));
}

export const pythonNeed = (missing: readonly string[]): string =>
  `${missing.join(", ")} in ${PYTHON}, or in the Python that COHABIT_PYTHON names`;
