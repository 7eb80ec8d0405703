// view.ts brings in the camera and its 3D models, so it is loaded only when a picture is first wanted.
type Vision = typeof import("./view.js");

let loaded: Vision | undefined;

export async function loadVision(): Promise<Vision> {
  loaded ??= await import("./view.js");
  return loaded;
}

/** For code that cannot wait. Undefined until `loadVision` has finished. */
export const loadedVision = (): Vision | undefined => loaded;
