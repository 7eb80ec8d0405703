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
    avoid: { facts: ["goalMet", "stillNeeded", "ownSteps", "timeLeft"], text: "Do not stop while work is left." },
    instead: [WORK, FETCH, SEARCH, ASK],
  },
  carried_too_little: {
    avoid: {
      facts: ["freeHands", "freeSlots", "carrying", "stillNeeded", "timeLeft"],
      text: "Fill your hands before you deliver.",
    },
    instead: [FETCH, LOAD, CONTAINER],
  },
};
