import * as state from "../state.js";
import { capitalised } from "../story/words.js";
import { AnalysisPanel } from "./analysis-panel.js";
import { AgentChooser, CameraChooser, Glyph, tinted } from "./bits.js";
import { Controls, Skip } from "./controls.js";
import { FailurePanel } from "./failure-panel.js";
import { GoalPanel } from "./goal-panel.js";
import { EpisodeTitle } from "./header.js";
import { Help } from "./help.js";
import { Inspector } from "./inspector.js";
import { KnowledgePanel } from "./knowledge-panel.js";
import { Pane } from "./pane.js";
import { Preference } from "./preference.js";
import { SetupPanel } from "./setup-panel.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

const PANELS = {
  why: FailurePanel,
  talk: Transcript,
  decision: Inspector,
  knowledge: KnowledgePanel,
  analysis: AnalysisPanel,
  setup: SetupPanel,
};

function SceneTools() {
  const { name } = state.story.value.parts[state.agent.value]!;
  return (
    <div class="scene-tools">
      <CameraChooser />
      <AgentChooser />
      <div class="choices">
        <button
          type="button"
          class="knows"
          style={tinted(state.agent.value)}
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

export function Player() {
  const episodes = state.opened.value;
  return (
    <main class="player">
      <section class="stage">
        <SceneTools />
        <div class={`panes of-${episodes.length}`}>
          {episodes.map(({ key, story }, index) => (
            <div key={key} class="pane">
              {episodes.length > 1 && <SideChooser index={index} />}
              <Pane story={story} view={state.view} />
            </div>
          ))}
        </div>
        <Preference />
        <Skip />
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
