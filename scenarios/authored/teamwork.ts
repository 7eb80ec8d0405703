// Goals that territories, doors, weights or narrow talk rule out. It assumes the best of the agents, so what it reports is certain.
import { type Problem, quote } from "../../sim/errors.js";
import { PREDICATES } from "../../sim/goal/predicates.js";
import { listOf } from "../../sim/goal/words.js";
import { Layout } from "../../sim/house/layout.js";
import { formationFor } from "../../sim/loads/formation.js";
import { type LoadDestination, routeForLoad } from "../../sim/loads/route.js";
import { floorPoint, norm, type Point } from "../../sim/math.js";
import type { Proposition, Scenario, SceneAgent, SceneObject } from "../../sim/scenario/schema.js";
import { knowersOf } from "../../sim/scenario/secrets.js";
import { picksUp } from "../../sim/skills/declaration.js";
import { SKILLS } from "../../sim/skills/registry.js";
import { Reachability } from "../../sim/validation/stuck-doors.js";

/** The agents that can bring something about, or why there are none. */
type Doers = readonly SceneAgent[] | string;

/** Everything within `radius` of a point in a room. */
interface Area {
  readonly room: number;
  readonly point: Point;
  readonly radius: number;
}

const isFault = (doers: Doers): doers is string => typeof doers === "string";
const strengthOf = (agents: readonly SceneAgent[]): number =>
  agents.reduce((sum, { strength = Infinity }) => sum + strength, 0);
const namesOf = (agents: readonly SceneAgent[]): string =>
  listOf(
    agents.map(({ name }) => quote(name)),
    "and",
  );
const subsetsOf = <Member>(all: readonly Member[]): Member[][] =>
  all.reduce<Member[][]>((subsets, member) => subsets.flatMap((subset) => [subset, [...subset, member]]), [[]]);

/** The agents that know something, or can be told it by way of others. */
function informedBy({ agents, talk }: Scenario, knowers: readonly string[]): SceneAgent[] {
  const informed = new Set(agents.filter(({ name }) => knowers.includes(name)));
  if (talk.messages === 0 || talk.characters === 0 || talk.loss === 1) return [...informed];
  for (const { name, skills } of informed) {
    for (const other of agents)
      if (skills.includes("Talk") && (other.hears?.includes(name) ?? true)) informed.add(other);
  }
  return [...informed];
}

function whyUntold({ agents, talk }: Scenario, knowers: readonly string[]): string {
  if (talk.messages === 0 || talk.characters === 0 || talk.loss === 1)
    return 'the settings under "talk" let no message through';
  const canSpeak = agents.some(({ name, skills }) => knowers.includes(name) && skills.includes("Talk"));
  return canSpeak ? 'no chain of "hears" and Talk leads there' : "nobody who knows it has the skill Talk";
}

export class TeamworkChecker {
  private readonly access: Reachability;
  private readonly layout: Layout;

  constructor(private readonly scenario: Scenario) {
    this.access = new Reachability(scenario);
    this.layout = Layout.of(scenario.house);
  }

  /** Whether a control, or carrying together, may meet a proposition without its usual skills. */
  hasOtherMeans({ predicate, objects }: Proposition): boolean {
    if (PREDICATES.get(predicate)!.state) return objects.some((name) => this.pressersFor(name, predicate).length > 0);
    return this.withSkill(["Carry"]).length > 0;
  }

  /** Why the team cannot meet a proposition, if that is certain. One of `skills` finishes the work. */
  faultOf(index: number, skills: readonly string[]): string | undefined {
    const { scenario } = this;
    const proposition = scenario.goal.propositions[index]!;
    const { objects, number, groups = [], predicate } = proposition;
    const able = this.withSkill(skills);
    const each = objects.map((name) =>
      PREDICATES.get(predicate)!.state ? this.changers(name, predicate, able) : this.movers(name, proposition, able),
    );
    if (groups.length === 0 && each.filter((doers) => !isFault(doers)).length < number) return each.find(isFault);

    const knowers = knowersOf(scenario, { proposition: index });
    const doers = [...new Set(groups.length > 0 ? able : each.flatMap((found) => (isFault(found) ? [] : found)))];
    if (!knowers || informedBy(scenario, knowers).some((agent) => doers.includes(agent))) return undefined;
    return `It is a secret that cannot reach ${namesOf(doers)}, who could do it: ${whyUntold(scenario, knowers)}.`;
  }

  private withSkill(skills: readonly string[]): SceneAgent[] {
    return this.scenario.agents.filter((agent) => skills.some((skill) => agent.skills.includes(skill)));
  }

  private objectNamed(name: string): SceneObject | undefined {
    return this.scenario.objects.find((object) => object.name === name);
  }

  private areaOf(name: string): Area {
    const { plan, furnitureIndex, house } = this.layout;
    const object = this.objectNamed(name);
    const piece = house.furniture[furnitureIndex.get(object?.within ?? name) ?? -1];
    const thing = piece ?? object;
    if (!thing) return { room: plan.indexOf(name)!, point: [0, 0], radius: Infinity };
    const point = floorPoint(thing.position);
    const room = piece ? plan.indexOf(piece.room)! : plan.roomAt(...point);
    return { room, point, radius: norm(thing.size[0], thing.size[2]) / 2 };
  }

  private reaching(agents: readonly SceneAgent[], { room, point, radius }: Area): SceneAgent[] {
    return agents.filter((agent) => this.access.canReach(agent, room, point, radius));
  }

  private outOfBounds(name: string, agents: readonly SceneAgent[]): string {
    const { name: room } = this.layout.house.rooms[this.areaOf(name).room]!;
    const reason = this.access.explain(agents, room);
    return `${quote(name)} is ${room === name ? reason.slice(reason.indexOf(", ") + 2) : reason}.`;
  }

  private pressersFor(name: string, predicate: string): SceneAgent[] {
    if (PREDICATES.get(predicate)!.state !== "is_powered_on") return [];
    return (this.scenario.controls ?? []).flatMap(({ target, room, position }) =>
      target === name
        ? this.reaching(this.withSkill(["Press"]), {
            room: this.layout.plan.indexOf(room)!,
            point: position,
            radius: 0,
          })
        : [],
    );
  }

  /** The agents that can lift an object alone. */
  private lifters({ mass }: SceneObject): SceneAgent[] {
    return this.scenario.agents.filter(
      ({ skills, strength = Infinity }) => strength >= mass && skills.some((skill) => picksUp(SKILLS.get(skill))),
    );
  }

  /** Those of `agents` that can reach a room which one of `others` may enter. */
  private meeting(agents: readonly SceneAgent[], others: readonly SceneAgent[]): SceneAgent[] {
    const rooms = new Set(others.flatMap((other) => [...this.access.roomsOf(other)]));
    return agents.filter((agent) => [...rooms].some((room) => this.access.canReach(agent, room, [0, 0], Infinity)));
  }

  /** The agents that can come to hold an object, by fetching it or by being passed it. */
  private holders(object: SceneObject): SceneAgent[] {
    const lifters = this.lifters(object);
    const holders = new Set(this.reaching(lifters, this.areaOf(object.name)));
    const takers = this.withSkill(["Give"]).length > 0 ? this.scenario.agents : lifters;
    for (const holder of holders) for (const next of this.meeting(takers, [holder])) holders.add(next);
    return [...holders];
  }

  private changers(name: string, predicate: string, able: readonly SceneAgent[]): Doers {
    const object = this.objectNamed(name);
    const doers = [
      ...this.pressersFor(name, predicate),
      ...this.reaching(able, this.areaOf(name)),
      ...(object ? this.meeting(able, [...this.holders(object), ...this.withSkill(["Carry"])]) : []),
    ];
    return doers.length > 0 ? doers : this.outOfBounds(name, able);
  }

  private movers(name: string, proposition: Proposition, able: readonly SceneAgent[]): Doers {
    const { predicate, targets } = proposition;
    const object = this.objectNamed(name);
    // Of two things that must be near each other, either can be moved, and a receptacle can be fetched.
    if (!object || targets.some((target) => this.objectNamed(target))) return [...able, ...this.withSkill(["Carry"])];
    const isTooHeavy = this.scenario.agents.some(({ strength = Infinity }) => strength < object.mass);
    const together = isTooHeavy ? this.bearers(object, proposition) : "";
    if (!isFault(together)) return [...together, ...able];
    if (isTooHeavy && this.lifters(object).length === 0) return together;
    const holders = this.holders(object);
    if (holders.length === 0) return this.outOfBounds(name, this.lifters(object));
    const placers = holders.filter((agent) => able.includes(agent));
    if (targets.length === 0) return placers.length > 0 ? placers : able;
    const slack = predicate === "is_next_to" ? (proposition.threshold ?? PREDICATES.get(predicate)!.threshold!) : 0;
    const doers = targets.flatMap((target) => {
      const area = this.areaOf(target);
      return this.reaching(placers, { ...area, radius: area.radius + slack });
    });
    if (doers.length > 0) return doers;
    if (targets.every((target) => this.reaching(able, this.areaOf(target)).length === 0))
      return this.outOfBounds(targets[0]!, able);
    return `Only ${namesOf(holders)} can get ${quote(name)}, and cannot pass it to anyone who can put it there. Let the territories meet.`;
  }

  private bearers(load: SceneObject, { predicate, targets }: Proposition): Doers {
    const { name, mass } = load;
    const carriers = this.withSkill(["Carry"]);
    const strongest = Math.max(...this.scenario.agents.map(({ strength = Infinity }) => strength));
    const weight = `${quote(name)} cannot be lifted: it weighs ${mass} kg`;
    if (strengthOf(this.scenario.agents) < mass) {
      const limit =
        this.scenario.agents.length > 1
          ? `the whole team can lift ${strengthOf(this.scenario.agents)}`
          : `the only agent can lift ${strongest}`;
      return `${weight}, and ${limit} kg. Add an agent, or raise a "strength".`;
    }
    if (strengthOf(carriers) < mass)
      return `${weight}, and the agents with the skill Carry can lift ${strengthOf(carriers)} kg. Give it to more of them.`;
    if (predicate === "is_on_top" || predicate === "is_inside")
      return `${quote(name)} takes several agents, who can only set it on the floor. Ask for "in" a room, or "nextTo" furniture.`;
    if (targets.length === 0) return carriers;
    const teams = subsetsOf(carriers).filter((team) => strengthOf(team) >= mass);
    const team = teams.find((each) => targets.some((target) => this.hasWay(load, target, each)));
    if (team) return carriers;
    const where = listOf(
      targets.map((target) => quote(target)),
      "or",
    );
    const limits =
      carriers.some(({ territory }) => territory) || this.scenario.doors
        ? ", within their territories and past the doors that they can open,"
        : "";
    return `${quote(name)} and its bearers have no way to ${where}${limits} that ends where it can stand. Make it smaller, or change the place or the house.`;
  }

  private hasWay(load: SceneObject, target: string, bearers: readonly SceneAgent[]): boolean {
    const { layout, access, scenario } = this;
    const furniture = layout.furnitureIndex.get(target);
    const destination: LoadDestination =
      furniture === undefined ? { room: layout.plan.indexOf(target)! } : { furniture };
    const own = bearers.map((bearer) => access.roomsOf(bearer));
    const rooms = [...layout.house.rooms.keys()].filter((room) => own.every((each) => each.has(room)));
    // A bearer has no hand free to hold a control.
    const closedDoorways = (scenario.doors ?? [])
      .filter(
        (door) =>
          door.opensBy === "control" && (access.openers.get(door) ?? []).every((opener) => bearers.includes(opener)),
      )
      .map(({ doorway }) => doorway);
    const start = { x: load.position[0], z: load.position[2], yaw: load.yaw };
    return (
      routeForLoad(layout, formationFor(load, scenario.agents), start, destination, { rooms, closedDoorways }) !==
      undefined
    );
  }
}

/** Warns of a secret place or link that cannot get to anyone who could use it. Agents can still find it out by trying. */
export function unusedKnowledge(scenario: Scenario): Problem[] {
  return (scenario.secrets ?? []).flatMap(({ knownTo, places, controls }, index) => {
    const canUse = ({ skills }: SceneAgent): boolean =>
      controls ? skills.includes("Press") : skills.some((skill) => picksUp(SKILLS.get(skill)) || skill === "Carry");
    const users = scenario.agents.filter(canUse);
    if (!(places ?? controls) || users.length === 0 || informedBy(scenario, knownTo).some(canUse)) return [];
    const message = `This secret cannot reach ${namesOf(users)}, who could use it: ${whyUntold(scenario, knownTo)}.`;
    return { path: ["secrets", index, "knownTo"], message };
  });
}
