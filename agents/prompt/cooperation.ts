// The lines of a prompt about secrets, territories, loads, doors and narrow talk. Other tasks have none.
import type { Cooperation, DoorBrief } from "../../sim/cooperation.js";
import { type Briefing, isMapUnknown, type Observation, seenRoomsIn } from "../../sim/observation.js";
import { TICKS_PER_SECOND } from "../../sim/scenario/schema.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";

const OPENINGS: Readonly<Record<DoorBrief["opensBy"], (door: DoorBrief) => string>> = {
  hand: () => "opens by hand",
  key: ({ key }) => `is locked until someone who holds ${key} opens it`,
  control: () => "is open only while someone keeps its control pressed",
};

function secretLines({ informants, linkInformants }: Cooperation, canTalk: boolean): string[] {
  const knows = (names: readonly string[]): string => `${names.join(" and ")} ${names.length > 1 ? "know" : "knows"}`;
  return [
    ...(informants.length > 0
      ? [`${knows(informants)} a part of the task that you do not. It counts as much as your own part.`]
      : []),
    ...(linkInformants.length > 0 ? [`${knows(linkInformants)} what some controls do.`] : []),
    ...(canTalk
      ? [
          'Tell your partners what only you know, as in "We need OBJECT on FURNITURE." Call an object that you have not seen by its colour and kind. If a partner does not act on something, say it again in a short sentence.',
        ]
      : []),
  ];
}

function territoryLines({ agents }: Cooperation, briefing: Briefing, self: string): string[] {
  const { doorways } = briefing;
  const scope = isMapUnknown(briefing) ? "Of the rooms that you have seen, " : "";
  const listed = (rooms: readonly string[]): string =>
    rooms.filter((room) => seenRoomsIn(briefing).includes(room)).join(", ") || "none";
  const lines = agents.flatMap(({ name, territory }) =>
    territory ? `${scope}${name !== self ? name : scope ? "you" : "You"} may enter only: ${listed(territory)}.` : [],
  );
  const own = agents.find(({ name }) => name === self)!.territory;
  const beyond = doorways.flatMap(({ rooms }) =>
    own && rooms.some((room) => own.includes(room)) ? rooms.filter((room) => !own.includes(room)) : [],
  );
  if (beyond.length === 0) return lines;
  const floors = [...new Set(beyond)].map((room) => FLOOR_PREFIX + room).join(" or ");
  return [
    ...lines,
    `To pass an object on, leave it where your partner may go. From a doorway you can reach ${floors}, and Navigate to such a room takes you to that doorway.`,
  ];
}

function strengthLines({ agents }: Cooperation, self: string): string[] {
  const strengths = agents.flatMap(({ name, strength }) =>
    strength === undefined ? [] : `${name === self ? "you" : name} ${strength} kg`,
  );
  return strengths.length > 0
    ? [
        `The most that each can lift: ${strengths.join(", ")}. A heavier object moves only while several give Carry with the same place.`,
      ]
    : [];
}

function doorLines({ doors, controls }: Cooperation): string[] {
  const lines = doors.map(
    (door) => `${door.name}, between ${door.rooms.join(" and ")}, ${OPENINGS[door.opensBy](door)}.`,
  );
  if (controls.length === 0) return lines;
  const listed = controls.map(({ name, room, target }) => `${name} in ${room}${target ? ` (works ${target})` : ""}`);
  return [...lines, `Controls: ${listed.join(", ")}. One stays pressed while you Wait or Talk, until you walk away.`];
}

function talkLines({ agents, talk }: Cooperation, self: string): string[] {
  const { range, loss, messages, characters } = talk;
  const budget = [
    messages !== undefined && `${messages} messages`,
    characters !== undefined && `${characters} characters`,
  ].filter(Boolean);
  return [
    ...agents.flatMap(({ name, hears }) =>
      hears
        ? `${name === self ? "You hear" : `${name} hears`} ${hears.length > 0 ? `only ${hears.join(" and ")}` : "nobody"}.`
        : [],
    ),
    ...(agents.length > 2 && agents.some(({ hears }) => hears) ? ["Pass on what others need and cannot hear."] : []),
    ...(range === undefined ? [] : [`A message carries ${range} m.`]),
    ...(loss > 0 ? [`A listener misses ${Math.round(100 * loss)}% of messages.`] : []),
    ...(budget.length > 0 ? [`Each of you may send ${budget.join(" and ")} in all.`] : []),
  ];
}

/** The rules of the task's mechanics, which never change during an episode. */
export function cooperationLines({ briefing, self: { name } }: Pick<Observation, "briefing" | "self">): string[] {
  const { cooperation, skills } = briefing;
  if (!cooperation) return [];
  const canTalk = skills.includes("Talk") && briefing.team.length > 1;
  return [
    ...secretLines(cooperation, canTalk),
    ...territoryLines(cooperation, briefing, name),
    ...strengthLines(cooperation, name),
    ...doorLines(cooperation),
    ...(canTalk ? talkLines(cooperation, name) : []),
    "Furniture must be opened before anything goes within it or comes out.",
    "Any new command, Talk too, ends the one in progress. Continue[] carries on with it.",
    `You have ${Math.round(briefing.limits.ticks / TICKS_PER_SECOND)} s in all. Your partners may need you after your own work is done, and Done[] is final.`,
  ];
}

/** What the agent and the partners in its sight have hold of, how it last saw the doors, and how much it may still say. */
export function cooperationStatus({ self, partners, doors = [], talkLeft }: Observation): string[] {
  const holds = [self, ...partners].flatMap(({ name, bearing, pressing }) => {
    const [has, is] = name === self.name ? ["You have", "You are"] : [`${name} has`, `${name} is`];
    return bearing ? `${has} hold of ${bearing}.` : pressing ? `${is} pressing ${pressing}.` : [];
  });
  const states = doors.map(
    ({ name, isOpen, isLocked }) => `${name} ${isOpen ? "open" : isLocked ? "locked" : "closed"}`,
  );
  const left = Object.entries(talkLeft ?? {}).flatMap(([unit, count]) =>
    count === undefined ? [] : `${count} ${unit}`,
  );
  return [
    ...holds,
    ...(states.length > 0 ? [`Doors, as you last saw them: ${states.join(", ")}.`] : []),
    ...(left.length > 0 ? [`You may still send ${left.join(" and ")}.`] : []),
  ];
}
