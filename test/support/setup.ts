// Runs before each test file. Most files share a process, so none may leave a stub or a test module's state to the next.
import { afterAll, vi } from "vitest";
import { tuneEngine } from "../../server/process/tune-engine.js";

tuneEngine();
vi.resetModules();
afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
