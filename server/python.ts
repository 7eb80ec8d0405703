// Which Python is started, and how.
import { basename, resolve } from "node:path";

/** A path is made whole, since the process may start in another folder. */
export function python(): string {
  const name = process.env.COHABIT_PYTHON || (process.platform === "win32" ? "python" : "python3");
  return basename(name) === name ? name : resolve(name);
}

/** As `-m MODULE`, but no file in the working directory can stand in for the package or for what it imports. */
export const moduleFlags = (module: string): string[] => [
  "-c",
  `import sys; sys.path[:] = filter(None, sys.path); from ${module} import main; sys.exit(main())`,
];
