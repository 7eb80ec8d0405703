// The play screen's side panel: the task, the team and the dialogue.
import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classInName } from "../../../agents/talk/statements.js";
import { MAX_COMMAND_LENGTH } from "../../../sim/skills/command.js";
import { indexAt } from "../../common/lookup.js";
import { capitalised, clockTime, listed, seatInWords, spaced } from "../../common/text.js";
import { argumentsInWords } from "../../live/actions.js";
import { skillOf } from "../../live/command-queue.js";
import { unseenObject } from "../../live/partial-replay.js";
import type { PlayerSession } from "../../live/player-session.js";
import { Abilities } from "../components/abilities.js";
import { Invite } from "../components/invite.js";
import { agentStyle, ThingIcon } from "../components/widgets.js";

const MAX_MESSAGES = 200;

/** An agent is not told how much of the goal is met, so this counts what it has seen to be delivered. */
function Deliveries({ session }: { session: PlayerSession }) {
  const lines = session.known.value!.observation.briefing.goal?.propositions ?? [];
  const counts = useComputed(() => {
    const timeline = session.timeline.value!;
    return timeline.goal
      .map(({ subjects }) => subjects.filter((name) => timeline.isConsumed(name, session.wholeTick.value)).length)
      .join();
  }).value.split(",");
  if (!lines.some(({ predicate }) => predicate === "is_delivered")) return null;
  return (
    <>
      <h3>Seen delivered</h3>
      <ul class="checklist" aria-label="Seen delivered">
        {lines.map(
          ({ predicate, classes, names, number }, index) =>
            predicate === "is_delivered" && (
              <li key={index}>
                <ThingIcon thing={unseenObject(classes[0] ?? classInName(names[0]!))} />
                <span class="what">
                  {listed([...classes.map((kind) => capitalised(spaced(kind))), ...names], "or")}
                </span>
                <span class="count">
                  {Math.min(Number(counts[index]), number)}/{number}
                </span>
              </li>
            ),
        )}
      </ul>
    </>
  );
}

export function TaskPanel({ session }: { session: PlayerSession }) {
  const { scenario } = session.timeline.value!;
  const { skills } = session.known.value!.observation.briefing;
  const endsByDone = skills.includes("Done") && !skills.includes("Deliver");
  return (
    <section class="goal-panel">
      <div class="task">
        <p class="instruction">{scenario.instruction}</p>
        <Deliveries session={session} />
        <Abilities scenario={scenario} />
        {endsByDone && <p class="abilities faint">Choose Done when you have finished.</p>}
      </div>
    </section>
  );
}

export function Team({ session }: { session: PlayerSession }) {
  const { episode, agent: own } = session.seating.value!;
  const isStill = session.isCaughtUp.value && !session.ending.value;
  return (
    <ul class="team-list" aria-label="Team">
      {session.known.value!.seats.map((each, index) => (
        <li key={each.agent} style={agentStyle(index)}>
          <div class="heading">
            <span class="who">{each.agent}</span>
            <span class="faint">{each.agent === own ? "you" : each.isFree ? "nobody yet" : seatInWords(each)}</span>
            {isStill && each.isAwaited && !each.isFree && <span class="status">deciding</span>}
          </div>
          {each.isFree && each.policy === "person" && <Invite episode={episode} agent={each.agent} />}
          {each.isFree && each.policy === "remote" && (
            <code class="faint">cohabit agent AGENT --url {location.origin}</code>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Dialogue({ session }: { session: PlayerSession }) {
  const { dialogue, observation } = session.known.value!;
  const timeline = session.timeline.value!;
  const count = useComputed(() => indexAt(session.known.value!.dialogue, session.wholeTick.value) + 1).value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current!.scrollTop = list.current!.scrollHeight;
  }, [count, session.isAsked.value]);
  const canTalk = observation.briefing.skills.includes("Talk");
  const isOver = session.ending.value !== undefined;
  const suggestions = session.isAsked.value
    ? session.shownTurn.value!.options.filter((option) => skillOf(option) === "Talk")
    : [];
  return (
    <>
      <div ref={list} class="panel transcript" role="log" aria-label="Dialogue">
        {count === 0 && (
          <p class="faint">{canTalk ? "Nothing has been said yet." : "You cannot talk in this episode."}</p>
        )}
        {dialogue.slice(Math.max(0, count - MAX_MESSAGES), count).map(({ tick, from, text }) => (
          <div key={`${tick} ${from}`} class="message" style={agentStyle(timeline.agentIndex(from))}>
            <span class="who">{from}</span>
            <span class="faint">{clockTime(tick)}</span>
            <span class="said">{text}</span>
          </div>
        ))}
      </div>
      {canTalk && !isOver && (
        <form
          class="say"
          onSubmit={(event) => {
            event.preventDefault();
            const text = `${new FormData(event.currentTarget).get("text")}`.trim();
            if (text !== "") session.enqueue([`Talk[${text}]`]);
            event.currentTarget.reset();
          }}
        >
          {suggestions.map((command) => (
            <button
              key={command}
              type="button"
              class="suggestion"
              title={`Say ${argumentsInWords(command)}`}
              onClick={() => session.enqueue([command])}
            >
              {argumentsInWords(command)}
            </button>
          ))}
          <input
            name="text"
            class="field"
            aria-label="Message"
            placeholder="Say something"
            autoComplete="off"
            maxLength={MAX_COMMAND_LENGTH - "Talk[]".length}
          />
          <button type="submit" class="plain">
            Say
          </button>
        </form>
      )}
    </>
  );
}
