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
          {findings.map(({ subjects, verdict, detail, tick }, index) => (
            <button key={index} class="finding" type="button" title={`Go to tick ${tick}`} onClick={() => goTo(tick)}>
              {subjects.length > 0 && now.agentIndex(subjects[0]) < 0 && <Icon of={subjects[0]} />}
              {verdict ? (
                <span>
                  {verdict}
                  {detail && <small>{detail}</small>}
                </span>
              ) : (
                <span>
                  {subjects.length > 0 && <b>{listed(subjects)}. </b>}
                  {detail}
                </span>
              )}
            </button>
          ))}
        </section>
      ))}
    </div>
  );
}
