// What a player must know in a task that needs its partners: the rules, and what it has been told of the task.

import { useComputed } from "@preact/signals";
import { cooperationLines } from "../../../agents/prompt/cooperation.js";
import { heardInWords } from "../../../agents/talk/readings.js";
import { classInName } from "../../../agents/talk/statements.js";
import { indexAt } from "../../common/lookup.js";
import { asSentence, listed } from "../../common/text.js";
import { CONTINUE } from "../../live/command-queue.js";
import { unseenObject } from "../../live/partial-replay.js";
import type { PlayerSession } from "../../live/player-session.js";
import { ThingIcon } from "../components/widgets.js";

export function ToldGoals({ session }: { session: PlayerSession }) {
  const { dialogue, observation } = session.known.value!;
  const { beliefs } = session.timeline.value!.agents[session.seating.value!.seat]!;
  const last = useComputed(() => indexAt(session.known.value!.dialogue, session.wholeTick.value)).value;
  const tick = dialogue[last]?.tick ?? 0;
  // A partner says the player's own secrets back, to show what it understood. Those are no news.
  const { goal, cooperation } = observation.briefing;
  const own = [
    ...(goal?.propositions ?? []).flatMap(({ names, classes }) => [...names, ...classes]),
    ...(cooperation?.controls ?? []).flatMap(({ name, target }) => (target ? name : [])),
  ];
  const isNews = ({ subject }: { subject: string }): boolean =>
    !own.includes(subject) && !own.includes(classInName(subject));
  const told = [...beliefs.goalsAt(tick), ...beliefs.linksAt(tick)].filter(isNews);
  const informants = cooperation?.informants ?? [];
  if (told.length + informants.length === 0) return null;
  return (
    <>
      <h3>You were told</h3>
      {informants.length > 0 && !told.some(({ kind }) => kind === "goal") && (
        <p class="faint">Only {listed(informants)} can tell you the rest of the task.</p>
      )}
      <ul class="checklist" aria-label="You were told">
        {told.map((each, index) => (
          <li key={index}>
            {each.kind === "goal" && <ThingIcon thing={unseenObject(classInName(each.subject), each.subject)} />}
            <span class="what">
              {asSentence(heardInWords(each))} <span class="faint">({each.from})</span>
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

/** The same rules that a language model in this seat would be given. */
export function Rules({ session }: { session: PlayerSession }) {
  // The rule about Continue is left out, since the page resumes an interrupted command by itself.
  const lines = cooperationLines(session.known.value!.observation).filter((line) => !line.includes(CONTINUE));
  if (lines.length === 0) return null;
  return (
    <section class="rules" aria-label="Rules">
      <h3>Rules</h3>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}
