// What each listener took from each message of a replay, and how to put that to a person. It runs in a browser.
import type { Hearsay, RecordedDecision, Replay } from "../../sim/replay/format.js";
import { nameInWords } from "../../sim/skills/declaration.js";
import { FLOOR_PREFIX } from "../../sim/skills/destination.js";
import { SKILLS } from "../../sim/skills/registry.js";

export interface Reading {
  readonly listener: string;
  /** The listener's seat, as an index into `team`. */
  readonly seat: number;
  /** Empty if it took nothing. */
  readonly heard: readonly Hearsay[];
}

export interface MessageReadings {
  readonly tick: number;
  readonly from: string;
  readonly text: string;
  /** One for each agent that heard the message and then decided. An agent with no decisions left reads nothing. */
  readonly readings: readonly Reading[];
}

/**
 * Each message of an episode, in order, with what each listener's harness took from it. A built-in agent acts on that and
 * nothing else, where a person or a language model also has the text.
 */
export function readingsOf({
  scenario,
  events,
  decisions,
}: Pick<Replay, "scenario" | "events" | "decisions">): MessageReadings[] {
  // A message wakes its listeners at once, so each decision has at most one message from each speaker.
  const byMoment = new Map<string, RecordedDecision>(decisions.map((each) => [`${each.tick} ${each.agent}`, each]));
  return events.flatMap((event) => {
    if (event.type !== "message") return [];
    const { tick, agent: from, text, heardBy } = event;
    const readings = heardBy.flatMap((listener) => {
      const decision = byMoment.get(`${tick} ${listener}`);
      const seat = scenario.agents.findIndex(({ name }) => name === listener);
      return decision ? { listener, seat, heard: (decision.heard ?? []).filter((each) => each.from === from) } : [];
    });
    return { tick, from, text, readings };
  });
}

const QUESTIONS: Readonly<Record<string, string>> = {
  doing: "what I am doing",
  found: "what I have found",
  searched: "where I have searched",
  needs: "what I need",
  which: "which one is meant",
};

function placeInWords({ placement, room }: Hearsay): string {
  if (!placement) return room ? ` in ${room}` : "";
  const { relation, site, reference } = placement;
  const isFloor = site.startsWith(FLOOR_PREFIX);
  const [spot, where] = isFloor ? ["the floor", site.slice(FLOOR_PREFIX.length)] : [site, room];
  return ` ${relation === "within" ? "inside" : "on"} ${spot}${reference ? ` next to ${reference}` : ""}${where ? ` in ${where}` : ""}`;
}

/** One thing that was heard, as a short sentence from the listener's side: "Ann asks me to clean mug_1". */
export function heardInWords(heard: Hearsay, isRoom: (name: string) => boolean = () => false): string {
  const { from, kind, subject, skill, share = 1, topic = "" } = heard;
  const place = placeInWords(heard);
  const words = skill === undefined ? undefined : SKILLS.get(skill)?.words;
  const verb = skill ? (words?.verb ?? nameInWords(skill)) : isRoom(subject) ? "search" : place ? "put" : "take";
  const past = skill ? (words?.past ?? `used ${skill} on`) : place ? "put" : "has taken";
  /** A statement about nothing in particular has the speaker as its subject. */
  const about = (lead: string): string => (subject === from ? "" : ` ${lead} ${subject}`);
  switch (kind) {
    case "found":
      return place ? `${subject} is${place}` : `${from} found ${subject}`;
    case "absent":
      return `${subject} is not${place}`;
    case "searched":
      return `${from} searched ${share < 1 ? `${Math.round(share * 100)}% of ` : ""}${subject}`;
    case "claim":
      return `${from} will ${verb} ${subject}`;
    case "idle":
      return `${from} has no plans`;
    case "request":
      return `${from} asks me to ${verb} ${subject}${place}`;
    case "done":
      return `${from} ${past} ${subject}${place}`;
    case "cancel":
      return subject === from ? `${from} takes back a request` : `${from} asks me to leave ${subject}`;
    case "question":
      if (topic === "where") return `${from} asks where ${subject === from ? "something" : subject} is`;
      return `${from} asks ${topic === "done" ? `whether ${subject} is done` : (QUESTIONS[topic] ?? "something")}`;
    case "unclear":
      return `${from} asks for a ${subject.replaceAll("_", " ")}, and I cannot tell which`;
    case "agree":
      return `${from} agrees${about("to see to")}`;
    case "decline":
      return `${from} declines${about("to see to")}`;
    case "wait":
      return `${from} asks me to wait`;
    case "ready":
      return `${from} is ready`;
    case "stop":
      return `${from} is stopping`;
    case "confused":
      return `${from} did not understand`;
    default:
      return `${kind} ${subject}`;
  }
}
