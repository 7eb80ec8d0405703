// The per-seat part of a run's report: model usage, and how often each law was kept.

import { isCustomAgent } from "../../server/formats/agent-names.js";
import type { Run } from "../../server/formats/run-folder.js";
import { type SeatCounts, totalCounts } from "../../server/formats/seat-counts.js";
import { describeChanges } from "../../server/models/fields.js";
import { money } from "../../server/models/money.js";
import { type Prices, seatCost } from "../../server/models/prices.js";
import { oneLine } from "../terminal/output.js";
import { figure, textTable } from "../terminal/tables.js";

const MAX_LAW_LENGTH = 60;

export interface SeatSummary extends Omit<Required<SeatCounts>, "laws"> {
  readonly policy: string;
  readonly harness: string;
  /** In dollars. Left out without prices. */
  readonly cost?: number;
  /** The share of heard messages that were understood. Null if none was heard. */
  readonly understoodShare: number | null;
  readonly laws: readonly (SeatCounts["laws"][number] & { readonly text: string; readonly keptShare: number | null })[];
}

const shareOf = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** Each seat's totals over a run. Undefined for a team of built-in agents without laws. */
export function seatSummaries({ manifest, episodes }: Run, prices?: Prices): SeatSummary[] | undefined {
  const counted = episodes.flatMap(({ seats }) => (seats?.length === manifest.team.length ? [seats] : []));
  if (counted.length === 0) return undefined;
  return manifest.team.map(({ policy, harness }, seat) => {
    const total = totalCounts(counted.map((seats) => seats[seat]!));
    const laws = total.laws.map((law, index) => ({
      text: harness.laws?.[index]?.text ?? "",
      ...law,
      keptShare: shareOf(law.kept, law.kept + law.broken),
    }));
    const understoodShare = shareOf(total.understood, total.heard);
    const cost = prices && seatCost(prices, policy, total);
    return { policy, harness: harness.name, ...total, cost, understoodShare, laws };
  });
}

/** The cost of all seats, in dollars. Undefined without prices. */
export function totalCost(seats: readonly SeatSummary[] = []): number | undefined {
  return seats[0]?.cost === undefined ? undefined : seats.reduce((sum, { cost }) => sum + cost!, 0);
}

const outOf = (part: number, whole: number): string => (whole > 0 ? `${figure(part / whole, 2)} of ${whole}` : "-");

function customSeatsAsText(seats: readonly SeatSummary[]): string[] {
  const custom = seats.flatMap((seat, index) => (isCustomAgent(seat) ? [{ ...seat, number: index }] : []));
  if (custom.length === 0) return [];
  const row = (title: string, read: (seat: SeatSummary) => string | number): string[] => [
    title,
    ...custom.map((seat) => `${read(seat)}`),
  ];
  const about = ({ estimated }: SeatSummary): string => (estimated > 0 ? "about " : "");
  const modelRows = [
    row("calls", ({ calls }) => calls),
    row("prompt tokens", (seat) => about(seat) + seat.promptTokens),
    row("of those, cached by the service", ({ cachedTokens }) => cachedTokens),
    row("reply tokens", (seat) => about(seat) + seat.replyTokens),
    row("of those, reasoning", ({ reasoningTokens }) => reasoningTokens),
    ...(custom[0]!.cost === undefined ? [] : [row("cost", (seat) => about(seat) + money(seat.cost!))]),
    row("unreadable replies", ({ unreadable }) => unreadable),
    row("replies cut off", ({ cutOff }) => cutOff),
    row("requests that timed out and were repeated", ({ timeouts }) => timeouts),
    row("decisions without a command", ({ noCommand }) => noCommand),
    row("episodes given up", ({ gaveUp }) => gaveUp),
  ];
  const usesModel = custom.some(
    ({ calls, promptTokens, noCommand, gaveUp }) => calls + promptTokens + noCommand + gaveUp > 0,
  );
  const rows = [
    ["in all", ...custom.map(({ number, policy }) => `seat ${number}: ${policy}`)],
    ...(usesModel ? modelRows : []),
    row("messages that a built-in partner understood", ({ understood, heard }) => outOf(understood, heard)),
  ];
  return [
    "",
    textTable(
      rows,
      custom.map((_, column) => column + 1),
    ),
    ...seats.flatMap((seat, index) => {
      const share = outOf(seat.understood, seat.heard);
      return isCustomAgent(seat) || seat.heard === 0
        ? []
        : `Seat ${index}'s messages that a built-in partner understood: ${share}.`;
    }),
    ...custom.flatMap(({ number, changedFields }) => {
      const changes = describeChanges(changedFields).join(", and ");
      return changes ? [oneLine(`The server of seat ${number} refused the request as it was, so ${changes}.`)] : [];
    }),
  ];
}

function lawsAsText(seats: readonly SeatSummary[]): string[] {
  const rows = seats.flatMap(({ laws }, seat) =>
    laws.map(({ text, kept, broken, cited }, index) => [
      `${seat}`,
      `${index + 1}. ${text.length > MAX_LAW_LENGTH ? `${[...text].slice(0, MAX_LAW_LENGTH).join("")}…` : text}`,
      outOf(kept, kept + broken),
      `${cited}`,
    ]),
  );
  return rows.length > 0 ? ["", textTable([["seat", "law", "kept, of its tests", "cited"], ...rows], [2, 3])] : [];
}

export function seatsAsText(run: Run, prices?: Prices): string[] {
  const seats = seatSummaries(run, prices) ?? [];
  const cost = totalCost(seats);
  const costs = cost ? [`Cost: ${money(cost)} in all, and ${money(cost / run.episodes.length)} an episode.`] : [];
  return [...customSeatsAsText(seats), ...costs, ...lawsAsText(seats)];
}
