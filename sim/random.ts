import { type Digest, mixInteger, mixText, newDigest } from "./digest.js";

/** The state of a stream. It is plain data, so it can be stored and cloned with whatever owns it. */
export type RandomState = Digest;

/** A seeded stream of random numbers. Use a separate stream for each purpose, so that an extra draw changes no other. */
export class Random {
  constructor(readonly state: RandomState) {}

  /** The stream for a purpose, such as `Random.of("house", 7, "furniture")`. */
  static of(...purpose: readonly (string | number)[]): Random {
    const state = newDigest();
    mixText(state, JSON.stringify(purpose));
    return new Random(state);
  }

  /** A random number from 0 up to, but not including, 1. */
  next(): number {
    mixInteger(this.state, 0x6d2b79f5);
    const word = Math.imul(this.state[1]!, 0xc2b2ae3d);
    return ((word ^ (word >>> 15)) >>> 0) / 0x100000000;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new RangeError("There is nothing to pick from.");
    return items[this.integer(0, items.length - 1)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(0, i);
      const chosen = result[j]!;
      result[j] = result[i]!;
      result[i] = chosen;
    }
    return result;
  }
}
