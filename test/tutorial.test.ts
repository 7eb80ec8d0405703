// Follows docs/tutorial.md as a reader would: saves its files, runs its commands, and looks for the output that it shows.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cohabit, folderWith, json } from "./cli/support.js";

const PAGE = readFileSync("docs/tutorial.md", "utf8").replaceAll("\r\n", "\n");
const FILES = [...PAGE.matchAll(/Save this as `(.+?)`:\n\n```\w+\n([^`]*)```/g)];
const STEPS = [...PAGE.matchAll(/```sh\nnpx cohabit (.*)\n```\n\n```text\n([^`]*)\n```/g)];

const cwd = folderWith(Object.fromEntries(FILES.map(([, name, text]) => [name, text])));
const outputs = new Map();

/** Spaces match any run of spaces, and `…` matches any text on the line. */
function patternOf(line: string): RegExp {
  const literal = line.trim().replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`^ *${literal.replace(/ +/g, " +").replaceAll("…", ".*")} *$`, "m");
}

it("has no code block that this test leaves out", () => {
  expect(FILES.length + 2 * STEPS.length).toBe(PAGE.match(/^```\w/gm).length);
});

it.each(STEPS.map(([, command, shown]) => ({ command, shown })))("shows what $command prints", async (step) => {
  const { code, stdout, stderr } = await cohabit(cwd, step.command);
  expect(code, stderr).toBe(0);
  outputs.set(step.command.split(" ")[0], stdout + stderr);
  for (const line of step.shown.split("\n")) expect(stdout + stderr).toMatch(patternOf(line));
});

it("is right that the reader's team takes over 1,000 ticks longer, and that one more line mends it", async () => {
  expect(Number(/^ticks +\+(\d+)/m.exec(outputs.get("compare"))[1])).toBeGreaterThan(1000);
  const [, line] = /make `(if .*?)` its first line/.exec(PAGE);
  const agent = readFileSync(join(cwd, "helper.mjs"), "utf8");
  writeFileSync(join(cwd, "talker.mjs"), agent.replace(" }) {\n", `, news }) {\n${line}\n`));
  const { summary } = await json(cwd, "run snack.yaml --team js:talker.mjs,js:talker.mjs --repeats 10 --out talker");
  expect(summary.success).toBe(1);
  expect(summary.ticks).toBeLessThan(750);
});

it("is right that training lifts success from under 50% to over 80%", () => {
  const success = [...outputs.get("train").matchAll(/^(?: +[\d.]+){4} +([\d.]+)/gm)].map((row) => Number(row[1]));
  expect(success[0]).toBeLessThan(0.5);
  expect(success.at(-1)).toBeGreaterThan(0.8);
});
