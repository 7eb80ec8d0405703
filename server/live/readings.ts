// What built-in partners took from a player's messages. A partner reads against what it knows, so "the mug" may become
// mug_1 in a room that the player has never seen. Only what the player's own words gave is passed on.
import { classInName } from "../../agents/talk/statements.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import type { Message, Observation } from "../../sim/observation.js";
import type { Hearsay, Replay } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { isCustomAgent } from "../formats/agent-names.js";
import type { LiveEpisode } from "./live-episode.js";
import type { MessageReading } from "./seat-history.js";

/** What a speaker gave a listener to go on. */
export interface Utterance {
  readonly text: string;
  /** The room that the speaker stood in, which "here" refers to. */
  readonly room: string;
  /** Whether the speaker knows that the house has a thing of this class. */
  knowsClass(kind: string): boolean;
  classOf(name: string): string;
}

/** Lower-case words with a space around each, so that "mug_1" and "Mug 1" are the same. */
const asWords = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;
/** Whether words have a class in them. Its end is left open, for plurals. */
const hasClass = (words: string, kind: string): boolean => words.includes(asWords(kind).trimEnd());

/** The statements with each thing named no more exactly than the speaker named it, and no place that was not said. */
export function asSpoken(heard: readonly Hearsay[], { text, room: here, knowsClass, classOf }: Utterance): Hearsay[] {
  const words = asWords(text);
  const said = (name: string | undefined): string | undefined => {
    if (name === undefined || words.includes(asWords(name))) return name;
    return hasClass(words, classOf(name)) ? classOf(name) : undefined;
  };
  const saidRoom = (name: string | undefined): string | undefined => (name === here ? name : said(name));
  const saidSite = (site: string): string | undefined => {
    if (!site.startsWith(FLOOR_PREFIX)) return said(site);
    const room = saidRoom(site.slice(FLOOR_PREFIX.length));
    return room && FLOOR_PREFIX + room;
  };
  const statements = heard.map(({ from, kind, subject: name, skill, share, room, placement }): Hearsay => {
    const subject =
      name === from ? name : (saidRoom(name) ?? (knowsClass(classOf(name)) ? classOf(name) : "something"));
    const site = placement && saidSite(placement.site);
    const place = site ? { relation: placement.relation, site, reference: said(placement.reference) } : undefined;
    return { from, kind, subject, skill, share, room: saidRoom(room), placement: place };
  });
  // "The apples" gives a statement for each apple that the listener knows, and their number is its own knowledge.
  return [...new Map(statements.map((each) => [JSON.stringify(each), each])).values()];
}

/**
 * One reading for each message of the agent's and each built-in partner. People and models act on the text itself, so
 * they have none. A message that was lost reads like one that was not understood.
 */
export function readingsFor(
  live: LiveEpisode,
  replay: Replay,
  { self, briefing, objects, furniture }: Observation,
  dialogue: readonly Message[],
): MessageReading[] {
  const { agents, house, objects: all } = replay.scenario;
  const listeners = agents.filter((_, seat) => !isCustomAgent(live.seats[seat]!)).map(({ name }) => name);
  const heardAt = new Map(
    [...replay.decisions, ...live.dueHearsay].map(({ tick, agent, heard }) => [`${tick} ${agent}`, heard]),
  );
  const classes = new Map([...all, ...house.furniture].map((thing) => [thing.name, thing.class]));
  const classOf = (name: string): string => classes.get(name) ?? classInName(name);
  const seen = [...objects, ...furniture].map((thing) => thing.class);
  const knownWords = asWords([briefing.instruction, ...seen, ...dialogue.map(({ text }) => text)].join(" "));
  const known = new Set([...new Set(classes.values())].filter((kind) => hasClass(knownWords, kind)));
  const playback = new Playback(replay);
  return dialogue
    .filter(({ from }) => from === self.name)
    .flatMap(({ tick, from, text }) => {
      const [x, , z] = playback.agentAt(briefing.team.indexOf(from), tick).position;
      const room = house.rooms[FloorPlan.of(house).roomAt(x, z)]!.name;
      return listeners.map((listener) => {
        const heard = heardAt.get(`${tick} ${listener}`)?.filter((each) => each.from === from) ?? [];
        return {
          tick,
          listener,
          heard: asSpoken(heard, { text, room, classOf, knowsClass: (kind) => known.has(kind) }),
        };
      });
    });
}
