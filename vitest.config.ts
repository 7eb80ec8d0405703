import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const ROOT = import.meta.dirname;
const BUILT_FOLDER = /^(?:sim|scenarios|agents|server|trainer|cli)[/\\].*\.js$/;
/** A file that replaces a module, or loads a plugin into its own process, would change what later files see. */
const NEEDS_ISOLATION = /vi\.mock\(|vi\.spyOn\(fs|scenarios\/plugin\/|loadPlugins\(/;

const files = readdirSync(join(ROOT, "test"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => `test/${name.replaceAll("\\", "/")}`);
const isolated = files.filter((file) => NEEDS_ISOLATION.test(readFileSync(join(ROOT, file), "utf8")));

/** Tests import the source by name and get its build, which Node runs directly and keeps compiled from file to file. */
const useBuild: Plugin = {
  name: "use-build",
  enforce: "pre",
  resolveId(specifier, importer) {
    const path = importer && specifier.startsWith(".") ? relative(ROOT, resolve(importer, "..", specifier)) : "";
    return BUILT_FOLDER.test(path) ? join(ROOT, "dist", path) : undefined;
  },
};

/** Vitest starts with the largest files. Python's tests are long behind a small one, and would end alone. */
class PythonFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (moduleId.includes("/test/python/") ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    setupFiles: ["test/support/setup.ts"],
    sequence: { sequencer: PythonFirst },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // By default a core is left free, which on a machine with two halves the speed.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        plugins: [useBuild],
        test: {
          name: "shared",
          include: files.filter((file) => !isolated.includes(file)),
          isolate: false,
          server: { deps: { external: [/\/dist\//] } },
        },
      },
      { extends: true, test: { name: "isolated", include: isolated } },
    ],
  },
});
