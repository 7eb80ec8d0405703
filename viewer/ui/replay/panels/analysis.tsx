import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { groupBy, indexAt } from "../../../common/lookup.js";
import { counted } from "../../../common/text.js";
import type { AnalysisIndex, SubgoalGraph } from "../../../replay/analysis-index.js";
import { activeTimeline, showDecision, wholeTick } from "../../../state/app.js";
import { agentStyle } from "../../components/widgets.js";

/** In pixels: the height of a node's row, and the width of the margin in which edges are drawn. */
const ROW = 18;
const GUTTER = 30;
/** The most errors listed for each class. The timeline shows them all. */
const MAX_ERRORS = 20;
const SIGNS = { unestablished: "", verified: "✓", broken: "✕" };

/** An edge's SVG path: straight between adjacent rows, and otherwise curved more the further it goes. */
function edgePath([from, to]: SubgoalGraph["edges"][number]): string {
  const [start, end] = [(from + 0.5) * ROW, (to + 0.5) * ROW];
  const bow = GUTTER - (to === from + 1 ? 0 : Math.min(GUTTER + 6, 14 + 2 * Math.abs(to - from)));
  return `M${GUTTER} ${start}C${bow} ${start} ${bow} ${end} ${GUTTER} ${end}`;
}

function Potential() {
  return <b data-potential>{activeTimeline.value.analysis.potentialAt(wholeTick.value).toFixed(3)}</b>;
}

function GraphView({ analysis, graph: { nodes, edges, changes } }: { analysis: AnalysisIndex; graph: SubgoalGraph }) {
  // Depends on the latest change and not on the tick, so that the graph renders only when a node changes.
  const latest = useComputed(() => indexAt(activeTimeline.value.analysis.graph?.changes ?? [], wholeTick.value)).value;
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
            <path key={index} class={analysis.stateAt(edge[0], tick)} d={edgePath(edge)} />
          ))}
        </svg>
        <ul aria-label="Graph">
          {nodes.map((name, node) => {
            const state = analysis.stateAt(node, tick);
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

function ErrorList({ analysis: { errors } }: { analysis: AnalysisIndex }) {
  const classes = [...groupBy(errors, ({ name }) => name)];
  return (
    <>
      {classes.map(([name, found]) => (
        <section key={name}>
          <h3>
            {name} ({found.length})
          </h3>
          {found.slice(0, MAX_ERRORS).map(({ tick, agent, evidence }, index) => (
            <button
              key={index}
              class="finding"
              type="button"
              title="Go to this decision"
              onClick={() => showDecision(agent, tick)}
            >
              <span class="who at" style={agentStyle(agent)}>
                {tick}
              </span>
              <span>{evidence}</span>
            </button>
          ))}
          {found.length > MAX_ERRORS && <p class="faint">The timeline has {found.length - MAX_ERRORS} more.</p>}
        </section>
      ))}
    </>
  );
}

export function AnalysisPanel() {
  const { analysis } = activeTimeline.value;
  const { diagnoses, credit } = analysis.file;
  return (
    <div class="panel analysis" role="tabpanel">
      {analysis.problem && <p class="feedback">The analysis is not shown. {analysis.problem}</p>}
      {credit && <p class="faint">The credit under each lane is by {credit.method}.</p>}
      {diagnoses && (
        <p class="faint">
          The analyst {diagnoses.analyst} found {counted(analysis.errors.length, "error")}.
          {diagnoses.dropped > 0 &&
            ` Dropped: ${counted(diagnoses.dropped, "claim")} that the record did not bear out.`}
        </p>
      )}
      {analysis.graph && <GraphView analysis={analysis} graph={analysis.graph} />}
      <ErrorList analysis={analysis} />
    </div>
  );
}
