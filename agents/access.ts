// Which rooms each agent can get to, given the territories and the doors, as far as one agent knows.

import type { ControlBrief, Cooperation, DoorBrief } from "../sim/cooperation.js";
import { minBy } from "../sim/math.js";
import { AttachedMap } from "../sim/memoise.js";
import { type DoorView, isMapUnknown, type Observation, seenRoomsIn } from "../sim/observation.js";
import { kindOf } from "../sim/skills/registry.js";
import type { Teamwork } from "./teamwork.js";

/** What passing a closed door costs, where passing an open doorway costs 1. */
const DOOR_COSTS = { hand: 3, key: 20, control: 30 } as const;

/** How a room is reached: the cost of the way, and the first closed door on it. */
interface Way {
  readonly cost: number;
  readonly door: DoorBrief | undefined;
}

/** Where an object is handed over: a room of the receiver's that the giver may enter or reach into. */
export interface Exchange {
  readonly room: string;
  readonly receiver: string;
}

const latest = new AttachedMap<Teamwork, { key: string; access: Access }>();

export class Access {
  private readonly self: string;
  private cachedWays: Map<string, Way> | undefined = undefined;
  private readonly cachedRooms = new Map<string, ReadonlySet<string>>();

  private readonly cachedLists = new Map<string, readonly string[]>();

  /** The agent's view of the rooms, reused until it enters another, sees a door change, or hears who holds what. */
  static of(observation: Observation, cooperation: Cooperation, teamwork: Teamwork): Access {
    const { self, doors = [] } = observation;
    const key =
      doors.length === 0
        ? self.room
        : [self.room, teamwork.holder, ...teamwork.links, ...doors.map(Object.values)].join();
    const last = latest.get(teamwork);
    if (last?.key === key && last.access.cooperation === cooperation) return last.access;
    const access = new Access(observation, cooperation, teamwork);
    latest.set(teamwork, { key, access });
    return access;
  }

  constructor(
    private readonly observation: Observation,
    readonly cooperation: Cooperation,
    private readonly teamwork: Teamwork,
  ) {
    this.self = observation.self.name;
  }

  doorNamed(name: string): DoorBrief | undefined {
    return this.cooperation.doors.find((door) => door.name === name);
  }

  controlNamed(name: string): ControlBrief | undefined {
    return this.cooperation.controls.find((control) => control.name === name);
  }

  /** A door as the agent last saw it. */
  viewOf({ name }: DoorBrief): DoorView {
    return this.observation.doors!.find((door) => door.name === name)!;
  }

  /** What a control works, by the briefing or by hearsay. Null if nothing, and undefined if the agent does not know. */
  targetOf({ name, target }: ControlBrief): string | null | undefined {
    return target ?? (this.cooperation.linkInformants.length > 0 ? this.teamwork.links.get(name) : null);
  }

  /** The controls known to work something, or else all that may. */
  controlsFor(target: string): ControlBrief[] {
    const { controls } = this.cooperation;
    const known = controls.filter((control) => this.targetOf(control) === target);
    return known.length > 0 ? known : controls.filter((control) => this.targetOf(control) === undefined);
  }

  skillsOf(agent: string): readonly string[] {
    const { team, teamSkills } = this.observation.briefing;
    return teamSkills[team.indexOf(agent)]!;
  }

  canMoveThings(agent: string): boolean {
    return this.skillsOf(agent).some((skill) => kindOf(skill) === "place");
  }

  isTooHeavy(mass: number | undefined, agent = this.self): boolean {
    return mass !== undefined && mass > (this.limitsOf(agent).strength ?? Infinity);
  }

  isInTerritory(room: string, agent = this.self): boolean {
    return this.limitsOf(agent).territory?.includes(room) ?? true;
  }

  /**
   * The agent that holds a door's control while another goes through. Unless someone has asked or offered, it is one that
   * could do nothing behind the door, or else the last in the team, so that agents agree on it without a word.
   */
  holderOf(door: DoorBrief): string | undefined {
    const controls = this.controlsFor(door.name);
    // Until the agent has found the control, anyone may be able to reach it.
    const isUnfound = controls.length === 0 && isMapUnknown(this.observation.briefing);
    const able = this.observation.briefing.team.filter(
      (agent) =>
        this.skillsOf(agent).includes("Press") &&
        (isUnfound || controls.some(({ room }) => this.isInTerritory(room, agent))),
    );
    const canGoThrough = (agent: string): boolean =>
      this.canMoveThings(agent) && door.rooms.every((room) => this.isInTerritory(room, agent));
    return (
      able.find((agent) => agent === this.teamwork.holder) ?? able.find((agent) => !canGoThrough(agent)) ?? able.at(-1)
    );
  }

  /** Whether an agent can get into a room, with help if a door needs it. */
  canEnter(room: string, agent = this.self): boolean {
    return agent === this.self ? this.ways.has(room) : this.roomsOf(agent).has(room);
  }

  /** The first door on the agent's way to a room that it believes to be closed. */
  doorBefore(room: string): DoorBrief | undefined {
    return this.ways.get(room)?.door;
  }

  /** Whether a room can be reached from a held door's controls only through that door. */
  isBehind(door: DoorBrief, room: string): boolean {
    const reached = new Set(this.controlsFor(door.name).map((control) => control.room));
    // An agent that has found no control takes them to be on the side where it started.
    if (reached.size === 0 && this.teamwork.firstRoom !== undefined) reached.add(this.teamwork.firstRoom);
    for (const near of reached) {
      this.observation.briefing.doorways.forEach(({ rooms }, index) => {
        if (index !== door.doorway && rooms.includes(near)) for (const next of rooms) reached.add(next);
      });
    }
    return !reached.has(room);
  }

  /** The rooms that share a doorway with this one, where the doorway has no door or one that opens by hand. */
  neighboursOf(room: string): readonly string[] {
    return this.cached(room, () => this.findNeighbours(room));
  }

  private cached(key: string, find: () => readonly string[]): readonly string[] {
    if (!this.cachedLists.has(key)) this.cachedLists.set(key, find());
    return this.cachedLists.get(key)!;
  }

  private findNeighbours(room: string): string[] {
    const { doors } = this.cooperation;
    return this.observation.briefing.doorways.flatMap(({ rooms }, index) => {
      const isBarred = doors.some(({ doorway, opensBy }) => doorway === index && opensBy !== "hand");
      return rooms.includes(room) && !isBarred ? rooms.filter((other) => other !== room) : [];
    });
  }

  /** The rooms in which one agent can leave something for another: those that they share, or else those just across the border. */
  exchangeRooms(giver: string, receiver: string): readonly string[] {
    return this.cached(`${giver},${receiver}`, () => this.findExchangeRooms(giver, receiver));
  }

  private findExchangeRooms(giver: string, receiver: string): string[] {
    const theirs = seenRoomsIn(this.observation).filter((room) => this.canEnter(room, receiver));
    const shared = theirs.filter((room) => this.canEnter(room, giver));
    if (shared.length > 0) return shared;
    return theirs.filter((room) => this.neighboursOf(room).some((other) => this.canEnter(other, giver)));
  }

  /**
   * The partners to whom the agent can pass an object on its way to one of the `finishers`, which may take several
   * handovers. Empty if there is no such chain.
   */
  receiversToward(finishers: readonly string[]): string[] {
    const { team } = this.observation.briefing;
    const reached = new Set(finishers);
    for (let next = finishers; next.length > 0; ) {
      const takers = next;
      const passes = (giver: string, receiver: string): boolean => this.exchangeRooms(giver, receiver).length > 0;
      const receivers = takers.filter((receiver) => passes(this.self, receiver));
      if (receivers.length > 0) return receivers;
      next = team.filter(
        (giver) =>
          !reached.has(giver) && this.canMoveThings(giver) && takers.some((receiver) => passes(giver, receiver)),
      );
      for (const giver of next) reached.add(giver);
    }
    return [];
  }

  private limitsOf(agent: string): Cooperation["agents"][number] {
    return this.cooperation.agents.find(({ name }) => name === agent)!;
  }

  private get ways(): ReadonlyMap<string, Way> {
    this.cachedWays ??= this.waysFrom(this.observation.self.room, this.self);
    return this.cachedWays;
  }

  /** A partner's rooms. It is taken to be on the side of its doors where the controls are, or else on the larger side. */
  private roomsOf(agent: string): ReadonlySet<string> {
    let rooms = this.cachedRooms.get(agent);
    if (!rooms) {
      const own = this.observation.rooms.map(({ name }) => name).filter((room) => this.isInTerritory(room, agent));
      const starts = this.cooperation.controls.map(({ room }) => room).filter((room) => own.includes(room));
      const parts = (starts.length > 0 ? starts.slice(0, 1) : this.cooperation.doors.length > 0 ? own : []).map(
        (start) => this.waysFrom(start, agent),
      );
      // A partial map does not show how a partner's rooms are joined.
      const isAnyRoom = isMapUnknown(this.observation.briefing) && this.limitsOf(agent).territory !== undefined;
      rooms = new Set((isAnyRoom ? undefined : minBy(parts, ({ size }) => -size)?.keys()) ?? own);
      this.cachedRooms.set(agent, rooms);
    }
    return rooms;
  }

  private canPass(door: DoorBrief, agent: string): boolean {
    const skills = this.skillsOf(agent);
    if (door.opensBy === "control") return ![undefined, agent].includes(this.holderOf(door));
    const { isOpen, isLocked } = this.viewOf(door);
    return isOpen || (skills.includes("Open") && (!isLocked || this.canMoveThings(agent)));
  }

  /** The cheapest way to each room that an agent can get to. */
  private waysFrom(start: string, agent: string): Map<string, Way> {
    const { doorways } = this.observation.briefing;
    // An agent in a border doorway may count as being in the room beyond.
    const starts = this.isInTerritory(start, agent)
      ? [start]
      : this.neighboursOf(start).filter((room) => this.isInTerritory(room, agent));
    const ways = new Map<string, Way>(starts.map((room) => [room, { cost: 0, door: undefined }]));
    for (const queue = [...starts]; queue.length > 0; ) {
      const room = queue.shift()!;
      const way = ways.get(room)!;
      doorways.forEach(({ rooms }, index) => {
        const beyond = rooms[0] === room ? rooms[1] : rooms[1] === room ? rooms[0] : undefined;
        if (beyond === undefined || !this.isInTerritory(beyond, agent)) return;
        const door = this.cooperation.doors.find(({ doorway }) => doorway === index);
        if (door && !this.canPass(door, agent)) return;
        const closed = door && !this.viewOf(door).isOpen ? door : undefined;
        const cost = way.cost + (closed ? DOOR_COSTS[closed.opensBy] : 1);
        if (cost >= (ways.get(beyond)?.cost ?? Infinity)) return;
        ways.set(beyond, { cost, door: way.door ?? closed });
        queue.push(beyond);
      });
    }
    return ways;
  }
}
