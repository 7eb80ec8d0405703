import { homedir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import type { Split } from "../../scenarios/tdw-mat/source.js";
import { InputError } from "../../sim/errors.js";
import { choice, somePath } from "../flags/common.js";
import { note, print, printJson } from "../terminal/output.js";
import { partnrCommand } from "./import-partnr.js";

const SPLITS: readonly Split[] = ["train", "test"];

interface TdwMatFlags {
  split: Split;
  out: string;
  from?: string;
  download?: boolean;
  mirror?: string;
  cache: string;
  json?: boolean;
}

async function downloadInto({ cache, split, mirror }: TdwMatFlags): Promise<string> {
  const { downloadTdwMat } = await import("../../scenarios/tdw-mat/download.js");
  const onFetch = (path: string): void => note(`Fetching ${path}`);
  const { unchecked } = await downloadTdwMat({ to: cache, split, mirror, onFetch });
  if (unchecked.length > 0) {
    note(`${unchecked.length} files of the ${split} split have no checksum: they are pinned by commit only.`);
  }
  return cache;
}

async function importEpisodes(flags: TdwMatFlags): Promise<void> {
  const from = flags.download ? await downloadInto(flags) : flags.from;
  if (from === undefined) {
    throw new InputError("Say where TDW-MAT is: --from DIR for the CoELA, tdw and magnebot clones, or --download.");
  }
  const { importTdwMat } = await import("../../scenarios/tdw-mat/import.js");
  const { summarise } = await import("../../scenarios/tdw-mat/report.js");
  const { saveImport } = await import("../../scenarios/tdw-mat/save.js");
  const imported = await importTdwMat({ from, split: flags.split });
  const files = await saveImport(flags.out, imported);
  const wrote = `Wrote the scenarios to ${flags.out}. Each move and omission is in ${files.report}.`;
  if (flags.json) printJson({ ...imported.report, files });
  else print(...summarise(imported.report), wrote);
}

export function importCommand(): Command {
  const command = new Command("import").description("turn another benchmark's episodes into scenario files");
  const forDownloads = (flags: string, description: string): Option => new Option(flags, description).conflicts("from");
  command
    .command("tdw-mat")
    .description("import TDW-MAT's transport episodes")
    .addOption(choice("--split <split>", "which episodes", SPLITS).makeOptionMandatory())
    .requiredOption("--out <dir>", "where to write the scenarios and report.md", somePath)
    .option("--from <dir>", "the folder that holds the CoELA, tdw and magnebot clones")
    .addOption(
      forDownloads(
        "--download",
        "fetch the pinned files and check their SHA-256; the test split's episode files have no checksum, and are pinned by commit only",
      ),
    )
    .addOption(forDownloads("--mirror <url>", "the server to download from, in place of GitHub"))
    .addOption(
      forDownloads("--cache <dir>", "where to keep downloads").default(join(homedir(), ".cache", "cohabit", "tdw-mat")),
    )
    .option("--json", "print the whole report as JSON")
    .action(importEpisodes);
  return command.addCommand(partnrCommand());
}
