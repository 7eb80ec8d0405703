import { useRef, useState } from "preact/hooks";
import { host, lacksToken } from "../api/credentials.js";
import { type PlayerSession, playerSession } from "../live/player-session.js";
import { hasTrainings, isHelpShown, isLive, isTraining, listing, opened, report, theme } from "../state/app.js";
import { recording, savePicture, saveVideo } from "./components/downloads.js";
import { EpisodeTitle } from "./components/episode-title.js";
import { Glyph, IconButton } from "./components/widgets.js";
import { currentLink, navigate, openFiles, showSaved } from "./router.js";

function CopyLink() {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(new URL(currentLink(), location.href).href);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton
      glyph={isCopied ? "check" : "link"}
      label="Copy a link to this tick"
      onClick={() => copy().catch(report)}
    >
      Link
    </IconButton>
  );
}

function VideoButton() {
  const job = recording.value;
  // The second click of a double click on Video lands on Cancel, and is ignored.
  return job ? (
    <button type="button" class="tool" onClick={({ detail }) => detail < 2 && job.stop()}>
      <progress value={job.share} /> Cancel
    </button>
  ) : (
    <IconButton glyph="video" label="Save a video of the episode" onClick={saveVideo}>
      Video
    </IconButton>
  );
}

/** Leaving ends the episode for every player, so the button asks for confirmation. */
function LeaveButton({ session }: { session: PlayerSession }) {
  const [isAsking, setAsking] = useState(false);
  const ask = (): void => {
    setAsking(true);
    setTimeout(() => setAsking(false), 4000);
  };
  return isAsking ? (
    <button type="button" class="main" onClick={() => session.leave()}>
      Give up the seat?
    </button>
  ) : (
    <IconButton glyph="close" label="Leave" onClick={ask}>
      Leave
    </IconButton>
  );
}

export function Header() {
  const picker = useRef<HTMLInputElement>(null);
  const episodes = opened.value;
  const isOpen = episodes.length > 0;
  const isInLobby = !isOpen && isLive.value;
  const session = isInLobby ? playerSession.value : undefined;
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
        <IconButton glyph="live" label="Play or watch live" onClick={() => navigate([], { isLive: true })}>
          {playerSession.value ? "Your seat" : "Lobby"}
        </IconButton>
      )}
      {hasTrainings.value && !isTraining.value && (
        <IconButton
          glyph={isOpen && !hasTable ? "back" : "curves"}
          label="Training curves"
          onClick={() => navigate([])}
        >
          Curves
        </IconButton>
      )}
      {hasTable && (
        <IconButton
          glyph={host || hasTrainings.value ? "list" : "back"}
          label="All episodes"
          onClick={() => showSaved()}
        >
          Episodes
        </IconButton>
      )}
      <h1>
        {episodes.length === 1 && <EpisodeTitle episode={episodes[0]!} />}
        {!isOpen && !isInLobby && <strong>{listing.value?.title}</strong>}
        {session?.seating.value && <strong>You are {session.seating.value.agent}</strong>}
      </h1>
      {session && !session.ending.value && <LeaveButton session={session} />}
      {isOpen && <CopyLink />}
      {isOpen && (
        <IconButton glyph="picture" label="Save a picture of this tick" onClick={savePicture}>
          Picture
        </IconButton>
      )}
      {(isOpen || recording.value) && <VideoButton />}
      <IconButton glyph="open" label="Open one or two replay files" onClick={() => picker.current!.click()}>
        Open
      </IconButton>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          const files = [...currentTarget.files!];
          currentTarget.value = "";
          openFiles(files);
        }}
      />
      <IconButton
        glyph="theme"
        label="Light or dark"
        onClick={() => {
          theme.value = theme.value === "dark" ? "light" : "dark";
        }}
      />
      {isOpen && (
        <IconButton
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
