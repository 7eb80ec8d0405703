// Counts the tokens and money that one command spends on models, and stops its requests at a budget.
import type { ChatReply, ChatRequest } from "../../agents/llm/model.js";
import { promptTokensOf, tokensUsed } from "../../agents/llm/usage.js";
import { WorkError } from "../../scenarios/disk/errors.js";
import { InputError } from "../../sim/errors.js";
import type { Tokens } from "../../sim/replay/format.js";
import { modelName } from "../formats/agent-names.js";
import { money } from "./money.js";
import { costOf, type Price, type Prices, priceOf, pricesFrom } from "./prices.js";

export interface Budgets {
  /** The most tokens to use. Cached replies do not count. */
  readonly tokenBudget?: number;
  /** The models' prices, or the path of a file that has them. */
  readonly prices?: string | Prices;
  /** The most dollars to spend, at those prices. Cached replies do not count. */
  readonly costBudget?: number;
}

/** What a command asked of model servers. */
export interface Usage {
  /** The number of replies from servers. `tokens` is the total of their prompt and reply tokens. */
  requests: number;
  tokens: number;
  /** How many of those the service read from its prompt cache, and how many were reasoning. Left out if 0. */
  cachedTokens?: number;
  reasoningTokens?: number;
  /** What the requests cost, in dollars. Left out without prices. */
  cost?: number;
  /** Replies from the cache. */
  cached: number;
  /** Replies, cached or not, that stopped at the token limit. */
  cutOff: number;
}

interface Amount {
  readonly tokens: number;
  readonly cost: number;
}

const UNKNOWN: Amount = { tokens: Infinity, cost: Infinity };

const amountOf = (tokens: Tokens, price: Price | undefined): Amount => ({
  tokens: tokens.prompt + tokens.reply,
  cost: price ? costOf(tokens, price) : 0,
});

export class Meter {
  readonly usage: Usage = { requests: 0, tokens: 0, cached: 0, cutOff: 0 };
  readonly prices: Prices | undefined;
  /** The requests in flight, each with what it is expected to use. The promises never reject. */
  private readonly inFlight = new Map<Promise<unknown>, Amount>();
  /** The tokens in each model's longest reply so far. */
  private readonly longestReplies = new Map<string, number>();

  constructor(private readonly settings: Budgets) {
    this.prices = pricesFrom(settings.prices);
  }

  /** An agent's price, or undefined if no prices were given. Throws if it needs one and has none. */
  priceOf(policy: string): Price | undefined {
    if (this.prices) return priceOf(this.prices, policy);
    if (this.settings.costBudget === undefined || modelName({ policy }) === undefined) return undefined;
    throw new InputError(`--cost-budget needs the price of ${policy}. Give --prices FILE.`);
  }

  /**
   * Sends a request by calling `ask`, and counts its reply. While the requests in flight might use up a budget, a new one
   * waits for them. So a budget is exceeded by about one request, and whatever was paid for has arrived before the stop.
   */
  async spend(policy: string, request: ChatRequest, ask: () => Promise<ChatReply>): Promise<ChatReply> {
    const price = this.priceOf(policy);
    while (this.inFlight.size > 0 && this.spentBudget([...this.inFlight.values()]))
      await Promise.race(this.inFlight.keys());
    const spent = this.spentBudget([]);
    if (spent) throw new WorkError(spent);
    const longest = this.longestReplies.get(policy);
    const expected =
      longest === undefined ? UNKNOWN : amountOf({ prompt: promptTokensOf(request), reply: longest }, price);
    const asking = ask().then((reply) => {
      this.count(policy, tokensUsed(request, reply), price);
      return reply;
    });
    const settled: Promise<unknown> = Promise.allSettled([asking]).then(() => this.inFlight.delete(settled));
    this.inFlight.set(settled, expected);
    return asking;
  }

  /** A sentence that names the budget which is spent once `more` is added. Undefined if none is. */
  private spentBudget(more: readonly Amount[]): string | undefined {
    const { tokenBudget, costBudget } = this.settings;
    const { tokens, cost = 0 } = this.usage;
    const added = (key: keyof Amount): number => more.reduce((sum, amount) => sum + amount[key], 0);
    if (tokenBudget !== undefined && tokens + added("tokens") >= tokenBudget)
      return `The budget of ${tokenBudget} tokens is spent: ${tokens} were used.`;
    if (costBudget !== undefined && cost + added("cost") >= costBudget)
      return `The budget of ${money(costBudget)} is spent: ${money(cost)} was used.`;
    return undefined;
  }

  private count(policy: string, tokens: Tokens, price: Price | undefined): void {
    const { usage, longestReplies } = this;
    const amount = amountOf(tokens, price);
    usage.requests++;
    usage.tokens += amount.tokens;
    if (tokens.cached) usage.cachedTokens = (usage.cachedTokens ?? 0) + tokens.cached;
    if (tokens.reasoning) usage.reasoningTokens = (usage.reasoningTokens ?? 0) + tokens.reasoning;
    if (price) usage.cost = (usage.cost ?? 0) + amount.cost;
    longestReplies.set(policy, Math.max(tokens.reply, longestReplies.get(policy) ?? 0));
  }
}
