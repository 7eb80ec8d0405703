// Lists the public surface, so that a change to it shows in review. What the manual shows must keep working.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { expect, it } from "vitest";
import { program } from "../../cli/program.js";
import { REQUESTS } from "../../server/live/protocol.js";

const textOf = (path: string): string => readFileSync(path, "utf8").replace(/\/\*\*.*?\*\//gs, "");
const pinned = (lines: string[], name: string) =>
  expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`surface/${name}.txt`);

function commandLines(command: Command, path: string): string[] {
  const operands = command.registeredArguments.map((each) => {
    const name = `${each.name()}${each.variadic ? "..." : ""}`;
    return each.required ? ` <${name}>` : ` [${name}]`;
  });
  const options = command.options.map(({ flags, mandatory }) => `${path} ${flags}${mandatory ? " (required)" : ""}`);
  const choices = command.options.flatMap(({ long, argChoices = [] }) =>
    argChoices.map((each) => `${path} ${long} ${each}`),
  );
  const below = command.commands.flatMap((each) => commandLines(each, `${path} ${each.name()}`));
  return [path + operands.join(""), ...options, ...choices, ...below];
}

/** A function's signature, or a class's or an interface's public members, from the built declarations. */
function declarationLines(file: string, name: string): string[] {
  const text = textOf(file);
  const signatures = text.match(new RegExp(`(?<=^export declare function )${name}\\b[^]*?;$(?!\\n[ }])`, "gm"));
  const body =
    new RegExp(`^export (?:declare class|interface) ${name}\\b.*\\{\\n([^]*?)^\\}`, "m").exec(text)?.[1] ?? "";
  const members = body.split(/(?<=;)\n(?=\s*^ {4}[^ }])/m).filter((member) => !/^\s*(private |$)/.test(member));
  return (signatures ?? [name, ...members.map((member) => `${name}: ${member}`)]).map((line) =>
    line.replace(/\s+/g, " ").trim(),
  );
}

it("the commands and flags are pinned", () => pinned(commandLines(program(), "cohabit").sort(), "commands"));

it("the library's exports are pinned", async () => {
  const lines: string[] = [];
  for (const [entry, target] of Object.entries(JSON.parse(textOf("package.json")).exports)) {
    lines.push(entry);
    if (typeof target === "string") continue;
    const names: string[] = [];
    for (const [, list, from] of textOf(target.types).matchAll(/export (?:type )?\{(.*?)\} from "(.*?)\.js"/gs)) {
      for (const name of list.match(/\b(?!type\b)\w+/g)) {
        names.push(name);
        lines.push(
          ...declarationLines(join(dirname(target.types), `${from}.d.ts`), name).map((line) => `${entry} ${line}`),
        );
      }
    }
    expect(names).toEqual(expect.arrayContaining(Object.keys(await import(join(process.cwd(), target.default)))));
  }
  await pinned(lines, "exports");
});

it("each pinned export is documented under its entry point", () => {
  const sections = readFileSync("docs/library.md", "utf8").split(/^## /m);
  const exported = [...textOf("test/formats/surface/exports.txt").matchAll(/^\.\/(\w+) (\w+)/gm)];
  expect(exported.length).toBeGreaterThan(0);
  const undocumented = exported.filter(([, entry, name]) => {
    const section = sections.find((text) => text.startsWith(`cohabit/${entry}`)) ?? "";
    return !new RegExp(`\`${name}[\`(]`).test(section);
  });
  expect(undocumented.map(([line]) => line)).toEqual([]);
});

it("the protocol's requests and Python's exports are pinned", () => {
  const requests = Object.entries(REQUESTS).flatMap(([name, { shape }]) => [
    name,
    ...Object.keys(shape).map((key) => `${name} ${key}`),
  ]);
  const python = ["cohabit", "cohabit/envs"].flatMap((module) => {
    const names = JSON.parse(/__all__ = (\[.*?\])/s.exec(textOf(`python/src/${module}/__init__.py`))![1]);
    return names.map((name) => `python ${module.replace("/", ".")}.${name}`);
  });
  return pinned([...requests.map((line) => `socket.io ${line}`), ...python], "clients");
});
