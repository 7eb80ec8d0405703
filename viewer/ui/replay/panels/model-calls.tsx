// What a language model was asked at a decision, and all that it answered.
import { useMemo } from "preact/hooks";
import { recordedImage } from "../../../../agents/vision/view.js";
import type { ModelCall, RecordedDecision, Replay, Tokens } from "../../../../sim/replay/format.js";
import { groupBy } from "../../../common/lookup.js";
import { capitalised, counted } from "../../../common/text.js";

const HEADINGS = new Map([
  ["answer", "Attempts"],
  ["draft", "Drafted message"],
  ["plan", "Planning"],
  ["thinker", "Thinkers"],
]);

export const tokensInWords = ({ prompt, reply, estimated }: Tokens): string =>
  `${estimated ? "about " : ""}${counted(prompt, "token")} in, ${reply.toLocaleString("en")} out`;

function CollapsibleText({ title, text, isOpen }: { title: string; text: string | undefined; isOpen?: boolean }) {
  if (text === undefined) return null;
  return (
    <details open={isOpen}>
      <summary>{title}</summary>
      <pre>{text}</pre>
    </details>
  );
}

function Call({ call, place, chosen }: { call: ModelCall; place: number; chosen: string }) {
  const { reply, reasoning, command, problem, tokens } = call;
  return (
    <details class="call" open={problem !== undefined} aria-current={!problem && command === chosen}>
      <summary>
        <span class="place">{place}</span>
        <code>{command}</code>
        {problem && <span class="status failed">{command === undefined ? "unreadable" : "not taken"}</span>}
      </summary>
      {reasoning && !reply.includes(reasoning) && <pre class="faint">{reasoning}</pre>}
      {reply && <pre>{reply}</pre>}
      {problem && <p class="feedback">{problem}</p>}
      <small>{tokensInWords(tokens)}</small>
    </details>
  );
}

function Calls({ calls, chosen }: { calls: readonly ModelCall[]; chosen: string }) {
  const hasRounds = calls.some(({ round = 1 }) => round > 1);
  const headingOf = ({ role, round }: ModelCall): string =>
    (HEADINGS.get(role) ?? capitalised(role)) + (hasRounds && round ? `, round ${round}` : "");
  const isDeliberated = calls.some(({ role }) => role === "deliberation");
  return [...groupBy(calls, headingOf)].map(([heading, group]) => (
    <section key={heading} aria-label={heading}>
      <h3>{heading}</h3>
      {group.map((call, index) => (
        <Call key={index} call={call} place={index + 1} chosen={chosen} />
      ))}
      {isDeliberated && group[0]!.role === "thinker" && (
        <small>The deliberation read them shuffled, under other numbers.</small>
      )}
    </section>
  ));
}

function Laws({ decision: { cited = [], laws }, texts }: { decision: RecordedDecision; texts: readonly string[] }) {
  const { kept = [], broken = [] } = laws ?? {};
  const inPlay = [...new Set([...cited, ...kept, ...broken])].sort((a, b) => a - b);
  if (inPlay.length === 0) return null;
  return (
    <>
      <h3>Laws</h3>
      <ul class="laws">
        {inPlay.map((law) => (
          <li key={law}>
            <span class="place">{law + 1}</span>
            <span class="what">{texts[law]}</span>
            {cited.includes(law) && <span class="status">cited</span>}
            {kept.includes(law) && <span class="status done">kept</span>}
            {broken.includes(law) && <span class="status failed">broken</span>}
          </li>
        ))}
      </ul>
    </>
  );
}

interface ModelCallsProps {
  replay: Replay;
  decision: RecordedDecision;
  laws?: readonly string[];
}

export function ModelCalls({ replay, decision, laws = [] }: ModelCallsProps) {
  const image = useMemo(() => recordedImage(replay, decision), [decision]);
  const { system, prompt, reply, reasoning, calls, tokens, command, macro } = decision;
  return (
    <>
      {image && <img class="sent-picture" src={image} alt="What the model was shown, with its marks" />}
      <CollapsibleText title="Reasoning" text={reasoning} isOpen />
      <CollapsibleText title="Reply" text={reply} />
      <CollapsibleText title="Prompt" text={prompt} />
      <CollapsibleText title="System prompt" text={system} />
      {tokens && (
        <p class="tokens faint">
          {counted(calls?.length ?? 1, "call")}: {tokensInWords(tokens)}
        </p>
      )}
      <Laws decision={decision} texts={laws} />
      {calls && <Calls key={`${decision.agent} ${decision.tick}`} calls={calls} chosen={macro ?? command} />}
    </>
  );
}
