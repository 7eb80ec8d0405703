import { defineConfig } from "vitest/config";

export default defineConfig({
  // By default a core is left free, which on a machine with two halves the speed.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000, maxWorkers: "100%" },
});
