// What clients and `cohabit serve` say to each other over socket.io. docs/protocol.md describes it.
import { z } from "zod";
import type { Facts } from "../../agents/facts/facts.js";
import { MAX_LAWS } from "../../agents/harness/laws.js";
import type { Harness } from "../../agents/harness/schema.js";
import type { Teammate } from "../../agents/policy.js";
import { SPLITS } from "../../scenarios/family.js";
import type { Picture } from "../../sim/camera/picture.js";
import {
  type Briefing,
  type KnownFurniture,
  type Message,
  type Observation,
  type Sighting,
  TRACKS,
  type Track,
} from "../../sim/observation.js";
import { decisionNotes, type EpisodeResult, type Interruption, type Replay } from "../../sim/replay/format.js";
import { type Conditions, conditionsSchema } from "../../sim/scenario/conditions.js";
import { MAX_AGENTS, type SceneAgent } from "../../sim/scenario/schema.js";
import type { EpisodeSummary, SeatHistory } from "./seat-history.js";
import { cameraRequestSchema, type SentPicture } from "./sent-picture.js";

/** The protocol's version. Within a version, fields and requests are only ever added. */
export const PROTOCOL = 1;
/** The `policyVersion` of a command that the page gave for a person, such as carrying on after a message. */
export const AUTOMATIC = "automatic";
/** The size of the pictures that `look` returns. */
export const LOOK_SIZE = { width: 480, height: 360 } as const;

const name = z.string().min(1).max(200);
const count = z.int().min(0);
const ticket = z.string().min(16).max(200);

/** A seat's place in the team, from 0, or its agent's name. */
export const seatSchema = z.union([count.max(MAX_AGENTS - 1), name]);

export const termsSchema = z.strictObject({
  /** A family, or the name or an id of the files that the server was started with. Never a path. */
  scenario: name.optional(),
  split: z.enum(SPLITS).optional(),
  /** The task's index. By default it is the seed, or else the server's next task. */
  index: count.optional(),
  seed: count.optional(),
  track: z.enum(TRACKS).optional(),
  conditions: conditionsSchema.optional(),
  team: z.array(name).min(1).max(MAX_AGENTS).optional(),
  /** The name of the harness that the server runs for the open seats. */
  harness: name.optional(),
  save: z.boolean().optional(),
});

const playerSchema = z.strictObject({
  name,
  /** A person takes a `person` seat, and no other. */
  isPerson: z.boolean().optional(),
  /** The client runs its own harness (memory and options), so its notes are recorded in place of the server's. */
  runsHarness: z.boolean().optional(),
  /** The harness that the client runs, if it is not the seat's. */
  harness: z.strictObject({ name, laws: z.array(z.string().max(500)).max(MAX_LAWS) }).optional(),
});

export const REQUESTS = {
  open: termsSchema,
  join: z
    .strictObject({
      /** A secret that the client makes up. Joining again with it resumes the seat. */
      ticket,
      episode: name.optional(),
      open: termsSchema.optional(),
      seat: seatSchema.optional(),
      player: playerSchema.optional(),
      include: z
        .array(z.enum(["text", "facts"]))
        .max(2)
        .optional(),
      compact: z.boolean().optional(),
      /** Adds a picture from this camera to each turn, in place of any that the harness takes. */
      camera: cameraRequestSchema.optional(),
    })
    .refine(({ episode, open }) => !(episode && open), { error: "Give episode or open, not both." })
    .refine(({ player, include }) => !(player?.runsHarness && include?.length), {
      error: "Text and facts come from the server's harness. Leave out include, or player.runsHarness.",
    }),
  act: z.strictObject({
    episode: name,
    agent: name,
    turn: count,
    command: z.string(),
    notes: z.strictObject(decisionNotes.shape).optional(),
  }),
  leave: z.strictObject({ ticket }),
  list: z.strictObject({ lineup: termsSchema.pick({ scenario: true, split: true, index: true }).optional() }),
  watch: z.strictObject({ episode: name, key: z.string().max(200), after: z.int().optional() }),
  recall: z.strictObject({ episode: name, agent: name, after: name.optional() }),
  look: z.strictObject({ episode: name, agent: name, tick: count }),
};

export type RequestName = keyof typeof REQUESTS;
export type Request<Name extends RequestName> = z.output<(typeof REQUESTS)[Name]>;
export type Terms = z.output<typeof termsSchema>;
export type Player = z.output<typeof playerSchema>;

/** What a client may ask for in its terms. */
export interface Menu {
  readonly scenarios: readonly string[];
  readonly agents: readonly string[];
  readonly harnesses: readonly string[];
  readonly usual: { readonly scenario: string; readonly team: readonly string[] };
}

/** The seats of one task, and the agents that may take them under the server's track and conditions. */
export interface Lineup {
  readonly seats: readonly Pick<SceneAgent, "name" | "body" | "skills">[];
  readonly agents: readonly string[];
}

export interface Results {
  open: { episode: string };
  join: object;
  /** `repeated` if the command had come before. `notesDropped` once the episode's notes are over their limit. */
  act: { repeated?: true; notesDropped?: true };
  leave: object;
  list: { episodes: readonly EpisodeSummary[]; menu?: Menu; lineup?: Lineup };
  watch: { replay: Replay };
  recall: SeatHistory;
  look: { picture: SentPicture };
}

export type RefusalCode =
  | "invalid"
  | "forbidden"
  | "protocol"
  | "full"
  | "rate"
  | "no_episode"
  | "no_seat"
  | "not_your_seat"
  | "stale"
  | "out_of_turn"
  | "displaced"
  | "closing"
  | "failed";

export interface Refusal {
  readonly code: RefusalCode;
  readonly message: string;
}

export type Reply<Result> = ({ ok: true } & Result) | ({ ok: false } & Refusal);

/** Sent when a client takes or resumes a seat. It holds nothing from which the hidden task could be rebuilt. */
export interface Seating {
  readonly ticket: string;
  readonly episode: string;
  readonly agent: string;
  readonly seat: number;
  readonly track: Track;
  readonly sight: "own" | "full";
  readonly conditions?: Conditions;
  readonly briefing: Briefing;
  readonly harness: Harness;
  /** A seed for the agent's own random numbers. `random` is the stream state that a built-in agent would start with. */
  readonly seed: number;
  readonly random: readonly number[];
  /** Whether a built-in agent must play as it did when the v1 household families were released. */
  readonly playsAsV1?: boolean;
  /** The latest messages of earlier turns, for a client that has lost its memory. */
  readonly heard: readonly Message[];
}

/** Sent when a seat has to decide. */
export interface Turn {
  readonly ticket: string;
  readonly episode: string;
  readonly agent: string;
  /** The turn's number, counted from 0 for each seat. */
  readonly turn: number;
  readonly observation: Observation;
  /** The commands on offer under the seat's harness. */
  readonly options: readonly string[];
  /** With `text`: the two messages that a model in this seat would be sent. */
  readonly system?: string;
  readonly text?: string;
  /** With `text`, under a harness with a camera: the picture that goes with it, as a PNG in a data URL. */
  readonly image?: string;
  /** If the client or the seat's harness has a camera: what the agent sees now. */
  readonly picture?: Picture;
  /** If the client includes `facts`: the facts of each option. */
  readonly facts?: readonly Facts[];
  /** What the other seats know. Sent only under centralised control. */
  readonly team?: readonly Teammate[];
}

/** An observation under `compact`. An omitted list is unchanged, and a number is an index into the previous list. */
export type CompactObservation = Omit<Observation, "briefing" | "objects" | "furniture"> & {
  /** Sent only with the map unknown, when the agent has seen more of the house. */
  readonly briefing?: Briefing;
  readonly objects?: readonly (Sighting | number)[];
  readonly furniture?: readonly (KnownFurniture | number)[];
};

export type SentTurn = Omit<Turn, "observation" | "picture"> & {
  readonly observation: Observation | CompactObservation;
  readonly picture?: SentPicture;
};

export interface Ending {
  readonly episode: string;
  readonly result: EpisodeResult;
  /** A sentence for each part of the goal that was not met. */
  readonly failures: readonly string[];
  readonly interrupted?: Interruption;
  /** The name of the replay's file in the server's folder, if it was saved. */
  readonly replay?: string;
}

export interface ServerEvents {
  seat(seating: Seating): void;
  turn(turn: SentTurn): void;
  end(ending: Ending & { readonly ticket: string }): void;
  lost(refusal: Refusal & { readonly ticket: string }): void;
}
