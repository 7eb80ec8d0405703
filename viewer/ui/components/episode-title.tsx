import type { Replay } from "../../../sim/replay/format.js";
import { describeInterruption } from "../../../sim/replay/interruption.js";
import { describeConditions } from "../../../sim/scenario/conditions.js";
import { originOf } from "../../api/http.js";
import { percent, seatInWords } from "../../common/text.js";
import type { OpenEpisode } from "../../state/app.js";

export function Outcome({
  result: { status, success, progress },
  interrupted,
}: Pick<Replay, "result" | "interrupted">) {
  if (status === "running") return <span class="outcome live">● Live</span>;
  if (interrupted) {
    return (
      <span class="outcome faint" title={describeInterruption(interrupted)}>
        Interrupted
      </span>
    );
  }
  return (
    <span class={`outcome ${success ? "good" : "bad"}`}>
      {success ? "✓ Success" : `✕ Failed at ${percent(progress)}`}
    </span>
  );
}

export function EpisodeTitle({ episode: { key, timeline } }: { episode: OpenEpisode }) {
  const { scenario, replay } = timeline;
  const origin = originOf(key);
  const conditions = describeConditions(replay.conditions);
  return (
    <>
      {origin && (
        <span class="outcome origin" title={origin.name}>
          Iteration {origin.iteration}
        </span>
      )}
      <strong>{scenario.id}</strong>
      <span class="faint team">{replay.team.map(seatInWords).join(" + ")}</span>
      {conditions && <span class="faint conditions">{conditions}</span>}
      <Outcome result={replay.result} interrupted={replay.interrupted} />
    </>
  );
}
