/**
 * A running 64-bit hash, as plain data so that it goes into snapshots. It is updated on every tick, so a cryptographic hash
 * would be too slow. It shows that two runs differ, but does not prevent forgery.
 */
export type Digest = Int32Array;

export function newDigest(): Digest {
  return Int32Array.of(0x243f6a88, 0x13198a2e);
}

export function mixInteger(digest: Digest, value: number): void {
  const low = Math.imul(digest[0]! ^ value, 0x9e3779b1);
  const high = Math.imul(digest[1]! + (low ^ (low >>> 15)), 0x85ebca77);
  digest[0] = (low << 13) | (low >>> 19);
  digest[1] = high ^ (high >>> 16);
}

/** Rounds a number for hashing: to tenths of a millimetre, or ten-thousandths of a degree. */
export function hashed(value: number): number {
  return Math.round(value * 1e4) | 0;
}

export function mixNumber(digest: Digest, value: number): void {
  mixInteger(digest, hashed(value));
}

export function mixText(digest: Digest, text: string): void {
  for (let i = 0; i < text.length; i++) mixInteger(digest, text.charCodeAt(i));
  mixInteger(digest, ~text.length);
}

export function digestHex(digest: Digest): string {
  return Array.from(digest, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
