// Works out what a command refers to. Every fact about the command starts from that.

import { distanceBetween, floorPoint, rectCentre } from "../../sim/math.js";
import { memoised } from "../../sim/memoise.js";
import type { KnownFurniture, RoomView, Sighting } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { GoalOption, GoalSubject, KnownLocation, Place } from "../goals/kind.js";
import type { Situation } from "../situation.js";
import type { Statement } from "../talk/statements.js";
import { understand } from "../talk/understand.js";

/** What a command refers to, in its situation. */
export interface OptionSubject extends GoalSubject {
  readonly situation: Situation;
  readonly sighting: Sighting | undefined;
  /** The room that the subject is, or is believed to be in. */
  readonly room: RoomView | undefined;
  /** The index of that room in the floor plan, or −1. */
  readonly roomIndex: number;
}

export interface ParsedOption extends OptionSubject, GoalOption {
  readonly command: string;
  /** What the command says, if it is Talk. */
  readonly statements: readonly Statement[];
  /** The fact `distance`, kept once it is known because other facts need it too. */
  distance: number | undefined;
}

const NO_STATEMENTS: readonly Statement[] = [];

function locationFor({ locations, goals }: Situation, command: string): KnownLocation | undefined {
  for (const location of locations) if (location.command === command) return location;
  for (const { destination } of goals) if (destination?.command === command) return destination;
  return undefined;
}

/** The drop-off, if a WalkTo ends inside it and the harness offers such walks. */
function dropOffAt({ harness, goals, observation }: Situation, [x, z]: readonly string[]): KnownLocation | undefined {
  const dropOff = harness.tools.walkToEdge ? goals.find((part) => part.destination)?.destination : undefined;
  if (!dropOff) return undefined;
  const gap = distanceBetween([Number(x), Number(z)], dropOff.position);
  return gap <= observation.briefing.goal!.dropOff!.radius ? dropOff : undefined;
}

/** Where a control is, or the side of a door that the agent would come to. */
function fixtureNamed(situation: Situation, name: string): Place | undefined {
  const { access, plan, observation } = situation;
  const control = access?.controlNamed(name);
  if (control) return { position: control.position, room: plan.indexOf(control.room)! };
  const door = access?.doorNamed(name);
  if (!door) return undefined;
  const position = rectCentre(observation.briefing.doorways[door.doorway]!.area);
  const side = door.rooms.find((room) => access!.canEnter(room) && access!.doorBefore(room) !== door) ?? door.rooms[0];
  return { position, room: plan.indexOf(side)! };
}

function furnitureNamed({ goals }: Situation, name: string): KnownFurniture | undefined {
  let piece: KnownFurniture | undefined;
  for (const part of goals) piece ??= part.furnitureNamed?.(name);
  return piece;
}

function promisedIn(statements: readonly Statement[]): string | undefined {
  for (const statement of statements) if (statement.kind === "claim") return statement.subjects[0];
  return undefined;
}

const partsOf = memoised((command) => {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: "" };
  return { skill, text, args: splitArguments(skill === "Talk" ? "" : text) };
});

export function parseOption(situation: Situation, command: string): ParsedOption {
  const { skill, text, args } = partsOf(command);
  const { plan } = situation;
  const location = locationFor(situation, command) ?? (skill === "WalkTo" ? dropOffAt(situation, args) : undefined);
  const statements = skill === "Talk" ? understand(text, situation.asListener) : NO_STATEMENTS;
  const named = args[0] ?? "";
  const subject = promisedIn(statements) ?? location?.name ?? named;
  const piece = furnitureNamed(situation, named);
  const room = plan.indexOf(subject);
  const sighting = room === undefined ? situation.sightingOf(subject) : undefined;
  const seen = sighting ?? (subject === named ? piece : furnitureNamed(situation, subject));
  const place =
    location ??
    (room === undefined ? undefined : { position: plan.centres[room]!, room }) ??
    (seen && { position: floorPoint(seen.position), room: plan.indexOf(seen.room)! }) ??
    (situation.access && fixtureNamed(situation, subject));
  return {
    situation,
    command,
    skill,
    args,
    statements,
    subject,
    named,
    location,
    sighting,
    piece,
    place,
    room: place && situation.observation.rooms[place.room],
    roomIndex: place?.room ?? -1,
    distance: undefined,
  };
}

/** A key that is equal for two options of one decision only if they have the same `OptionSubject`. */
export function subjectKey(option: ParsedOption): string | ParsedOption {
  return option.location || option.subject !== option.named ? option : option.subject;
}
