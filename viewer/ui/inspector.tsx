import { useComputed } from "@preact/signals";
import { isTakeable } from "../../sim/observation.js";
import type { RecordedDecision } from "../../sim/replay/format.js";
import { agent, goTo, story, wholeTick } from "../state.js";
import { indexAt, latestAt } from "../story/history.js";
import type { Bar } from "../story/lanes.js";
import { creditInWords } from "../story/review.js";
import type { Story } from "../story/story.js";
import { listed, percent } from "../story/words.js";
import { Fact, TickLink, Tool, tinted } from "./bits.js";
import { ModelRecord } from "./model-record.js";

const WAKE_WORDS: Partial<Record<string, string>> = {
  start: "the episode began",
  result: "its command ended",
  sighting: "it saw something",
  message: "it heard a message",
};

function Result({ bar: { outcome, until } }: { bar: Bar }) {
  if (!outcome) return <p class="result faint">The episode ended first.</p>;
  return (
    <p class="result">
      <span class={`status ${outcome.status}`}>{outcome.status}</span> at <TickLink tick={until} /> {outcome.feedback}
    </p>
  );
}

/** A replay holds changes of belief, not observations, so this puts the observation together again. */
function Observation({ now, who, index }: { now: Story; who: number; index: number }) {
  const { decisions, heard, mind, commands } = now.parts[who]!;
  const { tick, wake, sees } = decisions[index]!;
  const since = decisions[index - 1]?.tick ?? -1;
  const { seen } = mind.at(tick);
  const previous = latestAt(commands, tick - 1);
  const names = (items: readonly { name: string }[]): string => items.map(({ name }) => name).join(", ") || "nothing";
  return (
    <dl class="facts">
      <Fact name="Woke as">{listed(wake.map((reason) => WAKE_WORDS[reason] ?? reason))}</Fact>
      <Fact name="In">{now.roomAt(now.playback.agentAt(who, tick).position)}</Fact>
      <Fact name="Carrying">{names(now.loadOf(who, tick).map((object) => now.scenario.objects[object]!))}</Fact>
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

function Options({ now, decision: { options, probabilities, command } }: { now: Story; decision: RecordedDecision }) {
  if (!options) return <p class="faint">None were recorded.</p>;
  const rows = options
    .map((option, index) => ({ text: now.replay.optionTexts[option] ?? "", chance: probabilities?.[index] }))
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

function Verdicts({ now: { review }, who, decision }: { now: Story; who: number; decision: number }) {
  const { flaws, credits } = review.lanes[who]!;
  const credit = credits.find((each) => each.decision === decision);
  return (
    <>
      {flaws
        .filter((each) => each.decision === decision)
        .map(({ name, evidence }, index) => (
          <p key={index} class="diagnosis">
            <b>{name}.</b> {evidence}
          </p>
        ))}
      {credit && (
        <p class="credit">
          <span class="faint">Credit by {review.analysis.credit!.method}:</span> {creditInWords(credit)}
        </p>
      )}
    </>
  );
}

export function Inspector() {
  const [now, who] = [story.value, agent.value];
  const { name, decisions, commands } = now.parts[who]!;
  const index = useComputed(() => indexAt(story.value.parts[agent.value]!.decisions, wholeTick.value)).value;
  const decision = decisions[index];
  if (!decision) {
    return (
      <div class="panel faint" role="tabpanel">
        {name} has not decided anything yet.
      </div>
    );
  }
  const { tick, command, policyVersion, options, macro, gaveUp } = decision;
  const seat = now.replay.team[who];
  const harness = decision.harness ?? seat?.harness;
  const bar = latestAt(commands, tick);
  const makers = [seat?.policy, policyVersion, harness && `${harness} harness`];
  const number = now.replay.decisions.indexOf(decision, indexAt(now.replay.decisions, tick - 1) + 1);
  const step = (by: number) => ({ disabled: !decisions[index + by], onClick: () => goTo(decisions[index + by]!.tick) });
  return (
    <div class="panel inspector" role="tabpanel" style={tinted(who)}>
      <div class="heading">
        <span class="who">{name}</span>
        <span class="faint">
          {index + 1} of {decisions.length}, at <TickLink tick={tick} />
        </span>
        <Tool glyph="back" label={`${name}'s previous decision`} {...step(-1)} />
        <Tool glyph="forward" label={`${name}'s next decision`} {...step(1)} />
      </div>
      <code class="choice">{command}</code>
      {bar && bar.tick < tick && <p class="faint">It goes on with {bar.command}.</p>}
      {bar && <Result bar={bar} />}
      {macro && <p class="faint">It is the first step of {macro}.</p>}
      {gaveUp && <p class="faint">The model was not asked: the seat had reached its harness's limit on {gaveUp}.</p>}
      <Verdicts now={now} who={who} decision={number} />
      <ModelRecord decision={decision} laws={seat?.laws} />
      <h3>Observation</h3>
      <Observation now={now} who={who} index={index} />
      <h3>Options {options && `(${options.length})`}</h3>
      <Options now={now} decision={decision} />
      <p class="faint">{makers.filter(Boolean).join(" · ")}</p>
      <p class="faint">
        To change it: <code>cohabit fork REPLAY --decision {number} --out FILE</code>
      </p>
    </div>
  );
}
