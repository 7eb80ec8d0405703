// The play screen's status bar: whose turn it is, the last result, the agent's hands and the time left.
import { useComputed } from "@preact/signals";
import { clockTime, counted, listed, percent, shortened } from "../../common/text.js";
import { inWords } from "../../live/actions.js";
import { skillOf } from "../../live/command-queue.js";
import type { PlayerSession } from "../../live/player-session.js";
import { isContinue } from "../../replay/command-spans.js";
import { Icon, IconButton } from "../components/widgets.js";

const MAX_COMMAND_CHARACTERS = 70;

const brief = (session: PlayerSession, command: string): string =>
  shortened(inWords(command, session.known.value!.skills), MAX_COMMAND_CHARACTERS);

function turnStatusOf(session: PlayerSession): string {
  const { seats, observation } = session.known.value!;
  const { doing, wake } = session.shownTurn.value?.observation ?? {};
  if (session.ending.value && session.isCaughtUp.value) return "The episode is over";
  if (session.connection.problem.value) return session.connection.problem.value;
  if (session.isAsked.value) {
    return doing
      ? `Your turn: you ${wake!.includes("sighting") ? "have seen something" : "have a message"}`
      : "Your turn";
  }
  const awaited = seats.filter(({ agent, isAwaited }) => isAwaited && agent !== observation.self.name);
  if (session.isCaughtUp.value && awaited.length > 0) {
    return `Waiting for ${listed(awaited.map(({ agent, isFree }) => (isFree ? `someone to play ${agent}` : agent)))}`;
  }
  const span = session.timeline.value!.doing(session.seating.value!.seat, session.wholeTick.value);
  return span ? `${brief(session, span.command)}…` : "Time passes…";
}

function Hands({ session }: { session: PlayerSession }) {
  const timeline = session.timeline.value!;
  const { hands } = session.known.value!.observation.self;
  const load = timeline.loadOf(session.seating.value!.seat, session.wholeTick.value).map((object) => ({
    object,
    name: timeline.scenario.objects[object]!.name,
    custody: timeline.playback.objectAt(object, session.wholeTick.value).custody!,
  }));
  return (
    <ul class="hands" aria-label="Hands">
      {hands.map((_, hand) => {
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
  const { moments, observation } = session.known.value!;
  const { ticks, decisions } = observation.briefing.limits;
  const left = ticks - session.wholeTick.value;
  const made = moments.filter(({ command }) => command !== undefined && !isContinue(command)).length;
  return (
    <span
      class="time-left"
      style={`--share: ${percent(left / ticks)}`}
      title={`${left} of ${ticks} ticks. Thinking takes none.`}
    >
      <span>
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
  const next = session.queue.value.filter(({ isAutomatic, repeats }) => !isAutomatic || repeats);
  return (
    <div class="last-result">
      <p role="status">
        {!last && <span class="faint">Click a room or a thing in the house, or choose a command below.</span>}
        {last && <span class={`status ${last.status}`}>{last.status}</span>}
        {last && (
          <span>
            <span class="faint">{brief(session, last.command)}.</span> {last.feedback}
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
              session.queue.value = [];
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
