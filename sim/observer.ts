import { cooperationFor, usesCooperation } from "./cooperation.js";
import { briefFor, briefOf } from "./goal/brief.js";
import { HIGHEST_SURFACE } from "./house/spots.js";
import { mapBriefing } from "./map-briefing.js";
import { round, wrapAngle } from "./math.js";
import {
  type AgentView,
  type Briefing,
  type KnownFurniture,
  type Message,
  type Observation,
  type Sighting,
  type Track,
  UNSEEN_ROOM,
} from "./observation.js";
import type { Room } from "./scenario/schema.js";
import { hasSecrets, instructionOf } from "./scenario/secrets.js";
import { seenShare } from "./sight/coverage.js";
import { OptionLister } from "./skills/option-lister.js";
import { withRules } from "./skills/rules.js";
import { talkLeftOf } from "./skills/talk-budget.js";
import { knownLayoutOf, knownPlanOf } from "./world/known-house.js";
import { type AgentKnowledge, type AgentState, type MapKnowledge, NONE } from "./world/state.js";
import type { World } from "./world/world.js";

/** Caches byName's results, since all episodes in one house share its list of furniture. */
const orders = new WeakMap<object, readonly number[]>();

/** The items' indices in order of name. The scenario's own order could reveal, say, which objects the goal wants. */
function byName(items: readonly { name: string }[]): readonly number[] {
  let order = orders.get(items);
  if (!order) {
    const names = Array.from(items, ({ name }) => name);
    order = names.map((_, index) => index).sort((a, b) => (names[a]! < names[b]! ? -1 : 1));
    orders.set(items, order);
  }
  return order;
}

function copyOf(sighting: Sighting): Sighting {
  const { position, states } = sighting;
  return { ...sighting, position: [position[0], position[1], position[2]], states: states && { ...states } };
}

type Lists = Pick<Observation, "objects" | "furniture"> & Pick<AgentKnowledge, "version" | "furnitureVersion">;

/** Builds observations. It is an agent's only view of the world, and reads only that agent's knowledge. */
export class Observer {
  private readonly briefings: readonly Briefing[];
  private readonly mapBriefings: { version: number; briefing: Briefing }[] = [];
  /** Each agent's lists of objects and furniture, reused until its knowledge changes. */
  private readonly lists: Lists[] = [];
  /** Each agent's copy of each sighting. Agents get copies because skills and the replay rely on the originals. */
  private readonly copies: ({ original: Sighting; copy: Sighting } | undefined)[][];
  private readonly listers: readonly OptionLister[];
  private readonly rooms: readonly Room[];
  /** Each agent's copy of each piece of furniture, with the states that the copy was built from. */
  private readonly pieces: ({ states: unknown; copy: KnownFurniture } | undefined)[][] = [];
  private readonly objectOrder: readonly number[];
  private readonly furnitureOrder: readonly number[];

  constructor(
    private readonly world: World,
    private readonly track: Track,
  ) {
    const { scenario, layout } = world;
    const { agents, limits, costs, senses } = scenario;
    const { rooms, doorways } = layout.house;
    const team = agents.map(({ name }) => name);
    const teamSkills = agents.map(({ skills }) => skills);
    // Agents that know the same goal share one brief, and so whatever is cached for it.
    const sharedGoal = track === "guided" && !hasSecrets(scenario) ? briefOf(scenario) : undefined;
    this.briefings = agents.map((agent) => ({
      instruction: withRules(instructionOf(scenario, agent), scenario),
      team,
      skills: [...agent.skills],
      teamSkills,
      rooms,
      doorways,
      limits,
      costs,
      senses,
      ...(scenario.talk.scrambled && { isTalkScrambled: true }),
      ...(usesCooperation(scenario) && { cooperation: cooperationFor(scenario, agent.name) }),
      ...(track === "guided" && { goal: sharedGoal ?? briefFor(scenario, agent.name) }),
    }));
    this.copies = team.map(() => Array.from(scenario.objects, () => undefined));
    this.listers = this.briefings.map(({ skills }) => new OptionLister(skills));
    this.rooms = [...rooms];
    this.objectOrder = byName(scenario.objects);
    this.furnitureOrder = byName(scenario.house.furniture);
  }

  observe(agent: AgentState): Observation {
    const { state } = this.world;
    const { knowledge } = agent;
    const { objects, furniture } = this.listsOf(agent);
    const briefing = knowledge.map ? this.mapBriefingOf(agent, knowledge.map) : this.briefings[agent.index]!;
    const messages: Message[] = [];
    for (const { tick, from, text } of agent.inbox) messages.push({ tick, from, text });
    const partners: AgentView[] = [];
    for (const index of knowledge.partnersInSight) partners.push(this.viewOf(state.agents[index]!, agent));
    const observation: { -readonly [Key in keyof Observation]: Observation[Key] } = {
      tick: state.tick,
      briefing,
      wake: agent.wake.slice(),
      self: this.viewOf(agent, agent),
      doing: agent.activity?.command ?? null,
      result: agent.result,
      messages,
      partners,
      objects,
      furniture,
      rooms: knowledge.map ? this.mappedRoomsOf(agent, briefing) : this.roomsOf(agent),
    };
    const talkLeft = talkLeftOf(this.world.scenario, agent);
    if (talkLeft) observation.talkLeft = talkLeft;
    // With the map unknown, the briefing lists only the doors that the agent has found.
    if (briefing.cooperation?.doors.length) {
      observation.doors = briefing.cooperation.doors.map(({ name }) => ({
        ...knowledge.doors.find((door) => door.name === name)!,
      }));
    }
    if (this.track === "guided") observation.options = this.listers[agent.index]!.optionsFor(observation);
    return observation;
  }

  private roomsOf(agent: AgentState): Observation["rooms"] {
    const rooms: Observation["rooms"][number][] = [];
    for (let room = 0; room < this.rooms.length; room++) {
      const { name, type } = this.rooms[room]!;
      const seen = round(seenShare(this.world, agent, room), 100);
      rooms.push({ name, type, seen, searches: agent.knowledge.searches[room]! });
    }
    return rooms;
  }

  private mapBriefingOf({ index }: AgentState, map: MapKnowledge): Briefing {
    if (this.mapBriefings[index]?.version !== map.version) {
      const briefing = mapBriefing(this.world.scenario, this.briefings[index]!, map, knownPlanOf(this.world, map));
      this.mapBriefings[index] = { version: map.version, briefing };
    }
    return this.mapBriefings[index].briefing;
  }

  private mappedRoomsOf({ knowledge }: AgentState, briefing: Briefing): Observation["rooms"] {
    return briefing.rooms.map(({ name, type }) => {
      const room = type === UNSEEN_ROOM ? NONE : this.world.layout.plan.indexOf(name)!;
      return {
        name,
        type,
        seen: round(knowledge.map!.shares[room] ?? 0, 100),
        searches: knowledge.searches[room] ?? 0,
      };
    });
  }

  /** The room that an agent is in. Between two looks it may be one that is not yet on the viewer's map. */
  private roomOf({ x, z }: AgentState, viewer: AgentState): string {
    const room = this.world.layout.plan.roomAt(x, z);
    if (viewer.knowledge.map?.rooms[room] !== 0) return this.world.roomName(room);
    const { plan } = knownLayoutOf(this.world, viewer);
    return plan.rooms[plan.roomAt(x, z)]!.name;
  }

  private viewOf(agent: AgentState, viewer: AgentState): AgentView {
    const { world } = this;
    const hands: (string | null)[] = [];
    for (const held of agent.hands) hands.push(held === NONE ? null : world.objectName(world.state.objects[held]!));
    return {
      name: world.agentName(agent),
      position: [round(agent.x), round(agent.z)],
      heading: round(wrapAngle(agent.heading), 10),
      room: this.roomOf(agent, viewer),
      hands,
      ...(agent.pressing !== NONE &&
        viewer.knowledge.map?.controls[agent.pressing] !== 0 && {
          pressing: world.scenario.controls![agent.pressing]!.name,
        }),
      ...(agent.bearing !== NONE && { bearing: world.objectName(world.state.objects[agent.bearing]!) }),
    };
  }

  private listsOf({ index, knowledge }: AgentState): Lists {
    const last = this.lists[index];
    if (last?.version === knowledge.version) return last;
    const { version, furnitureVersion, sightings } = knowledge;
    const furniture = last?.furnitureVersion === furnitureVersion ? last.furniture : this.furnitureOf(index, knowledge);
    const objects: Sighting[] = [];
    const copies = this.copies[index]!;
    for (const object of this.objectOrder) {
      const sighting = sightings[object];
      if (!sighting) continue;
      if (copies[object]?.original !== sighting) copies[object] = { original: sighting, copy: copyOf(sighting) };
      objects.push(copies[object].copy);
    }
    this.lists[index] = { version, furnitureVersion, objects, furniture };
    return this.lists[index];
  }

  private furnitureOf(agent: number, knowledge: AgentKnowledge): KnownFurniture[] {
    this.pieces[agent] ??= Array.from(this.furnitureOrder, () => undefined);
    const pieces = this.pieces[agent];
    const furniture: KnownFurniture[] = [];
    for (const index of this.furnitureOrder) {
      if (!knowledge.furniture[index]) continue;
      const states = knowledge.furnitureStates[index];
      let piece = pieces[index];
      if (!piece || piece.states !== states) piece = pieces[index] = { states, copy: this.piece(index, knowledge) };
      furniture.push(piece.copy);
    }
    return furniture;
  }

  private piece(index: number, { furnitureStates }: AgentKnowledge): KnownFurniture {
    const { scenario, layout, dropOff } = this.world;
    const {
      name,
      class: kind,
      room,
      position,
      size,
      solid,
      opens = false,
      faucet = false,
    } = scenario.house.furniture[index]!;
    const isSurface = solid && layout.furniture[index]!.top <= HIGHEST_SURFACE;
    const isDropOff = index === dropOff?.furniture;
    const states = furnitureStates[index] ? { ...furnitureStates[index] } : undefined;
    return { name, class: kind, room, position, size, isDropOff, isSurface, opens, faucet, states };
  }
}
