import type { Point } from "../../../server/viewer/curves.js";
import type { Entry } from "../../../server/viewer/listing.js";
import { counted, percent } from "../../common/text.js";
import {
  baseline,
  checkpoint,
  comparedPoint,
  picked,
  replays,
  type SelectedCheckpoint,
  shown,
} from "../../state/training.js";
import { formatDuration } from "../../state/training-metrics.js";
import { Glyph, IconButton } from "../components/widgets.js";
import { endingOf } from "../episodes/query.js";
import { navigate } from "../router.js";

const scoreOf = ({ valProgress, valSuccess }: Point): string =>
  [
    valProgress === undefined ? "" : `${percent(valProgress)} progress`,
    valSuccess === undefined ? "" : `${percent(valSuccess)} success`,
  ]
    .filter(Boolean)
    .join(" · ");

interface ListProps {
  label: string;
  points: readonly Point[];
  iteration: number;
  onPick(iteration: number): void;
}

function IterationList({ label, points, iteration, onPick }: ListProps) {
  return (
    <select aria-label={label} value={iteration} onChange={({ currentTarget }) => onPick(Number(currentTarget.value))}>
      {points.map((point) => (
        <option key={point.iteration} value={point.iteration}>
          Iteration {point.iteration}
          {point.valProgress !== undefined && ` · ${percent(point.valProgress)}`}
        </option>
      ))}
    </select>
  );
}

function Picker({ training: { name, validations }, point }: SelectedCheckpoint) {
  const pick = (iteration?: number): void => {
    picked.value = { name, iteration };
  };
  const step = (by: number) => {
    const next = validations[validations.indexOf(point) + by];
    return { disabled: !next, onClick: () => pick(next!.iteration) };
  };
  const best = validations.reduce((most, each) => ((each.valProgress ?? 0) > (most.valProgress ?? 0) ? each : most));
  const isLatest = picked.value.iteration !== point.iteration;
  return (
    <>
      <div class="row">
        <IconButton glyph="back" label="Previous checkpoint" {...step(-1)} />
        <IterationList label="Checkpoint" points={validations} iteration={point.iteration} onPick={pick} />
        <IconButton glyph="forward" label="Next checkpoint" {...step(1)} />
        <div class="choices">
          <button type="button" aria-pressed={!isLatest && point === best} onClick={() => pick(best.iteration)}>
            Best
          </button>
          <button type="button" aria-pressed={isLatest} onClick={() => pick()}>
            Latest
          </button>
        </div>
      </div>
      <p>
        <b>{scoreOf(point)}</b>
        <br />
        <span class="faint">
          after {formatDuration(point.seconds)} and {counted(point.episodes, "episode")} of training
        </span>
      </p>
    </>
  );
}

/** Another checkpoint's replay of the same task. A file's name is not enough: `training-1` is another task each time. */
function counterpartOf({ id, task }: Entry, others: readonly Entry[]): Entry | undefined {
  const sameTask = others.filter((other) => other.task === task);
  return sameTask.find((other) => other.id === id) ?? sameTask[0];
}

function ReplayRow({ entry, compared }: { entry: Entry; compared?: { iteration: number; entries: readonly Entry[] } }) {
  const { key, id, task = id, success, progress, ticks } = entry;
  const counterpart = compared && counterpartOf(entry, compared.entries);
  return (
    <li>
      <button type="button" class="watch" onClick={() => navigate([key])}>
        <Glyph name="play" />
        <b>{id.startsWith(task) ? id : `${id} · ${task}`}</b>
        <span class="faint">
          <span class={success ? "good" : "bad"}>
            {success ? "✓ Success" : `✕ ${endingOf(entry)} at ${percent(progress)}`}
          </span>
          {` · ${counted(ticks, "tick")}`}
          {compared && !counterpart && ` · iteration ${compared.iteration} has no replay of this task`}
        </span>
      </button>
      {counterpart && (
        <IconButton
          glyph="pair"
          label={`Compare ${id} with iteration ${compared.iteration}`}
          onClick={() => navigate([counterpart.key, key])}
        >
          Compare
        </IconButton>
      )}
    </li>
  );
}

function Replays({ training: { name, validations }, point: { iteration } }: SelectedCheckpoint) {
  const [list, other] = [replays.value, comparedPoint.value];
  if (!list) return null;
  const isStale = list.name !== name || list.iteration !== iteration || list.compared?.iteration !== other?.iteration;
  if (list.entries.length === 0) return isStale ? null : <p class="faint">This checkpoint has no replays.</p>;
  const others = validations.filter((point) => point.iteration !== iteration);
  return (
    <>
      <ul class="replays" inert={isStale} data-iteration={list.iteration}>
        {list.entries.map((entry) => (
          <ReplayRow key={entry.id} entry={entry} compared={list.compared} />
        ))}
      </ul>
      {other && (
        <div class="row faint">
          Compare with
          <IterationList
            label="Checkpoint to compare with"
            points={others}
            iteration={other.iteration}
            onPick={(chosen) => {
              baseline.value = chosen;
            }}
          />
        </div>
      )}
    </>
  );
}

export function Checkpoints() {
  const now = checkpoint.value;
  const validated = shown.value.filter(({ validations }) => validations.length > 0);
  return (
    <section class="checkpoints">
      <h2>Checkpoint</h2>
      {!now && <p class="faint">There is none yet. One is saved with each validation.</p>}
      {now && validated.length > 1 && (
        <div class="row who" style={`--agent: ${now.training.colour}`}>
          <select
            aria-label="Training"
            value={now.training.name}
            onChange={({ currentTarget }) => {
              picked.value = { name: currentTarget.value };
            }}
          >
            {validated.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </div>
      )}
      {now && <Picker {...now} />}
      {now && <Replays {...now} />}
    </section>
  );
}
