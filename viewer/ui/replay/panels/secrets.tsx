// The Secrets tab: who knows each secret and since when, and each agent's own instruction.
import { instructionOf } from "../../../../sim/scenario/secrets.js";
import { latestAt } from "../../../common/lookup.js";
import { type SecretFact, secretsOf } from "../../../replay/secrets.js";
import { activeTimeline, wholeTick } from "../../../state/app.js";
import { agentStyle, Icon, TickLink } from "../../components/widgets.js";

function Standing({ fact: { knownTo, tellings }, agent }: { fact: SecretFact; agent: number }) {
  const [timeline, tick] = [activeTimeline.value, wholeTick.value];
  if (knownTo.includes(timeline.agents[agent]!.name)) return <span>knows it from the start</span>;
  const [told, first] = [latestAt(tellings[agent], tick), tellings[agent]![0]];
  if (!told) {
    return (
      <span class="faint">
        {first ? "not told until " : timeline.isRunning ? "not told yet" : "is never told"}
        {first && <TickLink tick={first.tick} />}
      </span>
    );
  }
  return (
    <span class={told.wrongVersion ? "bad" : ""}>
      {told.wrongVersion ? "heard a wrong version from" : "told by"} {told.from} at <TickLink tick={told.tick} />
      {told.wrongVersion && <small>“{told.wrongVersion}”</small>}
    </span>
  );
}

export function SecretsPanel() {
  const { scenario } = activeTimeline.value;
  return (
    <div class="panel secrets" role="tabpanel">
      {secretsOf(activeTimeline.value).map((fact) => (
        <section key={fact.proposition ?? fact.text} aria-label={fact.text}>
          <div class="heading">
            {fact.proposition !== undefined && <Icon of={fact.subjects[0]} />}
            <b>{fact.text}</b>
          </div>
          {scenario.agents.map(({ name }, agent) => (
            <p key={name} class="heading" style={agentStyle(agent)}>
              <span class="who">{name}</span> <Standing fact={fact} agent={agent} />
            </p>
          ))}
        </section>
      ))}
      <h3>Instructions</h3>
      {scenario.agents.map((agent, index) => (
        <section key={agent.name} aria-label={`${agent.name}'s instruction`} style={agentStyle(index)}>
          <span class="who">{agent.name}</span>
          <p>{instructionOf(scenario, agent)}</p>
        </section>
      ))}
    </div>
  );
}
