import { useMemo } from "preact/hooks";
import { groupBy } from "../../../common/lookup.js";
import { listed } from "../../../common/text.js";
import { findingsOf } from "../../../replay/findings.js";
import { activeTimeline, goTo } from "../../../state/app.js";
import { Icon } from "../../components/widgets.js";

export function WhyPanel() {
  const timeline = activeTimeline.value;
  const causes = useMemo(() => [...groupBy(findingsOf(timeline), ({ cause }) => cause)], [timeline]);
  return (
    <div class="panel failure" role="tabpanel">
      {causes.map(([cause, findings]) => (
        <section key={cause}>
          <h3>{cause}</h3>
          {findings.map(({ subjects, verdict, detail, tick }, index) => (
            <button key={index} class="finding" type="button" title={`Go to tick ${tick}`} onClick={() => goTo(tick)}>
              {subjects.length > 0 && timeline.agentIndex(subjects[0]) < 0 && <Icon of={subjects[0]} />}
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
