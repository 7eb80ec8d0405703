// The page of a person who is playing.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Ending } from "../../server/live/protocol.js";
import { clamp, type Point } from "../../sim/math.js";
import { describeInterruption } from "../../sim/replay/interruption.js";
import { showSaved } from "../link.js";
import { offersAbout } from "../live/offers.js";
import { habits, pace, type Sitting } from "../live/sitting.js";
import type { Picked } from "../scene/stage.js";
import { latestAt } from "../story/history.js";
import { statesInWords } from "../story/states.js";
import { placeInWords } from "../story/whereabouts.js";
import { asSentence, clockTime } from "../story/words.js";
import { CameraChooser, Switch, tinted } from "./bits.js";
import { Commands, type Draft } from "./commands.js";
import { Dialogue, Errand, Team } from "./game-side.js";
import { Status } from "./game-status.js";
import { Outcome } from "./header.js";
import { Pane } from "./pane.js";

const PACES = [1, 2, 4, 8, 0];

function Settings() {
  const change = (name: keyof typeof habits.value) => ({
    checked: habits.value[name],
    onChange(isOn: boolean) {
      habits.value = { ...habits.value, [name]: isOn };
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
  seat: Sitting;
  picked: Picked & { at: Point };
  onDraft(draft: Draft): void;
  onClose(): void;
}

/** What can be done about the thing that was clicked, beside it. */
function ThingMenu({ seat, picked: { name, point, at }, onDraft, onClose }: MenuProps) {
  const ref = useRef<HTMLDivElement>(null);
  const { observation } = seat.known.value!;
  const offers = offersAbout(name, point, observation, seat.shownTurn.value?.options ?? []);
  const object = latestAt(seat.story.value!.parts[seat.view.peek().agent]!.mind.sightings.get(name), seat.tick.peek());
  const piece = observation.furniture.find((each) => each.name === name);
  const room = observation.rooms.find((each) => each.name === name);
  const facts = [
    object
      ? placeInWords(object)
      : piece
        ? `in ${piece.room}`
        : room
          ? `${Math.round(room.seen * 100)}% seen`
          : "only heard of",
    ...statesInWords((object ?? piece)?.states),
  ];
  useLayoutEffect(() => {
    const menu = ref.current!;
    const { clientWidth, clientHeight } = menu.parentElement!;
    menu.style.left = `${clamp(at[0] + 8, 4, clientWidth - menu.offsetWidth - 4)}px`;
    menu.style.top = `${clamp(at[1] + 8, 4, clientHeight - menu.offsetHeight - 4)}px`;
    menu.focus({ preventScroll: true });
  }, [at, offers.length]);
  const item = (words: string, act: () => void) => (
    <button
      key={words}
      type="button"
      role="menuitem"
      onClick={() => {
        act();
        onClose();
      }}
    >
      {words}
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
      {offers.map(({ words, commands }) => item(words, () => seat.ask(commands)))}
      {object &&
        observation.briefing.skills.includes("Rearrange") &&
        item("Move it somewhere else…", () => onDraft({ skill: "Rearrange", args: [name] }))}
    </div>
  );
}

function Result({ seat, ending: { result, interrupted, failures, replay } }: { seat: Sitting; ending: Ending }) {
  const watchIt = async (): Promise<void> => {
    await showSaved([replay!]);
    await seat.leave();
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
        <button type="button" class="plain" onClick={() => seat.leave()}>
          Back to the lobby
        </button>
      </div>
    </section>
  );
}

export function Game({ seat }: { seat: Sitting }) {
  const picked = useSignal<MenuProps["picked"]>();
  const draft = useSignal<Draft>();
  const [story, ending] = [seat.story.value, seat.isCaughtUp.value && seat.ending.value];
  const result = ending && <Result seat={seat} ending={ending} />;
  if (!story)
    return <main class="empty">{result || <p class="faint">{seat.line.trouble.value || "Taking the seat…"}</p>}</main>;
  const close = (): void => {
    picked.value = undefined;
  };
  return (
    <main class="player game" style={tinted(seat.seating.value!.seat)}>
      <section class="stage">
        <div class="scene-tools">
          <CameraChooser />
          <Settings />
        </div>
        <div class="panes">
          <div class="pane">
            <Pane
              story={story}
              view={seat.view}
              onPick={(found, at) => {
                picked.value = found && { ...found, at };
              }}
            />
            {picked.value && !ending && (
              <ThingMenu
                seat={seat}
                picked={picked.value}
                onClose={close}
                onDraft={(begun) => {
                  draft.value = begun;
                }}
              />
            )}
          </div>
        </div>
        {result}
      </section>
      <section class="time" inert={Boolean(ending)} onClickCapture={close}>
        <Status seat={seat} />
        <Commands seat={seat} draft={draft} />
      </section>
      <aside class="side">
        <Errand seat={seat} />
        <Team seat={seat} />
        <Dialogue seat={seat} />
      </aside>
    </main>
  );
}
