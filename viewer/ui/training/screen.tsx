import { useEffect } from "preact/hooks";
import type { Axis } from "../../../server/viewer/curves.js";
import type { Training } from "../../../server/viewer/listing.js";
import { counted } from "../../common/text.js";
import { axis, folder, MAX_SHOWN, problems, shown, shownNames, startPolling, toggle } from "../../state/training.js";
import { AXES, formatDuration, sectionsOf } from "../../state/training-metrics.js";
import { Chart } from "./chart.js";
import { Checkpoints } from "./checkpoints.js";

function TrainingRow({ training: { name, about }, isAlone }: { training: Training; isAlone: boolean }) {
  const isShown = shownNames.value.includes(name);
  const { colour = "var(--raised)", points } = shown.value.find((each) => each.name === name) ?? {};
  const last = points?.at(-1);
  return (
    <li>
      <label style={`--agent: ${colour}`}>
        <input
          type="checkbox"
          checked={isShown}
          hidden={isAlone && isShown}
          disabled={isShown ? isAlone : shownNames.value.length >= MAX_SHOWN}
          onChange={() => toggle(name)}
        />
        <span>
          <b>{name}</b>
          <span class="faint">{about}</span>
          {last && (
            <span class="faint so-far">
              {[
                counted(last.iteration, "iteration"),
                counted(last.episodes, "episode"),
                formatDuration(last.seconds),
              ].join(" · ")}
            </span>
          )}
        </span>
      </label>
    </li>
  );
}

function Tools() {
  const span = Math.max(...shown.value.map((each) => each.span));
  return (
    <div class="chart-tools">
      <div class="choices">
        {Object.entries(AXES).map(([name, title]) => (
          <button
            key={name}
            type="button"
            aria-pressed={axis.value === name}
            onClick={() => {
              axis.value = name as Axis;
            }}
          >
            {title}
          </button>
        ))}
      </div>
      <span class="key validation">Validation: click a point for its checkpoint</span>
      <span class="key">Training{span > 1 && `, in means of up to ${span} iterations`}</span>
    </div>
  );
}

function Charts() {
  const sections = sectionsOf(shown.value);
  if (sections.length === 0) {
    const isWaiting = shownNames.value.length > 0;
    return (
      <div class="charts empty">
        <h2>{isWaiting ? "Nothing is measured yet" : "No training is chosen"}</h2>
        <p class="faint">{isWaiting ? "The curves appear here as training goes on." : "Tick one to see its curves."}</p>
      </div>
    );
  }
  return (
    <div class="charts">
      <Tools />
      {sections.map(({ title, measures }) => (
        <section key={title}>
          <h2>{title}</h2>
          {measures.map((measure) => (
            <Chart key={measure.name} measure={measure} />
          ))}
        </section>
      ))}
    </div>
  );
}

export function TrainingScreen() {
  useEffect(startPolling, []);
  const { trainings = [] } = folder.value ?? {};
  const isLoading = !folder.value || (shown.value.length === 0 && shownNames.value.length > 0);
  if (isLoading && problems.value.length === 0) return <main class="empty faint">Loading…</main>;
  return (
    <>
      {problems.value.length > 0 && <p class="problem">{problems.value.join("\n")}</p>}
      <main class="training">
        <Charts />
        <aside>
          <section class="trainings">
            <h2>{trainings.length > MAX_SHOWN ? `Trainings, ${MAX_SHOWN} at a time` : "Training"}</h2>
            <ul>
              {trainings.map((training) => (
                <TrainingRow key={training.name} training={training} isAlone={trainings.length === 1} />
              ))}
            </ul>
          </section>
          <Checkpoints />
        </aside>
      </main>
    </>
  );
}
