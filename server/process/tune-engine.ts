import { setFlagsFromString } from "node:v8";

/**
 * V8's defaults suit a small hot loop. A run executes a lot of code instead, and on one core the defaults spend over a
 * third of its time compiling. None of these flags changes a result.
 */
const FLAGS = [
  // Rapier steps on few ticks, so optimising its huge functions never pays back its seconds and its 130 MB.
  "--no-wasm-dynamic-tiering",
  "--no-wasm-tier-up",
  // Less inlining gives code that is about as fast, for half the compiling.
  "--max-inlined-bytecode-size=250",
  "--max-inlined-bytecode-size-cumulative=500",
  "--no-turbo-inline-array-builtins",
  // Most functions run too seldom to be optimised, and this spares them the interpreter.
  "--always-sparkplug",
  "--no-lazy-feedback-allocation",
  // Objects that survive one collection still die with their episode, so do not allocate them in the old space.
  "--no-allocation-site-pretenuring",
  // By default, each thread's heap grows to four times its live data before it is collected. Twice costs about 1% of the time.
  "--heap-growing-percent=100",
];

/** The flags hold for the whole process, so only a command calls this, never the library. Call it before `init`. */
export function tuneEngine(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
