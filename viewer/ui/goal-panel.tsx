import type { Scenario } from "../../sim/scenario/schema.js";
import { story, wholeTick } from "../state.js";
import { specialSkillsOf } from "../story/abilities.js";
import { verdictOf } from "../story/failure.js";
import { checklistAt } from "../story/goal.js";
import { groupBy } from "../story/history.js";
import { listed } from "../story/words.js";
import { Glyph, Icon } from "./bits.js";

/** A line that asks for more than this shows only its count. */
const MOST_PIPS = 6;

function Checklist() {
  const [now, tick] = [story.value, wholeTick.value];
  const lines = checklistAt(now, tick);
  const isNumbered = lines.some(({ rules }) => rules.length > 0);
  const isMet = (index: number): boolean => lines[index]!.met >= lines[index]!.number;
  return (
    <ul class="checklist" aria-label="Goal">
      {lines.map(({ text, met, number, subjects, rules, after }, index) => {
        const carried = subjects.filter((name) => {
          const object = now.objectIndex(name);
          return object >= 0 && !now.isRetired(name, tick) && now.carrierOf(object, tick) >= 0;
        });
        const pip = (place: number): string => (place < met ? "met" : place < met + carried.length ? "carried" : "");
        const hasFailed = tick >= now.ticks && now.hasFailed;
        const standing = isMet(index) ? "met" : hasFailed ? "failed" : after.every(isMet) ? "" : "waiting";
        return (
          <li key={index} class={standing} title={carried.length > 0 ? `Being carried: ${listed(carried)}` : ""}>
            {isNumbered && <span class="place">{index + 1}</span>}
            <Icon of={subjects[0]} />
            <span class="what">
              {text}
              {rules.length > 0 && <small>{rules.join(" · ")}</small>}
            </span>
            <span class="pips">
              {number <= MOST_PIPS &&
                Array.from({ length: number }, (_, place) => <i key={place} class={pip(place)} />)}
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

export function Abilities({ scenario }: { scenario: Scenario }) {
  const able = (skill: string): string =>
    listed(scenario.agents.filter(({ skills }) => skills.includes(skill)).map(({ name }) => name));
  const groups = [...groupBy(new Set(specialSkillsOf(scenario).flat()), able)];
  if (groups.length === 0) return null;
  return <p class="abilities faint">{groups.map(([who, skills]) => `Only ${who} can ${listed(skills)}.`).join(" ")}</p>;
}

export function GoalPanel() {
  const now = story.value;
  return (
    <section class="goal-panel">
      <div class="task">
        <p class="instruction">{now.scenario.instruction}</p>
        <Checklist />
        <Abilities scenario={now.scenario} />
      </div>
      <p class={`verdict ${now.hasFailed ? "bad" : "faint"}`}>{verdictOf(now)}</p>
    </section>
  );
}
