import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { Results } from "../../../server/live/protocol.js";
import type { EpisodeSummary } from "../../../server/live/seat-history.js";
import { ServerConnection, sleep } from "../../api/connection.js";
import { isToken, token, watchKey } from "../../api/credentials.js";
import { clockTime, counted, seatInWords } from "../../common/text.js";
import { playerName, takeSeat } from "../../live/player-session.js";
import { liveKeyOf, watched } from "../../live/spectating.js";
import { invitation, report } from "../../state/app.js";
import { Invite } from "../components/invite.js";
import { agentStyle, Glyph } from "../components/widgets.js";
import { useSinglePresses } from "../play/input.js";
import { followAddress, navigate, showSaved } from "../router.js";
import { NewEpisodeForm, withBody } from "./new-episode.js";

const REFRESH_MS = 1000;
const MAX_SHOWN = 50;

/** Why an invitation to this episode can no longer be taken up. Undefined if it can. */
function whyClosed({ seats }: EpisodeSummary, agent: string): string | undefined {
  const seat = seats.find((each) => each.agent === agent && each.policy === "person");
  if (!seat) return "This invitation names no seat for a person in this episode.";
  return seat.isFree ? undefined : `This invitation has been used: ${seat.player} has taken the seat of ${agent}.`;
}

function RunningEpisode({ summary }: { summary: EpisodeSummary }) {
  const { episode, instruction, tick, seats } = summary;
  const invited = invitation.value?.episode === episode ? invitation.value : undefined;
  const closed = invited && whyClosed(summary, invited.seat);
  const isWatched = watched.value.includes(episode);
  return (
    <li class={`card running ${invited ? "invited" : ""}`}>
      {invited && <h3 class={closed ? "bad" : ""}>{closed ?? "You are invited"}</h3>}
      <div class="heading">
        <p class="instruction">{instruction}</p>
        <span class="count">{clockTime(tick)}</span>
        {watchKey.value && (
          <button type="button" class="plain" onClick={() => navigate([liveKeyOf(episode)])}>
            <Glyph name="eye" /> Watch
          </button>
        )}
      </div>
      {seats.map((seat, index) => (
        <div key={seat.agent} class="heading" style={agentStyle(index)}>
          <span class="who">{withBody(seat.agent, seat.body)}</span>
          <span class="faint">
            {seat.isFree ? `free for a ${seat.policy === "person" ? "person" : "remote agent"}` : seatInWords(seat)}
          </span>
          {seat.absence && <span class="status bad">{seat.absence === "left" ? "has left" : "disconnected"}</span>}
          {seat.isFree && seat.policy === "person" && (
            <>
              {!invited && <Invite episode={episode} agent={seat.agent} />}
              <button
                type="button"
                class={invited?.seat === seat.agent ? "main" : "plain"}
                disabled={isWatched}
                title={isWatched ? "You have watched this episode from above" : undefined}
                onClick={() => takeSeat({ episode, seat: seat.agent })}
              >
                Play {seat.agent}
              </button>
            </>
          )}
        </div>
      ))}
    </li>
  );
}

function RunningList({ episodes }: { episodes: readonly EpisodeSummary[] }) {
  const priority = ({ episode, seats }: EpisodeSummary): number =>
    episode === invitation.value?.episode
      ? 2
      : Number(seats.some(({ isFree, policy }) => isFree && policy === "person"));
  const sorted = episodes.toSorted((a, b) => priority(b) - priority(a));
  return (
    <section class="now" aria-label="Running episodes">
      <h2>Running now</h2>
      {invitation.value && !episodes.some((each) => priority(each) === 2) && (
        <p class="bad">The episode that you were invited to is no longer running.</p>
      )}
      {episodes.length === 0 && (
        <p class="card faint">Nothing is running. Start an episode, or wait for an agent to open one.</p>
      )}
      <ul>
        {sorted.slice(0, MAX_SHOWN).map((summary) => (
          <RunningEpisode key={summary.episode} summary={summary} />
        ))}
      </ul>
      {episodes.length > MAX_SHOWN && <p class="faint">And {counted(episodes.length - MAX_SHOWN, "other")}.</p>}
      {!watchKey.value && (
        <p class="faint">To watch from above, open the link with the watch key that cohabit serve printed.</p>
      )}
    </section>
  );
}

export function Lobby() {
  useSinglePresses();
  const listed = useSignal<Results["list"]>();
  const connection = useMemo(() => {
    const refresh = async (): Promise<void> => {
      for (const { id } = connection.socket; id === connection.socket.id; await sleep(REFRESH_MS))
        listed.value = await connection.request("list", {});
    };
    return new ServerConnection(refresh, report);
  }, []) as ServerConnection;
  useEffect(() => () => connection.close(), []);
  const { episodes, menu } = listed.value ?? {};
  if (!episodes) return <main class="empty faint">{connection.problem.value || "Connecting…"}</main>;
  return (
    <main class="lobby">
      {connection.problem.value && <p class="problem">{connection.problem.value}</p>}
      <div class="columns">
        <div class="own">
          <div class="card starter">
            <label>
              Your name
              <input
                maxLength={60}
                placeholder="Guest"
                value={playerName.value}
                onInput={({ currentTarget }) => {
                  playerName.value = currentTarget.value;
                }}
              />
            </label>
          </div>
          {menu && <NewEpisodeForm menu={menu} connection={connection} />}
          <button type="button" class="card saved" onClick={() => showSaved()}>
            Saved episodes <Glyph name="forward" />
          </button>
        </div>
        <RunningList episodes={episodes} />
      </div>
    </main>
  );
}

export function TokenForm() {
  return (
    <form
      class="empty"
      onSubmit={(event) => {
        event.preventDefault();
        const given = `${new FormData(event.currentTarget).get("token")}`.trim();
        if (!isToken(given)) return report("A token has only letters, digits and . _ ~ -");
        token.value = given;
        followAddress();
      }}
    >
      <Glyph name="house" />
      <h2>This server needs its token</h2>
      <p class="faint">Ask whoever started it for what is in COHABIT_TOKEN.</p>
      <input name="token" type="password" class="field" aria-label="Token" autoComplete="off" required />
      <button type="submit" class="main">
        Enter
      </button>
    </form>
  );
}
