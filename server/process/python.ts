// Which Python is started, and how.
import { basename, resolve } from "node:path";

/** The Python to start. A relative path is made absolute, since the process may start in another folder. */
export function python(): string {
  const name = process.env.COHABIT_PYTHON || (process.platform === "win32" ? "python" : "python3");
  return basename(name) === name ? name : resolve(name);
}

/** Flags that work like `-m MODULE`, except that no file in the working directory can stand in for the package or for what it imports. */
export const moduleFlags = (module: string): string[] => [
  "-c",
  `import sys; sys.path[:] = filter(None, sys.path); from ${module} import main; sys.exit(main())`,
];
