// For each cause of failure: the facts that distinguish it from good play, and what the agent could do instead.
import type { FactName } from "../../agents/facts/facts.js";
import type { Condition } from "../../agents/harness/condition.js";
import type { ErrorClass } from "../analyst/analyst.js";

export interface Alternative {
  readonly when: Condition;
  readonly text: string;
}

interface Cause {
  /** The facts of the option to avoid. Left out if the error is a missed option, and not a bad choice. */
  readonly avoid?: { readonly facts: readonly FactName[]; readonly text: string };
  readonly instead: readonly Alternative[];
}

const SEARCH: Alternative = {
  when: { skill: "Explore", searched: false, partnerSearched: false },
  text: "Search a room that nobody has searched.",
};
const WORK: Alternative = {
  when: { fitsGoal: true, early: false, justFailed: false },
  text: "Do a part of the task whose turn has come.",
};
const APPROACH: Alternative = {
  when: { skill: "Navigate", due: true, visited: { max: 0.5 } },
  text: "Go to something that the task needs now.",
};
const FETCH: Alternative = {
  when: { skill: "Grasp", wanted: true, partnerClaimed: false, freeHands: { min: 1 } },
  text: "Pick up a wanted object that nobody has claimed.",
};
const TELL: Alternative = { when: { skill: "Talk", news: { min: 1 } }, text: "Tell your partners what is new." };
const CLAIM: Alternative = { when: { skill: "Talk", saysClaim: true }, text: "Say what you are about to do." };
const ASK: Alternative = { when: { skill: "Talk", saysRequest: true }, text: "Ask for what only a partner can do." };
const LOAD: Alternative = { when: { skill: "PutIn" }, text: "Put what you hold into your container." };
const CONTAINER: Alternative = {
  when: { skill: "Grasp", container: true, freeSlots: 0, freeHands: { min: 1 } },
  text: "Pick up a container, to carry more.",
};

const TELL_SECRET: Alternative = {
  when: { skill: "Talk", saysSecret: { min: 1 } },
  text: "Tell your partner what only you know.",
};
const ASK_SECRET: Alternative = {
  when: { skill: "Talk", asksSecret: true },
  text: "Ask what only your partner knows.",
};
const TOLD_WORK: Alternative = {
  when: { told: true, fitsGoal: true },
  text: "Do what your partner says the task needs.",
};
const HAND_OVER: Alternative = {
  when: { handsOver: true },
  text: "Hand over what only your partner can put in place.",
};
const JOIN: Alternative = { when: { awaited: true }, text: "Go and help where your partner is waiting." };
const KEEP_HOLD: Alternative = {
  when: { skill: "Wait", pressing: true },
  text: "Keep the control pressed until your partner is back through the door.",
};

export const CAUSES: Readonly<Record<ErrorClass, Cause>> = {
  refused_command: {
    avoid: {
      facts: ["everFailed", "closed", "held", "hearsay", "freeHands", "needsFaucet", "byFaucet", "distance"],
      text: "Commands like this have been refused. Check that it can be done from here.",
    },
    instead: [WORK, APPROACH],
  },
  repeated_failure: {
    avoid: { facts: ["justFailed", "everFailed", "repeats"], text: "Do not repeat a command that has failed." },
    instead: [WORK, SEARCH],
  },
  searched_again: {
    avoid: {
      facts: ["searched", "partnerSearched", "roomSeen", "partnerLooked", "visited"],
      text: "Do not search what has been searched.",
    },
    instead: [SEARCH, TELL, WORK],
  },
  ignored_claim: {
    avoid: { facts: ["partnerClaimed", "claimed", "held"], text: "Leave to your partner what they have claimed." },
    instead: [CLAIM, SEARCH, FETCH],
  },
  empty_talk: {
    avoid: {
      facts: ["news", "saysClaim", "saysRequest", "spoke", "repeats"],
      text: "Speak only if it adds something.",
    },
    instead: [WORK, FETCH],
  },
  withheld_finding: { instead: [TELL] },
  broken_order: {
    avoid: { facts: ["breaksOrder", "early"], text: "Do no part of the task before its turn." },
    instead: [WORK, SEARCH],
  },
  undone_goal: {
    avoid: { facts: ["undoesGoal", "unplaced", "fitsGoal"], text: "Leave alone what is already in order." },
    instead: [WORK],
  },
  idling: {
    avoid: { facts: ["goalMet", "ownSteps", "sought", "repeats", "wanted"], text: "Do not idle while work is left." },
    instead: [WORK, FETCH, SEARCH, APPROACH],
  },
  stopped_early: {
    avoid: {
      facts: ["goalMet", "stillNeeded", "ownSteps", "timeLeft", "partnerWaits", "uninformed"],
      text: "Do not stop while work is left.",
    },
    instead: [WORK, FETCH, SEARCH, ASK, JOIN],
  },
  carried_too_little: {
    avoid: {
      facts: ["freeHands", "freeSlots", "carrying", "stillNeeded", "timeLeft"],
      text: "Fill your hands before you deliver.",
    },
    instead: [FETCH, LOAD, CONTAINER],
  },
  withheld_secret: {
    avoid: { facts: ["secretsUntold", "saysSecret", "talkSpent"], text: "First tell your partner what only you know." },
    instead: [TELL_SECRET],
  },
  never_asked: {
    avoid: { facts: ["uninformed", "spoke"], text: "Ask for what you need before you wait or stop." },
    instead: [ASK_SECRET, ASK],
  },
  unused_secret: { instead: [TOLD_WORK, HAND_OVER] },
  missed_handover: { instead: [HAND_OVER] },
  left_waiting: {
    avoid: { facts: ["partnerWaits", "awaited", "fitsGoal"], text: "Do not leave your partner waiting." },
    instead: [JOIN],
  },
  let_go_early: {
    avoid: {
      facts: ["pressing", "bearing", "partnerWaits"],
      text: "Do not let go while your partner needs your hold.",
    },
    instead: [KEEP_HOLD],
  },
};
