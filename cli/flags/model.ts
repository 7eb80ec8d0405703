import { type Command, Option } from "commander";
import type { Usage } from "../../server/models/meter.js";
import { money } from "../../server/models/money.js";
import { DEFAULT_MODEL_SETTINGS, DEFAULT_TEMPERATURE, modelEvents } from "../../server/models/settings.js";
import { note, plural } from "../terminal/output.js";
import { numberFrom, somePath, wholeNumber } from "./common.js";

export function withModelFlags(command: Command): Command {
  const { concurrency, llmTimeout, llmRetries } = DEFAULT_MODEL_SETTINGS;
  const [temperature, tokens] = command.name() === "train" ? [1, 256].map((own) => `; of a learner, ${own}`) : ["", ""];
  return command
    .hook("preAction", () => void modelEvents.on("notice", note))
    .optionsGroup("Language models (a key goes in COHABIT_LLM_KEY):")
    .option("--llm-url <url>", "an OpenAI-compatible server, such as http://127.0.0.1:8080/v1")
    .option(
      "--temperature <t>",
      `the sampling temperature (default: ${DEFAULT_TEMPERATURE}${temperature})`,
      numberFrom(0, 2),
    )
    .option(
      "--max-tokens <n>",
      `the most tokens in a reply (default: the model's own limit${tokens})`,
      wholeNumber(1, 1_000_000),
    )
    .option(
      "--concurrency <n>",
      `the most requests and episodes in flight (default: ${concurrency})`,
      wholeNumber(1, 1024),
    )
    .option(
      "--llm-timeout <seconds>",
      `how long to wait for a reply (default: ${llmTimeout})`,
      numberFrom(0.01, 86_400),
    )
    .option(
      "--llm-retries <n>",
      `how often to repeat a request that failed (default: ${llmRetries})`,
      wholeNumber(0, 100),
    )
    .option("--token-budget <n>", "stop once this many tokens have been used", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .addOption(pricesOption())
    .option("--cost-budget <dollars>", "stop once this much has been spent, at those prices", numberFrom(0, 1e9))
    .option(
      "--llm-cache <dir>",
      "where replies are kept (default: .llm-cache in the output folder, where --resume finds them; without one, only until the command succeeds)",
      somePath,
    )
    .option("--no-llm-cache", "neither read nor keep replies");
}

export function pricesOption(): Option {
  const description = "a YAML file of each model's dollars for a million tokens, to report the cost";
  return new Option("--prices <file>", description).argParser(somePath);
}

export function dryRunOption(): Option {
  return new Option("--dry-run", "estimate the language models' calls, tokens and cost, and stop without asking any");
}

export function noteUsage({ requests, tokens, cachedTokens, reasoningTokens, cost, cached, cutOff }: Usage): void {
  if (requests + cached === 0) return;
  const replies = (count: number): string => `${count} ${count === 1 ? "reply" : "replies"}`;
  const free = cached > 0 ? `, and took ${replies(cached)} from the cache` : "";
  const cut = cutOff > 0 ? ` ${replies(cutOff)} ${cutOff === 1 ? "was" : "were"} cut off.` : "";
  const kinds = [cachedTokens && `${cachedTokens} cached`, reasoningTokens && `${reasoningTokens} of reasoning`];
  const apart = kinds.some(Boolean) ? ` (${kinds.filter(Boolean).join(", ")})` : "";
  const paid = cost === undefined ? "" : ` for ${money(cost)}`;
  note(`Used ${plural(tokens, "token")}${apart} in ${plural(requests, "request")}${paid}${free}.${cut}`);
}
