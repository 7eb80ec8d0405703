// Runs before each test file. Most files share a process, so none may leave a stub, a variable or a module's state to the next.
import { afterAll, vi } from "vitest";
import { tuneEngine } from "../../server/process/tune-engine.js";

tuneEngine();
vi.resetModules();
const environment = { ...process.env };
afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment);
  process.exitCode = undefined;
});
