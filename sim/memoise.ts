// Caches for what recurs at every decision.

/** How many texts a cache holds, and the length of the longest. */
interface CacheLimits {
  readonly texts: number;
  readonly length: number;
}

/** Enough for names and commands. Longer texts are mostly messages. */
const DEFAULT_LIMITS: CacheLimits = { texts: 4096, length: 120 };

/** An equal string that is interned, as every property key is. V8 then compares it by address. */
export function interned(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0]!;
}

/** Caches a pure function of a text, in bounded memory. Callers share each result, so they must not change it. */
export function memoised<Value extends {}>(
  compute: (text: string) => Value,
  limits = DEFAULT_LIMITS,
): (text: string) => Value {
  const cache = new Map<string, Value>();
  return (text) => {
    if (text.length > limits.length) return compute(text);
    let value = cache.get(text);
    if (value === undefined) {
      if (cache.size >= limits.texts) cache.clear();
      value = compute(text);
      cache.set(text, value);
    }
    return value;
  };
}

/**
 * A WeakMap for short-lived keys, which must not be frozen. It keeps each value in a hidden property of its key, which
 * clones and copies leave out. V8's minor collections keep all the values of a real WeakMap alive, and so move every
 * key that its own value refers to into the old generation.
 */
export class AttachedMap<Key extends object, Value> {
  private readonly property = Symbol();

  get(key: Key): Value | undefined {
    return (key as Record<symbol, Value>)[this.property];
  }

  set(key: Key, value: Value): Value {
    if (this.property in key) (key as Record<symbol, Value>)[this.property] = value;
    else Object.defineProperty(key, this.property, { value, writable: true });
    return value;
  }
}
