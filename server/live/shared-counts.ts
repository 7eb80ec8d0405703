// The counts that all threads of one server share, so that its limits and its order of tasks hold for the whole server.

const NAMES = ["episodes", "noteCharacters", "tasks"] as const;

type CountName = (typeof NAMES)[number];

export class SharedCounts {
  /** Give another thread's `memory` to share its counts. */
  constructor(readonly memory: Int32Array = new Int32Array(new SharedArrayBuffer(4 * NAMES.length))) {}

  get(name: CountName): number {
    return Atomics.load(this.memory, NAMES.indexOf(name));
  }

  /** Returns the count from before the addition. */
  add(name: CountName, amount: number): number {
    return Atomics.add(this.memory, NAMES.indexOf(name), amount);
  }

  /** Adds the amount unless the count would pass the limit, and says whether it did. */
  tryAdd(name: CountName, amount: number, limit: number): boolean {
    if (this.add(name, amount) + amount <= limit) return true;
    this.add(name, -amount);
    return false;
  }
}
