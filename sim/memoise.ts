// Caches for the few names and commands that recur at every decision.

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
