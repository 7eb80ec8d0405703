import { init as initRapier } from "@dimforge/rapier3d-deterministic-compat";
import { init as initRecast } from "@recast-navigation/core";
import { InputError } from "./errors.js";

/** Every JavaScript engine has WebAssembly, but TypeScript declares it only with the DOM types. */
declare const WebAssembly: { Memory: new (pages: { initial: number }) => object };

const OUT_OF_MEMORY =
  "There is not enough memory for the WebAssembly engines. If virtual memory is limited, raise the limit (ulimit -v), " +
  "use fewer threads, or start Node with --disable-wasm-trap-handler.";

let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  try {
    // Allocate a page first to detect a lack of memory here. Inside Rapier's loader, that failure cannot be caught.
    new WebAssembly.Memory({ initial: 1 });
    await Promise.all([initRapier(), initRecast()]);
  } catch (error) {
    const isOutOfMemory = /out of memory|could not allocate memory/i.test(String(error));
    throw isOutOfMemory ? new InputError(OUT_OF_MEMORY, { cause: error }) : error;
  }
}

/** Loads the physics and navigation engines. Await it once before building a scenario or an episode. */
export async function init(): Promise<void> {
  loading ??= load();
  await loading;
}
