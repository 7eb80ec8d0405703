import { useComputed } from "@preact/signals";
import { isTakeable } from "../../../../sim/observation.js";
import type { RecordedDecision } from "../../../../sim/replay/format.js";
import { indexAt, latestAt } from "../../../common/lookup.js";
import { listed, percent } from "../../../common/text.js";
import { creditInWords } from "../../../replay/analysis-index.js";
import type { CommandSpan } from "../../../replay/command-spans.js";
import type { ReplayTimeline } from "../../../replay/timeline.js";
import { activeTimeline, agent, goTo, wholeTick } from "../../../state/app.js";
import { agentStyle, Fact, IconButton, TickLink } from "../../components/widgets.js";
import { ModelCalls } from "./model-calls.js";

const WAKE_WORDS: Partial<Record<string, string>> = {
  start: "the episode began",
  result: "its command ended",
  sighting: "it saw something",
  message: "it heard a message",
};

function Result({ span: { outcome, until } }: { span: CommandSpan }) {
  if (!outcome) return <p class="result faint">The episode ended first.</p>;
  return (
    <p class="result">
      <span class={`status ${outcome.status}`}>{outcome.status}</span> at <TickLink tick={until} /> {outcome.feedback}
    </p>
  );
}

/** Rebuilds a decision's observation, because a replay stores only changes of belief. */
function Observation({ timeline, who, index }: { timeline: ReplayTimeline; who: number; index: number }) {
  const { decisions, heard, beliefs, commands } = timeline.agents[who]!;
  const { tick, wake, sees } = decisions[index]!;
  const since = decisions[index - 1]?.tick ?? -1;
  const { seen } = beliefs.at(tick);
  const previous = latestAt(commands, tick - 1);
  const { bearing, pressing } = timeline.holdOf(who, tick);
  const names = (items: readonly { name: string }[]): string => items.map(({ name }) => name).join(", ") || "nothing";
  return (
    <dl class="facts">
      <Fact name="Woke as">{listed(wake.map((reason) => WAKE_WORDS[reason] ?? reason))}</Fact>
      <Fact name="In">{timeline.roomAt(timeline.playback.agentAt(who, tick).position)}</Fact>
      <Fact name="Carrying">
        {names(timeline.loadOf(who, tick).map((object) => timeline.scenario.objects[object]!))}
      </Fact>
      {bearing && <Fact name="Has hold of">{bearing}</Fact>}
      {pressing && <Fact name="Pressing">{pressing}</Fact>}
      <Fact name="In sight">{listed(sees) || "nobody"}</Fact>
      {previous &&
        (wake.includes("result") ? (
          <Fact name="Last result">{previous.outcome?.feedback}</Fact>
        ) : (
          <Fact name="Doing">{previous.command}</Fact>
        ))}
      <Fact name="Just seen">{names(seen.filter((sighting) => sighting.tick > since && isTakeable(sighting)))}</Fact>
      <Fact name="Could take">{names(seen.filter(isTakeable))}</Fact>
      {heard.slice(indexAt(heard, since) + 1, indexAt(heard, tick) + 1).map((message, place) => (
        <Fact key={place} name={`${message.agent} said`}>
          {message.text}
        </Fact>
      ))}
    </dl>
  );
}

function Options({
  timeline,
  decision: { options, probabilities, command },
}: {
  timeline: ReplayTimeline;
  decision: RecordedDecision;
}) {
  if (!options) return <p class="faint">None were recorded.</p>;
  const rows = options
    .map((option, index) => ({ text: timeline.replay.optionTexts[option] ?? "", chance: probabilities?.[index] }))
    .sort((a, b) => (b.chance ?? 0) - (a.chance ?? 0) || Number(b.text === command) - Number(a.text === command));
  return (
    <ul class="options">
      {rows.map(({ text, chance }, index) => (
        <li key={index} aria-current={text === command} style={`--chance: ${percent(chance ?? 0)}`}>
          <code>{text}</code>
          {chance !== undefined && <span>{(chance * 100).toFixed(1)}%</span>}
        </li>
      ))}
    </ul>
  );
}

function DecisionAnalysis({
  timeline: { analysis },
  who,
  decision,
}: {
  timeline: ReplayTimeline;
  who: number;
  decision: number;
}) {
  const { errors, credits } = analysis.lanes[who]!;
  const credit = credits.find((each) => each.decision === decision);
  return (
    <>
      {errors
        .filter((each) => each.decision === decision)
        .map(({ name, evidence }, index) => (
          <p key={index} class="diagnosis">
            <b>{name}.</b> {evidence}
          </p>
        ))}
      {credit && (
        <p class="credit">
          <span class="faint">Credit by {analysis.file.credit!.method}:</span> {creditInWords(credit)}
        </p>
      )}
    </>
  );
}

export function DecisionPanel() {
  const [timeline, who] = [activeTimeline.value, agent.value];
  const { name, decisions, commands } = timeline.agents[who]!;
  const index = useComputed(() => indexAt(activeTimeline.value.agents[agent.value]!.decisions, wholeTick.value)).value;
  const decision = decisions[index];
  if (!decision) {
    return (
      <div class="panel faint" role="tabpanel">
        {name} has not decided anything yet.
      </div>
    );
  }
  const { tick, command, policyVersion, options, macro, gaveUp } = decision;
  const seat = timeline.replay.team[who];
  const harness = decision.harness ?? seat?.harness;
  const span = latestAt(commands, tick);
  const makers = [seat?.policy, policyVersion, harness && `${harness} harness`];
  const number = timeline.replay.decisions.indexOf(decision, indexAt(timeline.replay.decisions, tick - 1) + 1);
  const step = (by: number) => ({ disabled: !decisions[index + by], onClick: () => goTo(decisions[index + by]!.tick) });
  return (
    <div class="panel inspector" role="tabpanel" style={agentStyle(who)}>
      <div class="heading">
        <span class="who">{name}</span>
        <span class="faint">
          {index + 1} of {decisions.length}, at <TickLink tick={tick} />
        </span>
        <IconButton glyph="back" label={`${name}'s previous decision`} {...step(-1)} />
        <IconButton glyph="forward" label={`${name}'s next decision`} {...step(1)} />
      </div>
      <code class="choice">{command}</code>
      {span && span.tick < tick && <p class="faint">It goes on with {span.command}.</p>}
      {span && <Result span={span} />}
      {macro && <p class="faint">It is the first step of {macro}.</p>}
      {gaveUp && <p class="faint">The model was not asked: the seat had reached its harness's limit on {gaveUp}.</p>}
      <DecisionAnalysis timeline={timeline} who={who} decision={number} />
      <ModelCalls replay={timeline.replay} decision={decision} laws={seat?.laws} />
      <h3>Observation</h3>
      <Observation timeline={timeline} who={who} index={index} />
      <h3>Options {options && `(${options.length})`}</h3>
      <Options timeline={timeline} decision={decision} />
      <p class="faint">{makers.filter(Boolean).join(" · ")}</p>
      <p class="faint">
        To change it: <code>cohabit fork REPLAY --decision {number} --out FILE</code>
      </p>
    </div>
  );
}
