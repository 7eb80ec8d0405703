import { computed, signal } from "@preact/signals";
import type { Entry } from "../../server/viewer/listing.js";
import { visit } from "../link.js";
import { host } from "../live/access.js";
import { isLoading, listing } from "../state.js";
import { capitalised, counted, percent } from "../story/words.js";
import { Glyph, Tool } from "./bits.js";
import { arrange, type Column, endingOf, FAILURES_FIRST, hasFailed, type Query } from "./episode-order.js";

const PAGE = 100;
const COLUMNS: readonly (readonly [Column, string])[] = [
  ["success", "Outcome"],
  ["id", "Episode"],
  ["run", "Run"],
  ["team", "Team"],
  ["tags", "Tags"],
  ["progress", "Progress"],
  ["ticks", "Ticks"],
  ["decisions", "Decisions"],
  ["messages", "Messages"],
];

// These outlive the table, so that it is as it was left when one comes back from an episode.
const query = signal(FAILURES_FIRST);
const page = signal(0);
const ticked = signal<readonly string[]>([]);
const shown = computed(() => arrange(listing.value?.entries ?? [], query.value));

function ask(change: Partial<Query>): void {
  query.value = { ...query.value, ...change };
  page.value = 0;
}

function Row({ entry }: { entry: Entry }) {
  const { key, id, success, interrupted, progress } = entry;
  const isTicked = ticked.value.includes(key);
  return (
    <tr onClick={() => visit([key])}>
      <td class="pick">
        <input
          type="checkbox"
          aria-label={`Compare ${id}`}
          checked={isTicked}
          onClick={(event) => {
            event.stopPropagation();
            ticked.value = isTicked ? ticked.value.filter((other) => other !== key) : [...ticked.value.slice(-1), key];
          }}
        />
      </td>
      <td class="success">
        <span class={`outcome ${interrupted ? "faint" : success ? "good" : "bad"}`}>
          {interrupted ? "–" : success ? "✓" : "✕"}
          <span> {endingOf(entry)}</span>
        </span>
      </td>
      <td class="id">
        <a href={`#${new URLSearchParams({ episode: key })}`} onClick={(event) => event.stopPropagation()}>
          {id}
        </a>
      </td>
      <td class="run">{entry.run}</td>
      <td class="team">{entry.team}</td>
      <td class="tags faint">{entry.tags}</td>
      <td class="progress">
        <i style={`--share: ${percent(progress)}`} />
        {percent(progress)}
      </td>
      <td class="ticks">{entry.ticks}</td>
      <td class="decisions">{entry.decisions}</td>
      <td class="messages">{entry.messages}</td>
    </tr>
  );
}

function Filters({ entries }: { entries: readonly Entry[] }) {
  const failed = entries.filter(hasFailed).length;
  const scored = entries.filter(({ interrupted }) => !interrupted);
  const mean = scored.reduce((sum, { progress }) => sum + progress, 0) / scored.length;
  const pages = Math.ceil(entries.length / PAGE);
  const turn = (by: number) => ({
    disabled: page.value + by < 0 || page.value + by >= pages,
    onClick() {
      page.value += by;
    },
  });
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Filter"
        placeholder="Filter by name, team or tag"
        value={query.value.words}
        onInput={({ currentTarget }) => ask({ words: currentTarget.value })}
      />
      <div class="choices">
        {(["all", "failed", "succeeded"] as const).map((outcome) => (
          <button
            key={outcome}
            type="button"
            aria-pressed={query.value.outcome === outcome}
            onClick={() => ask({ outcome })}
          >
            {capitalised(outcome)}
          </button>
        ))}
      </div>
      <span class="summary faint">
        {counted(entries.length, "episode")}
        {scored.length > 0 && ` · ${failed.toLocaleString("en")} failed · mean progress ${percent(mean)}`}
        {scored.length < entries.length && ` · ${(entries.length - scored.length).toLocaleString("en")} interrupted`}
      </span>
      {pages > 1 && (
        <span class="pager">
          <Tool glyph="back" label="Previous page" {...turn(-1)} />
          {page.value + 1} / {pages}
          <Tool glyph="forward" label="Next page" {...turn(1)} />
        </span>
      )}
      <button type="button" class="compare" disabled={ticked.value.length < 2} onClick={() => visit(ticked.value)}>
        {ticked.value.length < 2 ? "Tick two to compare" : "Compare side by side"}
      </button>
    </div>
  );
}

export function EpisodeTable() {
  const { entries = [], problems = [] } = listing.value ?? {};
  const { column, isDescending } = query.value;
  const faults = problems.length > 0 && <p class="problem">{problems.join("\n")}</p>;
  if (entries.length < 2 && isLoading.value) return <main class="empty faint">Loading…</main>;
  if (entries.length === 0) {
    return (
      <main class="empty">
        <Glyph name="house" />
        <h2>Drop a replay here</h2>
        <p class="faint">
          {host ? (
            "Episodes that are played on this server appear here."
          ) : (
            <>
              Or make some with <code>cohabit run transport</code>, and reload.
            </>
          )}
        </p>
        {faults}
      </main>
    );
  }
  const hasRuns = entries.some(({ run }) => run !== entries[0]!.run);
  return (
    <main class={`episodes ${hasRuns ? "" : "one-run"}`}>
      {faults}
      <Filters entries={shown.value} />
      <div key={page.value} class="scroll">
        <table>
          <thead>
            <tr>
              <td />
              {COLUMNS.map(([name, title]) => (
                <th
                  key={name}
                  class={name}
                  aria-sort={name !== column ? "none" : isDescending ? "descending" : "ascending"}
                >
                  <button
                    type="button"
                    onClick={() => ask({ column: name, isDescending: name === column && !isDescending })}
                  >
                    {title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.value.slice(page.value * PAGE, (page.value + 1) * PAGE).map((entry) => (
              <Row key={entry.key} entry={entry} />
            ))}
          </tbody>
        </table>
      </div>
    </main>
  );
}
