import { useMemo } from "preact/hooks";
import { goTo, story } from "../state.js";
import { findingsOf } from "../story/failure.js";
import { groupBy } from "../story/history.js";
import { listed } from "../story/words.js";
import { Icon } from "./bits.js";

export function FailurePanel() {
  const now = story.value;
  const causes = useMemo(() => [...groupBy(findingsOf(now), ({ cause }) => cause)], [now]);
  return (
    <div class="panel failure" role="tabpanel">
      {causes.map(([cause, findings]) => (
        <section key={cause}>
          <h3>{cause}</h3>
          {findings.map(({ subjects, detail, tick }, index) => {
            const object = now.scenario.objects[now.objectIndex(subjects[0] ?? "")];
            return (
              <button key={index} class="finding" type="button" title={`Go to tick ${tick}`} onClick={() => goTo(tick)}>
                {object && <Icon object={object} />}
                <span>
                  {subjects.length > 0 && <b>{listed(subjects)}. </b>}
                  {detail}
                </span>
              </button>
            );
          })}
        </section>
      ))}
    </div>
  );
}
