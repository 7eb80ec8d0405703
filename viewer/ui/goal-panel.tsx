import { useMemo } from "preact/hooks";
import { goTo, story, wholeTick } from "../state.js";
import { findingsOf, verdictOf } from "../story/failure.js";
import { checklistAt } from "../story/goal.js";
import { groupBy } from "../story/history.js";
import { listed } from "../story/words.js";
import { Glyph, Icon } from "./bits.js";

/** A line that asks for more than this shows only its count. */
const MOST_PIPS = 6;

function Checklist() {
  const [now, tick] = [story.value, wholeTick.value];
  return (
    <ul class="checklist" aria-label="Goal">
      {checklistAt(now, tick).map(({ text, met, number, objects }, index) => {
        const carried = objects.filter(
          (name) => !now.isRetired(name, tick) && now.carrierOf(now.objectIndex(name), tick) >= 0,
        );
        const pip = (place: number): string => (place < met ? "met" : place < met + carried.length ? "carried" : "");
        return (
          <li
            key={index}
            class={met >= number ? "met" : ""}
            title={carried.length > 0 ? `Being carried: ${listed(carried)}` : ""}
          >
            <Icon object={now.scenario.objects[now.objectIndex(objects[0]!)]} />
            <span class="what">{text}</span>
            <span class="pips">
              {number <= MOST_PIPS &&
                Array.from({ length: number }, (_, place) => <i key={place} class={pip(place)} />)}
            </span>
            <span class="count">
              {met}/{number}
            </span>
            <Glyph name="check" />
          </li>
        );
      })}
    </ul>
  );
}

export function GoalPanel() {
  const now = story.value;
  const causes = useMemo(() => [...groupBy(findingsOf(now), ({ cause }) => cause)], [now]);
  return (
    <section class="goal-panel">
      <p class="instruction">{now.scenario.instruction}</p>
      <Checklist />
      {now.replay.result.success ? (
        <p class="verdict faint">{verdictOf(now)}</p>
      ) : (
        <details class="failure" open>
          <summary>{verdictOf(now)}</summary>
          {causes.map(([cause, findings]) => (
            <div key={cause}>
              <h3>{cause}</h3>
              {findings.map(({ subjects, detail, tick }, index) => (
                <button
                  key={index}
                  class="finding"
                  type="button"
                  title={`Go to tick ${tick}`}
                  onClick={() => goTo(tick)}
                >
                  {subjects.length > 0 && <b>{listed(subjects)}: </b>}
                  {detail}
                </button>
              ))}
            </div>
          ))}
        </details>
      )}
    </section>
  );
}
