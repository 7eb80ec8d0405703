// One episode as OpenEnv sees it: every step gives commands, and gets the next observation.

import { encoderFor, featureNames } from "../../agents/facts/features.js";
import { readCommand } from "../../agents/llm/reading.js";
import type { Decision } from "../../agents/policy.js";
import { promptFor } from "../../agents/prompt/prompt.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { round } from "../../sim/math.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import type { Chair } from "../live/chair.js";
import type { Lobby } from "../live/lobby.js";
import { parseRequest } from "../live/parse.js";
import type { Ending, Terms } from "../live/protocol.js";
import type { Setup, Table } from "../live/table.js";
import { isOutside, REMOTE } from "../team/seat.js";
import { jointActionSchema, type Reset, type State, type StepResult, seatActionSchema, type View } from "./messages.js";
import { fitOptions, idleCommand } from "./options.js";

const FEATURE_STEPS = 10_000;
const USUAL_AGENTS = 2;
/** Only this many characters of a reply are read, from its start, since a model that runs on gives its command first. */
const LONGEST_REPLY = 100_000;

export interface Grounds {
  readonly lobby: Lobby;
  readonly usualTeam: readonly string[];
  setUp(terms: Terms, team: (agents: readonly string[]) => string[]): Setup;
  report(error: unknown): void;
}

function seatIn(agents: readonly string[], seat: Reset["seat"] = 0): number {
  const index = typeof seat === "number" ? seat : agents.indexOf(seat);
  if (index >= 0 && index < agents.length) return index;
  throw new InputError(`seat: Give a number from 0 to ${agents.length - 1}, or one of: ${agents.join(", ")}.`);
}

function teamFor(reset: Reset, agents: readonly string[], usualTeam: readonly string[]): string[] {
  const isJoint = reset.mode === "joint";
  const idle = (["seat", "partner"] as const).find((key) => isJoint && reset[key] !== undefined);
  if (idle) throw new InputError(`${idle}: In joint mode you play every seat. Leave this out.`);
  const { partner = usualTeam.find((policy) => !isOutside({ policy })) ?? "scripted" } = reset;
  const seat = seatIn(agents, reset.seat);
  const size = reset.agents ?? Math.max(seat + 1, Math.min(agents.length, Math.max(usualTeam.length, USUAL_AGENTS)));
  if (seat >= size) throw new InputError(`seat: A team of ${size} has no seat ${seat}. Raise agents.`);
  return Array.from({ length: size }, (_, index) => (isJoint || index === seat ? REMOTE : partner));
}

function featuresFor({ features }: Reset): readonly string[] | undefined {
  const known = featureNames();
  if (!Array.isArray(features)) return features ? known : undefined;
  const odd = features.find((name) => !known.includes(name));
  if (odd === undefined) return features;
  throw new InputError(`features: There is none named ${quote(odd)}.${suggestion(odd, known)} See /metadata.`);
}

export class Environment {
  private readonly table: Table;
  private readonly chairs: Chair[] = [];
  private readonly features: readonly string[] | undefined;
  private wake: (() => void) | undefined = undefined;
  private steps = 0;
  /** The progress that rewards have added up to. */
  private paid = 0;
  private isSpent = false;

  /** The `earlier` one is closed only once the terms have proved good. */
  constructor(
    private readonly reset: Reset,
    { lobby, setUp, usualTeam }: Grounds,
    earlier: Environment | undefined,
  ) {
    this.features = featuresFor(reset);
    let own: readonly number[] = [];
    const setup = setUp(reset, (agents) => {
      const team = teamFor(reset, agents, usualTeam);
      own = reset.mode === "joint" ? [...team.keys()] : [seatIn(agents, reset.seat)];
      return team;
    });
    earlier?.close();
    const wake = (): void => this.wake?.();
    this.table = lobby.host(setup, (table) => {
      for (const chair of table.chairs.filter(({ seat }) => own.includes(seat))) {
        chair.claim({ name: "openenv" });
        chair.attach({ onTurn: wake, onEnd: wake });
        this.chairs.push(chair);
      }
    });
  }

  get state(): State {
    const { id, match } = this.table;
    return { episode_id: this.reset.episode_id ?? id, step_count: this.steps, tick: match.episode.tick };
  }

  async begin(): Promise<StepResult> {
    return { ...(await this.next()), reward: null };
  }

  /** A step after the end changes nothing, and says again how it ended. */
  async step(action: unknown): Promise<StepResult> {
    const commands = this.commandsIn(action);
    for (const chair of this.chairs.filter(({ decision }) => decision)) {
      const decision = chair.decision!;
      const given = commands.get(chair.agent) ?? idleCommand(decision);
      const reply = given.slice(0, LONGEST_REPLY);
      if (given === idleCommand(decision) || decision.options.includes(given)) this.table.act(chair, chair.turn, given);
      else {
        const { command = given, reasoning } = readCommand({ text: reply }, decision, promptMenu(decision));
        this.table.act(chair, chair.turn, command, command === given ? undefined : { reply, reasoning });
      }
    }
    if (!this.isSpent) this.steps++;
    const next = await this.next();
    const { progress } = this.table.match.episode.result;
    const reward = progress - this.paid;
    this.paid = progress;
    return { ...next, reward };
  }

  close(): void {
    for (const chair of this.chairs) chair.leave();
    this.wake?.();
  }

  private commandsIn(action: unknown): ReadonlyMap<string, string | null> {
    const names = this.chairs.map(({ agent }) => agent);
    if (this.reset.mode !== "joint") return new Map([[names[0]!, parseRequest(seatActionSchema, action).command]]);
    const commands = new Map(Object.entries(parseRequest(jointActionSchema, action).commands));
    const odd = [...commands.keys()].find((name) => !names.includes(name));
    if (odd === undefined) return commands;
    throw new InputError(`commands: There is no agent named ${quote(odd)}. The team is ${names.join(", ")}.`);
  }

  private async next(): Promise<Omit<StepResult, "reward">> {
    if (!this.table.ending && !this.chairs.some(({ decision }) => decision)) {
      await new Promise<void>((wake) => {
        this.wake = wake;
      });
    }
    const { ending } = this.table;
    const due = this.chairs.flatMap(({ agent, decision }) =>
      decision ? [[agent, this.viewOf(decision)] as const] : [],
    );
    const team = this.chairs.map(({ agent }) => agent);
    const observation = this.reset.mode === "joint" ? { team, due: Object.fromEntries(due) } : due[0]?.[1];
    this.isSpent = ending !== undefined;
    return { observation: { ...observation, ...(ending && lastWords(ending)) }, done: this.isSpent };
  }

  private viewOf(decision: Decision): View {
    const { features, reset } = this;
    const { observation } = decision;
    const { options, omitted } = fitOptions(decision, reset.max_options);
    const prompt = reset.text === false ? undefined : promptFor(decision);
    return {
      text: prompt && [prompt.system, prompt.user].filter(Boolean).join("\n\n"),
      options,
      omitted,
      doing: observation.doing ?? undefined,
      features: features && featureRows(features, decision, options),
      raw: reset.raw ? { ...observation } : undefined,
    };
  }
}

function featureRows(names: readonly string[], decision: Decision, options: readonly string[]): number[][] {
  const all = Array.from(encoderFor(names)(decision, options), (value) => round(value, FEATURE_STEPS));
  return options.map((_, row) => all.slice(row * names.length, (row + 1) * names.length));
}

/** The options whose numbers a reply may give. */
const promptMenu = (decision: Decision): readonly string[] =>
  decision.harness.prompt.menu ? promptFor(decision).menu : [];

function lastWords({ result, interrupted }: Ending): StepResult["observation"] {
  const how = interrupted ? describeInterruption(interrupted) : `The task was ${result.success ? "" : "not "}finished.`;
  return { text: `The episode is over. ${how}`, options: [], result: { ...result }, interrupted };
}
