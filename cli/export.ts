import { Command, InvalidArgumentError } from "commander";
import type { Contents } from "../server/save.js";
import type { Shot } from "../server/viewer/picture.js";
import { InputError } from "../sim/errors.js";
import { choice, somePath, wholeNumber } from "./flags.js";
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
} satisfies Record<string, (path: string, shot: Shot) => Promise<Contents>>;

interface Flags extends Shot {
  format: keyof typeof FORMATS;
  out: string;
  json?: boolean;
}

function pixels(text: string): [number, number] {
  const sides = text.split(/[x×]/i).map(wholeNumber(500, 8000));
  if (sides.length !== 2) throw new InvalidArgumentError("Give a width and a height, as in 1440x900.");
  return [sides[0]!, sides[1]!];
}

async function exportFile(path: string, { format, out, json, ...shot }: Flags): Promise<void> {
  const [pictureFlag] = Object.keys(shot);
  if (pictureFlag && format !== "png") throw new InputError(`--${pictureFlag} is for --format png. Leave it out.`);
  const { saveOutput } = await import("../server/save.js");
  saveOutput(out, await FORMATS[format](path, shot), [path]);
  if (json) printJson({ format, out });
  else note(`Wrote ${out}.`);
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write a replay in another format")
    .argument("<path>", "a replay, or a run of one episode; for html, any run", somePath)
    .addOption(choice("--format <format>", "what to write", Object.keys(FORMATS)).makeOptionMandatory())
    .requiredOption("--out <file>", "where to write it", somePath)
    .option("--tick <n>", "for png: which tick (default: 0)", wholeNumber(0, 1_000_000))
    .option("--show <fields>", 'for png: the fields of a viewer link, such as "camera=orbit&bare=1"')
    .option("--size <WxH>", "for png: in pixels (default: 1440x900)", pixels)
    .option("--json", "say what was written, as JSON")
    .action(exportFile);
}
