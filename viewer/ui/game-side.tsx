// Beside the scene: the task, the team and the dialogue.
import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { classInName } from "../../agents/talk/statements.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import { skillOf } from "../live/intentions.js";
import { unseenObject } from "../live/known.js";
import { argumentsInWords } from "../live/offers.js";
import type { Sitting } from "../live/sitting.js";
import { indexAt } from "../story/history.js";
import { capitalised, clockTime, listed, seatInWords, spaced } from "../story/words.js";
import { Portrait, tinted } from "./bits.js";
import { Abilities } from "./goal-panel.js";
import { Invite } from "./invite.js";

const MOST_MESSAGES = 200;

/** An agent is not told how much of the goal is met, so this counts what it has seen to be delivered. */
function Deliveries({ seat }: { seat: Sitting }) {
  const lines = seat.known.value!.observation.briefing.goal?.propositions ?? [];
  const counts = useComputed(() => {
    const now = seat.story.value!;
    return now.goal
      .map(({ subjects }) => subjects.filter((name) => now.isRetired(name, seat.wholeTick.value)).length)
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
                <Portrait thing={unseenObject(classes[0] ?? classInName(names[0]!))} />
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

export function Errand({ seat }: { seat: Sitting }) {
  const { scenario } = seat.story.value!;
  const { skills } = seat.known.value!.observation.briefing;
  const endsByDone = skills.includes("Done") && !skills.includes("Deliver");
  return (
    <section class="goal-panel">
      <div class="task">
        <p class="instruction">{scenario.instruction}</p>
        <Deliveries seat={seat} />
        <Abilities scenario={scenario} />
        {endsByDone && <p class="abilities faint">Choose Done when you have finished.</p>}
      </div>
    </section>
  );
}

export function Team({ seat }: { seat: Sitting }) {
  const { episode, agent: own } = seat.seating.value!;
  const isStill = seat.isCaughtUp.value && !seat.ending.value;
  return (
    <ul class="team-list" aria-label="Team">
      {seat.known.value!.seats.map((each, index) => (
        <li key={each.agent} style={tinted(index)}>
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

export function Dialogue({ seat }: { seat: Sitting }) {
  const { dialogue, observation } = seat.known.value!;
  const story = seat.story.value!;
  const count = useComputed(() => indexAt(seat.known.value!.dialogue, seat.wholeTick.value) + 1).value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current!.scrollTop = list.current!.scrollHeight;
  }, [count, seat.isAsked.value]);
  const canTalk = observation.briefing.skills.includes("Talk");
  const isOver = seat.ending.value !== undefined;
  const suggestions = seat.isAsked.value
    ? seat.shownTurn.value!.options.filter((option) => skillOf(option) === "Talk")
    : [];
  return (
    <>
      <div ref={list} class="panel transcript" role="log" aria-label="Dialogue">
        {count === 0 && (
          <p class="faint">{canTalk ? "Nothing has been said yet." : "You cannot talk in this episode."}</p>
        )}
        {dialogue.slice(Math.max(0, count - MOST_MESSAGES), count).map(({ tick, from, text }) => (
          <div key={`${tick} ${from}`} class="message" style={tinted(story.agentIndex(from))}>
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
            if (text !== "") seat.ask([`Talk[${text}]`]);
            event.currentTarget.reset();
          }}
        >
          {suggestions.map((command) => (
            <button
              key={command}
              type="button"
              class="suggestion"
              title={`Say ${argumentsInWords(command)}`}
              onClick={() => seat.ask([command])}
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
