import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import { loadReplay } from "../rebuild/load-replay.js";
import type { LiveHost } from "./listing.js";
import { openReplayIndex } from "./replay-index.js";
import { refuseTrainings } from "./trainings.js";

const BUILT = join(dirname(createRequire(import.meta.url).resolve("cohabit/package.json")), "dist", "viewer");
const MAX_EXPORTED = 200;
const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="M2 11l10-9 10 9v11H2z" fill="#e6b800"/></svg>',
)}`;

function built(name: string): string {
  const path = join(BUILT, name);
  if (!existsSync(path)) throw new WorkError(`The viewer has not been built: there is no ${path}. Run npm run build.`);
  return readFileSync(path, "utf8");
}

/** Embeds JSON in a script element. Every `<` is escaped, so that no text in the data can close the element. */
function dataElement(id: string, data: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;
}

/** The whole viewer as one page. Its Content-Security-Policy allows only its own script, and only its own server. */
export function viewerPage(live?: LiveHost, data: readonly string[] = []): string[] {
  const script = built("viewer.js").replace(/<(?=\/script|!--)/gi, "\\x3c");
  const hash = createHash("sha256").update(script).digest("base64");
  const connect = data.length > 0 ? "'none'" : "'self'";
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; connect-src ${connect}; base-uri 'none'`;
  return [
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Cohabit</title>
<link rel="icon" href="${ICON}">
<style>${built("viewer.css")}</style>
</head>
<body>
<noscript>Cohabit's viewer needs JavaScript.</noscript>
<div id="app"></div>
`,
    dataElement("licenses", built("licenses.md")),
    live ? dataElement("live", live) : "",
    ...data,
    `<script>${script}</script>\n</body>\n</html>\n`,
  ];
}

/** A standalone page: the viewer with the episodes under `path` embedded in it. `tell` hears of what is skipped. */
export async function exportedPage(path: string, tell?: (line: string) => void): Promise<string[]> {
  const { replayIndex, listing } = openReplayIndex(path);
  const { title, entries, checkpoint } = listing;
  for (const { why } of replayIndex.skipped) tell?.(`Skipped: ${why}`);
  if (entries.length === 0) refuseTrainings(path);
  if (entries.length === 0) throw new InputError(`${path} has no finished episode yet. Finish the run first.`);
  if (entries.length > MAX_EXPORTED) {
    const remedy = `Give one replay, such as ${join(path, entries[0]!.key)}.`;
    throw new InputError(`${path} has ${entries.length} episodes, and a page holds at most ${MAX_EXPORTED}. ${remedy}`);
  }
  const replays: string[] = [];
  for (const [index, { key }] of entries.entries()) {
    const replay = await loadReplay(replayIndex.fileOf(key)!);
    const analysis = await replayIndex.analysisOf(key, replay);
    replays.push(dataElement(`replay-${index}`, replay) + dataElement(`analysis-${index}`, analysis));
  }
  // The problems are left out of the page, which gets shared, because they quote local paths.
  return viewerPage(undefined, [dataElement("listing", { title, entries, problems: [], checkpoint }), ...replays]);
}
