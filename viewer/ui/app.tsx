import { useErrorBoundary, useState } from "preact/hooks";
import { lacksToken } from "../api/credentials.js";
import { playerSession } from "../live/player-session.js";
import { isBare, isLive, isLoading, isTraining, opened, problem } from "../state/app.js";
import { IconButton } from "./components/widgets.js";
import { EpisodeTable } from "./episodes/screen.js";
import { Header } from "./header.js";
import { Lobby, TokenForm } from "./lobby/screen.js";
import { PlayScreen } from "./play/screen.js";
import { ReplayScreen } from "./replay/screen.js";
import { openFiles } from "./router.js";
import { TrainingScreen } from "./training/screen.js";

function Page() {
  const [error] = useErrorBoundary();
  if (error) {
    return (
      <main class="empty">
        <h2>This episode cannot be drawn</h2>
        <p>{String(error)}</p>
        <p>The viewer needs WebGL 2. Check that hardware acceleration is on in this browser's settings.</p>
      </main>
    );
  }
  if (lacksToken()) return <TokenForm />;
  if (opened.value.length > 0) return <ReplayScreen />;
  if (isTraining.value) return <TrainingScreen />;
  if (!isLive.value) return <EpisodeTable />;
  return playerSession.value ? <PlayScreen session={playerSession.value} /> : <Lobby />;
}

export function App() {
  const [isDragging, setDragging] = useState(false);
  const isOpen = opened.value.length > 0;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Open button does the same from the keyboard.
    <div
      class={`app ${isDragging ? "dragging" : ""} ${isOpen && isBare.value ? "bare" : ""}`}
      aria-busy={isLoading.value && !lacksToken()}
      onDragOver={(event) => {
        event.preventDefault();
        setDragging(true);
      }}
      onDragLeave={() => setDragging(false)}
      onDrop={(event) => {
        event.preventDefault();
        setDragging(false);
        openFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <Header />
      {problem.value && (
        <div class="problem" role="alert">
          <p>{problem.value}</p>
          <IconButton
            glyph="close"
            label="Dismiss"
            onClick={() => {
              problem.value = "";
            }}
          />
        </div>
      )}
      <Page key={opened.value.map(({ key }) => key).join("\n")} />
    </div>
  );
}
