import * as state from "../state.js";
import { clockTime } from "../story/words.js";
import { Switch, Tool } from "./bits.js";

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

export function Skip() {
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
      <Tool glyph="previous" label="Previous decision" onClick={() => state.stepDecision(-1)} />
      <span class="primary">
        <Tool glyph={isPlaying ? "pause" : "play"} label={isPlaying ? "Pause" : "Play"} onClick={state.togglePlay} />
      </span>
      <Tool glyph="next" label="Next decision" onClick={() => state.stepDecision(1)} />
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
      {state.story.value.isRunning && (
        <Tool glyph="live" label="Go to the present" onClick={() => state.goTo(state.lastTick.value)}>
          Now
        </Tool>
      )}
      <span class="legend faint">
        <i class="message" /> message <i class="wrong">✕</i> refused or failed <i class="goal" /> goal
        {state.stories.value.some(({ review }) => review.flaws.length > 0) && (
          <>
            <i class="flaw" /> diagnosis
          </>
        )}
        {state.stories.value.some(({ hasSetback }) => hasSetback) && (
          <>
            <i class="goal undone" /> undone
          </>
        )}
      </span>
    </div>
  );
}
