import "./jitless.js";
import { effect } from "@preact/signals";
import { render } from "preact";
import { playerSession } from "./live/player-session.js";
import { opened, theme } from "./state/app.js";
import { App } from "./ui/app.js";
import { onKey } from "./ui/replay/shortcuts.js";
import { startLinking } from "./ui/router.js";
import "./style/base.css";
import "./style/player.css";
import "./style/panels.css";
import "./style/table.css";
import "./style/live.css";
import "./style/training.css";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  const turn = playerSession.value?.isAsked.value ? ["Your turn"] : [];
  document.title = [...turn, ...opened.value.map(({ timeline }) => timeline.scenario.id), "Cohabit"].join(" · ");
});
addEventListener("keydown", onKey);
// A clicked control loses focus, so that Space still plays and pauses and does not press it again.
addEventListener("click", ({ detail }) => {
  const { activeElement } = document;
  if (detail > 0 && activeElement instanceof HTMLElement && activeElement.matches("button, summary, [type=checkbox]")) {
    activeElement.blur();
  }
});
render(<App />, document.getElementById("app")!);
startLinking();
