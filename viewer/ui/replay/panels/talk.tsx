import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { indexAt } from "../../../common/lookup.js";
import { counted, listed } from "../../../common/text.js";
import { activeTimeline, goTo, wholeTick } from "../../../state/app.js";
import { agentStyle } from "../../components/widgets.js";

/** Messages to a page. Only three pages are rendered at a time, so that long dialogues stay fast. */
const PAGE = 20;

export function TalkPanel() {
  const timeline = activeTimeline.value;
  const messages = timeline.all("message");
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
      {messages.slice(first, end).map(({ tick, agent, text, heardBy }, offset) => {
        const missed = timeline.agents
          .map(({ name }) => name)
          .filter((name) => name !== agent && !heardBy.includes(name));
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
              {missed.length > 0 && `not heard by ${listed(missed, "or")} · `}
              {tick}
            </span>
            <span class="said">{text}</span>
          </button>
        );
      })}
      {more(messages.length - end, "later", end)}
    </div>
  );
}
