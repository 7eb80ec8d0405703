import { computed, signal } from "@preact/signals";
import type { Entry } from "../../../server/viewer/listing.js";
import { host } from "../../api/credentials.js";
import { capitalised, counted, percent } from "../../common/text.js";
import { isLoading, listing } from "../../state/app.js";
import { Glyph, IconButton } from "../components/widgets.js";
import { navigate } from "../router.js";
import { endingOf, FAILURES_FIRST, filterAndSort, hasFailed, type TableColumn, type TableQuery } from "./query.js";

const PAGE = 100;
const COLUMNS: readonly (readonly [TableColumn, string])[] = [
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

// The table's state is module-level, so that it is kept while the user watches an episode.
const query = signal(FAILURES_FIRST);
const page = signal(0);
const ticked = signal<readonly string[]>([]);
const shown = computed(() => filterAndSort(listing.value?.entries ?? [], query.value));

function updateQuery(change: Partial<TableQuery>): void {
  query.value = { ...query.value, ...change };
  page.value = 0;
}

function Row({ entry }: { entry: Entry }) {
  const { key, id, success, interrupted, progress } = entry;
  const isTicked = ticked.value.includes(key);
  return (
    <tr onClick={() => navigate([key])}>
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
        onInput={({ currentTarget }) => updateQuery({ words: currentTarget.value })}
      />
      <div class="choices">
        {(["all", "failed", "succeeded"] as const).map((outcome) => (
          <button
            key={outcome}
            type="button"
            aria-pressed={query.value.outcome === outcome}
            onClick={() => updateQuery({ outcome })}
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
          <IconButton glyph="back" label="Previous page" {...turn(-1)} />
          {page.value + 1} / {pages}
          <IconButton glyph="forward" label="Next page" {...turn(1)} />
        </span>
      )}
      <button type="button" class="compare" disabled={ticked.value.length < 2} onClick={() => navigate(ticked.value)}>
        {ticked.value.length < 2 ? "Tick two to compare" : "Compare side by side"}
      </button>
    </div>
  );
}

export function EpisodeTable() {
  const { entries = [], problems = [] } = listing.value ?? {};
  const { column, isDescending } = query.value;
  const problemList = problems.length > 0 && <p class="problem">{problems.join("\n")}</p>;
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
        {problemList}
      </main>
    );
  }
  const hasRuns = entries.some(({ run }) => run !== entries[0]!.run);
  return (
    <main class={`episodes ${hasRuns ? "" : "one-run"}`}>
      {problemList}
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
                    onClick={() => updateQuery({ column: name, isDescending: name === column && !isDescending })}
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
