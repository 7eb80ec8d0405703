// The state of an agent's exchanges with its partners: what it has been asked, and what it owes an answer to.
import type { Placement, Question, SpokenStatement, Statement } from "./talk/statements.js";

/** Something that a partner has asked the agent to do. */
export interface Errand {
  readonly from: string;
  readonly tick: number;
  subject: string;
  readonly skill?: string;
  /** Where to put the subject, or the room to bring it to. */
  readonly placement?: Placement;
  readonly room?: string;
  /** Set if the partner gave a destination that the agent cannot identify, or cannot put things on or in. */
  readonly isPlaceUnknown?: boolean;
  /** The error code of each command for it that has failed. */
  readonly failures: string[];
}

/** What calls for a reply: a question or the like, a new errand or one given up, or a message that could not be read. */
export type Prompting =
  | Extract<Statement, { kind: "question" | "unclear" | "cancel" }>
  | { readonly kind: "errand" | "failure"; readonly errand: Errand }
  /** A secret, a meeting or the like has been taken in. The `echo` says what, so that the partner can correct it. */
  | { readonly kind: "understood"; readonly echo: readonly SpokenStatement[] }
  /** A partner that knows secrets has spoken of these objects, and the agent could not tell what it wants of them. */
  | { readonly kind: "unplaced"; readonly subjects: readonly string[] }
  | { readonly kind: "wait" | "unread" };

export interface Conversation {
  /** The statements in the messages that came before this decision. */
  heard: Statement[];
  /** The subjects of the latest statements by anyone, for "it" and "the apple" to point to. The latest come last. */
  topics: (readonly string[])[];
  /** Whether the agent sees every object, as it knew at its first decision. */
  seesAll: boolean | undefined;
  /** What the agent has yet to reply to, and when the last of it came. */
  unanswered: Prompting[];
  promptedAt: number;
  errands: Errand[];
  /** The tick until which the agent has been asked to wait, and the partner that asked. */
  waitUntil: number;
  waitsFor: string | undefined;
  /** Set once a partner has asked the agent anything, and cleared when it says that it stops. */
  hasBeenAsked: boolean;
  /** How many messages the agent has sent while it owed a reply. */
  replies: number;
  /** How often the agent has said that it did not understand. */
  misunderstandings: number;
  /** The subjects of the agent's own last request, to which "OK" and "I can't" refer. */
  lastRequest: readonly string[];
  /** The agent's own last questions, which a short message such as "The red one" may answer. The latest come last. */
  questions: (Question & { tick: number })[];
  /** A message that the agent has asked about, since it fitted several objects. */
  ambiguousMessage: string | undefined;
  /** For each class that stands in for an object's name, the objects of that class that were known before it. */
  unnamed: Map<string, string[]>;
  /** The name that each such class has turned out to have. */
  named: Map<string, string>;
}

export function emptyConversation(): Conversation {
  return {
    heard: [],
    topics: [],
    seesAll: undefined,
    unanswered: [],
    promptedAt: 0,
    errands: [],
    waitUntil: 0,
    waitsFor: undefined,
    hasBeenAsked: false,
    replies: 0,
    misunderstandings: 0,
    lastRequest: [],
    questions: [],
    ambiguousMessage: undefined,
    unnamed: new Map(),
    named: new Map(),
  };
}
