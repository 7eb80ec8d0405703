import { useRef, useState } from "preact/hooks";
import type { Replay } from "../../sim/replay/format.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { describeConditions } from "../../sim/scenario/conditions.js";
import { originOf } from "../library.js";
import { currentLink, showSaved, visit, visitFiles } from "../link.js";
import { host, lacksToken } from "../live/access.js";
import { type Sitting, sitting } from "../live/sitting.js";
import {
  hasTrainings,
  isHelpShown,
  isLive,
  isTraining,
  listing,
  type Opened,
  opened,
  report,
  theme,
} from "../state.js";
import { percent, seatInWords } from "../story/words.js";
import { Glyph, Tool } from "./bits.js";
import { recording, savePicture, saveVideo } from "./saving.js";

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

export function EpisodeTitle({ episode: { key, story } }: { episode: Opened }) {
  const { scenario, replay } = story;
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

function CopyLink() {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(new URL(currentLink(), location.href).href);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <Tool glyph={isCopied ? "check" : "link"} label="Copy a link to this tick" onClick={() => copy().catch(report)}>
      Link
    </Tool>
  );
}

function VideoButton() {
  const job = recording.value;
  return job ? (
    <button type="button" class="tool" onClick={job.stop}>
      <progress value={job.share} /> Cancel
    </button>
  ) : (
    <Tool glyph="video" label="Save a video of the episode" onClick={saveVideo}>
      Video
    </Tool>
  );
}

/** Leaving cuts the episode off for everyone, so it asks twice. */
function LeaveButton({ seat }: { seat: Sitting }) {
  const [isAsking, setAsking] = useState(false);
  const ask = (): void => {
    setAsking(true);
    setTimeout(() => setAsking(false), 4000);
  };
  return isAsking ? (
    <button type="button" class="main" onClick={() => seat.leave()}>
      Give up the seat?
    </button>
  ) : (
    <Tool glyph="close" label="Leave" onClick={ask}>
      Leave
    </Tool>
  );
}

export function Header() {
  const picker = useRef<HTMLInputElement>(null);
  const episodes = opened.value;
  const isOpen = episodes.length > 0;
  const isInLobby = !isOpen && isLive.value;
  const seat = isInLobby ? sitting.value : undefined;
  const isElsewhere = isOpen || isInLobby || isTraining.value;
  const fewestListed = hasTrainings.value ? 1 : 2;
  const hasTable = isElsewhere && (host ? !lacksToken() : (listing.value?.entries.length ?? 0) >= fewestListed);
  return (
    <header class="top">
      <span class="brand">
        <Glyph name="house" />
        <span>Cohabit</span>
      </span>
      {host && !lacksToken() && !isInLobby && (
        <Tool glyph="live" label="Play or watch live" onClick={() => visit([], { isLive: true })}>
          {sitting.value ? "Your seat" : "Lobby"}
        </Tool>
      )}
      {hasTrainings.value && !isTraining.value && (
        <Tool glyph={isOpen && !hasTable ? "back" : "curves"} label="Training curves" onClick={() => visit([])}>
          Curves
        </Tool>
      )}
      {hasTable && (
        <Tool glyph={host || hasTrainings.value ? "list" : "back"} label="All episodes" onClick={() => showSaved()}>
          Episodes
        </Tool>
      )}
      <h1>
        {episodes.length === 1 && <EpisodeTitle episode={episodes[0]!} />}
        {!isOpen && !isInLobby && <strong>{listing.value?.title}</strong>}
        {seat?.seating.value && <strong>You are {seat.seating.value.agent}</strong>}
      </h1>
      {seat && !seat.ending.value && <LeaveButton seat={seat} />}
      {isOpen && <CopyLink />}
      {isOpen && (
        <Tool glyph="picture" label="Save a picture of this tick" onClick={savePicture}>
          Picture
        </Tool>
      )}
      {(isOpen || recording.value) && <VideoButton />}
      <Tool glyph="open" label="Open one or two replay files" onClick={() => picker.current!.click()}>
        Open
      </Tool>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          const files = [...currentTarget.files!];
          currentTarget.value = "";
          visitFiles(files);
        }}
      />
      <Tool
        glyph="theme"
        label="Light or dark"
        onClick={() => {
          theme.value = theme.value === "dark" ? "light" : "dark";
        }}
      />
      {isOpen && (
        <Tool
          glyph="help"
          label="Key and shortcuts"
          onClick={() => {
            isHelpShown.value = !isHelpShown.value;
          }}
        />
      )}
    </header>
  );
}
