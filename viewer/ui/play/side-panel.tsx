// The play screen's side panel: the task and the team.

import { useComputed } from "@preact/signals";
import { classInName } from "../../../agents/talk/statements.js";
import type { SeatStatus } from "../../../server/live/seat-history.js";
import { capitalised, listed, seatInWords, spaced } from "../../common/text.js";
import { unseenObject } from "../../live/partial-replay.js";
import type { PlayerSession } from "../../live/player-session.js";
import { Abilities } from "../components/abilities.js";
import { Invite } from "../components/invite.js";
import { agentStyle, ThingIcon } from "../components/widgets.js";
import { ToldGoals } from "./rules.js";

/** An agent is not told how much of the goal is met, so until the end this counts what it has seen to be delivered. */
function Deliveries({ session }: { session: PlayerSession }) {
  const lines = session.known.value!.observation.briefing.goal?.propositions ?? [];
  const final = session.isOver.value ? session.known.value!.satisfied : undefined;
  const title = final ? "Delivered" : "Seen delivered";
  const counts = useComputed(() => {
    const timeline = session.timeline.value!;
    return timeline.goal
      .map(({ subjects }) => subjects.filter((name) => timeline.isConsumed(name, session.wholeTick.value)).length)
      .join();
  }).value.split(",");
  if (!lines.some(({ predicate }) => predicate === "is_delivered")) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul class="checklist" aria-label={title}>
        {lines.map(
          ({ predicate, classes, names, number }, index) =>
            predicate === "is_delivered" && (
              <li key={index}>
                <ThingIcon thing={unseenObject(classes[0] ?? classInName(names[0]!))} />
                <span class="what">
                  {listed([...classes.map((kind) => capitalised(spaced(kind))), ...names], "or")}
                </span>
                <span class="count">
                  {Math.min(final?.[index] ?? Number(counts[index]), number)}/{number}
                </span>
              </li>
            ),
        )}
      </ul>
    </>
  );
}

export function TaskPanel({ session }: { session: PlayerSession }) {
  const { scenario } = session.timeline.value!;
  const { skills } = session.known.value!.observation.briefing;
  const endsByDone = skills.includes("Done") && !skills.includes("Deliver");
  return (
    <section class="goal-panel">
      <div class="task">
        <p class="instruction">{scenario.instruction}</p>
        <Deliveries session={session} />
        <ToldGoals session={session} />
        <Abilities scenario={scenario} />
        {endsByDone && !session.whyOff.value && <p class="abilities faint">Choose Done when you have finished.</p>}
      </div>
    </section>
  );
}

/** What a seat's player is doing, where that is anything but playing on. */
function standingOf({ absence, hasStopped, isAwaited, isFree }: SeatStatus, isStill: boolean): string | undefined {
  if (absence === "left") return "has left";
  if (hasStopped) return "has stopped";
  if (absence) return "disconnected";
  return isStill && isAwaited && !isFree ? "deciding" : undefined;
}

export function Team({ session }: { session: PlayerSession }) {
  const { episode, agent: own } = session.seating.value!;
  const isRunning = !session.ending.value;
  const standing = (seat: SeatStatus) => standingOf(seat, isRunning && session.isCaughtUp.value);
  return (
    <ul class="team-list" aria-label="Team">
      {session.known.value!.seats.map((each, index) => (
        <li key={each.agent} style={agentStyle(index)}>
          <div class="heading">
            <span class="who">{each.agent}</span>
            <span class="faint">{each.agent === own ? "you" : each.isFree ? "nobody yet" : seatInWords(each)}</span>
            {standing(each) && <span class={`status ${each.absence ? "bad" : ""}`}>{standing(each)}</span>}
          </div>
          {isRunning && each.isFree && each.policy === "person" && <Invite episode={episode} agent={each.agent} />}
          {isRunning && each.isFree && each.policy === "remote" && (
            <code class="faint">cohabit agent AGENT --url {location.origin}</code>
          )}
        </li>
      ))}
    </ul>
  );
}
