// What a command refers to, which is where its facts start from.
import { floorPoint, type Point } from "../../sim/math.js";
import type { KnownFurniture, Sighting } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { type Effects, effectsOf, NO_EFFECTS } from "../household/effects.js";
import type { Lead, Situation } from "../situation.js";
import type { Statement } from "../talk/statements.js";
import { understand } from "../talk/understand.js";

export interface Reading {
  readonly situation: Situation;
  readonly command: string;
  readonly skill: string;
  /** The room, furniture or object that it is about, or "". */
  readonly subject: string;
  readonly lead: Lead | undefined;
  readonly sighting: Sighting | undefined;
  /** The furniture that its first argument names. */
  readonly piece: KnownFurniture | undefined;
  readonly place: { readonly position: Point; readonly room: number } | undefined;
  readonly statements: readonly Statement[];
  readonly args: readonly string[];
  readonly effects: Effects;
}

function leadFor(situation: Situation, command: string): Lead | undefined {
  for (const lead of situation.leads) if (lead.command === command) return lead;
  return situation.dropOff?.command === command ? situation.dropOff : undefined;
}

export function read(situation: Situation, command: string): Reading {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: "" };
  const { plan, standing, observation } = situation;
  const lead = leadFor(situation, command);
  const statements = skill === "Talk" ? understand(text) : [];
  const args = skill === "Talk" ? [] : splitArguments(text);
  const promised = statements.find((statement) => statement.kind === "claim")?.subjects[0];
  const subject = promised ?? lead?.name ?? args[0] ?? "";
  const room = plan.indexOf(subject);
  const sighting = room === undefined ? situation.sightingOf(subject) : undefined;
  const seen = sighting ?? standing?.beliefs.piece(subject);
  const place =
    lead ??
    (room === undefined ? undefined : { position: plan.centres[room]!, room }) ??
    (seen && { position: floorPoint(seen.position), room: plan.indexOf(seen.room)! });
  const piece = standing?.beliefs.piece(args[0] ?? "");
  const effects = standing ? effectsOf(standing, skill, args, observation.self.hands[0] ?? "") : NO_EFFECTS;
  return { situation, command, skill, subject, lead, sighting, piece, place, statements, args, effects };
}
