// Caches for the few names and commands that recur at every decision.

const MAX_CACHED_TEXTS = 4096;
/** Longer texts are mostly messages, which seldom recur. */
const MAX_CACHED_LENGTH = 80;

/** An equal string that is interned, as every property key is. V8 then compares it by address. */
export function interned(text: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0]!;
}

/** Caches a pure function of a text, in bounded memory. Callers share each result, so they must not change it. */
export function memoised<Value extends {}>(compute: (text: string) => Value): (text: string) => Value {
  const cache = new Map<string, Value>();
  return (text) => {
    if (text.length > MAX_CACHED_LENGTH) return compute(text);
    let value = cache.get(text);
    if (value === undefined) {
      if (cache.size >= MAX_CACHED_TEXTS) cache.clear();
      value = compute(text);
      cache.set(interned(text), value);
    }
    return value;
  };
}
