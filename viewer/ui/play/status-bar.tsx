// The play screen's status bar: whose turn it is, the last result, the agent's hands and the time left.

import { useComputed } from "@preact/signals";
import type { SeatStatus } from "../../../server/live/seat-history.js";
import { TICKS_PER_SECOND } from "../../../sim/scenario/schema.js";
import { clockTime, counted, listed, percent, shortened } from "../../common/text.js";
import { inWords } from "../../live/actions.js";
import { skillOf } from "../../live/command-queue.js";
import type { PlayerSession } from "../../live/player-session.js";
import { Icon, IconButton } from "../components/widgets.js";

const MAX_COMMAND_CHARACTERS = 70;

const brief = (session: PlayerSession, command: string): string =>
  shortened(inWords(command, session.known.value!.skills), MAX_COMMAND_CHARACTERS);

function awaitedInWords({ agent, isFree, absence }: SeatStatus): string {
  if (isFree) return `someone to play ${agent}`;
  return absence ? `${agent} to reconnect` : agent;
}

function turnStatusOf(session: PlayerSession): string {
  const { seats, observation, deeds } = session.known.value!;
  const { doing, wake } = session.shownTurn.value?.observation ?? {};
  if (session.isOver.value) return "The episode is over";
  if (session.connection.problem.value) return session.connection.problem.value;
  if (session.isAsked.value) {
    const gift = deeds.find(({ type, tick }) => type === "give" && tick === observation.tick);
    if (gift?.type === "give") return `Your turn: ${gift.agent} has given you ${gift.object}`;
    if (!doing) return "Your turn";
    if (!wake!.includes("sighting")) return "Your turn: you have a message";
    const news = [...observation.objects, ...(observation.doors ?? [])].filter(({ tick }) => tick === observation.tick);
    return `Your turn: you have seen ${listed(news.map(({ name }) => name)) || "something"}`;
  }
  const awaited = seats.filter(({ agent, isAwaited }) => isAwaited && agent !== observation.self.name);
  if (session.isCaughtUp.value && awaited.length > 0) {
    return `Waiting for ${listed(awaited.map(awaitedInWords))}`;
  }
  const span = session.timeline.value!.doing(session.seating.value!.seat, session.wholeTick.value);
  return span ? `${brief(session, span.command)}…` : "Time passes…";
}

function Hands({ session }: { session: PlayerSession }) {
  const timeline = session.timeline.value!;
  const { hands } = session.known.value!.observation.self;
  const { bearing, pressing } = timeline.holdOf(session.seating.value!.seat, session.wholeTick.value);
  const load = timeline.loadOf(session.seating.value!.seat, session.wholeTick.value).map((object) => ({
    object,
    name: timeline.scenario.objects[object]!.name,
    custody: timeline.playback.objectAt(object, session.wholeTick.value).custody!,
  }));
  return (
    <ul class="hands" aria-label="Hands">
      {bearing && (
        <li>
          <Icon of={bearing} among={timeline} /> holding {bearing}
        </li>
      )}
      {pressing && <li class="pressing">pressing {pressing}</li>}
      {(bearing ? [] : hands).map((_, hand) => {
        const held = load.find(({ custody }) => "hand" in custody && custody.hand === hand);
        const contents = load.filter(({ custody }) => "container" in custody && custody.container === held?.object);
        return (
          <li key={hand} class={held ? "" : "faint"}>
            {held ? <Icon of={held.name} among={timeline} /> : <span class="icon" />}
            {held?.name ?? "empty hand"}
            {contents.map(({ name }) => (
              <span key={name} title={name}>
                <Icon of={name} among={timeline} />
              </span>
            ))}
          </li>
        );
      })}
    </ul>
  );
}

function TimeLeft({ session }: { session: PlayerSession }) {
  const { limits, cooperation } = session.known.value!.observation.briefing;
  const { ticks, decisions } = limits;
  const left = ticks - session.wholeTick.value;
  const made = session.given.value.length;
  return (
    <span
      class="time-left"
      style={`--share: ${percent(left / ticks)}`}
      title={`${left} of ${ticks} ticks. Thinking takes none.`}
    >
      <span>
        {/* Partners arrange to meet at a time counted from the start. */}
        {cooperation && <span class="faint">{Math.floor(session.wholeTick.value / TICKS_PER_SECOND)} s gone · </span>}
        <b>{clockTime(left)}</b> left
        {decisions !== undefined && <span class="faint"> · {counted(decisions - made, "command")}</span>}
      </span>
      <i />
    </span>
  );
}

function LastResult({ session }: { session: PlayerSession }) {
  const last = useComputed(() =>
    session.timeline.value!.all("result").findLast(({ tick, status, command }) => {
      const isRoutine = status === "interrupted" || (status === "done" && skillOf(command) === "Talk");
      return tick <= session.wholeTick.value && !isRoutine;
    }),
  ).value;
  const isOldError = last !== undefined && last.status !== "done" && last.tick <= session.actedAt.value;
  const shown = isOldError ? undefined : last;
  const next = session.whyOff.value
    ? []
    : session.queue.value.filter(({ isAutomatic, repeats }) => !isAutomatic || repeats);
  return (
    <div class="last-result">
      <p role="status">
        {!last && !session.whyOff.value && (
          <span class="faint">Click a room or a thing in the house, or choose a command below.</span>
        )}
        {shown && <span class={`status ${shown.status}`}>{shown.status}</span>}
        {shown && (
          <span>
            <span class="faint">{brief(session, shown.command)}.</span> {shown.feedback}
          </span>
        )}
      </p>
      {next.length > 0 && (
        <span class="next">
          <span class="faint">Next:</span> {next.map(({ command }) => brief(session, command)).join(", then ")}
          <IconButton
            glyph="close"
            label="Cancel what is next"
            onClick={() => {
              session.queue.value = session.queue.value.filter((each) => !next.includes(each));
            }}
          />
        </span>
      )}
    </div>
  );
}

export function Status({ session }: { session: PlayerSession }) {
  const turnStatus = useComputed(() => turnStatusOf(session));
  return (
    <>
      <div class="standing">
        <strong
          class={`turn ${session.isAsked.value ? "own" : ""}`}
          data-turn={session.isAsked.value ? session.shownTurn.value!.turn : undefined}
        >
          {turnStatus}
        </strong>
        <Hands session={session} />
        <TimeLeft session={session} />
      </div>
      <LastResult session={session} />
    </>
  );
}
