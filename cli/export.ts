import { Command } from "commander";
import type { Contents } from "../server/save.js";
import { choice, somePath } from "./flags.js";
import { note, printJson } from "./output.js";

/** Each format turns the path that the user gave into the contents of one file. */
const FORMATS = {
  async poses(path) {
    const { readOnlyReplay } = await import("../server/replays.js");
    const { poseLines } = await import("../server/poses.js");
    return poseLines(readOnlyReplay(path));
  },
} satisfies Record<string, (path: string) => Promise<Contents>>;

interface Flags {
  format: keyof typeof FORMATS;
  out: string;
  json?: boolean;
}

async function exportFile(path: string, { format, out, json }: Flags): Promise<void> {
  const { saveOutput } = await import("../server/save.js");
  saveOutput(out, await FORMATS[format](path), [path]);
  if (json) printJson({ format, out });
  else note(`Wrote ${out}.`);
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write a replay in another format")
    .argument("<path>", "a replay, or a run of one episode", somePath)
    .addOption(choice("--format <format>", "what to write", Object.keys(FORMATS)).makeOptionMandatory())
    .requiredOption("--out <file>", "where to write it", somePath)
    .option("--json", "say what was written, as JSON")
    .action(exportFile);
}
