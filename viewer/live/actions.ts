// The actions that a player is offered for a clicked thing, and commands in plain words.

import type { States } from "../../sim/goal/scene.js";
import { distanceBetween, floorPoint, type Point, round } from "../../sim/math.js";
import { canLiftAlone, isTakeable, type Observation } from "../../sim/observation.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { nameInWords, type SkillDeclaration } from "../../sim/skills/declaration.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { kindOf, SKILLS } from "../../sim/skills/registry.js";
import { capitalised } from "../common/text.js";

export type KnownWorld = Pick<Observation, "briefing" | "self" | "objects" | "furniture" | "rooms" | "doors">;

export interface MenuAction {
  readonly words: string;
  /** The commands to run, in order. */
  readonly commands: readonly string[];
}

const ARM_LENGTH = 1;
/** What goes between a command's arguments, by the kind of its skill. */
const JOINING_WORDS: Partial<Record<string, string>> = { stow: " in ", give: " to ", carry: " to " };

/** The text of a skill's buttons. `skills` are the player's, which the server describes since the page loads no plugins. */
export function verbOf(skill: string, skills: readonly SkillDeclaration[]): string {
  if (skill === "Continue") return "Carry on";
  return skills.find(({ name }) => name === skill)?.words.label ?? capitalised(nameInWords(skill));
}

export function argumentsInWords(command: string): string {
  const { skill, text } = parseCommand(command) ?? { skill: "", text: command };
  if (kindOf(skill) === "talk") return `“${text}”`;
  if (SKILLS.get(skill)?.takesPoint) return `(${text})`;
  return splitArguments(text)
    .filter((word) => word !== "None")
    .map((word) => (word === "next_to" ? "next to" : word))
    .join(JOINING_WORDS[kindOf(skill) ?? ""] ?? " ");
}

export const inWords = (command: string, skills: readonly SkillDeclaration[]): string =>
  `${verbOf(parseCommand(command)?.skill ?? "", skills)} ${argumentsInWords(command)}`.trim();

/** The commands of these skills that would change one of a thing's states. */
function changesTo(name: string, states: States | undefined, skills: readonly SkillDeclaration[]): string[] {
  return skills.flatMap(({ name: skill, effect }) =>
    effect && !effect.onHeld && states?.[effect.state] === !effect.value ? `${skill}[${name}]` : [],
  );
}

export function mayEnter({ briefing, self }: KnownWorld, room: string): boolean {
  return briefing.cooperation?.agents.find(({ name }) => name === self.name)?.territory?.includes(room) ?? true;
}

/** As `candidatesFor`, for a partner, a door or a control. Undefined for anything else. */
function cooperativeCandidates(name: string, { briefing, self, doors }: KnownWorld): [string[], string[]] | undefined {
  const going = `Navigate[${name}]`;
  if (briefing.team.includes(name)) return [self.hands.flatMap((held) => (held ? `Give[${held}, ${name}]` : [])), []];
  if (briefing.cooperation?.controls.some((control) => control.name === name))
    return [self.pressing === name ? ["Release[]"] : [`Press[${name}]`, going], []];
  const door = briefing.cooperation?.doors.find((each) => each.name === name);
  if (!door) return undefined;
  const { isOpen } = doors!.find((each) => each.name === name)!;
  return [[going], door.opensBy === "control" ? [] : [`${isOpen ? "Close" : "Open"}[${name}]`]];
}

/** The commands about a thing: those that work from anywhere, and those that need the agent to be near it. */
function candidatesFor(
  name: string,
  world: KnownWorld,
  skills: readonly SkillDeclaration[],
): [anywhere: string[], near: string[]] {
  const { self, objects, furniture, rooms } = world;
  const load = self.hands.filter((held) => held !== null);
  const atFaucet = skills.filter(({ faucet }) => faucet);
  const onTheSpot = skills.filter(({ faucet }) => faucet !== "always");
  const carrying = (...places: string[]): string[] =>
    load.flatMap((held) => places.map((to) => `Rearrange[${held}, ${to}]`));
  const going = `Navigate[${name}]`;
  if (rooms.some((room) => room.name === name)) {
    const searching = mayEnter(world, name) ? [`Explore[${name}]`] : [];
    return [[...searching, ...(name === self.room ? [] : [going]), ...carrying(`on, ${FLOOR_PREFIX}${name}`)], []];
  }
  const piece = furniture.find((each) => each.name === name);
  if (piece) {
    const places = [...(piece.isSurface ? [`on, ${name}`] : []), ...(piece.opens ? [`within, ${name}`] : [])];
    const washing = objects
      .filter((object) => piece.faucet && load.includes(object.name))
      .flatMap(({ name: held, states }) => changesTo(held, states, atFaucet));
    const delivery = piece.isDropOff && load.length > 0 ? ["Deliver[]"] : [];
    const states = { ...(piece.opens && { is_open: false }), ...piece.states };
    return [
      [...delivery, ...carrying(...places), going],
      [...changesTo(name, states, onTheSpot), ...washing],
    ];
  }
  const object = objects.find((each) => each.name === name);
  if (!object) return cooperativeCandidates(name, world) ?? [[], []];
  if (load.includes(name)) return [[`PutDown[${name}]`], []];
  if (self.bearing === name || (isTakeable(object) && !canLiftAlone(world, object))) {
    const carries = rooms.filter((room) => mayEnter(world, room.name)).map((room) => `Carry[${name}, ${room.name}]`);
    return [[...carries, self.bearing === name ? "Release[]" : going], []];
  }
  if (!isTakeable(object)) return [[going], []];
  const canTake = self.hands.includes(null);
  const beside = `${object.within ? "within" : "on"}, ${object.within ?? object.on ?? FLOOR_PREFIX + object.room}, next_to, ${name}`;
  return [
    [...(canTake ? [`Grasp[${name}]`] : []), ...carrying(beside), going],
    [...(canTake ? [`Pick[${name}]`] : []), ...changesTo(name, object.states, onTheSpot)],
  ];
}

/** The menu for a clicked thing. `options` are the current turn's, and `point` is where the floor was clicked. */
export function actionsFor(
  name: string,
  point: Point | undefined,
  world: KnownWorld,
  skills: readonly SkillDeclaration[],
  options: readonly string[],
): MenuAction[] {
  const single = (command: string): MenuAction => ({ words: inWords(command, skills), commands: [command] });
  // Grasp and Pick have the same label, and Grasp does all that Pick does.
  const own = world.briefing.skills.filter((skill, _, all) => skill !== "Pick" || !all.includes("Grasp"));
  const can = (command: string): boolean => own.includes(parseCommand(command)!.skill);
  const [anywhere, near] = candidatesFor(name, world, skills).map((commands) => commands.filter(can)) as [
    string[],
    string[],
  ];
  const naming = options.filter((option) => {
    const { skill, text } = parseCommand(option)!;
    return (
      skill !== "Talk" &&
      skill !== "Navigate" &&
      (skill !== "Pick" || can(option)) &&
      splitArguments(text).includes(name)
    );
  });
  const going = `Navigate[${name}]`;
  // The options list Clean and Fill for a held object anywhere, but they work only at a faucet, so test the distance.
  const piece = world.furniture.find((each) => each.name === name);
  const isBeside =
    piece !== undefined && distanceBetween(world.self.position, floorPoint(piece.position)) <= ARM_LENGTH;
  const nearbyAction = (command: string): MenuAction =>
    naming.includes(command) || isBeside || !can(going)
      ? single(command)
      : {
          words: `Go and ${inWords(command, skills).replace(/^./, (first) => first.toLowerCase())}`,
          commands: [going, command],
        };
  const walk = point && `WalkTo[${round(point[0], 10)}, ${round(point[1], 10)}]`;
  return [
    ...near.map(nearbyAction),
    ...[...new Set([...anywhere.filter((command) => command !== going), ...naming, ...anywhere])]
      .filter((command) => !near.includes(command))
      .map(single),
    ...(walk && can(walk) ? [{ words: "Walk here", commands: [walk] }] : []),
  ];
}

/** The known names that fit a skill's parameter, judged by the parameter's name. Undefined for free text. */
export function choicesFor(skill: SkillDeclaration, parameter: string, world: KnownWorld): string[] | undefined {
  if (parameter === "on or within") return ["on", "within"];
  const names = (pattern: RegExp, things: readonly { name: string }[]): string[] =>
    pattern.test(parameter) ? things.map(({ name }) => name) : [];
  const { team, cooperation } = world.briefing;
  if (parameter === "agent") return team.filter((name) => name !== world.self.name);
  if (parameter === "control") return cooperation?.controls.map(({ name }) => name) ?? [];
  if (parameter === "heavy object") return world.objects.flatMap(({ name, mass }) => (mass === undefined ? [] : name));
  if (!/room|object|container|furniture|reference/.test(parameter)) return undefined;
  const takesFloors = parameter === "furniture" && skill.parameters.includes("on or within");
  const isHeld = ({ name }: { name: string }): number => Number(world.self.hands.includes(name));
  return [
    ...names(/room/, world.rooms),
    ...names(
      /object|container|reference/,
      world.objects.toSorted((a, b) => isHeld(b) - isHeld(a)),
    ),
    ...names(/furniture|reference/, world.furniture),
    ...(["Navigate", "Open", "Close"].includes(skill.name) ? (world.doors ?? []).map(({ name }) => name) : []),
    ...(takesFloors ? world.rooms.map(({ name }) => FLOOR_PREFIX + name) : []),
  ];
}
