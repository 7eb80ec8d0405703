// Plays the start of a `coop` task in which one seat only talks, and `scripted` has the other.
import { Match, member } from "../../agents/index.js";
import { findFamily } from "../../scenarios/index.js";
import { partner } from "./household-support.js";

const RELATIONS = { is_on_top: "on", is_inside: "in" };

export const coopTask = (index) => findFamily("coop").scenario("val", index);

/**
 * The speaker says each line, a few ticks after the one before. Gives what `scripted` then believes, and what it said after
 * each line. With `playsOn`, it is left to finish the task.
 */
export async function tell(scenario, speaker, lines, { playsOn = false } = {}) {
  const scripted = member("scripted");
  const left = [...lines];
  const replies = [];
  let [memory, spokeAt] = [undefined, -Infinity];
  const talker = partner(({ observation: { tick, messages } }) => {
    for (const { text } of messages) replies.push(`${replies.pop() ?? ""} ${text}`.trim());
    if (tick < spokeAt + 5) return "Wait[]";
    if (left.length === 0) return "Done[]";
    spokeAt = tick;
    replies.push("");
    return `Talk[${left.shift()}]`;
  });
  const decide = async (decisions) => {
    const [{ situation, observation }] = decisions;
    memory = situation.memory;
    const isOver = !playsOn && left.length === 0 && observation.tick >= spokeAt + 5;
    return isOver ? [{ command: "Done[]" }] : scripted.policy.decide(decisions);
  };
  const team = scenario.agents.map(({ name }) => (name === speaker ? talker : { ...scripted, policy: { decide } }));
  const replay = await Match.start(scenario, team).play();
  const goals = memory.teamwork.goals.flatMap(({ isErrand, proposition: { names, predicate, targets } }) =>
    isErrand ? [] : `${names} ${RELATIONS[predicate] ?? predicate} ${targets}`,
  );
  return { goals, links: Object.fromEntries(memory.teamwork.links), replies, memory, replay };
}

/**
 * Scores a labelled message by what `scripted` then believes. A label such as "red_mug on desk_1|desk_2" allows either piece.
 * A goal that it lacks is `asked` if it asks about it, and otherwise `lost`.
 */
export async function scoreTelling({ task, speaker, text, goals: labels, link }) {
  const { goals, links, replies } = await tell(coopTask(task), speaker, [text]);
  const fits = (goal, label) => new RegExp(`^${label.replace(/\S+$/, "(?:$&)")}$`).test(goal);
  const missing = labels.filter((label) => !goals.some((goal) => fits(goal, label)));
  const linked = Object.keys(links).filter((control) => links[control]);
  const isWrong =
    goals.some((goal) => !labels.some((label) => fits(goal, label))) || linked.some((each) => each !== link);
  const isAsked = (label) => new RegExp(`What about [^:]*${label.split(" ")[0]}|Which do you mean`).test(replies[0]);
  const isLost = !missing.every(isAsked) || (link && linked.length === 0);
  const verdict = isWrong ? "wrong" : isLost ? "lost" : missing.length > 0 ? "asked" : "right";
  return { text, verdict, goals, links };
}
