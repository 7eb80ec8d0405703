import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { describe, expect, it } from "vitest";

/** Each may import from those before it. */
const LAYERS = ["sim", "scenarios", "agents", "server", "trainer", "cli"];
const RUNS_IN_A_BROWSER = ["sim", "agents", "viewer"];
const IMPORT = /^(?:import|export)( type)?\s(?:[^;"]*?from )?"([^"]+)"|\bimport\("([^"]+)"\)/gm;

function faultsIn(file: string, source: string): string[] {
  const folder = file.split("/")[0];
  return [...source.matchAll(IMPORT)].flatMap(([, typeOnly, fixed, dynamic]) => {
    const specifier = fixed ?? dynamic;
    const isBuildScript = file.endsWith(".config.ts");
    if (isBuiltin(specifier)) return RUNS_IN_A_BROWSER.includes(folder) && !isBuildScript ? [specifier] : [];
    if (!specifier.startsWith(".")) return [];
    const target = posix.join(posix.dirname(file), specifier).split("/")[0];
    const isAllowed =
      folder === "viewer"
        ? typeOnly || RUNS_IN_A_BROWSER.includes(target)
        : LAYERS.slice(0, LAYERS.indexOf(folder) + 1).includes(target);
    return isAllowed ? [] : [specifier];
  });
}

describe("the direction of imports", () => {
  it.each([...LAYERS, "viewer"])("holds in %s/", (folder) => {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
    expect(files.length).toBeGreaterThan(0);
    const faults = files.flatMap((file) => faultsIn(file, readFileSync(file, "utf8")).map((to) => `${file} → ${to}`));
    expect(faults).toEqual([]);
  });

  it.each([
    ["sim/world/a.ts", 'import { x } from "../../agents/x.js";'],
    ["sim/a.ts", 'import type {\n  X,\n} from "../scenarios/x.js";'],
    ["server/a.ts", 'const x = await import("../cli/x.js");'],
    ["server/a.ts", 'export * from "../viewer/x.js";'],
    ["agents/a.ts", 'import "node:fs";'],
    ["viewer/a.tsx", 'import { x } from "../server/x.js";'],
  ])("catches a fault planted in %s: %s", (file, source) => {
    expect(faultsIn(file, source)).toHaveLength(1);
  });
});
