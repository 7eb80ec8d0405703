import { useErrorBoundary, useState } from "preact/hooks";
import { visitFiles } from "../link.js";
import { lacksToken } from "../live/access.js";
import { sitting } from "../live/sitting.js";
import { isBare, isLive, isLoading, isTraining, opened, problem } from "../state.js";
import { TrainingPage } from "../training/page.js";
import { Tool } from "./bits.js";
import { EpisodeTable } from "./episode-table.js";
import { Game } from "./game.js";
import { Header } from "./header.js";
import { Lobby, TokenForm } from "./lobby.js";
import { Player } from "./player.js";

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
  if (opened.value.length > 0) return <Player />;
  if (isTraining.value) return <TrainingPage />;
  if (!isLive.value) return <EpisodeTable />;
  return sitting.value ? <Game seat={sitting.value} /> : <Lobby />;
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
        visitFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <Header />
      {problem.value && (
        <div class="problem" role="alert">
          <p>{problem.value}</p>
          <Tool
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
