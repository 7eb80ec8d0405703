// A picture of the viewer, taken by the Chromium or Chrome that is already on the machine.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { WorkError } from "../../scenarios/disk/errors.js";
import { loadOnlyReplay } from "../rebuild/load-replay.js";
import { checkFields } from "./link-fields.js";
import { exportedPage } from "./page.js";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
const TIMEOUT_MILLISECONDS = 120_000;

/** Keeps Chromium off the network, and lets it draw without a GPU. */
export const CHROMIUM_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--enable-unsafe-swiftshader",
  "--no-first-run",
];

/** The flags with which Chromium prints a page once it has loaded, and exits. It keeps its profile in `folder`. */
export function headlessFlags(folder: string): string[] {
  // Chromium will not start as root with its sandbox.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return [...CHROMIUM_FLAGS, ...sandbox, "--headless", "--dump-dom", `--user-data-dir=${join(folder, "profile")}`];
}

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.COHABIT_CHROMIUM || onPath.find((path) => existsSync(path));
}

export interface ScreenshotOptions {
  readonly tick?: number;
  /** What follows the `#` in a link to the viewer. */
  readonly show?: string;
  readonly size?: readonly [width: number, height: number];
}

export async function pictureOf(
  path: string,
  { tick, show = "", size = [1440, 900] }: ScreenshotOptions,
): Promise<Buffer> {
  const fields = new URLSearchParams(show.slice(show.indexOf("#") + 1));
  // A link copied from the viewer may name episodes. Drop them, since this page holds only one.
  for (const name of ["episode", "side"]) fields.delete(name);
  if (tick !== undefined) fields.set("tick", String(tick));
  checkFields(fields, await loadOnlyReplay(path));
  const browser = findChromium();
  if (!browser) {
    throw new WorkError(
      "A picture needs Chromium or Chrome. Put it on PATH, or set COHABIT_CHROMIUM to its full path.",
    );
  }
  const folder = mkdtempSync(join(tmpdir(), "cohabit-picture-"));
  const [page, picture] = [join(folder, "page.html"), join(folder, "picture.png")];
  try {
    writeFileSync(page, (await exportedPage(path)).join(""));
    const flags = [
      ...headlessFlags(folder),
      ...["--hide-scrollbars", "--virtual-time-budget=2000"],
      `--window-size=${size.join()}`,
      `--screenshot=${picture}`,
      `${pathToFileURL(page)}#${fields}`,
    ];
    const { stdout } = await promisify(execFile)(browser, flags, {
      timeout: TIMEOUT_MILLISECONDS,
      maxBuffer: Infinity,
    }).catch((error: NodeJS.ErrnoException & { signal?: string }) => {
      const why = error.signal ?? error.code;
      throw new WorkError(`${browser} did not take the picture (${why}). Set COHABIT_CHROMIUM to a working Chromium.`);
    });
    if (!stdout.includes("<ul data-tick=") || !existsSync(picture)) {
      throw new WorkError(`${browser} could not draw the scene. Use the Picture button in cohabit view instead.`);
    }
    return readFileSync(picture);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
