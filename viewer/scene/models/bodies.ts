import type { BufferGeometry } from "three";
import { CHARCOAL, STEEL } from "./finishes.js";
import { darker, Kit, lighter, SIDES } from "./kit.js";

export const HIP = [0.11, 0.42, 0] as const;
export const SHOULDER = [0.28, 0.86, 0] as const;
export const BODY_HEIGHT = 1.45;

/** Limbs hang from their origin, so that they can swing about it. */
export interface Body {
  readonly trunk: BufferGeometry;
  readonly arm: BufferGeometry;
  readonly leg?: BufferGeometry;
}

const SKINS = ["#f0c6a0", "#b47b52", "#e0ac80", "#8a5a3c"];
const HAIRS = ["#6b3b22", "#26211f", "#d2a24a", "#3a2a26"];

function made(build: (kit: Kit) => void): BufferGeometry {
  const kit = new Kit();
  build(kit);
  return kit.finish();
}

// Heads are large and wear the agent's colour, since a head is most of what is seen from above.
function human(colour: string, seat: number): Body {
  const skin = SKINS[seat % SKINS.length]!;
  const hair = HAIRS[seat % HAIRS.length]!;
  return {
    trunk: made((kit) => {
      kit.box(colour, [0.46, 0.56, 0.32], [0, 0.38, 0], 0.13);
      kit.ball(skin, [0.46, 0.44, 0.44], [0, 0.92, 0.03]);
      kit.ball(hair, [0.5, 0.42, 0.42], [0, 0.97, -0.04]);
      if (seat % 2 === 0) kit.ball(hair, [0.18, 0.3, 0.22], [0, 0.92, -0.3]);
      kit.ball(colour, [0.47, 0.3, 0.46], [0, 1.16, 0.01]);
      kit.ball(lighter(colour, 0.55), [0.34, 0.05, 0.36], [0, 1.25, 0.22]);
      for (const side of SIDES) kit.ball(CHARCOAL, [0.05, 0.07, 0.04], [side * 0.09, 1.1, 0.235]);
    }),
    arm: made((kit) => {
      kit.box(darker(colour, 0.15), [0.14, 0.36, 0.15], [0, -0.3, 0], 0.06);
      kit.ball(skin, [0.14, 0.14, 0.14], [0, -0.42, 0]);
    }),
    leg: made((kit) => {
      kit.box("#3b4660", [0.16, 0.38, 0.17], [0, -0.36, 0], 0.05);
      kit.box("#f4f1ea", [0.17, 0.1, 0.27], [0, -HIP[1], 0.04], 0.045);
    }),
  };
}

function robot(colour: string): Body {
  return {
    trunk: made((kit) => {
      kit.cylinder(CHARCOAL, 0.28, 0.12, [0, 0.02, 0]);
      kit.cylinder(colour, 0.3, 0.16, [0, 0.12, 0], 0.24);
      kit.cylinder(STEEL, 0.08, 0.8, [0, 0.26, 0]);
      kit.box("#eef1f5", [0.46, 0.42, 0.32], [0, 0.52, 0], 0.08);
      kit.box("#eef1f5", [0.48, 0.32, 0.38], [0, 1.02, 0], 0.09);
      kit.box(colour, [0.36, 0.04, 0.26], [0, 1.32, 0], 0.02);
      kit.box("#1b2029", [0.38, 0.2, 0.06], [0, 1.08, 0.18], 0.03);
      for (const side of SIDES) kit.ball("#7fe7ff", [0.08, 0.09, 0.04], [side * 0.09, 1.14, 0.21]);
      kit.cylinder(STEEL, 0.012, 0.16, [0, 1.34, -0.08]);
      kit.ball(colour, [0.08, 0.08, 0.08], [0, 1.48, -0.08]);
    }),
    arm: made((kit) => {
      kit.ball(colour, [0.16, 0.16, 0.16], [0, -0.08, 0]);
      kit.cylinder(STEEL, 0.035, 0.32, [0, -0.34, 0]);
      for (const side of SIDES) kit.box(CHARCOAL, [0.03, 0.12, 0.08], [side * 0.045, -0.44, 0]);
    }),
  };
}

const BODIES = new Map([
  ["human", human],
  ["robot", robot],
]);

export function bodyOf(kind: string, colour: string, seat: number): Body {
  return (BODIES.get(kind) ?? human)(colour, seat);
}
