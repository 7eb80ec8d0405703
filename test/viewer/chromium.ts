import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { findChromium } from "../../server/viewer/picture.js";
import { openReplayIndex } from "../../server/viewer/replay-index.js";
import { serveViewer, type ViewerServer } from "../../server/viewer/serve.js";
import { init } from "../../sim/index.js";
import { sharedArea } from "../../viewer/scene/walls.js";
import { folderWith } from "../cli/support.js";
import { describeWith } from "../support/needs.js";
import { type DrawnLabel, launch, Visitor } from "./visitor.js";

/** Opens a replay, a folder or an exported page, by its path under the suite's folder. */
type Visit = (path: string, link?: string, width?: number, height?: number) => Promise<Visitor>;

/** Every test of the suite fails on a console error, or on a request to anywhere but the page's own address. */
export function describeInChromium(title: string, suite: (home: string, visit: Visit) => void): void {
  describeWith(title, "Chromium on PATH or in COHABIT_CHROMIUM", findChromium(), (executable) => {
    const home = folderWith();
    let browser: Browser;
    let server: ViewerServer | undefined;
    let visitor: Visitor | undefined;
    let allowed: string;

    beforeAll(async () => {
      await init();
      browser = await launch(executable);
    });

    afterEach(async () => {
      const { errors = [], requests = [] } = visitor ?? {};
      await visitor?.page.close();
      await server?.close();
      [visitor, server] = [undefined, undefined];
      expect(errors).toEqual([]);
      expect(requests.filter((url) => !url.startsWith(allowed) && !url.startsWith("data:"))).toEqual([]);
    });

    afterAll(() => browser.close());

    suite(home, async (path, link = "", width, height) => {
      if (!path.endsWith(".html")) server = await serveViewer(openReplayIndex(join(home, path)).replayIndex, 0);
      allowed = server?.url ?? pathToFileURL(join(home, path)).href;
      visitor = await Visitor.in(browser, width, height);
      await visitor.page.goto(`${allowed}#${link}`);
      return visitor;
    });
  });
}

export function expectNoPiles(labels: readonly DrawnLabel[]): void {
  const piled = labels.filter((a) => labels.some((b) => a !== b && sharedArea(a.box, b.box) > 0));
  expect(piled).toEqual([]);
}
