import { defineConfig } from "vitest/config";

const HOUR = 3_600_000;

export default defineConfig({
  test: { include: ["test/server/models/real.ts"], testTimeout: HOUR, hookTimeout: HOUR },
});
