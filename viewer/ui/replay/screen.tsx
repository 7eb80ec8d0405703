import { useCallback } from "preact/hooks";
import { cameraWith } from "../../../agents/vision/view.js";
import { LOOK_SIZE } from "../../common/server-constants.js";
import { capitalised } from "../../common/text.js";
import type { ReplayTimeline } from "../../replay/timeline.js";
import * as state from "../../state/app.js";
import { EpisodeTitle } from "../components/episode-title.js";
import { OwnView } from "../components/own-view.js";
import { SceneView } from "../components/scene-view.js";
import { AgentChooser, agentStyle, CameraChooser, Glyph } from "../components/widgets.js";
import { Controls, SkipButton } from "./controls.js";
import { Help } from "./help.js";
import { AnalysisPanel } from "./panels/analysis.js";
import { DecisionPanel } from "./panels/decision.js";
import { GoalPanel } from "./panels/goal.js";
import { KnowledgePanel } from "./panels/knowledge.js";
import { SecretsPanel } from "./panels/secrets.js";
import { SetupPanel } from "./panels/setup.js";
import { TalkPanel } from "./panels/talk.js";
import { WhyPanel } from "./panels/why.js";
import { Preference } from "./preference.js";
import { Timeline } from "./timeline/timeline.js";

const PANELS = {
  why: WhyPanel,
  talk: TalkPanel,
  secrets: SecretsPanel,
  decision: DecisionPanel,
  knowledge: KnowledgePanel,
  analysis: AnalysisPanel,
  setup: SetupPanel,
};

function SceneTools() {
  const { name } = state.activeTimeline.value.agents[state.agent.value]!;
  return (
    <div class="scene-tools">
      <CameraChooser />
      <AgentChooser />
      <div class="choices">
        <button
          type="button"
          class="knows"
          style={agentStyle(state.agent.value)}
          aria-label={`What ${name} knows`}
          aria-pressed={state.knows.value}
          onClick={() => state.showKnowledge(!state.knows.value)}
        >
          <Glyph name="eye" />
          <span>What {name} knows</span>
        </button>
      </div>
    </div>
  );
}

function Side() {
  const Panel = PANELS[state.shownTab.value];
  return (
    <aside class="side">
      <GoalPanel />
      <div class="tabs" role="tablist">
        {state.tabs.value.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={state.shownTab.value === name}
            onClick={() => {
              state.tab.value = name;
            }}
          >
            {capitalised(name)}
          </button>
        ))}
      </div>
      <Panel />
    </aside>
  );
}

function SideChooser({ index }: { index: number }) {
  return (
    <button
      type="button"
      class="pane-title"
      title="Show this episode in the panels"
      aria-pressed={state.side.value === index}
      onClick={() => {
        state.side.value = index;
      }}
    >
      <b class="letter">{"AB"[index]}</b>
      <EpisodeTitle episode={state.opened.value[index]!} />
    </button>
  );
}

function ReplayedView({ timeline: { replay, agents, ticks } }: { timeline: ReplayTimeline }) {
  const seat = Math.min(state.chosenAgent.value, agents.length - 1);
  const { name } = agents[seat]!;
  const pictureAt = useCallback(
    (tick: number) => cameraWith(LOOK_SIZE).viewReplay(replay, name, Math.min(tick, ticks)),
    [replay, name],
  );
  return <OwnView name={name} seat={seat} tick={state.wholeTick} pictureAt={pictureAt} />;
}

export function ReplayScreen() {
  const episodes = state.opened.value;
  return (
    <main class="player">
      <section class="stage">
        <SceneTools />
        <div class={`panes of-${episodes.length}`}>
          {episodes.map(({ key, timeline }, index) => (
            <div key={key} class="pane">
              {episodes.length > 1 && <SideChooser index={index} />}
              <SceneView timeline={timeline} view={state.view} pane={index} />
              {state.showsOwnView.value && <ReplayedView timeline={timeline} />}
            </div>
          ))}
        </div>
        <Preference />
        <SkipButton />
        {state.isHelpShown.value && <Help />}
      </section>
      <section class="time">
        <Controls />
        <Timeline />
      </section>
      <Side />
    </main>
  );
}
