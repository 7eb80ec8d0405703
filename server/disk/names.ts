// Digests, and file names that are safe on every system.
import { createHash } from "node:crypto";

/** A name that is safe as a file name. Dots are excluded, so that a repeat's ".r1" cannot collide with another id. */
const PLAIN_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z\d][\w-]*$/i;

export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** The text itself if it is a safe file name on every system, or else its letters and digits plus a hash. */
export function fileNameOf(text: string): string {
  if (PLAIN_NAME.test(text)) return text;
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z\d]+/gi) ?? [];
  return [...words, digestOf(text).slice(0, 8)].join("-").slice(-80).replace(/^-/, "");
}
