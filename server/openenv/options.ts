// Fits a decision's options into an action space of a fixed size.
import type { Decision } from "../../agents/policy.js";
import { knowledgeOf } from "../../agents/prompt/knowledge.js";
import { CONTINUE } from "../../sim/skills/registry.js";

export const idleCommand = ({ observation }: Decision): string => (observation.doing === null ? "Wait[]" : CONTINUE);

/** With a limit, option 0 waits or carries on, and the least useful of the rest are dropped, as in a prompt's menu. */
export function fitOptions(
  decision: Decision,
  maxOptions: number | undefined,
): { options: string[]; omitted?: number } {
  if (maxOptions === undefined) return { options: [...decision.options] };
  const idle = idleCommand(decision);
  const rest = decision.options.filter((option) => option !== idle);
  if (rest.length < maxOptions) return { options: [idle, ...rest], omitted: 0 };
  const bestFirst = knowledgeOf(decision, rest).options.toSorted((a, b) =>
    a.worth === b.worth ? 0 : b.worth - a.worth,
  );
  const kept = new Set(bestFirst.slice(0, maxOptions - 1).map(({ text }) => text));
  return { options: [idle, ...rest.filter((option) => kept.has(option))], omitted: rest.length - kept.size };
}
