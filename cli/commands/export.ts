import { Command, InvalidArgumentError } from "commander";
import type { Contents } from "../../scenarios/disk/write.js";
import type { SftRequest } from "../../server/replays/sft.js";
import type { ViewRequest } from "../../server/replays/view.js";
import type { ScreenshotOptions } from "../../server/viewer/picture.js";
import { type CameraOptions, cameraSettingsSchema } from "../../sim/camera-settings.js";
import { InputError, parseWith } from "../../sim/errors.js";
import { choice, numberFrom, pluginOption, somePath, wholeNumber } from "../flags/common.js";
import { note, printJson } from "../terminal/output.js";

const [MIN_SCREENSHOT_SIDE, MAX_SCREENSHOT_SIDE] = [500, 8000];

/** Each format turns the path that the user gave into the contents of one file. */
const FORMATS = {
  async html(path) {
    return (await import("../../server/viewer/page.js")).exportedPage(path, note);
  },
  async png(path, screenshot) {
    if (screenshot.size?.some((side) => side < MIN_SCREENSHOT_SIDE || side > MAX_SCREENSHOT_SIDE))
      throw new InputError(`--size: For png, give sides from ${MIN_SCREENSHOT_SIDE} to ${MAX_SCREENSHOT_SIDE}.`);
    return [await (await import("../../server/viewer/picture.js")).pictureOf(path, screenshot)];
  },
  async view(path, { agent, tick, image, size, fieldOfView, pitch, eyeHeight }) {
    const camera = parseWith(cameraSettingsSchema, {
      width: size?.[0],
      height: size?.[1],
      fieldOfView,
      pitch,
      eyeHeight,
    });
    const { loadOnlyReplay } = await import("../../server/rebuild/load-replay.js");
    const { viewAsPng } = await import("../../server/replays/view.js");
    return [viewAsPng(await loadOnlyReplay(path), { agent, tick, image, camera })];
  },
  async poses(path) {
    const { loadOnlyReplay } = await import("../../server/rebuild/load-replay.js");
    const { poseLines } = await import("../../server/replays/poses.js");
    return poseLines(await loadOnlyReplay(path));
  },
  async replay(path, { plugin }) {
    const { loadOnlyReplay } = await import("../../server/rebuild/load-replay.js");
    await (await import("../../server/plugins/load.js")).loadPlugins(plugin);
    return (await import("../../server/formats/replay-text.js")).textOf(await loadOnlyReplay(path));
  },
  async curves(path) {
    return (await import("../../server/viewer/curves-figure.js")).curvesFigure(path);
  },
  async sft(path, request) {
    (await import("../../server/viewer/replay-index.js")).listEpisodeFiles(path, note);
    if (request.people) return (await import("../../trainer/demonstrations.js")).demonstrationRows(path, request);
    return (await import("../../server/replays/sft.js")).sftRows(path, request);
  },
  async preferences(path, request) {
    return (await import("../../trainer/preferences.js")).preferenceRows(path, request, note);
  },
} satisfies Record<string, (path: string, options: FormatOptions) => Promise<Contents | AsyncIterable<string>>>;

type FormatOptions = ScreenshotOptions &
  SftRequest &
  Omit<ViewRequest, "camera"> &
  Pick<CameraOptions, "fieldOfView" | "pitch" | "eyeHeight"> & { people?: boolean };

/** For each format-specific flag, the formats that accept it. */
const FORMATS_BY_FLAG: Readonly<Record<keyof FormatOptions, readonly string[]>> = {
  tick: ["png", "view"],
  show: ["png"],
  size: ["png", "view"],
  agent: ["view"],
  image: ["view"],
  fieldOfView: ["view"],
  pitch: ["view"],
  eyeHeight: ["view"],
  harness: ["sft", "preferences"],
  laws: ["sft", "preferences"],
  plugin: ["sft", "preferences", "replay"],
  successful: ["sft"],
  breaks: ["sft"],
  people: ["sft"],
};

interface ExportFlags extends FormatOptions {
  format: keyof typeof FORMATS;
  out: string;
  json?: boolean;
}

function pixels(text: string): [number, number] {
  const sides = text.split(/[x×]/i).map(wholeNumber(1, 1_000_000));
  if (sides.length !== 2) throw new InvalidArgumentError("Give a width and a height, as in 1440x900.");
  return [sides[0]!, sides[1]!];
}

async function exportFile(path: string, { format, out, json, ...options }: ExportFlags): Promise<void> {
  for (const [flag, formats] of Object.entries(FORMATS_BY_FLAG)) {
    if (!(flag in options) || formats.includes(format)) continue;
    const spelt = flag.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    throw new InputError(`--${spelt} is for --format ${formats.join(" or ")}. Leave it out.`);
  }
  if (options.breaks !== undefined && !(options.laws && options.successful))
    throw new InputError("--breaks goes with --laws and --successful. Give both, or leave it out.");
  const { checkOutput, saveOutput, saveStream } = await import("../../server/disk/output-file.js");
  const { refuseTrainingsAndCheckpoints } = await import("../../server/viewer/trainings.js");
  if (["png", "view", "poses", "replay"].includes(format)) refuseTrainingsAndCheckpoints(path);
  const inputs = [path, options.harness, options.laws, ...(options.plugin ?? [])];
  checkOutput(out, inputs);
  if (format === "sft" || format === "preferences") await saveStream(out, await FORMATS[format](path, options), inputs);
  else saveOutput(out, await FORMATS[format](path, options), inputs);
  if (json) printJson({ format, out });
  else note(`Wrote ${out}.`);
}

export function exportCommand(): Command {
  return new Command("export")
    .description("write a replay in another format, or draw a training's curves")
    .argument("<path>", "a replay, or a run of one episode; for html, sft, preferences and curves, a folder", somePath)
    .addOption(choice("--format <format>", "what to write", Object.keys(FORMATS)).makeOptionMandatory())
    .requiredOption("--out <file>", "where to write it", somePath)
    .option("--tick <n>", "for png and view: which tick (default: 0)", wholeNumber(0, 1_000_000))
    .option("--show <fields>", 'for png: the fields of a viewer link, such as "camera=orbit&bare=1"')
    .option("--size <WxH>", "for png and view: in pixels (default: 1440x900 and 256x256)", pixels)
    .option("--agent <name>", "for view: whose eyes to look through (default: the first agent's)")
    .addOption(choice("--image <image>", "for view: which image (default: colour)", ["colour", "depth", "segments"]))
    .option("--field-of-view <degrees>", "for view: from left to right (default: the task's)", numberFrom(10, 150))
    .option("--pitch <degrees>", "for view: up is positive (default: -20)", numberFrom(-90, 90))
    .option("--eye-height <metres>", "for view: above the floor (default: 1.5)", numberFrom(0.1, 2))
    .option("--harness <name|file>", "for sft and preferences: write the prompts anew under this harness", somePath)
    .option("--laws <file>", "for sft and preferences: add these laws to the prompts", somePath)
    .option("--successful", "for sft: only the episodes that succeeded and, with --laws, obeyed the laws")
    .option(
      "--breaks <n>",
      "for sft: with --successful and --laws, how many of an episode's decisions may break a law (default: 0)",
      wholeNumber(0, 1_000_000),
    )
    .option("--people", "for sft: only the decisions that people made")
    .addOption(pluginOption())
    .option("--json", "say what was written, as JSON")
    .action(exportFile);
}
