// The committed digests, whole episodes from generators and agents, and the camera's pictures, in other JavaScript engines.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { beforeAll, expect, it } from "vitest";
import { findChromium } from "../../server/viewer/picture.js";
import { folderWith } from "../cli/support.js";
import { describeWith } from "../support/needs.js";
import { launch } from "../viewer/visitor.js";
import { DIGEST_FILES, readDigest } from "./digests.js";
import { hashesOf } from "./portable.js";

const DIGESTS = DIGEST_FILES.map(readDigest);
const CALL = `portable.hashesOf(${JSON.stringify(DIGESTS)})`;

let made: Promise<{ code: string; expected: object }> | undefined;

async function bundle() {
  const lib = { entry: join(import.meta.dirname, "portable.ts"), formats: ["iife"], name: "portable" };
  const [{ output }] = await build({
    configFile: false,
    logLevel: "silent",
    build: { lib, write: false, minify: false },
  });
  const { matches, pictures } = await hashesOf([]);
  return { code: output[0].code, expected: { digests: DIGESTS.map(({ hash }) => hash), matches, pictures } };
}

const prepared = () => (made ??= bundle());

describeWith(
  "in another Node",
  "a Node of another major version in COHABIT_OTHER_NODE",
  process.env.COHABIT_OTHER_NODE,
  (node) => {
    const run = (...words: string[]) => promisify(execFile)(node, words).then(({ stdout }) => stdout.trim());

    beforeAll(async () =>
      expect(Number.parseInt(await run("-p", "process.versions.node"), 10)).not.toBe(
        Number.parseInt(process.versions.node, 10),
      ),
    );

    it("the hashes and pictures are the same", async () => {
      const { code, expected } = await prepared();
      const folder = folderWith({
        "main.cjs": `${code}\n${CALL}.then((hashes) => console.log(JSON.stringify(hashes)));`,
      });
      expect(JSON.parse(await run(join(folder, "main.cjs")))).toEqual(expected);
    });
  },
);

describeWith("in Chromium", "Chromium on PATH or in COHABIT_CHROMIUM", findChromium(), (executable) => {
  it("the hashes and pictures are the same", async ({ onTestFinished }) => {
    const { code, expected } = await prepared();
    const browser = await launch(executable);
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.addScriptTag({ content: code });
    expect(await page.evaluate(CALL)).toEqual(expected);
  });
});
