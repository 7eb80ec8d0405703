// What each seat did in an episode, beyond its score: its use of a model, its laws, and whether it was understood.
import { z } from "zod";
import { NO_COMMAND } from "../../agents/prompt/words.js";
import { readingsOf } from "../../agents/talk/readings.js";
import { fieldChanges, type Replay, type SeatRecord } from "../../sim/replay/format.js";
import { isCustomAgent, isNetwork } from "./agent-names.js";

/** The built-in agents that act on what they are told, apart from networks. */
const LISTENERS = ["scripted", "silent", "oracle"];

const count = z.int().min(0);

export const seatCountsSchema = z.object({
  calls: count,
  promptTokens: count,
  replyTokens: count,
  /** The prompt tokens that the service had cached, and the reply tokens that were reasoning. Left out if 0. */
  cachedTokens: count.optional(),
  reasoningTokens: count.optional(),
  /** The decisions whose tokens were estimated, since the server gave no count. */
  estimated: count,
  unreadable: count,
  /** Replies that stopped at the token limit. `timeouts` counts requests retried after a timeout. Left out if 0. */
  cutOff: count.optional(),
  timeouts: count.optional(),
  /** The request fields that were dropped or renamed because the server refused them. Left out if none. */
  changedFields: fieldChanges.optional(),
  /** The decisions at which no reply could be used. */
  noCommand: count,
  gaveUp: count,
  /** The seat's messages that reached a built-in partner. `understood` counts those from which it took anything. */
  heard: count,
  understood: count,
  /** The counts for each of the seat's laws, in order. */
  laws: z.array(z.object({ kept: count, broken: count, cited: count })),
});

export type SeatCounts = z.output<typeof seatCountsSchema>;

type RequestFaults = Required<Pick<SeatCounts, "cutOff" | "timeouts" | "changedFields">>;

const sumOf = <Item>(items: readonly Item[], read: (item: Item) => number | boolean | undefined): number =>
  items.reduce((sum, item) => sum + Number(read(item) ?? 0), 0);

/** Totals the faults of a model's requests, over decisions or over episodes. */
function requestFaults(items: readonly Pick<SeatCounts, keyof RequestFaults>[]): RequestFaults {
  return {
    cutOff: sumOf(items, ({ cutOff }) => cutOff),
    timeouts: sumOf(items, ({ timeouts }) => timeouts),
    changedFields: Object.fromEntries(items.flatMap(({ changedFields = {} }) => Object.entries(changedFields))),
  };
}

/** For each message that a built-in partner read: its speaker, and whether such a partner took anything from it. */
function receptions(replay: Replay): { from: string; isUnderstood: boolean }[] {
  const isListener = (seat: SeatRecord): boolean => LISTENERS.includes(seat.policy) || isNetwork(seat);
  return readingsOf(replay).flatMap(({ from, readings }) => {
    const builtIn = readings.filter(({ seat }) => isListener(replay.team[seat]!));
    const isUnderstood = builtIn.some(({ heard }) => heard.some(({ kind }) => kind !== "unclear"));
    return builtIn.length > 0 ? { from, isUnderstood } : [];
  });
}

/** Each seat's counts for one episode. Undefined for a team of built-in agents without laws. */
export function seatCountsOf(replay: Replay): SeatCounts[] | undefined {
  const { team, scenario } = replay;
  if (team.length !== scenario.agents.length || !team.some((seat) => isCustomAgent(seat) || seat.laws))
    return undefined;
  const received = receptions(replay);
  return team.map((seat, index) => {
    const { name } = scenario.agents[index]!;
    const own = replay.decisions.filter(({ agent }) => agent === name);
    const sent = received.filter(({ from }) => from === name);
    const { cutOff, timeouts, changedFields } = requestFaults(own);
    const cachedTokens = sumOf(own, ({ tokens }) => tokens?.cached);
    const reasoningTokens = sumOf(own, ({ tokens }) => tokens?.reasoning);
    return {
      calls: sumOf(own, ({ calls, tokens }) => calls?.length ?? tokens !== undefined),
      promptTokens: sumOf(own, ({ tokens }) => tokens?.prompt),
      replyTokens: sumOf(own, ({ tokens }) => tokens?.reply),
      ...(cachedTokens > 0 && { cachedTokens }),
      ...(reasoningTokens > 0 && { reasoningTokens }),
      estimated: sumOf(own, ({ tokens }) => tokens?.estimated),
      unreadable: sumOf(own, ({ unreadable }) => unreadable),
      ...(cutOff > 0 && { cutOff }),
      ...(timeouts > 0 && { timeouts }),
      ...(Object.keys(changedFields).length > 0 && { changedFields }),
      noCommand: sumOf(own, ({ command }) => command === NO_COMMAND),
      gaveUp: sumOf(own, ({ gaveUp }) => gaveUp !== undefined),
      heard: sent.length,
      understood: sumOf(sent, ({ isUnderstood }) => isUnderstood),
      laws: (seat.laws ?? []).map((_, law) => ({
        kept: sumOf(own, ({ laws }) => laws?.kept.includes(law)),
        broken: sumOf(own, ({ laws }) => laws?.broken.includes(law)),
        cited: sumOf(own, ({ cited }) => cited?.includes(law)),
      })),
    };
  });
}

/** One seat's counts over many episodes. */
export function totalCounts(episodes: readonly SeatCounts[]): Required<SeatCounts> {
  const total = <Counts extends object>(all: readonly Counts[]): Counts =>
    Object.fromEntries(
      Object.keys(all[0]!).map((key) => [key, sumOf(all, (each) => each[key as keyof Counts] as number)]),
    ) as Counts;
  const laws = episodes[0]!.laws.map((_, law) => total(episodes.flatMap((counts) => counts.laws[law] ?? [])));
  const numbers = episodes.map(({ laws, changedFields, cachedTokens = 0, reasoningTokens = 0, ...rest }) => ({
    ...rest,
    cachedTokens,
    reasoningTokens,
  }));
  return { ...total(numbers), ...requestFaults(episodes), laws };
}
