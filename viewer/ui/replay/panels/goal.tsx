import { listed } from "../../../common/text.js";
import { checklistAt } from "../../../replay/checklist.js";
import { summaryOf } from "../../../replay/findings.js";
import { knowersAt, secretsOf } from "../../../replay/secrets.js";
import type { ReplayTimeline } from "../../../replay/timeline.js";
import { activeTimeline, wholeTick } from "../../../state/app.js";
import { Abilities } from "../../components/abilities.js";
import { Glyph, Icon } from "../../components/widgets.js";

/** A proposition that needs more objects than this shows only its count, without a dot for each. */
const MAX_PIPS = 6;

/** Who knows a line of the goal at this tick, if it is a secret. */
function secrecyOf(timeline: ReplayTimeline, line: number, tick: number): string | undefined {
  const fact = secretsOf(timeline).find(({ proposition }) => proposition === line);
  if (!fact) return undefined;
  const told = knowersAt(timeline, fact, tick).filter((name) => !fact.knownTo.includes(name));
  const owner = fact.knownTo.length > 0 ? `${listed(fact.knownTo)}'s secret` : "known to nobody";
  return told.length > 0 ? `${owner}, told to ${listed(told)}` : owner;
}

function Checklist() {
  const [timeline, tick] = [activeTimeline.value, wholeTick.value];
  const lines = checklistAt(timeline, tick);
  const isNumbered = lines.some(({ rules }) => rules.length > 0);
  const isMet = (index: number): boolean => lines[index]!.met >= lines[index]!.number;
  return (
    <ul class="checklist" aria-label="Goal">
      {lines.map(({ text, met, number, subjects, rules, after }, index) => {
        const carried = subjects.filter((name) => {
          const object = timeline.objectIndex(name);
          if (object < 0 || timeline.isConsumed(name, tick)) return false;
          return timeline.carrierOf(object, tick) >= 0 || timeline.bearersOf(name, tick).length > 1;
        });
        const notes = [...rules, secrecyOf(timeline, index, tick) ?? []].flat();
        const pip = (place: number): string => (place < met ? "met" : place < met + carried.length ? "carried" : "");
        const hasFailed = tick >= timeline.ticks && timeline.hasFailed;
        const standing = isMet(index) ? "met" : hasFailed ? "failed" : after.every(isMet) ? "" : "waiting";
        return (
          <li key={index} class={standing} title={carried.length > 0 ? `Being carried: ${listed(carried)}` : ""}>
            {isNumbered && <span class="place">{index + 1}</span>}
            <Icon of={subjects[0]} />
            <span class="what">
              {text}
              {notes.length > 0 && <small>{notes.join(" · ")}</small>}
            </span>
            <span class="pips">
              {number <= MAX_PIPS && Array.from({ length: number }, (_, place) => <i key={place} class={pip(place)} />)}
            </span>
            <span class="count">
              {met}/{number}
            </span>
            <Glyph name={standing === "failed" ? "close" : "check"} />
          </li>
        );
      })}
    </ul>
  );
}

export function GoalPanel() {
  const timeline = activeTimeline.value;
  return (
    <section class="goal-panel">
      <div class="task">
        <p class="instruction">{timeline.scenario.instruction}</p>
        <Checklist />
        <Abilities scenario={timeline.scenario} />
      </div>
      <p class={`verdict ${timeline.hasFailed ? "bad" : "faint"}`}>{summaryOf(timeline)}</p>
    </section>
  );
}
