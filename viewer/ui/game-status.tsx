// Under the scene: whose turn it is, how the last command went, the hands and the clock.
import { useComputed } from "@preact/signals";
import { skillOf } from "../live/intentions.js";
import { inWords } from "../live/offers.js";
import type { Sitting } from "../live/sitting.js";
import { isContinue } from "../story/lanes.js";
import { clockTime, counted, listed, percent, shortened } from "../story/words.js";
import { Icon, Tool } from "./bits.js";

const LONGEST_COMMAND = 70;

const brief = (command: string): string => shortened(inWords(command), LONGEST_COMMAND);

function standingOf(seat: Sitting): string {
  const { seats, observation } = seat.known.value!;
  const { doing, wake } = seat.shownTurn.value?.observation ?? {};
  if (seat.ending.value && seat.isCaughtUp.value) return "The episode is over";
  if (seat.line.trouble.value) return seat.line.trouble.value;
  if (seat.isAsked.value) {
    return doing
      ? `Your turn: you ${wake!.includes("sighting") ? "have seen something" : "have a message"}`
      : "Your turn";
  }
  const awaited = seats.filter(({ agent, isAwaited }) => isAwaited && agent !== observation.self.name);
  if (seat.isCaughtUp.value && awaited.length > 0) {
    return `Waiting for ${listed(awaited.map(({ agent, isFree }) => (isFree ? `someone to play ${agent}` : agent)))}`;
  }
  const bar = seat.story.value!.doing(seat.seating.value!.seat, seat.wholeTick.value);
  return bar ? `${brief(bar.command)}…` : "Time passes…";
}

function Hands({ seat }: { seat: Sitting }) {
  const story = seat.story.value!;
  const { hands } = seat.known.value!.observation.self;
  const load = story.loadOf(seat.seating.value!.seat, seat.wholeTick.value).map((object) => ({
    object,
    name: story.scenario.objects[object]!.name,
    custody: story.playback.objectAt(object, seat.wholeTick.value).custody!,
  }));
  return (
    <ul class="hands" aria-label="Hands">
      {hands.map((_, hand) => {
        const held = load.find(({ custody }) => "hand" in custody && custody.hand === hand);
        const contents = load.filter(({ custody }) => "container" in custody && custody.container === held?.object);
        return (
          <li key={hand} class={held ? "" : "faint"}>
            {held ? <Icon of={held.name} among={story} /> : <span class="icon" />}
            {held?.name ?? "empty hand"}
            {contents.map(({ name }) => (
              <span key={name} title={name}>
                <Icon of={name} among={story} />
              </span>
            ))}
          </li>
        );
      })}
    </ul>
  );
}

function TimeLeft({ seat }: { seat: Sitting }) {
  const { moments, observation } = seat.known.value!;
  const { ticks, decisions } = observation.briefing.limits;
  const left = ticks - seat.wholeTick.value;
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

function LastResult({ seat }: { seat: Sitting }) {
  const last = useComputed(() =>
    seat.story.value!.all("result").findLast(({ tick, status, command }) => {
      const isDull = status === "interrupted" || (status === "done" && skillOf(command) === "Talk");
      return tick <= seat.wholeTick.value && !isDull;
    }),
  ).value;
  const next = seat.queue.value.filter(({ isAutomatic, repeats }) => !isAutomatic || repeats);
  return (
    <div class="last-result">
      <p role="status">
        {!last && <span class="faint">Click a room or a thing in the house, or choose a command below.</span>}
        {last && <span class={`status ${last.status}`}>{last.status}</span>}
        {last && (
          <span>
            <span class="faint">{brief(last.command)}.</span> {last.feedback}
          </span>
        )}
      </p>
      {next.length > 0 && (
        <span class="next">
          <span class="faint">Next:</span> {next.map(({ command }) => brief(command)).join(", then ")}
          <Tool
            glyph="close"
            label="Cancel what is next"
            onClick={() => {
              seat.queue.value = [];
            }}
          />
        </span>
      )}
    </div>
  );
}

export function Status({ seat }: { seat: Sitting }) {
  const standing = useComputed(() => standingOf(seat));
  return (
    <>
      <div class="standing">
        <strong
          class={`turn ${seat.isAsked.value ? "own" : ""}`}
          data-turn={seat.isAsked.value ? seat.shownTurn.value!.turn : undefined}
        >
          {standing}
        </strong>
        <Hands seat={seat} />
        <TimeLeft seat={seat} />
      </div>
      <LastResult seat={seat} />
    </>
  );
}
