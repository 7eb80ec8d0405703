// Works out what a command refers to. Every fact about the command starts from that.
import { floorPoint } from "../../sim/math.js";
import type { KnownFurniture, Sighting } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import type { GoalOption, KnownLocation } from "../goals/kind.js";
import type { Situation } from "../situation.js";
import type { Statement } from "../talk/statements.js";
import { understand } from "../talk/understand.js";

export interface ParsedOption extends GoalOption {
  readonly situation: Situation;
  readonly command: string;
  readonly sighting: Sighting | undefined;
  /** What the command says, if it is Talk. */
  readonly statements: readonly Statement[];
}

function locationFor({ locations, goals }: Situation, command: string): KnownLocation | undefined {
  for (const location of locations) if (location.command === command) return location;
  for (const { destination } of goals) if (destination?.command === command) return destination;
  return undefined;
}

function furnitureNamed({ goals }: Situation, name: string): KnownFurniture | undefined {
  let piece: KnownFurniture | undefined;
  for (const part of goals) piece ??= part.furnitureNamed?.(name);
  return piece;
}

export function parseOption(situation: Situation, command: string): ParsedOption {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: "" };
  const { plan } = situation;
  const location = locationFor(situation, command);
  const statements = skill === "Talk" ? understand(text, situation.asListener) : [];
  const args = skill === "Talk" ? [] : splitArguments(text);
  const promised = statements.find((statement) => statement.kind === "claim")?.subjects[0];
  const subject = promised ?? location?.name ?? args[0] ?? "";
  const room = plan.indexOf(subject);
  const sighting = room === undefined ? situation.sightingOf(subject) : undefined;
  const seen = sighting ?? furnitureNamed(situation, subject);
  const place =
    location ??
    (room === undefined ? undefined : { position: plan.centres[room]!, room }) ??
    (seen && { position: floorPoint(seen.position), room: plan.indexOf(seen.room)! });
  const piece = furnitureNamed(situation, args[0] ?? "");
  return { situation, command, skill, subject, location, sighting, piece, place, statements, args };
}
