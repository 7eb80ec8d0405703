import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { FACTS } from "../agents/facts/facts.js";
import { parseHarness } from "../agents/index.js";
import { program } from "../cli/program.js";
import { defineTask } from "../scenarios/index.js";
import { tryWithOracle } from "../server/runs/check.js";
import { readScenarioFile } from "../server/tasks/scenario-files.js";
import { readLaws } from "../server/team/harness.js";
import { readTeamFile } from "../server/team/team-file.js";
import { init } from "../sim/index.js";
import { parseRecipe } from "../trainer/training/recipe.js";
import { folderWith } from "./cli/support.js";

const MANUAL = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name.replaceAll("\\", "/")}`);
const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...MANUAL];
const FENCED = /^```(\w*)\n(.*?)^```$/gms;

const textOf = (page: string): string => readFileSync(page, "utf8").replaceAll("\r\n", "\n");
const proseOf = (text: string): string => text.replace(FENCED, "");

const BLOCKS = PAGES.flatMap((page) => {
  const text = textOf(page);
  return [...text.matchAll(FENCED)].map(({ 1: language, 2: code, index }) => {
    return { place: `${page}:${text.slice(0, index).split("\n").length}`, language, code };
  });
});

function blocks(languages: readonly string[], mark: RegExp) {
  const found = BLOCKS.filter(({ language, code }) => languages.includes(language) && mark.test(code));
  if (found.length === 0) throw new Error(`No example in the manual matches ${mark}.`);
  return found;
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  const headings = [...proseOf(textOf(page)).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

function linksIn(page: string, text: string) {
  return [...proseOf(text).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, target: path ? posix.join(posix.dirname(page), decodeURI(path)) : page };
  });
}

function brokenLinks(page: string, text: string): string[] {
  return linksIn(page, text)
    .filter(
      ({ target, anchor }) => !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
    )
    .map(({ link }) => link);
}

/** The commands and flags on a line of shell that Cohabit lacks. */
function unknownWords(line: string): string[] {
  const [, name, ...words] = /\bcohabit ([^#|&]*)/.exec(line)?.[0].split(/\s+/) ?? [];
  if (!name) return [];
  const parent = program().commands.find((each) => each.name() === name);
  const command = parent?.commands.find((each) => each.name() === words[0]) ?? parent;
  if (!command) return [name];
  const flags = words.filter((word) => word.startsWith("--")).map((word) => word.split("=")[0]);
  return flags.filter((flag) => !command.options.some(({ long }) => long === flag));
}

describe("the manual's links", () => {
  it.each(PAGES)("resolve in %s", (page) => expect(brokenLinks(page, textOf(page))).toEqual([]));

  it("lead from the README to every page, directly or through other pages", () => {
    const reached = new Set(["README.md"]);
    for (const page of reached) {
      for (const { target } of linksIn(page, textOf(page))) if (PAGES.includes(target)) reached.add(target);
    }
    expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
  });

  it.each(["CONTRIBUTING.md", "docs/architecture.md"])("name only source paths that exist in %s", (page) => {
    const paths = textOf(page).match(/(?<=`)(?:sim|scenarios|agents|server|trainer|cli|viewer|test)\/[\w./-]*(?=`)/g);
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  it("are caught when broken", () => {
    const text = "[a](cli.md#run) [b](cli.md#walk) [c](gone.md) [d](#gone) [e](https://example.org/gone.md)";
    expect(brokenLinks("docs/cli.md", text)).toEqual(["cli.md#walk", "gone.md", "#gone"]);
  });
});

describe("the manual's commands", () => {
  it.each(blocks(["sh"], /\bcohabit /))("exist, with their flags, at $place", ({ code }) => {
    expect(code.replaceAll("\\\n", "").split("\n").flatMap(unknownWords)).toEqual([]);
  });

  it("are caught when they do not", () => {
    expect(["npx cohabit walk", "cohabit run x --json --jsno"].flatMap(unknownWords)).toEqual(["walk", "--jsno"]);
  });
});

describe("the manual's examples", () => {
  beforeAll(init);

  it.each(blocks(["js", "ts"], /^import .* from "cohabit\/(?!client)/m))(
    "run at $place",
    async ({ language, code }) => {
      const file = `example.m${language}`;
      const cwd = folderWith({ [file]: code, "watering.mjs": textOf("docs/watering.mjs") });
      mkdirSync(join(cwd, "node_modules"));
      symlinkSync(process.cwd(), join(cwd, "node_modules/cohabit"), "junction");
      const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
      const flags = language === "ts" ? ["--import", tsx] : [];
      const { stdout } = await promisify(execFile)(process.execPath, [...flags, file], { cwd });
      expect(stdout !== "").toBe(code.includes("console.log"));
    },
  );

  it.each(blocks(["yaml"], /^house:/m))("are tasks that the oracle solves at $place", async ({ code }) => {
    const file = join(folderWith({ "task.yaml": code }), "task.yaml");
    expect(await tryWithOracle(readScenarioFile(file, "goal"))).toMatchObject({ verdict: "solved", warnings: [] });
  });

  it.each(blocks(["yaml"], /^name:/m))("are harnesses at $place", ({ code }) => {
    expect(parseHarness(parse(code))).toMatchObject({ name: parse(code).name });
  });

  it.each(blocks(["yaml"], /^extends:/).filter(({ place }) => /training|methods/.test(place)))(
    "are recipes at $place",
    ({ code }) => {
      expect(parseRecipe(parse(code), "example")).toMatchObject({ name: "example", advantage: "gigpo" });
    },
  );

  it("name every fact, and every key of a recipe", () => {
    const missing = (page: string, names: string[]) => names.filter((name) => !textOf(page).includes(`\`${name}\``));
    expect(missing("docs/agents.md", Object.keys(FACTS))).toEqual([]);
    expect(missing("docs/training.md", Object.keys(parseRecipe({}, "usual")))).toEqual([]);
  });

  it.each(blocks(["yaml"], /^seats:/))("are team files at $place", ({ code }) => {
    expect(readTeamFile(join(folderWith({ "team.yaml": code }), "team.yaml"))).toHaveLength(parse(code).seats.length);
  });

  it.each(blocks(["yaml"], /^laws:/))("are laws files at $place", ({ code }) => {
    expect(readLaws(join(folderWith({ "laws.yaml": code }), "laws.yaml"))).toHaveLength(parse(code).laws.length);
  });

  it("give a household task's true defaults", () => {
    const { house, objects, goal, ...settings } = parse(blocks(["yaml"], /^senses:/m)[0].code);
    const { limits, costs, senses, talk } = defineTask({ house, objects, goal });
    expect({ limits, costs, senses, talk }).toEqual(settings);
  });
});
