import { type Browser, chromium, type Page } from "playwright-core";
import { CHROMIUM_FLAGS } from "../../server/viewer/picture.js";
import type { Point, Rect } from "../../sim/math.js";

export const launch = (executablePath: string): Promise<Browser> =>
  chromium.launch({ executablePath, args: CHROMIUM_FLAGS });

/** Counts WebGL's own objects and draw calls, so that nothing rests on the viewer's bookkeeping. */
const WATCH_WEBGL = `{
  const gl = WebGL2RenderingContext.prototype;
  const live = new Map();
  const after = (name, note) => {
    const real = gl[name];
    gl[name] = function (...args) {
      const result = real.apply(this, args);
      note.call(this, result, ...args);
      return result;
    };
  };
  for (const kind of ["Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray"]) {
    after("create" + kind, (made) => live.set(made, { kind, bytes: 0 }));
    after("delete" + kind, (_, gone) => live.delete(gone));
  }
  after("bufferData", function (_, target, data) {
    const binding = target === this.ARRAY_BUFFER ? this.ARRAY_BUFFER_BINDING : this.ELEMENT_ARRAY_BUFFER_BINDING;
    live.get(this.getParameter(binding)).bytes = data.byteLength;
  });
  let draws = 0;
  for (const name of ["drawArrays", "drawElements"]) after(name, () => draws++);
  window.gpu = () => {
    const all = [...live.values()];
    const textures = all.filter(({ kind }) => kind === "Texture").length;
    return { objects: all.length, textures, bufferBytes: all.reduce((sum, { bytes }) => sum + bytes, 0) };
  };
  window.draws = () => draws;
}`;

export interface DrawnLabel {
  text: string;
  box: Rect;
  anchor: Point;
}

/** Runs in the page, on the items that describe a scene. */
export const readLabels = (items: Element[]): DrawnLabel[] =>
  (items as HTMLElement[]).map(({ textContent, dataset }) => ({
    text: textContent!,
    box: JSON.parse(`[${dataset.box}]`),
    anchor: JSON.parse(`[${dataset.anchor}]`),
  }));

/** Runs in the page, on a canvas. */
export function readPixels(canvas: Element, [x, y, reach]: number[]): number[][] {
  const side = 2 * reach + 1;
  const { data } = (canvas as HTMLCanvasElement).getContext("2d")!.getImageData(x - reach, y - reach, side, side);
  return Array.from({ length: side * side }, (_, index) => [...data.subarray(index * 4, index * 4 + 3)]);
}

/** A page, with all that it complained of and asked for. */
export class Visitor {
  readonly errors: string[] = [];
  readonly requests: string[] = [];

  private constructor(readonly page: Page) {
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("request", (request) => this.requests.push(request.url()));
  }

  static async in(browser: Browser, width = 1100, height = 700): Promise<Visitor> {
    const page = await browser.newPage({ viewport: { width, height } });
    page.setDefaultTimeout(60_000);
    await page.addInitScript(WATCH_WEBGL);
    return new Visitor(page);
  }

  async drawnAt(tick: number, panes = 1): Promise<void> {
    await this.page
      .locator(`.scene [data-tick="${tick}"]`)
      .nth(panes - 1)
      .waitFor({ state: "attached" });
  }

  async tick(): Promise<number> {
    return Number(await this.page.locator("[data-now]").textContent());
  }

  labels(kind?: string, pane = 0): Promise<DrawnLabel[]> {
    return this.page
      .locator(".scene")
      .nth(pane)
      .locator(kind ? `[data-kind=${kind}]` : "[data-kind]")
      .evaluateAll(readLabels);
  }

  async texts(kind: string, pane = 0): Promise<string[]> {
    return (await this.labels(kind, pane)).map(({ text }) => text).sort();
  }

  /** The colours in a square of a canvas, as [red, green, blue]. */
  pixels(selector: string, [x, y]: Point, reach: number): Promise<number[][]> {
    return this.page.locator(selector).evaluate(readPixels, [x, y, reach]);
  }

  /** What the scene says is at a point of it. */
  async nameAt([x, y]: Point): Promise<string | null> {
    const scene = this.page.locator(".scene");
    const box = (await scene.boundingBox())!;
    await this.page.mouse.move(box.x + x, box.y + y);
    return scene.getAttribute("title");
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((contents) => {
      const transfer = new DataTransfer();
      for (const [name, data] of Object.entries(contents)) transfer.items.add(new File([data], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent(".app", "drop", { dataTransfer });
  }

  gpu(): Promise<{ objects: number; textures: number; bufferBytes: number }> {
    return this.page.evaluate("gpu()");
  }

  /** Opens the episode in a row of the table, and comes back. Returns what the GPU held while it was open. */
  async glanceAt(row: number): ReturnType<Visitor["gpu"]> {
    await this.page.locator("tbody td.progress").nth(row).click();
    await this.drawnAt(0);
    await this.page.keyboard.press("k");
    await this.page.locator(".knowledge").waitFor();
    await this.page.keyboard.press("k");
    const held = await this.gpu();
    await this.page.getByLabel("All episodes").click();
    await this.page.locator(".episodes").waitFor();
    return held;
  }
}
