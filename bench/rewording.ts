// Puts a built-in agent's message into ordinary English, with only what the speaker itself knows.
import { Listener } from "../agents/talk/listener.js";
import { classInName, type Placement, type PlainStatement } from "../agents/talk/statements.js";
import { understand } from "../agents/talk/understand.js";
import { singularOf } from "../scenarios/catalogue/words.js";
import type { Observation } from "../sim/index.js";
import type { Random } from "../sim/random.js";
import { FLOOR_PREFIX } from "../sim/skills/destination.js";

/** How much a report of a find says: only the room, or the furniture too. */
export type Detail = "room" | "furniture";

const EVERYDAY_WORDS: Readonly<Record<string, string>> = {
  living_room: "lounge",
  office: "study",
  hallway: "hall",
  sofa: "couch",
  fridge: "refrigerator",
  cabinet: "cupboard",
  nightstand: "bedside table",
  counter: "countertop",
};
/** For each skill, ways to say it as a plan and as a report, with X for the things. */
const SKILL_WORDINGS: Readonly<Record<string, readonly (readonly [plan: string, report: string])[]>> = {
  Clean: [
    ["clean X", "cleaned X"],
    ["wash X", "washed X"],
  ],
  Fill: [
    ["fill X", "filled X"],
    ["fill up X", "filled X up"],
  ],
  Pour: [["empty X", "emptied X"]],
  PowerOn: [
    ["switch on X", "switched X on"],
    ["turn X on", "turned on X"],
  ],
  PowerOff: [
    ["switch off X", "switched X off"],
    ["turn X off", "turned off X"],
  ],
  Open: [["open X", "opened X"]],
};

class Wording {
  constructor(
    private readonly observation: Observation,
    private readonly random: Random,
    private readonly detail: Detail,
  ) {}

  private pick(...wordings: string[]): string {
    return this.random.pick(wordings);
  }

  /** "The mug" if the speaker knows of only one (in that room, if the room is said too), and otherwise "mug 2". */
  private noun(name: string, room?: string): string {
    const { objects, furniture, rooms } = this.observation;
    const kind = classInName(name);
    const alike = [...objects, ...furniture.filter((piece) => !room || piece.room === room), ...rooms].filter(
      (other) => other.name !== name && classInName(other.name) === kind,
    );
    if (kind === name) return `the ${singularOf(kind)}`;
    if (alike.length > 0) return name.replaceAll("_", " ");
    return `the ${this.pick(singularOf(kind), EVERYDAY_WORDS[kind] ?? singularOf(kind))}`;
  }

  private nouns(names: readonly string[]): string {
    const words = names.map((name) => this.noun(name));
    return words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");
  }

  private place({ relation, site, reference }: Placement, saidRoom?: string): string {
    if (site.startsWith(FLOOR_PREFIX)) return `on the floor in ${this.noun(site.slice(FLOOR_PREFIX.length))}`;
    const spot = `${relation === "on" ? "on" : this.pick("in", "inside")} ${this.noun(site, saidRoom)}`;
    return `${spot}${saidRoom ? ` in ${this.noun(saidRoom)}` : ""}${reference ? `, next to ${this.noun(reference)}` : ""}`;
  }

  private work(subjects: readonly string[], skill: string | undefined): string {
    if (skill) return this.random.pick(SKILL_WORDINGS[skill]!)[0].replace("X", this.nouns(subjects));
    const { rooms, furniture } = this.observation;
    const places = subjects.filter((name) => [...rooms, ...furniture].some((place) => place.name === name));
    const things = subjects.filter((name) => !places.includes(name));
    return [
      things.length > 0 && `${this.pick("get", "grab", "take care of", "fetch", "deal with")} ${this.nouns(things)}`,
      places.length > 0 && `${this.pick("search", "check", "have a look at", "go through")} ${this.nouns(places)}`,
    ]
      .filter(Boolean)
      .join(" and then ");
  }

  sentence(statement: PlainStatement): string {
    switch (statement.kind) {
      case "found": {
        const { subject, room, placement } = statement;
        const thing = this.noun(subject);
        const site = placement ?? this.siteOf(subject, room!);
        const where = this.detail === "room" || !site ? `in ${this.noun(room!)}` : this.place(site, room);
        return this.pick(
          `Found ${thing} ${where}.`,
          `${thing} is ${where}.`,
          `I spotted ${thing} ${where}!`,
          `I've just seen ${thing}, it's ${where}.`,
        );
      }
      case "searched": {
        const place = this.noun(statement.subject);
        if (statement.share < 1)
          return this.pick(`I've checked about half of ${place}.`, `I looked through part of ${place}.`);
        return this.pick(
          `I've been through ${place}.`,
          `Checked ${place} already.`,
          `I'm done searching ${place}.`,
          `${place} has been searched.`,
        );
      }
      case "claim": {
        if (statement.subjects.length === 0) return this.pick("I'll take nothing else for now.", "I'm free now.");
        const work = this.work(statement.subjects, statement.skill);
        return this.pick(`I'll ${work}.`, `I'm going to ${work} next.`, `Let me ${work}.`, `OK, I can ${work}.`);
      }
      case "request": {
        const work = this.work(statement.subjects, statement.skill);
        return this.pick(`Could you ${work}?`, `Can you ${work} please?`, `I need you to ${work}.`);
      }
      case "done": {
        const { subjects, skill, placement } = statement;
        const things = this.nouns(subjects);
        if (skill)
          return `${this.pick("I", "I've", "Just")} ${this.random.pick(SKILL_WORDINGS[skill]!)[1].replace("X", things)}.`;
        if (!placement) return this.pick(`I've got ${things}.`, `Picked up ${things}.`);
        return `${this.pick("I put", "I've placed", "Just dropped off")} ${things} ${this.place(placement)}.`;
      }
    }
  }

  /** Where the speaker saw an object, for a report that gave only a point. */
  private siteOf(name: string, room: string): Placement | undefined {
    const seen = this.observation.objects.find((sighting) => sighting.name === name);
    return seen && { relation: "on", site: seen.on ?? FLOOR_PREFIX + room };
  }
}

export function reworded(text: string, observation: Observation, random: Random, detail: Detail): string {
  const wording = new Wording(observation, random, detail);
  const statements = understand(text, new Listener()).filter(({ kind }) =>
    ["found", "searched", "claim", "request", "done"].includes(kind),
  );
  const sentences = (statements as PlainStatement[]).map((statement) => wording.sentence(statement));
  return sentences.map((sentence) => sentence[0]!.toUpperCase() + sentence.slice(1)).join(" ") || text;
}
