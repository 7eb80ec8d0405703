// Runs the two install scripts in npm's order. ONNX Runtime's is the real one, with its download replaced by a message.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { folderWith } from "../cli/support.js";

const RUNTIME = "node_modules/onnxruntime-node";
const PREINSTALL = "server/network/preinstall.mjs";
const UTILS = JSON.stringify(resolve(RUNTIME, "script/install-utils.js"));

function preinstalled(dependencies: object, files: object): (flags?: string[], variables?: object) => string {
  const project = folderWith({
    "package.json": JSON.stringify({ dependencies }),
    [`node_modules/cohabit/${PREINSTALL}`]: readFileSync(PREINSTALL, "utf8"),
    ...files,
  });
  const node = (folder: string, words: string[], variables = {}) => {
    const env = { npm_config_local_prefix: project, NODE_PATH: files === NOTHING ? "" : resolve("node_modules") };
    const options = { cwd: join(project, folder), env: { ...env, ...variables }, encoding: "utf8" } as const;
    return execFileSync(process.execPath, words, options).trim();
  };
  node("node_modules/cohabit", [PREINSTALL]);
  return (flags = [], variables = {}) => node(RUNTIME, ["./script/install", ...flags], variables);
}

const NOTHING = {};
const SCRIPTS = {
  [`${RUNTIME}/script/install.js`]: readFileSync(`${RUNTIME}/script/install.js`, "utf8"),
  [`${RUNTIME}/script/install-metadata.js`]: `module.exports = require(${UTILS.replace("-utils", "-metadata")});`,
  [`${RUNTIME}/script/install-utils.js`]: `module.exports = { ...require(${UTILS}), installPackages: () => console.log("download") };`,
};

describe.runIf(process.platform === "linux" && process.arch === "x64")("installing Cohabit in a project", () => {
  it("downloads the CUDA provider only when asked", () => {
    expect(JSON.parse(readFileSync(`${RUNTIME}/package.json`, "utf8")).scripts.postinstall).toBe(
      "node ./script/install",
    );
    const postinstall = preinstalled({ cohabit: "*" }, SCRIPTS);
    expect(postinstall()).toBe("");
    expect(postinstall(["--onnxruntime-node-install"])).toBe("download");
    expect(postinstall(["--onnxruntime-node-install=cuda12"])).toBe("download");
    expect(postinstall([], { ONNXRUNTIME_NODE_INSTALL: "true" })).toBe("download");
  });

  it("leaves ONNX Runtime alone if the project lists it", () => {
    expect(preinstalled({ "onnxruntime-node": "*" }, SCRIPTS)()).toBe("download");
  });

  it("succeeds without ONNX Runtime", () => {
    expect(() => preinstalled({}, NOTHING)).not.toThrow();
  });
});
