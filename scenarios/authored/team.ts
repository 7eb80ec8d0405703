// The agents that a file asks for: their names, skills, limits and starts, and which of them a word stands for.
import { quote } from "../../sim/errors.js";
import { Random } from "../../sim/random.js";
import type { Path } from "../../sim/scenario/problem-list.js";
import type { Room, ScenarioInput, SceneAgent } from "../../sim/scenario/schema.js";
import { type Origins, refuse } from "./faults.js";
import { Directory, keyOf, type Named } from "./names.js";
import type { Item } from "./objects.js";
import type { Authored, AuthoredAgent } from "./schema.js";
import { inRounds, type Places, type StartPlacer } from "./staging.js";

const EVERYONE = ["everyone", "all"];

/** The defaults of one kind of task. */
interface TeamRules {
  readonly bodies: readonly AuthoredAgent["body"][];
  readonly hands: number;
  readonly skills: Readonly<Record<AuthoredAgent["body"], readonly string[]>>;
  nameOf(seat: number, agents: readonly AuthoredAgent[]): string;
}

type Member = Pick<SceneAgent, "name" | "body" | "hands" | "sight" | "skills" | "strength">;

/** The skills that a file's mechanics call for. They follow from what everyone can see, and never from the goal. */
function mechanicSkills({ agents = [], doors, controls }: Authored, items: readonly Item[]): string[] {
  const hasLoad = items.some(({ isLoad }) => isLoad);
  return [
    ...(doors.length > 0 ? ["Open", "Close"] : []),
    ...(agents.some(({ territory }) => territory) ? ["Give"] : []),
    ...(hasLoad ? ["Carry"] : []),
    ...(controls.length > 0 ? ["Press"] : []),
    ...(hasLoad || controls.length > 0 ? ["Release"] : []),
  ];
}

export class Team {
  readonly members: readonly Member[];
  private readonly entries: readonly AuthoredAgent[];
  private readonly directory: Directory<Named>;

  constructor(
    private readonly task: Authored,
    rules: TeamRules,
    items: readonly Item[],
    private readonly origins: Origins,
  ) {
    this.entries = task.agents ?? rules.bodies.map((body) => ({ body, extraSkills: [], sight: "own" }));
    const added = mechanicSkills(task, items);
    this.members = this.entries.map((agent, seat) => {
      const path = ["agents", seat];
      const {
        name = rules.nameOf(seat, this.entries),
        body,
        hands = rules.hands,
        sight,
        extraSkills,
        strength,
      } = agent;
      const skills = [...new Set([...(agent.skills ?? [...rules.skills[body], ...added]), ...extraSkills])];
      skills.forEach((skill, i) => {
        origins.note([...path, "skills", i], [...path, extraSkills.includes(skill) ? "extraSkills" : "skills"]);
      });
      return { name, body, hands, sight, skills, ...(strength && { strength }) };
    });
    this.directory = new Directory(
      "agent",
      this.members.map(({ name, body }) => ({ name, class: body })),
    );
  }

  get size(): number {
    return this.members.length;
  }

  /** The agents that some words stand for, by name or body, in the order of the team. */
  find(words: readonly string[], path: Path): string[] {
    const isEveryone = words.some((word) => EVERYONE.includes(keyOf(word)) && !this.directory.has(word));
    const found = isEveryone ? this.directory.things : this.directory.find(words, path);
    return this.directory.things.filter((agent) => found.includes(agent)).map(({ name }) => name);
  }

  /** The agents that know an entry of one of the file's lists. Without `knownTo`, that is everyone. */
  knowersOf(list: readonly { knownTo?: string[] | undefined }[], key: keyof Authored, index: number): string[] {
    const { knownTo } = list[index]!;
    const path = [key, index, "knownTo"];
    if (knownTo?.length === 0)
      refuse(path, `Nobody knows this secret. Name an agent, such as ${quote(this.members[0]!.name)}.`);
    return knownTo ? this.find(knownTo, path) : this.members.map(({ name }) => name);
  }

  /** The agents, each at its start. Where the file leaves the choice, none starts in a room that is `shutOff`. */
  place(placer: StartPlacer, { rooms }: Places, shutOff: readonly string[]): ScenarioInput["agents"] {
    const instructions = this.instructions();
    return inRounds(
      this.entries,
      ({ at }) => (at ? 0 : 1),
      (entry, seat) => {
        const path = ["agents", seat];
        const member = this.members[seat]!;
        this.origins.note([...path, "position"], [...path, "at"]);
        for (const key of ["territory", "hears"]) this.origins.note([...path, key], [...path, key]);
        const territory =
          entry.territory && rooms.find(entry.territory, [...path, "territory"]).map(({ name }) => name);
        const hears = entry.hears && this.find(entry.hears, [...path, "hears"]).filter((name) => name !== member.name);
        const instruction = instructions.get(member.name);
        const starts = startingRooms(entry, placer.roomsOf(entry, path), territory, shutOff, path);
        return {
          ...member,
          ...placer.agent(entry, starts, Random.of("authored", this.task.seed, "agent", seat), path),
          ...(instruction && { instruction }),
          ...(territory && { territory }),
          ...(hears && { hears }),
        };
      },
    );
  }

  /** The instruction of each agent that has its own. */
  private instructions(): Map<string, string> {
    const { instruction } = this.task;
    // With a no-break space after the colon, YAML reads the map as one text, which would tell everyone each agent's part.
    const speaker = typeof instruction === "string" ? /^([^:]+):\u00a0/.exec(instruction)?.[1] : undefined;
    if (speaker && this.directory.has(speaker))
      refuse(["instruction"], `There is a no-break space after "${speaker}:". Type an ordinary space there.`);
    const own = new Map<string, string>();
    this.entries.forEach((entry, seat) => {
      if (entry.instruction) own.set(this.members[seat]!.name, entry.instruction);
    });
    for (const [word, text] of Object.entries(typeof instruction === "object" ? instruction : {})) {
      const path = ["instruction", word];
      for (const name of this.find([word], path)) {
        if (own.has(name)) refuse(path, `${quote(name)} has two instructions. Remove one.`);
        own.set(name, text);
      }
    }
    return own;
  }
}

function startingRooms(
  entry: AuthoredAgent,
  named: readonly Room[],
  territory: readonly string[] | undefined,
  shutOff: readonly string[],
  path: Path,
): readonly Room[] {
  // A point outside the territory is reported when the scenario is checked.
  if (entry.at) return named;
  const allowed = named.filter(({ name }) => territory?.includes(name) ?? true);
  if (allowed.length === 0)
    refuse(
      [...path, "in"],
      `${quote(named[0]!.name)} is outside this agent's territory. Start it inside, or add the room.`,
    );
  const open = allowed.filter(({ name }) => !shutOff.includes(name));
  return open.length > 0 ? open : allowed;
}
