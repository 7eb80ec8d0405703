import { agent, story, wholeTick } from "../state.js";
import { groupBy } from "../story/history.js";
import { isStaleReport, isStaleSighting, placeInWords } from "../story/whereabouts.js";
import { listed, percent } from "../story/words.js";
import { Icon, TickLink, tinted } from "./bits.js";

function Belief({ name, place, tick, isStale }: { name: string; place: string; tick: number; isStale?: boolean }) {
  return (
    <li>
      <Icon object={story.value.scenario.objects[story.value.objectIndex(name)]} />
      <span class="what">
        <b>{name}</b> {place} {isStale && <span class="status failed">not there now</span>}
      </span>
      <TickLink tick={tick} />
    </li>
  );
}

export function KnowledgePanel() {
  const [now, tick] = [story.value, wholeTick.value];
  const { name, mind, heard } = now.parts[agent.value]!;
  const { seen, reported, taken, claims } = mind.at(tick);
  const matters = seen.filter((sighting) => now.wanted.has(sighting.name) || sighting.capacity > 0);
  const known = new Set([...seen.map((each) => each.name), ...[...reported, ...taken].map(({ subject }) => subject)]);
  const unknown = [...now.wanted].filter((object) => !known.has(object));
  const hasMessages = heard[0] !== undefined && heard[0].tick <= tick;
  return (
    <div class="panel knowledge" role="tabpanel" style={tinted(agent.value)}>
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
            place={placeInWords(sighting)}
            tick={sighting.tick}
            isStale={isStaleSighting(now, sighting, tick)}
          />
        ))}
      </ul>
      {matters.length === 0 && <p class="faint">Nothing that the goal wants, and no container.</p>}
      <h3>Heard</h3>
      <ul aria-label="Heard">
        {reported.map((told) => (
          <Belief
            key={told.subject}
            name={told.subject}
            place={`in ${told.room}, says ${told.from}`}
            tick={told.tick}
            isStale={isStaleReport(now, told, tick)}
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
        {[...groupBy(claims, ({ from }) => from)].map(([from, told]) => (
          <Belief
            key={`claim ${from}`}
            name={from}
            place={`said they would see to ${listed(told.map(({ subject }) => subject))}`}
            tick={told[0]!.tick}
          />
        ))}
      </ul>
      {reported.length + taken.length + claims.length === 0 && (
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
          {now.scenario.house.rooms.map(({ name: room }) => {
            const told = mind.toldOfSearch(room, tick);
            return (
              <tr key={room}>
                <td>{room}</td>
                <td>{percent(mind.shareSeen(room, tick))}</td>
                <td>{told && `${percent(told.share ?? 1)} by ${told.from}`}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
