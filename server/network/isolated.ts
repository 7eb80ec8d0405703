// Runs a custom network in a process of its own, so that a graph that hangs, crashes or exhausts memory stops nothing else.
import type { CustomNetwork } from "./contract.js";
import { DEFAULT_MODEL_TIMEOUT } from "./devices.js";
import { Engine, EngineGone } from "./engine.js";
import type { Runner } from "./runner.js";
import type { Placement } from "./runtime.js";
import { checkBehaviour } from "./trial.js";

/** A process may use this much memory, and a multiple of its file's size, since loading copies the weights several times. */
const MEMORY = { bytes: 4_000_000_000, copiesOfFile: 8 };

export interface Isolation extends Placement {
  /** The seconds that loading the model, or one call of it, may take. */
  readonly modelTimeout?: number;
  readonly memoryBytes?: number;
  /** Drops ONNX Runtime's log, for a device that is only being tried. */
  readonly isQuiet?: boolean;
}

/** Loads the network, and refuses it unless it passes a trial. If a batch ends the process, the next starts a new one. */
export async function openIsolated(network: CustomNetwork, settings: Isolation): Promise<Runner> {
  const limits = {
    seconds: settings.modelTimeout ?? DEFAULT_MODEL_TIMEOUT,
    memoryBytes: settings.memoryBytes ?? MEMORY.bytes + MEMORY.copiesOfFile * network.file.length,
  };
  let engine: Engine;
  const start = (): Promise<Runner> => {
    const own = Engine.inProcess(limits, settings.isQuiet);
    engine = own;
    return own.load(network, settings).catch(async (error) => {
      await own.close();
      throw error;
    });
  };
  let loaded: Promise<Runner> | undefined = start();
  const { stateSize, device } = await loaded;
  const runner: Runner = {
    stateSize,
    device,
    async score(decisions) {
      loaded ??= start();
      const used = loaded;
      const forget = (): void => {
        if (loaded === used) loaded = undefined;
      };
      used.catch(forget);
      try {
        return await (await used).score(decisions);
      } catch (error) {
        if (!(error instanceof EngineGone)) throw error;
        forget();
        return runner.score(decisions);
      }
    },
    close: () => engine.close(),
  };
  await checkBehaviour(runner, network.features.length).catch(async (error) => {
    await runner.close();
    throw error;
  });
  return runner;
}
