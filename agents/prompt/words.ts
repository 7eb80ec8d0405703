// Puts what an agent knows into lines of a prompt. It never reads the goal as data, so both tracks get the same lines.

import type { States } from "../../sim/goal/scene.js";
import { round } from "../../sim/math.js";
import type { AgentView, KnownFurniture, Message, Observation, RoomView, Sighting } from "../../sim/observation.js";
import { hasMoves } from "../../sim/scenario/moves.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import type { Attempt } from "../memory.js";
import { classInName } from "../talk/statements.js";
import { cooperationStatus } from "./cooperation.js";
import { firstTokens } from "./tokens.js";

const MAX_MESSAGE_TOKENS = 250;
const MAX_COMMAND_TOKENS = 40;

/** The command recorded when a model gave no usable reply. The simulator refuses it. */
export const NO_COMMAND = "(no usable reply)";

const STATE_WORDS: Readonly<Record<string, readonly [no: string, yes: string]>> = {
  is_clean: ["dirty", "clean"],
  is_filled: ["empty", "filled"],
  is_powered_on: ["off", "on"],
  is_open: ["closed", "open"],
};

type Part = string | false | undefined | null;

export const seconds = (ticks: number): string => `${Math.round(ticks / TICKS_PER_SECOND)} s`;
const joined = (parts: readonly Part[], by = ", "): string => parts.filter(Boolean).join(by);
const inBrackets = (parts: readonly Part[]): string => (parts.some(Boolean) ? ` (${joined(parts)})` : "");
const kindUnlessNamed = (name: string, kind: string): Part => classInName(name) !== kind && kind;

export function stateWords(states: States = {}): string[] {
  return Object.entries(states).map(([state, value]) =>
    Object.hasOwn(STATE_WORDS, state)
      ? STATE_WORDS[state]![Number(value)]!
      : `${value ? "" : "not "}${state.replace(/^is_/, "").replaceAll("_", " ")}`,
  );
}

export function furnitureWords({ name, class: kind, isDropOff, opens, faucet, states }: KnownFurniture): string {
  const notes = [kindUnlessNamed(name, kind), isDropOff && "the drop-off", faucet && "faucet"];
  return name + inBrackets([...notes, opens && !states && "opens", ...stateWords(states)]);
}

export const roomName = ({ name, type }: RoomView): string => name + inBrackets([kindUnlessNamed(name, type)]);

export function roomWords({ name, type, seen }: RoomView, metres: number | undefined): string {
  const search = seen === 1 ? "searched" : seen === 0 ? "not searched" : `${Math.round(seen * 100)}% searched`;
  const away = metres === undefined ? "you are here" : Number.isFinite(metres) && `${Math.round(metres)} m`;
  return name + inBrackets([kindUnlessNamed(name, type), search, away]);
}

export function placeOf(sighting: Sighting, self: string, metres: number): string {
  const { room, on, within, heldBy, inside, missing, delivered, usedUp } = sighting;
  const holder = heldBy && `held by ${heldBy === self ? "you" : heldBy}`;
  if (delivered || usedUp) return joined([delivered ? "delivered" : "used up", holder]);
  const site = within ? `within ${within}` : on ? `on ${on}` : "on the floor";
  const place = joined([inside && `in ${inside}`, holder ?? `${site} in ${room}`]);
  if (missing) return `no longer ${place}`;
  return joined([place, !heldBy && Number.isFinite(metres) && `${Math.round(metres)} m`]);
}

export function objectWords(sighting: Sighting, remarks: readonly Part[]): string {
  const { name, class: kind, colour, mass, capacity, states } = sighting;
  const looks = [colour && !name.startsWith(`${colour}_`) && colour, kindUnlessNamed(name, kind)];
  const notes = [
    ...looks,
    mass !== undefined && `${mass} kg`,
    capacity > 0 && `container for ${capacity}`,
    ...stateWords(states),
  ];
  return name + inBrackets([...notes, ...remarks]);
}

export function objectLine(sighting: Sighting, self: string, metres: number): string {
  const faucet = sighting.needsWashing && !sighting.states?.is_clean && "needs a faucet to clean";
  return `- ${objectWords(sighting, [faucet])}: ${placeOf(sighting, self, metres)}`;
}

/** Quotes a message on one line, so that it cannot be mistaken for part of the prompt. */
export function quoted(text: string): string {
  return JSON.stringify(firstTokens(text, MAX_MESSAGE_TOKENS));
}

export function messageLine({ tick, from, text }: Message, self: string): string {
  return `- ${from === self ? "You" : from}, at ${seconds(tick)}: ${quoted(text)}`;
}

export function commandWords(command: string): string {
  return firstTokens(command.replace(/\s+/g, " "), MAX_COMMAND_TOKENS);
}

export function attemptLine({ command, status, feedback }: Attempt): string {
  if (command === NO_COMMAND) return "- You gave no command that could be used.";
  // A Talk command's text is left out, since the dialogue shows it.
  if (status === "done" && command.startsWith("Talk[")) return "- You spoke.";
  return `- ${commandWords(command)}: ${status === "done" ? "" : `${status}. `}${feedback}`;
}

function holding({ hands }: AgentView): string {
  return joined(hands, " and ") || "nothing";
}

export function statusLines(observation: Observation, decisionsLeft?: number): string {
  const { tick, self, partners, doing, briefing } = observation;
  const [x, z] = self.position.map((value) => round(value, 10));
  const free = self.hands.filter((held) => held === null).length;
  const left = joined(
    [seconds(briefing.limits.ticks - tick), decisionsLeft !== undefined && `${decisionsLeft} commands`],
    " and ",
  );
  return joined(
    [
      `You are in ${self.room} at (${x}, ${z}), holding ${holding(self)}. Free hands: ${free}. Left: ${left}.`,
      hasMoves(briefing) && `Your heading is ${Math.round(self.heading)}°: 0° is along +z, and 90° to its left is +x.`,
      ...partners.map((partner) => `You see ${partner.name} in ${partner.room}, holding ${holding(partner)}.`),
      ...cooperationStatus(observation),
      doing && `You are in the middle of ${commandWords(doing)}. Continue[] carries on with it.`,
    ],
    "\n",
  );
}

export function passedLine(partner: AgentView): string {
  return `On the way you saw ${partner.name} in ${partner.room}, holding ${holding(partner)}.`;
}

export function teammateLine({ self }: Observation, command: string | null, history: readonly Attempt[]): string {
  const last = history.at(-1);
  const now = command ? `is doing ${commandWords(command)}` : "has no command";
  const before = last ? ` Before that: ${attemptLine(last).slice(2)}` : "";
  return `${self.name} is in ${self.room}, holding ${holding(self)}, and ${now}.${before}`;
}
