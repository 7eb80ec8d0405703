// What built-in partners took from a player's messages. A partner reads against what it knows, so "the mug" may become
// mug_1 in a room that the player has never seen. Only what the player's own words gave is passed on.
import type { Harness } from "../../agents/harness/schema.js";
import { emptyMemory } from "../../agents/memory.js";
import { remember } from "../../agents/remember.js";
import { addNouns, type Noun, wordsOf } from "../../agents/talk/nouns.js";
import { readingsOf } from "../../agents/talk/readings.js";
import { classInName } from "../../agents/talk/statements.js";
import { FloorPlan } from "../../sim/house/floor-plan.js";
import type { Message, Observation } from "../../sim/observation.js";
import type { Hearsay, Replay } from "../../sim/replay/format.js";
import { Playback } from "../../sim/replay/playback.js";
import { hasSecrets } from "../../sim/scenario/secrets.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { isCustomAgent } from "../formats/agent-names.js";
import type { LiveEpisode } from "./live-episode.js";
import type { MessageReading } from "./seat-history.js";

/** What a speaker gave a listener to go on. */
export interface Utterance {
  readonly text: string;
  /** The room that the speaker stood in, which "here" refers to. */
  readonly room: string;
  classOf(name: string): string;
  /** What to call a thing that the message only pointed to, as with "it" or "there". */
  unnamed(name: string): string;
}

/** Lower-case words with a space around each, so that "mug_1" and "Mug 1" are the same. */
const asWords = (text: string): string => ` ${wordsOf(text).join(" ")} `;

/** How these words refer to a class: by the class itself, singular or plural, or else by a synonym, which is returned. */
function nounFor(kind: string, words: string): string | undefined {
  const nouns = new Map<string, Noun>();
  addNouns(nouns, kind);
  const used = [...nouns].filter(([phrase]) => words.includes(` ${phrase} `));
  return used.some(([, { own }]) => own) ? kind : used[0]?.[0];
}

/** The statements with each thing named no more exactly than the speaker named it, and no place that was not said. */
export function asSpoken(heard: readonly Hearsay[], { text, room: here, classOf, unnamed }: Utterance): Hearsay[] {
  const words = asWords(text);
  const said = (name: string | undefined): string | undefined =>
    name === undefined || words.includes(asWords(name)) ? name : nounFor(classOf(name), words);
  const saidRoom = (name: string | undefined): string | undefined => (name === here ? name : said(name));
  const saidSite = (site: string): string | undefined => {
    if (!site.startsWith(FLOOR_PREFIX)) return said(site);
    const room = saidRoom(site.slice(FLOOR_PREFIX.length));
    return room && FLOOR_PREFIX + room;
  };
  const statements = heard.map((each): Hearsay => {
    const { from, kind, subject: name, skill, share, topic, room, placement, target, beside } = each;
    const { tick, count, isEvery, isTogether, isAfterLast } = each;
    const subject = name === from ? name : (saidRoom(name) ?? unnamed(name));
    const site = placement && saidSite(placement.site);
    const place = site ? { relation: placement.relation, site, reference: said(placement.reference) } : undefined;
    return {
      ...{ from, kind, subject, skill, share, topic, tick, count, isEvery, isTogether, isAfterLast },
      room: saidRoom(room),
      placement: place,
      target: target && (said(target) ?? unnamed(target)),
      beside: said(beside),
    };
  });
  // "The apples" gives a statement for each apple that the listener knows, and their number is its own knowledge.
  return [...new Map(statements.map((each) => [JSON.stringify(each), each])).values()];
}

/**
 * Reads a dialogue in order, with only what one agent knows. In a task with secrets this stands in for a partner's real
 * reading, where even the kind of statement can depend on the partner's goal: "the mug" is unclear unless one is wanted.
 */
function readerKnowing(observation: Observation, harness: Harness): (message: Message, room?: string) => Hearsay[] {
  const memory = emptyMemory(false);
  // The agent's own secrets are left out, or "the table" would read as the one that only the agent knows to be meant.
  const { goal } = observation.briefing;
  const propositions = goal?.propositions.filter(({ knownTo }) => !knownTo) ?? [];
  const briefing = {
    ...observation.briefing,
    goal: goal && { ...goal, propositions, dependencies: [], constraints: [] },
  };
  return (message, room) => {
    const partners = room ? [{ ...observation.self, room }] : [];
    return remember(memory, { ...observation, briefing, result: null, partners, messages: [message] }, harness);
  };
}

/**
 * One reading for each message of the agent's and each built-in partner. People and models act on the text itself, so
 * they have none. A message that was lost reads like one that was not understood.
 */
export function readingsFor(
  live: LiveEpisode,
  replay: Replay,
  observation: Observation,
  dialogue: readonly Message[],
): MessageReading[] {
  const { self, briefing, objects, furniture } = observation;
  const { agents, house, objects: all } = replay.scenario;
  const listeners = agents.filter((_, seat) => !isCustomAgent(live.seats[seat]!)).map(({ name }) => name);
  const classes = new Map([...all, ...house.furniture].map((thing) => [thing.name, thing.class]));
  const roomTypes = new Map(house.rooms.map(({ name, type }) => [name, type]));
  const classOf = (name: string): string => roomTypes.get(name) ?? classes.get(name) ?? classInName(name);
  const seen = [...objects, ...furniture].map((thing) => thing.class);
  const knownWords = asWords([briefing.instruction, ...seen, ...dialogue.map(({ text }) => text)].join(" "));
  const unnamed = (name: string): string =>
    roomTypes.has(name) ? "a room" : (nounFor(classOf(name), knownWords) ?? "something");
  const playback = new Playback(replay);
  const readers = hasSecrets(replay.scenario)
    ? listeners.map((name) => readerKnowing(observation, live.seats[briefing.team.indexOf(name)]!.harness))
    : [];
  return readingsOf({ ...replay, decisions: [...replay.decisions, ...live.dueDecisions] }).flatMap(
    ({ tick, from, text, readings }) => {
      if (from !== self.name) {
        const heard = dialogue.find((each) => each.tick === tick && each.from === from);
        if (heard) for (const read of readers) read(heard);
        return [];
      }
      const [x, , z] = playback.agentAt(briefing.team.indexOf(from), tick).position;
      const room = house.rooms[FloorPlan.of(house).roomAt(x, z)]!.name;
      return listeners.map((listener, index) => {
        const real = readings.find((each) => each.listener === listener)?.heard;
        const standIn = readers[index]?.({ tick, from, text }, room);
        return { tick, listener, heard: real ? (standIn ?? asSpoken(real, { text, room, classOf, unnamed })) : [] };
      });
    },
  );
}
