import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { heardInWords, type Reading, readingsOf } from "../../../../agents/talk/readings.js";
import { indexAt } from "../../../common/lookup.js";
import { isBuiltIn } from "../../../common/server-constants.js";
import { budgetInWords, counted, listed } from "../../../common/text.js";
import type { EventOf, ReplayTimeline } from "../../../replay/timeline.js";
import { activeTimeline, goTo, wholeTick } from "../../../state/app.js";
import { agentStyle } from "../../components/widgets.js";

/** Messages to a page. Only three pages are rendered at a time, so that long dialogues stay fast. */
const PAGE = 20;

/** What a built-in listener took from a message. Others read the text itself, so nothing is shown for them. */
function Understood({ reading: { listener, seat, heard } }: { reading: Reading }) {
  const { replay, scenario } = activeTimeline.value;
  if (!replay.team[seat] || !isBuiltIn(replay.team[seat])) return null;
  const isRoom = (name: string): boolean => scenario.house.rooms.some((room) => room.name === name);
  const statements = heard.map((each) => heardInWords(each, isRoom)).join("; ");
  return (
    <small class={`reading ${statements ? "faint" : "bad"}`}>
      {statements ? `${listener} understood: ${statements}.` : `${listener} took nothing from this.`}
    </small>
  );
}

/** What is left of the speaker's budget of talk after a message. Undefined if there is no budget. */
function budgetAfter({ scenario, agents }: ReplayTimeline, { agent, tick }: EventOf<"message">): string | undefined {
  const { messages, characters } = scenario.talk;
  if ((messages ?? characters) === undefined) return undefined;
  const sent = agents.find(({ name }) => name === agent)!.said.filter((each) => each.tick <= tick);
  const length = sent.reduce((sum, { text, said = text }) => sum + [...said].length, 0);
  const left = { messages: messages && messages - sent.length, characters: characters && characters - length };
  return `${budgetInWords(left)} left`;
}

export function TalkPanel() {
  const timeline = activeTimeline.value;
  const messages = timeline.all("message");
  const readings = useMemo(() => readingsOf(timeline.replay), [timeline]);
  const latest = useComputed(() => indexAt(activeTimeline.value.all("message"), wholeTick.value)).value;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const panel = list.current!;
    const current = panel.querySelector<HTMLElement>("[aria-current=true]");
    const top = current?.offsetTop ?? 0;
    const isInView =
      top >= panel.scrollTop && top + (current?.offsetHeight ?? 0) <= panel.scrollTop + panel.clientHeight;
    if (!isInView)
      panel.scrollTop = ((current?.previousElementSibling ?? current) as HTMLElement | null)?.offsetTop ?? 0;
  }, [latest, timeline]);

  const first = Math.max(0, (Math.floor(latest / PAGE) - 1) * PAGE);
  const end = Math.min(messages.length, first + 3 * PAGE);
  const more = (count: number, when: string, index: number) =>
    count > 0 && (
      <button type="button" class="more" onClick={() => goTo(messages[index]!.tick)}>
        {counted(count, `${when} message`)}
      </button>
    );
  return (
    <div ref={list} class="panel transcript" role="tabpanel">
      {messages.length === 0 && (
        <p class="faint">{timeline.isRunning ? "Nobody has spoken yet." : "Nobody speaks in this episode."}</p>
      )}
      {more(first, "earlier", first - 1)}
      {messages.slice(first, end).map(({ tick, agent, text, said = text, heardBy }, offset) => {
        const missed = timeline.agents
          .map(({ name }) => name)
          .filter((name) => name !== agent && !heardBy.includes(name));
        const isAside = heardBy.length > 0 && heardBy.length < missed.length;
        const audience = isAside ? `heard only by ${listed(heardBy)}` : `not heard by ${listed(missed, "or")}`;
        const budget = budgetAfter(timeline, messages[first + offset]!);
        return (
          <button
            key={first + offset}
            type="button"
            class={`message ${first + offset > latest ? "coming" : ""}`}
            style={agentStyle(timeline.agentIndex(agent))}
            aria-current={tick === messages[latest]?.tick}
            onClick={() => goTo(tick)}
          >
            <span class="who">{agent}</span>
            <span class="faint">
              {missed.length > 0 && `${audience} · `}
              {tick}
            </span>
            <span class="said">{said}</span>
            {said !== text && <span class="said faint">heard as: {text}</span>}
            {readings[first + offset]!.readings.map((reading) => (
              <Understood key={reading.listener} reading={reading} />
            ))}
            {budget && <small class="reading">{budget}</small>}
          </button>
        );
      })}
      {more(messages.length - end, "later", end)}
    </div>
  );
}
