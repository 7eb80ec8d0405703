// What a person can do about something that they have clicked, and commands in words.
import type { SkillUsage } from "../../server/live/recollection.js";
import type { States } from "../../sim/goal/scene.js";
import { distanceBetween, floorPoint, type Point, round } from "../../sim/math.js";
import { isTakeable, type Observation } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { capitalised } from "../story/words.js";

export type Surroundings = Pick<Observation, "briefing" | "self" | "objects" | "furniture" | "rooms">;

export interface Offer {
  readonly words: string;
  /** One after the other. */
  readonly commands: readonly string[];
}

const ARM_LENGTH = 1;

const VERBS = new Map([
  ["Continue", "Carry on"],
  ["Navigate", "Go to"],
  ["WalkTo", "Walk to"],
  ["Explore", "Search"],
  ["Grasp", "Pick up"],
  ["Pick", "Pick up"],
  ["PutIn", "Put"],
  ["Place", "Put"],
  ["Rearrange", "Move"],
  ["Pour", "Pour into"],
  ["PowerOn", "Switch on"],
  ["PowerOff", "Switch off"],
  ["Talk", "Say"],
]);

/** The skill that changes each state from false, and from true. */
const CHANGERS = new Map([
  ["is_open", ["Open", "Close"]],
  ["is_clean", ["Clean"]],
  ["is_powered_on", ["PowerOn", "PowerOff"]],
]);

export const verbOf = (skill: string): string =>
  VERBS.get(skill) ?? capitalised(skill.replace(/\B[A-Z]/g, " $&").toLowerCase());

export function argumentsInWords(command: string): string {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: command };
  if (skill === "Talk") return `“${text}”`;
  if (skill === "WalkTo") return `(${text})`;
  return splitArguments(text)
    .filter((word) => word !== "None")
    .map((word) => (word === "next_to" ? "next to" : word))
    .join(skill === "PutIn" ? " in " : " ");
}

export const inWords = (command: string): string =>
  `${verbOf(parseCommand(command)?.skill ?? "")} ${argumentsInWords(command)}`.trim();

const single = (command: string): Offer => ({ words: inWords(command), commands: [command] });

function changesTo(name: string, states: States = {}): string[] {
  return Object.entries(states).flatMap(([state, value]) => {
    const skill = CHANGERS.get(state)?.[Number(value)];
    return skill ? `${skill}[${name}]` : [];
  });
}

/** What can be started from anywhere, and what needs the agent to be near. */
function candidatesFor(
  name: string,
  { self, objects, furniture, rooms }: Surroundings,
): [far: string[], near: string[]] {
  const load = self.hands.filter((held) => held !== null);
  const carrying = (...places: string[]): string[] =>
    load.flatMap((held) => places.map((to) => `Rearrange[${held}, ${to}]`));
  const going = `Navigate[${name}]`;
  if (rooms.some((room) => room.name === name)) {
    return [
      [`Explore[${name}]`, ...(name === self.room ? [] : [going]), ...carrying(`on, ${FLOOR_PREFIX}${name}`)],
      [],
    ];
  }
  const piece = furniture.find((each) => each.name === name);
  if (piece) {
    const places = [...(piece.isSurface ? [`on, ${name}`] : []), ...(piece.opens ? [`within, ${name}`] : [])];
    const washing = objects
      .filter((object) => piece.faucet && load.includes(object.name))
      .flatMap(({ name: held, states }) => [
        ...(states?.is_clean === false ? [`Clean[${held}]`] : []),
        ...(states?.is_filled === false ? [`Fill[${held}]`] : []),
      ]);
    const delivery = piece.isDropOff && load.length > 0 ? ["Deliver[]"] : [];
    const states = { ...(piece.opens && { is_open: false }), ...piece.states };
    return [
      [...delivery, ...carrying(...places), going],
      [...changesTo(name, states), ...washing],
    ];
  }
  const object = objects.find((each) => each.name === name);
  if (!object) return [[], []];
  if (load.includes(name)) return [[`PutDown[${name}]`], []];
  if (!isTakeable(object)) return [[going], []];
  const canTake = self.hands.includes(null);
  const beside = `${object.within ? "within" : "on"}, ${object.within ?? object.on ?? FLOOR_PREFIX + object.room}, next_to, ${name}`;
  return [
    [...(canTake ? [`Grasp[${name}]`] : []), ...carrying(beside), going],
    [...(canTake ? [`Pick[${name}]`] : []), ...changesTo(name, object.states)],
  ];
}

/** `options` are the turn's, and `point` is where the floor was clicked. */
export function offersAbout(
  name: string,
  point: Point | undefined,
  now: Surroundings,
  options: readonly string[],
): Offer[] {
  const can = (command: string): boolean => now.briefing.skills.includes(parseCommand(command)!.skill);
  const [far, near] = candidatesFor(name, now).map((commands) => commands.filter(can)) as [string[], string[]];
  const naming = options.filter((option) => {
    const { skill, text } = parseCommand(option)!;
    return skill !== "Talk" && skill !== "Navigate" && splitArguments(text).includes(name);
  });
  const going = `Navigate[${name}]`;
  // Washing what is in hand is on offer anywhere, and works only at the faucet.
  const piece = now.furniture.find((each) => each.name === name);
  const isBeside = piece !== undefined && distanceBetween(now.self.position, floorPoint(piece.position)) <= ARM_LENGTH;
  const atHand = (command: string): Offer =>
    naming.includes(command) || isBeside || !can(going)
      ? single(command)
      : {
          words: `Go and ${inWords(command).replace(/^./, (first) => first.toLowerCase())}`,
          commands: [going, command],
        };
  const walk = point && `WalkTo[${round(point[0], 10)}, ${round(point[1], 10)}]`;
  return [
    ...near.map(atHand),
    ...[...new Set([...far.filter((command) => command !== going), ...naming, ...far])]
      .filter((command) => !near.includes(command))
      .map(single),
    ...(walk && can(walk) ? [{ words: "Walk here", commands: [walk] }] : []),
  ];
}

/** The known names that fit a skill's parameter, by its own name. Undefined if it has to be typed. */
export function choicesFor(skill: SkillUsage, parameter: string, now: Surroundings): string[] | undefined {
  if (parameter === "on or within") return ["on", "within"];
  const names = (pattern: RegExp, things: readonly { name: string }[]): string[] =>
    pattern.test(parameter) ? things.map(({ name }) => name) : [];
  if (!/room|object|container|furniture|reference/.test(parameter)) return undefined;
  const takesFloors = parameter === "furniture" && skill.parameters.includes("on or within");
  const isHeld = ({ name }: { name: string }): number => Number(now.self.hands.includes(name));
  return [
    ...names(/room/, now.rooms),
    ...names(
      /object|container|reference/,
      now.objects.toSorted((a, b) => isHeld(b) - isHeld(a)),
    ),
    ...names(/furniture|reference/, now.furniture),
    ...(takesFloors ? now.rooms.map(({ name }) => FLOOR_PREFIX + name) : []),
  ];
}
