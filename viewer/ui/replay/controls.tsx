import { clockTime } from "../../common/text.js";
import { secretsOf } from "../../replay/secrets.js";
import * as state from "../../state/app.js";
import { IconButton, Switch } from "../components/widgets.js";

function Readout() {
  return (
    <span class="readout">
      <b data-now>{state.wholeTick.value}</b>
      <span class="faint">
        {" "}
        / {state.lastTick.value} · {clockTime(state.wholeTick.value)}
      </span>
    </span>
  );
}

export function SkipButton() {
  if (!state.isHolding.value) return null;
  return (
    <button type="button" class="skip" onClick={() => state.seek(state.tick.value)}>
      Reading, {Math.ceil(state.hold.value)} s · <b>Skip</b>
    </button>
  );
}

export function Controls() {
  const isPlaying = state.isPlaying.value;
  return (
    <div class="controls">
      <IconButton glyph="previous" label="Previous decision" onClick={() => state.stepDecision(-1)} />
      <span class="primary">
        <IconButton
          glyph={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          onClick={state.togglePlay}
        />
      </span>
      <IconButton glyph="next" label="Next decision" onClick={() => state.stepDecision(1)} />
      <Readout />
      <select
        aria-label="Speed"
        value={state.speed.value}
        onChange={({ currentTarget }) => {
          state.speed.value = Number(currentTarget.value);
          currentTarget.blur();
        }}
      >
        {state.SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <Switch
        checked={state.pausesOnTalk.value}
        onChange={(isOn) => {
          state.pausesOnTalk.value = isOn;
        }}
      >
        Pause on messages
      </Switch>
      {state.activeTimeline.value.isRunning && (
        <IconButton glyph="live" label="Go to the present" onClick={() => state.goTo(state.lastTick.value)}>
          Now
        </IconButton>
      )}
      <span class="legend faint">
        <i class="message" /> message <i class="wrong">✕</i> refused or failed <i class="goal" /> goal
        {state.timelines.value.some(({ analysis }) => analysis.errors.length > 0) && (
          <>
            <i class="flaw" /> diagnosis
          </>
        )}
        {state.timelines.value.some((timeline) => secretsOf(timeline).length > 0) && (
          <>
            <i class="wrong told">✓</i> secret told
          </>
        )}
        {state.timelines.value.some(({ hasRegression }) => hasRegression) && (
          <>
            <i class="goal undone" /> undone
          </>
        )}
      </span>
    </div>
  );
}
