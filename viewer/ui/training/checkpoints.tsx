import type { Point } from "../../../server/viewer/curves.js";
import type { Entry } from "../../../server/viewer/listing.js";
import { readCheckpoint } from "../../api/http.js";
import { counted, percent } from "../../common/text.js";
import { report } from "../../state/app.js";
import { baseline, checkpoint, picked, replays, type SelectedCheckpoint, shown } from "../../state/training.js";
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

async function compare(name: string, iteration: number, { id, key }: Entry): Promise<void> {
  const other = (await readCheckpoint(name, iteration)).entries.find((entry) => entry.id === id);
  if (!other) throw new Error(`Iteration ${iteration} has no replay of ${id}. Compare with another.`);
  await navigate([other.key, key]);
}

function Replays({ training: { name, validations }, point: { iteration } }: SelectedCheckpoint) {
  const list = replays.value;
  if (!list) return null;
  const isStale = list.name !== name || list.iteration !== iteration;
  if (list.entries.length === 0) return isStale ? null : <p class="faint">This checkpoint has no replays.</p>;
  const others = validations.filter((point) => point.iteration !== iteration);
  const other = others.find((point) => point.iteration === baseline.value) ?? others[0];
  return (
    <>
      <ul class="replays" inert={isStale} data-iteration={list.iteration}>
        {list.entries.map((entry) => (
          <li key={entry.id}>
            <button type="button" class="watch" onClick={() => navigate([entry.key])}>
              <Glyph name="play" />
              <b>{entry.id}</b>
              <span class="faint">
                <span class={entry.success ? "good" : "bad"}>
                  {entry.success ? "✓ Success" : `✕ ${endingOf(entry)} at ${percent(entry.progress)}`}
                </span>
                {` · ${counted(entry.ticks, "tick")}`}
              </span>
            </button>
            {other && (
              <IconButton
                glyph="pair"
                label={`Compare ${entry.id} with iteration ${other.iteration}`}
                onClick={() => compare(name, other.iteration, entry).catch(report)}
              >
                Compare
              </IconButton>
            )}
          </li>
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
