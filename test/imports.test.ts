// Imports go one way at every level: between the top folders, and between the files and subfolders inside any folder.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { describe, expect, it } from "vitest";

/** Each may import from those before it. */
const LAYERS = ["sim", "scenarios", "agents", "server", "trainer", "cli"];
const RUNS_IN_A_BROWSER = ["sim", "agents", "viewer"];
const IMPORT = /^(?:import|export)( type)?\s(?:[^;"]*?from )?"([^"]+)"|\bimport\("([^"]+)"\)/gm;

function sourcesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
  expect(files.length).toBeGreaterThan(0);
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, "utf8")]));
}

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

/** For each file or folder, those beside it in the same folder that it imports from. Imports of types count. */
function importsBetweenSiblings(sources: Record<string, string>): Map<string, Set<string>> {
  const imports = new Map();
  for (const [file, source] of Object.entries(sources)) {
    for (const [, , fixed, dynamic] of source.matchAll(IMPORT)) {
      if (!(fixed ?? dynamic).startsWith(".")) continue;
      const target = posix.join(posix.dirname(file), fixed ?? dynamic);
      const [from, to] = [file, target].map((path) => path.replace(/\.tsx?$/, ".js").split("/"));
      const depth = from.findIndex((name, at) => name !== to[at]) + 1;
      const [importer, imported] = [from, to].map((names) => names.slice(0, depth).join("/"));
      imports.set(importer, (imports.get(importer) ?? new Set()).add(imported));
    }
  }
  return imports;
}

function circlesIn(sources: Record<string, string>): string[] {
  const imports = importsBetweenSiblings(sources);
  const [circles, done] = [[], new Set()];
  const visit = (member: string, path: string[]): void => {
    if (path.includes(member)) circles.push([...path.slice(path.indexOf(member)), member].join(" → "));
    if (path.includes(member) || done.has(member)) return;
    for (const next of imports.get(member) ?? []) visit(next, [...path, member]);
    done.add(member);
  };
  for (const member of imports.keys()) visit(member, []);
  return circles;
}

describe.each([...LAYERS, "viewer"])("%s/", (folder) => {
  it("imports only from the folders before it", () => {
    const sources = Object.entries(sourcesIn(folder));
    expect(sources.flatMap(([file, source]) => faultsIn(file, source).map((to) => `${file} → ${to}`))).toEqual([]);
  });

  it("has no circle of imports at any level", () => {
    expect(circlesIn(sourcesIn(folder))).toEqual([]);
  });
});

it("server/ has its folders in the order that the manual gives, and no loose file", () => {
  const order = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(server\/[\w-]+)\/` /gm)].map(
    ([, name]) => name,
  );
  expect(order.toSorted()).toEqual(readdirSync("server").map((name) => `server/${name}`));
  const imports = importsBetweenSiblings(sourcesIn("server"));
  const backward = order.flatMap((from, at) => order.slice(at).filter((to) => imports.get(from)?.has(to)));
  expect(backward).toEqual([]);
});

describe("a planted fault is caught", () => {
  it.each([
    ["sim/world/a.ts", 'import { x } from "../../agents/x.js";'],
    ["sim/a.ts", 'import type {\n  X,\n} from "../scenarios/x.js";'],
    ["server/a.ts", 'const x = await import("../cli/x.js");'],
    ["server/a.ts", 'export * from "../viewer/x.js";'],
    ["agents/a.ts", 'import "node:fs";'],
    ["viewer/a.tsx", 'import { x } from "../server/x.js";'],
  ])("in %s: %s", (file, source) => {
    expect(faultsIn(file, source)).toHaveLength(1);
  });

  it("where two subfolders import each other through different files", () => {
    const sources = { "sim/w/a/1.ts": 'import "../b/1.js";', "sim/w/b/2.ts": 'import type { X } from "../a/2.js";' };
    expect(circlesIn(sources)).toEqual(["sim/w/a → sim/w/b → sim/w/a"]);
  });
});
