// Keeps onnxruntime-node from downloading its CUDA provider unasked when Cohabit is installed in another project.
//
// That package's postinstall script, `node ./script/install`, downloads the provider from nuget.org on every Linux x64
// machine, and if that fails, npm drops the whole optional package. Only a variable or a flag turns the download off, and
// a dependent package can set neither. But npm runs every preinstall script before any postinstall script, and Node
// prefers `script/install` to `script/install.js`. So this adds the former, to change the default and call the latter.
//
// It is JavaScript because it runs before anything is compiled.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const PACKAGE = "onnxruntime-node";

const WRAPPER = `// Added by Cohabit: the CUDA provider is downloaded only if a flag or a variable asks for it.
const isSet = ([name, value]) => value && /onnxruntime_node_install/i.test(name);
if (process.argv.length === 2 && !Object.entries(process.env).some(isSet)) process.env.ONNXRUNTIME_NODE_INSTALL = "skip";
require("./install.js");
`;

/**
 * Whether the installing project lists onnxruntime-node itself, as Cohabit's checkout does. Then it is left alone.
 * @returns {boolean}
 */
function isListedByProject() {
  const { npm_config_local_prefix: folder, npm_config_global: isGlobal } = process.env;
  if (!folder || isGlobal === "true") return false;
  try {
    const project = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return [project.dependencies, project.devDependencies, project.optionalDependencies].some(
      (list) => list?.[PACKAGE],
    );
  } catch {
    // A project's first install may come before its package.json.
    return false;
  }
}

try {
  const script = createRequire(import.meta.url).resolve(`${PACKAGE}/script/install.js`);
  if (!isListedByProject()) writeFileSync(script.replace(/\.js$/, ""), WRAPPER);
} catch (error) {
  // npm leaves the package out on other platforms, and with --omit=optional.
  if (error.code !== "MODULE_NOT_FOUND") throw error;
}
