// The simulator lists Fill and Clean wherever the object is in reach, though they may work only at a faucet.
import type { SeatHistory } from "../../server/live/seat-history.js";
import { distanceBetween, floorPoint, type Point } from "../../sim/math.js";
import type { KnownFurniture } from "../../sim/observation.js";
import { WORKING_REACH } from "../../sim/skills/approach.js";
import { parseCommand } from "../../sim/skills/command.js";

export interface Plan {
  /** The commands to run, in order. Empty if the action cannot be taken now. */
  readonly commands: readonly string[];
  /** What the action needs, in words. */
  readonly need?: string;
}

/** The distance to a piece's edge, or a little more, whichever way the piece is turned. */
const distanceTo = (point: Point, { position, size }: KnownFurniture): number =>
  distanceBetween(point, floorPoint(position)) - Math.min(size[0], size[2]) / 2;

/** If the last command would be refused for want of a faucet, says so, and walks to one first where that is enough. */
export function withFaucet(commands: readonly string[], known: Pick<SeatHistory, "observation" | "skills">): Plan {
  const { self, objects, furniture, briefing } = known.observation;
  const { skill, text } = parseCommand(commands.at(-1)!)!;
  const { faucet, effect } = known.skills.find(({ name }) => name === skill) ?? {};
  const object = objects.find(({ name }) => name === text);
  // Pour works on what is in hand, and may empty it into another object anywhere.
  if (!object || effect?.onHeld || !(faucet === "always" || (faucet && object.needsWashing))) return { commands };
  const faucets = furniture.filter((piece) => piece.faucet);
  const isAtFaucet = (point: Point, room: string): boolean =>
    faucets.some((piece) => piece.room === room && distanceTo(point, piece) <= WORKING_REACH);
  if (object.heldBy !== self.name) {
    const isThere =
      commands.length > 1 ? isAtFaucet(floorPoint(object.position), object.room) : isAtFaucet(self.position, self.room);
    return isThere ? { commands } : { commands: [], need: "needs a faucet: carry it to one" };
  }
  if (commands.length > 1 || isAtFaucet(self.position, self.room)) return { commands };
  const [nearest] = faucets.sort((a, b) => distanceTo(self.position, a) - distanceTo(self.position, b));
  return nearest && briefing.skills.includes("Navigate")
    ? { commands: [`Navigate[${nearest.name}]`, ...commands], need: `needs a faucet: go to ${nearest.name} first` }
    : { commands: [], need: "needs a faucet: find one first" };
}
