// An agent's notes: what it has seen, heard and done, in the order that it happened. New lines go at the end, so a
// prompt begins as the one before it did and a server's prefix cache can be used.

import type { Message, Observation, Sighting } from "../../sim/observation.js";
import { parseCommand } from "../../sim/skills/command.js";
import { isBuiltInSkill, kindOf } from "../../sim/skills/registry.js";
import type { Harness } from "../harness/schema.js";
import type { HeardPlace } from "../hearsay.js";
import type { Attempt } from "../memory.js";
import type { Note, Notes } from "../notes.js";
import { hearsayWords, type Line, mentionedIn, RECENT_COMMANDS, RECENT_MESSAGES, worthOf } from "./knowledge.js";
import { attemptLine, commandWords, messageLine, objectWords, placeOf, stateWords } from "./words.js";

/** A prompt that is over its budget loses the notes of this many lines at a time, so that its start seldom changes. */
const BLOCK_LINES = 24;

type Draft = Omit<Note, "tick" | "number">;

export const emptyNotes = (): Notes => ({ lines: [], written: 0, passed: new Map(), wasBusy: false });

const promptsWithNotes = new WeakMap<Harness["prompt"], boolean>();

/** Keeping notes takes time, so it is done only for a harness whose prompt may show them. Every decision asks this. */
export function showsNotes({ prompt }: Harness): boolean {
  if (!promptsWithNotes.has(prompt))
    promptsWithNotes.set(
      prompt,
      [prompt.system, prompt.situation, prompt.question].some((text) => text.includes("notes")),
    );
  return promptsWithNotes.get(prompt)!;
}

const unbulleted = (line: string): string => line.slice("- ".length);

const messageNote = (message: Message, self: string): Draft => ({
  kind: "message",
  text: unbulleted(messageLine(message, self)),
});

function resultNote(result: Attempt, { tick, self }: Observation): Draft {
  const { skill = "", text = "" } = (result.status === "done" && parseCommand(result.command)) || {};
  if (kindOf(skill) === "talk") return messageNote({ tick, from: self.name, text }, self.name);
  // A built-in skill's feedback on success only repeats the command, or the sightings that follow it.
  const line = isBuiltInSkill(skill) ? `You did ${commandWords(result.command)}` : unbulleted(attemptLine(result));
  return { kind: "command", text: line };
}

function objectNote(sighting: Sighting, self: string, isNeeded: boolean): Draft {
  const { name, room, on, within, receptacle, needsWashing, states } = sighting;
  const remarks = [
    needsWashing && !states?.is_clean && "needs a faucet",
    receptacle && `you can Place things ${receptacle} it`,
  ];
  const place = placeOf(sighting, self, Infinity);
  // The list of furniture gives each piece's room, so it is repeated only for the objects that matter.
  const fact = isNeeded || !(on || within) ? place : place.replace(` in ${room}`, "");
  return { kind: isNeeded ? "needed" : "clutter", text: objectWords(sighting, remarks), fact, subject: name };
}

function hearsayNote(heard: HeardPlace, { briefing }: Observation): Draft {
  const kind = mentionedIn(briefing)(heard) ? "needed" : "clutter";
  return { kind, text: heard.name, fact: hearsayWords(heard), subject: `${heard.name} heard of` };
}

/** All that the agent believes of objects and furniture, with what is likeliest to change last. */
function sightingNotes({ briefing, furniture, objects, self }: Observation): Draft[] {
  const isMentioned = mentionedIn(briefing);
  const states = furniture.flatMap((piece) =>
    Object.entries(piece.states ?? {}).map(([state, value]): Draft => {
      // The list of furniture says that a door is closed unless a note says otherwise.
      const fact = state === "is_open" && !value ? undefined : stateWords({ [state]: value })[0];
      const kind = isMentioned(piece) || state === "is_open" ? "needed" : "clutter";
      return { kind, text: piece.name, fact, subject: `${piece.name} ${state}` };
    }),
  );
  const places = objects.map((sighting): Draft => {
    const isNeeded = sighting.heldBy === self.name || sighting.capacity > 0 || isMentioned(sighting);
    return objectNote(sighting, self.name, isNeeded);
  });
  const byFact = (a: Draft, b: Draft): number => Number(a.fact! > b.fact!) - Number(a.fact! < b.fact!);
  // On a shared line, brackets after the last name could be read as true of all the names.
  const byRemarks = (a: Draft, b: Draft): number => b.text.indexOf("(") - a.text.indexOf("(");
  const byNeed = (a: Draft, b: Draft): number => Number(a.kind === "needed") - Number(b.kind === "needed");
  return [
    ...states.filter(({ fact }) => fact).sort(byFact),
    ...places.sort((a, b) => byNeed(a, b) || byFact(a, b) || byRemarks(a, b)),
  ];
}

/** Once there are more than `limit` notes of a kind, keeps only the latest half, so that this happens seldom. */
function trim(notes: Notes, kind: Note["kind"], limit: number, fresh: number): void {
  const ofKind = notes.lines.filter((note) => note.kind === kind);
  if (ofKind.length <= limit) return;
  const kept = Math.min(limit, Math.ceil(limit / 2) + fresh);
  const dropped = new Set(ofKind.slice(0, ofKind.length - kept));
  notes.lines = notes.lines.filter((note) => !dropped.has(note));
}

const wording = ({ subject, text, fact }: Draft): string => `${subject}\n${text}\n${fact}`;

/** Adds what is new in an observation, and removes the sightings and hearsay that it outdates. */
export function updateNotes(
  notes: Notes,
  observation: Observation,
  { memory }: Harness,
  hearsay: readonly HeardPlace[],
): Notes {
  const { tick, result, messages, partners, doing, self } = observation;
  const sightings = [...hearsay.map((heard) => hearsayNote(heard, observation)), ...sightingNotes(observation)];
  const [current, noted] = [sightings, notes.lines].map((lines) => new Set(lines.map(wording)));
  notes.lines = notes.lines.filter((note) => note.subject === undefined || current!.has(wording(note)));
  const drafts: Draft[] = [
    ...(result ? [resultNote(result, observation)] : []),
    ...messages.map((message) => messageNote(message, self.name)),
    ...sightings.filter((draft) => !noted!.has(wording(draft))),
  ];
  for (const draft of drafts) notes.lines.push({ ...draft, tick, number: notes.written++ });
  trim(notes, "command", memory.commands, 0);
  trim(notes, "message", memory.messages, messages.length);

  if (!notes.wasBusy) notes.passed.clear();
  for (const partner of partners) notes.passed.set(partner.name, partner);
  notes.wasBusy = doing !== null;
  return notes;
}

/** The notes as ranked lines. Things that were seen at once in the same place, or in the same state, share a line. */
export function noteLines({ lines, written }: Notes): Line[] {
  const latest = (kind: Note["kind"], count: number): Note[] =>
    lines.filter((note) => note.kind === kind).slice(-count);
  const recent = new Set([...latest("command", RECENT_COMMANDS), ...latest("message", RECENT_MESSAGES)]);
  const groups: Note[][] = [];
  for (const note of lines) {
    const last = groups.at(-1)?.[0];
    const isAlike = note.fact && last?.fact === note.fact && last.tick === note.tick && last.kind === note.kind;
    if (isAlike) groups.at(-1)!.push(note);
    else groups.push([note]);
  }
  return groups.map((group) => {
    const [first] = group as [Note];
    const { kind, fact, number } = first;
    const text = fact ? `${group.map((note) => note.text).join(", ")}: ${fact}` : first.text;
    if (recent.has(first)) return { text, worth: worthOf("recent", written - number) };
    const blocksAgo = Math.floor(written / BLOCK_LINES) - Math.floor(number / BLOCK_LINES);
    return { text, worth: worthOf(kind === "needed" || kind === "clutter" ? kind : "old", blocksAgo) };
  });
}
