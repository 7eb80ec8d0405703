// Makes a match from a client's terms. Names are looked up in what the server was started with, never used as paths.

import { createHmac } from "node:crypto";
import type { Harness } from "../../agents/harness/schema.js";
import { SHIPPED_HARNESSES, shippedHarness } from "../../agents/harness/shipped.js";
import { Match } from "../../agents/match.js";
import type { Policy } from "../../agents/policy.js";
import { checkTeam, conditionsFor, MEMBER_NAMES, type Member, member } from "../../agents/team.js";
import { familyNames, findFamily } from "../../scenarios/families.js";
import { MAX_INDEX, type Split } from "../../scenarios/family.js";
import { usesCooperation } from "../../sim/cooperation.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import type { Track } from "../../sim/observation.js";
import { type Conditions, withConditions } from "../../sim/scenario/conditions.js";
import { usesMoves } from "../../sim/scenario/moves.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { hasUnsharedSecrets } from "../../sim/scenario/secrets.js";
import { isExternal, PERSON, REMOTE, SHIPPED_NETWORKS } from "../formats/agent-names.js";
import { episodeSeed } from "../formats/run-terms.js";
import { scenarioOf, type Tasks } from "../tasks/find.js";
import { membersOf, placeholderMember } from "../team/members.js";
import type { Seat } from "../team/seat.js";
import { seatsOf } from "../team/seats.js";
import type { EpisodeSetup } from "./live-episode.js";
import type { Lineup, Menu, Terms } from "./protocol.js";
import type { SharedCounts } from "./shared-counts.js";

/** The server's own settings, used wherever a client's terms leave one out. */
export interface MatchDefaults {
  readonly tasks: Pick<Tasks, "source" | "title" | "task">;
  readonly split: Split;
  readonly track: Track;
  readonly conditions: Conditions | undefined;
  readonly seed: number;
  readonly seats: readonly Seat[];
  readonly members: readonly Member[];
  readonly isTeamGiven?: boolean;
  /** The harness for an open seat that the default team does not have. */
  readonly harness: Harness;
  /** The outline of the tasks that the server was started with. */
  readonly outline: Outline;
  /** A random key, from which the order of tasks with secrets follows. No client is sent it. */
  readonly orderKey: string;
}

/** What the tasks of one name have in common. A client needs it to size its spaces before the first episode. */
export interface Outline {
  /** Whether an agent has the low-level moves, by the task or by the server's conditions. */
  readonly hasMoves: boolean;
  readonly isCooperative: boolean;
  /** The number of agents that the tasks are meant for. */
  readonly seats: number;
}

function unknown(kind: string, name: string, known: readonly string[]): InputError {
  return new InputError(
    `This server has no ${kind} named ${quote(name)}.${suggestion(name, known)} Choose from: ${known.join(", ")}.`,
  );
}

/** A shipped network, loaded at its first decision, so that ONNX Runtime is needed only if a client asks for it. */
function shippedNetwork(name: string): [Seat, Member] {
  const seat = seatsOf({ team: [name] })[0]!;
  const decide: Policy["decide"] = async (decisions) => (await membersOf([seat]))[0]!.policy.decide(decisions);
  return [seat, { name, harness: seat.harness, policy: { needsGuidance: true, isBuiltIn: true, decide } }];
}

export class MatchFactory {
  readonly menu: Menu;
  private readonly harnesses: ReadonlyMap<string, Harness>;
  private readonly outlines = new Map<string, Outline>();
  private readonly shipped = new Map<string, [Seat, Member]>();

  constructor(
    private readonly defaults: MatchDefaults,
    private readonly counts: SharedCounts,
  ) {
    const { tasks, seats, harness } = defaults;
    const own = [harness, ...seats.filter(isExternal).map((seat) => seat.harness)];
    const all = [...SHIPPED_HARNESSES.map((name) => shippedHarness(name)!), ...own];
    this.harnesses = new Map(all.map((each) => [each.name, each]));
    const team = seats.map(({ policy }) => policy);
    const scenario = "family" in tasks.source ? tasks.source.family : tasks.title;
    this.menu = {
      scenarios: [...new Set([scenario, ...familyNames().filter((name) => findFamily(name)!.name !== scenario)])],
      agents: [...new Set([REMOTE, PERSON, ...MEMBER_NAMES, ...SHIPPED_NETWORKS, ...team])],
      harnesses: [...this.harnesses.keys()],
      usual: { scenario, team },
    };
    this.outlines.set(scenario, defaults.outline);
  }

  /** Starts a match. `team` chooses the agents from the scenario, for callers that pick seats by name. */
  start(terms: Terms, team = (_scenario: Scenario) => terms.team): Pick<EpisodeSetup, "match" | "seats"> {
    const { defaults } = this;
    const scenario = this.scenarioFor(terms, () => this.counts.add("tasks", 1));
    const names = team(scenario) ?? this.defaultTeam(scenario);
    const filled = names.map((name, seat) => this.fill(name, seat, terms.harness));
    const match = Match.start(
      scenario,
      filled.map(([, each]) => each),
      {
        seed: episodeSeed(terms.seed ?? defaults.seed, scenario, 0),
        track: terms.track ?? defaults.track,
        conditions: terms.conditions ?? defaults.conditions,
      },
    );
    return { match, seats: filled.map(([seat]) => seat) };
  }

  /** The seats of the task that these terms would open now. */
  lineup(terms: Terms): Lineup {
    const scenario = this.scenarioFor(terms, () => this.counts.get("tasks"));
    const { agents } = withConditions(scenario, this.defaults.conditions ?? {});
    return {
      seats: agents.map(({ name, body, skills }) => ({ name, body, skills })),
      agents: this.menu.agents.filter((policy) => this.canPlay(policy)),
    };
  }

  /** A family's first task stands for the rest. */
  outline(name = this.menu.usual.scenario): Outline {
    if (!this.outlines.has(name)) {
      const scenario = this.taskAt({ scenario: name }, 0);
      const hasMoves = this.defaults.conditions?.moves || usesMoves(scenario);
      this.outlines.set(name, { isCooperative: usesCooperation(scenario), hasMoves, seats: scenario.agents.length });
    }
    return this.outlines.get(name)!;
  }

  /** Unless the server was given a team, a task that needs cooperation gets `scripted` in its further seats. */
  private defaultTeam(scenario: Scenario): string[] {
    const { team } = this.menu.usual;
    const fillsAll = !this.defaults.isTeamGiven && usesCooperation(scenario);
    return scenario.agents.map((_, seat) => team[seat] ?? "scripted").slice(0, fillsAll ? undefined : team.length);
  }

  private canPlay(policy: string): boolean {
    const { track, conditions } = this.defaults;
    try {
      const team = [this.fill(policy, 0, undefined)[1]];
      checkTeam(team, track, conditionsFor(team, conditions));
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  /** The client's choice of task, or else the server's next. Tasks with secrets come in an order that no count reveals. */
  private scenarioFor(terms: Terms, next: () => number): Scenario {
    const chosen = terms.index ?? terms.seed;
    if (chosen !== undefined) return this.taskAt(terms, chosen);
    const count = next();
    const scenario = this.taskAt(terms, count);
    if (!hasUnsharedSecrets(scenario)) return scenario;
    const drawn = createHmac("sha256", this.defaults.orderKey).update(`${count}`).digest().readUInt32LE();
    return this.taskAt(terms, drawn % (MAX_INDEX + 1));
  }

  private taskAt({ scenario: name = this.menu.usual.scenario, split, index }: Terms, number: number): Scenario {
    const { tasks } = this.defaults;
    const files = "files" in tasks.source ? tasks.source.files : [];
    if (files.length > 0 && name === tasks.title) {
      if (index === undefined || index < files.length) return scenarioOf(tasks.task(number % files.length));
      throw new InputError(`index: ${quote(name)} has tasks 0 to ${files.length - 1}.`);
    }
    const family = findFamily(name);
    if (family) return family.scenario(split ?? this.defaults.split, number);
    const place = files.findIndex(({ id }) => id === name);
    if (place >= 0) return scenarioOf(tasks.task(place));
    throw unknown("scenario", name, this.menu.scenarios);
  }

  /** Fills one seat. An agent that the server was started with keeps its harness and its model. */
  private fill(policy: string, seat: number, harnessName: string | undefined): [Seat, Member] {
    const { seats, members } = this.defaults;
    if (!this.menu.agents.includes(policy)) throw unknown("agent", policy, this.menu.agents);
    const known = seats[seat]?.policy === policy ? seat : seats.findIndex((each) => each.policy === policy);
    if (isExternal({ policy })) {
      const harness = harnessName ? this.harnesses.get(harnessName) : (seats[known]?.harness ?? this.defaults.harness);
      if (!harness) throw unknown("harness", harnessName!, this.menu.harnesses);
      return [{ policy, harness }, placeholderMember({ policy, harness })];
    }
    if (known >= 0) return [seats[known]!, members[known]!];
    if (SHIPPED_NETWORKS.includes(policy)) {
      if (!this.shipped.has(policy)) this.shipped.set(policy, shippedNetwork(policy));
      return this.shipped.get(policy)!;
    }
    const builtIn = member(policy);
    return [{ policy, harness: builtIn.harness }, builtIn];
  }
}
