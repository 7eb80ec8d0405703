import { Command, InvalidArgumentError } from "commander";
import type { Contents } from "../server/save.js";
import type { SftRequest } from "../server/sft.js";
import type { Shot } from "../server/viewer/picture.js";
import { InputError } from "../sim/errors.js";
import { choice, pluginOption, somePath, wholeNumber } from "./flags.js";
import { note, printJson } from "./output.js";

/** Each format turns the path that the user gave into the contents of one file. */
const FORMATS = {
  async html(path) {
    return (await import("../server/viewer/page.js")).exportedPage(path);
  },
  async png(path, shot) {
    return [await (await import("../server/viewer/picture.js")).pictureOf(path, shot)];
  },
  async poses(path) {
    const { readOnlyReplay } = await import("../server/replays.js");
    const { poseLines } = await import("../server/poses.js");
    return poseLines(readOnlyReplay(path));
  },
  async sft(path, request) {
    return (await import("../server/sft.js")).sftRows(path, request);
  },
} satisfies Record<string, (path: string, particulars: Shot & SftRequest) => Promise<Contents | AsyncIterable<string>>>;

/** The flags that only one format takes. */
const PARTICULARS = { png: ["tick", "show", "size"], sft: ["harness", "laws", "successful", "plugin"] };

interface Flags extends Shot, SftRequest {
  format: keyof typeof FORMATS;
  out: string;
  json?: boolean;
}

function pixels(text: string): [number, number] {
  const sides = text.split(/[x×]/i).map(wholeNumber(500, 8000));
  if (sides.length !== 2) throw new InvalidArgumentError("Give a width and a height, as in 1440x900.");
  return [sides[0]!, sides[1]!];
}

async function exportFile(path: string, { format, out, json, ...particulars }: Flags): Promise<void> {
  for (const [owner, flags] of Object.entries(PARTICULARS)) {
    const stray = owner !== format && flags.find((flag) => flag in particulars);
    if (stray) throw new InputError(`--${stray} is for --format ${owner}. Leave it out.`);
  }
  const { saveOutput, saveStream } = await import("../server/save.js");
  if (format !== "sft") saveOutput(out, await FORMATS[format](path, particulars), [path]);
  else await saveStream(out, await FORMATS.sft(path, particulars), [path]);
  if (json) printJson({ format, out });
  else note(`Wrote ${out}.`);
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write a replay in another format")
    .argument("<path>", "a replay, or a run of one episode; for html and sft, any run", somePath)
    .addOption(choice("--format <format>", "what to write", Object.keys(FORMATS)).makeOptionMandatory())
    .requiredOption("--out <file>", "where to write it", somePath)
    .option("--tick <n>", "for png: which tick (default: 0)", wholeNumber(0, 1_000_000))
    .option("--show <fields>", 'for png: the fields of a viewer link, such as "camera=orbit&bare=1"')
    .option("--size <WxH>", "for png: in pixels (default: 1440x900)", pixels)
    .option("--harness <name|file>", "for sft: word the prompts afresh, under this harness", somePath)
    .option("--laws <file>", "for sft: and with these laws", somePath)
    .option("--successful", "for sft: only the episodes that succeeded")
    .addOption(pluginOption())
    .option("--json", "say what was written, as JSON")
    .action(exportFile);
}
