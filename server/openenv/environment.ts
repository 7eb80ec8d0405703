// One episode as OpenEnv sees it: every step gives commands, and gets the next observation.

import QuickLRU from "quick-lru";
import { defaultFeatures, encoderFor, featureNames } from "../../agents/features/encoder.js";
import type { SentMessage } from "../../agents/llm/model.js";
import { readCommand } from "../../agents/llm/reading.js";
import type { Decision } from "../../agents/policy.js";
import { promptFor } from "../../agents/prompt/prompt.js";
import { loadedVision, loadVision } from "../../agents/vision/load.js";
import { usesCooperation } from "../../sim/cooperation.js";
import { InputError, quote, suggestion } from "../../sim/errors.js";
import { round } from "../../sim/math.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import type { Scenario } from "../../sim/scenario/schema.js";
import { hasUnsharedSecrets } from "../../sim/scenario/secrets.js";
import { isExternal, REMOTE } from "../formats/agent-names.js";
import type { EpisodeSetup, LiveEpisode } from "../live/live-episode.js";
import type { Lobby } from "../live/lobby.js";
import type { Outline } from "../live/match-factory.js";
import type { Ending, Terms } from "../live/protocol.js";
import type { RemoteSeat } from "../live/remote-seat.js";
import { pictureToSend, type SentPicture, settingsFor } from "../live/sent-picture.js";
import { mapOf } from "./map.js";
import type { Reset, State, StepResult, View } from "./messages.js";
import { ModelSeat } from "./model-seat.js";
import { fitOptions, idleCommand } from "./options.js";

/** Features are rounded to a whole number of steps, with this many in a unit. */
export const FEATURE_STEPS = 10_000;
const DEFAULT_AGENTS = 2;
/** Only this many characters of a reply are read, from its start, since a model that runs on gives its command first. */
const MAX_REPLY_LENGTH = 100_000;

/** A command for the one seat or, in joint mode, for each agent by name. Null waits or carries on. */
export type Action = string | Readonly<Record<string, string | null>>;

type Encoder = ReturnType<typeof encoderFor>;

export interface EnvironmentHost {
  readonly lobby: Lobby;
  readonly defaultTeam: readonly string[];
  setUp(terms: Terms, team: (scenario: Scenario) => string[]): EpisodeSetup;
  outline(scenario: string | undefined): Outline;
  report(error: unknown): void;
}

function seatIn(scenario: Scenario, seat: Reset["seat"] = 0): number {
  const agents = scenario.agents.map(({ name }) => name);
  const index = typeof seat === "number" ? seat : agents.indexOf(seat);
  if (index >= 0 && index < agents.length) return index;
  throw new InputError(`seat: Give a number from 0 to ${agents.length - 1}, or one of: ${agents.join(", ")}.`);
}

function teamFor(reset: Reset, scenario: Scenario, defaultTeam: readonly string[]): string[] {
  const { agents } = scenario;
  const isJoint = reset.mode === "joint";
  const unused = (["seat", "partner"] as const).find((key) => isJoint && reset[key] !== undefined);
  if (unused) throw new InputError(`${unused}: In joint mode you play every seat. Leave this out.`);
  const { partner = defaultTeam.find((policy) => !isExternal({ policy })) ?? "scripted" } = reset;
  const seat = seatIn(scenario, reset.seat);
  const wanted = usesCooperation(scenario) ? agents.length : Math.max(defaultTeam.length, DEFAULT_AGENTS);
  const size = reset.agents ?? Math.max(seat + 1, Math.min(agents.length, wanted));
  if (seat >= size) throw new InputError(`seat: A team of ${size} has no seat ${seat}. Raise agents.`);
  return Array.from({ length: size }, (_, index) => (isJoint || index === seat ? REMOTE : partner));
}

/** The encoders of recent lists of features, since each reset names them again. */
const encoders = new QuickLRU<string, Encoder>({ maxSize: 16 });

const featuresOf = ({ isCooperative, hasMoves }: Outline, { moves = false }: Reset["conditions"] = {}): string[] =>
  defaultFeatures(isCooperative, hasMoves || moves);

function encoderOf(
  { features, scenario, conditions }: Reset,
  outline: EnvironmentHost["outline"],
): Encoder | undefined {
  if (!features) return undefined;
  const names = features === true ? featuresOf(outline(scenario), conditions) : features;
  const key = JSON.stringify(names);
  if (encoders.has(key)) return encoders.get(key);
  const known = featureNames();
  const unknownName = names.find((name) => !known.includes(name));
  if (unknownName !== undefined) {
    throw new InputError(
      `features: There is none named ${quote(unknownName)}.${suggestion(unknownName, known)} See /metadata.`,
    );
  }
  encoders.set(key, encoderFor(names));
  return encoders.get(key);
}

/** The one place where rewards and observations are made, for JSON and binary replies and on every thread. */
export class Environment {
  private readonly live: LiveEpisode;
  private readonly remoteSeats: RemoteSeat[] = [];
  /** With `chat`, one for each of the remote seats. */
  private readonly modelSeats: readonly ModelSeat[];
  private readonly encode: Encoder | undefined;
  private wake: (() => void) | undefined = undefined;
  private steps = 0;
  /** The sum of the rewards given so far, which equals the progress when the last one was paid. */
  private rewardSoFar = 0;
  /** Set in a task with secrets: a seat that was paid at once for the right answer could try them all. */
  private paysAtEnd = false;
  private isDone = false;
  private isClosed = false;

  /** Starts an episode. The `earlier` environment is closed only once the new terms have proved valid. */
  constructor(
    private readonly reset: Reset,
    { lobby, setUp, defaultTeam, outline }: EnvironmentHost,
    earlier: Environment | undefined,
  ) {
    this.encode = encoderOf(reset, outline);
    let own: readonly number[] = [];
    const setup = setUp(reset, (scenario) => {
      const team = teamFor(reset, scenario, defaultTeam);
      own = reset.mode === "joint" ? [...team.keys()] : [seatIn(scenario, reset.seat)];
      // This is the task before its conditions, so that a control that shares the secrets is paid in the same way.
      this.paysAtEnd = hasUnsharedSecrets(scenario);
      return team;
    });
    if (reset.chat && own.some((seat) => setup.seats[seat]!.harness.prompt.toolCalls)) {
      throw new InputError("harness: With chat, replies are text. Choose a harness without native tool calls.");
    }
    earlier?.close();
    const wake = (): void => this.wake?.();
    this.live = lobby.host(setup, (live) => {
      for (const remoteSeat of live.remoteSeats.filter(({ seat }) => own.includes(seat))) {
        remoteSeat.claim({ name: "openenv" });
        remoteSeat.attach({ onTurn: wake, onEnd: wake });
        this.remoteSeats.push(remoteSeat);
      }
    });
    this.modelSeats = reset.chat ? this.remoteSeats.map((remoteSeat) => new ModelSeat(this.live, remoteSeat)) : [];
  }

  state(withMap: boolean): State {
    const { id, match } = this.live;
    const map = withMap ? mapOf(match.episode, this.team) : undefined;
    return { episode_id: this.reset.episode_id ?? id, step_count: this.steps, tick: match.episode.tick, map };
  }

  async begin(): Promise<StepResult> {
    if (this.reset.camera) await loadVision();
    return { observation: await this.next(), reward: null, done: this.isDone };
  }

  /** Applies an action. A step after the episode's end changes nothing, and repeats the final observation. */
  async step(action: Action): Promise<StepResult> {
    const commands = this.commandsIn(action);
    for (const [index, remoteSeat] of this.remoteSeats.entries()) {
      const { decision } = remoteSeat;
      if (!decision) continue;
      const given = commands.get(remoteSeat.agent) ?? idleCommand(decision);
      const reply = given.slice(0, MAX_REPLY_LENGTH);
      if (this.reset.chat) this.modelSeats[index]!.reply(reply);
      else if (given === idleCommand(decision) || decision.options.includes(given))
        this.live.act(remoteSeat, remoteSeat.turn, given);
      else {
        const { command = given, reasoning } = readCommand({ text: reply }, decision, promptMenu(decision));
        this.live.act(remoteSeat, remoteSeat.turn, command, command === given ? undefined : { reply, reasoning });
      }
    }
    if (!this.isDone) this.steps++;
    const observation = await this.next();
    const progress = this.paysAtEnd && !this.isDone ? 0 : this.live.match.episode.progress;
    const reward = progress - this.rewardSoFar;
    this.rewardSoFar = progress;
    return { observation, reward, done: this.isDone };
  }

  close(): void {
    this.isClosed = true;
    for (const remoteSeat of this.remoteSeats) remoteSeat.leave();
    this.wake?.();
  }

  private get team(): string[] {
    return this.remoteSeats.map(({ agent }) => agent);
  }

  private commandsIn(action: Action): ReadonlyMap<string, string | null> {
    const names = this.team;
    if (typeof action === "string") return new Map([[names[0]!, action]]);
    const commands = new Map(Object.entries(action));
    const unknownName = [...commands.keys()].find((name) => !names.includes(name));
    if (unknownName === undefined) return commands;
    throw new InputError(`commands: There is no agent named ${quote(unknownName)}. The team is ${names.join(", ")}.`);
  }

  private async turnOrEnd(): Promise<void> {
    if (this.live.ending || this.remoteSeats.some(({ decision }) => decision)) return;
    await new Promise<void>((wake) => {
      this.wake = wake;
    });
  }

  /** Plays on until a harness needs its model, since it answers some turns itself. */
  private async requestOrEnd(): Promise<void> {
    do {
      await this.turnOrEnd();
      await Promise.all(this.modelSeats.map((seat) => seat.advance()));
    } while (!this.live.ending && !this.isClosed && !this.modelSeats.some(({ messages }) => messages));
  }

  private async next(): Promise<StepResult["observation"]> {
    await (this.reset.chat ? this.requestOrEnd() : this.turnOrEnd());
    const { ending } = this.live;
    const due: [string, View][] = [];
    this.remoteSeats.forEach(({ agent, decision }, index) => {
      const messages = this.modelSeats[index]?.messages;
      if (decision && (messages || !this.reset.chat)) due.push([agent, this.viewOf(decision, messages)]);
    });
    const observation = this.reset.mode === "joint" ? { team: this.team, due: Object.fromEntries(due) } : due[0]?.[1];
    this.isDone = ending !== undefined;
    return ending ? Object.assign(observation ?? {}, finalObservation(ending)) : (observation ?? {});
  }

  private pictureOf({ observation: { briefing, self } }: Decision): SentPicture | undefined {
    const { camera } = this.reset;
    if (!camera) return undefined;
    const picture = loadedVision()!.cameraWith(settingsFor(camera, briefing)).view(this.live.match.episode, self.name);
    return pictureToSend(picture, camera.images);
  }

  private viewOf(decision: Decision, messages: readonly SentMessage[] | undefined): View {
    const { encode, reset } = this;
    const { observation } = decision;
    const { options, omitted } = fitOptions(decision, reset.max_options);
    const prompt = reset.text === false || messages ? undefined : promptFor(decision);
    return {
      text: prompt && [prompt.system, prompt.user].filter(Boolean).join("\n\n"),
      image: prompt?.image,
      picture: this.pictureOf(decision),
      messages,
      options,
      omitted,
      doing: observation.doing ?? undefined,
      features: encode && rounded(encode(decision, options)),
      raw: reset.raw ? { ...observation } : undefined,
    };
  }
}

/** Rounds the features in place. */
function rounded(features: Float32Array): Float32Array {
  for (let i = 0; i < features.length; i++) {
    const value = features[i]!;
    // Most features are flags. Adding 0 turns −0 into 0.
    features[i] = value === (value | 0) ? value + 0 : round(value, FEATURE_STEPS);
  }
  return features;
}

/** The numbered options that the prompt showed, to which a reply may refer by number. */
const promptMenu = (decision: Decision): readonly string[] =>
  decision.harness.prompt.menu ? promptFor(decision).menu : [];

function finalObservation({ result, interrupted }: Ending): StepResult["observation"] {
  const how = interrupted ? describeInterruption(interrupted) : `The task was ${result.success ? "" : "not "}finished.`;
  return { text: `The episode is over. ${how}`, options: [], result: { ...result }, interrupted };
}
