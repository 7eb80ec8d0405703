import { cos, sin, type Vector } from "../math.js";
import { agentColour, darker, lighter } from "./colours.js";
import { CHARCOAL, STEEL } from "./finishes.js";
import { MeshBuilder, SIDES } from "./mesh-builder.js";
import type { Model } from "./model.js";

export const HIP = [0.11, 0.42, 0] as const;
export const SHOULDER = [0.28, 0.86, 0] as const;
export const BODY_HEIGHT = 1.45;
/** The degrees by which an arm is turned about its shoulder's x axis, while it holds something or presses a control. */
export const ARM_TURNS = { holding: -63, pressing: -97 };
// Where carried objects are drawn. The simulator keeps them inside the agent's body, where they would be hidden.
const HAND = { aside: 0.36, ahead: 0.42, height: 0.68 };
const SLOT = { spread: 0.11, height: 0.1 };

/** Where the underside of a held object is drawn. Hand 0 is the right one. */
export function inHand(x: number, z: number, heading: number, hand: number): Vector {
  const left = hand === 0 ? -HAND.aside : HAND.aside;
  const [dx, dz] = [sin(heading), cos(heading)];
  return [x + HAND.ahead * dx + left * dz, HAND.height, z + HAND.ahead * dz - left * dx];
}

/** Where the underside of an object in a container is drawn, given the container's, for one about half a metre long. */
export function inContainer([x, y, z]: Vector, slot: number, scale = 1): Vector {
  const [turn, spread] = [slot * 130, SLOT.spread * scale];
  return [x + spread * sin(turn), y + SLOT.height * scale, z + spread * cos(turn)];
}

/** Limbs hang from their origin, so that they can swing about it. */
export interface BodyParts {
  readonly trunk: Model;
  readonly arm: Model;
  readonly leg?: Model;
}

const SKINS = ["#f0c6a0", "#b47b52", "#e0ac80", "#8a5a3c"];
const HAIRS = ["#6b3b22", "#26211f", "#d2a24a", "#3a2a26"];

function made(build: (mesh: MeshBuilder) => void): Model {
  const mesh = new MeshBuilder();
  build(mesh);
  return mesh.finish();
}

// Heads are large and wear the agent's colour, since a head is most of what is seen from above.
function human(colour: string, seat: number): BodyParts {
  const skin = SKINS[seat % SKINS.length]!;
  const hair = HAIRS[seat % HAIRS.length]!;
  return {
    trunk: made((mesh) => {
      mesh.box(colour, [0.46, 0.56, 0.32], [0, 0.38, 0], 0.13);
      mesh.ball(skin, [0.46, 0.44, 0.44], [0, 0.92, 0.03]);
      mesh.ball(hair, [0.5, 0.42, 0.42], [0, 0.97, -0.04]);
      if (seat % 2 === 0) mesh.ball(hair, [0.18, 0.3, 0.22], [0, 0.92, -0.3]);
      mesh.ball(colour, [0.47, 0.3, 0.46], [0, 1.16, 0.01]);
      mesh.ball(lighter(colour, 0.55), [0.34, 0.05, 0.36], [0, 1.25, 0.22]);
      for (const side of SIDES) mesh.ball(CHARCOAL, [0.05, 0.07, 0.04], [side * 0.09, 1.1, 0.235]);
    }),
    arm: made((mesh) => {
      mesh.box(darker(colour, 0.15), [0.14, 0.36, 0.15], [0, -0.3, 0], 0.06);
      mesh.ball(skin, [0.14, 0.14, 0.14], [0, -0.42, 0]);
    }),
    leg: made((mesh) => {
      mesh.box("#3b4660", [0.16, 0.38, 0.17], [0, -0.36, 0], 0.05);
      mesh.box("#f4f1ea", [0.17, 0.1, 0.27], [0, -HIP[1], 0.04], 0.045);
    }),
  };
}

function robot(colour: string): BodyParts {
  return {
    trunk: made((mesh) => {
      mesh.cylinder(CHARCOAL, 0.28, 0.12, [0, 0.02, 0]);
      mesh.cylinder(colour, 0.3, 0.16, [0, 0.12, 0], 0.24);
      mesh.cylinder(STEEL, 0.08, 0.8, [0, 0.26, 0]);
      mesh.box("#eef1f5", [0.46, 0.42, 0.32], [0, 0.52, 0], 0.08);
      mesh.box("#eef1f5", [0.48, 0.32, 0.38], [0, 1.02, 0], 0.09);
      mesh.box(colour, [0.36, 0.04, 0.26], [0, 1.32, 0], 0.02);
      mesh.box("#1b2029", [0.38, 0.2, 0.06], [0, 1.08, 0.18], 0.03);
      for (const side of SIDES) mesh.ball("#7fe7ff", [0.08, 0.09, 0.04], [side * 0.09, 1.14, 0.21]);
      mesh.cylinder(STEEL, 0.012, 0.16, [0, 1.34, -0.08]);
      mesh.ball(colour, [0.08, 0.08, 0.08], [0, 1.48, -0.08]);
    }),
    arm: made((mesh) => {
      mesh.ball(colour, [0.16, 0.16, 0.16], [0, -0.08, 0]);
      mesh.cylinder(STEEL, 0.035, 0.32, [0, -0.34, 0]);
      for (const side of SIDES) mesh.box(CHARCOAL, [0.03, 0.12, 0.08], [side * 0.045, -0.44, 0]);
    }),
  };
}

const BODIES = new Map([
  ["human", human],
  ["robot", robot],
]);

const built = new Map<string, BodyParts>();

/** The body of the agent in a seat, in that seat's colour. */
export function bodyOf(kind: string, seat: number): BodyParts {
  const key = `${kind} ${seat}`;
  if (!built.has(key)) built.set(key, (BODIES.get(kind) ?? human)(agentColour(seat), seat));
  return built.get(key)!;
}
