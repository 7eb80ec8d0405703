import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { showDecision, story, wholeTick } from "../state.js";
import { groupBy, indexAt } from "../story/history.js";
import type { Graph, Review } from "../story/review.js";
import { counted } from "../story/words.js";
import { tinted } from "./bits.js";

/** In pixels: a node's row, and the margin in which edges run. */
const ROW = 18;
const GUTTER = 30;
/** Of each class. The timeline has them all. */
const MOST_FLAWS = 20;
const SIGNS = { unestablished: "", verified: "✓", broken: "✕" };

/** An edge between neighbours runs straight down, and a longer one bows out the further. */
function edgePath([from, to]: Graph["edges"][number]): string {
  const [start, end] = [(from + 0.5) * ROW, (to + 0.5) * ROW];
  const bow = GUTTER - (to === from + 1 ? 0 : Math.min(GUTTER + 6, 14 + 2 * Math.abs(to - from)));
  return `M${GUTTER} ${start}C${bow} ${start} ${bow} ${end} ${GUTTER} ${end}`;
}

function Potential() {
  return <b data-potential>{story.value.review.potentialAt(wholeTick.value).toFixed(3)}</b>;
}

function GraphNow({ review, graph: { nodes, edges, changes } }: { review: Review; graph: Graph }) {
  // It is drawn again only when a node changes.
  const latest = useComputed(() => indexAt(story.value.review.graph?.changes ?? [], wholeTick.value)).value;
  const tick = changes[latest]?.tick ?? -1;
  const needs = useMemo(() => groupBy(edges, ([, to]) => to), [edges]);
  return (
    <section>
      <h3>Graph</h3>
      <p class="faint">
        Potential <Potential />. Lines lead to prerequisites.
      </p>
      <div class="graph">
        <svg width={GUTTER + 2} height={nodes.length * ROW} aria-hidden="true">
          {edges.map((edge, index) => (
            <path key={index} class={review.stateAt(edge[0], tick)} d={edgePath(edge)} />
          ))}
        </svg>
        <ul aria-label="Graph">
          {nodes.map((name, node) => {
            const state = review.stateAt(node, tick);
            const needed = needs.get(node)?.map(([from]) => `\nNeeds: ${nodes[from]}`) ?? [];
            return (
              <li
                key={node}
                class={`graph-node ${state}`}
                style={`height: ${ROW}px`}
                title={`${name}: ${state}${needed.join("")}`}
              >
                <i role="img" aria-label={state}>
                  {SIGNS[state]}
                </i>
                <span>{name}</span>
              </li>
            );
          })}
        </ul>
      </div>
    </section>
  );
}

function Flaws({ review: { flaws } }: { review: Review }) {
  const classes = [...groupBy(flaws, ({ name }) => name)];
  return (
    <>
      {classes.map(([name, found]) => (
        <section key={name}>
          <h3>
            {name} ({found.length})
          </h3>
          {found.slice(0, MOST_FLAWS).map(({ tick, agent, evidence }, index) => (
            <button
              key={index}
              class="finding"
              type="button"
              title="Go to this decision"
              onClick={() => showDecision(agent, tick)}
            >
              <span class="who at" style={tinted(agent)}>
                {tick}
              </span>
              <span>{evidence}</span>
            </button>
          ))}
          {found.length > MOST_FLAWS && <p class="faint">The timeline has {found.length - MOST_FLAWS} more.</p>}
        </section>
      ))}
    </>
  );
}

export function AnalysisPanel() {
  const { review } = story.value;
  const { diagnoses, credit } = review.analysis;
  return (
    <div class="panel analysis" role="tabpanel">
      {review.problem && <p class="feedback">The analysis is not shown. {review.problem}</p>}
      {credit && <p class="faint">The credit under each lane is by {credit.method}.</p>}
      {diagnoses && (
        <p class="faint">
          The analyst {diagnoses.analyst} found {counted(review.flaws.length, "error")}.
          {diagnoses.dropped > 0 &&
            ` Dropped: ${counted(diagnoses.dropped, "claim")} that the record did not bear out.`}
        </p>
      )}
      {review.graph && <GraphNow review={review} graph={review.graph} />}
      <Flaws review={review} />
    </div>
  );
}
