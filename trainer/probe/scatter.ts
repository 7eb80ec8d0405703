// Moves objects that nobody has seen to other places where they could have been.
import { Slots } from "../../scenarios/house/slots.js";
import { Layout } from "../../sim/house/layout.js";
import { boxOf, isFree, isSupported } from "../../sim/house/placement.js";
import type { Vector } from "../../sim/math.js";
import type { Random } from "../../sim/random.js";
import type { Furniture, Room, Scenario, SceneObject } from "../../sim/scenario/schema.js";

const TRIES = 20;
/** In metres: the least gap between two objects, and then between an object and an agent's start. */
const CLEARANCE = 0.05;
const AGENT_CLEARANCE = 0.8;

/** Matches the words of an instruction that say where objects are now, and not where they should go. */
const ORIGIN = /\b(?:from|out of|(?:is|are) (?:in|on|inside))\b(.*?)(?=\b(?:to|onto|into|and|then)\b|[.,;?!]|$)/g;

interface ObjectPlace {
  readonly room: Room;
  readonly position: Vector;
  /** The furniture that the place is on or in. Undefined for the floor. */
  readonly piece?: Furniture;
}

const radiusOf = ({ size }: SceneObject): number => Math.hypot(size[0], size[2]) / 2;

export class Scatterer {
  private readonly layout: Layout;
  private readonly slots: Slots;
  private readonly origins: string;

  constructor(private readonly scenario: Scenario) {
    this.layout = Layout.of(scenario.house);
    this.slots = new Slots(scenario.house, scenario.senses.reach);
    const origins = scenario.instruction.toLowerCase().replaceAll("_", " ").matchAll(ORIGIN);
    this.origins = [...origins].map(([, words]) => words).join(",");
  }

  /**
   * Moves the object to a random place of the same kind (floor, top or inside) in one of `rooms`. A type of room or
   * furniture that the instruction names as its origin is kept. With no such place, the object stays.
   */
  moved(object: SceneObject, others: readonly SceneObject[], rooms: readonly Room[], random: Random): SceneObject {
    const { room, piece } = this.whereIs(object);
    const mentions = (name?: string): boolean => name !== undefined && this.origins.includes(name.replaceAll("_", " "));
    const places = rooms
      .filter(({ type }) => type === room?.type || !mentions(room?.type))
      .flatMap((each) => this.placesLike(object, each))
      .filter((place) => place.piece?.class === piece?.class || !mentions(piece?.class));
    for (const { position, piece: site } of random.shuffled(places).slice(0, TRIES)) {
      if (object.within) return { ...object, position, within: site!.name };
      if (this.fits({ ...object, position }, others)) return { ...object, position };
    }
    return object;
  }

  private whereIs({ position: [x, y, z], within }: SceneObject): { room?: Room; piece?: Furniture } {
    const { house, furniture, plan } = this.layout;
    const piece = house.furniture.find(({ name }, index) =>
      within
        ? name === within
        : Math.abs(furniture[index]!.top - y) < 0.02 && y > 0.02 && furniture[index]!.distanceTo(x, z) === 0,
    );
    return {
      piece,
      room: house.rooms.find(({ name }, index) => (piece ? name === piece.room : plan.contains(index, x, z))),
    };
  }

  private placesLike({ within, position }: SceneObject, room: Room): ObjectPlace[] {
    const pieces = this.scenario.house.furniture.filter((piece) => piece.room === room.name);
    if (within) return pieces.filter(({ opens }) => opens).map((piece) => ({ room, piece, position: piece.position }));
    const { floor, tops } = this.slots.of(room);
    if (position[1] <= 0.02) return floor.map((slot) => ({ room, position: slot }));
    return pieces.flatMap((piece) => (tops.get(piece.name) ?? []).map((slot) => ({ room, piece, position: slot })));
  }

  private fits(object: SceneObject, others: readonly SceneObject[]): boolean {
    const [x, , z] = object.position;
    const box = boxOf(object);
    return (
      isFree(this.layout, box) &&
      isSupported(this.layout, box) &&
      this.scenario.agents.every(({ position }) => Math.hypot(position[0] - x, position[1] - z) > AGENT_CLEARANCE) &&
      others.every(
        (other) =>
          Math.hypot(other.position[0] - x, other.position[2] - z) > radiusOf(other) + radiusOf(object) + CLEARANCE,
      )
    );
  }
}
