// Options for an action space of a fixed size.
import type { Decision } from "../../agents/policy.js";
import { knowledgeOf } from "../../agents/prompt/knowledge.js";
import { CONTINUE } from "../../sim/skills/registry.js";

export const idleCommand = ({ observation }: Decision): string => (observation.doing === null ? "Wait[]" : CONTINUE);

/** With a limit, the first waits or carries on. If the rest do not fit, they are cut as a prompt's menu is. */
export function fitOptions(decision: Decision, most: number | undefined): { options: string[]; omitted?: number } {
  if (most === undefined) return { options: [...decision.options] };
  const idle = idleCommand(decision);
  const rest = decision.options.filter((option) => option !== idle);
  if (rest.length < most) return { options: [idle, ...rest], omitted: 0 };
  const bestFirst = knowledgeOf(decision, rest).options.toSorted((a, b) =>
    a.worth === b.worth ? 0 : b.worth - a.worth,
  );
  const kept = new Set(bestFirst.slice(0, most - 1).map(({ text }) => text));
  return { options: [idle, ...rest.filter((option) => kept.has(option))], omitted: rest.length - kept.size };
}
