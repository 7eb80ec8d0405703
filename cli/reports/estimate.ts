// The report of a dry run.
import { money } from "../../server/models/money.js";
import { ASSUMED_REPLY_TOKENS, SAMPLED_TASKS, type UsageEstimate } from "../../server/runs/estimate.js";
import { sumOf } from "../../trainer/statistics.js";
import { print, printJson } from "../terminal/output.js";
import { textTable } from "../terminal/tables.js";

const METHOD = [
  `No model was asked, and nothing was saved. Up to ${SAMPLED_TASKS} tasks were played with the real prompts and scripted's commands,`,
  `counting ${ASSUMED_REPLY_TOKENS} tokens for a reply. A model that plays worse makes more calls, and one that reasons writes far more.`,
  "To limit the real spending, give --cost-budget or --token-budget.",
];

/** `name` says what the estimate is for, such as a seat. */
export function printEstimates(parts: readonly (UsageEstimate & { readonly name: string })[], json = false): void {
  const sum = (key: "calls" | "promptTokens" | "replyTokens" | "cost"): number =>
    sumOf(parts.map((part) => part[key] ?? 0));
  const cost = parts.some((part) => part.cost === null) ? null : sum("cost");
  const total = { calls: sum("calls"), promptTokens: sum("promptTokens"), replyTokens: sum("replyTokens"), cost };
  const figuresOf = (part: typeof total): string[] => [
    ...[part.calls, part.promptTokens, part.replyTokens].map(String),
    ...(part.cost === null ? [] : [money(part.cost)]),
  ];
  const rows = [
    ["estimate", "model", "episodes", "calls", "prompt tokens", "reply tokens", ...(cost === null ? [] : ["cost"])],
    ...parts.map((part) => [part.name, part.policy, `${part.episodes}`, ...figuresOf(part)]),
    ["in all", "", "", ...figuresOf(total)],
  ];
  if (json) printJson({ estimate: total, parts });
  else if (parts.length === 0) print("No seat has a language model, so there is nothing to estimate.");
  else print(textTable(rows, [2, 3, 4, 5, 6]), "", ...METHOD);
}
