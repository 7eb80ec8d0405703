// Hooks that keep the mouse and the keyboard predictable on screens whose buttons change after every command.
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import type { PlayerSession } from "../../live/player-session.js";

/**
 * Drops the second click of a double-click, and the repeats of a held Enter. They are dropped for the whole page,
 * because by then another button may be under the pointer, such as one that asks for confirmation. A button with
 * `data-repeats` is meant to be pressed again and again, and is spared.
 */
export function useSinglePresses(): void {
  useEffect(() => {
    const drop = (event: Event): void => {
      if (!(event.target as Element).closest("button:not([data-repeats]), canvas")) return;
      event.preventDefault();
      event.stopPropagation();
    };
    const unmounted = new AbortController();
    const options = { capture: true, signal: unmounted.signal };
    addEventListener("click", (event) => event.detail > 1 && drop(event), options);
    addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), options);
    return () => unmounted.abort();
  }, []);
}

const TAKES_ARROWS = "input:not([type=checkbox]), select, textarea";
const MOVE_KEYS = new Map([
  ["ArrowUp", "MoveForward"],
  ["ArrowLeft", "TurnLeft"],
  ["ArrowRight", "TurnRight"],
]);

/** Gives the arrow keys to the low-level moves, if the player has them and is not typing or choosing. */
export function useMoveKeys(session: PlayerSession): void {
  useEffect(() => {
    const move = (event: KeyboardEvent): void => {
      const skill = MOVE_KEYS.get(event.key);
      const isTaken = event.altKey || event.ctrlKey || event.metaKey || (event.target as Element).matches(TAKES_ARROWS);
      if (!skill || isTaken || !session.known.value?.observation.briefing.skills.includes(skill)) return;
      event.preventDefault();
      session.enqueue([`${skill}[]`]);
    };
    addEventListener("keydown", move);
    return () => removeEventListener("keydown", move);
  }, [session]);
}

/**
 * Keeps the keyboard's focus inside `root` when the focused control is moved, removed or disabled. The focus goes back
 * to that control if it can, and otherwise to what the nearest `data-focus-fallback` selects.
 */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const screen = root.current!;
    let focused: HTMLElement | undefined;
    let fallbacks: string[] = [];
    const track = ({ target }: Event): void => {
      focused = target as HTMLElement;
      fallbacks = [];
      for (let each: HTMLElement | null = focused; each; each = each.parentElement)
        if (each.dataset.focusFallback) fallbacks.push(each.dataset.focusFallback);
    };
    const canFocus = (element: HTMLElement | null): boolean => !!element?.isConnected && !element.matches(":disabled");
    const observer = new MutationObserver(() => {
      if (!focused || !document.hasFocus()) return;
      if (!document.activeElement?.matches("body, :disabled")) return;
      const candidates = [focused, ...fallbacks.map((selector) => screen.querySelector<HTMLElement>(selector))];
      candidates.find(canFocus)?.focus({ preventScroll: true });
    });
    observer.observe(screen, { subtree: true, childList: true, attributeFilter: ["disabled"] });
    const unmounted = new AbortController();
    const options = { capture: true, signal: unmounted.signal };
    screen.addEventListener("keydown", track, options);
    screen.addEventListener("focusin", (event) => focused && track(event), options);
    // A click gives the focus up, so that a touch screen's keyboard is not opened unasked.
    addEventListener("pointerdown", () => (focused = undefined), options);
    return () => {
      observer.disconnect();
      unmounted.abort();
    };
  }, []);
}
