import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

export const VERSION: string = require("cohabit/package.json").version;
export const PACKAGE_FOLDER = dirname(require.resolve("cohabit/package.json"));
