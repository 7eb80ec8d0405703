import { heardInWords } from "../../../../agents/talk/readings.js";
import { groupBy } from "../../../common/lookup.js";
import { listed, percent } from "../../../common/text.js";
import type { HeardStatement } from "../../../replay/belief-history.js";
import { unmetNamesAt } from "../../../replay/checklist.js";
import { isStaleReport, isStaleSighting, placeInWords, reportInWords } from "../../../replay/locations.js";
import { statesInWords } from "../../../replay/states.js";
import { activeTimeline, agent, wholeTick } from "../../../state/app.js";
import { agentStyle, Icon, TickLink } from "../../components/widgets.js";

function Belief({ name, place, tick, isStale }: { name: string; place: string; tick: number; isStale?: boolean }) {
  return (
    <li>
      <Icon of={name} />
      <span class="what">
        <b>{name}</b> {place} {isStale && <span class="status failed">not there now</span>}
      </span>
      <TickLink tick={tick} />
    </li>
  );
}

export function KnowledgePanel() {
  const [timeline, tick] = [activeTimeline.value, wholeTick.value];
  const { name, beliefs, heard } = timeline.agents[agent.value]!;
  const { seen, reported, taken, changed, requests, claims } = beliefs.at(tick);
  const matters = seen.filter((sighting) => timeline.wanted.has(sighting.name) || sighting.capacity > 0);
  const mentioned = unmetNamesAt(timeline, -1);
  const furniture = timeline.scenario.house.furniture.flatMap(({ name: piece }) => {
    const sighting = beliefs.furnitureSighting(piece, tick);
    return sighting?.states && (mentioned.has(piece) || sighting.states.is_open) ? { ...sighting, name: piece } : [];
  });
  const known = new Set([...seen.map((each) => each.name), ...[...reported, ...taken].map(({ subject }) => subject)]);
  const unknown = [...timeline.wanted].filter((object) => !known.has(object));
  const isRoom = (subject: string): boolean => timeline.scenario.house.rooms.some((room) => room.name === subject);
  const plan = (told: readonly HeardStatement[]): string[] =>
    [...groupBy(told, (each) => (!each.skill && isRoom(each.subject) ? "search" : timeline.verbOf(each, "verb")))].map(
      ([verb, alike]) => `${verb} ${listed(alike.map(({ subject }) => subject))}`,
    );
  const secrets = [...beliefs.goalsAt(tick), ...beliefs.linksAt(tick)];
  const hasMessages = heard[0] !== undefined && heard[0].tick <= tick;
  return (
    <div class="panel knowledge" role="tabpanel" style={agentStyle(agent.value)}>
      <div class="heading">
        <span class="who">{name}</span>
        <span class="faint">
          {unknown.length > 0 ? `knows nothing of ${listed(unknown, "or")}` : "knows of all that the goal wants"}
        </span>
      </div>
      <h3>Seen</h3>
      <ul aria-label="Seen">
        {matters.map((sighting) => (
          <Belief
            key={sighting.name}
            name={sighting.name}
            place={[placeInWords(sighting, timeline), ...statesInWords(sighting.states)].join(" · ")}
            tick={sighting.tick}
            isStale={isStaleSighting(timeline, sighting, tick)}
          />
        ))}
        {furniture.map((piece) => (
          <Belief
            key={piece.name}
            name={piece.name}
            place={statesInWords(piece.states).join(" · ")}
            tick={piece.tick}
          />
        ))}
      </ul>
      {matters.length + furniture.length === 0 && <p class="faint">Nothing that the goal needs.</p>}
      <h3>Heard</h3>
      <ul aria-label="Heard">
        {secrets.map((told, index) => (
          <Belief key={index} name={told.from} place={`said that ${heardInWords(told)}`} tick={told.tick} />
        ))}
        {reported.map((told) => (
          <Belief
            key={told.subject}
            name={told.subject}
            place={`${reportInWords(told)}, says ${told.from}`}
            tick={told.tick}
            isStale={isStaleReport(timeline, told, tick)}
          />
        ))}
        {taken.map((told) => (
          <Belief
            key={`taken ${told.subject}`}
            name={told.subject}
            place={`picked up, says ${told.from}`}
            tick={told.tick}
          />
        ))}
        {changed.map((told) => (
          <Belief
            key={`${told.skill} ${told.subject}`}
            name={told.subject}
            place={`${timeline.verbOf(told, "past")}, says ${told.from}`}
            tick={told.tick}
          />
        ))}
        {requests.map((told) => (
          <Belief
            key={`asked ${told.skill} ${told.subject}`}
            name={told.from}
            place={`asked ${name} to ${timeline.verbOf(told, "verb")} ${told.subject}`}
            tick={told.tick}
          />
        ))}
        {[...groupBy(claims, ({ from }) => from)].map(([from, told]) => (
          <Belief
            key={`claim ${from}`}
            name={from}
            place={`said they would ${plan(told).join(", and ")}`}
            tick={told[0]!.tick}
          />
        ))}
      </ul>
      {[secrets, reported, taken, changed, requests, claims].flat().length === 0 && (
        <p class="faint">
          {hasMessages ? "Nothing in the messages so far adds an object or a plan." : "No messages yet."}
        </p>
      )}
      <h3>Rooms</h3>
      <table class="rooms">
        <thead>
          <tr>
            <td />
            <th>seen, at least</th>
            <th>heard</th>
          </tr>
        </thead>
        <tbody>
          {timeline.scenario.house.rooms.map(({ name: room }) => {
            const told = beliefs.toldOfSearch(room, tick);
            return (
              <tr key={room}>
                <td>{room}</td>
                <td>{percent(beliefs.shareSeen(room, tick))}</td>
                <td>{told && `${percent(told.share ?? 1)} by ${told.from}`}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
