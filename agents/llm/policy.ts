import { isTurnToSpeak } from "../harness/planning.js";
import type { Harness } from "../harness/schema.js";
import type { Choice, Decision, Policy } from "../policy.js";
import { toolsOf } from "../prompt/rules.js";
import { totalTokens } from "../prompt/tokens.js";
import { NO_COMMAND } from "../prompt/words.js";
import type { Member } from "../team.js";
import { type Answer, consult } from "./consult.js";
import { thinkHeavily, vote } from "./heavy.js";
import type { Model } from "./model.js";
import { citedLaws } from "./reading.js";
import { type ModelState, stateOf } from "./state.js";
import { echoOf } from "./tool-calling.js";
import { continueUnasked } from "./waking.js";

/** The seat's next state and, with native tool calls, the record of what was sent. The model has now read every message. */
function conversationAfter(decision: Decision, { request, command, replies }: Answer): Partial<Choice> {
  const { exchanges } = stateOf(decision);
  const { messages, tools, seed } = request;
  if (!tools) return { state: { exchanges } satisfies ModelState };
  const played = { message: echoOf(replies.at(-1)!, seed, exchanges), attempts: decision.seat.attempts };
  const kept = [...(exchanges ?? []), ...(command ? [played] : [])].slice(-decision.harness.memory.commands);
  return {
    state: { exchanges: kept } satisfies ModelState,
    conversation: messages.filter(({ role }) => role !== "system"),
    ...(!exchanges && { tools }),
  };
}

/** Builds the decision's record from all the `answers`. `final` is the one whose command is played. */
function choiceFrom(decision: Decision, final: Answer, answers: readonly Answer[]): Choice {
  const calls = answers.flatMap((answer) => answer.calls);
  const { reply, reasoning, problem } = final.calls.at(-1)!;
  const unreadable = answers.reduce((sum, answer) => sum + answer.unreadable, 0);
  const replies = answers.flatMap((answer) => answer.replies);
  const cutOff = replies.filter(({ isCutOff }) => isCutOff).length;
  const timeouts = replies.reduce((sum, each) => sum + (each.timeouts ?? 0), 0);
  const changes = replies.flatMap(({ changedFields = {} }) => Object.entries(changedFields));
  const { harness, marks } = decision;
  const cited = citedLaws(reasoning ?? "", harness.laws.length);
  return {
    command: final.command ?? NO_COMMAND,
    ...conversationAfter(decision, final),
    system: final.prompt.system,
    prompt: final.prompt.user,
    ...(marks && { picture: { camera: harness.camera!, marks } }),
    reply,
    reasoning,
    tokens: totalTokens(calls),
    ...((calls.length > 1 || problem) && { calls }),
    ...(unreadable > 0 && { unreadable }),
    ...(cutOff > 0 && { cutOff }),
    ...(timeouts > 0 && { timeouts }),
    ...(changes.length > 0 && { changedFields: Object.fromEntries(changes) }),
    ...(cited.length > 0 && { cited }),
  };
}

export async function chooseByModel(model: Model, decision: Decision): Promise<Choice> {
  const { harness, seat, observation } = decision;
  const { prompt, deliberation, limits } = harness;
  const limit = (["refusals", "decisions"] as const).find((name) => seat[name] >= limits[name]);
  if (limit) return { command: "Done[]", gaveUp: limit };
  const unasked = continueUnasked(decision);
  if (unasked) return unasked;

  const canTalk = toolsOf(decision).some(({ name }) => name === "Talk");
  if (canTalk && seat.planning && !seat.planning.isOver) {
    if (!isTurnToSpeak(seat.planning, observation)) return { command: "Wait[]" };
    const plan = await consult(model, decision, { role: "plan", templates: [prompt.planning] });
    return choiceFrom(decision, plan, [plan]);
  }

  const drafts =
    canTalk && prompt.draft ? [await consult(model, decision, { role: "draft", templates: [prompt.draft] })] : [];
  const draft = drafts[0]?.command;
  if (deliberation.thinkers === 1 || deliberation.by === "text") {
    const answer = await consult(model, decision, { role: "answer", draft });
    return choiceFrom(decision, answer, [...drafts, answer]);
  }
  const { thinkers, rounds } = await thinkHeavily(model, decision, draft);
  const last = rounds.at(-1) ?? thinkers;
  return choiceFrom(decision, vote(last) ?? vote(thinkers) ?? last[0]!, [...drafts, ...thinkers, ...rounds.flat()]);
}

/** A team member played by a language model. The model's only memory is the harness's. */
export function modelMember(name: string, model: Model, harness: Harness): Member {
  const policy: Policy = {
    needsGuidance: harness.prompt.menu,
    isBuiltIn: true,
    maxBatch: 1,
    decide: (decisions) => Promise.all(decisions.map((decision) => chooseByModel(model, decision))),
  };
  return { name, policy, harness };
}
