import type { Errand, Prompting } from "../conversation.js";
import { openQuestions } from "../cooperation/secrets.js";
import type { Situation } from "../situation.js";
import { spoken } from "../talk/quoting.js";
import { verbOf } from "../talk/statements.js";
import { answer, goalsFor, MAX_LISTED, say } from "./answers.js";
import { obstacleTo } from "./errands.js";

/** Said before Done[], by an agent that has been asked anything. */
export const FAREWELL = "I am stopping now.";
/** After this many, unreadable messages go unanswered: each reply uses up some of the agent's limited commands. */
const MAX_MISUNDERSTANDINGS = 3;

const FAILURES: Readonly<Record<string, string>> = {
  no_room: "there is no room for it",
  unreachable: "I cannot reach it",
  blocked: "the way is blocked",
};

/** A sentence that the agent could read, and of the kind that it is waiting for. */
function example(situation: Situation): string {
  const { rooms, furniture } = situation.observation;
  const [question] = openQuestions(situation);
  const [control] = situation.access?.cooperation.controls ?? [];
  if (question?.kind !== "question") return `Please search ${spoken(rooms[0]!.name)}.`;
  return question.topic === "link"
    ? say(situation, { kind: "link", subject: control!.name, target: question.subjects[0]! })
    : `We need the red mug on ${spoken(furniture[0]?.name ?? "the table")}.`;
}

function refusal(situation: Situation, { subject, skill }: Errand, reason: string): string {
  const verb = skill ? verbOf(skill) : situation.isRoom(subject) ? "search" : "take";
  return `I cannot ${verb} ${spoken(subject)}, because ${reason}.`;
}

function sentencesFor(situation: Situation, prompting: Prompting): string[] {
  const { memory } = situation;
  switch (prompting.kind) {
    case "question":
      return answer(situation, prompting.topic, prompting.subjects);
    case "errand": {
      const { errand } = prompting;
      if (!memory.conversation.errands.includes(errand)) return [];
      const reason = obstacleTo(situation, errand);
      if (reason) return [refusal(situation, errand, reason)];
      return ["OK.", say(situation, { kind: "claim", subjects: [errand.subject], skill: errand.skill })];
    }
    case "failure":
      return [
        refusal(situation, prompting.errand, FAILURES[prompting.errand.failures.at(-1)!] ?? "I tried and failed"),
      ];
    case "unclear": {
      const names = prompting.candidates.slice(0, MAX_LISTED).map(spoken);
      if (names.length > 1) return [`Which do you mean: ${names.join(" or ")}?`];
      return [`I don't know of any ${prompting.subject.replaceAll("_", " ")}.`];
    }
    case "cancel":
      return ["OK."];
    case "understood":
      return ["OK.", ...prompting.echo.map((statement) => say(situation, statement))];
    case "unplaced": {
      const subjects = prompting.subjects
        .filter((name) => goalsFor(situation, [name]).length === 0)
        .slice(0, MAX_LISTED);
      const question = subjects.length > 0 ? [say(situation, { kind: "question", topic: "goal", subjects })] : [];
      return [...goalsFor(situation, prompting.subjects), ...question];
    }
    case "wait":
      return ["OK, I am waiting."];
    case "unread":
      if (memory.conversation.unanswered.some(({ kind }) => kind !== "unread")) return [];
      if (memory.conversation.misunderstandings >= MAX_MISUNDERSTANDINGS) return [];
      return [`I did not understand. Try, for example: ${example(situation)}`];
  }
}

/** The reply to all that the agent has yet to answer. Undefined if there is nothing to say. */
export function replyOf(situation: Situation): string | undefined {
  const { unanswered } = situation.memory.conversation;
  if (unanswered.length === 0) return undefined;
  return [...new Set(unanswered.flatMap((prompting) => sentencesFor(situation, prompting)))].join(" ") || undefined;
}
