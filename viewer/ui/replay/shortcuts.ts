import { CAMERAS } from "../../common/server-constants.js";
import * as state from "../../state/app.js";

interface Shortcut {
  readonly keys: readonly string[];
  readonly shown: string;
  readonly does: string;
  /** `index` is the position of the pressed key in `keys`. */
  run(index: number, event: KeyboardEvent): void;
}

const direction = (index: number): 1 | -1 => (index === 0 ? -1 : 1);

export const SHORTCUTS: readonly Shortcut[] = [
  { keys: [" "], shown: "Space", does: "Play or pause", run: state.togglePlay },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    shown: "← →",
    does: "One tick; with Shift, one second",
    run: (index, { shiftKey }) => state.goTo(state.wholeTick.value + direction(index) * (shiftKey ? 30 : 1)),
  },
  {
    keys: [",", "."],
    shown: ", .",
    does: "Previous or next decision",
    run: (index) => state.stepDecision(direction(index)),
  },
  {
    keys: ["[", "]"],
    shown: "[ ]",
    does: "Previous or next message",
    run: (index) => state.stepThrough(state.activeTimeline.value.all("message"), direction(index)),
  },
  {
    keys: ["Home", "End"],
    shown: "Home End",
    does: "Start or end",
    run: (index) => state.goTo(index * state.lastTick.value),
  },
  {
    keys: ["-", "+", "="],
    shown: "− +",
    does: "Slower or faster",
    run: (index) => state.changeSpeed(direction(index)),
  },
  { keys: ["s"], shown: "S", does: "Skip the pause on a message", run: () => state.seek(state.tick.value) },
  {
    keys: ["m"],
    shown: "M",
    does: "Pause on messages, or not",
    run() {
      state.pausesOnTalk.value = !state.pausesOnTalk.value;
    },
  },
  {
    keys: ["t", "o", "f"],
    shown: "T O F",
    does: "Top, orbit or follow camera",
    run: (index) => state.chooseCamera(CAMERAS[index]!),
  },
  {
    keys: ["1", "2", "3", "4"],
    shown: "1 to 4",
    does: "Choose an agent",
    run(index) {
      state.chosenAgent.value = index;
    },
  },
  { keys: ["k"], shown: "K", does: "Show what that agent knows", run: () => state.showKnowledge(!state.knows.value) },
  { keys: ["e"], shown: "E", does: "Look through that agent's eyes", run: state.toggleOwnView },
  {
    keys: ["?", "Escape"],
    shown: "? Esc",
    does: "Show or hide this help",
    run(index) {
      state.isHelpShown.value = index === 0 && !state.isHelpShown.value;
    },
  },
];

export function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  // AltGr, which types brackets on many keyboards, reports Ctrl and Alt together.
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  const isForControl =
    target.matches("select, input[type=search]") ||
    (event.key === " " && target.matches(":is(button, input, summary):focus-visible"));
  if (isChord || isForControl || state.opened.value.length === 0) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(shortcut.keys.indexOf(key), event);
}
