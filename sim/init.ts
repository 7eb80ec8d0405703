import { init as initRapier } from "@dimforge/rapier3d-deterministic-compat";
import { init as initRecast } from "@recast-navigation/core";

let loading: Promise<unknown> | undefined;

/** Loads the physics and navigation engines. Await it once before building a scenario or an episode. */
export async function init(): Promise<void> {
  loading ??= Promise.all([initRapier(), initRecast()]);
  await loading;
}
