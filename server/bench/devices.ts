// Times the network alone on each device, without a policy server.

import { Batcher } from "../network/batcher.js";
import type { Device } from "../network/devices.js";
import { sampleDecisions, sampleNetwork } from "./decisions.js";

/** The warm-up, as a share of the timed seconds. A GPU compiles a program for each new shape. */
const WARM_UP_SHARE = 0.5;
const MIN_SAMPLES = 256;

export interface DeviceBenchRequest {
  readonly devices: readonly Device[];
  readonly hidden: readonly number[];
  readonly batches: readonly number[];
  readonly seconds: number;
}

export interface DeviceCase {
  readonly device: Device;
  readonly hidden: number;
  readonly batch: number;
  readonly decisionsPerSecond: number;
}

async function rateOf(batcher: Batcher, batch: number, seconds: number, signal: AbortSignal): Promise<number> {
  const decisions = sampleDecisions(Math.max(batch, MIN_SAMPLES));
  const start = performance.now();
  let asked = 0;
  do {
    signal.throwIfAborted();
    await Promise.all(Array.from({ length: batch }, () => batcher.score(decisions[asked++ % decisions.length]!)));
  } while (performance.now() - start < seconds * 1000);
  return (asked * 1000) / (performance.now() - start);
}

export async function benchDevices(request: DeviceBenchRequest, signal: AbortSignal): Promise<DeviceCase[]> {
  const { devices, batches, seconds } = request;
  const cases: DeviceCase[] = [];
  for (const hidden of request.hidden) {
    for (const device of devices) {
      const batcher = await Batcher.open(sampleNetwork(hidden), { device, maxBatch: Infinity });
      try {
        for (const batch of batches) {
          await rateOf(batcher, batch, seconds * WARM_UP_SHARE, signal);
          cases.push({ device, hidden, batch, decisionsPerSecond: await rateOf(batcher, batch, seconds, signal) });
        }
      } finally {
        await batcher.close();
      }
    }
  }
  return cases;
}
