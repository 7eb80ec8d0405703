import { totalTokens } from "../../../../agents/prompt/tokens.js";
import { describeConditions } from "../../../../sim/scenario/conditions.js";
import { budgetInWords, capitalised, counted, listed, percent, seatInWords } from "../../../common/text.js";
import { activeTimeline } from "../../../state/app.js";
import { specialSkillsOf } from "../../components/abilities.js";
import { agentStyle, Fact } from "../../components/widgets.js";
import { tokensInWords } from "./model-calls.js";

const joined = (parts: readonly unknown[]): string => parts.filter(Boolean).join(" · ");

function Team() {
  const { scenario, replay, agents } = activeTimeline.value;
  const special = specialSkillsOf(scenario);
  return scenario.agents.map(({ name, body, hands, sight, skills, territory, strength, hears }, index) => {
    const seat = replay.team[index];
    const spent = agents[index]!.decisions.flatMap(({ tokens }) => (tokens ? { tokens } : []));
    return (
      <section key={name} class="member" style={agentStyle(index)}>
        <div class="heading">
          <span class="who">{name}</span>
          <span class="faint">
            {joined([
              seat && seatInWords(seat),
              seat?.harness && seat.harness !== "base" && `${seat.harness} harness`,
              body !== name && body,
              counted(hands, "hand"),
              sight === "full" && "sees everything",
              strength !== undefined && `lifts ${strength} kg`,
              hears && `hears ${hears.length > 0 ? `only ${listed(hears)}` : "nobody"}`,
            ])}
          </span>
        </div>
        {territory && <p class="faint">May enter only {territory.join(", ")}.</p>}
        <ul class="skills" aria-label={`${name}'s skills`}>
          {skills.map((skill) => (
            <li key={skill}>{special[index]!.includes(skill) ? <b title="A partner lacks this">{skill}</b> : skill}</li>
          ))}
        </ul>
        {spent.length > 0 && <p class="faint">{capitalised(tokensInWords(totalTokens(spent)))}</p>}
        <ul class="laws" aria-label={`${name}'s laws`}>
          {seat?.laws?.map((law, place) => (
            <li key={place}>
              <span class="place">{place + 1}</span>
              {law}
            </li>
          ))}
        </ul>
      </section>
    );
  });
}

/** The Setup tab: who played, and under what rules. */
export function SetupPanel() {
  const { scenario, replay } = activeTimeline.value;
  const { agents, talk, senses, limits, tags, note } = scenario;
  const talkRules = [
    talk.scrambled ? "scrambled" : talk.swapped ? "swapped" : "on",
    talk.range !== undefined && `within ${talk.range} m`,
    talk.loss > 0 && `${percent(talk.loss)} lost`,
    budgetInWords(talk) && `${budgetInWords(talk)} each`,
  ];
  return (
    <div class="panel setup" role="tabpanel">
      <h3>Team</h3>
      <Team />
      <h3>Episode</h3>
      <dl class="facts">
        <Fact name="Conditions">{describeConditions(replay.conditions) || "the scenario's own"}</Fact>
        <Fact name="Track">{replay.track}</Fact>
        <Fact name="Talk">{agents.some(({ skills }) => skills.includes("Talk")) ? joined(talkRules) : "off"}</Fact>
        <Fact name="Sightings">{senses.sharedSightings ? "shared" : "not shared"}</Fact>
        <Fact name="Limits">
          {joined([counted(limits.ticks, "tick"), limits.decisions && `${counted(limits.decisions, "decision")} each`])}
        </Fact>
        <Fact name="Seed">{replay.seed}</Fact>
        {replay.plugins && replay.plugins.length > 0 && (
          <Fact name="Plugins">{replay.plugins.map(({ name }) => name).join(", ")} (not loaded here)</Fact>
        )}
        {Object.keys(tags).length > 0 && (
          <Fact name="Tags">{joined(Object.entries(tags).map(([name, value]) => `${name}: ${value}`))}</Fact>
        )}
      </dl>
      {note && <h3>Note</h3>}
      {note && <p class="note">{note}</p>}
    </div>
  );
}
