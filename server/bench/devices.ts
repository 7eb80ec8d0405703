// Times the network alone on each device, without a policy server.

import { Batcher } from "../network/batcher.js";
import type { Device } from "../network/devices.js";
import { sampleDecisions } from "../network/trial.js";
import { networkOf, type Subject } from "./networks.js";

/** The warm-up, as a share of the timed seconds. A GPU compiles a program for each new shape. */
const WARM_UP_SHARE = 0.5;
const MIN_SAMPLES = 256;

export interface DeviceBenchRequest {
  readonly devices: readonly Device[];
  readonly subjects: readonly Subject[];
  readonly threads?: number;
  readonly batches: readonly number[];
  readonly seconds: number;
}

export interface DeviceCase extends Subject {
  readonly device: Device;
  readonly batch: number;
  readonly decisionsPerSecond: number;
}

async function rateOf(batcher: Batcher, batch: number, seconds: number, signal: AbortSignal): Promise<number> {
  const decisions = sampleDecisions(Math.max(batch, MIN_SAMPLES), batcher.features.length, batcher.stateSize);
  const start = performance.now();
  let asked = 0;
  do {
    signal.throwIfAborted();
    await Promise.all(Array.from({ length: batch }, () => batcher.score(decisions[asked++ % decisions.length]!)));
  } while (performance.now() - start < seconds * 1000);
  return (asked * 1000) / (performance.now() - start);
}

export async function benchDevices(request: DeviceBenchRequest, signal: AbortSignal): Promise<DeviceCase[]> {
  const { devices, batches, seconds, threads } = request;
  const cases: DeviceCase[] = [];
  for (const subject of request.subjects) {
    for (const device of devices) {
      const batcher = await Batcher.open(networkOf(subject), { device, threads, maxBatch: Infinity });
      try {
        for (const batch of batches) {
          await rateOf(batcher, batch, seconds * WARM_UP_SHARE, signal);
          cases.push({ device, ...subject, batch, decisionsPerSecond: await rateOf(batcher, batch, seconds, signal) });
        }
      } finally {
        await batcher.close();
      }
    }
  }
  return cases;
}
