// The play screen's dialogue: what has been said, what partners took from it, and the form for saying more.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { addNouns, type Noun, wordsOf } from "../../../agents/talk/nouns.js";
import { heardInWords } from "../../../agents/talk/readings.js";
import type { MessageReading } from "../../../server/live/seat-history.js";
import type { Briefing } from "../../../sim/observation.js";
import { MAX_COMMAND_LENGTH } from "../../../sim/skills/command.js";
import { groupBy, indexAt } from "../../common/lookup.js";
import { budgetInWords, clockTime } from "../../common/text.js";
import { argumentsInWords } from "../../live/actions.js";
import { skillOf } from "../../live/command-queue.js";
import type { PlayerSession } from "../../live/player-session.js";
import { agentStyle } from "../components/widgets.js";
import { Rules } from "./rules.js";

const MAX_MESSAGES = 200;

function Reading({ reading: { listener, heard }, briefing }: { reading: MessageReading; briefing: Briefing }) {
  const { rooms, goal, cooperation } = briefing;
  // In a task with secrets the server only estimates a reading, since the real one could give the partner's secret away.
  const secrets = [...(goal?.propositions ?? []), ...(cooperation?.controls ?? [])].filter(({ knownTo }) => knownTo);
  const isEstimate = [secrets, cooperation?.informants ?? [], cooperation?.linkInformants ?? []].flat().length > 0;
  const who = isEstimate ? `${listener} probably` : listener;
  // The server gives a room by its name, by the player's own word for it, or as "a room".
  const isRoom = (subject: string): boolean => {
    const nouns = new Map<string, Noun>();
    for (const { type } of rooms) addNouns(nouns, type);
    return subject === "a room" || rooms.some(({ name }) => name === subject) || nouns.has(wordsOf(subject).join(" "));
  };
  const statements = heard.map((each) => heardInWords(each, isRoom)).join("; ");
  return (
    <span class={`understood ${statements ? "faint" : "bad"}`}>
      {statements ? `${who} understood: “${statements}.”` : `${who} took nothing from this.`}
    </span>
  );
}

function Transcript({ session, canTalk }: { session: PlayerSession; canTalk: boolean }) {
  const { dialogue, readings = [], observation } = session.known.value!;
  const { agent: own, seat } = session.seating.value!;
  const timeline = session.timeline.value!;
  const count = useComputed(() => indexAt(session.known.value!.dialogue, session.wholeTick.value) + 1).value;
  const unsaid = session.unsaid.value;
  const readingsAt = groupBy(readings, ({ tick }) => `${tick} ${own}`);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (count + unsaid.length > 0) list.current!.scrollTop = list.current!.scrollHeight;
  }, [count, unsaid.length, session.isAsked.value]);
  return (
    <div ref={list} class="panel transcript" role="log" aria-label="Dialogue">
      <Rules session={session} />
      {count + unsaid.length === 0 && (
        <p class="faint">{canTalk ? "Nothing has been said yet." : "You cannot talk in this episode."}</p>
      )}
      {dialogue.slice(Math.max(0, count - MAX_MESSAGES), count).map(({ tick, from, text }) => (
        <div key={`${tick} ${from}`} class="message" style={agentStyle(timeline.agentIndex(from))}>
          <span class="who">{from}</span>
          <span class="faint">{clockTime(tick)}</span>
          <span class="said">{text}</span>
          {readingsAt.get(`${tick} ${from}`)?.map((reading) => (
            <Reading key={reading.listener} reading={reading} briefing={observation.briefing} />
          ))}
        </div>
      ))}
      {unsaid.map((text, index) => (
        <div key={index} class="message pending" style={agentStyle(seat)}>
          <span class="who">{own}</span>
          <span class="status">{session.isOver.value ? "not said" : "pending"}</span>
          <span class="said">{text}</span>
        </div>
      ))}
    </div>
  );
}

function MessageForm({ session }: { session: PlayerSession }) {
  const { talkLeft } = session.known.value!.observation;
  const { messages, characters } = talkLeft ?? {};
  const isOff = session.whyOff.value !== undefined || messages === 0 || characters === 0;
  const suggestions = session.isAsked.value
    ? session.shownTurn.value!.options.filter((option) => skillOf(option) === "Talk")
    : [];
  return (
    <form
      class="say"
      data-focus-fallback=".say input"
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
        placeholder={isOff ? "You can say no more" : "Say something"}
        autoComplete="off"
        maxLength={Math.min(characters ?? Infinity, MAX_COMMAND_LENGTH - "Talk[]".length)}
        disabled={isOff}
      />
      <button type="submit" class="plain" disabled={isOff}>
        Say
      </button>
      {talkLeft && <small class="budget">You have {budgetInWords(talkLeft)} left.</small>}
    </form>
  );
}

export function Dialogue({ session }: { session: PlayerSession }) {
  const canTalk = session.known.value!.observation.briefing.skills.includes("Talk");
  return (
    <>
      <Transcript session={session} canTalk={canTalk} />
      {canTalk && <MessageForm session={session} />}
    </>
  );
}
