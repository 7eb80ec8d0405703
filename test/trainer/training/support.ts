import { Random } from "../../../sim/random.js";
import type { Experience } from "../../../trainer/core/trajectory.js";

export const RESULT = {
  status: "ended",
  reason: "deadline",
  success: false,
  progress: 0,
  ticks: 300,
  decisions: 0,
  messages: 0,
  hash: "",
} as const;

/** Whatever is left out plays no part in the test. */
export function experience({
  steps = [{}],
  result = {},
  ...rest
}: Record<string, object | string | boolean> = {}): Experience {
  return {
    task: "task",
    seat: 0,
    group: "0",
    progress: [{ tick: 0, value: 0 }],
    keptStart: true,
    result: { ...RESULT, ...result },
    steps: steps.map((step, index) => ({
      tick: 100 * index,
      command: "Wait[]",
      anchor: "",
      chosen: 0,
      talks: [],
      ...step,
    })),
    ...rest,
  };
}

export const closeTo = (expect, values: number[], digits = 5) => values.map((value) => expect.closeTo(value, digits));

export function randomFloats(length: number, random = Random.of("floats", length)): Float32Array {
  return Float32Array.from({ length }, () => random.between(-1, 1));
}
