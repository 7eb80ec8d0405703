import { story, wholeTick } from "../state.js";
import { verdictOf } from "../story/failure.js";
import { checklistAt } from "../story/goal.js";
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
  return (
    <section class="goal-panel">
      <p class="instruction">{now.scenario.instruction}</p>
      <Checklist />
      <p class={`verdict ${now.replay.result.success ? "faint" : "bad"}`}>{verdictOf(now)}</p>
    </section>
  );
}
