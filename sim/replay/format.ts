import { z } from "zod";
import { cameraSettingsSchema } from "../camera-settings.js";
import { InvalidDocument, parseWith } from "../errors.js";
import type { EpisodeEvent } from "../events.js";
import type { GoalFailure } from "../goal/explain.js";
import { TRACKS } from "../observation.js";
import { conditionsSchema } from "../scenario/conditions.js";
import { COLOURS, type Scenario } from "../scenario/schema.js";
import { SKILL_KINDS } from "../skills/declaration.js";
import { checkFormat, parseRecordedScenario } from "../validation/define.js";
import { upgradeFailures } from "./upgrade-failures.js";

export const REPLAY_FORMAT = "cohabit-replay";
export const REPLAY_VERSION = 1;
/**
 * The simulator's version, which goes up when the same commands would give a different episode. A replay from another
 * version can be watched, but not verified.
 */
export const ENGINE_VERSION = 1;

/** Numbers in a row of an agent's track (tick, x, z, heading) and of an object's (tick, position, rotation). */
export const AGENT_ROW = 4;
export const OBJECT_ROW = 8;

export function rowsOf(track: readonly number[], width: number): { tick: number; pose: number[] }[] {
  return Array.from({ length: track.length / width }, (_, row) => ({
    tick: track[row * width]!,
    pose: track.slice(row * width + 1, (row + 1) * width),
  }));
}

const tick = z.int().min(0).max(1_000_000);
const text = z.string();
const endReason = z.enum(["success", "deadline", "agents_done", "cut_off"]);
const states = z.record(text, z.boolean()).readonly();
const vector = z.tuple([z.number(), z.number(), z.number()]).readonly();
const rect = z.tuple([z.number(), z.number(), z.number(), z.number()]).readonly();
const rows = (width: number): z.ZodType<number[]> =>
  z.array(z.number()).refine((values) => values.length % width === 0, `A track has ${width} numbers to a row.`);

const event: z.ZodType<EpisodeEvent> = z.discriminatedUnion("type", [
  z.object({
    tick,
    type: z.literal("result"),
    agent: text,
    command: text,
    since: tick,
    status: z.enum(["done", "refused", "failed", "interrupted"]),
    code: text,
    feedback: text,
  }),
  z.object({ tick, type: z.literal("message"), agent: text, text, heardBy: z.array(text), said: text.optional() }),
  z.object({ tick, type: z.literal("pick_up"), agent: text, object: text, hand: z.int() }),
  z.object({ tick, type: z.literal("put_in"), agent: text, object: text, container: text }),
  z.object({ tick, type: z.literal("put_down"), agent: text, object: text, within: text.optional() }),
  z.object({ tick, type: z.literal("state"), agent: text, thing: text, state: text, value: z.boolean() }),
  z.object({ tick, type: z.literal("delivered"), agent: text.nullable(), object: text }),
  z.object({ tick, type: z.literal("used_up"), object: text }),
  z.object({ tick, type: z.literal("give"), agent: text, object: text, to: text, hand: z.int() }),
  z.object({ tick, type: z.literal("door"), door: text, isOpen: z.boolean(), agent: text.nullable() }),
  z.object({ tick, type: z.literal("press"), agent: text, control: text, isPressed: z.boolean() }),
  z.object({ tick, type: z.literal("grip"), agent: text, object: text, isHolding: z.boolean() }),
  z.object({ tick, type: z.literal("lift"), object: text, agents: z.array(text) }),
  z.object({ tick, type: z.literal("set_down"), object: text, isDropped: z.boolean() }),
  z.object({ tick, type: z.literal("give_way"), agent: text, to: text }),
  z.object({ tick, type: z.literal("progress"), progress: z.number(), satisfied: z.array(z.int()) }),
  z.object({ tick, type: z.literal("end"), reason: endReason }),
]);

/** One thing that an agent's harness understood from a message. */
const hearsay = z.object({
  from: text,
  kind: text,
  /** The object, furniture or room that it is about, the class of an unnamed object, or else the speaker. */
  subject: text,
  room: text.optional(),
  /** The share of the room that was searched. */
  share: z.number().optional(),
  position: z.tuple([z.number(), z.number()]).readonly().optional(),
  /** Where the object was found or put, or is wanted, in the terms of Place. */
  placement: z.object({ relation: z.enum(["on", "within"]), site: text, reference: text.optional() }).optional(),
  /** The skill that was used on the subject, will be used, is asked for, or would meet a goal. */
  skill: text.optional(),
  /** What a question asks. */
  topic: text.optional(),
  /** For a goal that only some of several subjects need meet, or that they meet together: all of those subjects. */
  among: z.array(text).readonly().optional(),
  /** How many objects a goal asks for. */
  count: z.number().optional(),
  /** Set if a goal is about every object of the class that is its subject. */
  isEvery: z.boolean().optional(),
  /** What a goal wants its subject next to, on any surface. */
  beside: text.optional(),
  /** Set if a goal wants its subjects next to each other. */
  isTogether: z.boolean().optional(),
  /** Set if a goal must be met after the one that was stated before it. */
  isAfterLast: z.boolean().optional(),
  /** What a control works. A `link` without it says that the control does nothing. */
  target: text.optional(),
  /** When the speaker wants to meet. */
  tick: z.number().optional(),
});

export const tokens = z.object({
  prompt: z.int().min(0),
  reply: z.int().min(0),
  /** How many of the prompt's tokens the service took from its own cache, and how many of the reply's were reasoning. */
  cached: z.int().min(0).optional(),
  reasoning: z.int().min(0).optional(),
  /** True if the server gave no token counts, so that they were estimated from the text. */
  estimated: z.boolean().optional(),
});

/** A call of a function, as the chat-completions protocol has it. `arguments` should be JSON, but is the model's own text. */
export const toolCall = z.object({
  id: text,
  type: z.literal("function"),
  function: z.object({ name: text, arguments: text }),
  /** Gemini's signature of its reasoning, which it demands back. */
  extra_content: z.unknown().optional(),
});

/** The reasoning that DeepSeek and OpenRouter, each under its own name, demand back beside a reply's tool calls. */
export const carriedReasoning = z.object({
  reasoning_content: text.optional(),
  reasoning_details: z.array(z.unknown()).optional(),
});

const chatMessage = carriedReasoning.extend({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: text,
  tool_calls: z.array(toolCall).optional(),
  tool_call_id: text.optional(),
});

/** One request to a language model. */
const call = z.object({
  /** The call's purpose: `answer`, `draft`, `plan`, `thinker` or `deliberation`. */
  role: text,
  round: z.int().optional(),
  reply: text,
  reasoning: text.optional(),
  /** What the reply was read as, or why it was not taken. */
  command: text.optional(),
  problem: text.optional(),
  tokens,
});

/** The fields of a request that its server refused, each with the name that it was sent under, or null if it was dropped. */
export const fieldChanges = z.record(text, text.nullable());

/** Laying out marks takes time in the square of their number, so a replay may not ask for more in one picture. */
export const MAX_MARKS = 500;

/** The number that a model's picture shows on a thing. */
const mark = z.object({ name: text, number: z.int().min(1) });

const lawIndices = z.array(z.int().min(0)).readonly();

export const decisionNotes = z.object({
  options: z.array(text).readonly().optional(),
  /** The policy's probability for each option. */
  probabilities: z.array(z.number().min(0).max(1)).readonly().optional(),
  /** What was new to the agent's memory from the messages before this decision. */
  heard: z.array(hearsay).readonly().optional(),
  /** The harness of this decision, given only if it differs from the seat's. */
  harness: text.optional(),
  policyVersion: text.optional(),
  /** The two messages that `reply` answers. */
  system: text.optional(),
  prompt: text.optional(),
  /** How to draw again the picture that came with `prompt`. The picture itself is never stored. */
  picture: z
    .object({
      camera: cameraSettingsSchema,
      marks: z.array(mark).max(MAX_MARKS).readonly(),
    })
    .optional(),
  /** With native tool calls: the messages after `system` in the request that `reply` answers. They include `prompt`. */
  conversation: z.array(chatMessage).readonly().optional(),
  /** The functions that were offered. They are the same all through an episode, so only a seat's first request has them. */
  tools: z.array(z.unknown()).readonly().optional(),
  reply: text.optional(),
  reasoning: text.optional(),
  /** The token counts, summed over all the decision's calls. */
  tokens: tokens.optional(),
  /** Every call to the model. Left out if there was only one, and it went well. */
  calls: z.array(call).readonly().optional(),
  /** How many replies could not be read. */
  unreadable: z.int().min(1).optional(),
  /** How many replies stopped at a limit on their length. */
  cutOff: z.int().min(1).optional(),
  /** How many requests ran out of time, and were answered when repeated. */
  timeouts: z.int().min(1).optional(),
  changedFields: fieldChanges.optional(),
  /** The harness's limit at which the seat gave up. */
  gaveUp: text.optional(),
  /** The call of a macro, of which the command is the first step. */
  macro: text.optional(),
  /** Indices into the seat's laws: the checkable ones that were put to the test, and any that the reply named. */
  laws: z.object({ kept: lawIndices, broken: lawIndices }).optional(),
  cited: lawIndices.optional(),
});

const decision = decisionNotes.extend({
  tick,
  agent: text,
  command: text,
  wake: z.array(z.enum(["start", "result", "sighting", "message"])),
  /** The partners in sight. */
  sees: z.array(text),
  /** Indices into the replay's `optionTexts`, since most options recur. */
  options: z.array(z.int().min(0)).optional(),
});

const beliefs = z.object({
  objects: z.array(
    z.object({
      name: text,
      class: text,
      colour: z.enum(COLOURS).optional(),
      mass: z.number().optional(),
      capacity: z.int(),
      receptacle: z.enum(["on", "within"]).optional(),
      tick,
      position: vector,
      room: text,
      on: text.nullable(),
      heldBy: text.nullable(),
      inside: text.nullable(),
      removable: z.boolean().optional(),
      within: text.optional(),
      states: states.optional(),
      needsWashing: z.boolean().optional(),
      delivered: z.boolean(),
      usedUp: z.boolean(),
      missing: z.boolean(),
    }),
  ),
  furniture: z.array(z.object({ tick, name: text, states: states.optional() })),
  /** The share of a room that has been seen, each time it passes a quarter. */
  rooms: z.array(z.object({ tick, name: text, seen: z.number() })),
  /** In a task with doors: each change that the agent has seen in one. */
  doors: z.array(z.object({ name: text, isOpen: z.boolean(), isLocked: z.boolean(), tick })).optional(),
  /** With the map unknown: the floor and the faces of walls that the agent first saw on a tick, as rectangles. */
  map: z.array(z.object({ tick, areas: z.array(rect), walls: z.array(rect) })).optional(),
});

const result = z.object({
  /** `ended` by the task's own rules, or `truncated` from outside. */
  status: z.enum(["running", "ended", "truncated"]),
  reason: endReason.nullable(),
  success: z.boolean(),
  progress: z.number(),
  ticks: tick,
  /** The number of decisions by all agents, not counting `Continue[]`. */
  decisions: z.int(),
  messages: z.int(),
  hash: text,
});

const seat = z.object({
  policy: text,
  harness: text.optional(),
  laws: z.array(text).optional(),
  /** What the client in a `remote` or `person` seat called itself. */
  player: text.optional(),
});

const interruption = z.object({
  reason: z.enum(["timeout", "disconnected", "left", "no_player", "shutdown", "error"]),
  agent: text.optional(),
});

/** A file's name, and a digest of its text. It is only ever read: nothing loads a plugin because a record names it. */
export const pluginRecord = z.object({ name: text, digest: text });

const skillWords = z.object({ verb: text, past: text, action: text, label: text }).partial();

const replaySchema = z.object({
  format: z.literal(REPLAY_FORMAT),
  version: z.literal(REPLAY_VERSION),
  engine: z.int(),
  seed: z.int(),
  track: z.enum(TRACKS),
  /** Who played each agent, in the scenario's order. Empty if the caller did not say. */
  team: z.array(seat),
  /** The conditions that the episode was played under. They have already been applied to `scenario`. */
  conditions: conditionsSchema.optional(),
  plugins: z.array(pluginRecord).optional(),
  /** The kind and words of each skill that a plugin added, so that the viewer can show it without loading the plugin. */
  skills: z.array(z.object({ name: text, kind: z.enum(SKILL_KINDS), words: skillWords })).optional(),
  result,
  /** Why a server cut the episode off. Its score then does not measure the team. */
  interrupted: interruption.optional(),
  /** What of the goal is not met, and why. */
  failures: z.array(
    z.object({
      proposition: z.int(),
      fault: z.enum(["never", "out_of_order", "undone", "wrong_thing"]),
      sentence: text,
      // Older replays lack these, and `parseReplay` works them out. See `Blame` for their meaning.
      tick: tick.optional(),
      subjects: z.array(text).optional(),
      agent: text.optional(),
      event: z.int().min(0).optional(),
    }),
  ),
  decisions: z.array(decision),
  optionTexts: z.array(text),
  events: z.array(event),
  /**
   * The poses of agents and objects, in the scenario's order. An agent moves in straight lines between rows; an object
   * stays at its last row.
   */
  poses: z.object({ agents: z.array(rows(AGENT_ROW)), objects: z.array(rows(OBJECT_ROW)) }),
  /** For each agent, every change in what it has seen. */
  beliefs: z.array(beliefs),
});

/** One episode, whole: enough to watch it without simulating, to verify it by simulating, and to train on it. */
export type Replay = Omit<z.output<typeof replaySchema>, "failures"> & { scenario: Scenario; failures: GoalFailure[] };
export type EpisodeResult = z.output<typeof result>;
export type RecordedDecision = z.output<typeof decision>;
/** What a policy and its harness may add to the record of a decision. None of it affects the episode or its hash. */
export type DecisionNotes = z.output<typeof decisionNotes>;
export type ChatMessage = Readonly<z.output<typeof chatMessage>>;
export type Mark = z.output<typeof mark>;
export type ToolCall = z.output<typeof toolCall>;
export type ModelCall = z.output<typeof call>;
export type Tokens = z.output<typeof tokens>;
export type FieldChanges = z.output<typeof fieldChanges>;
export type Hearsay = z.output<typeof hearsay>;
export type PluginRecord = z.output<typeof pluginRecord>;
export type Interruption = z.output<typeof interruption>;
export type SeatRecord = z.output<typeof seat>;

function checkAgainstScenario({ scenario, poses, beliefs, events, decisions }: Omit<Replay, "failures">): void {
  const refuse = (path: PropertyKey[], message: string): never => {
    throw new InvalidDocument([{ path, message }]);
  };
  const { agents, objects, doors = [], controls = [] } = scenario;
  if (poses.agents.length !== agents.length || poses.agents.some((track) => track.length === 0)) {
    refuse(["poses", "agents"], "There must be a track for each agent.");
  }
  if (poses.objects.length !== objects.length) refuse(["poses", "objects"], "There must be a track for each object.");
  if (beliefs.length !== agents.length) refuse(["beliefs"], "There must be an entry for each agent.");
  const agentNames = new Set(agents.map(({ name }) => name));
  const objectNames = new Set(objects.map(({ name }) => name));
  events.forEach((item, index) => {
    const known =
      (!("agent" in item) || item.agent === null || agentNames.has(item.agent)) &&
      (!("to" in item) || agentNames.has(item.to)) &&
      (!("door" in item) || doors.some(({ name }) => name === item.door)) &&
      (!("control" in item) || controls.some(({ name }) => name === item.control)) &&
      (!("agents" in item) || item.agents.every((name) => agentNames.has(name))) &&
      (!("object" in item) || objectNames.has(item.object)) &&
      (!("container" in item) || objectNames.has(item.container));
    if (!known) refuse(["events", index], "It names something that is not in the scenario.");
  });
  decisions.forEach(({ agent }, index) => {
    if (!agentNames.has(agent)) refuse(["decisions", index, "agent"], "There is no such agent in the scenario.");
  });
}

/** Checks the parsed contents of a replay file. The error says whether it is foreign, newer or damaged. */
export function parseReplay(data: unknown): Replay {
  checkFormat(data, REPLAY_FORMAT, REPLAY_VERSION);
  const replay = { ...parseWith(replaySchema, data), scenario: parseRecordedScenario((data as Replay).scenario) };
  checkAgainstScenario(replay);
  const { scenario, events, poses, result, failures } = replay;
  if (failures.every((each): each is GoalFailure => each.tick !== undefined && each.subjects !== undefined)) {
    return { ...replay, failures };
  }
  const tracks = poses.objects.map((track) => rowsOf(track, OBJECT_ROW));
  return { ...replay, failures: upgradeFailures(failures, { scenario, events, ticks: result.ticks, tracks }) };
}
