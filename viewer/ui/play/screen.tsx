// The screen on which a person plays a live episode.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Ending } from "../../../server/live/protocol.js";
import { clamp, type Point } from "../../../sim/math.js";
import { canLiftAlone } from "../../../sim/observation.js";
import { describeInterruption } from "../../../sim/replay/interruption.js";
import { latestAt } from "../../common/lookup.js";
import { asSentence, clockTime, percent } from "../../common/text.js";
import { actionsFor } from "../../live/actions.js";
import { withFaucet } from "../../live/faucets.js";
import { type PlayerSession, pace, stopSettings } from "../../live/player-session.js";
import { placeInWords } from "../../replay/locations.js";
import { targetOf } from "../../replay/secrets.js";
import { doorInWords, statesInWords } from "../../replay/states.js";
import type { PickResult } from "../../scene/renderer.js";
import { showsOwnView } from "../../state/app.js";
import { Outcome } from "../components/episode-title.js";
import { OwnView } from "../components/own-view.js";
import { SceneView } from "../components/scene-view.js";
import { agentStyle, CameraChooser, Switch } from "../components/widgets.js";
import { showSaved } from "../router.js";
import { type CommandDraft, Commands } from "./commands.js";
import { Dialogue } from "./dialogue.js";
import { useKeptFocus, useMoveKeys, useSinglePresses } from "./input.js";
import { TaskPanel, Team } from "./side-panel.js";
import { Status } from "./status-bar.js";

const PACES = [1, 2, 4, 8, 0];

function Settings() {
  const change = (name: keyof typeof stopSettings.value) => ({
    checked: stopSettings.value[name],
    onChange(isOn: boolean) {
      stopSettings.value = { ...stopSettings.value, [name]: isOn };
    },
  });
  return (
    <div class="controls">
      <Switch {...change("stopsForFinds")}>Stop for finds</Switch>
      <Switch {...change("stopsForTalk")}>Stop for messages</Switch>
      <select
        aria-label="Speed"
        value={pace.value}
        onChange={({ currentTarget }) => {
          pace.value = Number(currentTarget.value);
        }}
      >
        {PACES.map((speed) => (
          <option key={speed} value={speed}>
            {speed === 0 ? "Instant" : `${speed}×`}
          </option>
        ))}
      </select>
    </div>
  );
}

interface MenuProps {
  session: PlayerSession;
  picked: PickResult & { at: Point };
  onDraft(draft: CommandDraft): void;
  onClose(): void;
}

/** What the player knows of something other than an object that it has seen. */
function factOf(session: PlayerSession, name: string): string {
  const { furniture, rooms, briefing, tick } = session.known.value!.observation;
  const [timeline, { seat }] = [session.timeline.value!, session.seating.value!];
  const named = (each: { name: string }): boolean => each.name === name;
  const [piece, room, door] = [furniture.find(named), rooms.find(named), timeline.scenario.doors?.find(named)];
  if (piece) return `in ${piece.room}`;
  if (room) return `${percent(room.seen)} seen`;
  if (door) return doorInWords(door, timeline.doorAt(name, tick, seat));
  if (briefing.team.includes(name)) return "your partner";
  if (!timeline.scenario.controls?.some(named)) return "only heard of";
  const target = targetOf(timeline, name, seat, tick);
  return target ? `works ${target}` : "not known to work anything";
}

/** A context menu of the actions for what was clicked. */
function ThingMenu({ session, picked: { name, point, at }, onDraft, onClose }: MenuProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { observation, skills } = session.known.value!;
  const actions = actionsFor(name, point, observation, skills, session.shownTurn.value?.options ?? []);
  const object = latestAt(
    session.timeline.value!.agents[session.view.peek().agent]!.beliefs.sightings.get(name),
    session.tick.peek(),
  );
  const piece = observation.furniture.find((each) => each.name === name);
  const isTooHeavy = object !== undefined && !canLiftAlone(observation, object);
  const facts = [
    object ? placeInWords(object) : factOf(session, name),
    ...(isTooHeavy ? ["too heavy for you alone"] : []),
    ...statesInWords((object ?? piece)?.states),
  ];
  useLayoutEffect(() => {
    const menu = ref.current!;
    const { clientWidth, clientHeight } = menu.parentElement!;
    menu.style.left = `${clamp(at[0] + 8, 4, clientWidth - menu.offsetWidth - 4)}px`;
    menu.style.top = `${clamp(at[1] + 8, 4, clientHeight - menu.offsetHeight - 4)}px`;
    menu.focus({ preventScroll: true });
  }, [at, actions.length]);
  const whyOff = session.whyOff.value;
  const item = (words: string, act: () => void, need?: string, isOff = false) => (
    <button
      key={words}
      type="button"
      role="menuitem"
      disabled={isOff || whyOff !== undefined}
      onClick={() => {
        act();
        onClose();
      }}
    >
      {words}
      {need && <small class="faint"> {need}</small>}
    </button>
  );
  return (
    <div
      ref={ref}
      class="thing-menu"
      role="menu"
      aria-label={name}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      <p>
        <b>{name}</b> <span class="faint">{facts.join(", ")}</span>
      </p>
      {whyOff && <p class="why-off">{whyOff}</p>}
      {actions.map((action) => {
        const { commands, need } = withFaucet(action.commands, session.known.value!);
        return item(action.words, () => session.enqueue(commands), need, commands.length === 0);
      })}
      {object &&
        !isTooHeavy &&
        observation.briefing.skills.includes("Rearrange") &&
        item("Move it somewhere else…", () => onDraft({ skill: "Rearrange", args: [name] }))}
    </div>
  );
}

function Result({
  session,
  ending: { result, interrupted, failures, replay },
}: {
  session: PlayerSession;
  ending: Ending;
}) {
  const watchIt = async (): Promise<void> => {
    await showSaved([replay!]);
    await session.leave();
  };
  return (
    <section class="card result-card" aria-label="Result">
      <Outcome result={result} interrupted={interrupted} />
      <h2>
        {interrupted
          ? describeInterruption(interrupted)
          : result.success
            ? "The task is done."
            : "The task was not finished."}
      </h2>
      <p class="faint">
        It ended after {clockTime(result.ticks)}. {replay ? "It has been saved." : "It was not saved."}
      </p>
      <ul>{!interrupted && failures.map((sentence, index) => <li key={index}>{asSentence(sentence)}</li>)}</ul>
      <div class="buttons">
        {replay && (
          <button type="button" class="main" onClick={watchIt}>
            Watch the replay
          </button>
        )}
        <button type="button" class="plain" onClick={() => session.leave()}>
          Back to the lobby
        </button>
      </div>
    </section>
  );
}

function Game({ session }: { session: PlayerSession }) {
  const picked = useSignal<MenuProps["picked"]>();
  const draft = useSignal<CommandDraft>();
  const [timeline, ending] = [session.timeline.value!, session.isOver.value && session.ending.value];
  const { agent, seat } = session.seating.value!;
  const screen = useRef<HTMLElement>(null);
  useKeptFocus(screen);
  useMoveKeys(session);
  const close = (): void => {
    picked.value = undefined;
  };
  return (
    <main
      ref={screen}
      data-focus-fallback=".commands"
      class={`player game ${session.known.value!.observation.briefing.cooperation ? "cooperative" : ""}`}
      style={agentStyle(seat)}
    >
      <section class="stage">
        <div class="scene-tools">
          <CameraChooser />
          <Settings />
        </div>
        <div class="panes">
          <div class="pane">
            <SceneView
              timeline={timeline}
              view={session.view}
              onPick={(found, at) => {
                picked.value = found && { ...found, at };
              }}
            />
            {showsOwnView.value && (
              <OwnView name={agent} seat={seat} tick={session.wholeTick} pictureAt={session.look} />
            )}
            {picked.value && !ending && (
              <ThingMenu
                session={session}
                picked={picked.value}
                onClose={close}
                onDraft={(begun) => {
                  draft.value = begun;
                }}
              />
            )}
          </div>
        </div>
        {ending && <Result session={session} ending={ending} />}
      </section>
      <section class="time" onClickCapture={close}>
        <Status session={session} />
        <Commands session={session} draft={draft} />
      </section>
      <aside class="side">
        <TaskPanel session={session} />
        <Team session={session} />
        <Dialogue session={session} />
      </aside>
    </main>
  );
}

export function PlayScreen({ session }: { session: PlayerSession }) {
  useSinglePresses();
  if (session.timeline.value && session.knowsEnd.value) return <Game session={session} />;
  const ending = session.ending.value;
  return (
    <main class="empty">
      {ending ? (
        <Result session={session} ending={ending} />
      ) : (
        <p class="faint">{session.connection.problem.value || "Taking the seat…"}</p>
      )}
    </main>
  );
}
