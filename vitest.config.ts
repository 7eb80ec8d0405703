import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Vitest starts with the largest files. Python's tests are long behind a small one, and would end alone. */
class PythonFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (moduleId.includes("/test/python/") ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    sequence: { sequencer: PythonFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // By default a core is left free, which on a machine with two halves the speed.
    maxWorkers: "100%",
  },
});
