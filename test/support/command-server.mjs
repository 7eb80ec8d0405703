// Runs one command after another in this process, for warm-commands.ts. After each it writes an end mark to both streams.
import { execute } from "../../dist/cli/execute.js";
import { modelEvents } from "../../dist/server/models/settings.js";
import { tuneEngine } from "../../dist/server/process/tune-engine.js";
import { setUserCodeAllowed, UserCodeNeeded } from "../../dist/server/process/user-code.js";

tuneEngine();
process.on("disconnect", () => process.exit());
process.on("message", async ({ cwd, args, env, allowsUserCode }) => {
  setUserCodeAllowed(allowsUserCode);
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv.splice(2, Infinity, ...args);
  const code = await execute().then(
    () => process.exitCode ?? 0,
    (error) => (error instanceof UserCodeNeeded ? "user code" : Promise.reject(error)),
  );
  process.exitCode = 0;
  process.chdir(import.meta.dirname);
  modelEvents.removeAllListeners();
  for (const stream of [process.stdout, process.stderr]) stream.write(`\0${JSON.stringify(code)}\0`);
});
