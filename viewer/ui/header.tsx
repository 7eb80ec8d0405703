import { useRef, useState } from "preact/hooks";
import { describeConditions } from "../../sim/scenario/conditions.js";
import { currentLink, visit, visitFiles } from "../link.js";
import { isHelpShown, listing, opened, report, theme } from "../state.js";
import type { Story } from "../story/story.js";
import { percent } from "../story/words.js";
import { Glyph, Tool } from "./bits.js";
import { recording, savePicture, saveVideo } from "./saving.js";

export function Outcome({ success, progress }: { success: boolean; progress: number }) {
  return (
    <span class={`outcome ${success ? "good" : "bad"}`}>
      {success ? "✓ Success" : `✕ Failed at ${percent(progress)}`}
    </span>
  );
}

export function EpisodeTitle({ story: { scenario, replay } }: { story: Story }) {
  const conditions = describeConditions(replay.conditions);
  return (
    <>
      <strong>{scenario.id}</strong>
      <span class="faint team">{replay.team.map(({ policy }) => policy).join(" + ")}</span>
      {conditions && <span class="faint conditions">{conditions}</span>}
      <Outcome {...replay.result} />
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

export function Header() {
  const picker = useRef<HTMLInputElement>(null);
  const episodes = opened.value;
  const isOpen = episodes.length > 0;
  return (
    <header class="top">
      <span class="brand">
        <Glyph name="house" />
        <span>Cohabit</span>
      </span>
      {isOpen && (listing.value?.entries.length ?? 0) > 1 && (
        <Tool glyph="back" label="All episodes" onClick={() => visit([])}>
          Episodes
        </Tool>
      )}
      <h1>
        {episodes.length === 1 && <EpisodeTitle story={episodes[0]!.story} />}
        {!isOpen && <strong>{listing.value?.title}</strong>}
      </h1>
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
